//! Cooldowns: each starts when its state is exited, and updates run it down.

use core::ops::{Deref, DerefMut};

use super::machine::RawMachine;
use crate::Store;
use crate::tables::{CooldownIndex, Features, StateIndex, TableIndex, TableSource};
use crate::time::Micros;

impl<T: TableSource, P: Deref<Target: Store>> RawMachine<T, P> {
    /// Every cooldown of the chart.
    #[inline]
    pub fn cooldowns(&self) -> impl Iterator<Item = CooldownIndex> + use<T, P> {
        let len = if self.uses(Features::COOLDOWNS) { self.tables().cooldowns.len() } else { 0 };
        (0..len).map(CooldownIndex::new)
    }

    /// The time that `cooldown` still has to run.
    #[inline]
    pub fn cooldown_left(&self, cooldown: CooldownIndex) -> Micros {
        self.get(self.layout().cooldown, cooldown.index())
    }

    /// How long the cooldown of `state` will still keep transitions out of it.
    #[inline]
    pub fn cooldown_of(&self, state: StateIndex) -> Micros {
        self.tables().cooldown_of(state).map_or(0, |cooldown| self.barred_for(cooldown))
    }

    /// The time that `cooldown` has left, or zero while its state is active.
    #[inline]
    pub(crate) fn barred_for(&self, cooldown: CooldownIndex) -> Micros {
        let state = self.tables().cooldowns[cooldown.index()].state;
        if self.is_active(state) { 0 } else { self.cooldown_left(cooldown) }
    }

    /// Whether `cooldown` stands still, because a state around its own is suspended.
    #[inline]
    fn is_paused(&self, cooldown: CooldownIndex) -> bool {
        let tables = self.tables();
        let state = tables.cooldowns[cooldown.index()].state;
        let lineage = tables.state(state).lineage.of(&tables.lineages);
        self.uses(Features::STACK)
            && lineage.iter().any(|&around| around != state && self.is_suspended(around))
    }
}

impl<T: TableSource, P: DerefMut<Target: Store>> RawMachine<T, P> {
    /// Sets the time that `cooldown` still has to run, up to its whole length.
    #[inline]
    pub fn set_cooldown_left(&mut self, cooldown: CooldownIndex, left: Micros) {
        let whole = self.tables().cooldowns[cooldown.index()].time;
        self.put(self.layout().cooldown, cooldown.index(), left.min(whole));
    }

    /// Runs every cooldown down by `dt`.
    #[inline]
    pub fn run_down_cooldowns(&mut self, dt: Micros) {
        for cooldown in self.cooldowns() {
            let left = self.cooldown_left(cooldown);
            if left > 0 && !self.is_paused(cooldown) {
                self.set_cooldown_left(cooldown, left.saturating_sub(dt));
            }
        }
    }

    /// Starts the cooldown of `state`, which has just been exited.
    #[inline(always)]
    pub(crate) fn start_cooldown(&mut self, state: StateIndex) {
        if self.uses(Features::COOLDOWNS)
            && let Some(cooldown) = self.tables().cooldown_of(state)
        {
            self.set_cooldown_left(cooldown, Micros::MAX);
        }
    }

    #[inline(always)]
    pub(super) fn clear_cooldowns(&mut self) {
        for cooldown in self.cooldowns() {
            self.set_cooldown_left(cooldown, 0);
        }
    }
}
