//! Snapshots and saves.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::convert::CallResult;
use crate::instance::{Instance, described};

pyo3::create_exception!(
    kinestate,
    SaveError,
    PyValueError,
    "Text that is not a whole, sound save."
);

/// A copy of a whole instance, to roll back to.
#[pyclass(module = "kinestate")]
pub(crate) struct Snapshot(pub(crate) kinestate::Snapshot);

#[pymethods]
impl Snapshot {
    fn checksum(&self) -> u64 {
        self.0.checksum()
    }
}

/// An instance by name, which outlives edits of its machine. `str` gives its text.
#[pyclass(frozen, module = "kinestate")]
pub(crate) struct Save(kinestate::Save);

#[pymethods]
impl Save {
    #[staticmethod]
    fn of(instance: &Instance) -> CallResult<Self> {
        Ok(Self(kinestate::Save::of(instance.lock()?.machine.instance())))
    }

    #[staticmethod]
    fn parse(text: &str) -> PyResult<Self> {
        text.parse().map(Self).map_err(|error| SaveError::new_err(error.to_string()))
    }

    fn restore(&self, instance: &Instance) -> CallResult<Vec<String>> {
        Ok(described(self.0.restore(instance.lock()?.machine.instance_mut())))
    }

    #[pyo3(signature = (instance, host = None))]
    fn restore_with(
        &self,
        py: Python<'_>,
        instance: &Instance,
        host: Option<&Bound<'_, PyAny>>,
    ) -> CallResult<Vec<String>> {
        instance.hosted(py, host, |machine, host| {
            Ok(described(machine.restore_with(&self.0, host, &())))
        })
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }
}
