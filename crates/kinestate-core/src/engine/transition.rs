//! Taking a transition: exit, actions, enter.

use super::Engine;
use super::walk::{Reach, Visitor};
use crate::machine::regions::FRESH;
use crate::tables::{
    FadeId, Features, History, Id, Lists, RegionId, Route, RowId, Source, Span, StateId, Tables,
};
use crate::{Hooks, Note, Round, Store};

/// What a transition does to its region.
#[derive(Clone, Copy)]
#[repr(u8)] // With a tag of its own, the optimiser can follow which it is.
pub(super) enum Move {
    To(Route),
    Finish(RegionId),
    Pop(RegionId),
}

impl Move {
    #[inline(always)]
    pub(super) fn region<L: Lists>(self, tables: &Tables<L>) -> RegionId {
        match self {
            Self::To(route) => tables.state(route.top).region,
            Self::Finish(region) | Self::Pop(region) => region,
        }
    }
}

impl<'a, T: Source + 'a, S: Store + ?Sized, H: Hooks<T, S> + ?Sized, const PATH: u8>
    Engine<'a, T, S, H, PATH>
{
    /// A request, or a restart if `target` is active.
    #[inline]
    pub(super) fn go_unasked(&mut self, target: StateId) {
        let mut top = target;
        while let Some(parent) = self.tables().parent(top)
            && !self.machine.is_active(parent)
        {
            top = parent;
        }
        self.transition(Move::To(Route { top, target, history: History::None, push: false }), None);
    }

    #[inline(always)]
    pub(super) fn transition(&mut self, way: Move, id: Option<RowId>) {
        let tables = self.tables();
        let row = id.map(|id| &tables.rows[id.index()]);
        let region = way.region(tables);
        let left = self.machine.active(region);
        let target = match way {
            Move::To(route) => Some(route.target),
            Move::Finish(_) => None,
            Move::Pop(_) => self.machine.stack(region).next_back(),
        };
        self.hooks.observe(Note::Moving {
            row: id,
            region,
            left,
            time: self.machine.time(region),
            target,
        });
        (self.moment.source, self.moment.target) = (left, target);
        if self.uses(Features::PROPERTIES) {
            self.hand_over_properties(way, row.and_then(|row| row.fade));
        }

        match way {
            Move::To(route) if self.uses(Features::STACK) && route.push => self.suspend(region),
            _ => {
                let keeps_stack = match way {
                    Move::To(route) => left == Some(route.top),
                    Move::Finish(_) => false,
                    Move::Pop(_) => true,
                };
                self.exit(region, !keeps_stack);
            }
        }
        self.run_commands(row.map_or(Span::EMPTY, |row| row.actions));
        match way {
            Move::To(route) => self.enter(route.top, route.target, route.history),
            Move::Finish(_) if self.uses(Features::FINISHING) => self.finish(region),
            Move::Pop(_) if self.uses(Features::STACK) => self.resume(region),
            _ => {}
        }
        (self.moment.source, self.moment.target) = (None, None);
    }

    /// Exits the active state of `region`, and with `unwind` the suspended ones too.
    #[inline(always)]
    pub(super) fn exit(&mut self, region: RegionId, unwind: bool) {
        let reach = if unwind && self.uses(Features::STACK) { Reach::Stack } else { Reach::Inside };
        // States count as active until the last exit hook has run, so this takes two walks.
        self.walk_out(
            region,
            reach,
            #[inline(always)]
            |engine: &mut Self, state| {
                let (hooks, handle) = engine.host();
                hooks.exit(state, handle);
                engine.run_commands(engine.tables().state(state).on_exit);
            },
        );
        self.walk_out(
            region,
            reach,
            #[inline(always)]
            |engine: &mut Self, state| {
                let machine = &mut engine.machine;
                let region = machine.tables().state(state).region;
                if !machine.uses(Features::STACK) || machine.is_active(state) {
                    machine.vacate(region);
                    machine.set_previous(region, Some(state));
                    return;
                }
                machine.discard_top(region);
                if machine.tables().parent(state).is_some_and(|parent| !machine.is_active(parent)) {
                    machine.set_previous(region, Some(state));
                }
            },
        );
    }

    #[inline(always)]
    pub(super) fn enter(&mut self, top: StateId, target: StateId, history: History) {
        self.walk_in(
            top,
            target,
            history,
            #[inline(always)]
            |engine: &mut Self, id| {
                let state = engine.tables().state(id);
                engine.machine.occupy(state.region, id);
                engine.mark_if_fresh(state.region);
                let (hooks, handle) = engine.host();
                hooks.enter(id, handle);
                engine.run_commands(state.on_enter);
                if engine.uses(Features::TIMELINES) {
                    engine.report_opening_cues(id);
                }
            },
        );
    }

    fn suspend(&mut self, region: RegionId) {
        let Some(left) = self.machine.active(region) else { return };
        self.walk_out(region, Reach::Active, |engine: &mut Self, state| {
            let (hooks, handle) = engine.host();
            hooks.suspend(state, handle);
        });
        self.walk_out(region, Reach::Active, |engine: &mut Self, state| {
            engine.machine.shelve(engine.tables().state(state).region);
        });
        self.machine.set_previous(region, Some(left));
    }

    fn resume(&mut self, region: RegionId) {
        self.walk_resumed(region, |engine: &mut Self, state| {
            let region = engine.tables().state(state).region;
            engine.machine.unshelve(region);
            engine.mark_if_fresh(region);
            let (hooks, handle) = engine.host();
            hooks.resume(state, handle);
        });
    }

    #[inline]
    fn finish(&mut self, region: RegionId) {
        self.machine.set_history(region, None);
        if let Some(owner) = self.tables().region(region).owner
            && self.is_done(owner)
        {
            self.chain.push(Round::Done(owner));
        }
    }

    #[inline(always)]
    fn mark_if_fresh(&mut self, region: RegionId) {
        if self.before_pass {
            self.machine.mark(region, FRESH);
        }
    }

    /// Starts the fades of a transition that is about to begin, and updates held values.
    #[inline(never)]
    fn hand_over_properties(&mut self, way: Move, fade: Option<FadeId>) {
        let region = way.region(self.tables());
        self.walk_out(region, Reach::Active, |engine: &mut Self, state| {
            engine.machine.tag_properties(state, false);
        });
        self.walk_arriving(way, |engine: &mut Self, state| {
            engine.machine.tag_properties(state, true)
        });
        let hand_over = move |engine: &mut Self, state| {
            engine.machine.hand_over(state, region, fade, |note| engine.hooks.observe(note))
        };
        self.walk_out(region, Reach::Active, hand_over);
        self.walk_arriving(way, hand_over);
    }

    /// The states that a transition will enter or resume.
    #[inline(always)]
    fn walk_arriving(&mut self, way: Move, visit: impl Visitor<Self>) {
        match way {
            Move::To(route) => self.walk_in(route.top, route.target, route.history, visit),
            Move::Pop(region) if self.uses(Features::STACK) => self.walk_resumed(region, visit),
            _ => {}
        }
    }
}
