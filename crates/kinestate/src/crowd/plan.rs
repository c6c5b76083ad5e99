//! What all shards of a crowd share, and what never changes.

use std::collections::HashSet;
use std::ops::Range;

use indexmap::IndexMap;
use kinestate_core::tables::{
    Dependency, EventIndex, InputIndex, InputKind, Operand, PropertyIndex, RawValue, StateIndex,
    TableIndex, Target,
};
use kinestate_core::{Field, MAX_KEPT_WEIGHTS};

use super::columns::Columns;
use super::numbers::FewThresholds;
use super::quad::Quad;
use crate::Chart;
use crate::chart::LoadedTables;
use crate::chart::wakers::Thresholds;

pub(super) struct CrowdPlan {
    pub(super) chart: Chart,
    /// By state: whether the host has an `update` hook for it.
    pub(super) update_hooks: Vec<bool>,
    pub(super) has_update_hooks: bool,
    /// Whether some update transition asks a guard.
    pub(super) has_polls: bool,
    /// By state: whether it is the outermost one that a transition with `carry` enters.
    pub(super) is_carried_into: Vec<bool>,
    /// By input: the cell and the thresholds of a number that nothing but a few comparisons reads.
    pub(super) plain_numbers: Vec<Option<(usize, FewThresholds)>>,
    /// By cell.
    pub(super) numbers: Vec<NumberPlan>,
    /// The cells of the triggers, and of those among them that have a buffer.
    pub(super) triggers: Vec<usize>,
    pub(super) buffered: Vec<usize>,
    pub(super) bundles: Vec<Bundle>,
    /// By property: its bundle, and its place in that.
    pub(super) places: Vec<(usize, usize)>,
    /// Where an active state has its time, and where its playback.
    pub(super) times: Columns,
    pub(super) playbacks: Columns,
    /// By column of playbacks: the most entries that can have weight in one of its states.
    pub(super) most_weighted: Vec<usize>,
    /// The parts of a store that are [`Packing::Column`] and [`Packing::Zero`].
    pub(super) in_columns: Vec<Range<usize>>,
    pub(super) zeros: Vec<Range<usize>>,
    /// The bits of the numbers that states and the root set.
    constants: HashSet<u32>,
    // How many of each there are per instance.
    pub(super) flags: usize,
    pub(super) cooldowns: usize,
    pub(super) generators: usize,
}

pub(super) struct NumberPlan {
    pub(super) input: InputIndex,
    /// Where a change wakes a packed instance: anywhere, if playback reads the number.
    pub(super) thresholds: Thresholds,
    pub(super) is_played: bool,
    /// Whether a change starts smoothing, which takes a whole instance.
    pub(super) is_smoothed: bool,
}

/// Properties of one kind that the same entries and timelines name. They switch, fade and play together.
#[derive(Clone, Copy)]
pub(super) struct Bundle {
    properties: [PropertyIndex; Quad::LEN],
    len: usize,
}

impl Bundle {
    #[inline]
    pub(super) fn properties(&self) -> impl Iterator<Item = PropertyIndex> + Clone + use<> {
        self.properties.into_iter().take(self.len)
    }

    #[inline(always)]
    pub(super) fn property(&self, place: usize) -> PropertyIndex {
        self.properties[place % Quad::LEN]
    }

    pub(super) fn whole_mask(&self) -> u8 {
        (1 << self.len) - 1
    }
}

/// Where a packed instance has a field of its store.
#[derive(Clone, Copy, PartialEq)]
enum Packing {
    /// In its mode.
    Mode,
    /// In the shard's columns, or it follows from those.
    Column,
    /// Nowhere: it can be packed only while the field is zero.
    Zero,
}

fn packing(field: Field) -> Packing {
    match field {
        Field::Active
        | Field::Previous
        | Field::History
        | Field::Held
        | Field::Types
        | Field::Status
        | Field::Overflows => Packing::Mode,
        Field::Time
        | Field::Number
        | Field::Flag
        | Field::Cooldown
        | Field::Generator
        | Field::Phase
        | Field::Position
        | Field::Backwards
        | Field::Smoothed
        | Field::SmoothingTarget
        | Field::Fade
        | Field::FadeFrom
        | Field::FadeElapsed
        | Field::Reported
        | Field::ReportedType
        | Field::Stale => Packing::Column,
        Field::StackHeight
        | Field::SlotState
        | Field::SlotTime
        | Field::SlotPhase
        | Field::SlotPosition
        | Field::SlotBackwards
        | Field::SlotCarried
        | Field::TriggerAge
        | Field::Carried
        | Field::SmoothingLeft
        | Field::Crossfade
        | Field::CrossfadeElapsed
        | Field::OutgoingState
        | Field::OutgoingPlayed
        | Field::OutgoingWeight
        | Field::OutgoingBackwards
        | Field::Marks
        | Field::TravelFrom
        | Field::TravelDistance => Packing::Zero,
    }
}

impl CrowdPlan {
    pub(super) fn new(chart: &Chart, update_hooks: Vec<bool>) -> Self {
        let (tables, animation) = (chart.tables(), &chart.tables().animation);
        let cells = |wanted: fn(InputKind) -> bool| {
            let inputs = tables.inputs.iter().filter(|input| wanted(input.kind));
            inputs.map(|input| input.cell as usize).collect()
        };
        let mut is_carried_into = vec![false; tables.states.len()];
        for transition in tables.transitions.iter().filter(|transition| transition.carries) {
            if let Target::State(route, _) = transition.target {
                is_carried_into[route.top.index()] = true;
            }
        }
        let mut has_polls = false;
        for transition in tables.transitions.iter().filter(|it| it.event == EventIndex::UPDATE) {
            tables.transition_reads(transition, &mut |it| {
                has_polls |= matches!(it, Dependency::Guard(_));
            });
        }
        let playbacks = Columns::new(tables, |state| plays(tables, state));
        let mut most_weighted = vec![0; playbacks.len];
        for state in (0..tables.states.len()).map(StateIndex::new).filter(|&it| plays(tables, it)) {
            let most = &mut most_weighted[playbacks.of(state)];
            *most = animation.most_weighted(animation.pose(state)).min(MAX_KEPT_WEIGHTS).max(*most);
        }
        let bundles = bundles(tables);
        let mut places = vec![(0, 0); animation.properties.len()];
        for (index, bundle) in bundles.iter().enumerate() {
            for (place, property) in bundle.properties().enumerate() {
                places[property.index()] = (index, place);
            }
        }
        let settings = animation.settings.iter().map(|setting| setting.value.fixed());
        let bits =
            |value| if let Some(RawValue::Number(it)) = value { Some(it.to_bits()) } else { None };
        let len = |field: Field| tables.layout.range(field).len() / field.width();
        let (numbers, mut plain_numbers) = (numbers(chart), vec![None; tables.inputs.len()]);
        for (cell, number) in numbers.iter().enumerate().filter(|(_, it)| !it.is_smoothed) {
            plain_numbers[number.input.index()] =
                FewThresholds::of(&number.thresholds).map(|few| (cell, few));
        }
        Self {
            chart: chart.clone(),
            has_update_hooks: update_hooks.contains(&true),
            update_hooks,
            has_polls,
            is_carried_into,
            plain_numbers,
            numbers,
            triggers: cells(|kind| matches!(kind, InputKind::Trigger(_))),
            buffered: cells(|kind| matches!(kind, InputKind::Trigger(Some(_)))),
            bundles,
            places,
            times: Columns::new(tables, |_| true),
            playbacks,
            most_weighted,
            in_columns: ranges(tables, Packing::Column),
            zeros: ranges(tables, Packing::Zero),
            constants: settings.filter_map(bits).collect(),
            flags: len(Field::Flag),
            cooldowns: len(Field::Cooldown),
            generators: len(Field::Generator),
        }
    }

    #[inline(always)]
    pub(super) fn tables(&self) -> &LoadedTables {
        self.chart.tables()
    }

    /// The index of `input` among the numbers, or among the bools and triggers.
    #[inline]
    pub(super) fn cell(&self, input: InputIndex) -> usize {
        self.tables().inputs[input.index()].cell as usize
    }

    /// Whether many instances are likely to hold `value`. Any other would give each a mode of its own.
    pub(super) fn is_common(&self, value: RawValue) -> bool {
        match value {
            RawValue::Number(number) => self.constants.contains(&number.to_bits()),
            RawValue::Bool(_) => true,
            RawValue::Text(text) => text.index() < self.tables().animation.texts.len(),
        }
    }
}

/// Whether `state` has a timeline, or values that follow its inputs.
pub(super) fn plays(tables: &LoadedTables, state: StateIndex) -> bool {
    let (animation, mut has_input) = (&tables.animation, false);
    animation.pose_reads(animation.pose(state), &mut |_| has_input = true);
    has_input || animation.clips(animation.pose(state)).next().is_some()
}

/// The ranges of a store that are packed in this way, with neighbours joined.
fn ranges(tables: &LoadedTables, wanted: Packing) -> Vec<Range<usize>> {
    let mut joined: Vec<Range<usize>> = Vec::new();
    let fields = Field::ALL.iter().filter(|&&field| packing(field) == wanted);
    for range in fields.map(|&field| tables.layout.range(field)).filter(|it| !it.is_empty()) {
        match joined.last_mut() {
            Some(last) if last.end == range.start => last.end = range.end,
            _ => joined.push(range),
        }
    }
    joined
}

fn numbers(chart: &Chart) -> Vec<NumberPlan> {
    let (tables, mut is_played) = (chart.tables(), vec![false; chart.tables().inputs.len()]);
    for &pose in &tables.animation.poses {
        tables.animation.pose_reads(pose, &mut |input| is_played[input.index()] = true);
        tables.speed_reads(pose, &mut |dependency| {
            if let Some(Operand::Number(input)) = dependency.operand() {
                is_played[input.index()] = true;
            }
        });
    }
    let is_number = |input: &InputIndex| {
        matches!(tables.inputs[input.index()].kind, InputKind::Number(_) | InputKind::Enum { .. })
    };
    let inputs = (0..tables.inputs.len()).map(InputIndex::new).filter(is_number);
    let plan = |(input, thresholds): (InputIndex, &Thresholds)| NumberPlan {
        input,
        thresholds: if is_played[input.index()] { Thresholds(None) } else { thresholds.clone() },
        is_played: is_played[input.index()],
        is_smoothed: tables.smoothing_of(input).is_some(),
    };
    inputs.zip(&chart.wakers().numbers).map(plan).collect()
}

fn bundles(tables: &LoadedTables) -> Vec<Bundle> {
    let animation = &tables.animation;
    // By property: the entries, and after those the timelines, that name it.
    let mut namers = vec![Vec::new(); animation.properties.len()];
    for (index, entry) in animation.entries.iter().enumerate() {
        for setting in entry.settings.of(&animation.settings) {
            namers[setting.property.index()].push(index);
        }
    }
    for (index, timeline) in (animation.entries.len()..).zip(&animation.timelines) {
        for channel in timeline.channels.of(&animation.channels) {
            namers[channel.property.index()].push(index);
        }
    }
    let mut alike = IndexMap::<_, Vec<_>>::new();
    for (index, (namers, property)) in namers.into_iter().zip(&animation.properties).enumerate() {
        let is_text = animation.text_properties.binary_search(&PropertyIndex::new(index)).is_ok();
        alike.entry((namers, property.kind, is_text)).or_default().push(PropertyIndex::new(index));
    }
    let bundle = |some: &[PropertyIndex]| Bundle {
        properties: std::array::from_fn(|place| some[place.min(some.len() - 1)]),
        len: some.len(),
    };
    alike.values().flat_map(|all| all.chunks(Quad::LEN)).map(bundle).collect()
}
