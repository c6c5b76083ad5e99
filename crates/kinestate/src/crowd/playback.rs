//! Playing the timelines of one state for all the sleeping instances that are in it.
//!
//! The core computes the weights, the phase and the mixing. This module only feeds it from columns.

use kinestate_core::tables::{RawValue, StateIndex, TableIndex};
use kinestate_core::time::Micros;
use kinestate_core::{Playhead, Segment};

use super::bits::Lanes;
use super::packed::PackedValue;
use super::plan::CrowdPlan;
use super::shard::Shard;
use super::tracks::{CachedWeights, PlayingEntry, Track};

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
                self.playing.clear();
                for (entry, weight) in animation.weighted(cached.weights, |_| number) {
                    let clip = animation.entries[entry.index()].clip;
                    self.playing.push(PlayingEntry {
                        index: entry.index() - pose.entries.start as usize,
                        weight,
                        position: clip.map_or(0, |clip| animation.position(clip, playhead)),
                        segment: Segment::START,
                    });
                }
                self.show_tracks(plan, lane, state, &tracks, playhead);
            }
        }
    }

    #[inline(always)]
    fn show_tracks(
        &mut self,
        plan: &CrowdPlan,
        lane: usize,
        state: StateIndex,
        tracks: &[Track],
        playhead: Playhead,
    ) {
        let animation = &plan.chart.tables().animation;
        let pose = animation.pose(state);
        for Track { property, curves } in tracks {
            let entries = self.playing.iter_mut();
            // A playing state sets its properties, so the value beneath does not matter.
            let goal = match curves {
                Some(curves) => {
                    PackedValue::new(pose.mixing().fold(
                        None,
                        entries.map(|it| {
                            (Some(RawValue::Number(curves[it.index].sample(it))), it.weight)
                        }),
                    ))
                }
                None => {
                    let all = pose.entries.of(&animation.entries);
                    let value = |index: usize| animation.value(&all[index], *property, || playhead);
                    PackedValue::new(
                        pose.mixing().fold(None, entries.map(|it| (value(it.index), it.weight))),
                    )
                }
            };
            self.values[property.index()].aim(lane, goal);
        }
    }
}
