//! Loading a chart, and looking up its names.

use std::path::{Path, PathBuf};

use kinestate::Loader;
use kinestate_binding::{self as binding, Kind, report};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyString;

use crate::convert::{CallResult, namespace};

pyo3::create_exception!(
    kinestate,
    LoadError,
    PyValueError,
    "A machine that does not load. It has its `diagnostics`."
);

/// A machine that has been checked and compiled. Any number of instances share it.
#[pyclass(frozen, module = "kinestate")]
pub(crate) struct Chart {
    pub(crate) inner: kinestate::Chart,
    /// The names of each of [`Kind::LISTED`], so that a frame makes no strings for them.
    names: [Vec<Py<PyString>>; 7],
}

/// A name that has been looked up. Calls take it in place of the name, and skip the search.
#[pyclass(frozen, eq, hash, module = "kinestate")]
#[derive(PartialEq, Hash)]
pub(crate) struct Id(pub(crate) binding::Id);

#[pymethods]
impl Id {
    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    fn __repr__(&self) -> String {
        format!("Id({:?})", self.0.name())
    }
}

/// What `Chart.parse` takes, and what a `files` function returns.
#[derive(FromPyObject)]
enum Contents {
    Text(String),
    Bytes(PyBackedBytes),
}

impl From<Contents> for Vec<u8> {
    fn from(contents: Contents) -> Self {
        match contents {
            Contents::Text(text) => text.into(),
            Contents::Bytes(bytes) => bytes.to_vec(),
        }
    }
}

impl Chart {
    pub(crate) fn name_at<'py>(
        &self,
        py: Python<'py>,
        kind: Kind,
        index: usize,
    ) -> Bound<'py, PyString> {
        self.names[kind as usize][index].bind(py).clone()
    }

    fn compile(
        py: Python<'_>,
        (entity, files): (Option<String>, Option<&Bound<'_, PyAny>>),
        load: impl FnOnce(&mut Loader<'_>) -> Result<kinestate::Chart, kinestate::LoadError>,
    ) -> PyResult<Self> {
        let mut raised = None;
        let mut loader = entity.into_iter().fold(Loader::new(), Loader::entity);
        if let Some(files) = files {
            loader = loader.files(|path: &Path| {
                let path = path.to_string_lossy().replace('\\', "/");
                let read = raised
                    .is_none()
                    .then(|| files.call1((path,))?.extract::<Option<Contents>>())?;
                read.map_err(|error| raised = Some(error)).ok()?.map(Vec::from)
            });
        }
        let loaded = load(&mut loader);
        drop(loader);
        let inner = match (raised, loaded) {
            (Some(raised), _) => return Err(raised),
            (None, Ok(chart)) => chart,
            (None, Err(error)) => {
                let raised = LoadError::new_err(error.to_string());
                raised.value(py).setattr(
                    "diagnostics",
                    namespace(py, &report::diagnostics(error.diagnostics()))?,
                )?;
                return Err(raised);
            }
        };
        let names = Kind::LISTED.map(|kind| {
            kind.names(&inner).into_iter().map(|it| PyString::intern(py, it).unbind()).collect()
        });
        Ok(Self { inner, names })
    }

    fn look_up(&self, kind: Kind, name: &str) -> CallResult<Id> {
        Ok(Id(binding::Id::look_up(&self.inner, kind, name)?))
    }
}

#[pymethods]
impl Chart {
    #[staticmethod]
    #[pyo3(signature = (path, *, entity = None, files = None))]
    fn load(
        py: Python<'_>,
        path: PathBuf,
        entity: Option<String>,
        files: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Self> {
        Self::compile(py, (entity, files), |loader| loader.load(path))
    }

    #[staticmethod]
    #[pyo3(signature = (contents, *, path = None, entity = None, files = None))]
    fn parse(
        py: Python<'_>,
        contents: Contents,
        path: Option<PathBuf>,
        entity: Option<String>,
        files: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Self> {
        Self::compile(py, (entity, files), |loader| {
            loader.parse(path.unwrap_or("<string>".into()), contents)
        })
    }

    #[getter]
    fn name(&self) -> Option<&str> {
        self.inner.name()
    }

    #[getter]
    fn warnings<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        namespace(py, &report::diagnostics(self.inner.warnings()))
    }

    fn view<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        namespace(py, &report::view(&self.inner))
    }

    fn to_json(&self) -> String {
        self.inner.to_json()
    }

    fn state(&self, path: &str) -> CallResult<Id> {
        self.look_up(Kind::State, path)
    }

    fn region(&self, path: &str) -> CallResult<Id> {
        self.look_up(Kind::Region, path)
    }

    fn event(&self, name: &str) -> CallResult<Id> {
        self.look_up(Kind::Event, name)
    }

    fn property(&self, path: &str) -> CallResult<Id> {
        self.look_up(Kind::Property, path)
    }

    fn number(&self, name: &str) -> CallResult<Id> {
        self.look_up(Kind::Number, name)
    }

    fn bool(&self, name: &str) -> CallResult<Id> {
        self.look_up(Kind::Bool, name)
    }

    fn trigger(&self, name: &str) -> CallResult<Id> {
        self.look_up(Kind::Trigger, name)
    }

    fn enum_input(&self, name: &str) -> CallResult<Id> {
        self.look_up(Kind::Enum, name)
    }

    fn __repr__(&self) -> String {
        format!("Chart({:?})", self.inner.name().unwrap_or_default())
    }
}
