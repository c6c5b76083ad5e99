//! Tests as formulas, in which every question about a number is "is it at least this?".

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use indexmap::IndexSet;
use kinestate_compiler::Owned;
use kinestate_core::tables::{
    Arithmetic, Command, ExpressionStep, GuardIndex, InputIndex, Operand, Operator, StateIndex,
    TableIndex, Tables, Test, TestIndex, TransitionDef,
};
use kinestate_core::time::Micros;

use super::number::{NAN, NumberExpression, rank};

/// A quantity that tests compare, as an integer. For a number that is its [`rank`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Variable {
    /// The rank of a number input.
    Number(InputIndex),
    /// The rank of one of [`Formulas::expressions`]. Two that share an input count as unrelated.
    Arithmetic(usize),
    /// How one expression compares with another: -1, 0, 1, or the rank of NaN.
    Order(usize, usize),
    /// A bool or trigger, as 0 or 1.
    Flag(InputIndex),
    /// The time in the source state.
    Time,
    /// The greatest `exitTime` that is open in the source state.
    Progress,
}

impl Variable {
    pub(crate) fn domain(self) -> RangeInclusive<i128> {
        match self {
            Self::Number(_) => rank(f32::MIN)..=rank(f32::MAX),
            Self::Arithmetic(_) | Self::Order(..) => rank(f32::NEG_INFINITY)..=NAN,
            Self::Flag(_) => 0..=1,
            Self::Time | Self::Progress => 0..=u64::MAX.into(),
        }
    }
}

/// A question that a formula asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Atom {
    /// A number input, or arithmetic on such inputs, has at least this rank.
    AtLeast(Variable, i128),
    Flag(InputIndex),
    Active(StateIndex),
    /// The host may give another answer each time, so a proof must not relate two of these.
    Guard(GuardIndex),
    /// The source's time is at least this.
    After(Micros),
    /// The source's time was below this before the current update.
    WasBefore(Micros),
    /// This `exitTime` is open.
    Open(u64),
}

/// A boolean combination of atoms.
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
    /// Evaluates it with short-circuiting. `answer` gives the value of an atom.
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

    /// `==` on bools. The compiler writes `!a` as `a == false`, which becomes a negation again.
    fn same_as(self, other: Self) -> Self {
        match (self, other) {
            (side, Self::Is(true)) | (Self::Is(true), side) => side,
            (side, Self::Is(false)) | (Self::Is(false), side) => side.not(),
            (left, right) => Self::Same(Box::new([left, right])),
        }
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
            Arithmetic::NotEqual => within(pivot, pivot + 1).not(),
            Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply | Arithmetic::Divide => {
                unreachable!("only comparators are passed")
            }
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
    /// For each command, the value that it writes if it sets a bool or trigger.
    pub(crate) writes: Vec<Option<Formula>>,
    expressions: IndexSet<NumberExpression>,
}

impl Formulas {
    pub(super) fn new(tables: &Tables<Owned>) -> Self {
        let mut this = Self::default();
        this.tests = tables.tests.iter().map(|&test| this.lower_test(test, tables)).collect();
        let write = |command: &Command| match *command {
            Command::SetFlag(_, steps) => Some(this.lower(steps.of(&tables.steps), tables)),
            Command::SetNumber(..) | Command::Send(_) | Command::Request(_) | Command::Do(_) => {
                None
            }
        };
        this.writes = tables.commands.iter().map(write).collect();
        this
    }

    pub(crate) fn test(&self, test: TestIndex) -> &Formula {
        &self.tests[test.index()]
    }

    /// The questions that the tests of `transition` can ask.
    pub(crate) fn atoms(&self, transition: &TransitionDef) -> impl Iterator<Item = Atom> {
        transition.tests.ids().flat_map(|test| self.test(test).atoms())
    }

    /// The inputs that the answer to `atom` depends on.
    pub(crate) fn inputs(&self, atom: Atom) -> Vec<InputIndex> {
        match atom {
            Atom::Flag(input) | Atom::AtLeast(Variable::Number(input), _) => vec![input],
            Atom::AtLeast(Variable::Arithmetic(expression), _) => {
                self.expressions[expression].inputs()
            }
            Atom::AtLeast(Variable::Order(left, right), _) => {
                [self.expressions[left].inputs(), self.expressions[right].inputs()].concat()
            }
            Atom::AtLeast(Variable::Flag(_) | Variable::Time | Variable::Progress, _)
            | Atom::Active(_)
            | Atom::Guard(_)
            | Atom::After(_)
            | Atom::WasBefore(_)
            | Atom::Open(_) => Vec::new(),
        }
    }

    /// The value of a variable that number inputs decide.
    pub(crate) fn measure(&self, variable: Variable, inputs: &dyn Fn(InputIndex) -> f32) -> i128 {
        let value = |expression: usize| self.expressions[expression].value(inputs);
        match variable {
            Variable::Number(input) => rank(inputs(input)),
            Variable::Arithmetic(expression) => rank(value(expression)),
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
    fn lower(&mut self, steps: &[ExpressionStep], tables: &Tables<Owned>) -> Formula {
        let comparison = steps.iter().enumerate().find_map(|(index, step)| match step.operator {
            Operator::Number(comparator) => mirrored(comparator).map(|_| (index, comparator)),
            Operator::Load | Operator::And | Operator::Or | Operator::Same | Operator::Differs => {
                None
            }
        });
        let (first, rest) = match comparison {
            Some((index, comparator)) => {
                let left = NumberExpression::of_steps(&steps[..index], tables);
                let right = NumberExpression::of_operand(steps[index].operand, tables);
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
                (Operator::Differs, left) => left.same_as(right).not(),
                (Operator::Same, left) => left.same_as(right),
                (Operator::Load | Operator::Number(_), _) => {
                    unreachable!("only operators on bools follow a bool")
                }
            }
        })
    }

    fn operand(&mut self, operand: Operand, tables: &Tables<Owned>) -> Formula {
        match operand {
            Operand::Constant(bits) => Formula::Is(bits != 0),
            Operand::Flag(input) => Formula::Asks(Atom::Flag(input)),
            Operand::In(state) => Formula::Asks(Atom::Active(state)),
            Operand::Guard(guard) => Formula::Asks(Atom::Guard(guard)),
            Operand::Group(steps) => self.lower(steps.of(&tables.steps), tables),
            Operand::Number(_) => {
                unreachable!("the compiler refuses a number where a bool is needed")
            }
        }
    }

    fn comparison(
        &mut self,
        left: NumberExpression,
        comparator: Arithmetic,
        right: NumberExpression,
    ) -> Formula {
        let mirror = mirrored(comparator).unwrap_or(comparator);
        match (left, right) {
            (NumberExpression::Constant(left), NumberExpression::Constant(right)) => {
                Formula::Is(comparator.apply(f32::from_bits(left), f32::from_bits(right)) != 0)
            }
            (left @ NumberExpression::Constant(_), right) => self.comparison(right, mirror, left),
            (left, NumberExpression::Constant(bits)) => {
                let variable = match left {
                    NumberExpression::Input(input) => Variable::Number(input),
                    other => Variable::Arithmetic(self.expressions.insert_full(other).0),
                };
                Formula::compare(variable, comparator, rank(f32::from_bits(bits)))
            }
            (left, right) => match [left, right].map(|side| self.expressions.insert_full(side).0) {
                [left, right] if left <= right => {
                    Formula::compare(Variable::Order(left, right), comparator, 0)
                }
                [left, right] => Formula::compare(Variable::Order(right, left), mirror, 0),
            },
        }
    }
}
