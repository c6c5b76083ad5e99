//! What keeps the instances of a machine from sleeping.

use kinestate::Chart;
use kinestate_core::ExitWindow;
use kinestate_core::tables::{Dependency, EventIndex, StateIndex, TableIndex, Target};

/// Each update transition that can make an instance take a pass on every frame, with the cause.
pub fn what_keeps_awake(chart: &Chart) -> Vec<(String, &'static str)> {
    let (compiled, tables) = (chart.compiled(), &chart.compiled().tables);
    let mut found = Vec::new();
    for (index, view) in chart.view().transitions().enumerate() {
        let (transition, source) =
            (&tables.transitions[index], compiled.origins.transitions[index].source);
        let states = (0..tables.states.len()).map(StateIndex::new);
        let in_region = states.filter(|&state| tables.state(state).region == source.region);
        let follows_playhead = |fraction| {
            let is_unknown = |state| {
                matches!(tables.animation.exit_window(state, fraction), ExitWindow::Travelled(_))
            };
            source.state.map_or_else(|| in_region.clone().any(is_unknown), is_unknown)
        };
        let (mut cause, mut repeats) = (None, transition.target == Target::None);
        tables.transition_reads(transition, &mut |dependency| match dependency {
            Dependency::Guard(_) => cause = Some("asks a guard"),
            Dependency::Time(_) | Dependency::Progress(_) | Dependency::Dt => {
                cause = Some("reads `time`, `progress` or `dt`");
            }
            Dependency::ExitTime(fraction) if follows_playhead(fraction) => {
                cause = Some("waits for an `exitTime` of a blend, or of a state with a `speed` or an `offset`");
            }
            Dependency::Crossing => repeats = false,
            _ => {}
        });
        if let Some(cause) =
            cause.or(repeats.then_some("runs its actions on every update while it holds"))
            && transition.event == EventIndex::UPDATE
        {
            found.push((view.to_string(), cause));
        }
    }
    found
}
