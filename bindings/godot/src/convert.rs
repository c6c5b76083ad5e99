//! Between Godot's values and Kinestate's.

use std::fmt::Display;

use godot::classes::Json;
use godot::prelude::*;
use kinestate::Value;

/// Why a call was refused, as Godot's output shows it.
pub(crate) struct CallError(pub(crate) String);

pub(crate) type CallResult<T> = Result<T, CallError>;

impl<E: std::error::Error> From<E> for CallError {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

pub(crate) fn variant(value: Value<'_>) -> Variant {
    match value {
        Value::Number(number) => number.to_variant(),
        Value::Text(text) => text.to_variant(),
        flag => (flag == Value::Bool(true)).to_variant(),
    }
}

pub(crate) fn number(variant: &Variant) -> Option<f32> {
    match variant.get_type() {
        VariantType::FLOAT => Some(variant.to()),
        VariantType::INT => Some(variant.to::<i64>() as f32),
        _ => None,
    }
}

/// Calls `work` with `variant` as a value. `name` is what it is meant for.
pub(crate) fn with_value<R>(
    name: &str,
    variant: &Variant,
    work: impl FnOnce(Value<'_>) -> CallResult<R>,
) -> CallResult<R> {
    match (variant.get_type(), number(variant)) {
        (_, Some(number)) => work(number.into()),
        (VariantType::BOOL, _) => work(variant.to::<bool>().into()),
        (VariantType::STRING | VariantType::STRING_NAME, _) => work((*variant.to_string()).into()),
        _ => Err(CallError(format!(
            "`{name}` cannot be {}; give a number, a bool or a string",
            type_name(variant)
        ))),
    }
}

pub(crate) fn type_name(variant: &Variant) -> GString {
    godot::global::type_string(variant.get_type().ord().into())
}

/// A report, which is always a JSON object.
pub(crate) fn dictionary(report: &serde_json::Value) -> VarDictionary {
    Json::parse_string(&report.to_string()).try_to().unwrap_or_default()
}

pub(crate) fn strings(items: impl IntoIterator<Item = impl Display>) -> PackedStringArray {
    items.into_iter().map(|item| GString::from(&item.to_string())).collect()
}

/// Unlike `godot_error!`, these blame the script's line and not ours.
pub(crate) fn push_error(message: impl Display) {
    godot::global::push_error(&[message.to_string().to_variant()]);
}

pub(crate) fn push_warning(message: impl Display) {
    godot::global::push_warning(&[message.to_string().to_variant()]);
}
