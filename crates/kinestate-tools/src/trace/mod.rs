//! What a scenario did, for scripts and for people.

mod json;
mod story;

pub use json::write_json;
use kinestate::Value;
pub use story::Story;

/// A value as a scenario writes it.
pub fn spell_value(value: Value<'_>) -> String {
    value.spelled()
}
