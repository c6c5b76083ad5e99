//! Why each transition did or did not fire in a machine's last step.

use kinestate::view::MachineView;
use kinestate::why::{CallTrace, Explanation};

use crate::engine::{self, CallKind, Hooks, Inspect, Micros, TraceEvent};
use crate::{Kind, StateMachine};

impl<K: Kind> StateMachine<K> {
    /// Keeps what [`explain_step`](Self::explain_step) needs. Only such machines pay for it.
    #[must_use]
    pub fn with_why(mut self) -> Self {
        self.trace.get_or_insert_default();
        self
    }

    /// The explanation of each call of the last step: events and requests, then the update. There
    /// are none without [`with_why`](Self::with_why). It needs the feature `why`.
    ///
    /// ```
    /// use bevy_app::App;
    /// use bevy_kinestate::prelude::*;
    ///
    /// let chart: kinestate::Chart = r#"{"inputs": [{"name": "keys", "type": "number"}], "states": {
    ///     "locked": {"transitions": [{"event": "OPEN", "when": "keys > 0", "target": "open"}]},
    ///     "open": {}
    /// }}"#.parse()?;
    /// let mut app = App::new();
    /// app.add_plugins(KinestatePlugin::default());
    /// let door = app.world_mut().spawn(StateMachine::from_chart(&chart).with_why()).id();
    /// app.update();
    ///
    /// app.world_mut().get_mut::<StateMachine>(door).unwrap().send("OPEN");
    /// app.update();
    /// let why = app.world().get::<StateMachine>(door).unwrap().explain_step().next().unwrap();
    /// assert!(why.to_string().contains("locked → open: keys > 0: keys is 0"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn explain_step(&self) -> impl Iterator<Item = Explanation<'_>> {
        let traced = self.trace.as_deref().zip(self.machine_view()).into_iter();
        traced.flat_map(|(step, view)| step.calls.iter().map(move |it| it.explain(view.chart())))
    }
}

/// The calls of one step.
#[derive(Clone, Default)]
pub(crate) struct StepTrace {
    calls: Vec<CallTrace>,
    /// The last call of an earlier step, which knows when triggers dropped.
    earlier: CallTrace,
}

impl StepTrace {
    pub(crate) fn begin_step(&mut self) {
        if let Some(last) = self.calls.drain(..).next_back() {
            self.earlier = last;
        }
    }

    pub(crate) fn begin_call(&mut self, instance: &impl Inspect, kind: CallKind) {
        let mut call = self.calls.last().unwrap_or(&self.earlier).clone();
        call.begin(MachineView::of(instance), kind);
        self.calls.push(call);
    }

    pub(crate) fn add(&mut self, event: TraceEvent) {
        if let Some(call) = self.calls.last_mut() {
            call.observe(event);
        }
    }

    /// Traces a quick step by making it again on a copy, so that the quick loop needs no observer.
    #[cold]
    pub(crate) fn replay<M: Inspect + Clone>(
        &mut self,
        instance: &M,
        before: &[u8],
        dt: Option<Micros>,
    ) {
        self.begin_step();
        let Some(dt) = dt else { return };
        let mut copy = instance.clone();
        engine::store_mut(&mut copy).copy_from_slice(before);
        self.begin_call(&copy, CallKind::Update(dt));
        engine::call(&mut copy, CallKind::Update(dt), self);
    }
}

impl<T> Hooks<T, [u8]> for StepTrace {
    fn observe(&mut self, event: TraceEvent) {
        self.add(event);
    }
}
