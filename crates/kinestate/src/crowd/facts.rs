//! What a mode's active states imply for its values.

use kinestate_core::tables::{Dependency, PropertyIndex, SettingValue, StateIndex, TableIndex};
use kinestate_core::{Claim, Mixing, RawMachine};

use super::plan::{Bundle, CrowdPlan, MAX_WEIGHTED};
use crate::chart::LoadedTables;

type Machine<'m> = RawMachine<&'m LoadedTables, &'m [u8]>;

/// Where the goal of a property comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum GoalSource {
    /// The mode alone.
    Fixed,
    /// The timelines and weights of this state alone.
    Played(StateIndex),
}

/// The source of each bundle's goals. `None` if only the engine can work some goal out.
pub(super) fn goal_sources(plan: &CrowdPlan, machine: Machine<'_>) -> Option<Vec<GoalSource>> {
    let of_bundle = |bundle: &Bundle| {
        let mut sources = bundle.properties().map(|property| goal_source(machine, property));
        let first = sources.next()??;
        sources.all(|other| other == Some(first)).then_some(first)
    };
    plan.bundles.iter().map(of_bundle).collect()
}

fn goal_source(machine: Machine<'_>, property: PropertyIndex) -> Option<GoalSource> {
    let (tables, animation) = (machine.tables(), &machine.tables().animation);
    let is_bound = |value: Option<SettingValue>| value.is_some_and(|it| it.fixed().is_none());
    let root =
        (!is_bound(animation.properties[property.index()].root)).then_some(GoalSource::Fixed);
    machine.writers(property).fold(root, |beneath, (state, claim)| {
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
            (Claim::Mixes, true) => None,
            (Claim::Mixes, false) => beneath.filter(|&it| it == GoalSource::Fixed),
        }
    })
}

/// Whether `state` lies in a cross-fading layer that has a `weight`.
pub(super) fn has_weighted_layer(tables: &LoadedTables, state: StateIndex) -> bool {
    let layer = tables.layer_of(tables.state(state).region);
    layer.is_some_and(|layer| !tables.animation.layers[layer.index()].weight.is_empty())
}

/// Whether a shard can play `state` from its weights and its pace, which only numbers change.
pub(super) fn is_playable(tables: &LoadedTables, state: StateIndex) -> bool {
    let pose = tables.animation.pose(state);
    let mut is_playable =
        pose.mixing() == Mixing::Mean && tables.animation.most_weighted(pose) <= MAX_WEIGHTED;
    tables.speed_reads(pose, &mut |it| {
        is_playable &= matches!(it, Dependency::Number(_) | Dependency::Comparison(_));
    });
    is_playable
}
