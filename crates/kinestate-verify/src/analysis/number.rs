//! Arithmetic expressions, and ranks: `f32`s as integers, so that intervals are exact.

use kinestate_compiler::Owned;
use kinestate_core::tables::{Arithmetic, ExpressionStep, Function, Operand, Operator, Tables};

/// The rank of every NaN: just past the infinity's.
pub(super) const NAN: i128 = rank(f32::INFINITY) + 1;

/// The place of `number` among all `f32`s. Neighbours differ by one, and both zeros are 0.
pub(crate) const fn rank(number: f32) -> i128 {
    let magnitude = number.abs().to_bits() as i128;
    match number {
        _ if number.is_nan() => f32::INFINITY.to_bits() as i128 + 1,
        _ if number < 0.0 => -magnitude,
        _ => magnitude,
    }
}

/// The number of that [`rank`].
pub(crate) fn number_at(rank: i128) -> f32 {
    let magnitude = f32::from_bits(rank.unsigned_abs() as u32);
    if rank < 0 { -magnitude } else { magnitude }
}

/// An expression that gives a number. Two that are written alike are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum NumberExpression {
    /// The bits of an `f32`.
    Constant(u32),
    /// An input, a field or a clock.
    Read(Operand),
    Chain(Box<NumberExpression>, Vec<(NumberOperator, NumberExpression)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum NumberOperator {
    Arithmetic(Arithmetic),
    Function(Function),
    Random,
}

/// Gives the value of each [`NumberExpression::Read`].
pub(crate) type Readings<'a> = &'a dyn Fn(Operand) -> f32;

impl NumberExpression {
    pub(crate) fn of_steps(steps: &[ExpressionStep], tables: &Tables<Owned>) -> Self {
        let first = Self::of_operand(steps[0].operand, tables);
        let link = |step: &ExpressionStep| {
            let operator = match step.operator {
                Operator::Number(arithmetic) => NumberOperator::Arithmetic(arithmetic),
                Operator::Function(function) => NumberOperator::Function(function),
                Operator::Random => NumberOperator::Random,
                Operator::Load
                | Operator::And
                | Operator::Or
                | Operator::Same
                | Operator::Differs
                | Operator::Field(_) => return None,
            };
            Some((operator, Self::of_operand(step.operand, tables)))
        };
        let rest: Vec<_> = steps.iter().filter_map(link).collect();
        let whole = if rest.is_empty() { first } else { Self::Chain(Box::new(first), rest) };
        if whole.reads().is_empty() && !whole.draws() {
            Self::Constant(whole.value(&|_| 0.0).to_bits())
        } else {
            whole
        }
    }

    pub(crate) fn of_operand(operand: Operand, tables: &Tables<Owned>) -> Self {
        match operand {
            Operand::Number(_)
            | Operand::Field(_)
            | Operand::Time(_)
            | Operand::Progress(_)
            | Operand::Dt => Self::Read(operand),
            Operand::Group(steps) => Self::of_steps(steps.of(&tables.steps), tables),
            Operand::Constant(bits) => Self::Constant(bits),
            Operand::Flag(_) | Operand::In(_) | Operand::Guard(_) => {
                unreachable!("the compiler refuses a bool where a number is needed")
            }
        }
    }

    /// Its value. A `random` counts as its low end.
    pub(crate) fn value(&self, readings: Readings<'_>) -> f32 {
        match self {
            Self::Constant(bits) => f32::from_bits(*bits),
            Self::Read(operand) => readings(*operand),
            Self::Chain(first, rest) => {
                rest.iter().fold(first.value(readings), |left, (operator, right)| match operator {
                    NumberOperator::Arithmetic(it) => {
                        f32::from_bits(it.apply(left, right.value(readings)))
                    }
                    NumberOperator::Function(it) => it.apply(left, right.value(readings)),
                    NumberOperator::Random => left,
                })
            }
        }
    }

    /// What it reads, with repeats.
    pub(crate) fn reads(&self) -> Vec<Operand> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Read(operand) => vec![*operand],
            Self::Chain(first, rest) => {
                let operands =
                    [&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand));
                operands.flat_map(Self::reads).collect()
            }
        }
    }

    /// Whether it has a `random`, and so another value each time.
    pub(super) fn draws(&self) -> bool {
        let Self::Chain(first, rest) = self else { return false };
        first.draws()
            || rest
                .iter()
                .any(|(operator, right)| *operator == NumberOperator::Random || right.draws())
    }
}
