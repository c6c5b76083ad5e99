//! Which cues a playhead passes, and in what order.

use core::ops::Range;

use super::lap::Playhead;
use super::playback::{Pace, Travel};
use crate::tables::{
    Animation, Clip, CueDef, CueIndex, ListIndex, Pose, TableIndex, TableStorage, WrapMode,
};
use crate::time::Micros;

/// The part of a clip's lap that one update played.
#[derive(Clone, Copy)]
pub(crate) struct Sweep {
    clip: Clip,
    from: Micros,
    to: Micros,
    backwards: bool,
    /// How many times it wrapped.
    pub(crate) laps: u64,
}

/// The cues of one lap, numbered in the order that play passes them.
///
/// On its way back, a ping-pong passes again those that lie between its ends.
#[derive(Clone)]
struct LapCues<'t> {
    first: u32,
    cues: &'t [CueDef],
    /// The indices in `cues` of those that come twice.
    repeated: Range<usize>,
    length: Micros,
    direction: Direction,
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Forwards,
    Backwards,
    /// Backwards through a ping-pong, which is its own mirror image.
    Mirrored,
}

impl LapCues<'_> {
    fn len(&self) -> usize {
        self.cues.len() + self.repeated.len()
    }

    /// How many lie at or before `position`, or with `inclusive` false before it.
    fn count(&self, position: Micros, inclusive: bool) -> usize {
        let is_counted = |time| time < position || (inclusive && time == position);
        let repeated = &self.cues[self.repeated.clone()];
        self.cues.partition_point(|cue| is_counted(cue.time)) + repeated.len()
            - repeated.partition_point(|cue| !is_counted(self.length - cue.time))
    }

    /// The number of cues passed by `position`, in play order. `inclusive` counts those exactly there.
    fn passed(&self, position: Micros, inclusive: bool) -> usize {
        match self.direction {
            Direction::Forwards => self.count(position, inclusive),
            Direction::Backwards => self.len() - self.count(position, !inclusive),
            Direction::Mirrored => self.count(self.length - position, inclusive),
        }
    }

    fn nth(&self, number: usize) -> CueIndex {
        let number =
            if self.direction == Direction::Backwards { self.len() - 1 - number } else { number };
        let index =
            number.checked_sub(self.cues.len()).map_or(number, |it| self.repeated.end - 1 - it);
        CueIndex(self.first + index as u32)
    }
}

impl<L: TableStorage> Animation<L> {
    #[inline]
    fn lap_cues(&self, clip: Clip, backwards: bool) -> LapCues<'_> {
        let timeline = self.timelines[clip.timeline.index()];
        let cues = timeline.cues.of(&self.cues);
        let repeated = match clip.wrap {
            WrapMode::Once | WrapMode::Loop => 0..0,
            WrapMode::PingPong => {
                let end = cues.partition_point(|cue| cue.time < timeline.duration);
                cues[..end].partition_point(|cue| cue.time == 0)..end
            }
        };
        let direction = match (backwards, clip.wrap) {
            (false, _) => Direction::Forwards,
            (true, WrapMode::Once | WrapMode::Loop) => Direction::Backwards,
            (true, WrapMode::PingPong) => Direction::Mirrored,
        };
        LapCues {
            first: timeline.cues.start,
            cues,
            repeated,
            length: self.duration(clip),
            direction,
        }
    }

    /// The part of the lap of `clip` that `travel` played. `clip` is one of those of `pose`.
    #[inline]
    pub(crate) fn sweep(&self, pose: Pose, clip: Clip, travel: Travel) -> Sweep {
        let (duration, ends) = (self.duration(clip), [travel.from, travel.to.played]);
        let laps = match travel.leader {
            Some((_, laps)) => laps,
            None if clip.loops() && duration > 0 => ends[1] / duration - ends[0] / duration,
            None => 0,
        };
        let [from, to] = ends.map(|played| self.lap_position(clip, pose.playhead(played)));
        Sweep { clip, from, to, backwards: travel.to.backwards, laps }
    }

    /// The cues that `sweep` passed, in play order, each at most once for each time that a lap has it.
    #[inline]
    pub(crate) fn cues_passed(&self, sweep: Sweep) -> impl Iterator<Item = CueIndex> {
        let cues = self.lap_cues(sweep.clip, sweep.backwards);
        let (from, to) = (cues.passed(sweep.from, true), cues.passed(sweep.to, true));
        let (this_lap, next_lap) = match sweep.laps {
            0 => (to, 0),
            1 => (cues.len(), to.min(from)),
            _ => (cues.len(), from),
        };
        (from..this_lap).chain(0..next_lap).map(move |number| cues.nth(number))
    }

    /// The cues that `travel` passed in `clip`, which is one of those of `pose`.
    #[inline]
    pub fn cues_of(
        &self,
        pose: Pose,
        clip: Clip,
        travel: Travel,
    ) -> impl Iterator<Item = CueIndex> {
        self.cues_passed(self.sweep(pose, clip, travel))
    }

    /// Visits the clips that give `pose` its cues, at this `pace` and with these `weighted` entries.
    #[inline(always)]
    pub fn each_cued_clip(
        &self,
        pose: Pose,
        pace: Pace,
        mut weighted: impl Iterator<Item = (ListIndex, f32)>,
        mut visit: impl FnMut(Clip),
    ) {
        let mut leader = pace.cycle.map(|cycle| cycle.leader);
        let has_weighted = leader.is_none() && !pose.is_synced();
        let clip = |(entry, weight): (ListIndex, f32)| {
            self.entries[entry.index()].clip.filter(|_| weight > 0.0)
        };
        while let Some(clip) = if has_weighted { weighted.find_map(clip) } else { leader.take() } {
            if !self.timelines[clip.timeline.index()].cues.is_empty() {
                visit(clip);
            }
        }
    }

    /// The cues of `clip` that lie exactly at `playhead`, in play order.
    #[inline]
    pub(crate) fn cues_at(
        &self,
        clip: Clip,
        playhead: Playhead,
        backwards: bool,
    ) -> impl Iterator<Item = CueIndex> {
        let (cues, position) = (self.lap_cues(clip, backwards), self.lap_position(clip, playhead));
        (cues.passed(position, false)..cues.passed(position, true))
            .map(move |number| cues.nth(number))
    }
}
