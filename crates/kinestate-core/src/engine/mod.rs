//! The engine: it runs a call's round, and then the chain of rounds queued during it.

pub(crate) mod call;
mod carry;
pub(crate) mod chain;
mod chance;
mod eligibility;
mod expression;
pub(crate) mod fields;
pub(crate) mod hooks;
pub(crate) mod moves;
pub(crate) mod outcome;
mod pass;
mod play;
mod transition;
mod unroll;
mod update;
mod walk;

use chain::{Chain, MAX_ROUNDS};
use fields::FieldQueue;
use hooks::HookPhase;

use crate::animation::lap::Fraction;
use crate::tables::{EventIndex, Features, History, RegionIndex, StateIndex, TableSource, Tables};
use crate::time::Micros;
use crate::{Handle, Hooks, Outcome, RawMachine, Report, Round, Store, TraceEvent};

// Values of `PATH`. The hot calls, `send` and `update`, each get a copy of the engine's code in which
// the kind of round is a constant. Other calls and all queued rounds share a third. With the `_small`
// feature, all calls share the third.
const GENERAL: u8 = 0;
const SEND: u8 = if cfg!(feature = "_small") { GENERAL } else { 1 };
const UPDATE: u8 = if cfg!(feature = "_small") { GENERAL } else { 2 };

/// The working state of one call on one instance.
struct Engine<'a, T, S: ?Sized, H: ?Sized, const PATH: u8> {
    machine: RawMachine<T, &'a mut S>,
    hooks: &'a mut H,
    /// Borrowed, so that the other fields can stay in registers.
    chain: &'a mut Chain,
    /// `None` if no event of the chart has fields.
    fields: Option<&'a mut FieldQueue>,
    moment: HookPhase,
    /// The delta time of the current update.
    dt: Micros,
    /// The smallest earlier time of any state whose time this update saturated.
    saturated_from: Micros,
    /// Whether the update's pass is still to come. It skips states that become active before it.
    before_pass: bool,
    /// Whether this update may have marked a region, so that marks need reading and clearing.
    marked: bool,
    /// Whether this round has tested a transition on its event.
    asked: bool,
    /// The owner of the region in which this round last took a transition.
    moved_inside: Option<StateIndex>,
    /// The `offset` of the current transition.
    offset: Option<Fraction>,
}

impl<'a, T: TableSource + 'a, S: Store + ?Sized, H: Hooks<T, S> + ?Sized, const PATH: u8>
    Engine<'a, T, S, H, PATH>
{
    #[inline(always)]
    fn new(
        source: T,
        store: &'a mut S,
        hooks: &'a mut H,
        chain: &'a mut Chain,
        fields: Option<&'a mut FieldQueue>,
    ) -> Self {
        Self {
            machine: RawMachine::new(source, store),
            hooks,
            chain,
            fields: fields.filter(|_| source.uses(Features::FIELDS)),
            moment: HookPhase::default(),
            dt: 0,
            saturated_from: Micros::MAX,
            before_pass: false,
            marked: false,
            asked: false,
            moved_inside: None,
            offset: None,
        }
    }

    /// Runs `first` and the chain that follows it.
    #[cfg_attr(not(feature = "_small"), inline(always))]
    fn call(&mut self, first: Round) -> Report {
        if !self.machine.is_running() {
            return Report::of(Outcome::Refused);
        }
        if !self.is_round(first) {
            return Report::of(Outcome::Unchanged);
        }
        let outcome = self.run(first);
        let overflowed = !self.chain.is_empty() && self.drain(1, false);
        Report { outcome, overflowed }
    }

    /// Runs the queued rounds of a chain that has run `rounds` already. Returns true on overflow.
    #[cfg_attr(not(feature = "_small"), inline(always))]
    fn drain(&mut self, rounds: usize, before_pass: bool) -> bool {
        self.marked |= before_pass;
        // Working on a copy stops the chain's address from escaping, so the optimiser can see when no
        // hook queues anything, and remove `run_waiting`.
        let chain = &mut core::mem::replace(self.chain, Chain::new());
        let general = Engine::<_, _, _, GENERAL>::new(
            self.machine.source,
            self.machine.store,
            self.hooks,
            chain,
            self.fields.as_deref_mut(),
        );
        Engine { before_pass, ..general }.run_waiting(rounds)
    }

    #[inline(never)]
    fn run_waiting(&mut self, mut rounds: usize) -> bool {
        while let Some(round) = self.chain.pop() {
            if let (Round::Event(_), Some(fields)) = (round, self.field_queue()) {
                fields.pop();
            }
            if !self.is_round(round) {
                continue;
            }
            if rounds == MAX_ROUNDS {
                self.chain.overflowed = true;
            } else {
                rounds += 1;
                self.run(round);
            }
        }
        let overflowed = core::mem::take(&mut self.chain.overflowed);
        if overflowed {
            self.machine.count_overflow();
            self.hooks.observe(TraceEvent::Overflow);
        }
        overflowed
    }

    /// Whether `round` still has an effect. If not, it is skipped and does not count.
    #[inline(always)]
    fn is_round(&self, round: Round) -> bool {
        match round {
            Round::Start | Round::Update | Round::Event(_) => true,
            Round::Request(state) => !self.machine.is_active(state),
            Round::Restart(state) => self.machine.is_active(state),
            Round::Done(state) => {
                self.uses(Features::FINISHING)
                    && self.machine.is_active(state)
                    && self.is_done(state)
            }
        }
    }

    #[cfg_attr(not(feature = "_small"), inline(always))]
    fn run(&mut self, round: Round) -> Outcome {
        self.begin_round(round);
        let taken = match round {
            Round::Update => self.pass(EventIndex::UPDATE),
            Round::Event(event) => self.pass(event),
            Round::Done(state) => self.uses(Features::FINISHING) && self.ask_done(state),
            Round::Start => {
                self.enter_roots();
                true
            }
            Round::Request(target) | Round::Restart(target) => {
                self.force_move(target);
                true
            }
        };
        self.end_round(round, taken)
    }

    #[cfg_attr(not(feature = "_small"), inline(always))]
    fn begin_round(&mut self, round: Round) {
        self.moment.round = Some(round);
        self.asked = false;
        self.moved_inside = None;
        self.hooks.observe(TraceEvent::Round(round));
        if let (Round::Event(_), Some(&mut FieldQueue { current, .. })) =
            (round, self.field_queue())
        {
            self.hooks.observe(TraceEvent::Fields(current));
        }
    }

    #[cfg_attr(not(feature = "_small"), inline(always))]
    fn end_round(&mut self, round: Round, taken: bool) -> Outcome {
        if self.uses(Features::TRIGGERS) {
            self.machine.settle_triggers(round == Round::Update, |event| self.hooks.observe(event));
        }
        self.moment.round = None;
        let outcome = if taken {
            Outcome::Taken
        } else if round == Round::Update {
            Outcome::Unchanged
        } else if self.asked {
            Outcome::ConditionDenied
        } else {
            Outcome::NotInTable
        };
        self.hooks.observe(TraceEvent::RoundEnded(outcome));
        outcome
    }

    #[inline]
    fn enter_roots(&mut self) {
        unroll::each(
            self.source(),
            self.tables().roots,
            #[inline(always)]
            |region| self.enter_initial(region),
        );
    }

    #[inline(always)]
    fn enter_initial(&mut self, region: RegionIndex) {
        let initial = self.tables().region(region).initial;
        self.enter(initial, initial, History::None);
    }

    /// Whether every region of `state` has finished.
    #[inline]
    fn is_done(&self, state: StateIndex) -> bool {
        self.machine.first_active(self.tables().state(state).regions).is_none()
    }

    /// Runs `work`, which must change no state, out of line on a copy of the engine, so that this
    /// engine's address is never taken.
    #[inline(always)]
    fn out_of_line<'s, R>(
        &'s mut self,
        work: impl FnOnce(&mut Engine<'s, T, S, H, PATH>) -> R,
    ) -> R {
        let Self { moment, dt, saturated_from, .. } = *self;
        let (source, fields) = (self.source(), self.fields.as_deref_mut());
        let fresh = Engine::new(source, self.machine.store, self.hooks, self.chain, fields);
        let mut copy = Engine { moment, dt, saturated_from, ..fresh };
        unroll::descend(
            source,
            #[inline(always)]
            || work(&mut copy),
        )
    }

    /// The hooks, and a handle to give them.
    #[inline(always)]
    fn host(&mut self) -> (&mut H, Handle<'_, T, S>) {
        let machine = RawMachine::new(self.machine.source, &mut *self.machine.store);
        let (chain, fields) = (&mut *self.chain, self.fields.as_deref_mut());
        (self.hooks, Handle { machine, chain, fields, moment: self.moment, listener: None })
    }

    #[inline(always)]
    fn field_queue(&mut self) -> Option<&mut FieldQueue> {
        self.fields.as_deref_mut().filter(|_| const { T::FEATURES.has(Features::FIELDS) })
    }

    #[inline(always)]
    fn source(&self) -> T {
        self.machine.source
    }

    #[inline(always)]
    fn tables(&self) -> &'a Tables<T::Storage> {
        self.machine.tables()
    }

    #[inline(always)]
    fn uses(&self, features: Features) -> bool {
        self.machine.uses(features)
    }
}
