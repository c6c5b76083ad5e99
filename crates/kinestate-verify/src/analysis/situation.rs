//! Whether something can hold at the moment when a row is asked.

use kinestate_core::Gate;
use kinestate_core::tables::{Id, RowId, StateId};

use super::{Atom, Choices, Model, Ranges, Variable};

/// Past these, in facts compared, the answer is "it may hold".
const EFFORT_PER_QUESTION: usize = 100_000;
pub(super) const EFFORT_PER_CHART: usize = 200_000_000;

/// One way that things can stand, decided as it is asked about.
pub(crate) struct Situation<'a> {
    model: &'a Model<'a>,
    /// The state whose time the tests read, unless it can be any of a region's.
    source: Option<StateId>,
    choices: &'a mut Choices,
    ranges: Ranges,
    states: Vec<(StateId, bool)>,
    effort: usize,
}

impl Model<'_> {
    /// False only if `claim` holds in no situation in which `row` is asked.
    pub(crate) fn may_hold(
        &self,
        row: RowId,
        mut claim: impl FnMut(&mut Situation<'_>) -> bool,
    ) -> bool {
        let source = if let &[only] = self.sources(row) { Some(only) } else { None };
        let around = source.or(self.tables.region(self.origin(row).region).owner);
        let budget = self.effort_left.get().min(EFFORT_PER_QUESTION);
        let (mut choices, mut effort) = (Choices::default(), 0);
        let answer = loop {
            let states = around.map(|state| (state, true)).into_iter().collect();
            let (choices_made, ranges) = (&mut choices, Ranges::default());
            let mut situation =
                Situation { model: self, source, choices: choices_made, ranges, states, effort };
            let holds = claim(&mut situation);
            effort = situation.effort;
            if holds || effort > budget {
                break true;
            }
            if !choices.advance() {
                break false;
            }
        };
        self.effort_left.set(self.effort_left.get().saturating_sub(effort));
        answer
    }

    /// Whether the two are never active together.
    fn exclude_each_other(&self, one: StateId, other: StateId) -> bool {
        let parting = self.lineage(one).iter().zip(self.lineage(other)).find(|(a, b)| a != b);
        parting.is_some_and(|(&a, &b)| self.tables.state(a).region == self.tables.state(b).region)
    }
}

impl Situation<'_> {
    /// Whether all the tests of `row` hold.
    pub(crate) fn passes(&mut self, row: RowId) -> bool {
        let model = self.model;
        model
            .row(row)
            .tests
            .ids()
            .all(|test| model.formulas.test(test).holds(&mut |atom| self.answer(atom)))
    }

    /// Whether a trigger that `row` names is true.
    pub(crate) fn uses_a_trigger(&mut self, row: RowId) -> bool {
        let triggers = self.model.row(row).triggers.of(&self.model.tables.trigger_lists);
        triggers.iter().any(|&trigger| self.answer(Atom::Flag(trigger)))
    }

    pub(crate) fn answer(&mut self, atom: Atom) -> bool {
        self.effort += 1 + self.ranges.len() + self.states.len();
        if self.effort > EFFORT_PER_QUESTION {
            return false;
        }
        let (variable, bound) = match atom {
            Atom::Guard | Atom::WasBefore(_) => return self.choices.choose(),
            Atom::Active(state) => return self.is_active(state),
            Atom::AtLeast(variable, bound) => (variable, bound),
            Atom::Flag(input) => (Variable::Flag(input), 1),
            Atom::After(time) => (Variable::Time, time.into()),
            Atom::Open(fraction) => {
                match self.source.map(|state| self.model.tables.animation.gate(state, fraction)) {
                    Some(Gate::Open) => return true,
                    Some(Gate::From(time)) => (Variable::Time, time.into()),
                    _ => (Variable::Progress, fraction.into()),
                }
            }
        };
        self.ranges.at_least(variable, bound, self.choices)
    }

    fn is_active(&mut self, state: StateId) -> bool {
        let (model, tables) = (self.model, self.model.tables);
        let implied = |&(known, active): &(StateId, bool)| match active {
            true if tables.holds(state, known) => Some(true),
            true => model.exclude_each_other(state, known).then_some(false),
            false => tables.holds(known, state).then_some(false),
        };
        if let Some(active) = self.states.iter().find_map(implied) {
            return active;
        }
        let region = tables.state(state).region;
        if model.members(region).len() == 1 && !model.finishes[region.index()] {
            return tables.region(region).owner.is_none_or(|owner| self.is_active(owner));
        }
        self.states.push_mut((state, self.choices.choose())).1
    }
}
