//! Playing one state for the packed instances that are in it.
//!
//! The core computes the weights, the playhead and the mixing. This module only feeds it from columns.

use kinestate_core::tables::{
    Blend, Clip, CueIndex, InputIndex, ListIndex, Pose, PropertyIndex, RawValue, StateIndex,
    TableIndex,
};
use kinestate_core::time::Micros;
use kinestate_core::{
    Cycle, MAX_KEPT_ENTRIES, MAX_KEPT_WEIGHTS, Mean, Mixing, Pace, Playback, Playhead, PlayingClip,
    PropertyKind, RawMachine, Travel, near,
};
use prefetch_index::prefetch_index;

use super::baked::BakedCurve;
use super::bits::{Lanes, of_lane, of_lane_mut, ones, reach};
use super::bundle::BundleValues;
use super::facts::has_weighted_layer;
use super::plan::CrowdPlan;
use super::quad::Quad;
use crate::chart::LoadedTables;

pub(super) struct Player {
    pub(super) state: StateIndex,
    /// Which of a shard's [`PlayingColumns`] it uses.
    pub(super) column: usize,
    pose: Pose,
    /// How many weights each instance has room for.
    width: usize,
    /// Once it has played this far, only an input can change its values.
    plays_until: Micros,
    pub(super) has_cues: bool,
    /// Whether its cues are lost at times, which only the engine can tell.
    pub(super) may_lose_cues: bool,
    /// Whether a number decides its weights or its speed.
    pub(super) follows_inputs: bool,
    /// Each bundle that it gives values, with a baked curve for each entry if that can be done.
    bundles: Box<[(PlayedBundle, Option<BakedCurves>)]>,
}

type BakedCurves = Box<[BakedCurve]>;

/// A bundle that a player gives values.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PlayedBundle {
    pub(super) index: usize,
    /// What those values mix with.
    pub(super) beneath: Quad,
}

/// The playback of one active state of one instance, with its pace.
#[derive(Clone, Copy)]
struct Playing {
    played: u64,
    cycle: Option<Cycle>,
    speed: f32,
    backwards: bool,
    /// The first entry that has weight, counted within its pose.
    first: u8,
    /// A bit for each entry that has weight, from `first` on.
    weighted: u16,
}

const _: () = assert!(MAX_KEPT_WEIGHTS <= u16::BITS as usize && MAX_KEPT_ENTRIES <= 1 << u8::BITS);

impl Playing {
    #[inline(always)]
    fn weights(self, weights: &[f32]) -> impl Weighted {
        let entries = ones(self.weighted.into()).map(move |bit| u32::from(self.first) + bit as u32);
        entries.zip(weights.iter().copied())
    }
}

/// Each entry that has weight, counted within its pose, with that weight.
trait Weighted: Iterator<Item = (u32, f32)> + Clone {}

impl<I: Iterator<Item = (u32, f32)> + Clone> Weighted for I {}

reused! {
    /// What some states that are never active together play, by lane. It reaches only as far as has been needed.
    #[derive(Default)]
    pub(super) struct PlayingColumns {
        playing: Vec<Playing>,
        /// The weight of each entry that has one, in order.
        weights: Vec<f32>,
    }
}

impl PlayingColumns {
    /// Starts to fetch what a visit will read.
    #[inline(always)]
    pub(super) fn prefetch(&self, lane: usize) {
        prefetch_index(&self.playing, lane);
    }
}

impl Player {
    pub(super) fn new(plan: &CrowdPlan, state: StateIndex, bundles: &[PlayedBundle]) -> Self {
        let (tables, animation) = (plan.tables(), &plan.tables().animation);
        let (pose, column) = (animation.pose(state), plan.playbacks.of(state));
        let mut follows_inputs = pose.is_synced();
        animation.pose_reads(pose, &mut |_| follows_inputs = true);
        tables.speed_reads(pose, &mut |_| follows_inputs = true);
        let baked = |&bundle: &PlayedBundle| {
            let bake = |entry| BakedCurve::new(tables, entry, plan.bundles[bundle.index]);
            let curves = pose.entries.of(&animation.entries).iter().map(bake);
            (bundle, (pose.mixing() == Mixing::Mean).then(|| curves.collect()).flatten())
        };
        Self {
            state,
            column,
            pose,
            width: plan.most_weighted[column],
            plays_until: animation.plays_until(pose),
            has_cues: animation
                .clips(pose)
                .any(|it| !animation.timelines[it.timeline.index()].cues.is_empty()),
            may_lose_cues: has_weighted_layer(tables, state),
            follows_inputs,
            bundles: bundles.iter().map(baked).collect(),
        }
    }

    /// Takes the playback, the pace and the weights of `lane` from `machine`.
    pub(super) fn store(
        &self,
        columns: &mut PlayingColumns,
        lane: usize,
        machine: RawMachine<&LoadedTables, &[u8]>,
    ) {
        let (Playback { played, backwards, .. }, weights) =
            (machine.playback(self.state), machine.weights(self.pose));
        let Pace { speed, cycle } = machine.pace_with(self.pose, &weights);
        reach(&mut columns.weights, lane, self.width, 0.0);
        let (mut first, mut weighted) = (None, 0);
        let places = of_lane_mut(&mut columns.weights, lane, self.width);
        for (place, (entry, weight)) in places.iter_mut().zip(machine.weighted(&weights)) {
            let index = entry.0 - self.pose.entries.start;
            (*place, weighted) = (weight, weighted | 1 << (index - *first.get_or_insert(index)));
        }
        let first = first.unwrap_or(0) as u8;
        let playing = Playing { played, cycle, speed, backwards, first, weighted };
        reach(&mut columns.playing, lane, 1, playing);
        columns.playing[lane] = playing;
    }

    #[inline(always)]
    pub(super) fn playback(&self, columns: &PlayingColumns, lane: usize) -> Playback {
        let Playing { played, backwards, .. } = columns.playing[lane];
        Playback { state: self.state, played, backwards }
    }

    #[inline(always)]
    fn pace(&self, columns: &PlayingColumns, lane: usize) -> Pace {
        let Playing { speed, cycle, .. } = columns.playing[lane];
        Pace { speed, cycle }
    }

    /// What an update of `dt` would do to `lane`.
    #[inline(always)]
    pub(super) fn travel(&self, columns: &PlayingColumns, lane: usize, dt: Micros) -> Travel {
        self.pose.travel(self.playback(columns, lane), self.pace(columns, lane), dt)
    }

    /// Visits the cues that an update of `dt` would take `lane` past.
    #[inline(always)]
    pub(super) fn each_cue(
        &self,
        columns: &PlayingColumns,
        lane: usize,
        (tables, dt): (&LoadedTables, Micros),
        mut visit: impl FnMut(CueIndex),
    ) {
        let travel = self.travel(columns, lane, dt);
        self.each_cued_clip(columns, lane, tables, |clip| {
            tables.animation.cues_of(self.pose, clip, travel).for_each(&mut visit);
        });
    }

    /// A lower bound on the time until `lane` passes a cue.
    #[inline]
    pub(super) fn time_to_cue(
        &self,
        columns: &PlayingColumns,
        lane: usize,
        tables: &LoadedTables,
    ) -> Micros {
        let (playback, pace, mut time) =
            (self.playback(columns, lane), self.pace(columns, lane), Micros::MAX);
        self.each_cued_clip(columns, lane, tables, |clip| {
            time = time.min(tables.animation.time_to_cue(clip, playback, pace));
        });
        time
    }

    #[inline(always)]
    fn each_cued_clip(
        &self,
        columns: &PlayingColumns,
        lane: usize,
        tables: &LoadedTables,
        visit: impl FnMut(Clip),
    ) {
        let entry = |(index, weight)| (ListIndex(self.pose.entries.start + index), weight);
        let (pace, weighted) = (self.pace(columns, lane), self.weights(columns, lane));
        tables.animation.each_cued_clip(self.pose, pace, weighted.map(entry), visit);
    }

    #[inline(always)]
    pub(super) fn advance(&self, columns: &mut PlayingColumns, lane: usize, dt: Micros) {
        self.advance_as(self.pose, columns, lane, dt);
    }

    /// `pose` must play as its own does. Returns how far `lane` has played.
    #[inline(always)]
    fn advance_as(&self, pose: Pose, columns: &mut PlayingColumns, lane: usize, dt: Micros) -> u64 {
        let Playback { played, backwards, .. } =
            pose.travel(self.playback(columns, lane), self.pace(columns, lane), dt).to;
        let playing = &mut columns.playing[lane];
        (playing.played, playing.backwards) = (played, backwards);
        played
    }

    #[inline(always)]
    fn weights<'c>(&self, columns: &'c PlayingColumns, lane: usize) -> impl Weighted + use<'c> {
        columns.playing[lane].weights(of_lane(&columns.weights, lane, self.width))
    }

    /// Adds the clips of `lane` to `clips`.
    #[inline]
    pub(super) fn add_clips(
        &self,
        columns: &PlayingColumns,
        lane: usize,
        tables: &LoadedTables,
        clips: &mut Vec<PlayingClip>,
    ) {
        let playhead = self.pose.playhead(columns.playing[lane].played);
        for (index, weight) in self.weights(columns, lane) {
            let entry = ListIndex(self.pose.entries.start + index);
            if let Some(clip) = tables.animation.playing_clip(self.state, entry, playhead, weight) {
                clips.push(clip);
            }
        }
    }

    /// Advances `lanes` by `dt`, unless they are among those `advanced` already, and shows their values.
    /// Those that have played to the end leave the set.
    #[inline(never)]
    pub(super) fn play(
        &self,
        (lanes, advanced): (&mut Lanes, &Lanes),
        (columns, values): (&mut PlayingColumns, &mut [BundleValues]),
        plan: &CrowdPlan,
        dt: Micros,
    ) {
        // Each stage is a short loop whose turns do not depend on each other, so the processor overlaps them.
        let all = *lanes;
        // The usual case has a loop of its own, in which the optimiser can leave the others out. The kinds are
        // named, so that a new one is not taken for a 1D blend.
        let is_usual = matches!(self.pose.blend, Blend::OneD(_) | Blend::Tree(_))
            && self.pose.timing.is_none();
        if is_usual {
            let pose = Pose { blend: Blend::OneD(InputIndex(0)), timing: None, ..self.pose };
            all.for_each(
                #[inline(always)]
                |lane| self.advance_or_end(pose, (lanes, advanced), columns, lane, dt),
            );
        } else {
            all.for_each(
                #[inline(always)]
                |lane| self.advance_or_end(self.pose, (lanes, advanced), columns, lane, dt),
            );
        }
        for (bundle, baked) in &self.bundles {
            let (values, columns) = (&mut values[bundle.index], &*columns);
            let playhead = |lane: usize| self.pose.playhead(columns.playing[lane].played);
            match baked {
                Some(curves) if self.pose.is_synced() && self.width == 2 => {
                    show_pairs(&all, columns, curves, values)
                }
                Some(curves) => values.show_played(
                    &all,
                    #[inline(always)]
                    |lane| sample(curves, playhead(lane), self.weights(columns, lane)),
                ),
                None => values.show_played(&all, |lane| {
                    let at = (playhead(lane), self.weights(columns, lane));
                    let value = |(place, property)| {
                        self.value(
                            plan.tables(),
                            (property, bundle.beneath.value(place)),
                            at.clone(),
                        )
                    };
                    Quad::new(plan.bundles[bundle.index].properties().enumerate().map(value))
                }),
            }
        }
    }

    #[inline(always)]
    fn advance_or_end(
        &self,
        pose: Pose,
        (lanes, advanced): (&mut Lanes, &Lanes),
        columns: &mut PlayingColumns,
        lane: usize,
        dt: Micros,
    ) {
        if self.advance_as(pose, columns, lane, if advanced.has(lane) { 0 } else { dt })
            >= self.plays_until
        {
            lanes.remove(lane);
        }
    }

    fn value(
        &self,
        tables: &LoadedTables,
        (property, beneath): (PropertyIndex, Option<RawValue>),
        (playhead, weights): (Playhead, impl Weighted),
    ) -> Option<RawValue> {
        let (animation, kind) =
            (&tables.animation, tables.animation.properties[property.index()].kind);
        let entries = self.pose.entries.of(&animation.entries);
        let values = weights.map(|(index, weight)| {
            (
                animation
                    .value(&entries[index as usize], property, playhead)
                    .and_then(|it| it.fixed()),
                weight,
            )
        });
        match self.pose.fold(kind, beneath, values)? {
            RawValue::Number(number) => Some(RawValue::Number(near(kind, number, 0.0))),
            other @ (RawValue::Bool(_) | RawValue::Text(_)) => Some(other),
        }
    }
}

#[inline(always)]
fn sample(curves: &[BakedCurve], playhead: Playhead, weights: impl Weighted) -> Quad {
    let mut mean = Mean::new(PropertyKind::Plain);
    for (index, weight) in weights {
        mean.add(curves[index as usize].sample(playhead), weight);
    }
    Quad::of_numbers(mean.get().unwrap_or_default())
}

/// Shows the values of a blend in which at most two entries have weight, a word of lanes at a time.
#[inline(never)]
fn show_pairs(
    lanes: &Lanes,
    columns: &PlayingColumns,
    curves: &[BakedCurve],
    values: &mut BundleValues,
) {
    let (pairs, playing) = (columns.weights.as_chunks::<2>().0, &columns.playing[..]);
    let mut spots = [[None; 2]; 64];
    for (first, word) in lanes.words() {
        for bit in ones(word) {
            let phase = playing[first + bit].played as u32;
            let lower = usize::from(playing[first + bit].first);
            let upper = (lower + 1).min(curves.len() - 1);
            spots[bit % 64] = [curves[lower].spot(phase), curves[upper].spot(phase)];
        }
        values.show_word(
            (first, word),
            #[inline(always)]
            |lane| match (spots[lane % 64], playing[lane].weighted) {
                ([Some(lower), Some(upper)], 0b11) => {
                    let mut mean = Mean::new(PropertyKind::Plain);
                    mean.add(lower.values(), pairs[lane][0]);
                    mean.add(upper.values(), pairs[lane][1]);
                    Quad::of_numbers(mean.get().unwrap_or_default())
                }
                ([Some(only), _], 0b1) => Quad::of_numbers(only.values()),
                _ => {
                    let playhead = Playhead::Phase(playing[lane].played as u32);
                    sample_slowly(curves, playhead, playing[lane].weights(&pairs[lane]))
                }
            },
        );
    }
}

#[inline(never)]
fn sample_slowly(curves: &[BakedCurve], playhead: Playhead, weights: impl Weighted) -> Quad {
    sample(curves, playhead, weights)
}
