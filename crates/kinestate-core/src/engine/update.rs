//! An update: time goes by, cues and hooks run, and one pass follows.

use super::Engine;
use crate::animation::playback::Sweep;
use crate::machine::regions::LAPPED;
use crate::tables::{Blend, Clip, Features, Id, RegionId, Source, StateId};
use crate::time::Micros;
use crate::{Hooks, Outcome, Report, Round, Store};

impl<'a, T: Source + 'a, S: Store + ?Sized, H: Hooks<T, S> + ?Sized, const PATH: u8>
    Engine<'a, T, S, H, PATH>
{
    #[inline(always)]
    pub(super) fn update(&mut self, dt: Micros) -> Report {
        if !self.machine.is_running() {
            return Report::of(Outcome::Refused);
        }
        self.advance(dt);
        self.walk_active(
            self.tables().roots,
            #[inline(always)]
            |engine: &mut Self, state| {
                let (hooks, handle) = engine.host();
                hooks.update(state, dt, handle);
            },
        );
        let hooks_overflowed = !self.chain.is_empty() && self.drain(0, true);
        let mut report = self.call(Round::Update);
        self.clear_marks();
        report.overflowed |= hooks_overflowed;
        report
    }

    pub(super) fn coast(&mut self, dt: Micros) {
        if !self.machine.is_running() {
            return;
        }
        self.advance(dt);
        self.clear_marks();
    }

    #[inline(always)]
    fn clear_marks(&mut self) {
        if self.marked {
            self.walk_active(self.tables().roots, |engine: &mut Self, state| {
                engine.machine.clear_marks(engine.tables().state(state).region);
            });
        }
    }

    #[inline(always)]
    fn advance(&mut self, dt: Micros) {
        self.dt = dt;
        self.walk_active(
            self.tables().roots,
            #[inline(always)]
            |engine: &mut Self, state| {
                let region = engine.tables().state(state).region;
                let before = engine.machine.time(region);
                let now = before.saturating_add(dt);
                engine.machine.set_time(region, now);
                if now == Micros::MAX {
                    engine.saturated_from = engine.saturated_from.min(before);
                }
            },
        );
        if self.uses(Features::TRIGGERS) {
            self.machine.age_triggers(dt, |note| self.hooks.observe(note));
        }
        if self.uses(Features::PROPERTIES) {
            self.machine.advance_fades(dt);
        }
        if self.uses(Features::TIMELINES) {
            self.walk_active(self.tables().roots, Self::play);
        }
    }

    /// The time that the active state of `region` had before this update.
    #[inline(always)]
    pub(super) fn time_before(&self, region: RegionId) -> Micros {
        let now = self.machine.time(region);
        let before = now.saturating_sub(self.dt);
        if now == Micros::MAX { before.max(self.saturated_from) } else { before }
    }

    /// Moves the timelines of `state` on, and reports the cues that they pass.
    fn play(&mut self, state: StateId) {
        let region = self.tables().state(state).region;
        let blend = self.machine.pose(state).blend;
        if let Blend::Axis(_) = blend {
            if let Some((clip, sweep)) = self.machine.advance_phase(state, self.dt) {
                self.sweep(state, clip, sweep);
            }
            return;
        }
        let (before, now) = (self.time_before(region), self.machine.time(region));
        for entry in self.machine.entries(state) {
            if let Some(clip) = self.machine.audible_clip(blend, entry) {
                self.sweep(
                    state,
                    clip,
                    Sweep::between(before, now, self.machine.duration(clip), clip.looping),
                );
            }
        }
    }

    fn sweep(&mut self, state: StateId, clip: Clip, sweep: Sweep) {
        self.machine.mark_stale();
        if sweep.laps > 0 {
            self.machine.mark(self.tables().state(state).region, LAPPED);
            self.marked = true;
        }
        let animation = &self.tables().animation;
        let cues = animation.timelines[clip.timeline.index()].cues;
        for cue in sweep.passed(cues, &animation.cues) {
            let (hooks, handle) = self.host();
            hooks.cue(cue, state, handle);
        }
    }

    /// Reports the cues at time zero of a state that has just been entered.
    pub(super) fn report_opening_cues(&mut self, state: StateId) {
        let blend = self.machine.pose(state).blend;
        if let Blend::Axis(_) = blend {
            if let Some(clip) = self.machine.leading_clip(state) {
                self.report_cues_at_zero(state, clip);
            }
            return;
        }
        for entry in self.machine.entries(state) {
            if let Some(clip) = self.machine.audible_clip(blend, entry) {
                self.report_cues_at_zero(state, clip);
            }
        }
    }

    fn report_cues_at_zero(&mut self, state: StateId, clip: Clip) {
        let animation = &self.tables().animation;
        let cues = animation.timelines[clip.timeline.index()].cues;
        for cue in cues.ids().take_while(|cue| animation.cues[cue.index()].time == 0) {
            let (hooks, handle) = self.host();
            hooks.cue(cue, state, handle);
        }
    }
}
