//! Instances, snapshots and saves.

use std::cell::{RefCell, RefMut};

use kinestate::{Dropped, Outcome, Save, Snapshot};
use kinestate_binding::{Call, Error, Fields, Machine, Reader, Writer, report};
use wasm_bindgen::prelude::*;

use crate::chart::{RawChart, RawId};
use crate::host::{Dispatcher, JsHost, with_context};
use crate::{CallResult, to_js, with_fields, with_value};

/// It is borrowed during a call, which is what refuses a hook that calls back into it.
#[wasm_bindgen]
pub struct RawInstance(RefCell<Machine>);

/// A copy of a whole instance.
#[wasm_bindgen]
pub struct RawSnapshot(Snapshot);

/// An instance by name.
#[wasm_bindgen]
pub struct RawSave(Save);

fn described(dropped: Vec<Dropped>) -> Vec<String> {
    dropped.iter().map(ToString::to_string).collect()
}

impl RawInstance {
    fn machine(&self) -> Result<RefMut<'_, Machine>, Error> {
        self.0.try_borrow_mut().map_err(|_| Error::Busy)
    }

    /// Reads through the context that `token` stands for or, if that is 0, the instance itself.
    fn read<R>(
        &self,
        token: f64,
        work: impl FnOnce(Reader<'_, '_>) -> Result<R, Error>,
    ) -> CallResult<R> {
        match token {
            0.0 => Ok(work(Reader::Instance(self.machine()?.instance()))?),
            _ => with_context(token, |context| Ok(work(context.reader())?)),
        }
    }

    fn write(
        &self,
        token: f64,
        work: impl FnOnce(Writer<'_, '_>) -> Result<(), Error>,
    ) -> CallResult<()> {
        match token {
            0.0 => Ok(work(Writer::Instance(self.machine()?.instance_mut()))?),
            _ => with_context(token, |context| Ok(work(context.writer()?)?)),
        }
    }

    /// Returns the index of the report in the wrapper's list of them.
    fn call(&self, call: Call<'_>, dispatcher: &Dispatcher, hooks: u8) -> CallResult<u8> {
        let report = self.machine()?.call(call, &mut JsHost { dispatcher, hooks }, &())?;
        let outcome = match report.outcome {
            Outcome::Taken => 0,
            Outcome::ConditionDenied => 1,
            Outcome::NotInTable => 2,
            Outcome::Unchanged => 3,
            _ => 4,
        };
        Ok(outcome * 2 + u8::from(report.overflowed))
    }
}

#[wasm_bindgen]
#[allow(missing_docs, reason = "the wrapper documents them")]
impl RawInstance {
    #[wasm_bindgen(constructor)]
    pub fn new(chart: &RawChart) -> Self {
        Self(RefCell::new(Machine::new(&chart.0)))
    }

    pub fn start(&self, dispatcher: &Dispatcher, hooks: u8) -> CallResult<u8> {
        self.call(Call::Start, dispatcher, hooks)
    }

    pub fn update(&self, dispatcher: &Dispatcher, hooks: u8, dt: f64) -> CallResult<u8> {
        self.call(Call::Update(dt), dispatcher, hooks)
    }

    pub fn send(&self, dispatcher: &Dispatcher, hooks: u8, event: &RawId) -> CallResult<u8> {
        self.call(Call::Send(event.key(), Fields::NONE), dispatcher, hooks)
    }

    pub fn send_with(
        &self,
        dispatcher: &Dispatcher,
        hooks: u8,
        event: &RawId,
        names: Vec<String>,
        values: &[f32],
    ) -> CallResult<u8> {
        with_fields(&names, values, |fields| {
            self.call(Call::Send(event.key(), fields), dispatcher, hooks)
        })
    }

    pub fn request(&self, dispatcher: &Dispatcher, hooks: u8, state: &RawId) -> CallResult<u8> {
        self.call(Call::Request(state.key()), dispatcher, hooks)
    }

    pub fn restart(&self, dispatcher: &Dispatcher, hooks: u8, state: &RawId) -> CallResult<u8> {
        self.call(Call::Restart(state.key()), dispatcher, hooks)
    }

    pub fn stop(&self, dispatcher: &Dispatcher, hooks: u8) -> CallResult<()> {
        self.machine()?.stop(&mut JsHost { dispatcher, hooks }, &());
        Ok(())
    }

    pub fn reset(&self) -> CallResult<()> {
        self.machine()?.instance_mut().reset();
        Ok(())
    }

    pub fn seed(&self, seed: u64) -> CallResult<()> {
        self.machine()?.instance_mut().seed(seed);
        Ok(())
    }

    pub fn pointer(&self, pointer: &str) -> CallResult<()> {
        self.machine()?.instance_mut().pointer(kinestate_binding::pointer(pointer)?);
        Ok(())
    }

    pub fn is_running(&self) -> CallResult<bool> {
        Ok(self.machine()?.instance().is_running())
    }

    pub fn is_finished(&self) -> CallResult<bool> {
        Ok(self.machine()?.instance().is_finished())
    }

    pub fn is_active(&self, token: f64, state: &RawId) -> CallResult<bool> {
        self.read(token, |it| it.is_active(state.key()))
    }

    pub fn time_in(&self, token: f64, state: &RawId) -> CallResult<Option<f64>> {
        self.read(token, |it| it.time_in(state.key()))
    }

    pub fn play_position(&self, token: f64, state: &RawId) -> CallResult<Option<f64>> {
        self.read(token, |it| it.play_position(state.key()))
    }

    pub fn cooldown_left(&self, token: f64, state: &RawId) -> CallResult<f64> {
        self.read(token, |it| it.cooldown_left(state.key()))
    }

    pub fn active(&self, token: f64, region: &RawId) -> CallResult<Option<usize>> {
        self.read(token, |it| Ok(it.active(region.key())?.map(|state| state.index())))
    }

    pub fn previous(&self, token: f64, region: &RawId) -> CallResult<Option<usize>> {
        self.read(token, |it| Ok(it.previous(region.key())?.map(|state| state.index())))
    }

    pub fn states(&self, token: f64, suspended: bool) -> CallResult<Vec<usize>> {
        let mut indices = Vec::new();
        self.read(token, |it| {
            let add = |state: kinestate::State<'_>| indices.push(state.index());
            if suspended {
                it.suspended_states(add)
            } else {
                it.active_states(add)
            }
            Ok(indices)
        })
    }

    pub fn overflows(&self, token: f64) -> CallResult<u8> {
        self.read(token, |it| Ok(it.overflows()))
    }

    pub fn get(&self, token: f64, input: &RawId) -> CallResult<JsValue> {
        self.read(token, |it| it.get(input.key()).map(to_js))
    }

    pub fn set(&self, token: f64, input: &RawId, value: &JsValue) -> CallResult<()> {
        with_value(value, |value| self.write(token, |it| it.set(input.key(), value)))
    }

    pub fn fire(&self, token: f64, trigger: &RawId) -> CallResult<()> {
        self.write(token, |it| it.fire(trigger.key()))
    }

    pub fn value(&self, property: &RawId) -> CallResult<JsValue> {
        Ok(self.machine()?.value(property.key())?.map_or(JsValue::UNDEFINED, to_js))
    }

    /// Each property's index, followed by its value. `None` if there are none, which makes no array.
    pub fn changed(&self) -> CallResult<Option<Vec<JsValue>>> {
        let mut machine = self.machine()?;
        let changes = machine.instance_mut().changed();
        let flat: Vec<_> =
            changes.flat_map(|(property, value)| [property.index().into(), to_js(value)]).collect();
        Ok(Some(flat).filter(|flat| !flat.is_empty()))
    }

    pub fn hold(&self, property: &RawId, value: &JsValue) -> CallResult<()> {
        with_value(value, |value| Ok(self.machine()?.hold(property.key(), value)?))
    }

    /// Five values for each clip: its name, position, weight, state and layer.
    pub fn clips(&self) -> CallResult<Vec<JsValue>> {
        let fields = |clip: kinestate::view::ClipView<'_>| {
            let (position, state, layer) =
                (clip.position().as_secs_f64(), clip.state().index(), clip.layer().index());
            [clip.name().into(), position.into(), clip.weight().into(), state.into(), layer.into()]
        };
        Ok(self.machine()?.instance().clips().flat_map(fields).collect())
    }

    pub fn layer_weight(&self, layer: &RawId) -> CallResult<f32> {
        Ok(self.machine()?.layer_weight(layer.key())?)
    }

    pub fn checksum(&self) -> CallResult<u64> {
        Ok(self.machine()?.instance().checksum())
    }

    pub fn snapshot(&self) -> CallResult<RawSnapshot> {
        Ok(RawSnapshot(self.machine()?.instance().snapshot()))
    }

    pub fn snapshot_into(&self, snapshot: &mut RawSnapshot) -> CallResult<()> {
        self.machine()?.instance().snapshot_into(&mut snapshot.0);
        Ok(())
    }

    pub fn restore(&self, snapshot: &RawSnapshot) -> CallResult<()> {
        self.machine()?.instance_mut().restore(&snapshot.0);
        Ok(())
    }

    pub fn reload(&self, chart: &RawChart) -> CallResult<Vec<String>> {
        Ok(described(self.machine()?.instance_mut().reload(&chart.0)))
    }

    pub fn reload_with(
        &self,
        dispatcher: &Dispatcher,
        hooks: u8,
        chart: &RawChart,
    ) -> CallResult<Vec<String>> {
        Ok(described(self.machine()?.reload_with(&chart.0, &mut JsHost { dispatcher, hooks }, &())))
    }

    pub fn save(&self) -> CallResult<RawSave> {
        Ok(RawSave(Save::of(self.machine()?.instance())))
    }

    pub fn restore_save(&self, save: &RawSave) -> CallResult<Vec<String>> {
        Ok(described(save.0.restore(self.machine()?.instance_mut())))
    }

    pub fn restore_save_with(
        &self,
        dispatcher: &Dispatcher,
        hooks: u8,
        save: &RawSave,
    ) -> CallResult<Vec<String>> {
        Ok(described(self.machine()?.restore_with(&save.0, &mut JsHost { dispatcher, hooks }, &())))
    }

    pub fn explains(&self) -> CallResult<bool> {
        Ok(self.machine()?.explains())
    }

    pub fn set_explains(&self, explains: bool) -> CallResult<()> {
        self.machine()?.set_explains(explains);
        Ok(())
    }

    pub fn why(&self, about: Option<String>) -> CallResult<String> {
        let about = about.as_deref().map(kinestate_binding::Key::Name);
        Ok(report::explanation(self.machine()?.why(about)?).to_string())
    }
}

#[wasm_bindgen]
#[allow(missing_docs, reason = "the wrapper documents them")]
impl RawSnapshot {
    pub fn checksum(&self) -> u64 {
        self.0.checksum()
    }
}

#[wasm_bindgen]
#[allow(missing_docs, reason = "the wrapper documents them")]
impl RawSave {
    /// Throws the message alone.
    pub fn parse(text: &str) -> Result<RawSave, JsValue> {
        text.parse().map(Self).map_err(|error| error.to_string().into())
    }

    pub fn text(&self) -> String {
        self.0.to_string()
    }
}
