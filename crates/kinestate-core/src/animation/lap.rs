//! The arithmetic of laps: where a playhead lies in a timeline, and how it wraps.

use crate::tables::{Clip, Pose, WrapMode};
use crate::time::Micros;

/// The phase value of one whole lap.
pub const LAP: u64 = 1_000_000_000;

/// How far a state has played.
#[derive(Clone, Copy, Debug)]
pub enum Playhead {
    /// A time that only grows, and that each timeline wraps or holds for itself. It is the time in
    /// state, unless the state is a direct blend with a `speed`.
    Time(Micros),
    /// A position within one lap of the state's timeline.
    Position(Micros),
    /// The phase that its timelines share, from 0 to [`LAP`].
    Phase(u32),
}

/// All that decides where a playhead lies in a clip.
#[derive(Clone, Copy, Debug, Default)]
pub struct TimedClip {
    pub(super) wrap: WrapMode,
    /// The duration of its timeline.
    pub(super) duration: Micros,
}

impl TimedClip {
    /// The length of one lap: the duration, or twice that for a ping-pong.
    #[inline(always)]
    pub(super) fn lap(self) -> Micros {
        match self.wrap {
            WrapMode::Once | WrapMode::Loop => self.duration,
            WrapMode::PingPong => self.duration.saturating_mul(2),
        }
    }

    #[cfg_attr(not(feature = "_small"), inline(always))]
    pub(super) fn lap_position(self, playhead: Playhead) -> Micros {
        let lap = self.lap();
        match playhead {
            Playhead::Time(time) => match self.wrap {
                WrapMode::Loop | WrapMode::PingPong if lap > 0 => time % lap,
                WrapMode::Once | WrapMode::Loop | WrapMode::PingPong => time.min(lap),
            },
            Playhead::Position(time) => time.min(lap),
            Playhead::Phase(phase) => match lap.checked_mul(phase.into()) {
                Some(scaled) => scaled / LAP,
                None => lap / LAP * u64::from(phase) + lap % LAP * u64::from(phase) / LAP,
            },
        }
    }

    /// The play position within the timeline.
    #[inline(always)]
    pub fn position(self, playhead: Playhead) -> Micros {
        match self.wrap {
            WrapMode::Once | WrapMode::Loop => self.lap_position(playhead),
            WrapMode::PingPong => {
                let position = self.lap_position(playhead);
                position.min(self.lap() - position)
            }
        }
    }
}

/// An exact fraction from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fraction {
    pub(crate) part: u64,
    /// Above zero.
    pub(crate) whole: u64,
}

impl Fraction {
    /// `number`, clamped.
    pub(crate) fn new(number: f32) -> Self {
        const WHOLE: u64 = 1 << 62;
        Self { part: (number.clamp(0.0, 1.0) * WHOLE as f32) as u64, whole: WHOLE }
    }

    /// This fraction of `length`, to the nearest unit.
    #[inline(always)]
    pub(crate) fn of(self, length: u64) -> u64 {
        let whole = u128::from(self.whole);
        ((u128::from(self.part) * u128::from(length) + whole / 2) / whole) as u64
    }
}

/// One lap of what `exitTime` reads, in the unit of the playhead.
#[derive(Clone, Copy)]
pub(super) struct Lap {
    pub(super) length: u64,
    pub(super) loops: bool,
}

impl Lap {
    /// The distance played in this lap: `at`, or `length - at` in reverse. It is its own inverse.
    #[inline(always)]
    pub(super) fn travelled(self, at: u64, backwards: bool) -> u64 {
        if backwards { self.length - at } else { at }
    }

    /// Where play starts from `at`. A loop that stands at the end of its lap starts the next one.
    #[inline]
    pub(super) fn start_at(self, at: u64, backwards: bool) -> u64 {
        if self.loops && self.travelled(at, backwards) == self.length {
            self.length - at
        } else {
            at
        }
    }
}

/// The playback of timelines that share a phase, for given weights.
#[derive(Clone, Copy, Debug)]
pub struct Cycle {
    /// The timeline with the highest weight. Its wrap mode and cues are used.
    pub(super) leader: Clip,
    /// How long a lap takes at a speed of 1: above zero.
    pub(super) length: Micros,
}

impl Cycle {
    /// Advances `phase` by `dt`. Returns the new phase and the number of times that it wrapped.
    #[cfg_attr(not(feature = "_small"), inline(always))]
    pub(super) fn advance(self, phase: u32, dt: Micros) -> (u32, u64) {
        let (whole_laps, step) = self.step(dt);
        // Neither is more than a lap, so 32 bits hold their sum.
        let (reached, lap) = (phase + step as u32, LAP as u32);
        match whole_laps.saturating_add((reached / lap).into()) {
            laps if laps == 0 || self.leader.loops() => (reached % lap, laps),
            _ => (lap, 0),
        }
    }

    /// The whole laps in `dt`, and the rest as a phase. They are apart, so that neither overflows.
    #[cfg_attr(not(feature = "_small"), inline(always))]
    pub(super) fn step(self, dt: Micros) -> (u64, u64) {
        let (whole_laps, rest) =
            if dt < self.length { (0, dt) } else { (dt / self.length, dt % self.length) };
        let step = match rest.checked_mul(LAP) {
            Some(scaled) => scaled.div_ceil(self.length),
            None => (u128::from(rest) * u128::from(LAP)).div_ceil(self.length.into()) as u64,
        };
        (whole_laps, step)
    }

    /// As [`advance`](Self::advance), for a position in the lap of a lone timeline.
    #[inline]
    pub(super) fn advance_position(self, position: Micros, dt: Micros) -> (Micros, u64) {
        match dt.checked_sub(self.length - position) {
            None => (position + dt, 0),
            Some(beyond) if self.leader.loops() => {
                (beyond % self.length, (beyond / self.length).saturating_add(1))
            }
            Some(_) => (self.length, 0),
        }
    }

    #[inline(always)]
    pub(super) fn lap(self, pose: Pose) -> Lap {
        Lap { length: if pose.is_synced() { LAP } else { self.length }, loops: self.leader.loops() }
    }
}
