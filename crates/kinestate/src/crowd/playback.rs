//! Playing the timelines of one state for all the sleeping instances that are in it.
//!
//! The core computes the weights, the phase and the mixing. This module only feeds it from columns.

use kinestate_core::tables::{ListIndex, Pose, RawValue, TableIndex};
use kinestate_core::time::Micros;
use kinestate_core::{Mean, Playhead, PropertyKind, Segment};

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
            let width = pose.most_weighted();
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
                let own = cached.entries;
                self.batch.entries.extend((own.start..).zip(&cached.weights[..width]).map(
                    |(index, &weight)| {
                        let entry = ListIndex(index.min(own.end - 1));
                        let clip = animation.entries[entry.index()].clip;
                        PlayingEntry {
                            index: entry.0 - pose.entries.start,
                            weight,
                            position: clip.map_or(0, |clip| animation.position(clip, playhead)),
                            segment: Segment::START,
                            value: 0.0,
                        }
                    },
                ));
                if self.batch.lanes.len() == BATCH {
                    self.show_batch(plan, pose, &tracks);
                }
            }
            self.show_batch(plan, pose, &tracks);
        }
    }

    #[inline(never)]
    fn show_batch(&mut self, plan: &CrowdPlan, pose: Pose, tracks: &[Track]) {
        let (animation, width) = (&plan.chart.tables().animation, pose.most_weighted());
        let Batch { lanes, entries } = &mut self.batch;
        for Track { property, curves } in tracks {
            let values = &mut self.values[property.index()];
            // A playing state sets its properties, so the value beneath does not matter.
            let Some(curves) = curves else {
                let all = pose.entries.of(&animation.entries);
                for (&(lane, playhead), own) in lanes.iter().zip(entries.chunks(width)) {
                    let own = own.iter().map(|it| {
                        let value = animation.value(&all[it.index as usize], *property, playhead);
                        (value.and_then(|value| value.fixed()), it.weight)
                    });
                    let kind = animation.properties[property.index()].kind;
                    values.aim(lane, PackedValue::new(pose.fold(kind, None, own)));
                }
                continue;
            };
            sample(curves, entries);
            let mut show = |lane, own: &[PlayingEntry]| {
                let mut mean = Mean::new(PropertyKind::Plain);
                own.iter().for_each(|entry| mean.add(entry.value, entry.weight));
                values.aim(lane, PackedValue::new(mean.get().map(RawValue::Number)));
            };
            // With a known length, the optimiser unrolls the mean.
            if width == 2 {
                for (&(lane, _), pair) in lanes.iter().zip(entries.as_chunks::<2>().0) {
                    show(lane, pair);
                }
            } else {
                for (&(lane, _), own) in lanes.iter().zip(entries.chunks(width)) {
                    show(lane, own);
                }
            }
        }
        lanes.clear();
        entries.clear();
    }
}
