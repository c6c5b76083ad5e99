//! The calls that change states.

use super::chain::Chain;
use super::{Engine, GENERAL, SEND, UPDATE};
use crate::tables::{EventId, RegionId, Source, StateId};
use crate::time::Micros;
use crate::{Hooks, Machine, Outcome, Report, Round, Store};

/// Any of the calls, as a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named by its call")]
pub enum Order {
    Start,
    Stop,
    Reset,
    Send(EventId),
    Request(StateId),
    Restart(StateId),
    Update(Micros),
}

/// One call on one instance.
pub struct Call<'a, T, S: ?Sized, H: ?Sized> {
    source: T,
    store: &'a mut S,
    hooks: &'a mut H,
}

impl<'a, T: Source + 'a, S: Store + ?Sized, H: Hooks<T, S> + ?Sized> Call<'a, T, S, H> {
    /// Readies a call on `store`, which must have been made for this chart.
    #[inline(always)]
    pub fn new(source: T, store: &'a mut S, hooks: &'a mut H) -> Self {
        Self { source, store, hooks }
    }

    /// Makes the call that `order` stands for. `Stop` and `Reset` are always taken.
    #[inline(always)]
    pub fn make(self, order: Order) -> Report {
        let round = match order {
            Order::Start => return self.start(),
            Order::Update(dt) => return self.update(dt),
            Order::Send(event) => Round::Event(event),
            Order::Request(state) => Round::Request(state),
            Order::Restart(state) => Round::Restart(state),
            Order::Stop => return self.stop(),
            Order::Reset => {
                Machine::new(self.source, self.store).reset();
                return Report::of(Outcome::Taken);
            }
        };
        self.along::<GENERAL>(&mut Chain::new()).call(round)
    }

    /// Enters the initial states.
    #[inline(always)]
    pub fn start(self) -> Report {
        let mut machine = Machine::new(self.source, &mut *self.store);
        if machine.is_running() {
            return Report::of(Outcome::Refused);
        }
        machine.set_running(true);
        machine.thaw_properties();
        self.along::<GENERAL>(&mut Chain::new()).call(Round::Start)
    }

    /// Makes one pass for `event`.
    #[inline(always)]
    pub fn send(self, event: EventId) -> Report {
        self.along::<SEND>(&mut Chain::new()).call(Round::Event(event))
    }

    /// Lets `dt` go by, and makes one pass.
    #[inline(always)]
    pub fn update(self, dt: Micros) -> Report {
        self.along::<UPDATE>(&mut Chain::new()).update(dt)
    }

    /// The first part of an update alone: times, fades and timelines move, and no row is asked.
    pub fn coast(self, dt: Micros) {
        self.along::<UPDATE>(&mut Chain::new()).coast(dt);
    }

    /// Goes to `state`, whatever the table says.
    #[inline(always)]
    pub fn request(self, state: StateId) -> Report {
        self.along::<GENERAL>(&mut Chain::new()).call(Round::Request(state))
    }

    /// Exits and re-enters `state`, if it is active.
    #[inline(always)]
    pub fn restart(self, state: StateId) -> Report {
        self.along::<GENERAL>(&mut Chain::new()).call(Round::Restart(state))
    }

    /// Enters `regions` in one round, as `start` enters the root's. A restore has left each in its
    /// initial states with no hook run.
    pub fn start_regions(self, regions: &[RegionId]) -> Report {
        let chain = &mut Chain::new();
        let mut engine = self.along::<GENERAL>(chain);
        engine.begin_round(Round::Start);
        regions.iter().for_each(|&region| engine.enter_initial(region));
        let outcome = engine.end_round(Round::Start, true);
        Report { outcome, overflowed: engine.drain(1, false) }
    }

    /// Sends `__done__` to `state`, if it is active and all its regions have finished.
    pub fn send_done(self, state: StateId) -> Report {
        self.along::<GENERAL>(&mut Chain::new()).call(Round::Done(state))
    }

    /// Exits everything, discards what the hooks ask for, and resets.
    pub fn stop(self) -> Report {
        let chain = &mut Chain::new();
        let mut engine = self.along::<GENERAL>(chain);
        engine.machine.freeze_properties();
        for region in engine.tables().roots.ids().rev() {
            engine.exit(region, true);
        }
        engine.machine.clear();
        Report::of(Outcome::Taken)
    }

    #[inline(always)]
    fn along<'c, const PATH: u8>(self, chain: &'c mut Chain) -> Engine<'c, T, S, H, PATH>
    where
        'a: 'c,
    {
        Engine::new(self.source, self.store, self.hooks, chain)
    }
}
