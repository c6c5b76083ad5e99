//! Writing JSON objects that leave out what is at its default.

use kinestate_compiler::{Code, Json};

/// A JSON object, without the members whose value is an empty string or list.
pub(crate) fn object<'k>(members: impl IntoIterator<Item = (&'k str, Json)>) -> Json {
    let is_filled = |(_, value): &(&str, Json)| match value {
        Json::String(text) => !text.is_empty(),
        Json::List(items) => !items.is_empty(),
        Json::Bare(_) | Json::Object(_) => true,
    };
    let members = members.into_iter().filter(is_filled);
    Json::Object(members.map(|(key, value)| (key.into(), value)).collect())
}

/// `value`, or else a member that [`object`] leaves out.
pub(crate) fn optional(value: Option<impl Into<Json>>) -> Json {
    value.map_or_else(|| "".into(), Into::into)
}

/// `number`, left out if it is the key's `default`.
pub(crate) fn unless(default: f32, number: f32) -> Json {
    optional((number != default).then_some(number))
}

/// `true`, left out if it is not.
pub(crate) fn flag(is_set: bool) -> Json {
    optional(is_set.then_some(true))
}

/// The member that keeps `check` from warning of something that is so on purpose, if it `is_so`.
pub(crate) fn allow(code: Code, is_so: bool) -> (&'static str, Json) {
    ("$allow", optional(is_so.then(|| Json::List(vec![code.as_str().into()]))))
}

/// A time with its unit, to the nearest millisecond. It is left out if that is 0.
pub(crate) fn milliseconds(seconds: f64) -> Json {
    let micros = ((seconds * 1e3).round() as u64).saturating_mul(1000);
    optional((micros > 0).then(|| Json::String(kinestate_compiler::text::time(micros))))
}
