//! The orders in which states are entered, updated and left.
//!
//! A walk itself changes nothing, so a transition can preview the states that it will touch.

use super::{Engine, unroll};
use crate::tables::{Features, History, RegionIndex, Span, StateIndex, TableSource};
use crate::{Hooks, Store};

/// What a walk does at each state.
pub(super) trait Visitor<E>: Fn(&mut E, StateIndex) + Copy {}

impl<E, F: Fn(&mut E, StateIndex) + Copy> Visitor<E> for F {}

/// Which of a region's states an exit-order walk visits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WalkExtent {
    /// Active states only.
    Active,
    /// The active state with all that is active or suspended inside it.
    Inside,
    /// As `Inside`, and then the same for each suspended state, latest first.
    Stack,
}

impl<'a, T: TableSource + 'a, S: Store + ?Sized, H: Hooks<T, S> + ?Sized, const PATH: u8>
    Engine<'a, T, S, H, PATH>
{
    /// Visits the states entered from `state` down to `target` and below, in entry order.
    #[cfg_attr(not(feature = "_small"), inline(always))]
    pub(super) fn walk_in(
        &mut self,
        state: StateIndex,
        target: StateIndex,
        history: History,
        visit: impl Visitor<Self>,
    ) {
        if !self.uses(Features::NESTING) || (state == target && history == History::None) {
            return self.walk_initial(state, visit);
        }
        visit(self, state);
        unroll::descend(
            self.source(),
            #[inline(always)]
            || self.walk_in_regions(state, target, history, visit),
        );
    }

    /// Visits `state`, and initial states all the way down.
    #[cfg_attr(not(feature = "_small"), inline(always))]
    fn walk_initial(&mut self, state: StateIndex, visit: impl Visitor<Self>) {
        let source = self.source();
        visit(self, state);
        let inner = self.tables().state(state).regions;
        if self.uses(Features::NESTING) && !inner.is_empty() {
            unroll::descend(
                source,
                #[inline(always)]
                || {
                    unroll::each(
                        source,
                        inner,
                        #[inline(always)]
                        |region| {
                            self.walk_initial(self.tables().region(region).initial, visit);
                        },
                    );
                },
            );
        }
    }

    #[inline(always)]
    fn walk_in_regions(
        &mut self,
        state: StateIndex,
        target: StateIndex,
        history: History,
        visit: impl Visitor<Self>,
    ) {
        let (source, tables) = (self.source(), self.tables());
        let recalls = self.uses(Features::HISTORY) && history != History::None && state == target;
        unroll::each(
            source,
            tables.state(state).regions,
            #[inline(always)]
            |region| {
                let remembered = if recalls { self.machine.history(region) } else { None };
                let initial = self.tables().region(region).initial;
                let (child, target, history) =
                    match (self.tables().holder(region, target), remembered) {
                        (Some(holder), _) => (holder, target, history),
                        (_, Some(child)) => match history {
                            History::Deep => (child, child, history),
                            History::None | History::Shallow => (child, child, History::None),
                        },
                        (_, None) => (initial, initial, History::None),
                    };
                unroll::pin(
                    source,
                    region,
                    child,
                    #[inline(always)]
                    |child| {
                        self.walk_in(child, target, history, visit);
                    },
                );
            },
        );
    }

    /// Visits the states that popping `region` resumes, in entry order.
    pub(super) fn walk_resumed(&mut self, region: RegionIndex, visit: impl Visitor<Self>) {
        let Some(state) = self.machine.stack(region).next_back() else { return };
        visit(self, state);
        for inner in self.tables().state(state).regions.ids() {
            self.walk_resumed(inner, visit);
        }
    }

    /// Visits the active states of `regions` and their active descendants, in entry order.
    #[cfg_attr(not(feature = "_small"), inline(always))]
    pub(super) fn walk_active(&mut self, regions: Span<RegionIndex>, visit: impl Visitor<Self>) {
        let source = self.source();
        unroll::each(
            source,
            regions,
            #[inline(always)]
            |region| {
                let Some(state) = self.machine.active(region) else { return };
                unroll::pin(
                    source,
                    region,
                    state,
                    #[inline(always)]
                    |state| {
                        visit(self, state);
                        if self.uses(Features::NESTING)
                            && let inner = self.tables().state(state).regions
                            && !inner.is_empty()
                        {
                            unroll::descend(
                                source,
                                #[inline(always)]
                                || self.walk_active(inner, visit),
                            );
                        }
                    },
                );
            },
        );
    }

    /// Visits the states of `region` in exit order: inner first, later regions first.
    #[cfg_attr(not(feature = "_small"), inline(always))]
    pub(super) fn walk_out(
        &mut self,
        region: RegionIndex,
        extent: WalkExtent,
        visit: impl Visitor<Self>,
    ) {
        if let Some(state) = self.machine.active(region) {
            self.walk_out_of(region, state, extent, visit);
        }
        if self.uses(Features::STACK)
            && extent == WalkExtent::Stack
            && self.machine.stack_height(region) > 0
        {
            self.walk_out_of_stack(region, visit);
        }
    }

    fn walk_out_of_stack(&mut self, region: RegionIndex, visit: impl Visitor<Self>) {
        for level in (0..self.machine.stack_height(region)).rev() {
            if let Some(state) = self.machine.stacked(region, level) {
                self.walk_out_of(region, state, WalkExtent::Stack, visit);
            }
        }
    }

    #[cfg_attr(not(feature = "_small"), inline(always))]
    fn walk_out_of(
        &mut self,
        region: RegionIndex,
        state: StateIndex,
        extent: WalkExtent,
        visit: impl Visitor<Self>,
    ) {
        unroll::pin(
            self.source(),
            region,
            state,
            #[inline(always)]
            |state| {
                let inner = self.tables().state(state).regions;
                if self.uses(Features::NESTING) && !inner.is_empty() {
                    let extent =
                        if extent == WalkExtent::Active { extent } else { WalkExtent::Stack };
                    unroll::descend(
                        self.source(),
                        #[inline(always)]
                        || self.walk_out_regions(inner, extent, visit),
                    );
                }
                visit(self, state);
            },
        );
    }

    #[inline(always)]
    fn walk_out_regions(
        &mut self,
        regions: Span<RegionIndex>,
        extent: WalkExtent,
        visit: impl Visitor<Self>,
    ) {
        unroll::each_backwards(
            self.source(),
            regions,
            #[inline(always)]
            |region| self.walk_out(region, extent, visit),
        );
    }
}
