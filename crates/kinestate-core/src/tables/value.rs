//! The values of properties.

use super::{Span, StepIndex, TextIndex};

/// A property's value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RawValue {
    /// A finite number.
    Number(f32),
    /// A bool.
    Bool(bool),
    /// A string. The engine never reads it, so the host may use ids past the table for its own strings.
    Text(TextIndex),
}

/// What the root or a state gives a property, other than through a timeline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SettingValue {
    /// A constant.
    Fixed(RawValue),
    /// `bind`, with an expression that gives a number.
    BoundNumber(Span<StepIndex>),
    /// `bind`, with an expression that gives a bool.
    BoundBool(Span<StepIndex>),
}

impl SettingValue {
    /// The constant, if it is one.
    #[inline(always)]
    pub fn fixed(self) -> Option<RawValue> {
        match self {
            Self::Fixed(value) => Some(value),
            Self::BoundNumber(_) | Self::BoundBool(_) => None,
        }
    }

    /// A value of the type that it gives.
    pub fn example(self) -> RawValue {
        match self {
            Self::Fixed(value) => value,
            Self::BoundNumber(_) => RawValue::Number(0.0),
            Self::BoundBool(_) => RawValue::Bool(false),
        }
    }
}
