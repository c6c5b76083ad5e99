//! Tests as formulas, in which every question about a number is "is it at least this?".

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use indexmap::IndexSet;
use kinestate_compiler::Owned;
use kinestate_core::tables::{
    Arithmetic, Command, Id, InputId, Operand, Operator, Row, StateId, Step, Tables, Test, TestId,
};
use kinestate_core::time::Micros;

use super::amount::{Amount, NAN, rank};

/// Something whose value is a whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Variable {
    /// The rank of a number input.
    Number(InputId),
    /// The rank of one of [`Formulas::amounts`]. Two that share an input count as unrelated.
    Amount(usize),
    /// How one amount compares with another: -1, 0, 1, or the rank of NaN.
    Order(usize, usize),
    /// A bool or trigger, as 0 or 1.
    Flag(InputId),
    /// The time in the source state.
    Time,
    /// The greatest `exitTime` that is open in it.
    Progress,
}

impl Variable {
    pub(super) fn domain(self) -> RangeInclusive<i128> {
        match self {
            Self::Number(_) => rank(f32::MIN)..=rank(f32::MAX),
            Self::Amount(_) | Self::Order(..) => rank(f32::NEG_INFINITY)..=NAN,
            Self::Flag(_) => 0..=1,
            Self::Time | Self::Progress => 0..=u64::MAX.into(),
        }
    }
}

/// A question that a formula asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Atom {
    /// About numbers, or about amounts made of them.
    AtLeast(Variable, i128),
    Flag(InputId),
    Active(StateId),
    /// The host may answer otherwise each time that it is asked, so which guard it is does not matter.
    Guard,
    /// The source's time is at least this.
    After(Micros),
    /// It was below this before the update under way.
    WasBefore(Micros),
    /// This `exitTime` is open.
    Open(u64),
}

#[derive(Clone, Debug)]
pub(crate) enum Formula {
    Is(bool),
    Asks(Atom),
    Not(Box<Formula>),
    All(Vec<Formula>),
    Any(Vec<Formula>),
    Same(Box<[Formula; 2]>),
}

impl Formula {
    /// Whether it holds, asking `answer` no more than is needed.
    pub(crate) fn holds(&self, answer: &mut dyn FnMut(Atom) -> bool) -> bool {
        match self {
            Self::Is(value) => *value,
            Self::Asks(atom) => answer(*atom),
            Self::Not(inner) => !inner.holds(answer),
            Self::All(parts) => parts.iter().all(|part| part.holds(answer)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(answer)),
            Self::Same(sides) => sides[0].holds(answer) == sides[1].holds(answer),
        }
    }

    pub(crate) fn atoms(&self) -> Vec<Atom> {
        match self {
            Self::Is(_) => Vec::new(),
            Self::Asks(atom) => vec![*atom],
            Self::Not(inner) => inner.atoms(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::atoms).collect(),
            Self::Same(sides) => sides.iter().flat_map(Self::atoms).collect(),
        }
    }

    fn not(self) -> Self {
        Self::Not(Box::new(self))
    }

    /// `variable`, compared with a number of rank `pivot`.
    fn compare(variable: Variable, comparator: Arithmetic, pivot: i128) -> Self {
        let at_least = |bound| Self::Asks(Atom::AtLeast(variable, bound));
        let within = |from, until| Self::All(vec![at_least(from), at_least(until).not()]);
        match comparator {
            _ if pivot == NAN => Self::Is(comparator == Arithmetic::NotEqual),
            Arithmetic::Less => at_least(pivot).not(),
            Arithmetic::LessOrEqual => at_least(pivot + 1).not(),
            Arithmetic::Greater => within(pivot + 1, NAN),
            Arithmetic::GreaterOrEqual => within(pivot, NAN),
            Arithmetic::Equal => within(pivot, pivot + 1),
            _ => within(pivot, pivot + 1).not(),
        }
    }
}

/// The comparator that gives the same answer with its sides swapped. `None` for arithmetic.
fn mirrored(operator: Arithmetic) -> Option<Arithmetic> {
    use Arithmetic::*;
    match operator {
        Add | Subtract | Multiply | Divide => None,
        Equal | NotEqual => Some(operator),
        Less => Some(Greater),
        Greater => Some(Less),
        LessOrEqual => Some(GreaterOrEqual),
        GreaterOrEqual => Some(LessOrEqual),
    }
}

/// The formulas of one chart.
#[derive(Default)]
pub(crate) struct Formulas {
    tests: Vec<Formula>,
    /// By command: what `set` or `fire` writes to a bool or trigger.
    pub(crate) writes: Vec<Option<Formula>>,
    amounts: IndexSet<Amount>,
}

impl Formulas {
    pub(super) fn new(tables: &Tables<Owned>) -> Self {
        let mut this = Self::default();
        this.tests = tables.tests.iter().map(|&test| this.lower_test(test, tables)).collect();
        let write = |command: &Command| match *command {
            Command::SetFlag(_, steps) => Some(this.lower(steps.of(&tables.steps), tables)),
            _ => None,
        };
        this.writes = tables.commands.iter().map(write).collect();
        this
    }

    pub(crate) fn test(&self, test: TestId) -> &Formula {
        &self.tests[test.index()]
    }

    /// The questions that the tests of `row` can ask.
    pub(crate) fn atoms(&self, row: &Row) -> impl Iterator<Item = Atom> {
        row.tests.ids().flat_map(|test| self.test(test).atoms())
    }

    /// The inputs that the answer to `atom` depends on.
    pub(crate) fn inputs(&self, atom: Atom) -> Vec<InputId> {
        match atom {
            Atom::Flag(input) | Atom::AtLeast(Variable::Number(input), _) => vec![input],
            Atom::AtLeast(Variable::Amount(amount), _) => self.amounts[amount].inputs(),
            Atom::AtLeast(Variable::Order(left, right), _) => {
                [self.amounts[left].inputs(), self.amounts[right].inputs()].concat()
            }
            _ => Vec::new(),
        }
    }

    /// The value of a variable that number inputs decide.
    pub(crate) fn measure(&self, variable: Variable, inputs: &dyn Fn(InputId) -> f32) -> i128 {
        let value = |amount: usize| self.amounts[amount].value(inputs);
        match variable {
            Variable::Number(input) => rank(inputs(input)),
            Variable::Amount(amount) => rank(value(amount)),
            Variable::Order(left, right) => {
                value(left).partial_cmp(&value(right)).map_or(NAN, |order: Ordering| order as i128)
            }
            Variable::Flag(_) | Variable::Time | Variable::Progress => 0,
        }
    }

    fn lower_test(&mut self, test: Test, tables: &Tables<Owned>) -> Formula {
        let after = |time| Formula::Asks(Atom::After(time));
        match test {
            Test::After(time) => after(time),
            Test::Before(time) => after(time).not(),
            Test::Reaches(time) => {
                Formula::All(vec![after(time), Formula::Asks(Atom::WasBefore(time))])
            }
            Test::ExitTime(fraction) => Formula::Asks(Atom::Open(fraction)),
            Test::Holds(steps) => self.lower(steps.of(&tables.steps), tables),
        }
    }

    /// A bool expression: a comparison or an operand, and then operators on bools.
    fn lower(&mut self, steps: &[Step], tables: &Tables<Owned>) -> Formula {
        let comparison = steps.iter().enumerate().find_map(|(index, step)| match step.operator {
            Operator::Number(comparator) => mirrored(comparator).map(|_| (index, comparator)),
            _ => None,
        });
        let (first, rest) = match comparison {
            Some((index, comparator)) => {
                let left = Amount::of_steps(&steps[..index], tables);
                let right = Amount::of_operand(steps[index].operand, tables);
                (self.comparison(left, comparator, right), &steps[index + 1..])
            }
            None => (self.operand(steps[0].operand, tables), &steps[1..]),
        };
        rest.iter().fold(first, |left, step| {
            let right = self.operand(step.operand, tables);
            let joined = |mut parts: Vec<Formula>, right| {
                parts.push(right);
                parts
            };
            match (step.operator, left) {
                (Operator::And, Formula::All(parts)) => Formula::All(joined(parts, right)),
                (Operator::Or, Formula::Any(parts)) => Formula::Any(joined(parts, right)),
                (Operator::And, left) => Formula::All(vec![left, right]),
                (Operator::Or, left) => Formula::Any(vec![left, right]),
                (Operator::Differs, left) => Formula::Same(Box::new([left, right])).not(),
                (_, left) => Formula::Same(Box::new([left, right])),
            }
        })
    }

    fn operand(&mut self, operand: Operand, tables: &Tables<Owned>) -> Formula {
        match operand {
            Operand::Constant(bits) => Formula::Is(bits != 0),
            Operand::Flag(input) => Formula::Asks(Atom::Flag(input)),
            Operand::In(state) => Formula::Asks(Atom::Active(state)),
            Operand::Guard(_) => Formula::Asks(Atom::Guard),
            Operand::Group(steps) => self.lower(steps.of(&tables.steps), tables),
            Operand::Number(_) => {
                unreachable!("the compiler refuses a number where a bool is needed")
            }
        }
    }

    fn comparison(&mut self, left: Amount, comparator: Arithmetic, right: Amount) -> Formula {
        let mirror = mirrored(comparator).unwrap_or(comparator);
        match (left, right) {
            (Amount::Constant(left), Amount::Constant(right)) => {
                Formula::Is(comparator.apply(f32::from_bits(left), f32::from_bits(right)) != 0)
            }
            (left @ Amount::Constant(_), right) => self.comparison(right, mirror, left),
            (left, Amount::Constant(bits)) => {
                let variable = match left {
                    Amount::Input(input) => Variable::Number(input),
                    other => Variable::Amount(self.amounts.insert_full(other).0),
                };
                Formula::compare(variable, comparator, rank(f32::from_bits(bits)))
            }
            (left, right) => match [left, right].map(|side| self.amounts.insert_full(side).0) {
                [left, right] if left <= right => {
                    Formula::compare(Variable::Order(left, right), comparator, 0)
                }
                [left, right] => Formula::compare(Variable::Order(right, left), mirror, 0),
            },
        }
    }
}
