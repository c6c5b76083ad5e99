//! What each event does in each innermost state, as recorded from the engine.
//!
//! A chart has a table only if its innermost active state says which others are active.

use kinestate_core::tables::{
    EventIndex, Features, GuardIndex, History, Operand, RegionIndex, StateIndex, TableIndex,
    Target, Test, TransitionIndex,
};
use kinestate_core::{
    CallKind, EventFields, Handle, Hooks, Outcome, PlainMove, RawMachine, StackEntry, TraceEvent,
};

use super::LoadedTables;
use crate::any::KnownStorage;

/// Each entry takes a few calls of the engine to record, so this bounds the cost of loading.
const MAX_ENTRIES: usize = 2048;

/// With these, a pass depends on more than the innermost state, or a move does more than it lists.
const UNSUITED: Features = Features::PARALLEL.and(Features::STACK).and(Features::CROSSFADES);

#[derive(Default)]
pub(crate) struct EventTable {
    /// A row for each state, with an entry for each event.
    entries: Vec<EventEntry>,
    events: usize,
    /// The exits and then the entries of each move.
    states: Vec<(StateIndex, RegionIndex)>,
}

/// The index of the first entry of a row.
#[derive(Clone, Copy)]
pub(crate) struct Row(u16);

impl Row {
    /// It lies past the end of every table.
    pub(crate) const UNKNOWN: Self = Self(u16::MAX);
}

#[derive(Clone, Copy)]
pub(crate) enum EventEntry {
    /// No transition is asked.
    Nothing,
    Move(RecordedMove),
    Engine,
}

#[derive(Clone, Copy)]
pub(crate) struct RecordedMove {
    /// The row of the state that it ends in.
    pub(crate) next: Row,
    transition: TransitionIndex,
    guard: Option<GuardIndex>,
    target: StateIndex,
    /// Where its exits start in [`EventTable::states`], where its entries start, and where they end.
    bounds: [u32; 3],
}

impl EventTable {
    pub(crate) fn new(tables: &LoadedTables, events: usize, blank: &[u8]) -> Self {
        let is_suited = tables.roots.len() == 1 && !tables.features.has(UNSUITED);
        if !is_suited || events == 0 || tables.states.len() * events > MAX_ENTRIES {
            return Self::default();
        }
        let mut table = Self { events, ..Self::default() };
        for state in (0..tables.states.len()).map(StateIndex::new) {
            let is_leaf = tables.state(state).regions.is_empty();
            let store = is_leaf.then(|| running_in(tables, state, blank));
            for event in (0..events).map(EventIndex::new) {
                let entry = store.as_ref().and_then(|store| table.record(tables, store, event));
                table.entries.push(entry.unwrap_or(EventEntry::Engine));
            }
        }
        table
    }

    /// The entry for `event`, unless the row is not known.
    #[inline(always)]
    pub(crate) fn entry(&self, row: Row, event: EventIndex) -> Option<&EventEntry> {
        self.entries.get(usize::from(row.0) + event.index())
    }

    /// The row of the states that are active in `machine`.
    pub(crate) fn row(&self, machine: RawMachine<&LoadedTables, &[u8]>) -> Row {
        if self.entries.is_empty() {
            return Row::UNKNOWN;
        }
        machine.active_states().last().map_or(Row::UNKNOWN, |state| self.row_of(state))
    }

    #[inline(always)]
    pub(crate) fn plain_move(&self, recorded: &RecordedMove) -> PlainMove<'_> {
        let RecordedMove { transition, guard, target, bounds, .. } = *recorded;
        let [exits, entries, end] = bounds.map(|bound| bound as usize);
        let (exits, entries) = (&self.states[exits..entries], &self.states[entries..end]);
        PlainMove { transition, guard, target, exits, entries }
    }

    fn row_of(&self, state: StateIndex) -> Row {
        Row((state.index() * self.events) as u16)
    }

    /// `None` if only the engine can make this pass.
    fn record(
        &mut self,
        tables: &LoadedTables,
        store: &[u8],
        event: EventIndex,
    ) -> Option<EventEntry> {
        let (granted, outcome) = PassRecorder::run(tables, store, event, true);
        if outcome == Outcome::NotInTable {
            return Some(EventEntry::Nothing);
        }
        let &[id] = &granted.asked[..] else { return None };
        let transition = &tables.transitions[id.index()];
        let guard = match transition.tests.of(&tables.tests) {
            [] => None,
            [Test::Holds(steps)]
                if PassRecorder::run(tables, store, event, false).0.asked == [id] =>
            {
                let [step] = steps.of(&tables.steps) else { return None };
                let Operand::Guard(guard) = step.operand else { return None };
                Some(guard)
            }
            _ => return None,
        };
        let Target::State(route, _) = transition.target else { return None };
        let is_bare = |&state: &StateIndex| {
            let definition = tables.state(state);
            definition.on_enter.is_empty()
                && definition.on_exit.is_empty()
                && tables.animation.pose(state).entries.is_empty()
                && tables.cooldown_of(state).is_none()
        };
        let is_plain = route.history == History::None
            && transition.actions.is_empty()
            && transition.triggers.is_empty()
            && !granted.exits.is_empty()
            && granted.exits.iter().chain(&granted.entries).all(is_bare);
        let next = self.row_of(*granted.entries.last().filter(|_| is_plain)?);
        let bounds = [&[][..], &granted.exits, &granted.entries].map(|states| {
            self.states.extend(states.iter().map(|&state| (state, tables.state(state).region)));
            self.states.len() as u32
        });
        Some(EventEntry::Move(RecordedMove {
            next,
            transition: id,
            guard,
            target: route.target,
            bounds,
        }))
    }
}

/// The store of an instance whose innermost active state is `state`.
fn running_in(tables: &LoadedTables, state: StateIndex, blank: &[u8]) -> Vec<u8> {
    let mut store = blank.to_vec();
    let mut machine = RawMachine::new(tables, &mut store[..]);
    machine.put_status(true, 0);
    machine.settle_smoothing();
    for &state in tables.state(state).lineage.of(&tables.lineages) {
        machine.push_entry(StackEntry::new(state), false);
    }
    store
}

#[derive(Default)]
struct PassRecorder {
    /// What every guard answers.
    answer: bool,
    asked: Vec<TransitionIndex>,
    exits: Vec<StateIndex>,
    entries: Vec<StateIndex>,
}

impl PassRecorder {
    fn run(
        tables: &LoadedTables,
        store: &[u8],
        event: EventIndex,
        answer: bool,
    ) -> (Self, Outcome) {
        let (mut recorder, kind) =
            (Self { answer, ..Self::default() }, CallKind::Send(event, EventFields::NONE));
        let report = KnownStorage::call(tables, &mut store.to_vec(), &mut recorder, kind);
        (recorder, report.outcome)
    }
}

impl<T> Hooks<T, [u8]> for PassRecorder {
    fn enter(&mut self, state: StateIndex, _: Handle<'_, T, [u8]>) {
        self.entries.push(state);
    }

    fn exit(&mut self, state: StateIndex, _: Handle<'_, T, [u8]>) {
        self.exits.push(state);
    }

    fn guard(&mut self, _: GuardIndex, _: Handle<'_, T, [u8]>) -> bool {
        self.answer
    }

    fn observe(&mut self, event: TraceEvent) {
        if let TraceEvent::Asked { transition, .. } = event {
            self.asked.push(transition);
        }
    }
}
