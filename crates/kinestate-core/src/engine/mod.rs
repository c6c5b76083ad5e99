//! Rounds, and the chains that follow them.

pub(crate) mod call;
pub(crate) mod chain;
mod expression;
mod pass;
mod transition;
mod update;
mod walk;

use chain::{Chain, MAX_ROUNDS};

use crate::hooks::Moment;
use crate::tables::{EventId, Features, History, RegionId, Source, StateId, Tables};
use crate::time::Micros;
use crate::{Handle, Hooks, Machine, Note, Outcome, Report, Round, Store, unroll};

// The two calls that games make all the time each get a copy of the engine's code, in which the
// kind of round is a constant. Everything else, and all that waits in a chain, shares a third.
const GENERAL: u8 = 0;
const SEND: u8 = 1;
const UPDATE: u8 = 2;

/// The work of one call on one instance.
struct Engine<'a, T, S: ?Sized, H: ?Sized, const PATH: u8> {
    machine: Machine<T, &'a mut S>,
    hooks: &'a mut H,
    /// It lies outside, so that all the rest can stay in registers.
    chain: &'a mut Chain,
    moment: Moment,
    /// The delta of the update under way.
    dt: Micros,
    /// The least time from which that update saturated a state's time.
    saturated_from: Micros,
    /// Whether states that become active now sit out that update's pass.
    before_pass: bool,
    /// Whether that update has marked a region.
    marked: bool,
    /// Whether this round has asked a row on its event.
    asked: bool,
    /// The owner of the region in which this round last moved.
    moved_inside: Option<StateId>,
}

impl<'a, T: Source + 'a, S: Store + ?Sized, H: Hooks<T, S> + ?Sized, const PATH: u8>
    Engine<'a, T, S, H, PATH>
{
    #[inline(always)]
    fn new(source: T, store: &'a mut S, hooks: &'a mut H, chain: &'a mut Chain) -> Self {
        Self {
            machine: Machine::new(source, store),
            hooks,
            chain,
            moment: Moment::default(),
            dt: 0,
            saturated_from: Micros::MAX,
            before_pass: false,
            marked: false,
            asked: false,
            moved_inside: None,
        }
    }

    /// Runs `first` and the chain that follows it.
    #[inline(always)]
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

    /// Runs what waits, in a chain that has had `rounds` already. Answers whether it overflowed.
    #[inline(always)]
    fn drain(&mut self, rounds: usize, before_pass: bool) -> bool {
        self.marked |= before_pass;
        // A copy keeps the address of the original in this call, so that the optimiser can see when
        // no hook queues anything, and leave `run_waiting` out.
        let chain = &mut core::mem::replace(self.chain, Chain::new());
        let general = Engine::<_, _, _, GENERAL>::new(
            self.machine.source,
            self.machine.store,
            self.hooks,
            chain,
        );
        Engine { before_pass, ..general }.run_waiting(rounds)
    }

    #[inline(never)]
    fn run_waiting(&mut self, mut rounds: usize) -> bool {
        while let Some(round) = self.chain.pop() {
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
            self.hooks.observe(Note::Overflow);
        }
        overflowed
    }

    /// Whether there is anything left to do for `round`.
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

    #[inline(always)]
    fn run(&mut self, round: Round) -> Outcome {
        self.begin_round(round);
        let taken = match round {
            Round::Update => self.pass(EventId::UPDATE),
            Round::Event(event) => self.pass(event),
            Round::Done(state) => self.uses(Features::FINISHING) && self.ask_done(state),
            Round::Start => {
                self.enter_roots();
                true
            }
            Round::Request(target) | Round::Restart(target) => {
                self.go_unasked(target);
                true
            }
        };
        self.end_round(round, taken)
    }

    #[inline(always)]
    fn begin_round(&mut self, round: Round) {
        self.moment.round = Some(round);
        self.asked = false;
        self.moved_inside = None;
        self.hooks.observe(Note::Round(round));
    }

    #[inline(always)]
    fn end_round(&mut self, round: Round, taken: bool) -> Outcome {
        if self.uses(Features::TRIGGERS) {
            self.machine.settle_triggers(round == Round::Update, |note| self.hooks.observe(note));
        }
        self.moment.round = None;
        let outcome = match round {
            _ if taken => Outcome::Taken,
            Round::Update => Outcome::Unchanged,
            _ if self.asked => Outcome::ConditionDenied,
            _ => Outcome::NotInTable,
        };
        self.hooks.observe(Note::RoundEnded(outcome));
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
    fn enter_initial(&mut self, region: RegionId) {
        let initial = self.tables().region(region).initial;
        self.enter(initial, initial, History::None);
    }

    /// Whether every region of `state` has finished.
    #[inline]
    fn is_done(&self, state: StateId) -> bool {
        self.machine.first_active(self.tables().state(state).regions).is_none()
    }

    /// Does work that moves no state, out of line and on a copy, so that this engine's address is
    /// never taken.
    #[inline(always)]
    fn aside<'s, R>(&'s mut self, work: impl FnOnce(&mut Engine<'s, T, S, H, PATH>) -> R) -> R {
        let (source, moment) = (self.source(), self.moment);
        let mut copy =
            Engine { moment, ..Engine::new(source, self.machine.store, self.hooks, self.chain) };
        unroll::descend(
            source,
            #[inline(always)]
            || work(&mut copy),
        )
    }

    /// The hooks, and a handle to give them.
    #[inline(always)]
    fn host(&mut self) -> (&mut H, Handle<'_, T, S>) {
        let machine = Machine::new(self.machine.source, &mut *self.machine.store);
        (self.hooks, Handle { machine, chain: self.chain, moment: self.moment, listener: None })
    }

    #[inline(always)]
    fn source(&self) -> T {
        self.machine.source
    }

    #[inline(always)]
    fn tables(&self) -> &'a Tables<T::Lists> {
        self.machine.tables()
    }

    #[inline(always)]
    fn uses(&self, features: Features) -> bool {
        self.machine.uses(features)
    }
}
