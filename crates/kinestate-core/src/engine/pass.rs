//! A pass over the table: which transition each region takes.

use super::transition::Move;
use super::{Engine, unroll};
use crate::store::regions::FRESH;
use crate::tables::{
    EventIndex, Features, Reenter, RegionIndex, Span, StateDef, StateIndex, TableIndex,
    TableSource, Target, Test, TestIndex, TransitionDef, TransitionIndex,
};
use crate::{Eligibility, Hooks, Store, TraceEvent};

/// The result of visiting a region.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum RegionResult {
    /// It took no transition.
    #[default]
    Nothing,
    /// An `__any__` transition failed only because its target is active, which skips the rest of `__any__`.
    Barred,
    /// It took a transition, or a region inside it did.
    Taken,
    /// It took a transition that changed the state of the region at this depth. Everything deeper was
    /// entered in this round, so visits to deeper regions end.
    Left(u8),
}

/// The event and the active state for which a list of transitions is tested.
#[derive(Clone, Copy)]
struct TransitionOwner {
    event: EventIndex,
    region: RegionIndex,
    /// The region's active state.
    state: StateIndex,
    /// Whether the transitions are those of `__any__`.
    wildcard: bool,
}

impl<'a, T: TableSource + 'a, S: Store + ?Sized, H: Hooks<T, S> + ?Sized, const PATH: u8>
    Engine<'a, T, S, H, PATH>
{
    /// Visits the root's regions. Returns true if any took a transition.
    #[inline(always)]
    pub(super) fn pass(&mut self, event: EventIndex) -> bool {
        self.visit_all(self.tables().roots, 0, event) != RegionResult::Nothing
    }

    /// Runs a pass for `__done__` over the transitions of `state` only.
    pub(super) fn ask_done(&mut self, state: StateIndex) -> bool {
        let &StateDef { transitions, region, .. } = self.tables().state(state);
        let owner = TransitionOwner { event: EventIndex::DONE, region, state, wildcard: false };
        [transitions.interrupts, transitions.plain]
            .into_iter()
            .any(|transitions| self.try_transitions(transitions, owner) != RegionResult::Nothing)
    }

    /// Visits `regions`, which are at `depth`, in order.
    #[inline(always)]
    fn visit_all(
        &mut self,
        regions: Span<RegionIndex>,
        depth: u8,
        event: EventIndex,
    ) -> RegionResult {
        let mut visit = RegionResult::Nothing;
        let left = unroll::find(
            self.source(),
            regions,
            #[inline(always)]
            |region| {
                match self.visit(region, event) {
                    RegionResult::Nothing | RegionResult::Barred => {}
                    RegionResult::Left(outer) if outer < depth => {
                        return Some(RegionResult::Left(outer));
                    }
                    RegionResult::Left(_) | RegionResult::Taken => visit = RegionResult::Taken,
                }
                None
            },
        );
        left.unwrap_or(visit)
    }

    /// Visits a region: its `__any__` interrupts, then its active state, then the rest of `__any__`.
    #[inline(always)]
    fn visit(&mut self, region: RegionIndex, event: EventIndex) -> RegionResult {
        let Some(state) = self.machine.active(region) else { return RegionResult::Nothing };
        if self.marked && self.machine.is_marked(region, FRESH) {
            return RegionResult::Nothing;
        }
        let wildcards = &self.tables().region(region).wildcards;
        let owner = TransitionOwner { event, region, state, wildcard: true };
        let mut barred = false;
        if self.uses(Features::INTERRUPTS) {
            match self.try_transitions(wildcards.interrupts, owner) {
                RegionResult::Nothing => {}
                RegionResult::Barred => barred = true,
                taken @ (RegionResult::Taken | RegionResult::Left(_)) => return taken,
            }
        }
        let visit = unroll::pin(
            self.source(),
            region,
            state,
            #[inline(always)]
            |state| self.visit_state(state, event),
        );
        if visit != RegionResult::Nothing || barred {
            return visit;
        }
        self.try_transitions(wildcards.plain, owner)
    }

    /// Visits an active state: its interrupts, then its regions, then its other transitions.
    #[inline(always)]
    fn visit_state(&mut self, id: StateIndex, event: EventIndex) -> RegionResult {
        let state = self.tables().state(id);
        if const { !unroll::is_unrolled::<T>() } && !state.handled_events.may_hold(event) {
            return RegionResult::Nothing;
        }
        let owner = TransitionOwner { event, region: state.region, state: id, wildcard: false };
        let mut visit = RegionResult::Nothing;
        if self.uses(Features::INTERRUPTS) {
            visit = self.try_transitions(state.transitions.interrupts, owner);
        }
        if self.uses(Features::NESTING)
            && visit == RegionResult::Nothing
            && !state.regions.is_empty()
        {
            let (regions, depth) = (state.regions, state.lineage.len() as u8);
            visit = unroll::descend(
                self.source(),
                #[inline(always)]
                || self.visit_all(regions, depth, event),
            );
        }
        if visit == RegionResult::Nothing {
            self.try_transitions(state.transitions.plain, owner)
        } else {
            visit
        }
    }

    /// Tests `transitions` in order, until one ends the search.
    #[inline(always)]
    fn try_transitions(
        &mut self,
        transitions: Span<TransitionIndex>,
        owner: TransitionOwner,
    ) -> RegionResult {
        let visit = unroll::find(
            self.source(),
            transitions,
            #[inline(always)]
            |transition| {
                if self.tables().transitions[transition.index()].event == owner.event {
                    self.try_transition(transition, owner)
                } else {
                    None
                }
            },
        );
        visit.unwrap_or(RegionResult::Nothing)
    }

    /// Tests one transition, and takes it if it is enabled. Returns `None` if the search goes on.
    #[inline(always)]
    fn try_transition(
        &mut self,
        id: TransitionIndex,
        owner: TransitionOwner,
    ) -> Option<RegionResult> {
        let transition = &self.tables().transitions[id.index()];
        let TransitionOwner { region, state, wildcard, .. } = owner;
        self.asked = true;
        let eligibility = self.eligibility(transition, owner);
        self.hooks.observe(TraceEvent::Asked {
            transition: id,
            state,
            time: self.machine.time(region),
            eligibility,
        });
        match eligibility {
            Eligibility::Enabled => {}
            Eligibility::AlreadyActive if wildcard => return Some(RegionResult::Barred),
            Eligibility::Failed(_)
            | Eligibility::AlreadyActive
            | Eligibility::OnStack
            | Eligibility::NothingToResume => return None,
        }
        let change = match transition.target {
            Target::State(route, _) => Move::To(route),
            Target::Exit if self.uses(Features::FINISHING) => Move::Finish(region),
            Target::Pop => Move::Pop(self.region_to_pop(region)?),
            Target::None | Target::Exit => {
                self.use_triggers(transition);
                self.run_commands(transition.actions);
                return (transition.event != EventIndex::UPDATE).then_some(RegionResult::Taken);
            }
        };
        let region = change.region(self.tables());
        if self.uses(Features::PARALLEL) && self.would_undo_a_move(region) {
            self.hooks.observe(TraceEvent::Dropped(id));
            return Some(RegionResult::Taken);
        }
        self.use_triggers(transition);
        self.transition(change, Some(id));
        let region = self.tables().region(region);
        self.moved_inside = region.owner;
        Some(RegionResult::Left(region.depth))
    }

    /// Whether `transition` is enabled, or else why not.
    #[inline(always)]
    fn eligibility(&mut self, transition: &TransitionDef, owner: TransitionOwner) -> Eligibility {
        let failed = unroll::find(
            self.source(),
            transition.tests,
            #[inline(always)]
            |test| (!self.test_holds(test, owner)).then_some(test),
        );
        if let Some(test) = failed {
            return Eligibility::Failed(test);
        }
        let machine = &self.machine;
        match transition.target {
            // Pushing an active state gives `OnStack`, not `AlreadyActive`, so it never ends `__any__`.
            Target::State(route, _) if self.uses(Features::STACK) && route.push => {
                let stacked = machine.is_active(route.top) || machine.is_suspended(route.top);
                if stacked { Eligibility::OnStack } else { Eligibility::Enabled }
            }
            Target::State(route, reenter) => {
                let may_reenter = match reenter {
                    Reenter::Always => true,
                    Reenter::Never => false,
                    Reenter::IfTriggered => self.uses_a_trigger(transition),
                };
                let barred = !may_reenter && machine.is_active(route.target);
                if barred { Eligibility::AlreadyActive } else { Eligibility::Enabled }
            }
            Target::Pop if self.region_to_pop(owner.region).is_none() => {
                Eligibility::NothingToResume
            }
            Target::Pop | Target::Exit | Target::None => Eligibility::Enabled,
        }
    }

    #[inline(always)]
    fn test_holds(&mut self, test: TestIndex, owner: TransitionOwner) -> bool {
        let TransitionOwner { event, region, state, .. } = owner;
        match self.tables().tests[test.index()] {
            Test::After(after) => self.machine.time(region) >= after,
            Test::Before(before) => self.machine.time(region) < before,
            Test::Reaches(after) => {
                self.time_before(region) < after && after <= self.machine.time(region)
            }
            Test::ExitTime(fraction) => {
                let update_pass = event == EventIndex::UPDATE;
                !self.uses(Features::TIMELINES)
                    || self.machine.is_exit_open(state, fraction, update_pass)
            }
            Test::Holds(steps) => self.evaluate(steps) != 0,
        }
    }

    #[inline(always)]
    fn uses_a_trigger(&self, transition: &TransitionDef) -> bool {
        self.uses(Features::TRIGGERS)
            && transition
                .triggers
                .of(&self.tables().trigger_lists)
                .iter()
                .any(|&input| self.machine.flag(input))
    }

    #[inline(always)]
    fn use_triggers(&mut self, transition: &TransitionDef) {
        if self.uses(Features::TRIGGERS) {
            for &input in transition.triggers.of(&self.tables().trigger_lists) {
                self.machine.use_trigger(input);
            }
        }
    }

    /// The innermost region, from `region` outwards, that has a suspended state.
    #[inline(always)]
    fn region_to_pop(&self, mut region: RegionIndex) -> Option<RegionIndex> {
        if !self.uses(Features::STACK) {
            return None;
        }
        while self.machine.stack_height(region) == 0 {
            region = self.tables().state(self.tables().region(region).owner?).region;
        }
        Some(region)
    }

    /// Whether this round already took a transition inside the active state of `region`.
    ///
    /// Regions are visited in entry order, so only the last transition needs checking.
    #[inline]
    fn would_undo_a_move(&self, region: RegionIndex) -> bool {
        let both = self.machine.active(region).zip(self.moved_inside);
        both.is_some_and(|(leaving, moved)| self.tables().holds(leaving, moved))
    }
}
