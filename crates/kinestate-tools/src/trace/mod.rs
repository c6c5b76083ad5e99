//! What a scenario did, for scripts and for people.

mod json;
mod story;

pub use json::write_json;
use kinestate::Value;
use kinestate_compiler::scenario::spell;
pub use story::Story;

/// A value as a scenario writes it.
pub fn spell_value(value: Value<'_>) -> String {
    match value {
        Value::Text(text) => spell(text, true).into_owned(),
        Value::Number(number) => format!("{number:?}").trim_end_matches(".0").to_owned(),
        other => other.to_string(),
    }
}
