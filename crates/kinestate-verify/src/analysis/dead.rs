//! The rows that can never be taken, however the game drives the machine.

use std::collections::HashMap;
use std::iter::successors;

use kinestate_core::tables::{EventId, Features, Id, Reenter, RowId, Span, Target};

use super::situation::Situation;
use super::{Atom, Model};

/// How many rows at each end of a long list are tried as the ones that shadow a later row.
const RIVALS: usize = 24;

/// Why a row is never taken.
#[derive(Debug)]
pub(crate) enum Dead {
    /// Its tests cannot all hold.
    Impossible,
    /// When they do, its target is active and it may not re-enter.
    TargetActive,
    /// When they do, the state that it pushes is active.
    PushesActive,
    /// It pops, and nothing is pushed around it.
    NothingPushed,
    /// It is on `__done__`, which its source never gets.
    NeverDone,
    /// When they do, one of these has won.
    Shadowed(Vec<RowId>),
}

impl Model<'_> {
    pub(super) fn find_dead_rows(&self) -> Vec<Option<Dead>> {
        let mut dead: Vec<_> = self.rows().map(|row| self.dead_by_itself(row)).collect();
        let mut lists: HashMap<(Span<RowId>, EventId), Vec<RowId>> = HashMap::new();
        let of_states = self.tables.states.iter().map(|state| state.rows);
        for rows in of_states.chain(self.tables.regions.iter().map(|region| region.wildcards)) {
            for list in [rows.interrupts, rows.plain] {
                list.ids().for_each(|row| {
                    lists.entry((list, self.row(row).event)).or_default().push(row)
                });
            }
        }
        // How many rows before each act in an update and let the search go on.
        let mut acting = vec![0];
        acting.extend(self.rows().scan(0, |count, row| {
            *count += usize::from(self.only_acts(row));
            Some(*count)
        }));
        for row in self.rows() {
            if dead[row.index()].is_none() {
                dead[row.index()] = self.shadow(row, &self.rivals(row, &lists, &acting));
            }
        }
        dead
    }

    fn dead_by_itself(&self, id: RowId) -> Option<Dead> {
        let (row, origin, tables) = (self.row(id), self.origin(id), self.tables);
        if !self.may_hold(id, |situation| situation.passes(id)) {
            return Some(Dead::Impossible);
        }
        let can_finish = |state| {
            let regions = tables.state(state).regions;
            !regions.is_empty() && regions.ids().all(|region| self.finishes[region.index()])
        };
        if row.event == EventId::DONE && !origin.state.is_some_and(can_finish) {
            return Some(Dead::NeverDone);
        }
        let outwards = |&region: &_| Some(tables.state(tables.region(region).owner?).region);
        match row.target {
            Target::Pop => successors(Some(origin.region), outwards)
                .all(|region| !self.stacks[region.index()])
                .then_some(Dead::NothingPushed),
            Target::State(route, _)
                if !self.may_hold(id, |situation| self.may_be_enabled(id, situation)) =>
            {
                Some(if route.push { Dead::PushesActive } else { Dead::TargetActive })
            }
            _ => None,
        }
    }

    /// Whether `row` is enabled in `situation`, as far as that does not depend on a stack.
    pub(crate) fn may_be_enabled(&self, row: RowId, situation: &mut Situation<'_>) -> bool {
        situation.passes(row)
            && match self.row(row).target {
                Target::State(route, _) if route.push => !situation.answer(Atom::Active(route.top)),
                Target::State(_, Reenter::IfTriggered) if situation.uses_a_trigger(row) => true,
                Target::State(route, Reenter::Never | Reenter::IfTriggered) => {
                    !situation.answer(Atom::Active(route.target))
                }
                _ => true,
            }
    }

    fn shadow(&self, row: RowId, rivals: &[RowId]) -> Option<Dead> {
        let can_win = |rivals: &[RowId]| {
            self.may_hold(row, |situation| {
                self.may_be_enabled(row, situation)
                    && !rivals.iter().any(|&rival| self.keeps_from(rival, row, situation))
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
        Some(Dead::Shadowed(needed))
    }

    /// Whether `rival` surely ends the search before `row`, which would be enabled.
    fn keeps_from(&self, rival: RowId, row: RowId, situation: &mut Situation<'_>) -> bool {
        let [theirs, ours] = [rival, row].map(|row| self.origin(row));
        let same_wildcard =
            theirs.state.is_none() && ours.state.is_none() && theirs.region == ours.region;
        match (self.row(rival).target, self.row(row).target) {
            (Target::Pop, Target::Pop) => theirs.region == ours.region && situation.passes(rival),
            (Target::Pop, _) => false,
            (Target::State(first, _), second) if first.push => {
                matches!(second, Target::State(second, _) if second.push && second.top == first.top)
                    && situation.passes(rival)
            }
            (Target::None, _) if self.row(rival).event == EventId::UPDATE => false,
            // One that fails only because it may not re-enter ends its list too.
            _ if same_wildcard => situation.passes(rival),
            _ => self.may_be_enabled(rival, situation),
        }
    }

    /// Rows that are always asked before `row`, and that see what it sees.
    fn rivals(
        &self,
        row: RowId,
        lists: &HashMap<(Span<RowId>, EventId), Vec<RowId>>,
        acting: &[usize],
    ) -> Vec<RowId> {
        let (tables, origin, event) = (self.tables, self.origin(row), self.row(row).event);
        let wildcards = |region| tables.region(region).wildcards;
        let own = origin.state.map_or(wildcards(origin.region), |state| tables.state(state).rows);
        let mut before = Vec::new();
        // `__done__` goes to its state's own rows alone.
        if event != EventId::DONE {
            for &outer in
                tables.region(origin.region).owner.map_or(&[][..], |owner| self.lineage(owner))
            {
                let outer = tables.state(outer);
                before.extend([wildcards(outer.region).interrupts, outer.rows.interrupts]);
            }
            before.extend(origin.state.map(|_| wildcards(origin.region).interrupts));
        }
        before.push(own.interrupts);
        before.extend(own.plain.contains(row).then_some(own.plain));

        let anything_acts = event == EventId::UPDATE && acting[acting.len() - 1] > 0;
        let mut rivals = Vec::new();
        for span in before {
            let mut list = lists.get(&(span, event)).map_or(&[][..], Vec::as_slice);
            if span.contains(row) {
                list = &list[..list.partition_point(|&other| other < row)];
            }
            let (first, rest) = list.split_at(list.len().min(RIVALS));
            let sees_the_same = |&&rival: &&RowId| {
                let outer = self.origin(rival).region != origin.region;
                let disturbed = if span.contains(row) {
                    event == EventId::UPDATE && acting[row.index()] > acting[rival.index()]
                } else {
                    anything_acts || (outer && tables.features.has(Features::PARALLEL))
                };
                let differs = |atom| match atom {
                    Atom::After(_) | Atom::WasBefore(_) | Atom::Open(_) => outer,
                    _ => disturbed,
                };
                !(outer || disturbed) || !self.formulas.atoms(self.row(rival)).any(differs)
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

    fn only_acts(&self, row: RowId) -> bool {
        let row = self.row(row);
        row.event == EventId::UPDATE && row.target == Target::None && !row.actions.is_empty()
    }
}
