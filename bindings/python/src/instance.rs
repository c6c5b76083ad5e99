//! One running copy of a chart.

use std::sync::{Mutex, MutexGuard, TryLockError};

use kinestate_binding::{Call, Callbacks, Error, Fields, Kind, Machine, Reader, Writer, report};
use pyo3::prelude::*;
use pyo3::types::PyString;
use pyo3::{PyTraverseError, PyVisit};

use crate::chart::Chart;
use crate::convert::{CallResult, key, namespace, object, value, with_fields};
use crate::host::{HostMethods, PythonHost};
use crate::save::Snapshot;

/// Defines a class's own methods, and those that an instance shares with a context. It needs `read` and `write`.
macro_rules! with_states_and_inputs {
    (impl $class:ident { $($own:tt)* }) => {
        #[pymethods]
        impl $class {
            $($own)*

            fn is_active(&self, state: &Bound<'_, PyAny>) -> CallResult<bool> {
                self.read(|it, _| Ok(it.is_active(key(state)?)?))
            }

            fn time_in(&self, state: &Bound<'_, PyAny>) -> CallResult<Option<f64>> {
                self.read(|it, _| Ok(it.time_in(key(state)?)?))
            }

            fn play_position(&self, state: &Bound<'_, PyAny>) -> CallResult<Option<f64>> {
                self.read(|it, _| Ok(it.play_position(key(state)?)?))
            }

            fn cooldown_left(&self, state: &Bound<'_, PyAny>) -> CallResult<f64> {
                self.read(|it, _| Ok(it.cooldown_left(key(state)?)?))
            }

            #[pyo3(signature = (region = None))]
            fn active<'py>(&self, py: Python<'py>, region: Option<&Bound<'py, PyAny>>) -> CallResult<Option<Bound<'py, PyString>>> {
                let region = region.map_or(Ok(kinestate_binding::Key::Name("")), key)?;
                self.read(|it, chart| Ok(it.active(region)?.map(|it| chart.name_at(py, Kind::State, it.index()))))
            }

            #[pyo3(signature = (region = None))]
            fn previous<'py>(&self, py: Python<'py>, region: Option<&Bound<'py, PyAny>>) -> CallResult<Option<Bound<'py, PyString>>> {
                let region = region.map_or(Ok(kinestate_binding::Key::Name("")), key)?;
                self.read(|it, chart| Ok(it.previous(region)?.map(|it| chart.name_at(py, Kind::State, it.index()))))
            }

            fn active_states<'py>(&self, py: Python<'py>) -> CallResult<Vec<Bound<'py, PyString>>> {
                let mut paths = Vec::new();
                self.read(|it, chart| {
                    it.active_states(|state| paths.push(chart.name_at(py, Kind::State, state.index())));
                    Ok(paths)
                })
            }

            fn suspended_states<'py>(&self, py: Python<'py>) -> CallResult<Vec<Bound<'py, PyString>>> {
                let mut paths = Vec::new();
                self.read(|it, chart| {
                    it.suspended_states(|state| paths.push(chart.name_at(py, Kind::State, state.index())));
                    Ok(paths)
                })
            }

            fn overflows(&self) -> CallResult<u8> {
                self.read(|it, _| Ok(it.overflows()))
            }

            fn get<'py>(&self, input: &Bound<'py, PyAny>) -> CallResult<Bound<'py, PyAny>> {
                self.read(|it, _| Ok($crate::convert::object(input.py(), it.get(key(input)?)?)?))
            }

            fn set(&self, input: &Bound<'_, PyAny>, value: &Bound<'_, PyAny>) -> CallResult<()> {
                let (input, value) = (key(input)?, $crate::convert::value(value)?);
                self.write(|it| Ok(it.set(input, value)?))
            }

            fn fire(&self, trigger: &Bound<'_, PyAny>) -> CallResult<()> {
                self.write(|it| Ok(it.fire(key(trigger)?)?))
            }
        }
    };
}
pub(crate) use with_states_and_inputs;

/// One running copy of a chart.
#[pyclass(frozen, subclass, weakref, module = "kinestate")]
pub(crate) struct Instance(Mutex<Running>);

pub(crate) struct Running {
    pub(crate) machine: Machine,
    chart: Py<Chart>,
    methods: HostMethods,
}

/// What came of a call.
#[pyclass(frozen, get_all, eq, module = "kinestate")]
#[derive(PartialEq)]
pub(crate) struct Report {
    outcome: &'static str,
    overflowed: bool,
}

#[pymethods]
impl Report {
    fn __repr__(&self) -> String {
        format!(
            "Report(outcome='{}', overflowed={})",
            self.outcome,
            if self.overflowed { "True" } else { "False" }
        )
    }
}

/// A timeline that has weight.
#[pyclass(frozen, get_all, module = "kinestate")]
pub(crate) struct Clip {
    name: String,
    position: f64,
    weight: f32,
    state: Py<PyString>,
    layer: Py<PyString>,
}

#[pymethods]
impl Clip {
    fn __repr__(&self) -> String {
        format!("Clip(name={:?}, position={}, weight={})", self.name, self.position, self.weight)
    }
}

impl Running {
    fn hosted<R>(
        &mut self,
        py: Python<'_>,
        given: Option<HostMethods>,
        work: impl FnOnce(&mut Machine, &mut dyn Callbacks) -> Result<R, Error>,
    ) -> CallResult<R> {
        let methods = given.as_ref().unwrap_or(&self.methods);
        let mut host = PythonHost { methods, chart: self.chart.bind(py), raised: None };
        let result = work(&mut self.machine, &mut host);
        host.raised.map_or(Ok(result?), |raised| Err(raised.into()))
    }
}

impl Instance {
    /// It is locked during a call, which is what refuses a hook that calls back into it.
    pub(crate) fn lock(&self) -> Result<MutexGuard<'_, Running>, Error> {
        match self.0.try_lock() {
            Err(TryLockError::WouldBlock) => Err(Error::Busy),
            Err(TryLockError::Poisoned(poisoned)) => Ok(poisoned.into_inner()),
            Ok(running) => Ok(running),
        }
    }

    fn read<R>(&self, work: impl FnOnce(Reader<'_, '_>, &Chart) -> CallResult<R>) -> CallResult<R> {
        let running = self.lock()?;
        work(Reader::Instance(running.machine.instance()), running.chart.get())
    }

    fn write(&self, work: impl FnOnce(Writer<'_, '_>) -> CallResult<()>) -> CallResult<()> {
        work(Writer::Instance(self.lock()?.machine.instance_mut()))
    }

    /// Runs `work` with `host`, or else the instance's own, and raises what that raised.
    pub(crate) fn hosted<R>(
        &self,
        py: Python<'_>,
        host: Option<&Bound<'_, PyAny>>,
        work: impl FnOnce(&mut Machine, &mut dyn Callbacks) -> Result<R, Error>,
    ) -> CallResult<R> {
        let given = host.is_some().then(|| HostMethods::of(host)).transpose()?;
        self.lock()?.hosted(py, given, work)
    }

    fn call(
        &self,
        py: Python<'_>,
        call: Call<'_>,
        host: Option<&Bound<'_, PyAny>>,
    ) -> CallResult<Report> {
        let report = self.hosted(py, host, |machine, host| machine.call(call, host, &()))?;
        Ok(Report { outcome: report.outcome.as_str(), overflowed: report.overflowed })
    }
}

pub(crate) fn described(dropped: Vec<kinestate::Dropped>) -> Vec<String> {
    dropped.iter().map(ToString::to_string).collect()
}

with_states_and_inputs! {
    impl Instance {
        #[new]
        #[pyo3(signature = (chart, host = None, *, explains = false))]
        fn new(chart: Py<Chart>, host: Option<&Bound<'_, PyAny>>, explains: bool) -> PyResult<Self> {
            let mut machine = Machine::new(&chart.get().inner);
            machine.set_explains(explains);
            Ok(Self(Mutex::new(Running { machine, chart, methods: HostMethods::of(host)? })))
        }

        // A host usually holds its instance, so the two form a cycle.
        fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
            self.lock().map_or(Ok(()), |running| running.methods.traverse(&visit))
        }

        fn __clear__(&self) {
            drop(self.lock().map(|mut running| std::mem::take(&mut running.methods)));
        }

        fn __repr__(&self, py: Python<'_>) -> String {
            self.active_states(py).map_or("Instance(in a call)".into(), |states| format!("Instance(active={states:?})"))
        }

        #[getter]
        fn chart(&self, py: Python<'_>) -> CallResult<Py<Chart>> {
            Ok(self.lock()?.chart.clone_ref(py))
        }

        #[getter]
        fn host(&self, py: Python<'_>) -> CallResult<Option<Py<PyAny>>> {
            Ok(self.lock()?.methods.host.as_ref().map(|host| host.clone_ref(py)))
        }

        #[setter]
        fn set_host(&self, host: Option<&Bound<'_, PyAny>>) -> CallResult<()> {
            let methods = HostMethods::of(host)?;
            // The old host is dropped after the lock, since that may run its `__del__`.
            let _old = std::mem::replace(&mut self.lock()?.methods, methods);
            Ok(())
        }

        #[getter]
        fn explains(&self) -> CallResult<bool> {
            Ok(self.lock()?.machine.explains())
        }

        #[setter]
        fn set_explains(&self, explains: bool) -> CallResult<()> {
            self.lock()?.machine.set_explains(explains);
            Ok(())
        }

        #[pyo3(signature = (host = None))]
        fn start(&self, py: Python<'_>, host: Option<&Bound<'_, PyAny>>) -> CallResult<Report> {
            self.call(py, Call::Start, host)
        }

        #[pyo3(signature = (dt, host = None))]
        fn update(&self, py: Python<'_>, dt: f64, host: Option<&Bound<'_, PyAny>>) -> CallResult<Report> {
            self.call(py, Call::Update(dt), host)
        }

        #[pyo3(signature = (event, host = None))]
        fn send(&self, event: &Bound<'_, PyAny>, host: Option<&Bound<'_, PyAny>>) -> CallResult<Report> {
            self.call(event.py(), Call::Send(key(event)?, Fields::NONE), host)
        }

        #[pyo3(signature = (event, fields, host = None))]
        fn send_with(&self, event: &Bound<'_, PyAny>, fields: &Bound<'_, PyAny>, host: Option<&Bound<'_, PyAny>>) -> CallResult<Report> {
            with_fields(fields, |fields| self.call(event.py(), Call::Send(key(event)?, fields), host))
        }

        #[pyo3(signature = (state, host = None))]
        fn request(&self, state: &Bound<'_, PyAny>, host: Option<&Bound<'_, PyAny>>) -> CallResult<Report> {
            self.call(state.py(), Call::Request(key(state)?), host)
        }

        #[pyo3(signature = (state, host = None))]
        fn restart(&self, state: &Bound<'_, PyAny>, host: Option<&Bound<'_, PyAny>>) -> CallResult<Report> {
            self.call(state.py(), Call::Restart(key(state)?), host)
        }

        #[pyo3(signature = (host = None))]
        fn stop(&self, py: Python<'_>, host: Option<&Bound<'_, PyAny>>) -> CallResult<()> {
            self.hosted(py, host, |machine, host| {
                machine.stop(host, &());
                Ok(())
            })
        }

        fn reset(&self) -> CallResult<()> {
            self.lock()?.machine.instance_mut().reset();
            Ok(())
        }

        fn seed(&self, seed: u64) -> CallResult<()> {
            self.lock()?.machine.instance_mut().seed(seed);
            Ok(())
        }

        fn pointer(&self, pointer: &str) -> CallResult<()> {
            self.lock()?.machine.instance_mut().pointer(kinestate_binding::pointer(pointer)?);
            Ok(())
        }

        fn is_running(&self) -> CallResult<bool> {
            Ok(self.lock()?.machine.instance().is_running())
        }

        fn is_finished(&self) -> CallResult<bool> {
            Ok(self.lock()?.machine.instance().is_finished())
        }

        fn value<'py>(&self, property: &Bound<'py, PyAny>) -> CallResult<Option<Bound<'py, PyAny>>> {
            Ok(self.lock()?.machine.value(key(property)?)?.map(|it| object(property.py(), it)).transpose()?)
        }

        fn changed<'py>(&self, py: Python<'py>) -> CallResult<Vec<(Bound<'py, PyString>, Bound<'py, PyAny>)>> {
            let Running { machine, chart, .. } = &mut *self.lock()?;
            let changes = machine.instance_mut().changed();
            changes.map(|(it, value)| Ok((chart.get().name_at(py, Kind::Property, it.index()), object(py, value)?))).collect()
        }

        #[pyo3(name = "hold")]
        fn hold_value(&self, property: &Bound<'_, PyAny>, value: &Bound<'_, PyAny>) -> CallResult<()> {
            let (property, held) = (key(property)?, self::value(value)?);
            Ok(self.lock()?.machine.hold(property, held)?)
        }

        fn clips(&self, py: Python<'_>) -> CallResult<Vec<Clip>> {
            let Running { machine, chart, .. } = &*self.lock()?;
            let clip = |clip: kinestate::view::ClipView<'_>| Clip {
                name: clip.name().into(),
                position: clip.position().as_secs_f64(),
                weight: clip.weight(),
                state: chart.get().name_at(py, Kind::State, clip.state().index()).unbind(),
                layer: chart.get().name_at(py, Kind::Region, clip.layer().index()).unbind(),
            };
            Ok(machine.instance().clips().map(clip).collect())
        }

        fn layer_weight(&self, layer: &Bound<'_, PyAny>) -> CallResult<f32> {
            Ok(self.lock()?.machine.layer_weight(key(layer)?)?)
        }

        fn checksum(&self) -> CallResult<u64> {
            Ok(self.lock()?.machine.instance().checksum())
        }

        fn snapshot(&self) -> CallResult<Snapshot> {
            Ok(Snapshot(self.lock()?.machine.instance().snapshot()))
        }

        fn snapshot_into(&self, mut snapshot: PyRefMut<'_, Snapshot>) -> CallResult<()> {
            self.lock()?.machine.instance().snapshot_into(&mut snapshot.0);
            Ok(())
        }

        fn restore(&self, snapshot: &Snapshot) -> CallResult<()> {
            self.lock()?.machine.instance_mut().restore(&snapshot.0);
            Ok(())
        }

        fn reload(&self, chart: Py<Chart>) -> CallResult<Vec<String>> {
            let mut running = self.lock()?;
            let dropped = running.machine.instance_mut().reload(&chart.get().inner);
            running.chart = chart;
            Ok(described(dropped))
        }

        #[pyo3(signature = (chart, host = None))]
        fn reload_with(&self, chart: &Bound<'_, Chart>, host: Option<&Bound<'_, PyAny>>) -> CallResult<Vec<String>> {
            let given = host.is_some().then(|| HostMethods::of(host)).transpose()?;
            let mut running = self.lock()?;
            running.chart = chart.clone().unbind();
            running.hosted(chart.py(), given, |machine, host| Ok(described(machine.reload_with(&chart.get().inner, host, &()))))
        }

        #[pyo3(signature = (about = None))]
        fn why<'py>(&self, py: Python<'py>, about: Option<&Bound<'py, PyAny>>) -> CallResult<Bound<'py, PyAny>> {
            let explanation = report::explanation(self.lock()?.machine.why(about.map(key).transpose()?)?);
            Ok(namespace(py, &explanation)?)
        }
    }
}
