//! What all shards of a crowd share.

use kinestate_core::Areas;
use kinestate_core::tables::{Blend, Clip, Entry, Id, InputKind, StateId};
use kinestate_core::time::Micros;

use crate::{Chart, held};

pub(super) struct Plan {
    pub(super) chart: Chart,
    pub(super) areas: Areas,
    /// By state: whether the host has an `update` hook for it.
    pub(super) update_hooks: Vec<bool>,
    /// The cells of the triggers, and of those among them that have a buffer.
    pub(super) triggers: Vec<usize>,
    pub(super) buffered: Vec<usize>,
    /// How many of each an instance has.
    pub(super) regions: usize,
    pub(super) phases: usize,
    pub(super) flags: usize,
    pub(super) rest_bytes: usize,
    pub(super) texts: usize,
}

impl Plan {
    pub(super) fn new(chart: &Chart, update_hooks: Vec<bool>) -> Self {
        let tables = chart.tables();
        let cells = |wanted: fn(InputKind) -> bool| {
            tables
                .inputs
                .iter()
                .filter(|input| wanted(input.kind))
                .map(|input| input.cell as usize)
                .collect()
        };
        let areas = tables.layout.areas();
        Self {
            chart: chart.clone(),
            update_hooks,
            triggers: cells(|kind| matches!(kind, InputKind::Trigger(_))),
            buffered: cells(|kind| matches!(kind, InputKind::Trigger(Some(_)))),
            regions: tables.regions.len(),
            phases: areas.phases.len() / size_of::<u32>(),
            flags: areas.flags.len(),
            rest_bytes: areas.rest.iter().map(ExactSizeIterator::len).sum(),
            texts: held::places(tables.animation.text_properties.len()),
            areas,
        }
    }

    pub(super) fn blend(&self, state: StateId) -> Blend {
        self.chart
            .tables()
            .animation
            .poses
            .get(state.index())
            .map_or(Blend::Standard, |pose| pose.blend)
    }

    pub(super) fn entries(&self, state: StateId) -> &[Entry] {
        let animation = &self.chart.tables().animation;
        animation.poses.get(state.index()).map_or(&[], |pose| pose.entries.of(&animation.entries))
    }

    /// Whether `state` is a 1D blend of timelines.
    pub(super) fn has_phase(&self, state: StateId) -> bool {
        matches!(self.blend(state), Blend::Axis(_))
            && self.entries(state).iter().any(|entry| entry.clip.is_some())
    }

    /// The time in `state` from which its timelines stand still.
    pub(super) fn plays_until(&self, state: StateId) -> Micros {
        let end = |clip: Clip| match self.chart.tables().animation.timelines[clip.timeline.index()]
            .duration
        {
            1.. if clip.looping || self.has_phase(state) => Micros::MAX,
            duration => duration,
        };
        self.entries(state).iter().filter_map(|entry| entry.clip).map(end).max().unwrap_or(0)
    }
}
