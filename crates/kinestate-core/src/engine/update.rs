//! An update: time advances, cues and hooks run, and one pass follows.

use super::Engine;
use crate::store::regions::CARRIED;
use crate::tables::{Features, RegionIndex, TableSource};
use crate::time::Micros;
use crate::{Hooks, Outcome, Report, Round, Store};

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
        self.machine.advance_smoothing(dt);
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
        if self.uses(Features::TIMELINES.and(Features::CROSSFADES)) {
            self.play_all();
        }
    }

    /// The time that the active state of `region` had before this update.
    #[inline(always)]
    pub(super) fn time_before(&self, region: RegionIndex) -> Micros {
        let now = self.machine.time(region);
        let before = now.saturating_sub(self.dt);
        if now == Micros::MAX { before.max(self.saturated_from) } else { before }
    }
}
