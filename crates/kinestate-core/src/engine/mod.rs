//! The calls that make rounds, and the chains that follow them.

pub(crate) mod chain;
mod expression;
mod pass;
mod transition;
mod update;
mod walk;

use chain::{Chain, MAX_ROUNDS};

use crate::tables::{EventId, Features, History, Source, StateId, Tables};
use crate::time::Micros;
use crate::{Handle, Hooks, Machine, Note, Outcome, Report, Round, Store, unroll};

// The two calls that games make all the time each get a copy of the engine's code, in which the
// kind of round is a constant. Everything else, and all that waits in a chain, shares a third.
const GENERAL: u8 = 0;
const SEND: u8 = 1;
const UPDATE: u8 = 2;

/// One call on one instance.
pub struct Engine<'a, T, S: ?Sized, H: ?Sized, const PATH: u8 = GENERAL> {
    machine: Machine<T, &'a mut S>,
    hooks: &'a mut H,
    chain: Chain,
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

impl<'a, T: Source + 'a, S: Store + ?Sized, H: Hooks<T, S> + ?Sized> Engine<'a, T, S, H> {
    /// Readies a call on `store`, which must have been made for this chart.
    #[inline(always)]
    pub fn new(source: T, store: &'a mut S, hooks: &'a mut H) -> Self {
        Self::with(Machine::new(source, store), hooks)
    }

    /// Enters the initial states.
    #[inline(always)]
    pub fn start(&mut self) -> Report {
        if self.machine.is_running() {
            return Report::of(Outcome::Refused);
        }
        self.machine.set_running(true);
        self.machine.thaw_properties();
        self.call(Round::Start)
    }

    /// Makes one pass for `event`.
    #[inline(always)]
    pub fn send(&mut self, event: EventId) -> Report {
        self.along::<SEND>().call(Round::Event(event))
    }

    /// Lets `dt` go by, and makes one pass.
    #[inline(always)]
    pub fn update(&mut self, dt: Micros) -> Report {
        self.along::<UPDATE>().run_update(dt)
    }

    /// Goes to `state`, whatever the table says.
    #[inline(always)]
    pub fn request(&mut self, state: StateId) -> Report {
        self.call(Round::Request(state))
    }

    /// Exits and re-enters `state`, if it is active.
    #[inline(always)]
    pub fn restart(&mut self, state: StateId) -> Report {
        self.call(Round::Restart(state))
    }

    /// Exits everything, discards what the hooks ask for, and resets.
    pub fn stop(&mut self) -> Report {
        if !self.machine.is_running() {
            self.machine.reset();
            return Report::of(Outcome::Unchanged);
        }
        self.machine.freeze_properties();
        for region in self.tables().roots.ids().rev() {
            self.exit(region, true);
        }
        self.machine.clear();
        Report::of(Outcome::Taken)
    }
}

impl<'a, T: Source + 'a, S: Store + ?Sized, H: Hooks<T, S> + ?Sized, const PATH: u8>
    Engine<'a, T, S, H, PATH>
{
    #[inline(always)]
    fn with(machine: Machine<T, &'a mut S>, hooks: &'a mut H) -> Self {
        Self {
            machine,
            hooks,
            chain: Chain::new(),
            dt: 0,
            saturated_from: Micros::MAX,
            before_pass: false,
            marked: false,
            asked: false,
            moved_inside: None,
        }
    }

    /// A new call on the same instance, through another copy of the code.
    #[inline(always)]
    fn along<const OTHER: u8>(&mut self) -> Engine<'_, T, S, H, OTHER> {
        Engine::with(Machine::new(self.machine.source, self.machine.store), self.hooks)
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
    ///
    /// The rest runs on an engine of its own, so that this one can stay in registers.
    #[inline(always)]
    fn drain(&mut self, rounds: usize, before_pass: bool) -> bool {
        let chain = core::mem::replace(&mut self.chain, Chain::new());
        self.marked |= before_pass;
        Engine { chain, before_pass, ..self.along::<GENERAL>() }.run_waiting(rounds)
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
        self.chain.round = Some(round);
        self.asked = false;
        self.moved_inside = None;
        self.hooks.observe(Note::Round(round));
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
        if self.uses(Features::TRIGGERS) {
            self.machine.settle_triggers(round == Round::Update, |note| self.hooks.observe(note));
        }
        self.chain.round = None;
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
        let tables = self.tables();
        unroll::each(
            self.source(),
            tables.roots,
            #[inline(always)]
            |region| {
                let initial = tables.region(region).initial;
                self.enter(initial, initial, History::None);
            },
        );
    }

    /// Whether every region of `state` has finished.
    #[inline]
    fn is_done(&self, state: StateId) -> bool {
        self.machine.first_active(self.tables().state(state).regions).is_none()
    }

    /// The hooks, and a handle to give them.
    #[inline(always)]
    fn host(&mut self) -> (&mut H, Handle<'_, T, S>) {
        let machine = Machine::new(self.machine.source, &mut *self.machine.store);
        (self.hooks, Handle { machine, chain: &mut self.chain })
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
