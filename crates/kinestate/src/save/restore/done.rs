//! Finds the finished states that an edit would leave waiting for a `__done__` that never comes.
//!
//! A save does not say whether that event was sent. It must not be sent twice, because a restore on
//! an unedited machine has to be exact. So it counts as missed only where that can be proved.

use std::collections::HashSet;

use kinestate_core::tables::{
    EventIndex, Reenter, StateIndex, TableIndex, TableStorage, Tables, Target, TransitionDef,
};

use super::Restorer;
use crate::Dropped;
use crate::names::NameKind;

/// The transitions of `state` on `__done__`, in the order in which they are tested.
pub(crate) fn done_transitions<L: TableStorage>(
    tables: &Tables<L>,
    state: StateIndex,
) -> impl Iterator<Item = &TransitionDef> {
    let transitions =
        tables.state(state).transitions.ids().map(|id| &tables.transitions[id.index()]);
    transitions.filter(|transition| transition.event == EventIndex::DONE)
}

impl<L: TableStorage> Restorer<'_, L> {
    pub(super) fn find_missed_done(&mut self, lacked_done: &dyn Fn(&str) -> bool) {
        let unfinished_in_save: HashSet<_> = (self.save.regions.values())
            .filter(|region| region.states().next().is_some())
            .filter_map(|region| region.owner.as_deref())
            .collect();
        for state in (0..self.tables.states.len()).map(StateIndex::new) {
            if done_transitions(self.tables, state).next().is_none() || !self.has_finished(state) {
                continue;
            }
            let path = self.names.name(NameKind::States, state.index());
            // An overflow can discard a `__done__`, even in an unedited machine.
            let would_have_left = self.save.overflows == 0 && self.always_leaves_on_done(state);
            if would_have_left || lacked_done(path) || unfinished_in_save.contains(path) {
                self.report.dropped.push(Dropped::Done(path.into()));
                self.report.done.push(state);
            }
        }
    }

    /// True if `state` is active or suspended, and has regions, all of which have finished.
    fn has_finished(&self, state: StateIndex) -> bool {
        let regions = self.tables.state(state).regions;
        self.machine.time_in(state).is_some()
            && !regions.is_empty()
            && regions.ids().all(|region| self.machine.stack_entries(region).next().is_none())
    }

    /// True if `state` cannot stay finished after a `__done__`, whatever the inputs and guards say.
    fn always_leaves_on_done(&self, state: StateIndex) -> bool {
        for transition in done_transitions(self.tables, state) {
            match transition.target {
                Target::None => return false,
                Target::State(route, _) if route.push => return false,
                Target::Exit | Target::State(_, Reenter::Always) if transition.tests.is_empty() => {
                    return true;
                }
                Target::Exit | Target::State(..) | Target::Pop => {}
            }
        }
        false
    }
}
