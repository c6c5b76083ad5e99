//! A node's machine, and making calls on it.
//!
//! A call runs the game's scripts, which may call the machine again. So everything here is shared,
//! and each part is borrowed only while no script can run, or is refused while it is in use.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::collections::{HashMap, HashSet, VecDeque};

use godot::classes::Engine;
use godot::prelude::*;
use kinestate::{Chart, Dropped};
use kinestate_binding::{Call, Hook, Machine, Reader, Writer, queued_word};

use super::host::{GodotHost, Notice};
use super::inputs::InitialInputs;
use super::pointer::PointerSource;
use super::stage::{DrivenNodes, Wiring};
use crate::chart::KinestateChart;
use crate::convert::{CallError, CallResult, push_error, push_warning};

/// The most calls that handlers and setters may make on a machine while it tells them of one.
const MOST_NESTED_CALLS: u32 = 1000;

/// A chart, with the resource that it came from and its version there.
pub(super) type LoadedChart = (Chart, Gd<KinestateChart>, u32);

pub(super) struct Runner {
    pub(super) node: Gd<Node>,
    pub(super) loaded: RefCell<Option<LoadedChart>>,
    machine: RefCell<Option<Machine>>,
    pub(super) wiring: RefCell<Wiring>,
    pub(super) initial_inputs: RefCell<InitialInputs>,
    pub(super) stage: RefCell<Option<DrivenNodes>>,
    pub(super) needs_new_stage: Cell<bool>,
    pub(super) pointer: RefCell<Option<PointerSource>>,
    pub(super) guards: RefCell<HashMap<String, Callable>>,
    pub(super) actions: RefCell<HashMap<String, Callable>>,
    /// The context of the guard or action that is running.
    pub(super) context: Cell<Option<kinestate_binding::ContextToken>>,
    pub(super) notices: RefCell<VecDeque<Notice>>,
    /// Borrowed while the notices are emitted.
    pub(super) emitting: RefCell<()>,
    nested_calls: Cell<u32>,
    /// Whether a script has called it, or been called by it, since the scene was last told.
    pub(super) has_run_script: Cell<bool>,
    /// Whether the scene is still to be told of a call.
    pub(super) is_put_off: Cell<bool>,
    /// Whether it starts by itself before anything else is asked of it.
    pub(super) starts_soon: Cell<bool>,
    pub(super) has_seed: Cell<bool>,
    reported: RefCell<HashSet<String>>,
}

impl Runner {
    pub(super) fn new(node: Gd<Node>) -> Self {
        Self {
            node,
            loaded: RefCell::default(),
            machine: RefCell::default(),
            wiring: RefCell::default(),
            initial_inputs: RefCell::default(),
            stage: RefCell::default(),
            needs_new_stage: Cell::default(),
            pointer: RefCell::default(),
            guards: RefCell::default(),
            actions: RefCell::default(),
            context: Cell::default(),
            notices: RefCell::default(),
            emitting: RefCell::default(),
            nested_calls: Cell::default(),
            has_run_script: Cell::default(),
            is_put_off: Cell::default(),
            starts_soon: Cell::default(),
            has_seed: Cell::default(),
            reported: RefCell::default(),
        }
    }

    pub(super) fn chart(&self) -> Option<Chart> {
        self.loaded.borrow().as_ref().map(|it| it.0.clone())
    }

    pub(super) fn has_machine(&self) -> bool {
        self.machine.try_borrow().map_or(true, |it| it.is_some())
    }

    /// Whether a guard, an action or a setter is running.
    pub(super) fn is_in_use(&self) -> bool {
        self.machine.try_borrow_mut().is_err() || self.stage.try_borrow_mut().is_err()
    }

    /// Moves to another chart or another version of it, with the states that both have.
    pub(super) fn load(&self, new: Option<LoadedChart>) {
        let identity = |it: &Option<LoadedChart>| it.as_ref().map(|it| (it.1.instance_id(), it.2));
        if identity(&new) == identity(&self.loaded.borrow()) {
            return;
        }
        let mut slot = self.machine.borrow_mut();
        let chart = new.as_ref().map(|it| it.0.clone());
        *self.loaded.borrow_mut() = new;
        self.needs_new_stage.set(true);
        self.reported.take();
        match (chart.filter(|_| !Engine::singleton().is_editor_hint()), slot.as_mut()) {
            (None, _) => (*slot, *self.stage.borrow_mut()) = (None, None),
            (Some(chart), None) => {
                let mut machine = Machine::new(&chart);
                machine.set_explains(true);
                self.apply_initial_inputs(&mut machine);
                *slot = Some(machine);
            }
            (Some(chart), Some(machine)) => {
                let dropped = machine.reload_with(&chart, &mut GodotHost(self), &());
                self.warn_of(&dropped);
                drop(slot);
                self.prepare();
                self.tell();
            }
        }
    }

    pub(super) fn apply_initial_inputs(&self, machine: &mut Machine) {
        let mut problems = Vec::new();
        self.initial_inputs.borrow().apply(machine, &mut problems);
        self.report_once(problems);
    }

    /// Gives it what depends on its place in the tree.
    pub(super) fn take_place(&self) {
        self.needs_new_stage.set(true);
        let (Ok(mut machine), true) = (self.machine_mut(), self.node.is_inside_tree()) else {
            return;
        };
        let path = self.node.get_path().to_string();
        // Copies of one scene must not all draw alike, and the peers of a network game must.
        if !machine.instance().is_running() && !self.has_seed.replace(true) {
            machine.instance_mut().seed(GString::from(&path).hash_u32().into());
        }
        #[cfg(feature = "debug")]
        if super::link::is_on() {
            machine.share(path.strip_prefix("/root/").unwrap_or(&path));
        }
    }

    pub(super) fn machine(&self) -> CallResult<Ref<'_, Machine>> {
        let slot = self.machine.try_borrow().map_err(|_| busy())?;
        Ref::filter_map(slot, Option::as_ref).map_err(|_| no_machine())
    }

    pub(super) fn machine_mut(&self) -> CallResult<RefMut<'_, Machine>> {
        let slot = self.machine.try_borrow_mut().map_err(|_| busy())?;
        RefMut::filter_map(slot, Option::as_mut).map_err(|_| no_machine())
    }

    /// The machine, after it has started if it was going to.
    pub(super) fn started(&self) -> CallResult<Ref<'_, Machine>> {
        self.start_if_due()?;
        self.machine()
    }

    /// The same with the nodes' held values, which are a part of its state.
    pub(super) fn whole(&self) -> CallResult<Ref<'_, Machine>> {
        self.start_if_due()?;
        self.prepare();
        self.machine()
    }

    pub(super) fn start_if_due(&self) -> CallResult<()> {
        if self.starts_soon.get() && self.has_machine() {
            self.starts_soon.set(false);
            self.call(Call::Start)?;
        }
        Ok(())
    }

    pub(super) fn read<R>(
        &self,
        work: impl FnOnce(Reader<'_, '_>) -> CallResult<R>,
    ) -> CallResult<R> {
        match self.context.get() {
            Some(context) => context.with(|lent| work(lent.reader())),
            None => work(Reader::Instance(self.machine()?.instance())),
        }
    }

    pub(super) fn write(
        &self,
        work: impl FnOnce(Writer<'_, '_>) -> CallResult<()>,
    ) -> CallResult<()> {
        match self.context.get() {
            Some(context) => context.with(|lent| work(lent.writer()?)),
            None => work(Writer::Instance(self.machine_mut()?.instance_mut())),
        }
    }

    /// Makes a call or, from an action, queues it. Returns the word for what came of it.
    pub(super) fn call(&self, call: Call<'_>) -> CallResult<&'static str> {
        if let (Some(context), false) =
            (self.context.get(), matches!(call, Call::Start | Call::Update(_)))
        {
            return context.with(|lent| Ok(queued_word(lent.queue(call)?)));
        }
        let is_update = matches!(call, Call::Update(_));
        self.change(|machine, host| {
            let pointer = self
                .pointer
                .borrow()
                .as_ref()
                .filter(|_| is_update)
                .and_then(PointerSource::next_event);
            pointer.into_iter().for_each(|event| machine.instance_mut().pointer(event));
            Ok(machine.call(call, host, &())?.outcome.as_str())
        })
    }

    /// Runs `work`, which may change states, and then tells the scene.
    pub(super) fn change<R>(
        &self,
        work: impl FnOnce(&mut Machine, &mut GodotHost<'_>) -> CallResult<R>,
    ) -> CallResult<R> {
        self.start_if_due()?;
        let is_nested =
            self.emitting.try_borrow_mut().is_err() || self.stage.try_borrow_mut().is_err();
        self.nested_calls.set(if is_nested { self.nested_calls.get() + 1 } else { 0 });
        if self.nested_calls.get() > MOST_NESTED_CALLS {
            let cause = "calls from its own signals, which seem to have no end";
            return Err(CallError(format!("it has had {MOST_NESTED_CALLS} {cause}")));
        }
        self.has_run_script.set(is_nested);
        self.prepare();
        let result = work(&mut *self.machine_mut()?, &mut GodotHost(self));
        self.tell();
        result
    }

    /// What answers a guard or performs an action.
    pub(super) fn callable(&self, hook: Hook, name: &str) -> Option<Callable> {
        let given = if hook == Hook::Guard { &self.guards } else { &self.actions };
        given.borrow().get(name).filter(|it| it.is_valid()).cloned().or_else(|| {
            let host = self.node.get_node_or_null(&self.wiring.borrow().host)?;
            host.has_method(name).then(|| Callable::from_object_method(&host, name))
        })
    }

    /// How a message names the node.
    fn title(&self) -> String {
        match self.node.is_inside_tree() {
            true => self.node.get_path().to_string(),
            false => self.node.to_string(),
        }
    }

    pub(super) fn warn_of(&self, dropped: &[Dropped]) {
        dropped.iter().for_each(|it| push_warning(format!("{}: {it}", self.title())));
    }

    pub(super) fn report(&self, problem: &str) {
        push_error(format!("{}: {problem}", self.title()));
    }

    /// For what would otherwise be said in every frame.
    pub(super) fn report_once(&self, problems: impl IntoIterator<Item = String>) {
        for problem in problems {
            if self.reported.borrow_mut().insert(problem.clone()) {
                self.report(&problem);
            }
        }
    }
}

fn busy() -> CallError {
    CallError(
        "a guard or an action can only read states, use inputs and send; do the rest from a signal"
            .into(),
    )
}

fn no_machine() -> CallError {
    CallError(match Engine::singleton().is_editor_hint() {
        true => "a machine does not run in the editor".into(),
        false => "it has no `chart`, or one that has errors".into(),
    })
}
