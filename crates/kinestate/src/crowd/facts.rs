//! What a mode's active states imply for its values.

use kinestate_core::tables::{PropertyIndex, RawValue, SettingValue, StateIndex, TableIndex};
use kinestate_core::{Claim, RawMachine};

use super::plan::{Bundle, CrowdPlan};
use crate::chart::LoadedTables;

pub(super) type MachineRef<'m> = RawMachine<&'m LoadedTables, &'m [u8]>;

/// Where the goal of a property comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum GoalSource {
    /// The mode alone.
    Fixed,
    /// The timelines and weights of this state, and what lies [`beneath`] it.
    Played(StateIndex),
}

/// The source of each bundle's goals. `None` if only the engine can work some goal out.
pub(super) fn goal_sources(plan: &CrowdPlan, machine: MachineRef<'_>) -> Option<Vec<GoalSource>> {
    let of_bundle = |bundle: &Bundle| {
        let mut sources = bundle.properties().map(|property| {
            goal_source(machine, property).filter(|&it| !may_lose_its_sign(machine, property, it))
        });
        let first = sources.next()??;
        sources.all(|other| other == Some(first)).then_some(first)
    };
    plan.bundles.iter().map(of_bundle).collect()
}

fn goal_source(machine: MachineRef<'_>, property: PropertyIndex) -> Option<GoalSource> {
    let (tables, animation) = (machine.tables(), &machine.tables().animation);
    let is_bound = |value: Option<SettingValue>| value.is_some_and(|it| it.fixed().is_none());
    let root =
        (!is_bound(animation.properties[property.index()].root)).then_some(GoalSource::Fixed);
    machine.writers(property).enumerate().fold(root, |beneath, (earlier, (state, claim))| {
        let pose = animation.pose(state);
        let entries = pose.entries.of(&animation.entries);
        if has_weighted_layer(tables, state)
            || entries.iter().any(|it| is_bound(animation.setting(it, property)))
        {
            return None;
        }
        let mut varies = entries.iter().any(|entry| animation.curve(entry, property).is_some());
        animation.pose_reads(pose, &mut |_| varies = true);
        match (claim, varies) {
            (Claim::Sets, true) => Some(GoalSource::Played(state)),
            (Claim::Sets, false) => Some(GoalSource::Fixed),
            (Claim::Mixes, true) => {
                let is_lowest =
                    earlier == 0 && tables.layer_of(tables.state(state).region).is_none();
                beneath.filter(|_| is_lowest).map(|_| GoalSource::Played(state))
            }
            (Claim::Mixes, false) => beneath.filter(|&it| it == GoalSource::Fixed),
        }
    })
}

/// Whether `property` may be a negative zero beneath a blend or a layer that does not name it. Mixing that
/// with itself gives a positive one, so its sign then depends on the weights.
fn may_lose_its_sign(machine: MachineRef<'_>, property: PropertyIndex, source: GoalSource) -> bool {
    let (tables, animation) = (machine.tables(), &machine.tables().animation);
    let setter = machine.writers(property).filter(|it| it.1 == Claim::Sets).last().map(|it| it.0);
    let passes_it_on = |state| {
        let pose = animation.pose(state);
        Some(state) > setter
            && animation.claim(pose, property).is_none()
            && (pose.is_synced() || has_weighted_layer(tables, state))
    };
    let is_negative_zero =
        |value| matches!(value, Some(RawValue::Number(it)) if it.to_bits() == (-0.0_f32).to_bits());
    let mut entries = machine
        .writers(property)
        .flat_map(|it| animation.pose(it.0).entries.of(&animation.entries));
    let regions = animation.properties[property.index()].writers.of(&animation.writers);
    let is_applied = |state: &StateIndex| {
        let region = tables.state(*state).region;
        regions.contains(&region) || tables.layer_of(region).is_some()
    };
    machine.active_states().filter(is_applied).any(passes_it_on)
        && (source != GoalSource::Fixed
            || is_negative_zero(machine.base(property))
            || entries.any(|it| {
                is_negative_zero(animation.setting(it, property).and_then(|it| it.fixed()))
            }))
}

/// The value that the state which plays `property` mixes with, if any.
pub(super) fn beneath(machine: MachineRef<'_>, property: PropertyIndex) -> Option<RawValue> {
    let is_mixed = machine.writers(property).all(|(_, claim)| claim == Claim::Mixes);
    machine.base(property).filter(|_| is_mixed)
}

/// Whether `state` lies in a cross-fading layer that has a `weight`.
pub(super) fn has_weighted_layer(tables: &LoadedTables, state: StateIndex) -> bool {
    let layer = tables.layer_of(tables.state(state).region);
    layer.is_some_and(|layer| !tables.animation.layers[layer.index()].weight.is_empty())
}

/// Whether a shard can play `state` from its weights and its pace, which only numbers change.
pub(super) fn is_playable(tables: &LoadedTables, state: StateIndex) -> bool {
    let pose = tables.animation.pose(state);
    tables.has_steady_speed(pose) && tables.animation.can_keep_weights(pose)
}
