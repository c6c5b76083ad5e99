//! Up to 4,096 instances stored as columns, and copying between those and a plain instance.
//!
//! Times and fades are stored as start times, so a sleeping instance needs no writes.

use kinestate_core::tables::{PropertyIndex, RawValue, TableIndex};
use kinestate_core::time::Micros;
use kinestate_core::{Field, PropertyState};

use super::bits::{LANES, Lanes};
use super::event_log::EventLog;
use super::fades::Fading;
use super::modes::{ModeId, Modes};
use super::numbers::{EVERYTHING, Numbers};
use super::packed::PackedValue;
use super::plan::CrowdPlan;
use super::playback::Batch;
use super::tracks::CachedWeights;
use super::values::Values;
use crate::Instance;
use crate::instance::held_value::HeldText;

/// With this many modes, those that no instance is in are forgotten.
const MAX_MODES: usize = 2 * LANES;

/// How many lanes share one entry of `Shard::soonest`.
pub(super) const WATCH: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct LaneHeader {
    /// When the instance must next wake, on the crowd's clock.
    pub(super) deadline: Micros,
    /// Odd while the lane has an instance.
    pub(super) generation: u32,
    pub(super) mode: ModeId,
}

reused! {
    pub(super) struct Shard {
        /// The slot of its first lane.
        pub(super) base: u32,
        pub(super) heads: Vec<LaneHeader>,
        // These have a fixed number of consecutive entries per lane.
        pub(super) since: Vec<Micros>,
        pub(super) phases: Vec<u32>,
        pub(super) flags: Vec<u8>,
        copied: Vec<u8>,
        /// The clock time at which the cooldowns in `copied` were stored.
        cooled_until: Vec<Micros>,
        /// Held strings that the chart lacks. It extends only to the last lane that has held one.
        pub(super) texts: Vec<HeldText>,
        /// By cell.
        pub(super) numbers: Vec<Numbers>,
        /// By property.
        pub(super) values: Vec<Values>,
        /// The lanes that the next update visits.
        pub(super) awake: Lanes,
        /// For each block of [`WATCH`] lanes, a lower bound on their deadlines.
        pub(super) soonest: [Micros; LANES / WATCH],
        /// The lane and step index of each step in this update whose fades have yet to start.
        pub(super) stepped: Vec<(u16, u32)>,
        /// By region and then by lane. A region's list is empty until it plays a blend that has an input.
        pub(super) weights: Vec<Vec<Option<CachedWeights>>>,
        /// Working space for playing timelines.
        pub(super) batch: Batch,
        pub(super) modes: Modes,
        pub(super) events: EventLog,
        /// The longest time in state or in a fade of any instance that was stored here.
        pub(super) longest_time: Micros,
        /// Goes up whenever a value may have changed.
        pub(super) revision: u64,
        /// How many lanes the last update visited.
        pub(super) visited: usize,
    }
}

impl Shard {
    pub(super) fn new(base: usize, plan: &CrowdPlan) -> Self {
        let counts = plan.chart.tables().layout.counts;
        Self {
            base: base as u32,
            heads: Vec::new(),
            since: Vec::new(),
            phases: Vec::new(),
            flags: Vec::new(),
            copied: Vec::new(),
            cooled_until: Vec::new(),
            texts: Vec::new(),
            numbers: vec![Numbers::default(); counts.numbers as usize],
            values: vec![Values::new(); counts.properties as usize],
            awake: Lanes::NONE,
            soonest: [Micros::MAX; LANES / WATCH],
            stepped: Vec::new(),
            weights: vec![Vec::new(); plan.regions],
            batch: Batch::default(),
            modes: Modes::default(),
            events: EventLog::default(),
            longest_time: 0,
            revision: 0,
            visited: 0,
        }
    }

    /// Adds a lane with no instance, in the mode of `like`.
    pub(super) fn grow(&mut self, plan: &CrowdPlan, like: &Instance) {
        self.forget_unused_modes(plan);
        self.heads.push(LaneHeader {
            deadline: Micros::MAX,
            generation: 0,
            mode: self.modes.of(like, plan),
        });
        let lanes = self.heads.len();
        lengthen(&mut self.since, lanes, plan.regions);
        lengthen(&mut self.phases, lanes, plan.phases);
        lengthen(&mut self.flags, lanes, plan.flags);
        lengthen(&mut self.copied, lanes, plan.copied_bytes);
        lengthen(&mut self.cooled_until, lanes, plan.cooldown_clocks);
        for numbers in &mut self.numbers {
            numbers.push();
        }
        for values in &mut self.values {
            values.push();
        }
    }

    #[inline]
    pub(super) fn is_alive(&self, lane: usize) -> bool {
        self.heads[lane].generation % 2 == 1
    }

    /// Empties `lane`, so that it never wakes, plays or reports a change.
    pub(super) fn vacate(&mut self, lane: usize) {
        let head = &mut self.heads[lane];
        (head.generation, head.deadline) = (head.generation.wrapping_add(1), Micros::MAX);
        self.modes.set_playing(head.mode, lane, false);
        self.awake.remove(lane);
        for numbers in &mut self.numbers {
            numbers.set_band(lane, EVERYTHING);
        }
        for values in &mut self.values {
            values.clear(lane);
        }
        self.revision += 1;
    }

    pub(super) fn shrink_to_fit(&mut self) {
        for values in &mut self.values {
            values.shrink_to_fit();
        }
        self.stepped.shrink_to_fit();
        self.events.moves.shrink_to_fit();
        self.events.cues.shrink_to_fit();
    }

    /// Makes `instance` a copy of the one in `lane`, as it is at `now`.
    pub(super) fn gather(
        &self,
        lane: usize,
        plan: &CrowdPlan,
        now: Micros,
        instance: &mut Instance,
    ) {
        let (layout, store, mode) =
            (&plan.chart.tables().layout, &mut instance.store, self.heads[lane].mode);
        store[layout.configuration()].copy_from_slice(self.modes.bytes(mode));
        let times =
            of_lane(&self.since, lane, plan.regions).iter().zip(&self.modes.get(mode).facts.active);
        put_all(
            &mut store[layout.range(Field::Time)],
            times.map(|(&since, active)| {
                active.map_or(0, |_| now.wrapping_sub(since)).to_le_bytes()
            }),
        );
        put_all(
            &mut store[layout.range(Field::Phase)],
            of_lane(&self.phases, lane, plan.phases).iter().map(|phase| phase.to_le_bytes()),
        );
        put_all(
            &mut store[layout.range(Field::Number)],
            self.numbers.iter().map(|numbers| numbers.values[lane].to_le_bytes()),
        );
        store[layout.range(Field::Flag)].copy_from_slice(of_lane(&self.flags, lane, plan.flags));
        let mut copied = of_lane(&self.copied, lane, plan.copied_bytes);
        for range in &plan.copied {
            store[range.clone()]
                .copy_from_slice(copied.split_off(..range.len()).unwrap_or_default());
        }
        if let Some(texts) = self.texts.get(lane * plan.texts..(lane + 1) * plan.texts) {
            instance.texts.clone_from_slice(texts);
        }

        let mut machine = instance.writer();
        if let Some(&stored) = self.cooled_until.get(lane) {
            machine.run_down_cooldowns(now.wrapping_sub(stored));
        }
        for (index, values) in self.values.iter().enumerate() {
            let (property, fading) = (PropertyIndex::new(index), values.fade(lane));
            let kept = machine.property_state(property);
            // A stopped instance stores its shown value in `origin`.
            let frozen =
                kept.origin.filter(|_| !machine.is_running()).and(values.shown(lane).value());
            let origin = fading.map(|fading| RawValue::Number(fading.from)).or(frozen);
            let fade = fading.map(|fading| (fading.fade, now.wrapping_sub(fading.started)));
            machine.set_property_state(property, PropertyState { origin, fade, ..kept });
        }
    }

    /// Makes the instance in `lane` a copy of `instance` at `now`, and wakes it.
    pub(super) fn scatter(
        &mut self,
        lane: usize,
        plan: &CrowdPlan,
        now: Micros,
        instance: &Instance,
    ) {
        let (layout, store, machine) =
            (&plan.chart.tables().layout, &instance.store, instance.machine());
        if *self.modes.bytes(self.heads[lane].mode) != store[layout.configuration()] {
            self.forget_unused_modes(plan);
            self.modes.set_playing(self.heads[lane].mode, lane, false);
            self.heads[lane].mode = self.modes.of(instance, plan);
        }
        self.modes.set_playing(self.heads[lane].mode, lane, true);
        for (since, time) in of_lane_mut(&mut self.since, lane, plan.regions)
            .iter_mut()
            .zip(get_all(&store[layout.range(Field::Time)]))
        {
            let time = Micros::from_le_bytes(time);
            (*since, self.longest_time) = (now.wrapping_sub(time), self.longest_time.max(time));
        }
        let phases = of_lane_mut(&mut self.phases, lane, plan.phases).iter_mut();
        for (phase, bytes) in phases.zip(get_all(&store[layout.range(Field::Phase)])) {
            *phase = u32::from_le_bytes(bytes);
        }
        let numbers = self.numbers.iter_mut().zip(get_all(&store[layout.range(Field::Number)]));
        for (numbers, bytes) in numbers {
            numbers.values[lane] = f32::from_le_bytes(bytes);
        }
        of_lane_mut(&mut self.flags, lane, plan.flags)
            .copy_from_slice(&store[layout.range(Field::Flag)]);
        of_lane_mut(&mut self.cooled_until, lane, plan.cooldown_clocks).fill(now);
        let mut copied = of_lane_mut(&mut self.copied, lane, plan.copied_bytes);
        for range in &plan.copied {
            copied
                .split_off_mut(..range.len())
                .unwrap_or_default()
                .copy_from_slice(&store[range.clone()]);
        }

        for (index, values) in self.values.iter_mut().enumerate() {
            let (property, PropertyState { origin, fade, .. }) =
                (PropertyIndex::new(index), machine.property_state(PropertyIndex::new(index)));
            values.show(lane, PackedValue::new(machine.shown(property)));
            let fading =
                fade.zip(PackedValue::new(origin).number()).map(|((fade, elapsed), from)| {
                    self.longest_time = self.longest_time.max(elapsed);
                    Fading {
                        fade,
                        started: now.wrapping_sub(elapsed),
                        from,
                        goal: PackedValue::new(machine.goal(property)),
                    }
                });
            values.set_fade(lane, fading);
        }
        self.awake.insert(lane);
        self.revision += 1;
    }

    /// Copies the held strings of `instance`. Hooks cannot change them, so `scatter` leaves them out.
    pub(super) fn scatter_texts(&mut self, lane: usize, plan: &CrowdPlan, instance: &Instance) {
        let places = lane * plan.texts..(lane + 1) * plan.texts;
        let known = |place: usize| self.texts.get(places.start + place).map_or("", AsRef::as_ref);
        if instance.texts.iter().enumerate().all(|(place, text)| text.as_ref() == known(place)) {
            return;
        }
        self.texts.resize(self.texts.len().max(places.end), HeldText::Static(""));
        self.texts[places].clone_from_slice(&instance.texts);
        for property in &plan.chart.tables().animation.text_properties {
            self.values[property.index()].mark(lane);
        }
    }

    /// Does nothing while `stepped` refers to the modes. So each update calls it first, and then
    /// adds at most one mode per lane, which keeps their number within a [`ModeId`].
    pub(super) fn forget_unused_modes(&mut self, plan: &CrowdPlan) {
        if self.modes.len() < MAX_MODES || !self.stepped.is_empty() {
            return;
        }
        let old = std::mem::take(&mut self.modes);
        for lane in 0..self.heads.len() {
            self.heads[lane].mode = self.modes.adopt(&old, self.heads[lane].mode, plan);
            self.modes.set_playing(self.heads[lane].mode, lane, self.is_alive(lane));
        }
    }
}

#[inline]
pub(super) fn of_lane<T>(column: &[T], lane: usize, each: usize) -> &[T] {
    &column[lane * each..][..each]
}

#[inline]
pub(super) fn of_lane_mut<T>(column: &mut [T], lane: usize, each: usize) -> &mut [T] {
    &mut column[lane * each..][..each]
}

/// Reserves for a power of two of lanes, not of entries, so that a full shard has no spare capacity.
fn lengthen<T: Clone + Default>(column: &mut Vec<T>, lanes: usize, each: usize) {
    column.reserve_exact(lanes.next_power_of_two() * each - column.len());
    column.resize(lanes * each, T::default());
}

fn put_all<const N: usize>(range: &mut [u8], cells: impl Iterator<Item = [u8; N]>) {
    for (place, cell) in range.as_chunks_mut().0.iter_mut().zip(cells) {
        *place = cell;
    }
}

fn get_all<const N: usize>(range: &[u8]) -> impl Iterator<Item = [u8; N]> {
    range.as_chunks().0.iter().copied()
}
