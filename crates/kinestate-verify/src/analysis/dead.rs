//! The transitions that can never be taken, however the game drives the machine.

use std::collections::HashMap;
use std::iter::successors;

use kinestate_core::tables::{
    EventIndex, Features, Reenter, Span, TableIndex, Target, TransitionIndex,
};

use super::Analysis;
use super::assumptions::Assumptions;
use super::formula::Atom;

/// In a long list, only this many at each end are tried as rivals, which keeps the cost linear.
const RIVALS: usize = 24;

/// Why a transition is never taken.
#[derive(Debug)]
pub(crate) enum DeadReason {
    /// Its tests cannot all hold.
    Impossible,
    /// Whenever its tests hold, its target is active and it may not re-enter.
    TargetActive,
    /// Whenever its tests hold, the state that it pushes is active.
    PushesActive,
    /// It targets `__pop__`, but nothing is pushed in its region or one that encloses it.
    NothingPushed,
    /// It is on `__done__`, which its source never gets.
    NeverDone,
    /// Whenever its tests hold, one of these is taken first.
    Shadowed(Vec<TransitionIndex>),
}

impl Analysis<'_> {
    pub(super) fn find_dead_transitions(&self) -> Vec<Option<DeadReason>> {
        let mut dead: Vec<_> =
            self.transitions().map(|transition| self.dead_by_itself(transition)).collect();
        let mut lists: HashMap<(Span<TransitionIndex>, EventIndex), Vec<TransitionIndex>> =
            HashMap::new();
        let of_states = self.tables.states.iter().map(|state| state.transitions);
        for transitions in
            of_states.chain(self.tables.regions.iter().map(|region| region.wildcards))
        {
            for list in [transitions.interrupts, transitions.plain] {
                for transition in list.ids() {
                    lists
                        .entry((list, self.transition(transition).event))
                        .or_default()
                        .push(transition);
                }
            }
        }
        // A running count of the update transitions that only run actions. They do not end the
        // pass, so they can change an input between two other transitions.
        let mut acting = vec![0];
        acting.extend(self.transitions().scan(0, |count, transition| {
            *count += usize::from(self.only_acts(transition));
            Some(*count)
        }));
        for transition in self.transitions() {
            if dead[transition.index()].is_none() {
                dead[transition.index()] =
                    self.shadow(transition, &self.rivals(transition, &lists, &acting));
            }
        }
        dead
    }

    fn dead_by_itself(&self, id: TransitionIndex) -> Option<DeadReason> {
        let (transition, origin, tables) = (self.transition(id), self.origin(id), self.tables);
        if !self.may_hold(id, |assumptions| assumptions.passes(id)) {
            return Some(DeadReason::Impossible);
        }
        let can_finish = |state| {
            let regions = tables.state(state).regions;
            !regions.is_empty() && regions.ids().all(|region| self.can_finish[region.index()])
        };
        if transition.event == EventIndex::DONE && !origin.state.is_some_and(can_finish) {
            return Some(DeadReason::NeverDone);
        }
        let outwards = |&region: &_| Some(tables.state(tables.region(region).owner?).region);
        match transition.target {
            Target::Pop => successors(Some(origin.region), outwards)
                .all(|region| !self.has_pushes[region.index()])
                .then_some(DeadReason::NothingPushed),
            Target::State(route, _)
                if !self.may_hold(id, |assumptions| self.may_be_enabled(id, assumptions)) =>
            {
                Some(if route.push { DeadReason::PushesActive } else { DeadReason::TargetActive })
            }
            Target::State(..) | Target::Exit | Target::None => None,
        }
    }

    /// Whether `transition` is enabled in `assumptions`, as far as that does not depend on a stack.
    pub(crate) fn may_be_enabled(
        &self,
        transition: TransitionIndex,
        assumptions: &mut Assumptions<'_>,
    ) -> bool {
        assumptions.passes(transition)
            && match self.transition(transition).target {
                Target::State(route, _) if route.push => {
                    !assumptions.answer(Atom::Active(route.top))
                }
                Target::State(_, Reenter::IfTriggered)
                    if assumptions.uses_a_trigger(transition) =>
                {
                    true
                }
                Target::State(route, Reenter::Never | Reenter::IfTriggered) => {
                    !assumptions.answer(Atom::Active(route.target))
                }
                Target::State(_, Reenter::Always) | Target::Exit | Target::Pop | Target::None => {
                    true
                }
            }
    }

    fn shadow(
        &self,
        transition: TransitionIndex,
        rivals: &[TransitionIndex],
    ) -> Option<DeadReason> {
        let can_win = |rivals: &[TransitionIndex]| {
            self.may_hold(transition, |assumptions| {
                self.may_be_enabled(transition, assumptions)
                    && !rivals.iter().any(|&rival| self.keeps_from(rival, transition, assumptions))
            })
        };
        if rivals.is_empty() || can_win(rivals) {
            return None;
        }
        let mut needed = rivals.to_vec();
        for index in (0..needed.len()).rev() {
            let rival = needed.remove(index);
            if can_win(&needed) {
                needed.insert(index, rival);
            }
        }
        Some(DeadReason::Shadowed(needed))
    }

    /// True if `rival` certainly keeps the engine from asking `transition`, which would be enabled.
    fn keeps_from(
        &self,
        rival: TransitionIndex,
        transition: TransitionIndex,
        assumptions: &mut Assumptions<'_>,
    ) -> bool {
        let [theirs, ours] = [rival, transition].map(|transition| self.origin(transition));
        let same_wildcard =
            theirs.state.is_none() && ours.state.is_none() && theirs.region == ours.region;
        match (self.transition(rival).target, self.transition(transition).target) {
            (Target::Pop, Target::Pop) => theirs.region == ours.region && assumptions.passes(rival),
            (Target::Pop, _) => false,
            (Target::State(first, _), second) if first.push => {
                matches!(second, Target::State(second, _) if second.push && second.top == first.top)
                    && assumptions.passes(rival)
            }
            (Target::None, _) if self.transition(rival).event == EventIndex::UPDATE => false,
            // An `__any__` transition ends its list even if it fails because it may not re-enter.
            (Target::State(..) | Target::Exit | Target::None, _) if same_wildcard => {
                assumptions.passes(rival)
            }
            (Target::State(..) | Target::Exit | Target::None, _) => {
                self.may_be_enabled(rival, assumptions)
            }
        }
    }

    /// Transitions that are always asked before `transition`, with the same inputs and times.
    fn rivals(
        &self,
        transition: TransitionIndex,
        lists: &HashMap<(Span<TransitionIndex>, EventIndex), Vec<TransitionIndex>>,
        acting: &[usize],
    ) -> Vec<TransitionIndex> {
        let (tables, origin, event) =
            (self.tables, self.origin(transition), self.transition(transition).event);
        let wildcards = |region| tables.region(region).wildcards;
        let own =
            origin.state.map_or(wildcards(origin.region), |state| tables.state(state).transitions);
        let mut before = Vec::new();
        // `__done__` goes to its state's own transitions alone.
        if event != EventIndex::DONE {
            for &outer in
                tables.region(origin.region).owner.map_or(&[][..], |owner| self.lineage(owner))
            {
                let outer = tables.state(outer);
                before.extend([wildcards(outer.region).interrupts, outer.transitions.interrupts]);
            }
            before.extend(origin.state.map(|_| wildcards(origin.region).interrupts));
        }
        before.push(own.interrupts);
        before.extend(own.plain.contains(transition).then_some(own.plain));

        let anything_acts = event == EventIndex::UPDATE && acting[acting.len() - 1] > 0;
        // Once a draw has begun, its later transitions are asked whatever lies between them.
        let first_of_draw =
            self.draw_of(transition).next().filter(|_| self.transition(transition).has_chance);
        let mut rivals = Vec::new();
        for span in before {
            let mut list = lists.get(&(span, event)).map_or(&[][..], Vec::as_slice);
            if span.contains(transition) {
                list = &list
                    [..list.partition_point(|&other| other < first_of_draw.unwrap_or(transition))];
            }
            let (first, rest) = list.split_at(list.len().min(RIVALS));
            let sees_the_same = |&&rival: &&TransitionIndex| {
                let outer = self.origin(rival).region != origin.region;
                let disturbed = if span.contains(transition) {
                    event == EventIndex::UPDATE
                        && acting[transition.index()] > acting[rival.index()]
                } else {
                    anything_acts || (outer && tables.features.has(Features::PARALLEL))
                };
                let differs = |atom| match atom {
                    Atom::After(_) | Atom::WasBefore(_) | Atom::Open(_) => outer,
                    Atom::AfterData(_) | Atom::Cooled(_) | Atom::Unknown => true,
                    Atom::AtLeast(..) | Atom::Flag(_) | Atom::Active(_) | Atom::Guard(_) => {
                        disturbed
                    }
                };
                !(outer || disturbed) || !self.formulas.atoms(self.transition(rival)).any(differs)
            };
            rivals.extend(
                first
                    .iter()
                    .chain(&rest[rest.len().saturating_sub(RIVALS)..])
                    .filter(sees_the_same),
            );
        }
        rivals
    }

    fn only_acts(&self, transition: TransitionIndex) -> bool {
        let transition = self.transition(transition);
        transition.event == EventIndex::UPDATE
            && transition.target == Target::None
            && !transition.actions.is_empty()
    }
}
