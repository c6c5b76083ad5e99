//! Up to 4,096 instances as columns, and the way between those and a plain instance.
//!
//! Times and fades are kept as the moments at which they began, so a sleeping instance needs no writes.

use kinestate_core::Kept;
use kinestate_core::tables::{Id, PropertyId, Value};
use kinestate_core::time::Micros;

use super::bits::{LANES, Lanes};
use super::fades::Fading;
use super::modes::{ModeId, Modes};
use super::news::News;
use super::numbers::{EVERYTHING, Numbers};
use super::plan::Plan;
use super::playback::Stance;
use super::values::{Packed, Values};
use crate::Instance;
use crate::loaded::held::Text;

/// With this many modes, those that no instance is in are forgotten.
const MOST_MODES: usize = 2 * LANES;

/// How many lanes share one entry among the soonest deadlines.
pub(super) const WATCH: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Head {
    /// When it must be looked at again, by the crowd's clock.
    pub(super) deadline: Micros,
    /// Odd while the lane has an instance.
    pub(super) generation: u32,
    pub(super) mode: ModeId,
}

reused! {
    pub(super) struct Shard {
        /// The slot of its first lane.
        pub(super) base: u32,
        pub(super) heads: Vec<Head>,
        // These have a few entries for each lane, side by side.
        pub(super) since: Vec<Micros>,
        pub(super) phases: Vec<u32>,
        pub(super) flags: Vec<u8>,
        rest: Vec<u8>,
        /// It ends after the last lane that has held a string which the chart lacks.
        pub(super) texts: Vec<Text>,
        /// By cell.
        pub(super) numbers: Vec<Numbers>,
        /// By property.
        pub(super) values: Vec<Values>,
        /// The lanes that the next update looks at.
        pub(super) awake: Lanes,
        /// For each [`WATCH`] lanes, a moment before which no deadline of theirs comes.
        pub(super) soonest: [Micros; LANES / WATCH],
        /// The lanes of the update under way whose step has yet to start its fades, each with that step.
        pub(super) stepped: Vec<(u16, u32)>,
        /// By region, and then by lane as far as one has played a 1D blend there.
        pub(super) stances: Vec<Vec<Stance>>,
        pub(super) modes: Modes,
        pub(super) news: News,
        /// The longest time that an instance has brought along.
        pub(super) longest_time: Micros,
        /// Goes up whenever a value may have changed.
        pub(super) revision: u64,
        /// How many lanes the last update looked at.
        pub(super) looked_at: usize,
    }
}

impl Shard {
    pub(super) fn new(base: usize, plan: &Plan) -> Self {
        let counts = plan.chart.tables().layout.counts;
        Self {
            base: base as u32,
            heads: Vec::new(),
            since: Vec::new(),
            phases: Vec::new(),
            flags: Vec::new(),
            rest: Vec::new(),
            texts: Vec::new(),
            numbers: vec![Numbers::default(); counts.numbers as usize],
            values: vec![Values::new(); counts.properties as usize],
            awake: Lanes::NONE,
            soonest: [Micros::MAX; LANES / WATCH],
            stepped: Vec::new(),
            stances: vec![Vec::new(); plan.phases],
            modes: Modes::default(),
            news: News::default(),
            longest_time: 0,
            revision: 0,
            looked_at: 0,
        }
    }

    /// Adds a lane with no instance, in the mode of `like`.
    pub(super) fn grow(&mut self, plan: &Plan, like: &Instance) {
        self.forget_unused_modes(plan);
        self.heads.push(Head {
            deadline: Micros::MAX,
            generation: 0,
            mode: self.modes.of(like, plan),
        });
        let lanes = self.heads.len();
        lengthen(&mut self.since, lanes, plan.regions);
        lengthen(&mut self.phases, lanes, plan.phases);
        lengthen(&mut self.flags, lanes, plan.flags);
        lengthen(&mut self.rest, lanes, plan.rest_bytes);
        self.numbers.iter_mut().for_each(Numbers::push);
        self.values.iter_mut().for_each(Values::push);
    }

    #[inline]
    pub(super) fn is_alive(&self, lane: usize) -> bool {
        self.heads[lane].generation % 2 == 1
    }

    /// Leaves `lane` with nothing that could wake it, move, or be reported.
    pub(super) fn vacate(&mut self, lane: usize) {
        let head = &mut self.heads[lane];
        (head.generation, head.deadline) = (head.generation.wrapping_add(1), Micros::MAX);
        self.modes.set_playing(head.mode, lane, false);
        self.awake.remove(lane);
        self.numbers.iter_mut().for_each(|numbers| numbers.set_band(lane, EVERYTHING));
        self.values.iter_mut().for_each(|values| values.clear(lane));
        self.revision += 1;
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.values.iter_mut().for_each(Values::shrink_to_fit);
        self.stepped.shrink_to_fit();
        self.news.moves.shrink_to_fit();
        self.news.cues.shrink_to_fit();
    }

    /// Makes `instance` a copy of the one in `lane`, as it is at `now`.
    pub(super) fn gather(&self, lane: usize, plan: &Plan, now: Micros, instance: &mut Instance) {
        let (areas, store, mode) = (&plan.areas, &mut instance.store, self.heads[lane].mode);
        store[areas.states.clone()].copy_from_slice(self.modes.bytes(mode));
        let times =
            of_lane(&self.since, lane, plan.regions).iter().zip(&self.modes.get(mode).facts.active);
        put_all(
            &mut store[areas.times.clone()],
            times.map(|(&since, active)| {
                active.map_or(0, |_| now.wrapping_sub(since)).to_le_bytes()
            }),
        );
        put_all(
            &mut store[areas.phases.clone()],
            of_lane(&self.phases, lane, plan.phases).iter().map(|phase| phase.to_le_bytes()),
        );
        put_all(
            &mut store[areas.numbers.clone()],
            self.numbers.iter().map(|numbers| numbers.values[lane].to_le_bytes()),
        );
        store[areas.flags.clone()].copy_from_slice(of_lane(&self.flags, lane, plan.flags));
        let mut rest = of_lane(&self.rest, lane, plan.rest_bytes);
        for area in &areas.rest {
            store[area.clone()].copy_from_slice(rest.split_off(..area.len()).unwrap_or_default());
        }
        if let Some(texts) = self.texts.get(lane * plan.texts..(lane + 1) * plan.texts) {
            instance.texts.clone_from_slice(texts);
        }

        let mut machine = instance.writer();
        for (index, values) in self.values.iter().enumerate() {
            let (property, fading) = (PropertyId::new(index), values.fade(lane));
            let kept = machine.kept(property);
            // While it is not running, what is kept as the origin is what is shown.
            let frozen =
                kept.origin.filter(|_| !machine.is_running()).and(values.shown(lane).value());
            let origin = fading.map(|fading| Value::Number(fading.from)).or(frozen);
            let fade = fading.map(|fading| (fading.fade, now.wrapping_sub(fading.started)));
            machine.put_kept(property, Kept { origin, fade, ..kept });
        }
    }

    /// Makes the instance in `lane` a copy of `instance` at `now`, and wakes it.
    pub(super) fn scatter(&mut self, lane: usize, plan: &Plan, now: Micros, instance: &Instance) {
        let (areas, store, machine) = (&plan.areas, &instance.store, instance.machine());
        if *self.modes.bytes(self.heads[lane].mode) != store[areas.states.clone()] {
            self.forget_unused_modes(plan);
            self.modes.set_playing(self.heads[lane].mode, lane, false);
            self.heads[lane].mode = self.modes.of(instance, plan);
        }
        self.modes.set_playing(self.heads[lane].mode, lane, true);
        for (since, time) in of_lane_mut(&mut self.since, lane, plan.regions)
            .iter_mut()
            .zip(get_all(&store[areas.times.clone()]))
        {
            let time = Micros::from_le_bytes(time);
            (*since, self.longest_time) = (now.wrapping_sub(time), self.longest_time.max(time));
        }
        let phases = of_lane_mut(&mut self.phases, lane, plan.phases).iter_mut();
        phases
            .zip(get_all(&store[areas.phases.clone()]))
            .for_each(|(phase, bytes)| *phase = u32::from_le_bytes(bytes));
        let numbers = self.numbers.iter_mut().zip(get_all(&store[areas.numbers.clone()]));
        numbers.for_each(|(numbers, bytes)| numbers.values[lane] = f32::from_le_bytes(bytes));
        of_lane_mut(&mut self.flags, lane, plan.flags).copy_from_slice(&store[areas.flags.clone()]);
        let mut rest = of_lane_mut(&mut self.rest, lane, plan.rest_bytes);
        for area in &areas.rest {
            rest.split_off_mut(..area.len())
                .unwrap_or_default()
                .copy_from_slice(&store[area.clone()]);
        }

        for (index, values) in self.values.iter_mut().enumerate() {
            let (property, Kept { origin, fade, .. }) =
                (PropertyId::new(index), machine.kept(PropertyId::new(index)));
            values.show(lane, Packed::new(machine.shown(property)));
            let fading = fade.zip(Packed::new(origin).number()).map(|((fade, elapsed), from)| {
                self.longest_time = self.longest_time.max(elapsed);
                Fading {
                    fade,
                    started: now.wrapping_sub(elapsed),
                    from,
                    goal: Packed::new(machine.goal(property)),
                }
            });
            values.set_fade(lane, fading);
        }
        self.awake.insert(lane);
        self.revision += 1;
    }

    /// Takes over the strings that the game may have given `instance`, which no hook can.
    pub(super) fn scatter_texts(&mut self, lane: usize, plan: &Plan, instance: &Instance) {
        let places = lane * plan.texts..(lane + 1) * plan.texts;
        let known = |place: usize| self.texts.get(places.start + place).map_or("", AsRef::as_ref);
        if instance.texts.iter().enumerate().all(|(place, text)| text.as_ref() == known(place)) {
            return;
        }
        self.texts.resize(self.texts.len().max(places.end), Text::Static(""));
        self.texts[places].clone_from_slice(&instance.texts);
        for property in &plan.chart.tables().animation.text_properties {
            self.values[property.index()].mark(lane);
        }
    }

    /// It must wait while `stepped` points into the modes. So each update also calls it first, and
    /// then adds at most one mode for each lane, which keeps their number within a [`ModeId`].
    pub(super) fn forget_unused_modes(&mut self, plan: &Plan) {
        if self.modes.len() < MOST_MODES || !self.stepped.is_empty() {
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

/// Grows by doubling the lanes and not the entries, so that a full shard has no room to spare.
fn lengthen<T: Clone + Default>(column: &mut Vec<T>, lanes: usize, each: usize) {
    column.reserve_exact(lanes.next_power_of_two() * each - column.len());
    column.resize(lanes * each, T::default());
}

fn put_all<const N: usize>(area: &mut [u8], cells: impl Iterator<Item = [u8; N]>) {
    area.as_chunks_mut().0.iter_mut().zip(cells).for_each(|(place, cell)| *place = cell);
}

fn get_all<const N: usize>(area: &[u8]) -> impl Iterator<Item = [u8; N]> {
    area.as_chunks().0.iter().copied()
}
