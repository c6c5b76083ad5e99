//! Arithmetic expressions, and ranks: `f32`s as integers, so that intervals are exact.

use kinestate_compiler::Owned;
use kinestate_core::tables::{Arithmetic, ExpressionStep, InputIndex, Operand, Operator, Tables};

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
    Input(InputIndex),
    Chain(Box<NumberExpression>, Vec<(Arithmetic, NumberExpression)>),
}

impl NumberExpression {
    pub(crate) fn of_steps(steps: &[ExpressionStep], tables: &Tables<Owned>) -> Self {
        let first = Self::of_operand(steps[0].operand, tables);
        let link = |step: &ExpressionStep| match step.operator {
            Operator::Number(arithmetic) => {
                Some((arithmetic, Self::of_operand(step.operand, tables)))
            }
            Operator::Load | Operator::And | Operator::Or | Operator::Same | Operator::Differs => {
                None
            }
        };
        let rest: Vec<_> = steps.iter().filter_map(link).collect();
        let whole = if rest.is_empty() { first } else { Self::Chain(Box::new(first), rest) };
        if whole.inputs().is_empty() {
            Self::Constant(whole.value(&|_| 0.0).to_bits())
        } else {
            whole
        }
    }

    pub(super) fn of_operand(operand: Operand, tables: &Tables<Owned>) -> Self {
        match operand {
            Operand::Number(input) => Self::Input(input),
            Operand::Group(steps) => Self::of_steps(steps.of(&tables.steps), tables),
            Operand::Constant(bits) => Self::Constant(bits),
            Operand::Flag(_) | Operand::In(_) | Operand::Guard(_) => {
                unreachable!("the compiler refuses a bool where a number is needed")
            }
        }
    }

    pub(crate) fn value(&self, inputs: &dyn Fn(InputIndex) -> f32) -> f32 {
        match self {
            Self::Constant(bits) => f32::from_bits(*bits),
            Self::Input(input) => inputs(*input),
            Self::Chain(first, rest) => {
                rest.iter().fold(first.value(inputs), |left, (operator, right)| {
                    f32::from_bits(operator.apply(left, right.value(inputs)))
                })
            }
        }
    }

    /// The inputs that it reads, with repeats.
    pub(crate) fn inputs(&self) -> Vec<InputIndex> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Input(input) => vec![*input],
            Self::Chain(first, rest) => {
                let operands =
                    [&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand));
                operands.flat_map(Self::inputs).collect()
            }
        }
    }
}
