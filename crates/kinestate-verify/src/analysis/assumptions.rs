//! A small solver: can a claim be true at the moment when a transition is asked?

use kinestate_core::ExitWindow;
use kinestate_core::tables::{StateIndex, TableIndex, TransitionIndex};

use super::Analysis;
use super::choices::{Choices, VariableRanges};
use super::formula::{Atom, Variable};

/// Limits on the solver's work, counted in facts compared. Past them it answers "it may hold".
const EFFORT_PER_QUESTION: usize = 100_000;
pub(super) const EFFORT_PER_CHART: usize = 200_000_000;

/// One possible assignment of inputs, times and active states. Each is chosen when first read.
pub(crate) struct Assumptions<'a> {
    analysis: &'a Analysis<'a>,
    /// The state whose time the tests read. `None` for an `__any__` with several states.
    source: Option<StateIndex>,
    choices: &'a mut Choices,
    ranges: VariableRanges,
    states: Vec<(StateIndex, bool)>,
    effort: usize,
}

impl Analysis<'_> {
    /// False only if `claim` can never be true while `transition` is asked.
    pub(crate) fn may_hold(
        &self,
        transition: TransitionIndex,
        mut claim: impl FnMut(&mut Assumptions<'_>) -> bool,
    ) -> bool {
        let source = if let &[only] = self.sources(transition) { Some(only) } else { None };
        let around = source.or(self.tables.region(self.origin(transition).region).owner);
        let budget = self.effort_left.get().min(EFFORT_PER_QUESTION);
        let (mut choices, mut effort) = (Choices::default(), 0);
        let answer = loop {
            let states = around.map(|state| (state, true)).into_iter().collect();
            let (choices_made, ranges) = (&mut choices, VariableRanges::default());
            let mut assumptions = Assumptions {
                analysis: self,
                source,
                choices: choices_made,
                ranges,
                states,
                effort,
            };
            let holds = claim(&mut assumptions);
            effort = assumptions.effort;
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
    fn exclude_each_other(&self, one: StateIndex, other: StateIndex) -> bool {
        let parting = self.lineage(one).iter().zip(self.lineage(other)).find(|(a, b)| a != b);
        parting.is_some_and(|(&a, &b)| self.tables.state(a).region == self.tables.state(b).region)
    }
}

impl Assumptions<'_> {
    /// Whether all the tests of `transition` hold.
    pub(crate) fn passes(&mut self, transition: TransitionIndex) -> bool {
        let analysis = self.analysis;
        analysis
            .transition(transition)
            .tests
            .ids()
            .all(|test| analysis.formulas.test(test).holds(&mut |atom| self.answer(atom)))
    }

    /// Whether a trigger that `transition` names is true.
    pub(crate) fn uses_a_trigger(&mut self, transition: TransitionIndex) -> bool {
        let triggers =
            self.analysis.transition(transition).triggers.of(&self.analysis.tables.trigger_lists);
        triggers.iter().any(|&trigger| self.answer(Atom::Flag(trigger)))
    }

    pub(crate) fn answer(&mut self, atom: Atom) -> bool {
        self.effort += 1 + self.ranges.len() + self.states.len();
        if self.effort > EFFORT_PER_QUESTION {
            return false;
        }
        let (variable, bound) = match atom {
            Atom::Guard(_)
            | Atom::WasBefore(_)
            | Atom::AfterData(_)
            | Atom::Cooled(_)
            | Atom::Unknown => return self.choices.choose(),
            Atom::Active(state) => return self.is_active(state),
            Atom::AtLeast(variable, bound) => (variable, bound),
            Atom::Flag(input) => (Variable::Flag(input), 1),
            Atom::After(time) => (Variable::Time, time.into()),
            Atom::Open(fraction) => {
                match self
                    .source
                    .map(|state| self.analysis.tables.animation.exit_window(state, fraction))
                {
                    Some(ExitWindow::Always) => return true,
                    Some(ExitWindow::From(time)) => (Variable::Time, time.into()),
                    Some(ExitWindow::EachLap { .. } | ExitWindow::Travelled(_)) | None => {
                        (Variable::Progress, fraction.into())
                    }
                }
            }
        };
        self.ranges.at_least(variable, bound, self.choices)
    }

    fn is_active(&mut self, state: StateIndex) -> bool {
        let (analysis, tables) = (self.analysis, self.analysis.tables);
        let implied = |&(known, active): &(StateIndex, bool)| match active {
            true if tables.holds(state, known) => Some(true),
            true => analysis.exclude_each_other(state, known).then_some(false),
            false => tables.holds(known, state).then_some(false),
        };
        if let Some(active) = self.states.iter().find_map(implied) {
            return active;
        }
        let region = tables.state(state).region;
        if analysis.members(region).len() == 1 && !analysis.can_finish[region.index()] {
            return tables.region(region).owner.is_none_or(|owner| self.is_active(owner));
        }
        self.states.push_mut((state, self.choices.choose())).1
    }
}
