//! How long animation needs no attention: until its next cue, or until it has come to rest.

use core::ops::Deref;

use super::lap::LAP;
use super::playback::Pace;
use crate::tables::{
    Animation, Clip, Features, Pose, StateIndex, TableIndex, TableSource, TableStorage, WrapMode,
};
use crate::time::Micros;
use crate::{Playback, RawMachine, SmoothingState, Store};

impl<L: TableStorage> Animation<L> {
    /// A lower bound on the time until `playback`, at `pace`, passes a cue. `clip` must have cues.
    pub fn time_to_cue(&self, clip: Clip, playback: Playback, pace: Pace) -> Micros {
        let pose = self.pose(playback.state);
        let playback = pose.travel(playback, pace, 0).to;
        let (timeline, playhead) =
            (self.timelines[clip.timeline.index()], pose.playhead(playback.played));
        let (cues, position) = (timeline.cues.of(&self.cues), self.position(clip, playhead));
        let is_mirrored = self.lap_position(clip, playhead) > position;
        let distance = if playback.backwards == is_mirrored {
            let next = cues.get(cues.partition_point(|cue| cue.time <= position));
            let in_next_lap = match clip.wrap {
                WrapMode::Loop => cues[0].time,
                WrapMode::Once | WrapMode::PingPong => 0,
            };
            next.map_or(timeline.duration.saturating_add(in_next_lap), |cue| cue.time) - position
        } else {
            let earlier = &cues[..cues.partition_point(|cue| cue.time < position)];
            position - earlier.last().map_or(0, |cue| cue.time)
        };
        if timeline.duration == 0 || (distance == 0 && !clip.loops()) {
            return Micros::MAX;
        }
        pace.time_to_travel(pose, distance, self.duration(clip))
    }
}

impl Pace {
    /// A lower bound on the time that `pose` takes to play `distance`, in a lap of length `lap`.
    #[inline]
    fn time_to_travel(self, pose: Pose, distance: u64, lap: u64) -> Micros {
        if self.speed == 0.0 {
            return Micros::MAX;
        }
        // Rounding gains the most in updates of a microsecond: half of one, and a unit of phase.
        let mut rate = f64::from(self.speed.abs()) + if self.speed == 1.0 { 0.0 } else { 0.5 };
        if let Some(cycle) = self.cycle.filter(|_| pose.is_synced()) {
            rate = (rate / cycle.length as f64 + 1.0 / LAP as f64) * lap as f64;
        }
        (distance.saturating_sub(1) as f64 / rate * 0.999) as Micros
    }
}

impl<T: TableSource, P: Deref<Target: Store>> RawMachine<T, P> {
    /// A lower bound on the time until the active `state` [travels](crate::ExitWindow::Travelled) to `point`,
    /// if no number changes. `Micros::MAX` if it has passed `point` already.
    pub fn time_to_point(&self, state: StateIndex, point: u64) -> Micros {
        let pose = self.pose(state);
        let (playback, pace) = (self.playback(state), self.pace_with(pose, &self.weights(pose)));
        let Some(lap) = pace.cycle.map(|cycle| cycle.lap(pose)) else { return Micros::MAX };
        if lap.travelled(playback.played, playback.backwards) >= point {
            return Micros::MAX;
        }
        if !self.tables().has_steady_speed(pose) || self.settles_in() > 0 {
            return 0;
        }
        // The next update may begin by turning round.
        let Playback { played, backwards, .. } = pose.travel(playback, pace, 0).to;
        match point.saturating_sub(lap.travelled(played, backwards)) {
            0 => 0,
            distance => pace.time_to_travel(pose, distance, lap.length),
        }
    }

    /// The time until every cross-fade is over and every smoothed value is at rest.
    pub fn settles_in(&self) -> Micros {
        let fades = &self.tables().animation.fades;
        let crossfades = self.layers().filter_map(|layer| self.crossfade(layer));
        let smoothings = self.smoothings().map(|smoothing| {
            let input = self.number(self.tables().smoothings[smoothing.index()].input);
            let SmoothingState { value, target, left } = self.smoothing_state(smoothing);
            left.max([value, target].iter().any(|it| it.to_bits() != input.to_bits()).into())
        });
        let crossfades = crossfades.map(|it| fades[it.fade.index()].duration - it.elapsed);
        crossfades.chain(smoothings).max().unwrap_or(0)
    }

    /// The time until every fade of a property is over.
    pub fn fades_for(&self) -> Micros {
        let left = |property| {
            let (fade, elapsed) = self.fade(property)?;
            Some(self.tables().animation.fades[fade.index()].duration - elapsed)
        };
        self.properties().filter_map(left).max().unwrap_or(0)
    }

    /// The time until no timeline advances, and no layer's weight follows a clock.
    pub fn plays_for(&self) -> Micros {
        let (tables, animation) = (self.tables(), &self.tables().animation);
        if self.uses(Features::CLOCKS) && animation.layers.iter().any(|it| !it.weight.is_empty()) {
            return Micros::MAX;
        }
        let active =
            core::iter::successors(self.next_active(None), |&it| self.next_active(Some(it)));
        let left = |state| {
            let end = animation.plays_until(animation.pose(state));
            end.saturating_sub(self.time(tables.state(state).region))
        };
        active.map(left).max().unwrap_or(0)
    }
}
