//! A property's value, as a shard's columns hold it.

use kinestate_core::tables::{RawValue, TextIndex};

/// A value in 32 bits. Numbers are finite, so the other types use the bit patterns of infinity and NaN.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct PackedValue(pub(super) u32);

impl PackedValue {
    const UNKNOWN: u32 = f32::INFINITY.to_bits();
    const FALSE: u32 = Self::UNKNOWN + 1;
    const TRUE: u32 = Self::UNKNOWN + 2;
    const FIRST_TEXT: u32 = Self::UNKNOWN + 3;

    #[inline]
    pub(super) fn new(value: Option<RawValue>) -> Self {
        Self(match value {
            None => Self::UNKNOWN,
            Some(RawValue::Number(number)) => number.to_bits(),
            Some(RawValue::Bool(flag)) => Self::FALSE + u32::from(flag),
            Some(RawValue::Text(text)) => Self::FIRST_TEXT + text.0,
        })
    }

    #[inline]
    pub(super) fn number(self) -> Option<f32> {
        Some(f32::from_bits(self.0)).filter(|number| number.is_finite())
    }

    #[inline]
    pub(super) fn value(self) -> Option<RawValue> {
        self.number().map(RawValue::Number).or_else(|| match self.0 {
            Self::UNKNOWN => None,
            Self::FALSE | Self::TRUE => Some(RawValue::Bool(self.0 == Self::TRUE)),
            text => Some(RawValue::Text(TextIndex(text - Self::FIRST_TEXT))),
        })
    }
}

impl From<f32> for PackedValue {
    #[inline]
    fn from(number: f32) -> Self {
        Self(number.to_bits())
    }
}
