//! Which states are active and suspended, and for how long.
//!
//! A region has an active state only while its owner is active. Suspending a state moves it, and
//! every active state inside it, onto the stack of its own region. So "active" is one comparison.

use core::iter::successors;
use core::ops::{Deref, DerefMut};

use super::Machine;
use crate::layout::Array;
use crate::tables::{Features, Id, RegionId, Source, Span, StateId};
use crate::time::Micros;
use crate::{Occupant, Store};

/// The region's active state was entered or resumed during this update.
pub(crate) const FRESH: u8 = 1;
/// This update took the region's active state past the end of a lap.
pub(crate) const LAPPED: u8 = 2;

impl<T: Source, P: Deref<Target: Store>> Machine<T, P> {
    /// The active state of `region`.
    #[inline(always)]
    pub fn active(&self, region: RegionId) -> Option<StateId> {
        self.state_in(self.layout().active, region.index())
    }

    /// The state that `region` left last.
    #[inline]
    pub fn previous(&self, region: RegionId) -> Option<StateId> {
        self.state_in(self.layout().previous, region.index())
    }

    /// Whether `state` is active. A suspended state is not.
    #[inline(always)]
    pub fn is_active(&self, state: StateId) -> bool {
        self.active(self.tables().state(state).region) == Some(state)
    }

    /// Whether `state` waits on its region's stack.
    #[inline]
    pub fn is_suspended(&self, state: StateId) -> bool {
        self.slot_of(state).is_some()
    }

    /// The time in `state`, if it is active or suspended.
    #[inline]
    pub fn time_in(&self, state: StateId) -> Option<Micros> {
        if self.is_active(state) {
            return Some(self.time(self.tables().state(state).region));
        }
        self.slot_of(state).map(|slot| self.get(self.layout().slot_time, slot))
    }

    /// The time in the active state of `region`, or zero.
    #[inline(always)]
    pub fn time(&self, region: RegionId) -> Micros {
        self.get(self.layout().time, region.index())
    }

    /// Whether it is running and every one of the root's regions has finished.
    pub fn is_finished(&self) -> bool {
        self.is_running() && self.first_active(self.tables().roots).is_none()
    }

    /// The active states, in entry order.
    pub fn active_states(self) -> impl Iterator<Item = StateId> {
        let first = self.first_active(self.tables().roots);
        successors(first, move |&state| self.next_active(state))
    }

    /// The suspended states of `region`, bottom first.
    #[inline]
    pub fn stack(&self, region: RegionId) -> impl DoubleEndedIterator<Item = StateId> {
        self.slots(region).filter_map(|slot| self.state_in(self.layout().slot_state, slot))
    }

    /// The suspended states: each stack bottom first, and a state before those inside it.
    pub fn suspended_states(self) -> impl Iterator<Item = StateId> {
        let mut last = None;
        let occupants = core::iter::from_fn(move || {
            last = self.next_occupant(last);
            last.map(|state| (state, self.is_active(state)))
        });
        occupants.fuse().filter_map(|(state, active)| (!active).then_some(state))
    }

    /// The active or suspended state that follows `last`, or the first.
    fn next_occupant(&self, last: Option<StateId>) -> Option<StateId> {
        let occupants = |region| self.stack(region).chain(self.active(region));
        let first_in = |regions: Span<RegionId>| regions.ids().find_map(|r| occupants(r).next());
        let Some(last) = last else { return first_in(self.tables().roots) };
        let tables = self.tables();
        first_in(tables.state(last).regions).or_else(|| {
            successors(Some(last), |&state| tables.parent(state)).find_map(|state| {
                let region = tables.state(state).region;
                let above = occupants(region).skip_while(|&other| other != state).nth(1);
                above.or_else(|| first_in(self.regions_after(region)))
            })
        })
    }

    #[inline(always)]
    pub(crate) fn first_active(&self, regions: Span<RegionId>) -> Option<StateId> {
        regions.ids().find_map(|region| self.active(region))
    }

    /// The active state that follows `state` in entry order.
    fn next_active(&self, state: StateId) -> Option<StateId> {
        let tables = self.tables();
        self.first_active(tables.state(state).regions).or_else(|| {
            successors(Some(state), |&state| tables.parent(state))
                .find_map(|state| self.first_active(self.regions_after(tables.state(state).region)))
        })
    }

    /// The later regions of the same owner.
    fn regions_after(&self, region: RegionId) -> Span<RegionId> {
        let tables = self.tables();
        let all =
            tables.region(region).owner.map_or(tables.roots, |owner| tables.state(owner).regions);
        Span::new(u32::from(region.0) + 1, all.end)
    }

    /// The state that `history` would enter in `region`.
    #[inline]
    pub fn history(&self, region: RegionId) -> Option<StateId> {
        self.uses(Features::HISTORY)
            .then(|| self.state_in(self.layout().history, region.index()))
            .flatten()
    }

    /// The shared phase of the 1D blend that is active in `region`.
    #[inline]
    pub fn phase(&self, region: RegionId) -> u32 {
        if self.uses(Features::PHASES) { self.get(self.layout().phase, region.index()) } else { 0 }
    }

    #[inline(always)]
    pub(crate) fn is_marked(&self, region: RegionId, mark: u8) -> bool {
        self.get(self.layout().marks, region.index()) & mark != 0
    }

    #[inline(always)]
    pub(crate) fn stack_height(&self, region: RegionId) -> usize {
        if !self.uses(Features::STACK) {
            return 0;
        }
        self.get(self.layout().stack_height, region.index()).into()
    }

    /// The suspended state at `level` of `region`'s stack.
    #[inline]
    pub(crate) fn stacked(&self, region: RegionId, level: usize) -> Option<StateId> {
        self.state_in(self.layout().slot_state, self.slots(region).start + level)
    }

    /// The slots that `region`'s stack fills.
    #[inline(always)]
    pub(super) fn slots(&self, region: RegionId) -> core::ops::Range<usize> {
        let bottom = self.tables().region(region).slots.start as usize;
        bottom..bottom + self.stack_height(region)
    }

    pub(super) fn slot(&self, slot: usize) -> Option<Occupant> {
        let layout = self.layout();
        let phase = if self.uses(Features::PHASES) { self.get(layout.slot_phase, slot) } else { 0 };
        Some(Occupant {
            state: self.state_in(layout.slot_state, slot)?,
            time: self.get(layout.slot_time, slot),
            phase,
        })
    }

    #[inline]
    fn slot_of(&self, state: StateId) -> Option<usize> {
        let mut slots = self.slots(self.tables().state(state).region);
        slots.find(|&slot| self.state_in(self.layout().slot_state, slot) == Some(state))
    }

    #[inline(always)]
    fn state_in(&self, array: Array<u16>, index: usize) -> Option<StateId> {
        self.get(array, index).checked_sub(1).map(StateId)
    }
}

impl<T: Source, P: DerefMut<Target: Store>> Machine<T, P> {
    /// Makes `state` the active one of its region, which has none and so is at time zero.
    #[inline(always)]
    pub(crate) fn occupy(&mut self, region: RegionId, state: StateId) {
        self.put_state(self.layout().active, region.index(), Some(state));
        // History is the bottom of the stack when the region is next exited. That is known from
        // here on, so a transition can tell what it will enter before it has exited anything.
        if self.stack_height(region) == 0 {
            self.set_history(region, Some(state));
        }
    }

    /// Leaves `region` with no active state.
    #[inline(always)]
    pub(crate) fn vacate(&mut self, region: RegionId) {
        self.put_state(self.layout().active, region.index(), None);
        self.set_time(region, 0);
        self.set_phase(region, 0);
        self.clear_marks(region);
    }

    /// Moves the active state of `region` onto its stack.
    pub(crate) fn shelve(&mut self, region: RegionId) {
        let slot = self.slots(region).end;
        self.fill_slot(slot, self.active(region), self.time(region), self.phase(region));
        self.set_stack_height(region, self.stack_height(region) + 1);
        self.vacate(region);
    }

    /// Makes the top of `region`'s stack its active state again.
    pub(crate) fn unshelve(&mut self, region: RegionId) {
        let layout = self.tables().layout;
        let slot = self.slots(region).end - 1;
        self.put(layout.active, region.index(), self.get(layout.slot_state, slot));
        self.set_time(region, self.get(layout.slot_time, slot));
        if self.uses(Features::PHASES) {
            self.set_phase(region, self.get(layout.slot_phase, slot));
        }
        self.discard_top(region);
    }

    /// Forgets the top of `region`'s stack.
    pub(crate) fn discard_top(&mut self, region: RegionId) {
        self.fill_slot(self.slots(region).end - 1, None, 0, 0);
        self.set_stack_height(region, self.stack_height(region) - 1);
    }

    #[inline(always)]
    pub(crate) fn set_previous(&mut self, region: RegionId, state: Option<StateId>) {
        self.put_state(self.layout().previous, region.index(), state);
    }

    #[inline(always)]
    pub(crate) fn set_history(&mut self, region: RegionId, state: Option<StateId>) {
        if self.uses(Features::HISTORY) {
            self.put_state(self.layout().history, region.index(), state);
        }
    }

    #[inline(always)]
    pub(crate) fn set_time(&mut self, region: RegionId, time: Micros) {
        self.put(self.layout().time, region.index(), time);
    }

    #[inline(always)]
    pub(crate) fn set_phase(&mut self, region: RegionId, phase: u32) {
        if self.uses(Features::PHASES) {
            self.put(self.layout().phase, region.index(), phase);
        }
    }

    #[inline(always)]
    pub(crate) fn mark(&mut self, region: RegionId, mark: u8) {
        self.put(self.layout().marks, region.index(), mark);
    }

    #[inline(always)]
    pub(crate) fn clear_marks(&mut self, region: RegionId) {
        self.mark(region, 0);
    }

    pub(super) fn clear_regions(&mut self) {
        for region in (0..self.tables().regions.len()).map(RegionId::new) {
            while self.stack_height(region) > 0 {
                self.discard_top(region);
            }
            self.vacate(region);
            self.set_previous(region, None);
            self.set_history(region, None);
        }
    }

    fn fill_slot(&mut self, slot: usize, state: Option<StateId>, time: Micros, phase: u32) {
        self.put_state(self.layout().slot_state, slot, state);
        self.put(self.layout().slot_time, slot, time);
        if self.uses(Features::PHASES) {
            self.put(self.layout().slot_phase, slot, phase);
        }
    }

    fn set_stack_height(&mut self, region: RegionId, height: usize) {
        self.put(self.layout().stack_height, region.index(), height as u16);
    }

    #[inline(always)]
    fn put_state(&mut self, array: Array<u16>, index: usize, state: Option<StateId>) {
        self.put(array, index, state.map_or(0, |state| state.0 + 1));
    }
}
