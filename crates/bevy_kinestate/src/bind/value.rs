//! A value on its way from a machine to a field.

use bevy_math::Quat;
use kinestate::Value;

use super::frame::FrameRect;

/// A property's value, owned so that it can wait to be written.
pub(super) enum FieldValue {
    Number(f32),
    Bool(bool),
    Text(Box<str>),
    Rotation(Quat),
    Frame(FrameRect),
}

impl FieldValue {
    /// The parts of a quaternion are animated separately, so the result must be normalised.
    pub(super) fn rotation(parts: [f32; 4]) -> Self {
        Self::Rotation(
            bevy_math::Vec4::from(parts).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4),
        )
    }
}

impl From<Value<'_>> for FieldValue {
    fn from(value: Value<'_>) -> Self {
        match (value.as_number(), value.as_bool()) {
            (Some(number), _) => Self::Number(number),
            (_, Some(flag)) => Self::Bool(flag),
            _ => Self::Text(value.as_text().unwrap_or_default().into()),
        }
    }
}
