//! Where timelines stand: positions, the shared phase of a 1D blend, cues passed, `exitTime`.

use core::ops::{Deref, DerefMut};

use super::goal::Pair;
use crate::machine::regions::LAPPED;
use crate::tables::{
    Animation, Blend, Clip, Cue, CueId, Entry, Id, Lists, RegionId, Source, Span, StateId, Test,
};
use crate::time::Micros;
use crate::{Machine, Store};

/// One lap of a 1D blend's phase.
pub const LAP: u64 = 1_000_000_000;

/// What drives a timeline.
#[derive(Clone, Copy)]
pub(super) enum Playhead {
    /// The time of this region's active state.
    Time(RegionId),
    /// The phase of this region's active state.
    Phase(RegionId),
}

/// When an `exitTime` is open in a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gate {
    /// Always, because the state has no one timeline.
    Open,
    /// From this time in the state on.
    From(Micros),
    /// From a point to the end of each lap, and in the pass of an update that reached a lap's end.
    EachLap {
        /// The time within a lap.
        point: Micros,
        /// The length of a lap.
        duration: Micros,
    },
    /// From this phase of a 1D blend on, which its input paces.
    Phase(u32),
}

/// How a 1D blend plays at one value of its input.
#[derive(Clone, Copy, Debug)]
pub struct Cycle {
    /// The timeline whose wrap mode and cues count.
    leader: Clip,
    /// How long a lap takes: above zero.
    length: Micros,
}

impl Cycle {
    /// The phase `dt` after `phase`, and how often that reached the end of a lap.
    #[inline]
    pub fn advance(self, phase: u32, dt: Micros) -> (u32, u64) {
        // Whole laps are counted apart, so that the step within one stays small.
        let (whole_laps, rest) =
            if dt < self.length { (0, dt) } else { (dt / self.length, dt % self.length) };
        let step = match rest.checked_mul(LAP) {
            Some(scaled) => scaled.div_ceil(self.length),
            None => (u128::from(rest) * u128::from(LAP)).div_ceil(self.length.into()) as u64,
        };
        let reached = u64::from(phase) + step;
        match whole_laps.saturating_add(reached / LAP) {
            laps if laps == 0 || self.leader.looping => ((reached % LAP) as u32, laps),
            _ => (LAP as u32, 0),
        }
    }
}

impl<L: Lists> Animation<L> {
    /// How a 1D blend plays between these entries. `None` if its phase stands still.
    #[inline]
    pub fn cycle(&self, pair: Pair<'_>) -> Option<Cycle> {
        let counts = |entry: &Entry, weight: f32| {
            let leader = entry.clip.filter(|_| weight > 0.0)?;
            Some(Cycle { leader, length: self.timelines[leader.timeline.index()].duration })
                .filter(|cycle| cycle.length > 0)
        };
        match pair {
            Pair::Alone(entry) => counts(entry, 1.0),
            Pair::Between(lower, upper, weight) => {
                match (counts(lower, 1.0 - weight), counts(upper, weight)) {
                    (Some(lower), Some(upper)) => {
                        let mean = lower.length as f64
                            + (upper.length as f64 - lower.length as f64) * f64::from(weight);
                        let leader = if weight <= 0.5 { lower.leader } else { upper.leader };
                        Some(Cycle { leader, length: ((mean + 0.5) as Micros).max(1) })
                    }
                    (lower, upper) => lower.or(upper),
                }
            }
        }
    }

    /// Where `clip` stands at a time in its state.
    #[inline]
    pub fn position(&self, clip: Clip, time: Micros) -> Micros {
        wrap(time, self.timelines[clip.timeline.index()].duration, clip.looping)
    }

    /// When an `exitTime` of `fraction` is open in `state`.
    pub fn gate(&self, state: StateId, fraction: u64) -> Gate {
        let point = |length: u64| {
            let whole = u128::from(Test::WHOLE);
            ((u128::from(fraction) * u128::from(length) + whole / 2) / whole) as u64
        };
        let Some(pose) = self.poses.get(state.index()) else { return Gate::Open };
        match (pose.blend, pose.entries.of(&self.entries).iter().find_map(|entry| entry.clip)) {
            (Blend::Axis(_), Some(_)) => Gate::Phase(point(LAP) as u32),
            (Blend::Standard, Some(clip)) => match self.timelines[clip.timeline.index()].duration {
                duration @ 1.. if clip.looping => {
                    Gate::EachLap { point: point(duration), duration }
                }
                duration => Gate::From(point(duration)),
            },
            _ => Gate::Open,
        }
    }
}

/// The way that one update took through a timeline.
#[derive(Clone, Copy)]
pub(crate) struct Sweep {
    from: Micros,
    to: Micros,
    /// How often it reached the end of a lap.
    pub(crate) laps: u64,
}

impl Sweep {
    /// From one time in state to another.
    pub(crate) fn between(before: Micros, now: Micros, duration: Micros, looping: bool) -> Self {
        let laps = if looping && duration > 0 { now / duration - before / duration } else { 0 };
        Self { from: wrap(before, duration, looping), to: wrap(now, duration, looping), laps }
    }

    /// The cues of one timeline that it passed, in that order, each once at most.
    pub(crate) fn passed(
        self,
        cues: Span<CueId>,
        table: &[Cue],
    ) -> impl Iterator<Item = CueId> + use<> {
        let after =
            |time| cues.start + cues.of(table).partition_point(|cue| cue.time <= time) as u32;
        let (from, to) = (after(self.from), after(self.to));
        let (this_lap, next_lap) = match self.laps {
            0 => (to, cues.start),
            1 => (cues.end, to.min(from)),
            _ => (cues.end, from),
        };
        Span::new(from, this_lap).ids().chain(Span::new(cues.start, next_lap).ids())
    }
}

fn wrap(time: Micros, duration: Micros, looping: bool) -> Micros {
    if looping && duration > 0 { time % duration } else { time.min(duration) }
}

/// `phase` of `duration`, rounded down.
#[inline]
pub fn position_at(phase: u64, duration: Micros) -> Micros {
    if let Some(scaled) = duration.checked_mul(phase) {
        return scaled / LAP;
    }
    duration / LAP * phase + duration % LAP * phase / LAP
}

impl<T: Source, P: Deref<Target: Store>> Machine<T, P> {
    pub(crate) fn duration(&self, clip: Clip) -> Micros {
        self.tables().animation.timelines[clip.timeline.index()].duration
    }

    pub(super) fn position(&self, clip: Clip, playhead: Playhead) -> Micros {
        match playhead {
            Playhead::Time(region) => self.tables().animation.position(clip, self.time(region)),
            Playhead::Phase(region) => position_at(self.phase(region).into(), self.duration(clip)),
        }
    }

    /// The timeline of an entry of a standard state or a direct blend, if it reports cues now.
    pub(crate) fn audible_clip(&self, blend: Blend, entry: &Entry) -> Option<Clip> {
        entry.clip.filter(|_| blend == Blend::Standard || self.weight(entry) > 0.0)
    }

    /// The timeline whose wrap mode and cues are those of the 1D blend `state`.
    pub(crate) fn leading_clip(&self, state: StateId) -> Option<Clip> {
        self.cycle(state).map(|cycle| cycle.leader)
    }

    fn cycle(&self, state: StateId) -> Option<Cycle> {
        let Blend::Axis(input) = self.pose(state).blend else { return None };
        self.tables().animation.cycle(Pair::around(self.entries(state), self.number(input))?)
    }

    /// Whether an `exitTime` of `fraction` is open in the active `state`.
    pub(crate) fn is_exit_open(&self, state: StateId, fraction: u64, update_pass: bool) -> bool {
        let region = self.tables().state(state).region;
        let reached = match self.tables().animation.gate(state, fraction) {
            Gate::Open => true,
            Gate::From(point) => self.time(region) >= point,
            Gate::EachLap { point, duration } => self.time(region) % duration >= point,
            Gate::Phase(point) => self.phase(region) >= point || self.cycle(state).is_none(),
        };
        reached || (update_pass && self.is_marked(region, LAPPED))
    }
}

impl<T: Source, P: DerefMut<Target: Store>> Machine<T, P> {
    /// Moves the phase of the 1D blend `state` on by `dt`. Answers the leading timeline's sweep.
    pub(crate) fn advance_phase(&mut self, state: StateId, dt: Micros) -> Option<(Clip, Sweep)> {
        let (cycle, region) = (self.cycle(state)?, self.tables().state(state).region);
        let before = self.phase(region);
        let (phase, laps) = cycle.advance(before, dt);
        self.set_phase(region, phase);
        let [from, to] =
            [before, phase].map(|phase| position_at(phase.into(), self.duration(cycle.leader)));
        Some((cycle.leader, Sweep { from, to, laps }))
    }
}
