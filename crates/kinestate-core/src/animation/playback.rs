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

impl<L: Lists> Animation<L> {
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
fn position_at(phase: u64, duration: Micros) -> Micros {
    duration / LAP * phase + duration % LAP * phase / LAP
}

impl<T: Source, P: Deref<Target: Store>> Machine<T, P> {
    pub(crate) fn duration(&self, clip: Clip) -> Micros {
        self.tables().animation.timelines[clip.timeline.index()].duration
    }

    pub(super) fn position(&self, clip: Clip, playhead: Playhead) -> Micros {
        match playhead {
            Playhead::Time(region) => wrap(self.time(region), self.duration(clip), clip.looping),
            Playhead::Phase(region) => position_at(self.phase(region).into(), self.duration(clip)),
        }
    }

    /// The timeline of an entry of a standard state or a direct blend, if it reports cues now.
    pub(crate) fn audible_clip(&self, blend: Blend, entry: &Entry) -> Option<Clip> {
        entry.clip.filter(|_| blend == Blend::Standard || self.weight(entry) > 0.0)
    }

    /// The timeline whose wrap mode and cues are those of the 1D blend `state`.
    pub(crate) fn leading_clip(&self, state: StateId) -> Option<Clip> {
        self.cycle(state).map(|(clip, _)| clip)
    }

    /// The leading timeline of the 1D blend `state`, and how long a lap takes at this input.
    fn cycle(&self, state: StateId) -> Option<(Clip, Micros)> {
        let Blend::Axis(input) = self.pose(state).blend else { return None };
        let counts = |entry: &Entry, weight: f32| {
            let clip = entry.clip.filter(|_| weight > 0.0)?;
            Some((clip, self.duration(clip))).filter(|&(_, duration)| duration > 0)
        };
        match self.pair(self.entries(state), input)? {
            Pair::Alone(entry) => counts(entry, 1.0),
            Pair::Between(lower, upper, weight) => {
                match (counts(lower, 1.0 - weight), counts(upper, weight)) {
                    (Some((lower, short)), Some((upper, long))) => {
                        let mean = short as f64 + (long as f64 - short as f64) * f64::from(weight);
                        Some((
                            if weight <= 0.5 { lower } else { upper },
                            ((mean + 0.5) as Micros).max(1),
                        ))
                    }
                    (lower, upper) => lower.or(upper),
                }
            }
        }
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
        let (clip, cycle) = self.cycle(state)?;
        let region = self.tables().state(state).region;
        let before = u64::from(self.phase(region));
        // Whole laps are counted apart, so that the step within one stays small.
        let step = (u128::from(dt % cycle) * u128::from(LAP)).div_ceil(cycle.into()) as u64;
        let laps = (dt / cycle).saturating_add((before + step) / LAP);
        let (phase, laps) = match laps {
            0 => (before + step, 0),
            _ if clip.looping => ((before + step) % LAP, laps),
            _ => (LAP, 0),
        };
        self.set_phase(region, phase as u32);
        let duration = self.duration(clip);
        Some((
            clip,
            Sweep { from: position_at(before, duration), to: position_at(phase, duration), laps },
        ))
    }
}
