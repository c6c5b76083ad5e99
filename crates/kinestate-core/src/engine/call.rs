//! The calls that change states.

use super::chain::Chain;
use super::fields::FieldQueue;
use super::{Engine, GENERAL, SEND, UPDATE};
use crate::tables::{EventIndex, GuardIndex, RegionIndex, StateIndex, TableSource};
use crate::time::Micros;
use crate::{EventFields, Hooks, Outcome, PlainMove, RawMachine, Report, Round, Store};

/// Checking a store reads all of it, which would make each call on a very large machine slow.
const LARGEST_CHECKED_STORE: usize = 2048;

/// A call with its argument, as a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named by its call")]
pub enum CallKind {
    Start,
    Stop,
    Reset,
    Send(EventIndex, EventFields),
    Request(StateIndex),
    Restart(StateIndex),
    Update(Micros),
}

/// One call on one instance.
pub struct Call<'a, T, S: ?Sized, H: ?Sized> {
    source: T,
    store: &'a mut S,
    hooks: &'a mut H,
}

impl<'a, T: TableSource + 'a, S: Store + ?Sized, H: Hooks<T, S> + ?Sized> Call<'a, T, S, H> {
    /// Prepares a call on `store`, which must have been made for this chart.
    #[inline(always)]
    pub fn new(source: T, store: &'a mut S, hooks: &'a mut H) -> Self {
        Self { source, store, hooks }
    }

    /// Makes the call that `kind` describes. `Stop` and `Reset` always report [`Outcome::Taken`].
    #[inline(always)]
    pub fn make(mut self, kind: CallKind) -> Report {
        let report = self.reborrow().dispatch(kind);
        self.validate(kind);
        report
    }

    #[inline(always)]
    fn reborrow(&mut self) -> Call<'_, T, S, H> {
        Call::new(self.source, self.store, self.hooks)
    }

    /// In a debug build, asserts that the call has left a store that the rules allow.
    #[inline(always)]
    fn validate(self, kind: CallKind) {
        if cfg!(debug_assertions) && self.source.tables().layout.size <= LARGEST_CHECKED_STORE {
            assert_eq!(RawMachine::new(self.source, self.store).invalid_field(), None, "{kind:?}");
        }
    }

    #[cfg_attr(not(feature = "_small"), inline(always))]
    fn dispatch(self, kind: CallKind) -> Report {
        let mut fields = EventFields::NONE;
        let round = match kind {
            CallKind::Start => return self.start(),
            CallKind::Update(dt) => return self.update(dt),
            CallKind::Send(event, given) => {
                fields = given;
                Round::Event(event)
            }
            CallKind::Request(state) => Round::Request(state),
            CallKind::Restart(state) => Round::Restart(state),
            CallKind::Stop => return self.stop(),
            CallKind::Reset => {
                RawMachine::new(self.source, self.store).reset();
                return Report::of(Outcome::Taken);
            }
        };
        self.engine::<GENERAL>(&mut Chain::new(), &mut FieldQueue::new(fields)).call(round)
    }

    /// Enters the initial states.
    #[inline(always)]
    pub fn start(self) -> Report {
        let mut machine = RawMachine::new(self.source, &mut *self.store);
        if machine.is_running() {
            return Report::of(Outcome::Refused);
        }
        machine.set_running(true);
        machine.clear_fades();
        machine.settle_smoothing();
        self.engine::<GENERAL>(&mut Chain::new(), &mut FieldQueue::default()).call(Round::Start)
    }

    /// Runs one pass for `event`.
    #[inline(always)]
    pub fn send(self, event: EventIndex, fields: EventFields) -> Report {
        self.engine::<SEND>(&mut Chain::new(), &mut FieldQueue::new(fields))
            .call(Round::Event(event))
    }

    /// As [`send`](Self::send), for an event that is known to make `plain` in the states that are active.
    /// Also returns whether a hook asked for more rounds.
    #[inline(always)]
    pub fn replay(mut self, event: EventIndex, plain: PlainMove<'_>) -> (Report, bool) {
        let (chain, fields) = (&mut Chain::new(), &mut FieldQueue::default());
        let result = self.reborrow().engine::<SEND>(chain, fields).replay(event, plain);
        self.validate(CallKind::Send(event, EventFields::NONE));
        result
    }

    /// Advances time by `dt`, calls the `update` hooks, and runs one pass.
    #[inline(always)]
    pub fn update(self, dt: Micros) -> Report {
        self.engine::<UPDATE>(&mut Chain::new(), &mut FieldQueue::default()).update(dt)
    }

    /// An update of a running instance whose pass is known to do nothing. It makes the pass only if a hook
    /// has set or asked for something, and otherwise returns `None`.
    #[inline(always)]
    pub fn update_asleep(mut self, dt: Micros) -> Option<Report> {
        let (chain, fields) = (&mut Chain::new(), &mut FieldQueue::default());
        let result = self.reborrow().engine::<UPDATE>(chain, fields).update_asleep(dt);
        self.validate(CallKind::Update(dt));
        result
    }

    /// As [`update_asleep`](Self::update_asleep), for a flat machine in which only the states' times advance.
    #[inline(always)]
    pub fn update_still(mut self, dt: Micros) -> Option<Report> {
        let (chain, fields) = (&mut Chain::new(), &mut FieldQueue::default());
        let result = self.reborrow().engine::<UPDATE>(chain, fields).update_still(dt);
        self.validate(CallKind::Update(dt));
        result
    }

    /// Calls the hooks of an update's pass that is known to make `moves`, up to the move in which one sets or
    /// asks for something. The store must have its times advanced, and is of no use afterwards.
    #[inline(always)]
    pub fn rehearse<'m>(self, moves: impl Iterator<Item = PlainMove<'m>>) {
        self.engine::<UPDATE>(&mut Chain::new(), &mut FieldQueue::default()).rehearse(moves);
    }

    /// Asks `guard`, as an update's pass does before it has taken anything.
    #[inline(always)]
    pub fn ask_guard(self, guard: GuardIndex) -> bool {
        let (chain, fields) = (&mut Chain::new(), &mut FieldQueue::default());
        let mut engine = self.engine::<UPDATE>(chain, fields);
        engine.begin_round(Round::Update);
        let (hooks, handle) = engine.host();
        hooks.guard(guard, handle)
    }

    /// Advances times, fades and timelines by `dt`, with no `update` hooks and no pass.
    pub fn advance_time(self, dt: Micros) {
        self.engine::<UPDATE>(&mut Chain::new(), &mut FieldQueue::default()).advance_time(dt);
    }

    /// Forces a move to `state`, which needs no transition.
    #[inline(always)]
    pub fn request(self, state: StateIndex) -> Report {
        self.engine::<GENERAL>(&mut Chain::new(), &mut FieldQueue::default())
            .call(Round::Request(state))
    }

    /// Exits and re-enters `state`, if it is active.
    #[inline(always)]
    pub fn restart(self, state: StateIndex) -> Report {
        self.engine::<GENERAL>(&mut Chain::new(), &mut FieldQueue::default())
            .call(Round::Restart(state))
    }

    /// Enters `regions` in one round, as `start` enters the root's. This is for regions that a restore
    /// put in their initial states without running hooks.
    pub fn start_regions(self, regions: &[RegionIndex]) -> Report {
        let (chain, fields) = (&mut Chain::new(), &mut FieldQueue::default());
        let mut engine = self.engine::<GENERAL>(chain, fields);
        engine.begin_round(Round::Start);
        regions.iter().for_each(|&region| engine.enter_initial(region));
        let outcome = engine.end_round(Round::Start, true);
        Report { outcome, overflowed: engine.drain(1, false) }
    }

    /// Sends `__done__` to `state`, if it is active and all its regions have finished.
    pub fn send_done(self, state: StateIndex) -> Report {
        self.engine::<GENERAL>(&mut Chain::new(), &mut FieldQueue::default())
            .call(Round::Done(state))
    }

    /// Exits everything, discards what the hooks ask for, and resets.
    pub fn stop(self) -> Report {
        let (chain, fields) = (&mut Chain::new(), &mut FieldQueue::default());
        let mut engine = self.engine::<GENERAL>(chain, fields);
        engine.machine.freeze_properties();
        for region in engine.tables().roots.ids().rev() {
            engine.exit(region, true);
        }
        engine.machine.clear();
        Report::of(Outcome::Taken)
    }

    #[inline(always)]
    fn engine<'c, const PATH: u8>(
        self,
        chain: &'c mut Chain,
        fields: &'c mut FieldQueue,
    ) -> Engine<'c, T, S, H, PATH>
    where
        'a: 'c,
    {
        Engine::new(self.source, self.store, self.hooks, chain, Some(fields))
    }
}
