//! Timeline playback: play positions, the shared phase of a blend, cues passed, and `exitTime`.

use core::ops::{Deref, DerefMut};

use super::weights::{Mixing, Weights};
use crate::store::regions::LAPPED;
use crate::tables::{
    Animation, Blend, Clip, CueDef, CueIndex, Features, ListIndex, Pose, Span, StateIndex,
    TableIndex, TableSource, TableStorage, Test,
};
use crate::time::Micros;
use crate::{RawMachine, StackEntry, Store};

/// The phase value of one whole lap.
pub const LAP: u64 = 1_000_000_000;

/// How far a state has played.
#[derive(Clone, Copy, Debug)]
pub enum Playhead {
    /// The time in the state.
    Time(Micros),
    /// The phase that its timelines share, from 0 to [`LAP`].
    Phase(u32),
}

impl Pose {
    /// The playhead of its timelines: `phase` if they are synced, and otherwise `time`.
    #[inline]
    pub fn playhead(self, time: Micros, phase: u32) -> Playhead {
        if self.is_synced() { Playhead::Phase(phase) } else { Playhead::Time(time) }
    }
}

/// When an `exitTime` is open in a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExitWindow {
    /// Always, because the state has no single timeline to measure.
    Always,
    /// From this time in the state on.
    From(Micros),
    /// From a point to the end of each lap, and in the pass of an update that reached a lap's end.
    EachLap {
        /// The time within a lap.
        point: Micros,
        /// The length of a lap.
        duration: Micros,
    },
    /// From this phase on. When that comes depends on the blend's weights.
    Phase(u32),
}

impl ExitWindow {
    /// Whether it can close again, so that no single deadline says when it opens.
    pub fn recurs(self) -> bool {
        match self {
            Self::Always | Self::From(_) => false,
            Self::EachLap { .. } | Self::Phase(_) => true,
        }
    }
}

/// The playback of timelines that share a phase, for given weights.
#[derive(Clone, Copy, Debug)]
pub struct Cycle {
    /// The timeline with the highest weight. Its wrap mode and cues are used.
    leader: Clip,
    /// How long a lap takes: above zero.
    length: Micros,
}

impl Cycle {
    /// Advances `phase` by `dt`. Returns the new phase and the number of times that it wrapped.
    #[inline]
    pub fn advance(self, phase: u32, dt: Micros) -> (u32, u64) {
        // Whole laps are counted separately, so that the remaining step stays small.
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

impl<L: TableStorage> Animation<L> {
    /// The length of the timeline that `clip` plays.
    #[inline]
    pub fn duration(&self, clip: Clip) -> Micros {
        self.timelines[clip.timeline.index()].duration
    }

    /// The timelines of the entries of `pose`.
    pub fn clips(&self, pose: Pose) -> impl Iterator<Item = Clip> {
        pose.entries.of(&self.entries).iter().filter_map(|entry| entry.clip)
    }

    /// How these weighted entries play together. `None` if none has a timeline longer than zero.
    #[inline]
    pub fn cycle(&self, weighted: impl Iterator<Item = (ListIndex, f32)>) -> Option<Cycle> {
        let mut playing = weighted.filter_map(|(entry, weight)| {
            let clip = self.entries[entry.index()].clip?;
            (weight > 0.0 && self.duration(clip) > 0).then_some((clip, weight))
        });
        let (leader, mut total) = playing.next()?;
        let mut cycle = Cycle { leader, length: self.duration(leader) };
        let (mut mean, mut heaviest) = (cycle.length as f64, total);
        for (clip, weight) in playing {
            total += weight;
            mean += (self.duration(clip) as f64 - mean) * f64::from(weight / total);
            cycle.length = ((mean + 0.5) as Micros).max(1);
            if weight > heaviest {
                (cycle.leader, heaviest) = (clip, weight);
            }
        }
        Some(cycle)
    }

    /// The play position of `clip` within its timeline.
    #[inline]
    pub fn position(&self, clip: Clip, playhead: Playhead) -> Micros {
        let duration = self.duration(clip);
        match playhead {
            Playhead::Time(time) if clip.looping && duration > 0 => time % duration,
            Playhead::Time(time) => time.min(duration),
            Playhead::Phase(phase) => match duration.checked_mul(phase.into()) {
                Some(scaled) => scaled / LAP,
                None => duration / LAP * u64::from(phase) + duration % LAP * u64::from(phase) / LAP,
            },
        }
    }

    /// The time in state after which the timelines of `pose` no longer advance, whatever the inputs.
    pub fn plays_until(&self, pose: Pose) -> Micros {
        let end = |clip: Clip| match self.duration(clip) {
            1.. if clip.looping || pose.is_synced() => Micros::MAX,
            duration => duration,
        };
        self.clips(pose).map(end).max().unwrap_or(0)
    }

    /// When an `exitTime` of `fraction` is open in `state`.
    pub fn exit_window(&self, state: StateIndex, fraction: u64) -> ExitWindow {
        let point = |length: u64| {
            let whole = u128::from(Test::WHOLE);
            ((u128::from(fraction) * u128::from(length) + whole / 2) / whole) as u64
        };
        let pose = self.pose(state);
        let Some(clip) = self.clips(pose).next() else { return ExitWindow::Always };
        match (pose.mixing(), self.duration(clip)) {
            (Mixing::Layered, _) => ExitWindow::Always,
            (Mixing::Mean, _) if pose.is_synced() => ExitWindow::Phase(point(LAP) as u32),
            (Mixing::Mean, duration @ 1..) if clip.looping => {
                ExitWindow::EachLap { point: point(duration), duration }
            }
            (Mixing::Mean, duration) => ExitWindow::From(point(duration)),
        }
    }

    /// The interval that `clip` plays between two times in its state.
    pub(crate) fn sweep(&self, clip: Clip, before: Micros, now: Micros) -> Sweep {
        let duration = self.duration(clip);
        let laps =
            if clip.looping && duration > 0 { now / duration - before / duration } else { 0 };
        let [from, to] = [before, now].map(|time| self.position(clip, Playhead::Time(time)));
        Sweep { clip, from, to, laps }
    }
}

/// The interval of a timeline that one update played.
#[derive(Clone, Copy)]
pub(crate) struct Sweep {
    pub(crate) clip: Clip,
    from: Micros,
    to: Micros,
    /// How many times it wrapped.
    pub(crate) laps: u64,
}

impl Sweep {
    /// The `cues` that it passed, in play order, each at most once.
    pub(crate) fn passed(
        self,
        cues: Span<CueIndex>,
        table: &[CueDef],
    ) -> impl Iterator<Item = CueIndex> + use<> {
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

impl<T: TableSource, P: Deref<Target: Store>> RawMachine<T, P> {
    /// The pose of `state`.
    #[inline(always)]
    pub fn pose(&self, state: StateIndex) -> Pose {
        let pose = self.tables().animation.pose(state);
        // This tells the optimiser to leave blends out of a chart that has none.
        if self.uses(Features::BLENDS) { pose } else { Pose { blend: Blend::Standard, ..pose } }
    }

    /// The weights of `pose` for the current inputs.
    #[inline(always)]
    pub fn weights(&self, pose: Pose) -> Weights {
        self.tables().animation.weights(pose, |input| self.number(input))
    }

    /// How far the active `state` has played.
    #[inline]
    pub(super) fn playhead(&self, state: StateIndex) -> Playhead {
        let region = self.tables().state(state).region;
        self.pose(state).playhead(self.time(region), self.phase(region))
    }

    /// The play position of `clip` in `state`, if the state is active or suspended.
    pub fn clip_position(&self, state: StateIndex, clip: Clip) -> Option<Micros> {
        let mut stack_entries = self.stack_entries(self.tables().state(state).region);
        let StackEntry { time, phase, .. } =
            stack_entries.find(|occupant| occupant.state == state)?;
        Some(self.tables().animation.position(clip, self.pose(state).playhead(time, phase)))
    }

    /// The play position of the highest-weighted timeline of `state`, if it is active or suspended.
    pub fn play_position(&self, state: StateIndex) -> Option<Micros> {
        self.clip_position(state, self.leader(state)?)
    }

    /// The highest-weighted timeline of `state` that is longer than zero.
    pub(crate) fn leader(&self, state: StateIndex) -> Option<Clip> {
        self.cycle(state).map(|cycle| cycle.leader)
    }

    fn cycle(&self, state: StateIndex) -> Option<Cycle> {
        let (animation, weights) = (&self.tables().animation, self.weights(self.pose(state)));
        animation.cycle(animation.weighted(weights, |input| self.number(input)))
    }

    /// How much of its lap `state` has played. Zero unless it is active and `exitTime` can close in it.
    pub fn progress(&self, state: StateIndex) -> f32 {
        if !self.uses(Features::TIMELINES) || !self.is_active(state) {
            return 0.0;
        }
        let region = self.tables().state(state).region;
        let (part, whole) = match self.tables().animation.exit_window(state, Test::WHOLE) {
            ExitWindow::Always | ExitWindow::From(0) => return 0.0,
            ExitWindow::From(end) => (self.time(region).min(end), end),
            ExitWindow::EachLap { duration, .. } => (self.time(region) % duration, duration),
            ExitWindow::Phase(_) if self.cycle(state).is_none() => return 0.0,
            ExitWindow::Phase(_) => (self.phase(region).into(), LAP),
        };
        (part as f64 / whole as f64) as f32
    }

    /// Whether an `exitTime` of `fraction` is open in the active `state`.
    pub(crate) fn is_exit_open(&self, state: StateIndex, fraction: u64, update_pass: bool) -> bool {
        let region = self.tables().state(state).region;
        let reached = match self.tables().animation.exit_window(state, fraction) {
            ExitWindow::Always => true,
            ExitWindow::From(point) => self.time(region) >= point,
            ExitWindow::EachLap { point, duration } => self.time(region) % duration >= point,
            ExitWindow::Phase(point) => self.phase(region) >= point || self.cycle(state).is_none(),
        };
        reached || (update_pass && self.is_marked(region, LAPPED))
    }
}

impl<T: TableSource, P: DerefMut<Target: Store>> RawMachine<T, P> {
    /// Advances the phase of `state` by `dt`. Returns the interval that its leader played.
    pub(crate) fn advance_phase(&mut self, state: StateIndex, dt: Micros) -> Option<Sweep> {
        let (cycle, region) = (self.cycle(state)?, self.tables().state(state).region);
        let (animation, before) = (&self.tables().animation, self.phase(region));
        let (phase, laps) = cycle.advance(before, dt);
        self.set_phase(region, phase);
        let [from, to] =
            [before, phase].map(|it| animation.position(cycle.leader, Playhead::Phase(it)));
        Some(Sweep { clip: cycle.leader, from, to, laps })
    }
}
