//! Play positions: where a state's timelines start, and how an update moves them.

use core::ops::{Deref, DerefMut};

use super::lap::{Cycle, Fraction, LAP, Lap, Playhead, TimedClip};
use super::weights::{Weights, heaviest};
use crate::tables::{
    Animation, Clip, ListIndex, Pose, StateIndex, TableIndex, TableSource, TableStorage,
};
use crate::time::Micros;
use crate::{Playback, RawMachine, StackEntry, Store};

/// The greatest `speed`, in either direction.
const MAX_SPEED: f32 = 1000.0;

impl Pose {
    /// What [`Playback::played`] means for this pose.
    #[inline(always)]
    pub fn playhead(self, played: u64) -> Playhead {
        match (self.is_synced(), self.timing, self.is_seekable()) {
            (true, ..) => Playhead::Phase(played as u32),
            (false, Some(_), true) => Playhead::Position(played),
            (false, ..) => Playhead::Time(played),
        }
    }

    /// Whether its timelines play at the time in state, so that nothing else is stored for them.
    #[inline(always)]
    pub fn plays_at_its_time(self) -> bool {
        !self.is_synced() && self.timing.is_none()
    }

    /// What an update of `dt` at `pace` does to a `playback` of this pose.
    #[cfg_attr(not(feature = "_small"), inline(always))]
    pub fn travel(self, playback: Playback, Pace { speed, cycle }: Pace, dt: Micros) -> Travel {
        let (dt, backwards) = match self.timing {
            // The cast saturates.
            Some(_) if speed != 1.0 => {
                ((dt as f64 * f64::from(speed.abs()) + 0.5) as Micros, speed < 0.0)
            }
            _ => (dt, false),
        };
        let (from, to) = (playback.played, |played| Playback { played, backwards, ..playback });
        if let Playhead::Time(time) = self.playhead(from) {
            return Travel { from, to: to(time.saturating_add(dt)), distance: dt, leader: None };
        }
        let Some(cycle) = cycle else {
            return Travel { from, to: to(from), distance: 0, leader: None };
        };
        let lap = cycle.lap(self);
        let from =
            if backwards == playback.backwards { from } else { lap.start_at(from, backwards) };
        let start = lap.travelled(from, backwards);
        let ((end, laps), distance) = if self.is_synced() {
            let ((phase, laps), (whole_laps, step)) =
                (cycle.advance(start as u32, dt), cycle.step(dt));
            ((phase.into(), laps), whole_laps.saturating_mul(LAP).saturating_add(step))
        } else {
            (cycle.advance_position(start, dt), dt)
        };
        Travel {
            from,
            to: to(lap.travelled(end, backwards)),
            distance,
            leader: Some((cycle.leader, laps)),
        }
    }
}

/// How fast a state plays, for given inputs.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// Its `speed`.
    pub speed: f32,
    /// `None` if its playhead is a [`Playhead::Time`], or no timeline with weight is longer than zero.
    pub cycle: Option<Cycle>,
}

/// What one update did to a playback.
#[derive(Clone, Copy, Debug)]
pub struct Travel {
    /// Where it started, after any change of direction.
    pub(crate) from: u64,
    /// Where it ended.
    pub to: Playback,
    /// How far it went, not clamped at the end of a `once` timeline.
    pub(crate) distance: u64,
    /// The timeline that led and how often it wrapped, unless the playhead is a [`Playhead::Time`].
    pub(crate) leader: Option<(Clip, u64)>,
}

impl<L: TableStorage> Animation<L> {
    /// `clip` with the duration of its timeline.
    #[inline(always)]
    pub fn timed(&self, clip: Clip) -> TimedClip {
        TimedClip { wrap: clip.wrap, duration: self.timelines[clip.timeline.index()].duration }
    }

    /// The length of one lap of `clip`.
    #[inline]
    pub fn duration(&self, clip: Clip) -> Micros {
        self.timed(clip).lap()
    }

    /// The timelines of the entries of `pose`.
    pub fn clips(&self, pose: Pose) -> impl Iterator<Item = Clip> {
        pose.entries.of(&self.entries).iter().filter_map(|entry| entry.clip)
    }

    /// How these weighted entries of `pose` play together. `None` if none has a timeline longer than zero.
    #[inline]
    pub fn cycle(
        &self,
        pose: Pose,
        weighted: impl Iterator<Item = (ListIndex, f32)> + Clone,
    ) -> Option<Cycle> {
        let playing = weighted.filter_map(|(entry, weight)| {
            let clip = self.entries[entry.index()].clip?;
            (weight > 0.0 && self.duration(clip) > 0).then_some((clip, weight))
        });
        let leader = heaviest(playing.clone(), pose.tie())?;
        let (mut mean, mut total, mut is_exact) = (0.0, 0.0, true);
        for (clip, weight) in playing {
            is_exact &= total == 0.0 && clip.speed == 1.0;
            total += weight;
            let length = self.duration(clip) as f64 / f64::from(clip.speed);
            mean += (length - mean) * f64::from(weight / total);
        }
        let length = if is_exact { self.duration(leader) } else { ((mean + 0.5) as Micros).max(1) };
        Some(Cycle { leader, length })
    }

    /// The position of `clip` within its lap.
    #[cfg_attr(not(feature = "_small"), inline(always))]
    pub(crate) fn lap_position(&self, clip: Clip, playhead: Playhead) -> Micros {
        self.timed(clip).lap_position(playhead)
    }

    /// The play position of `clip` within its timeline.
    #[inline(always)]
    pub fn position(&self, clip: Clip, playhead: Playhead) -> Micros {
        self.timed(clip).position(playhead)
    }

    /// The time in state after which the timelines of `pose` no longer advance, whatever the inputs.
    pub fn plays_until(&self, pose: Pose) -> Micros {
        let end = |clip: Clip| match self.duration(clip) {
            1.. if clip.loops() || !pose.plays_at_its_time() => Micros::MAX,
            duration => duration,
        };
        self.clips(pose).map(end).max().unwrap_or(0)
    }

    /// The playback of an active or suspended state.
    pub fn playback_of(&self, entry: StackEntry) -> Playback {
        let StackEntry { state, time, phase, position, backwards, .. } = entry;
        Playback {
            state,
            played: played(self.pose(state), || time, || phase, || position),
            backwards,
        }
    }

    /// The reverse of [`playback_of`](Self::playback_of). The clocks that it does not read are zero.
    pub fn entry_of(&self, Playback { state, played, backwards }: Playback) -> StackEntry {
        let (pose, entry) = (self.pose(state), StackEntry { backwards, ..StackEntry::new(state) });
        match (pose.is_synced(), pose.timing) {
            (true, _) => StackEntry { phase: played as u32, ..entry },
            (false, Some(_)) => StackEntry { position: played, ..entry },
            (false, None) => StackEntry { time: played, ..entry },
        }
    }

    /// The playback that its state would have at `time`, with no `speed` or `offset`.
    pub fn playback_at(&self, state: StateIndex, time: Micros) -> Playback {
        let pose = self.pose(state);
        let played = match (pose.playhead(time), self.clips(pose).next()) {
            (Playhead::Position(_), Some(clip)) => self.lap_position(clip, Playhead::Time(time)),
            (Playhead::Position(_) | Playhead::Phase(_), _) => 0,
            (Playhead::Time(_), _) => time,
        };
        Playback { state, played, backwards: false }
    }

    /// The nearest to `playback` that its state can be. That differs only if the machine was edited.
    pub fn fitted(&self, playback: Playback) -> Playback {
        let pose = self.pose(playback.state);
        let backwards = playback.backwards && pose.timing.is_some() && pose.is_seekable();
        let played = match (pose.playhead(0), self.clips(pose).next()) {
            (Playhead::Time(_), _) => playback.played,
            (_, None) => 0,
            (Playhead::Phase(_), Some(_)) => playback.played.min(LAP),
            (Playhead::Position(_), Some(clip)) => {
                let lap = Lap { length: self.duration(clip), loops: clip.loops() };
                lap.start_at(playback.played.min(lap.length), backwards)
            }
        };
        Playback { played, backwards, ..playback }
    }
}

/// Whichever of a state's clocks its timelines play at.
#[inline(always)]
fn played(
    pose: Pose,
    time: impl FnOnce() -> Micros,
    phase: impl FnOnce() -> u32,
    position: impl FnOnce() -> Micros,
) -> u64 {
    match (pose.is_synced(), pose.timing) {
        (true, _) => phase().into(),
        (false, Some(_)) => position(),
        (false, None) => time(),
    }
}

impl<T: TableSource, P: Deref<Target: Store>> RawMachine<T, P> {
    /// The playback of the active `state`.
    #[cfg_attr(not(feature = "_small"), inline(always))]
    pub fn playback(&self, state: StateIndex) -> Playback {
        let (pose, region) = (self.pose(state), self.tables().state(state).region);
        let played =
            played(pose, || self.time(region), || self.phase(region), || self.position(region));
        Playback { state, played, backwards: pose.timing.is_some() && self.is_backwards(region) }
    }

    /// The play position of `clip` in `state`, if the state is active or suspended.
    pub fn clip_position(&self, state: StateIndex, clip: Clip) -> Option<Micros> {
        let animation = &self.tables().animation;
        let mut entries = self.stack_entries(self.tables().state(state).region);
        let playback = animation.playback_of(entries.find(|entry| entry.state == state)?);
        Some(animation.position(clip, self.pose(state).playhead(playback.played)))
    }

    /// The play position of the highest-weighted timeline of `state`, if it is active or suspended.
    pub fn play_position(&self, state: StateIndex) -> Option<Micros> {
        self.clip_position(state, self.leader(state)?)
    }

    /// The highest-weighted timeline of `state` that is longer than zero.
    pub(crate) fn leader(&self, state: StateIndex) -> Option<Clip> {
        self.cycle(self.pose(state)).map(|cycle| cycle.leader)
    }

    pub(super) fn cycle(&self, pose: Pose) -> Option<Cycle> {
        self.tables().animation.cycle(pose, self.weighted(&self.weights(pose)))
    }

    /// The speed of `pose` now, unless it has no timing. `dt` is what the expression reads as that.
    #[inline]
    pub(super) fn speed(&self, pose: Pose, dt: Micros) -> Option<f32> {
        let speed = self.tables().animation.timings[pose.timing?.index()].speed;
        let slowest = if pose.is_seekable() { -MAX_SPEED } else { 0.0 };
        Some(self.plain_number(speed, dt).unwrap_or(1.0).clamp(slowest, MAX_SPEED))
    }

    /// The pace of `pose`, whose weights are `weights` now.
    #[inline(always)]
    pub fn pace_with(&self, pose: Pose, weights: &Weights) -> Pace {
        let cycle = match pose.playhead(0) {
            Playhead::Time(_) => None,
            Playhead::Position(_) | Playhead::Phase(_) => {
                self.tables().animation.cycle(pose, self.weighted(weights))
            }
        };
        Pace { speed: self.speed(pose, 0).unwrap_or(1.0), cycle }
    }

    /// What an update of `dt` does to `playback`.
    #[inline]
    pub(crate) fn travel(&self, playback: Playback, dt: Micros) -> Travel {
        let pose = self.pose(playback.state);
        pose.travel(playback, self.pace_with(pose, &self.weights(pose)), dt)
    }
}

impl<T: TableSource, P: DerefMut<Target: Store>> RawMachine<T, P> {
    /// Stores the playback of an active state.
    #[cfg_attr(not(feature = "_small"), inline(always))]
    pub fn set_playback(&mut self, Playback { state, played, backwards }: Playback) {
        let (pose, region) = (self.pose(state), self.tables().state(state).region);
        if pose.is_synced() {
            self.set_phase(region, played as u32);
        }
        if pose.timing.is_some() {
            self.set_position(region, if pose.is_synced() { 0 } else { played }, backwards);
        }
    }

    /// Puts `state`, which has just been entered, at its offset or at the transition's.
    #[inline]
    pub(crate) fn start_playback(
        &mut self,
        state: StateIndex,
        offset: Option<Fraction>,
        dt: Micros,
    ) {
        let (animation, pose) = (&self.tables().animation, self.pose(state));
        let Some(timing) = pose.timing.filter(|_| pose.is_seekable()) else { return };
        let backwards = self.speed(pose, dt).is_some_and(|speed| speed < 0.0);
        let offset = offset.unwrap_or_else(|| {
            let own = self.plain_number(animation.timings[timing.index()].offset, dt);
            Fraction::new(own.unwrap_or(backwards.into()))
        });
        let played = match self.cycle(pose).map(|cycle| cycle.lap(pose)) {
            Some(lap) => lap.start_at(offset.of(lap.length), backwards),
            None if pose.is_synced() => offset.of(LAP),
            None => 0,
        };
        self.set_playback(Playback { state, played, backwards });
    }
}
