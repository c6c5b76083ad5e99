//! Errors, keys and values, to and from Python.

use kinestate::Value;
use kinestate_binding::{self as binding, ErrorKind, Key};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyKeyError, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyMapping, PyString};

use crate::chart::Id;

/// An error of either side, so that `?` takes both.
pub(crate) struct Failure(PyErr);
pub(crate) type CallResult<T> = Result<T, Failure>;

impl From<binding::Error> for Failure {
    fn from(error: binding::Error) -> Self {
        let message = error.to_string();
        Self(match error.kind() {
            ErrorKind::UnknownName => PyKeyError::new_err(message),
            ErrorKind::WrongType => PyTypeError::new_err(message),
            ErrorKind::BadValue => PyValueError::new_err(message),
            ErrorKind::WrongMoment => PyRuntimeError::new_err(message),
        })
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

fn wrong_type(wanted: &str, given: &Bound<'_, PyAny>) -> PyErr {
    let name = given.get_type().name().map_or(String::new(), |name| name.to_string());
    PyTypeError::new_err(format!("expected {wanted}, not {name}"))
}

pub(crate) fn key<'a>(given: &'a Bound<'_, PyAny>) -> PyResult<Key<'a>> {
    match (given.cast_exact::<Id>(), given.cast::<PyString>()) {
        (Ok(id), _) => Ok(Key::Id(&id.get().0)),
        (_, Ok(name)) => name.to_str().map(Key::Name),
        _ => Err(wrong_type("a name or an Id", given)),
    }
}

pub(crate) fn value<'a>(given: &'a Bound<'_, PyAny>) -> PyResult<Value<'a>> {
    // A bool is also an int, so it is asked for first.
    if let Ok(flag) = given.cast::<PyBool>() {
        return Ok(flag.is_true().into());
    }
    match given.cast::<PyString>() {
        Ok(text) => text.to_str().map(Value::Text),
        Err(_) => given
            .extract()
            .map(Value::Number)
            .map_err(|_| wrong_type("a number, a bool or a str", given)),
    }
}

pub(crate) fn object<'py>(py: Python<'py>, value: Value<'_>) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Number(number) => number.into_bound_py_any(py),
        Value::Text(text) => text.into_bound_py_any(py),
        flag => flag.as_bool().into_bound_py_any(py),
    }
}

/// Calls `send` with the fields of an event, which are a mapping by name or a sequence in order.
pub(crate) fn with_fields<R>(
    given: &Bound<'_, PyAny>,
    send: impl FnOnce(binding::Fields<'_>) -> CallResult<R>,
) -> CallResult<R> {
    let Ok(mapping) = given.cast::<PyMapping>() else {
        return send(binding::Fields::InOrder(&given.extract::<Vec<f32>>()?));
    };
    let owned: Vec<(String, f32)> = mapping.items()?.extract()?;
    send(binding::Fields::Named(
        &owned.iter().map(|(name, value)| (&**name, *value)).collect::<Vec<_>>(),
    ))
}

/// JSON as Python objects, with attributes in place of keys.
pub(crate) fn namespace<'py>(
    py: Python<'py>,
    json: &serde_json::Value,
) -> PyResult<Bound<'py, PyAny>> {
    match json {
        serde_json::Value::Object(members) => {
            let attributes = PyDict::new(py);
            for (name, member) in members {
                attributes.set_item(name, namespace(py, member)?)?;
            }
            py.import("types")?.getattr("SimpleNamespace")?.call((), Some(&attributes))
        }
        serde_json::Value::Array(items) => items
            .iter()
            .map(|item| namespace(py, item))
            .collect::<PyResult<Vec<_>>>()?
            .into_bound_py_any(py),
        serde_json::Value::Number(number) if number.is_u64() => {
            number.as_u64().into_bound_py_any(py)
        }
        serde_json::Value::Number(number) => number.as_f64().into_bound_py_any(py),
        serde_json::Value::String(text) => text.into_bound_py_any(py),
        other => other.as_bool().into_bound_py_any(py),
    }
}
