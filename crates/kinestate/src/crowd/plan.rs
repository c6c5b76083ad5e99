//! What all shards of a crowd share.

use std::ops::Range;

use kinestate_core::Field;
use kinestate_core::tables::{Features, InputIndex, InputKind, StateIndex, TableIndex, Target};
use kinestate_core::time::Micros;

use crate::{Chart, held};

pub(super) struct CrowdPlan {
    pub(super) chart: Chart,
    /// Whether only the engine can advance the chart's animation, so that no instance sleeps.
    pub(super) stays_awake: bool,
    /// The parts of a store that a shard [copies as they are](is_copied).
    pub(super) copied: Vec<Range<usize>>,
    /// By state: whether the host has an `update` hook for it.
    pub(super) update_hooks: Vec<bool>,
    /// By state: whether it is the outermost one that a transition with `carry` enters.
    pub(super) is_carried_into: Vec<bool>,
    /// The cells of the triggers, and of those among them that have a buffer.
    pub(super) triggers: Vec<usize>,
    pub(super) buffered: Vec<usize>,
    // How many of each there are per instance.
    pub(super) regions: usize,
    pub(super) phases: usize,
    pub(super) flags: usize,
    pub(super) copied_bytes: usize,
    pub(super) texts: usize,
    /// 1 if the chart has cooldowns, and otherwise 0.
    pub(super) cooldown_clocks: usize,
}

/// The features that a shard cannot play from its columns.
const ENGINE_ONLY: Features = Features::TIMING
    .and(Features::SMOOTHING)
    .and(Features::BINDINGS)
    .and(Features::TREES)
    .and(Features::ANGLES)
    .and(Features::CROSSFADES);

/// Whether a shard keeps `field` as plain bytes, which do not change while the instance sleeps.
/// Any other needs a column of its own, in `gather` and `scatter`.
fn is_copied(field: Field) -> bool {
    match field {
        // These make up the mode.
        Field::Active
        | Field::Previous
        | Field::History
        | Field::StackHeight
        | Field::SlotState => false,
        // These change during sleep.
        Field::Time | Field::Phase | Field::Number | Field::Flag => false,
        Field::Fade | Field::FadeFrom | Field::FadeElapsed => false,
        // These are zero between calls, or the crowd tracks the same information itself.
        Field::Marks | Field::TravelFrom | Field::TravelDistance => false,
        Field::Reported | Field::ReportedType | Field::Stale => false,
        // A buffered trigger keeps its instance awake while it ages.
        Field::TriggerAge => true,
        // So does carried time, until the next update.
        Field::Carried => true,
        // These are kept as they were at a noted time, and `gather` runs them down from there.
        Field::Cooldown => true,
        // A chart with any of these keeps its instances awake.
        Field::Position
        | Field::Backwards
        | Field::Smoothed
        | Field::SmoothingTarget
        | Field::SmoothingLeft
        | Field::Crossfade
        | Field::CrossfadeElapsed
        | Field::OutgoingState
        | Field::OutgoingPlayed
        | Field::OutgoingWeight
        | Field::OutgoingBackwards => true,
        Field::SlotPosition
        | Field::SlotBackwards
        | Field::SlotTime
        | Field::SlotPhase
        | Field::SlotCarried
        | Field::Generator
        | Field::Held
        | Field::Types
        | Field::Status
        | Field::Overflows => true,
    }
}

impl CrowdPlan {
    pub(super) fn new(chart: &Chart, update_hooks: Vec<bool>) -> Self {
        let tables = chart.tables();
        let cells = |wanted: fn(InputKind) -> bool| {
            let inputs = tables.inputs.iter().filter(|input| wanted(input.kind));
            inputs.map(|input| input.cell as usize).collect()
        };
        let mut copied: Vec<Range<usize>> = Vec::new();
        for &field in Field::ALL.iter().filter(|&&field| is_copied(field)) {
            let range = tables.layout.range(field);
            match copied.last_mut() {
                Some(last) if last.end == range.start => last.end = range.end,
                _ => copied.push(range),
            }
        }
        let len = |field: Field| tables.layout.range(field).len() / field.width();
        let carries = tables.transitions.iter().filter(|transition| transition.carries);
        let mut is_carried_into = vec![false; tables.states.len()];
        for transition in carries {
            if let Target::State(route, _) = transition.target {
                is_carried_into[route.top.index()] = true;
            }
        }
        Self {
            stays_awake: tables.features.has(ENGINE_ONLY),
            is_carried_into,
            cooldown_clocks: len(Field::Cooldown).min(1),
            chart: chart.clone(),
            update_hooks,
            triggers: cells(|kind| matches!(kind, InputKind::Trigger(_))),
            buffered: cells(|kind| matches!(kind, InputKind::Trigger(Some(_)))),
            regions: len(Field::Time),
            phases: len(Field::Phase),
            flags: len(Field::Flag),
            copied_bytes: copied.iter().map(ExactSizeIterator::len).sum(),
            texts: held::places(tables.animation.text_properties.len()),
            copied,
        }
    }

    /// The index of `input` among the numbers, or among the bools and triggers.
    #[inline]
    pub(super) fn cell(&self, input: InputIndex) -> usize {
        self.chart.tables().inputs[input.index()].cell as usize
    }

    /// The time in `state` at which its timelines stop advancing.
    pub(super) fn plays_until(&self, state: StateIndex) -> Micros {
        let animation = &self.chart.tables().animation;
        animation.plays_until(animation.pose(state))
    }
}
