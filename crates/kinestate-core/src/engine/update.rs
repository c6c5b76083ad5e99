//! An update: time advances, cues and hooks run, and one pass follows.

use super::Engine;
use crate::animation::playback::Sweep;
use crate::store::regions::{CARRIED, LAPPED};
use crate::tables::{
    Bound, Clip, Features, RegionIndex, Span, StateIndex, TableIndex, TableSource, Test,
    TransitionDef,
};
use crate::time::Micros;
use crate::{Hooks, Outcome, Report, Round, Store, TraceEvent};

impl<'a, T: TableSource + 'a, S: Store + ?Sized, H: Hooks<T, S> + ?Sized, const PATH: u8>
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

    pub(super) fn advance_time(&mut self, dt: Micros) {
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
        if self.uses(Features::COOLDOWNS) {
            self.machine.run_down_cooldowns(dt);
        }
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
                if engine.machine.is_carried(region) {
                    engine.machine.set_carried(region, false);
                    engine.machine.mark(region, CARRIED);
                    engine.marked = true;
                }
            },
        );
        if self.uses(Features::TRIGGERS) {
            self.machine.age_triggers(dt, |event| self.hooks.observe(event));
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
    pub(super) fn time_before(&self, region: RegionIndex) -> Micros {
        let now = self.machine.time(region);
        let before = now.saturating_sub(self.dt);
        if now == Micros::MAX { before.max(self.saturated_from) } else { before }
    }

    /// How far this update took the active state of `source` past the `after` of `transition`.
    #[inline(always)]
    pub(super) fn leftover(&mut self, transition: &TransitionDef, source: RegionIndex) -> Micros {
        let after = match transition.tests.of(&self.tables().tests).first() {
            Some(&Test::Time(Bound::After, after)) => after,
            Some(&Test::DataTime(Bound::After, after)) if self.uses(Features::DATA_TIMES) => {
                self.data_time(after)
            }
            None
            | Some(
                Test::Time(..)
                | Test::DataTime(..)
                | Test::ExitTime(_)
                | Test::Holds(_)
                | Test::Cooled(_),
            ) => return 0,
        };
        if self.time_before(source) < after {
            self.machine.time(source).saturating_sub(after)
        } else {
            0
        }
    }

    /// Gives `leftover` to the states that were just entered in `region`, and plays it.
    #[inline(always)]
    pub(super) fn carry(&mut self, region: RegionIndex, leftover: Micros) {
        self.hooks.observe(TraceEvent::Carried(leftover));
        self.marked = true;
        self.out_of_line(|engine| {
            engine.dt = leftover;
            engine.walk_active(
                Span::only(region),
                |engine: &mut Engine<'_, T, S, H, PATH>, state| {
                    let region = engine.tables().state(state).region;
                    engine.machine.set_time(region, leftover);
                    engine.machine.set_carried(region, true);
                },
            );
            if engine.uses(Features::TIMELINES) {
                engine.walk_active(Span::only(region), Engine::play);
            }
        });
    }

    /// Advances the timelines of `state`, and reports the cues that they pass.
    fn play(&mut self, state: StateIndex) {
        if !self.machine.pose(state).is_synced() {
            let region = self.tables().state(state).region;
            let (before, now) = (self.time_before(region), self.machine.time(region));
            self.each_weighted_clip(state, |engine, clip| {
                engine.report_cues(state, engine.tables().animation.sweep(clip, before, now));
            });
        } else if let Some(sweep) = self.machine.advance_phase(state, self.dt) {
            self.report_cues(state, sweep);
        }
    }

    /// Reports the cues at time zero of a state that has just been entered.
    pub(super) fn report_opening_cues(&mut self, state: StateIndex) {
        let report = |engine: &mut Self, clip: Clip| {
            let animation = &engine.tables().animation;
            let cues = animation.timelines[clip.timeline.index()].cues;
            for cue in cues.ids().take_while(|cue| animation.cues[cue.index()].time == 0) {
                let (hooks, handle) = engine.host();
                hooks.cue(cue, state, handle);
            }
        };
        if !self.machine.pose(state).is_synced() {
            self.each_weighted_clip(state, report);
        } else if let Some(leader) = self.machine.leader(state) {
            report(self, leader);
        }
    }

    /// Visits each clip with a weight above 0. Weights are read late: a cue's hook may change inputs.
    #[inline(always)]
    fn each_weighted_clip(&mut self, state: StateIndex, visit: impl Fn(&mut Self, Clip)) {
        let animation = &self.tables().animation;
        let weights = self.machine.weights(self.machine.pose(state));
        for entry in weights.entries.ids() {
            if let Some(clip) = animation.entries[entry.index()].clip
                && animation.weight(weights, entry, |input| self.machine.number(input)) > 0.0
            {
                visit(self, clip);
            }
        }
    }

    fn report_cues(&mut self, state: StateIndex, sweep: Sweep) {
        self.machine.mark_stale();
        if sweep.laps > 0 {
            self.machine.mark(self.tables().state(state).region, LAPPED);
            self.marked = true;
        }
        let animation = &self.tables().animation;
        let cues = animation.timelines[sweep.clip.timeline.index()].cues;
        for cue in sweep.passed(cues, &animation.cues) {
            let (hooks, handle) = self.host();
            hooks.cue(cue, state, handle);
        }
    }
}
