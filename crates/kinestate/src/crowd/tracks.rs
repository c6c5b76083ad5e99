//! Data that a crowd precomputes to play a state's timelines quickly.

use std::sync::Arc;

use kinestate_core::tables::{
    Curve, Interpolation, Keyframe, ListIndex, PoseEntry, PropertyIndex, RawValue, Span,
    StateIndex, TableIndex,
};
use kinestate_core::time::Micros;
use kinestate_core::{Cycle, PropertyKind, Segment};

use super::plan::CrowdPlan;

/// One property that a state's timelines drive.
pub(super) struct Track {
    pub(super) property: PropertyIndex,
    /// One curve per pose entry, if every entry gives the property a number that mixes.
    pub(super) curves: Option<Box<[NumberCurve]>>,
}

pub(super) struct NumberCurve {
    /// A fixed value is one key.
    keys: Box<[Keyframe]>,
    /// True if the keys have the same times and interpolation as the previous track's, as is usual.
    same_timing: bool,
}

/// One entry of a state, as one instance plays it.
#[derive(Clone, Copy)]
pub(super) struct PlayingEntry {
    /// Its index among the state's entries.
    pub(super) index: u32,
    pub(super) weight: f32,
    pub(super) position: Micros,
    /// Where the position lies in the curve that was sampled last.
    pub(super) segment: Segment,
    /// That curve's value there.
    pub(super) value: f32,
}

/// Gives each of `entries` the value of its curve.
#[inline(always)]
pub(super) fn sample(curves: &[NumberCurve], entries: &mut [PlayingEntry]) {
    let keys = |entry: &PlayingEntry| &curves[entry.index as usize].keys;
    if !curves.iter().all(|curve| curve.same_timing) {
        for entry in &mut *entries {
            entry.segment = Segment::of(keys(entry), entry.position);
        }
    }
    for entry in entries {
        entry.value = entry.segment.value(keys(entry));
    }
}

/// The tracks of `properties` in a state with these entries.
pub(super) fn tracks(
    plan: &CrowdPlan,
    entries: &[PoseEntry],
    properties: &[PropertyIndex],
) -> Arc<[Track]> {
    let animation = &plan.chart.tables().animation;
    let timing = |key: &Keyframe| (key.time, key.interpolation);
    let mut tracks: Vec<Track> = Vec::new();
    for &property in properties {
        let previous = tracks.last().and_then(|track| track.curves.as_deref());
        let curve = |(index, entry): (usize, &PoseEntry)| {
            let keys: Box<[Keyframe]> = match animation.curve(entry, property) {
                Some(Curve::Keys(keys)) => keys.of(&animation.keys).into(),
                Some(Curve::Switches(_)) => return None,
                None => match animation.setting(entry, property)?.fixed()? {
                    RawValue::Number(value) => {
                        let interpolation = Interpolation::Step;
                        [Keyframe {
                            time: 0,
                            value,
                            in_tangent: 0.0,
                            out_tangent: 0.0,
                            interpolation,
                        }]
                        .into()
                    }
                    RawValue::Bool(_) | RawValue::Text(_) => return None,
                },
            };
            let same_timing = previous
                .is_some_and(|it| it[index].keys.iter().map(timing).eq(keys.iter().map(timing)));
            Some(NumberCurve { keys, same_timing })
        };
        let mixes = animation.properties[property.index()].kind == PropertyKind::Plain;
        let curves = entries.iter().enumerate().map(curve).collect::<Option<_>>().filter(|_| mixes);
        tracks.push(Track { property, curves });
    }
    tracks.into()
}

/// The weights of a state in one instance, kept until its input changes.
#[derive(Clone, Copy)]
pub(super) struct CachedWeights {
    state: StateIndex,
    /// The bits of the input.
    input: u32,
    /// The one or two entries that have weight.
    pub(super) entries: Span<ListIndex>,
    pub(super) weights: [f32; 2],
    pub(super) cycle: Option<Cycle>,
}

impl CachedWeights {
    #[inline(never)]
    pub(super) fn new(plan: &CrowdPlan, state: StateIndex, input: f32) -> Self {
        let animation = &plan.chart.tables().animation;
        let weights = animation.weights(animation.pose(state), |_| input);
        let mut weighted = animation.weighted(&weights, |_| input);
        let cycle = animation.cycle(animation.pose(state), weighted.clone());
        // A repeat with a weight of −0 changes no bit of a mean, even of a negative zero.
        let pair = [(); 2].map(|()| weighted.next().map_or(-0.0, |(_, weight)| weight));
        Self { state, input: input.to_bits(), entries: weights.entries, weights: pair, cycle }
    }

    #[inline(always)]
    pub(super) fn refresh<'a>(
        cache: &'a mut Option<Self>,
        plan: &CrowdPlan,
        state: StateIndex,
        input: f32,
    ) -> &'a Self {
        cache.take_if(|it| (it.state, it.input) != (state, input.to_bits()));
        cache.get_or_insert_with(|| Self::new(plan, state, input))
    }
}
