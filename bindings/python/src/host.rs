//! A Python object as a host, and what its methods are given.

use kinestate::State;
use kinestate_binding::{
    Call, Callback, Callbacks, ContextToken, CueFields, Fields, Hook, Kind, LentContext, Reader,
    Writer, queued_word,
};
use pyo3::prelude::*;
use pyo3::types::PyString;
use pyo3::{PyTraverseError, PyVisit};

use crate::chart::Chart;
use crate::convert::{CallResult, key, with_fields};
use crate::instance::with_states_and_inputs;

/// The methods that a host has. They are looked up once, since a missing one costs an exception.
#[derive(Default)]
pub(crate) struct HostMethods {
    pub(crate) host: Option<Py<PyAny>>,
    methods: [Option<Py<PyAny>>; 8],
}

impl HostMethods {
    pub(crate) fn of(host: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        let mut found = Self { host: host.map(|host| host.clone().unbind()), ..Self::default() };
        for (method, name) in found.methods.iter_mut().zip(Hook::NAMES) {
            let attribute = host.map(|host| host.getattr_opt(name)).transpose()?.flatten();
            *method = attribute.filter(|it| it.is_callable()).map(Bound::unbind);
        }
        Ok(found)
    }

    pub(crate) fn traverse(&self, visit: &PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.methods.iter().chain([&self.host]).try_for_each(|object| visit.call(object))
    }
}

/// The host of one call. The first exception is kept for the caller, and no method is called after it.
pub(crate) struct PythonHost<'a, 'py> {
    pub(crate) methods: &'a HostMethods,
    pub(crate) chart: &'a Bound<'py, Chart>,
    pub(crate) raised: Option<PyErr>,
}

impl PythonHost<'_, '_> {
    fn try_call(
        &self,
        method: &Py<PyAny>,
        callback: Callback<'_>,
        token: ContextToken,
    ) -> PyResult<bool> {
        let (py, chart) = (self.chart.py(), self.chart.get());
        let (method, context) =
            (method.bind(py), Context { token, chart: self.chart.clone().unbind() });
        let path = |state: State<'_>| chart.name_at(py, Kind::State, state.index());
        match callback {
            Callback::Guard(guard) => {
                return method
                    .call1((chart.name_at(py, Kind::Guard, guard.index()), context))?
                    .is_truthy();
            }
            Callback::State(state) => method.call1((path(state), context))?,
            Callback::Update(state, dt) => method.call1((path(state), dt, context))?,
            Callback::Action(action) => {
                method.call1((chart.name_at(py, Kind::Action, action.index()), context))?
            }
            Callback::Cue(cue, state) => method.call1((Cue::from(cue), path(state), context))?,
        };
        Ok(false)
    }
}

impl Callbacks for PythonHost<'_, '_> {
    fn wants(&self, hook: Hook) -> bool {
        self.methods.methods[hook as usize].is_some() && self.raised.is_none()
    }

    fn call(&mut self, hook: Hook, callback: Callback<'_>, context: ContextToken) -> bool {
        let Some(method) = &self.methods.methods[hook as usize] else { return false };
        self.try_call(method, callback, context)
            .map_err(|error| self.raised = Some(error))
            .unwrap_or(false)
    }
}

/// A point that a timeline has reached.
#[pyclass(frozen, get_all, module = "kinestate")]
#[derive(Debug)]
pub(crate) struct Cue {
    name: String,
    child_path: String,
    time: f64,
    kind: &'static str,
    payload: Option<String>,
    volume: Option<f32>,
    duration: Option<f64>,
    looping: Option<bool>,
    speed: Option<f32>,
    blend_in: Option<f64>,
}

impl From<&CueFields<'_>> for Cue {
    fn from(cue: &CueFields<'_>) -> Self {
        let &CueFields {
            name,
            child_path,
            time,
            kind,
            payload,
            volume,
            duration,
            looping,
            speed,
            blend_in,
        } = cue;
        let (name, child_path, payload) = (name.into(), child_path.into(), payload.map(Into::into));
        Self { name, child_path, time, kind, payload, volume, duration, looping, speed, blend_in }
    }
}

#[pymethods]
impl Cue {
    fn __repr__(&self) -> String {
        format!("Cue(name={:?}, kind={:?}, time={})", self.name, self.kind, self.time)
    }
}

/// A hook's view of its machine. It can be used until the hook returns.
#[pyclass(frozen, module = "kinestate")]
pub(crate) struct Context {
    token: ContextToken,
    chart: Py<Chart>,
}

impl Context {
    fn read<R>(&self, work: impl FnOnce(Reader<'_, '_>, &Chart) -> CallResult<R>) -> CallResult<R> {
        self.token.with(|context| work(context.reader(), self.chart.get()))
    }

    fn write(&self, work: impl FnOnce(Writer<'_, '_>) -> CallResult<()>) -> CallResult<()> {
        self.token.with(|context| work(context.writer()?))
    }

    fn queue(&self, call: Call<'_>) -> CallResult<&'static str> {
        self.token.with(|context| Ok(queued_word(context.queue(call)?)))
    }

    fn name<'py>(
        &self,
        py: Python<'py>,
        kind: Kind,
        index: fn(&LentContext<'_, '_>) -> Option<usize>,
    ) -> CallResult<Option<Bound<'py, PyString>>> {
        self.token.with(|context| {
            Ok(index(context).map(|index| self.chart.get().name_at(py, kind, index)))
        })
    }
}

with_states_and_inputs! {
    impl Context {
        #[getter]
        fn chart(&self, py: Python<'_>) -> Py<Chart> {
            self.chart.clone_ref(py)
        }

        #[getter]
        fn event<'py>(&self, py: Python<'py>) -> CallResult<Option<Bound<'py, PyString>>> {
            self.name(py, Kind::Event, |context| Some(context.get().event()?.index()))
        }

        #[getter]
        fn source<'py>(&self, py: Python<'py>) -> CallResult<Option<Bound<'py, PyString>>> {
            self.name(py, Kind::State, |context| Some(context.get().source()?.index()))
        }

        #[getter]
        fn target<'py>(&self, py: Python<'py>) -> CallResult<Option<Bound<'py, PyString>>> {
            self.name(py, Kind::State, |context| Some(context.get().target()?.index()))
        }

        fn field(&self, name: &str) -> CallResult<Option<f32>> {
            self.token.with(|context| Ok(context.get().field(name)))
        }

        fn send(&self, event: &Bound<'_, PyAny>) -> CallResult<&'static str> {
            self.queue(Call::Send(key(event)?, Fields::NONE))
        }

        fn send_with(&self, event: &Bound<'_, PyAny>, fields: &Bound<'_, PyAny>) -> CallResult<&'static str> {
            with_fields(fields, |fields| self.queue(Call::Send(key(event)?, fields)))
        }

        fn request(&self, state: &Bound<'_, PyAny>) -> CallResult<&'static str> {
            self.queue(Call::Request(key(state)?))
        }

        fn restart(&self, state: &Bound<'_, PyAny>) -> CallResult<&'static str> {
            self.queue(Call::Restart(key(state)?))
        }
    }
}
