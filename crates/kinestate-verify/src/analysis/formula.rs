//! Tests as formulas, in which every question about a number is "is it at least this?".

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use indexmap::IndexSet;
use kinestate_compiler::Owned;
use kinestate_core::tables::{
    Arithmetic, Bound, Command, CooldownIndex, DataTime, ExpressionStep, GuardIndex, InputIndex,
    InputKind, Operand, Operator, StateIndex, TableIndex, Tables, Test, TestIndex, TransitionDef,
};
use kinestate_core::time::Micros;

use super::number::{NAN, NumberExpression, Readings, rank};

/// A quantity that tests compare, as an integer. For a number that is its [`rank`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Variable {
    /// The rank of an input, a field or a clock.
    Number(Operand),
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
    /// A number has at least this rank.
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
    /// The source's time is at least the one that [`Formulas::data_time`] gives for this index.
    AfterData(usize),
    /// This cooldown keeps no transition out.
    Cooled(CooldownIndex),
    /// Something that is not modelled, such as a comparison with a `random`.
    Unknown,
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

    /// The enum `input`, which has `len` values, has the one at `position`. The first and the last
    /// cover all numbers beyond them, so that the values exclude each other and leave no gap.
    fn enum_is(input: Operand, len: u16, position: f32) -> Self {
        let at_least = |position: f32| match position {
            0.0 => Self::Is(true),
            _ if position >= len.into() => Self::Is(false),
            _ => Self::Asks(Atom::AtLeast(Variable::Number(input), rank(position))),
        };
        Self::All(vec![at_least(position), at_least(position + 1.0).not()])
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
    data_times: Vec<(DataTime, NumberExpression)>,
}

impl Formulas {
    pub(super) fn new(tables: &Tables<Owned>) -> Self {
        let mut this = Self::default();
        this.tests = tables.tests.iter().map(|&test| this.lower_test(test, tables)).collect();
        let write = |command: &Command| match *command {
            Command::SetFlag(_, steps) => Some(this.lower(steps.of(&tables.steps), tables)),
            Command::SetNumber(..) | Command::Send(..) | Command::Request(_) | Command::Do(_) => {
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

    /// The inputs, fields and clocks that the answer to `atom` depends on.
    pub(crate) fn reads(&self, atom: Atom) -> Vec<Operand> {
        match atom {
            Atom::Flag(input) => vec![Operand::Flag(input)],
            Atom::AtLeast(Variable::Number(operand), _) => vec![operand],
            Atom::AtLeast(Variable::Arithmetic(expression), _) => {
                self.expressions[expression].reads()
            }
            Atom::AtLeast(Variable::Order(left, right), _) => {
                [self.expressions[left].reads(), self.expressions[right].reads()].concat()
            }
            Atom::AfterData(index) => self.data_times[index].1.reads(),
            Atom::AtLeast(Variable::Flag(_) | Variable::Time | Variable::Progress, _)
            | Atom::Active(_)
            | Atom::Guard(_)
            | Atom::After(_)
            | Atom::WasBefore(_)
            | Atom::Open(_)
            | Atom::Cooled(_)
            | Atom::Unknown => Vec::new(),
        }
    }

    /// The value of a variable that numbers decide.
    pub(crate) fn measure(&self, variable: Variable, readings: Readings<'_>) -> i128 {
        let value = |expression: usize| self.expressions[expression].value(readings);
        match variable {
            Variable::Number(operand) => rank(readings(operand)),
            Variable::Arithmetic(expression) => rank(value(expression)),
            Variable::Order(left, right) => {
                value(left).partial_cmp(&value(right)).map_or(NAN, |order: Ordering| order as i128)
            }
            Variable::Flag(_) | Variable::Time | Variable::Progress => 0,
        }
    }

    /// The time that an [`Atom::AfterData`] compares with.
    pub(crate) fn data_time(&self, index: usize, readings: Readings<'_>) -> Micros {
        let (time, expression) = &self.data_times[index];
        time.micros(expression.value(readings))
    }

    fn lower_test(&mut self, test: Test, tables: &Tables<Owned>) -> Formula {
        let (bound, after, was_before) = match test {
            Test::Time(bound, time) => (bound, Atom::After(time), Atom::WasBefore(time)),
            Test::DataTime(bound, time) => {
                self.data_times
                    .push((time, NumberExpression::of_steps(time.steps.of(&tables.steps), tables)));
                (bound, Atom::AfterData(self.data_times.len() - 1), Atom::Unknown)
            }
            Test::ExitTime(fraction) => return Formula::Asks(Atom::Open(fraction)),
            Test::Holds(steps) => return self.lower(steps.of(&tables.steps), tables),
            Test::Cooled(cooldown) => return Formula::Asks(Atom::Cooled(cooldown)),
        };
        match bound {
            Bound::After => Formula::Asks(after),
            Bound::Before => Formula::Asks(after).not(),
            Bound::Reaches => Formula::All([after, was_before].map(Formula::Asks).into()),
        }
    }

    /// A bool expression: a comparison or an operand, and then operators on bools.
    fn lower(&mut self, steps: &[ExpressionStep], tables: &Tables<Owned>) -> Formula {
        let comparison = steps.iter().enumerate().find_map(|(index, step)| match step.operator {
            Operator::Number(comparator) => mirrored(comparator).map(|_| (index, comparator)),
            Operator::Load
            | Operator::And
            | Operator::Or
            | Operator::Same
            | Operator::Differs
            | Operator::Function(_)
            | Operator::Random
            | Operator::Field(_) => None,
        });
        let (first, rest) = match comparison {
            Some((index, comparator)) => {
                let left = NumberExpression::of_steps(&steps[..index], tables);
                let right = NumberExpression::of_operand(steps[index].operand, tables);
                (self.comparison(left, comparator, right, tables), &steps[index + 1..])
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
                (
                    Operator::Load
                    | Operator::Number(_)
                    | Operator::Function(_)
                    | Operator::Random
                    | Operator::Field(_),
                    _,
                ) => {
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
            Operand::Number(_)
            | Operand::Field(_)
            | Operand::Time(_)
            | Operand::Progress(_)
            | Operand::Dt => {
                unreachable!("the compiler refuses a number where a bool is needed")
            }
        }
    }

    fn comparison(
        &mut self,
        left: NumberExpression,
        comparator: Arithmetic,
        right: NumberExpression,
        tables: &Tables<Owned>,
    ) -> Formula {
        let mirror = mirrored(comparator).unwrap_or(comparator);
        match (left, right) {
            (left, right) if left.draws() || right.draws() => Formula::Asks(Atom::Unknown),
            (NumberExpression::Constant(left), NumberExpression::Constant(right)) => {
                Formula::Is(comparator.apply(f32::from_bits(left), f32::from_bits(right)) != 0)
            }
            (left @ NumberExpression::Constant(_), right) => {
                self.comparison(right, mirror, left, tables)
            }
            (
                NumberExpression::Read(operand @ Operand::Number(input)),
                NumberExpression::Constant(bits),
            ) if let InputKind::Enum { len, .. } = tables.inputs[input.index()].kind => {
                Formula::enum_is(operand, len, f32::from_bits(bits))
                    .same_as(Formula::Is(comparator == Arithmetic::Equal))
            }
            (left, NumberExpression::Constant(bits)) => {
                let variable = match left {
                    NumberExpression::Read(operand) => Variable::Number(operand),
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
