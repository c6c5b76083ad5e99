//! Expressions and commands, as flat lists of steps.

use super::ids::*;
use super::{Features, TableSource};

/// One step of an expression: it combines the value so far with its operand.
///
/// A chain such as `a + b - c` is a flat list of steps, so only nesting uses the stack.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExpressionStep {
    /// How it combines them.
    pub operator: Operator,
    /// The right-hand side.
    pub operand: Operand,
}

/// What an [`ExpressionStep`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Operator {
    /// Loads the operand. It is always the first step.
    Load,
    /// `&&`. The operand is read only if needed.
    And,
    /// `||`. The operand is read only if needed.
    Or,
    /// `==` on bools. With `false` as the operand it is `!`.
    Same,
    /// `!=` on bools.
    Differs,
    /// Works on two numbers.
    Number(Arithmetic),
    /// Applies a function to the value so far and, if it takes two numbers, the operand.
    Function(Function),
    /// `random`, from the value so far to the operand.
    Random,
    /// The operand is the value of this field. Only the steps of a [`Command::Send`] have it.
    Field(u8),
}

impl Operator {
    /// Whether it advances the random number generator.
    pub fn draws(self) -> bool {
        match self {
            Self::Random => true,
            Self::Load
            | Self::And
            | Self::Or
            | Self::Same
            | Self::Differs
            | Self::Number(_)
            | Self::Function(_)
            | Self::Field(_) => false,
        }
    }

    /// Whether `value`, the value so far, is the result whatever the operand is.
    #[inline(always)]
    pub(crate) fn is_decided_by(self, value: u32) -> bool {
        matches!((self, value), (Self::And, 0) | (Self::Or, 1))
    }

    /// The result of a step that is not [decided](Self::is_decided_by). `draw` makes a draw.
    #[inline(always)]
    pub(crate) fn apply(
        self,
        source: impl TableSource,
        [value, right]: [u32; 2],
        draw: impl FnOnce() -> f32,
    ) -> u32 {
        let numbers = (f32::from_bits(value), f32::from_bits(right));
        match self {
            Self::Same => u32::from(value == right),
            Self::Differs => u32::from(value != right),
            Self::Number(arithmetic) if source.uses(Features::NUMBERS) => {
                arithmetic.apply(numbers.0, numbers.1)
            }
            Self::Function(function) if source.uses(Features::FUNCTIONS) => {
                function.apply(numbers.0, numbers.1).to_bits()
            }
            Self::Random if source.uses(Features::RANDOM) => {
                let (low, high) = numbers;
                (low + (high - low) * draw()).to_bits()
            }
            Self::Load
            | Self::And
            | Self::Or
            | Self::Number(_)
            | Self::Function(_)
            | Self::Random
            | Self::Field(_) => right,
        }
    }
}

/// A function of one or two numbers. They are apart from [`Arithmetic`], so that a chart with only
/// arithmetic links none of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "these are Rust's functions")]
pub enum Function {
    Remainder,
    Min,
    Max,
    Abs,
    Floor,
    Sqrt,
}

impl Function {
    /// The result. A function of one number ignores `right`.
    #[inline]
    pub fn apply(self, left: f32, right: f32) -> f32 {
        match self {
            Self::Remainder => libm::fmodf(left, right),
            // Rust's own may return either of 0 and −0, which would differ between platforms.
            Self::Min if right < left || left.is_nan() => right,
            Self::Max if right > left || left.is_nan() => right,
            Self::Min | Self::Max => left,
            Self::Abs => left.abs(),
            Self::Floor => libm::floorf(left),
            Self::Sqrt => libm::sqrtf(left),
        }
    }
}

/// An operator on two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "these are Rust's operators")]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Arithmetic {
    /// Whether its result is a bool.
    pub fn compares(self) -> bool {
        match self {
            Self::Add | Self::Subtract | Self::Multiply | Self::Divide => false,
            Self::Equal
            | Self::NotEqual
            | Self::Less
            | Self::LessOrEqual
            | Self::Greater
            | Self::GreaterOrEqual => true,
        }
    }

    /// The result: 0 or 1 for a comparison, and otherwise the bits of an `f32`.
    #[inline(always)]
    pub fn apply(self, left: f32, right: f32) -> u32 {
        match self {
            Self::Add => (left + right).to_bits(),
            Self::Subtract => (left - right).to_bits(),
            Self::Multiply => (left * right).to_bits(),
            Self::Divide => (left / right).to_bits(),
            Self::Equal => u32::from(left == right),
            Self::NotEqual => u32::from(left != right),
            Self::Less => u32::from(left < right),
            Self::LessOrEqual => u32::from(left <= right),
            Self::Greater => u32::from(left > right),
            Self::GreaterOrEqual => u32::from(left >= right),
        }
    }
}

/// What an [`ExpressionStep`] reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// 0 or 1 for a bool, and otherwise the bits of an `f32`.
    Constant(u32),
    /// A bool or trigger input.
    Flag(InputIndex),
    /// A number or enum input.
    Number(InputIndex),
    /// `in(STATE)`.
    In(StateIndex),
    /// `name()`.
    Guard(GuardIndex),
    /// A field of the round's event.
    Field(u8),
    /// `time(STATE)`.
    Time(StateIndex),
    /// `progress(STATE)`.
    Progress(StateIndex),
    /// `dt`.
    Dt,
    /// A subexpression.
    Group(Span<StepIndex>),
}

impl Operand {
    /// Whether its value can differ in any update, though no input or state has changed. An instance
    /// whose pass reads such an operand cannot sleep.
    #[inline(always)]
    pub fn is_polled(self) -> bool {
        match self {
            Self::Guard(_) | Self::Time(_) | Self::Progress(_) | Self::Dt => true,
            Self::Constant(_)
            | Self::Flag(_)
            | Self::Number(_)
            | Self::In(_)
            | Self::Field(_)
            | Self::Group(_) => false,
        }
    }
}

/// An entry of `onEnter`, `onExit` or `actions`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    /// Writes a bool or trigger. `fire` writes true.
    SetFlag(InputIndex, Span<StepIndex>),
    /// Writes a number or an enum. `add` is an expression that starts with the input.
    SetNumber(InputIndex, Span<StepIndex>),
    /// `send`, with a step for each field that is given.
    Send(EventIndex, Span<StepIndex>),
    /// `request`.
    Request(StateIndex),
    /// `do`.
    Do(ActionIndex),
}
