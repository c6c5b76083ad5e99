//! States, inputs and events that have no part in the machine.

use std::collections::HashSet;

use kinestate_compiler::Code;
use kinestate_compiler::text::quote;
use kinestate_core::tables::{EventIndex, TableIndex};

use super::Checker;

impl Checker<'_> {
    pub(super) fn check_states(&mut self) {
        let (analysis, origins) = (self.analysis, self.origins);
        let driven = analysis.driven_from_code();
        // A state that is allowed to be unreachable is one that the game requests.
        let entered = analysis.entered(|state| {
            driven[analysis.tables.state(state).region.index()]
                || analysis.compiled.allows(Code::UnreachableState, origins.states[state.index()])
        });
        for state in analysis.states().filter(|state| !entered[state.index()]) {
            if analysis.tables.parent(state).is_none_or(|parent| entered[parent.index()]) {
                self.warn(
                    Code::UnreachableState,
                    origins.states[state.index()],
                    format!("nothing that the machine can do enters {}", self.state(state)),
                    r#"add a transition to it, or remove it; if the game requests it, give it `"$allow": ["unreachable-state"]`"#,
                );
            }
        }
    }

    pub(super) fn check_names(&mut self) {
        let (names, origins) = (&self.analysis.compiled.names, self.origins);
        for (index, name) in
            names.inputs.iter().enumerate().filter(|&(index, _)| !origins.inputs_named[index])
        {
            let cause = format!("nothing in the machine names the input {}", quote(name));
            self.warn(
                Code::UnusedInput,
                origins.inputs[index],
                cause,
                "test it in a transition, or remove it",
            );
        }
        let heard: HashSet<_> =
            self.analysis.tables.transitions.iter().map(|transition| transition.event).collect();
        for (index, name) in names
            .events
            .iter()
            .enumerate()
            .filter(|&(index, _)| !heard.contains(&EventIndex::new(index)))
        {
            let cause = format!(
                "no transition is on the event {}, so sending it does nothing",
                quote(name)
            );
            self.warn(
                Code::UnusedEvent,
                origins.events[index],
                cause,
                "add a transition on it, or remove it",
            );
        }
    }
}
