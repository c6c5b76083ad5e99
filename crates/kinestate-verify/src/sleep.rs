//! What keeps the instances of a machine from sleeping.
//!
//! An instance decides that from what each of its updates did. This says beforehand what can happen, and a
//! test over random machines holds that it misses nothing.

#![warn(clippy::wildcard_enum_match_arm)]

use kinestate::Chart;
use kinestate_core::tables::{
    Dependency, EventIndex, InputIndex, Operand, PropertyIndex, Reenter, StateIndex, TableIndex,
    Target,
};
use kinestate_core::{Claim, ExitWindow};

/// Each transition, input, layer and state that can make an instance need work on every frame, with the cause.
pub fn what_keeps_awake(chart: &Chart) -> Vec<(String, &'static str)> {
    let (view, tables) = (chart.view(), &chart.compiled().tables);
    let transitions = (view.transitions().enumerate())
        .filter_map(|(index, it)| Some((it.to_string(), cause_in_transition(chart, index)?)));
    let inputs = (view.inputs().enumerate())
        .filter(|&(index, _)| tables.smoothing_of(InputIndex::new(index)).is_some())
        .map(|(_, input)| (input.name().to_owned(), "is smoothed for a time after each change"));
    let layers = view.layers().filter(|layer| layer.is_crossfading()).map(|layer| {
        let name = if layer.name().is_empty() { "the root" } else { layer.name() };
        (name.to_owned(), "cross-fades for a time after each transition")
    });
    let states = view.states().filter_map(|state| {
        Some((state.name().to_owned(), cause_in_state(chart, StateIndex::new(state.index()))?))
    });
    transitions.chain(inputs).chain(layers).chain(states).collect()
}

fn cause_in_transition(chart: &Chart, index: usize) -> Option<&'static str> {
    let (compiled, tables) = (chart.compiled(), &chart.compiled().tables);
    let transition =
        Some(&tables.transitions[index]).filter(|it| it.event == EventIndex::UPDATE)?;
    let source = compiled.origins.transitions[index].source;
    let has_unsteady_playhead = |fraction| {
        let is_unsteady = |state| {
            matches!(tables.animation.exit_window(state, fraction), ExitWindow::Travelled(_))
                && !tables.has_steady_speed(tables.animation.pose(state))
        };
        let states = (0..tables.states.len()).map(StateIndex::new);
        let mut in_region = states.filter(|&state| tables.state(state).region == source.region);
        source.state.map_or_else(|| in_region.any(is_unsteady), is_unsteady)
    };
    let (mut cause, mut repeats) = (None, transition.target == Target::None);
    tables.transition_reads(transition, &mut |dependency| match dependency {
        _ if dependency.operand().is_some_and(Operand::is_polled) => {
            let is_guard = matches!(dependency, Dependency::Guard(_));
            cause =
                Some(if is_guard { "asks a guard" } else { "reads `time`, `progress` or `dt`" });
        }
        Dependency::ExitTime(fraction) if has_unsteady_playhead(fraction) => {
            cause =
                Some("waits for the `exitTime` of a state whose `speed` reads more than numbers");
        }
        Dependency::DataDeadline if repeats => {
            cause = cause.or(Some("runs its actions on every update while its `after` is zero"));
        }
        Dependency::Crossing => repeats = false,
        // An instance sleeps until one of these changes.
        Dependency::Flag(_)
        | Dependency::Number(_)
        | Dependency::Comparison(_)
        | Dependency::Active(_)
        | Dependency::Deadline(_)
        | Dependency::DataDeadline
        | Dependency::ExitTime(_)
        | Dependency::Cooldown(_)
        | Dependency::Field(_)
        | Dependency::Generator => {}
        // These are polled, and so were taken above.
        Dependency::Guard(_) | Dependency::Time(_) | Dependency::Progress(_) | Dependency::Dt => {}
    });
    let may_close = transition.tests.of(&tables.tests).iter().any(|test| test.may_close());
    let bars_others = source.state.is_none()
        && matches!(transition.target, Target::State(_, reenter) if reenter != Reenter::Always);
    cause
        .or(repeats.then_some("runs its actions on every update while it holds"))
        .or((may_close && bars_others)
            .then_some("holds only for a time, while its target is active"))
}

/// What a crowd cannot play by itself.
fn cause_in_state(chart: &Chart, state: StateIndex) -> Option<&'static str> {
    let (tables, animation) = (&chart.compiled().tables, &chart.compiled().tables.animation);
    let pose = Some(animation.pose(state)).filter(|&pose| animation.plays_until(pose) > 0)?;
    let is_in_layer = tables.layer_of(tables.state(state).region).is_some();
    let is_mixed = |property: PropertyIndex| {
        let has_others = animation.properties[property.index()].writers.len() > 1;
        is_in_layer || (has_others && animation.claim(pose, property) == Some(Claim::Mixes))
    };
    let mut named =
        pose.entries.of(&animation.entries).iter().flat_map(|it| animation.named_by(it));
    if !tables.has_steady_speed(pose) {
        Some("plays at a `speed` that reads more than numbers")
    } else if !animation.can_keep_weights(pose) {
        Some("plays a blend with too many entries")
    } else {
        named.any(is_mixed).then_some("plays values that mix with those of other states")
    }
}
