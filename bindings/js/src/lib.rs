//! The WebAssembly half of Kinestate for JavaScript. Users import `package/kinestate.js`, which wraps it.
//!
//! Strings are slow to cross, so calls take ids and give indices, and the wrapper keeps the names.

mod chart;
mod host;
mod instance;

use kinestate::Value;
use kinestate_binding::{self as binding, ErrorKind};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = TypeError)]
    fn type_error(message: &str) -> JsValue;
    #[wasm_bindgen(js_name = RangeError)]
    fn range_error(message: &str) -> JsValue;
    #[wasm_bindgen(js_name = Error)]
    fn plain_error(message: &str) -> JsValue;
}

/// An exception to throw.
pub struct Thrown(JsValue);
type CallResult<T> = Result<T, Thrown>;

impl From<binding::Error> for Thrown {
    fn from(error: binding::Error) -> Self {
        let message = error.to_string();
        Self(match error.kind() {
            ErrorKind::UnknownName | ErrorKind::BadValue => range_error(&message),
            ErrorKind::WrongType => type_error(&message),
            ErrorKind::WrongMoment => plain_error(&message),
        })
    }
}

impl From<Thrown> for JsValue {
    fn from(thrown: Thrown) -> Self {
        thrown.0
    }
}

fn to_js(value: Value<'_>) -> JsValue {
    match value {
        Value::Number(number) => number.into(),
        Value::Text(text) => text.into(),
        flag => flag.as_bool().into(),
    }
}

fn with_value<R>(given: &JsValue, work: impl FnOnce(Value<'_>) -> CallResult<R>) -> CallResult<R> {
    match given
        .as_f64()
        .map(|number| Value::Number(number as f32))
        .or_else(|| given.as_bool().map(Value::Bool))
    {
        Some(value) => work(value),
        None => work(Value::Text(
            &given
                .as_string()
                .ok_or_else(|| Thrown(type_error("a value is a number, a boolean or a string")))?,
        )),
    }
}

/// Calls `send` with the fields of an event. With no `names`, the values are in the event's own order.
fn with_fields<R>(
    names: &[String],
    values: &[f32],
    send: impl FnOnce(binding::Fields<'_>) -> R,
) -> R {
    let named: Vec<_> = names.iter().map(String::as_str).zip(values.iter().copied()).collect();
    send(if named.is_empty() {
        binding::Fields::InOrder(values)
    } else {
        binding::Fields::Named(&named)
    })
}
