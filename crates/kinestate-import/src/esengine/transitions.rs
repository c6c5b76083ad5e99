//! Repairing transitions and their conditions.

use kinestate_compiler::{Diagnostic, Json};

use super::refusals::Refusals;
use super::tree::{JsonShape, SceneValue};

/// Whether the states that a list of transitions leaves play a timeline, which `exitTime` reads.
#[derive(Clone, Copy)]
pub(super) enum SourceTimelines {
    None,
    /// Only for `__any__`, which leaves every state of its region.
    Some,
    All,
}

pub(super) fn repair(
    state: &mut SceneValue,
    timelines: SourceTimelines,
    refusals: &mut Refusals<'_>,
) {
    refusals.require_objects(state, "transitions");
    let Some(transitions) = state.get_mut("transitions") else { return };
    transitions.children.retain_mut(|transition| {
        let Err(cause) = repair_one(transition, timelines, refusals) else { return true };
        refusals.warn(transition.place, "this transition is left out", cause);
        false
    });
}

/// Fails if ESEngine could never take the transition.
fn repair_one<'r>(
    transition: &mut SceneValue,
    timelines: SourceTimelines,
    refusals: &mut Refusals<'r>,
) -> Result<(), &'r Diagnostic> {
    let Some(error) = refusals.of(transition) else { return Ok(()) };
    if let Some(error) = refusals.of_member(transition, "target") {
        return Err(error);
    }
    if transition.text("target").is_none() {
        return Err(error);
    }
    refusals.require_objects(transition, "conditions");
    if let Some(conditions) = transition.get_mut("conditions") {
        for mut condition in std::mem::take(&mut conditions.children) {
            if repair_condition(&mut condition, refusals)? {
                conditions.children.push(condition);
            }
        }
    }
    if let Some(error) = refusals.of_member(transition, "exitTime")
        && transition.number("exitTime").is_some_and(|fraction| fraction >= 1.0)
    {
        // No timeline gets past its end, and without a timeline ESEngine ignored `exitTime`.
        match timelines {
            SourceTimelines::None => {}
            SourceTimelines::Some => {
                refusals.warn(transition.place, "`exitTime` becomes 1", error);
                transition.set("exitTime", 1.0);
            }
            SourceTimelines::All => return Err(error),
        }
    }
    if let Some(error) = refusals.of_member(transition, "duration")
        && let Some(seconds) = transition.number("duration").filter(|s| s.is_normal() && *s > 0.0)
    {
        refusals.warn(transition.place, "`duration` is taken as seconds", error);
        transition.set("duration", seconds);
    }
    refusals.remove_members(transition, &["conditions"]);
    Ok(())
}

/// Returns whether to keep the condition, and fails if it never held in ESEngine.
fn repair_condition<'r>(
    condition: &mut SceneValue,
    refusals: &mut Refusals<'r>,
) -> Result<bool, &'r Diagnostic> {
    let Some(error) = refusals.of(condition) else { return Ok(true) };
    for key in ["inputName", "comparator"] {
        condition.text(key).ok_or(error)?;
        refusals.of_member(condition, key).map_or(Ok(()), Err)?;
    }
    // Only its `value` is wrong, so what happened follows from JavaScript's comparisons.
    let counts_as_zero = condition.get("value").is_some_and(|value| {
        [Json::Bare("null".into()), "".into()].map(JsonShape::Scalar).contains(&value.shape)
    });
    match condition.text("comparator") {
        Some("neq") => {
            refusals.warn(condition.place, "this condition always held, so it is left out", error);
            Ok(false)
        }
        Some("gt" | "gte" | "lt" | "lte") if counts_as_zero => {
            refusals.warn(condition.place, "this condition compares with 0", error);
            condition.set("value", 0.0);
            Ok(true)
        }
        _ => Err(error),
    }
}
