//! Playing the timelines of one state for all the sleeping instances that are in it.
//!
//! The core computes the weights, the phase and the mixing. This module only feeds it from columns.

use kinestate_core::tables::{ListIndex, Pose, RawValue, TableIndex};
use kinestate_core::time::Micros;
use kinestate_core::{Mixing, Playhead, Segment};

use super::bits::Lanes;
use super::packed::PackedValue;
use super::plan::CrowdPlan;
use super::shard::Shard;
use super::tracks::{CachedWeights, PlayingEntry, Track, sample};

/// The instances that are sampled together. Each stage is then a short loop whose turns do not depend
/// on each other, so the processor overlaps them.
const BATCH: usize = 64;

/// The instances that wait to be sampled.
#[derive(Clone, Default)]
pub(super) struct Batch {
    lanes: Vec<(usize, Playhead)>,
    /// The same number for each instance, so that no branch depends on the instance.
    entries: Vec<PlayingEntry>,
}

impl Shard {
    /// Advances playback by `dt`, to `now`. It skips the `visited` lanes, which the engine has advanced.
    pub(super) fn play(&mut self, plan: &CrowdPlan, dt: Micros, now: Micros, visited: &Lanes) {
        let animation = &plan.chart.tables().animation;
        for index in 0..self.modes.players.len() {
            let Some((player, (tracks, lanes))) = self.modes.players.get_index(index) else {
                break;
            };
            if lanes.is_empty() {
                continue;
            }
            let (state, input, tracks, lanes) =
                (player.state, player.input, tracks.clone(), *lanes);
            let (pose, region) =
                (animation.pose(state), plan.chart.tables().state(state).region.index());
            // Without an input to follow, nothing changes once the timelines have ended.
            let until = if input.is_none() { animation.plays_until(pose) } else { Micros::MAX };
            if input.is_some() {
                self.weights[region].resize(self.heads.len(), None);
            }
            let fixed = input.is_none().then(|| CachedWeights::new(plan, state, 0.0));
            let width = pose.most_weighted() as u32;
            for lane in lanes.iter().filter(|&lane| !visited.has(lane)) {
                let number = input.map_or(0.0, |cell| self.numbers[cell].values[lane]);
                let cached = match &fixed {
                    Some(fixed) => fixed,
                    None => {
                        CachedWeights::refresh(&mut self.weights[region][lane], plan, state, number)
                    }
                };
                let playhead = if plan.phases > 0 && pose.is_synced() {
                    let phase = &mut self.phases[lane * plan.phases + region];
                    *phase = cached.cycle.map_or(*phase, |cycle| cycle.advance(*phase, dt).0);
                    Playhead::Phase(*phase)
                } else {
                    let time = now.wrapping_sub(self.since[lane * plan.regions + region]);
                    if time >= until {
                        self.modes.players[index].1.remove(lane);
                    }
                    Playhead::Time(time)
                };
                self.batch.lanes.push((lane, playhead));
                let own = cached.weights.entries;
                self.batch.entries.extend((own.start..own.start + width).map(|index| {
                    let entry = ListIndex(index.min(own.end - 1));
                    let (clip, weight) = (
                        animation.entries[entry.index()].clip,
                        animation.weight(cached.weights, entry, |_| number),
                    );
                    PlayingEntry {
                        index: entry.0 - pose.entries.start,
                        // A repeat with this weight changes no bit of a mean, even of a negative zero.
                        weight: if index < own.end { weight } else { -0.0 },
                        position: clip.map_or(0, |clip| animation.position(clip, playhead)),
                        segment: Segment::START,
                        value: 0.0,
                    }
                }));
                if self.batch.lanes.len() == BATCH {
                    self.show_batch(plan, pose, &tracks);
                }
            }
            self.show_batch(plan, pose, &tracks);
        }
    }

    #[inline(never)]
    fn show_batch(&mut self, plan: &CrowdPlan, pose: Pose, tracks: &[Track]) {
        let (animation, mixing, width) =
            (&plan.chart.tables().animation, pose.mixing(), pose.most_weighted());
        let Batch { lanes, entries } = &mut self.batch;
        for Track { property, curves } in tracks {
            let values = &mut self.values[property.index()];
            // A playing state sets its properties, so the value beneath does not matter.
            let Some(curves) = curves else {
                let all = pose.entries.of(&animation.entries);
                for (&(lane, playhead), own) in lanes.iter().zip(entries.chunks(width)) {
                    let own = own.iter().map(|it| {
                        (animation.value(&all[it.index as usize], *property, playhead), it.weight)
                    });
                    values.aim(lane, PackedValue::new(mixing.fold(None, own)));
                }
                continue;
            };
            sample(curves, entries);
            let mut show = |lane, goal| values.aim(lane, PackedValue::new(goal));
            let number = |it: &PlayingEntry| (Some(RawValue::Number(it.value)), it.weight);
            // With a known length and mixing, the optimiser unrolls the fold.
            if (width, mixing) == (2, Mixing::Mean) {
                for (&(lane, _), pair) in lanes.iter().zip(entries.as_chunks::<2>().0) {
                    show(lane, Mixing::Mean.fold(None, pair.iter().map(number)));
                }
            } else {
                for (&(lane, _), own) in lanes.iter().zip(entries.chunks(width)) {
                    show(lane, mixing.fold(None, own.iter().map(number)));
                }
            }
        }
        lanes.clear();
        entries.clear();
    }
}
