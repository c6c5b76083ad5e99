//! Choosing inputs, guard answers and a delta that enable one transition and disable others.
//!
//! Each requirement narrows the range of a value, and is never taken back for a later one. So the
//! cost is linear in the tests, and the result is a good guess that the engine still has to confirm.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use kinestate_compiler::document::Scalar;
use kinestate_core::tables::{
    GuardIndex, InputIndex, Operand, StateIndex, TableIndex, TransitionIndex,
};
use kinestate_core::time::Micros;
use kinestate_core::{EventFields, MAX_FIELDS};

use super::simulation::{Simulation, Stimulus};
use super::times::{FRAME, fraction_at, micros_at, until_open};
use super::values::{intervals, plainest, turning_points};
use crate::analysis::{Analysis, Atom, Formula, Variable, number_at, rank};

/// Something that the solver chooses. A number is its rank, and a bool is 0 or 1.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Unknown {
    Number(InputIndex),
    Field(u8),
    Flag(InputIndex),
    Guard(GuardIndex),
    /// Whether the state is active. The planner has to change that with calls of its own.
    Active(StateIndex),
    /// The delta of the update.
    Delta,
}

impl Unknown {
    /// The one that `operand` reads, if that is a number which a game gives.
    fn of(operand: Operand) -> Option<Self> {
        match operand {
            Operand::Number(input) => Some(Self::Number(input)),
            Operand::Field(field) => Some(Self::Field(field)),
            Operand::Constant(_)
            | Operand::Flag(_)
            | Operand::In(_)
            | Operand::Guard(_)
            | Operand::Time(_)
            | Operand::Progress(_)
            | Operand::Dt
            | Operand::Group(_) => None,
        }
    }
}

pub(super) struct InputSolver<'a> {
    analysis: &'a Analysis<'a>,
    simulation: &'a Simulation<'a>,
    /// The values that each unknown may still have.
    ranges: HashMap<Unknown, RangeInclusive<i128>>,
    /// Each narrowing, with the range before it, so that a failed alternative can be undone.
    undo: Vec<(Unknown, RangeInclusive<i128>)>,
    /// The state whose time the current tests read.
    source: StateIndex,
    /// False if the tests must be met with the states that are active now.
    may_change_states: bool,
    steps: usize,
}

impl<'a> InputSolver<'a> {
    pub(super) fn new(analysis: &'a Analysis<'a>, simulation: &'a Simulation<'a>) -> Self {
        let (ranges, undo) = (HashMap::new(), Vec::new());
        Self {
            analysis,
            simulation,
            ranges,
            undo,
            source: StateIndex(0),
            may_change_states: true,
            steps: 0,
        }
    }

    /// Requires every test of `transition` to hold in `source`. `None` if no way is found.
    pub(super) fn enable(&mut self, transition: TransitionIndex, source: StateIndex) -> Option<()> {
        (self.source, self.may_change_states) = (source, true);
        let tests: Vec<_> = self.tests(transition).collect();
        // Arithmetic is solved for one input at a time, so a second pass repairs `x > y && y > 5`.
        (0..2).all(|_| tests.iter().all(|test| self.require(test, true))).then_some(())
    }

    /// Requires a test of `transition` to fail in `source`, unless that contradicts an earlier requirement.
    pub(super) fn try_to_disable(&mut self, transition: TransitionIndex, source: StateIndex) {
        (self.source, self.may_change_states) = (source, false);
        self.require_one(self.tests(transition), false);
    }

    /// The states that must first be entered (true) or left (false).
    pub(super) fn states_to_change(&self) -> Vec<(StateIndex, bool)> {
        let state = |(unknown, value)| {
            if let Unknown::Active(state) = unknown { Some((state, value == 1)) } else { None }
        };
        self.changes().into_iter().filter_map(state).collect()
    }

    /// The inputs and guards to set before the call.
    pub(super) fn stimuli(&self) -> Vec<Stimulus> {
        let stimulus = |(unknown, value)| match unknown {
            Unknown::Number(input) => {
                Stimulus::set_number(self.analysis.tables, input, number_at(value))
            }
            Unknown::Flag(input) => Some(Stimulus::Set(input, Scalar::Bool(value == 1))),
            Unknown::Guard(guard) => Some(Stimulus::Guard(guard, value == 1)),
            Unknown::Field(_) | Unknown::Active(_) | Unknown::Delta => None,
        };
        self.changes().into_iter().filter_map(stimulus).collect()
    }

    /// The fields to send the event with.
    pub(super) fn fields(&self) -> EventFields {
        (0..MAX_FIELDS).fold(EventFields::NONE, |fields, field| {
            fields.with(field, self.number(Operand::Field(field as u8)))
        })
    }

    pub(super) fn needs_time(&self) -> bool {
        *self.range(Unknown::Delta).start() > 0
    }

    /// Fixes the delta at zero, for a call that is not an update.
    pub(super) fn freeze_time(&mut self) {
        self.narrow(Unknown::Delta, 0..=0);
    }

    pub(super) fn delta(&self) -> Micros {
        self.value(Unknown::Delta) as Micros
    }

    /// The work done so far.
    pub(super) fn steps(&self) -> usize {
        self.steps
    }

    fn tests(
        &self,
        transition: TransitionIndex,
    ) -> impl Iterator<Item = &'a Formula> + Clone + use<'a> {
        let analysis = self.analysis;
        analysis.transition(transition).tests.ids().map(|test| analysis.formulas.test(test))
    }

    /// Narrows the ranges so that `formula` is `wanted`. On failure some may stay narrowed.
    fn require(&mut self, formula: &Formula, wanted: bool) -> bool {
        match (formula, wanted) {
            (Formula::Is(value), _) => *value == wanted,
            (Formula::Asks(atom), _) => self.require_atom(*atom, wanted),
            (Formula::Not(inner), _) => self.require(inner, !wanted),
            (Formula::All(parts), true) | (Formula::Any(parts), false) => {
                parts.iter().all(|part| self.require(part, wanted))
            }
            (Formula::All(parts), false) | (Formula::Any(parts), true) => {
                self.require_one(parts.iter(), wanted)
            }
            (Formula::Same(sides), _) => {
                let left = self.holds(&sides[0]);
                // Only the right side is changed: trying both would double the work at each level.
                self.require(&sides[0], left) && self.require(&sides[1], left == wanted)
            }
        }
    }

    /// Makes one of `parts` `wanted`, preferring one that already is.
    fn require_one<'f>(&mut self, parts: impl Iterator<Item = &'f Formula>, wanted: bool) -> bool {
        let (ready, others): (Vec<_>, Vec<_>) = parts.partition(|part| self.holds(part) == wanted);
        let mark = self.undo.len();
        for part in ready.into_iter().chain(others) {
            if self.require(part, wanted) {
                return true;
            }
            self.ranges.extend(self.undo.drain(mark..).rev());
        }
        false
    }

    fn require_atom(&mut self, atom: Atom, wanted: bool) -> bool {
        self.steps += 1;
        match self.as_threshold(atom) {
            Some((Unknown::Active(_), _)) if !self.may_change_states => self.answer(atom) == wanted,
            Some((unknown, least)) => {
                self.narrow(unknown, if wanted { least..=i128::MAX } else { i128::MIN..=least - 1 })
            }
            None => {
                let reads = self.analysis.formulas.reads(atom);
                reads.into_iter().any(|operand| self.solve_for(operand, atom, wanted))
                    || self.answer(atom) == wanted
            }
        }
    }

    /// Narrows `operand` to an interval where the arithmetic in `atom` is `wanted`, with the other inputs fixed.
    fn solve_for(&mut self, operand: Operand, atom: Atom, wanted: bool) -> bool {
        let (Atom::AtLeast(variable, bound), Some(unknown)) = (atom, Unknown::of(operand)) else {
            return false;
        };
        let mut steps = 0;
        let mut holds_at = |number| {
            steps += 1;
            let readings = |other| if other == operand { number } else { self.number(other) };
            self.analysis.formulas.measure(variable, &readings) >= bound
        };
        let mut fitting: Vec<_> = intervals(turning_points(&mut holds_at)).collect();
        fitting.retain(|interval| holds_at(plainest(interval)) == wanted);
        self.steps += steps;
        let value = self.value(unknown);
        fitting.sort_by_key(|interval| !interval.contains(&value));
        fitting.into_iter().any(|interval| self.narrow(unknown, interval))
    }

    /// `atom` as "this unknown is at least that", if it depends on just one.
    fn as_threshold(&self, atom: Atom) -> Option<(Unknown, i128)> {
        let (tables, machine) = (self.analysis.tables, self.simulation.machine());
        let time_in = |state| machine.time_in(state).unwrap_or_default();
        let until = |state, deadline: Micros| {
            (Unknown::Delta, deadline.saturating_sub(time_in(state)).into())
        };
        let until_open = |state, fraction| {
            let deltas = until_open(self.simulation, state, fraction);
            (Unknown::Delta, deltas.first().map_or(0, |&delta| delta.into()))
        };
        Some(match atom {
            Atom::AtLeast(Variable::Number(operand), bound) => match operand {
                Operand::Time(state) if machine.is_active(state) => until(state, micros_at(bound)),
                Operand::Progress(state) if machine.is_active(state) => {
                    until_open(state, fraction_at(bound))
                }
                Operand::Dt => (Unknown::Delta, micros_at(bound).into()),
                _ => (Unknown::of(operand)?, bound),
            },
            Atom::AtLeast(..) | Atom::WasBefore(_) | Atom::Unknown => return None,
            Atom::Flag(input) => (Unknown::Flag(input), 1),
            Atom::Guard(guard) => (Unknown::Guard(guard), 1),
            Atom::Active(state) => (Unknown::Active(state), 1),
            Atom::After(deadline) => until(self.source, deadline),
            Atom::AfterData(index) => {
                until(self.source, self.analysis.formulas.data_time(index, &|it| self.number(it)))
            }
            Atom::Open(fraction) => until_open(self.source, fraction),
            Atom::Cooled(cooldown) => (
                Unknown::Delta,
                machine.cooldown_of(tables.cooldowns[cooldown.index()].state).into(),
            ),
        })
    }

    /// Whether `formula` is true with the values chosen so far.
    fn holds(&self, formula: &Formula) -> bool {
        formula.holds(&mut |atom| self.answer(atom))
    }

    fn answer(&self, atom: Atom) -> bool {
        match (self.as_threshold(atom), atom) {
            (Some((unknown, least)), _) => self.value(unknown) >= least,
            (None, Atom::AtLeast(variable, bound)) => {
                self.analysis.formulas.measure(variable, &|it| self.number(it)) >= bound
            }
            (None, Atom::WasBefore(deadline)) => self.source_time() < deadline,
            (None, _) => true,
        }
    }

    fn source_time(&self) -> Micros {
        self.simulation.machine().time_in(self.source).unwrap_or_default()
    }

    /// Intersects the range of `unknown` with `within`. False, with no change, if nothing would be left.
    fn narrow(&mut self, unknown: Unknown, within: RangeInclusive<i128>) -> bool {
        let old = self.range(unknown);
        let new = *old.start().max(within.start())..=*old.end().min(within.end());
        if new.is_empty() {
            return false;
        }
        self.ranges.insert(unknown, new);
        self.undo.push((unknown, old));
        true
    }

    fn range(&self, unknown: Unknown) -> RangeInclusive<i128> {
        self.ranges.get(&unknown).cloned().unwrap_or_else(|| match unknown {
            Unknown::Number(input) => Variable::Number(Operand::Number(input)).domain(),
            Unknown::Field(field) => Variable::Number(Operand::Field(field)).domain(),
            Unknown::Flag(_) | Unknown::Guard(_) | Unknown::Active(_) => 0..=1,
            Unknown::Delta => Variable::Time.domain(),
        })
    }

    /// The value that `unknown` has if the solver leaves it alone.
    fn current(&self, unknown: Unknown) -> i128 {
        let machine = self.simulation.machine();
        match unknown {
            Unknown::Number(input) => rank(machine.number(input)),
            Unknown::Field(_) => 0,
            Unknown::Flag(input) => machine.flag(input).into(),
            Unknown::Guard(guard) => self.simulation.guard(guard).into(),
            Unknown::Active(state) => machine.is_active(state).into(),
            Unknown::Delta => FRAME.into(),
        }
    }

    /// The value chosen for `unknown`: the current one if that is in range.
    fn value(&self, unknown: Unknown) -> i128 {
        let (range, current) = (self.range(unknown), self.current(unknown));
        if matches!(unknown, Unknown::Number(_) | Unknown::Field(_)) && !range.contains(&current) {
            return rank(plainest(&range));
        }
        current.clamp(*range.start(), *range.end())
    }

    fn number(&self, operand: Operand) -> f32 {
        Unknown::of(operand)
            .map_or_else(|| self.simulation.number(operand), |it| number_at(self.value(it)))
    }

    /// The chosen values that differ from the current ones, in a fixed order.
    fn changes(&self) -> BTreeMap<Unknown, i128> {
        let chosen = self.ranges.keys().map(|&unknown| (unknown, self.value(unknown)));
        chosen.filter(|&(unknown, value)| value != self.current(unknown)).collect()
    }
}
