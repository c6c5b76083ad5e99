//! Playing one state for the packed instances that are in it.
//!
//! The core computes the weights, the playhead and the mixing. This module only feeds it from columns.

use kinestate_core::tables::{
    Blend, Curve, InputIndex, Interpolation, Keyframe, ListIndex, Pose, PoseEntry, PropertyIndex,
    RawValue, StateIndex, TableIndex,
};
use kinestate_core::time::Micros;
use kinestate_core::{
    Cycle, Mean, Pace, Playback, Playhead, PlayingClip, PropertyKind, RawMachine, Segment,
    TimedClip, Travel, near,
};

use super::bits::{Lanes, of_lane, of_lane_mut, ones, reach};
use super::bundle::BundleValues;
use super::facts::has_weighted_layer;
use super::plan::{Bundle, CrowdPlan};
use super::quad::Quad;
use crate::chart::LoadedTables;

pub(super) struct Player {
    pub(super) state: StateIndex,
    pub(super) region: usize,
    pub(super) pose: Pose,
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
    bundles: Box<[(usize, Option<BakedCurves>)]>,
}

type BakedCurves = Box<[BakedCurve]>;

/// The curves that one entry has for a bundle, if their keys differ only in value and tangents.
struct BakedCurve {
    /// By place in the bundle. A fixed value is one key.
    keys: [Box<[Keyframe]>; Quad::LEN],
    /// The values of each key.
    rows: Box<[[f32; Quad::LEN]]>,
    clip: TimedClip,
    /// For each span of 2<sup>`shift`</sup> microseconds, the key at which it begins.
    first_keys: Box<[u32]>,
    shift: u32,
}

/// How many spans a [`BakedCurve`] has for each key, so that few of them have a key inside.
const SPANS_PER_KEY: u64 = 32;

/// The playback of the active state of one region of one instance, with its pace.
#[derive(Clone, Copy)]
struct Playing {
    played: u64,
    cycle: Option<Cycle>,
    speed: f32,
    backwards: bool,
    /// How many entries have weight.
    weighted: u8,
}

reused! {
    /// What one region plays, by lane. It reaches only as far as has been needed.
    #[derive(Default)]
    pub(super) struct PlayingColumns {
        playing: Vec<Playing>,
        /// Each entry that has weight, counted within its pose.
        weights: Vec<(u32, f32)>,
    }
}

impl Player {
    pub(super) fn new(plan: &CrowdPlan, state: StateIndex, bundles: &[usize]) -> Self {
        let (tables, animation) = (plan.tables(), &plan.tables().animation);
        let (pose, region) = (animation.pose(state), tables.state(state).region.index());
        let mut follows_inputs = pose.is_synced();
        tables.speed_reads(pose, &mut |_| follows_inputs = true);
        let baked = |&index: &usize| {
            let entries = pose.entries.of(&animation.entries).iter();
            (
                index,
                entries.map(|entry| BakedCurve::new(tables, entry, plan.bundles[index])).collect(),
            )
        };
        Self {
            state,
            region,
            pose,
            width: plan.most_weighted[region],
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
        reach(&mut columns.weights, lane, self.width, (0, 0.0));
        let mut weighted = 0;
        // A place that is not used must still name an entry of this pose.
        of_lane_mut(&mut columns.weights, lane, self.width).fill((0, 0.0));
        for (place, (entry, weight)) in of_lane_mut(&mut columns.weights, lane, self.width)
            .iter_mut()
            .zip(machine.weighted(&weights))
        {
            (*place, weighted) = ((entry.0 - self.pose.entries.start, weight), weighted + 1);
        }
        let playing = Playing { played, cycle, speed, backwards, weighted };
        reach(&mut columns.playing, lane, 1, playing);
        columns.playing[lane] = playing;
    }

    #[inline(always)]
    pub(super) fn playback(&self, columns: &PlayingColumns, lane: usize) -> Playback {
        let Playing { played, backwards, .. } = columns.playing[lane];
        Playback { state: self.state, played, backwards }
    }

    #[inline(always)]
    pub(super) fn pace(&self, columns: &PlayingColumns, lane: usize) -> Pace {
        let Playing { speed, cycle, .. } = columns.playing[lane];
        Pace { speed, cycle }
    }

    /// What an update of `dt` would do to `lane`.
    #[inline(always)]
    pub(super) fn travel(&self, columns: &PlayingColumns, lane: usize, dt: Micros) -> Travel {
        self.pose.travel(self.playback(columns, lane), self.pace(columns, lane), dt)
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
    fn weights<'c>(&self, columns: &'c PlayingColumns, lane: usize) -> &'c [(u32, f32)] {
        &of_lane(&columns.weights, lane, self.width)[..columns.playing[lane].weighted.into()]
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
        for &(index, weight) in self.weights(columns, lane) {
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
        // The usual case has a loop of its own, in which the optimiser can leave the others out.
        let is_usual = self.pose.is_synced() && self.pose.timing.is_none();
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
            let (values, columns) = (&mut values[*bundle], &*columns);
            let playhead = |lane: usize| self.pose.playhead(columns.playing[lane].played);
            match baked {
                Some(curves) if self.pose.is_synced() && self.width == 2 => {
                    self.show_pairs(&all, columns, curves, values)
                }
                Some(curves) => values.show_played(
                    &all,
                    #[inline(always)]
                    |lane| sample(curves, playhead(lane), self.weights(columns, lane)),
                ),
                None => values.show_played(&all, |lane| {
                    let (properties, at) = (
                        plan.bundles[*bundle].properties(),
                        (playhead(lane), self.weights(columns, lane)),
                    );
                    Quad::new(properties.map(|it| self.value(plan.tables(), it, at)))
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

    /// Shows the values of a blend in which at most two entries have weight, a word of lanes at a time.
    #[inline(never)]
    fn show_pairs(
        &self,
        lanes: &Lanes,
        columns: &PlayingColumns,
        curves: &[BakedCurve],
        values: &mut BundleValues,
    ) {
        let (pairs, mut segments) = (columns.weights.as_chunks::<2>().0, [[Segment::START; 2]; 64]);
        for (first, word) in lanes.words() {
            for bit in ones(word) {
                let playhead = Playhead::Phase(columns.playing[first + bit].played as u32);
                let [(lower, _), (upper, _)] = pairs[first + bit];
                segments[bit % 64] = [
                    curves[lower as usize].segment(playhead),
                    curves[upper as usize].segment(playhead),
                ];
            }
            values.show_word(
                first,
                word,
                #[inline(always)]
                |lane| {
                    let ([(lower, lower_weight), (upper, upper_weight)], segments) =
                        (pairs[lane], segments[lane % 64]);
                    let mut mean = Mean::new(PropertyKind::Plain);
                    mean.add(curves[lower as usize].values(segments[0]), lower_weight);
                    if columns.playing[lane].weighted == 2 {
                        mean.add(curves[upper as usize].values(segments[1]), upper_weight);
                    }
                    Quad::of_numbers(mean.get().unwrap_or_default())
                },
            );
        }
    }

    /// Starts to fetch what a visit will read.
    #[inline(always)]
    pub(super) fn touch(&self, columns: &PlayingColumns, lane: usize) -> u64 {
        columns.playing.get(lane).map_or(0, |it| it.played ^ u64::from(it.weighted))
    }

    fn value(
        &self,
        tables: &LoadedTables,
        property: PropertyIndex,
        (playhead, weights): (Playhead, &[(u32, f32)]),
    ) -> Option<RawValue> {
        let (animation, kind) =
            (&tables.animation, tables.animation.properties[property.index()].kind);
        let entries = self.pose.entries.of(&animation.entries);
        let values = weights.iter().map(|&(index, weight)| {
            (
                animation
                    .value(&entries[index as usize], property, playhead)
                    .and_then(|it| it.fixed()),
                weight,
            )
        });
        // The state sets the property, so the value beneath does not matter.
        match self.pose.fold(kind, None, values)? {
            RawValue::Number(number) => Some(RawValue::Number(near(kind, number, 0.0))),
            other @ (RawValue::Bool(_) | RawValue::Text(_)) => Some(other),
        }
    }
}

#[inline(always)]
fn sample(curves: &[BakedCurve], playhead: Playhead, weights: &[(u32, f32)]) -> Quad {
    let mut mean = Mean::new(PropertyKind::Plain);
    for &(index, weight) in weights {
        let curve = &curves[index as usize];
        mean.add(curve.values(curve.segment(playhead)), weight);
    }
    Quad::of_numbers(mean.get().unwrap_or_default())
}

impl BakedCurve {
    fn new(tables: &LoadedTables, entry: &PoseEntry, bundle: Bundle) -> Option<Self> {
        let animation = &tables.animation;
        let keys_of = |property: PropertyIndex| -> Option<Box<[Keyframe]>> {
            match (animation.properties[property.index()].kind, animation.curve(entry, property)) {
                (PropertyKind::Plain, Some(Curve::Keys(keys))) => {
                    Some(keys.of(&animation.keys).into())
                }
                (PropertyKind::Plain, None) => {
                    let RawValue::Number(value) = animation.setting(entry, property)?.fixed()?
                    else {
                        return None;
                    };
                    let interpolation = Interpolation::Step;
                    Some(
                        [Keyframe {
                            time: 0,
                            value,
                            in_tangent: 0.0,
                            out_tangent: 0.0,
                            interpolation,
                        }]
                        .into(),
                    )
                }
                _ => None,
            }
        };
        let mut keys: Vec<_> = bundle.properties().map(keys_of).collect::<Option<_>>()?;
        let timing = |key: &Keyframe| (key.time, key.interpolation);
        if !keys.iter().all(|it| it.iter().map(timing).eq(keys[0].iter().map(timing))) {
            return None;
        }
        let zero =
            |key: &Keyframe| Keyframe { value: 0.0, in_tangent: 0.0, out_tangent: 0.0, ..*key };
        keys.resize(Quad::LEN, keys[0].iter().map(zero).collect());
        let rows = (0..keys[0].len())
            .map(|key| std::array::from_fn(|place| keys[place][key].value))
            .collect();
        let end = keys[0].last()?.time;
        let shift = (end / (SPANS_PER_KEY * keys[0].len() as u64)).max(1).ilog2();
        let first_keys = (0..=end >> shift)
            .map(|span| Segment::of(&keys[0], span << shift).key() as u32)
            .collect();
        let clip = entry.clip.map(|clip| animation.timed(clip)).unwrap_or_default();
        Some(Self { keys: keys.try_into().ok()?, rows, clip, first_keys, shift })
    }

    #[inline(always)]
    fn segment(&self, playhead: Playhead) -> Segment {
        let (position, Self { keys, rows, first_keys, .. }) = (self.clip.position(playhead), self);
        let first = first_keys
            .get((position >> self.shift) as usize)
            .map_or(rows.len() - 1, |&key| key as usize);
        Segment::from_key(&keys[0], first, position)
    }

    #[inline(always)]
    fn values(&self, segment: Segment) -> [f32; Quad::LEN] {
        segment.values(|key| self.rows[key], |place| &self.keys[place])
    }
}
