//! What logic reads of a play position: `exitTime`, `progress`, and the time left over for `carry`.

use core::ops::Deref;

use super::lap::{Fraction, LAP, Lap, Playhead};
use crate::store::regions::LAPPED;
use crate::tables::{
    Animation, Features, RegionIndex, StateIndex, TableIndex, TableSource, TableStorage, Test,
};
use crate::time::Micros;
use crate::{Playback, RawMachine, Store, TraceEvent};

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
    /// Once the playhead has travelled this far into its lap. The time in state does not say when that
    /// is, because it depends on a blend's weights, a `speed` or an `offset`.
    Travelled(u64),
}

/// The point of an `exitTime` of `fraction`, in a lap of `length`.
#[inline(always)]
fn point(fraction: u64, length: u64) -> u64 {
    Fraction { part: fraction, whole: Test::WHOLE }.of(length)
}

impl Lap {
    /// How far a playhead that has `travelled` must go to pass `point` next.
    fn distance_to(self, point: u64, travelled: u64) -> Option<u64> {
        if travelled < point {
            Some(point - travelled)
        } else {
            self.loops.then(|| (self.length - travelled).saturating_add(point))
        }
    }
}

impl<L: TableStorage> Animation<L> {
    /// When an `exitTime` of `fraction` is open in `state`.
    pub fn exit_window(&self, state: StateIndex, fraction: u64) -> ExitWindow {
        let pose = self.pose(state);
        let Some(clip) = self.clips(pose).next().filter(|_| pose.is_seekable()) else {
            return ExitWindow::Always;
        };
        match (pose.playhead(0), self.duration(clip)) {
            (Playhead::Phase(_), _) => ExitWindow::Travelled(point(fraction, LAP)),
            (_, 0) => ExitWindow::From(0),
            (Playhead::Position(_), duration) => ExitWindow::Travelled(point(fraction, duration)),
            (Playhead::Time(_), duration) if clip.loops() => {
                ExitWindow::EachLap { point: point(fraction, duration), duration }
            }
            (Playhead::Time(_), duration) => ExitWindow::From(point(fraction, duration)),
        }
    }
}

impl<T: TableSource, P: Deref<Target: Store>> RawMachine<T, P> {
    /// The lap that `exitTime` reads in `state`, if there is one, and where in it `played` lies.
    fn place_in_lap(&self, state: StateIndex, played: u64) -> Option<(Lap, u64)> {
        let pose = self.pose(state);
        let cycle = self.cycle(pose).filter(|_| pose.is_seekable())?;
        let at = match pose.playhead(played) {
            Playhead::Phase(_) | Playhead::Position(_) => played,
            time @ Playhead::Time(_) => self.tables().animation.lap_position(cycle.leader, time),
        };
        Some((cycle.lap(pose), at))
    }

    /// How much of its lap the active `state` has played, if `exitTime` has something to read in it.
    pub(crate) fn exact_progress(&self, state: StateIndex) -> Option<Fraction> {
        let (lap, part) = self.place_in_lap(state, self.playback(state).played)?;
        Some(Fraction { part, whole: lap.length })
    }

    /// What `progress(state)` gives.
    pub fn progress(&self, state: StateIndex) -> f32 {
        if !self.uses(Features::TIMELINES) || !self.is_active(state) {
            return 0.0;
        }
        self.exact_progress(state).map_or(0.0, |it| (it.part as f64 / it.whole as f64) as f32)
    }

    /// How far into its lap `playback` has travelled, in the unit of [`ExitWindow::Travelled`].
    pub fn travelled(&self, playback: Playback) -> Option<u64> {
        let (lap, at) = self.place_in_lap(playback.state, playback.played)?;
        Some(lap.travelled(at, playback.backwards))
    }

    /// Whether an `exitTime` of `fraction` is open in the active `state`.
    pub(crate) fn is_exit_open(
        &self,
        state: StateIndex,
        fraction: u64,
        update_pass: bool,
        observe: impl FnOnce(TraceEvent),
    ) -> bool {
        let region = self.tables().state(state).region;
        let reached = match self.tables().animation.exit_window(state, fraction) {
            ExitWindow::Always => true,
            ExitWindow::From(point) => self.time(region) >= point,
            ExitWindow::EachLap { point, duration } => self.time(region) % duration >= point,
            ExitWindow::Travelled(point) => {
                !self.uses(Features::PHASES.and(Features::TIMING))
                    || self.travelled(self.playback(state)).is_none_or(|distance| {
                        observe(TraceEvent::Travelled {
                            distance,
                            backwards: self.is_backwards(region),
                        });
                        distance >= point
                    })
            }
        };
        reached || (update_pass && self.is_marked(region, LAPPED))
    }

    /// The shortest update that takes the active `state` to the point of an `exitTime` of `fraction`, if
    /// its speed and weights stay as they are. Rounding may make it a microsecond too long.
    pub fn time_to_exit(&self, state: StateIndex, fraction: u64) -> Option<Micros> {
        let (pose, travel) = (self.pose(state), self.travel(self.playback(state), 0));
        let (lap, at) = self.place_in_lap(state, travel.from)?;
        let distance =
            lap.distance_to(point(fraction, lap.length), lap.travelled(at, travel.to.backwards))?;
        let scaled = u128::from(distance) * u128::from(self.cycle(pose)?.length);
        let at_full_speed = scaled.div_ceil(lap.length.into()) as f64;
        let speed = f64::from(self.speed(pose, 0).unwrap_or(1.0).abs());
        (speed > 0.0).then(|| libm::ceil(at_full_speed / speed) as Micros)
    }

    /// The part of this update's `dt` that took the active state of `region` beyond the point of an
    /// `exitTime` of `fraction`. `None` if the update did not pass that point.
    pub(crate) fn leftover_past_exit(
        &self,
        region: RegionIndex,
        fraction: u64,
        dt: Micros,
    ) -> Option<Micros> {
        let (layout, state) = (self.layout(), self.active(region)?);
        let distance = self.get(layout.travel_distance, region.index());
        let (lap, from) = self.place_in_lap(state, self.get(layout.travel_from, region.index()))?;
        let travelled = lap.travelled(from, self.is_backwards(region));
        let beyond =
            distance.checked_sub(lap.distance_to(point(fraction, lap.length), travelled)?)?;
        Some((u128::from(dt) * u128::from(beyond)).checked_div(distance.into())? as Micros)
    }
}
