//! The wrapper that traces a machine's calls.

use kinestate_core::tables::{ActionIndex, CueIndex, GuardIndex, StateIndex};
use kinestate_core::time::Micros;
use kinestate_core::{CallKind, Handle, Hooks, Report, TraceEvent};

use super::trace::{CallTrace, Explanation};
use crate::AnyMachine;
use crate::any::{Hosted, KnownStorage};
use crate::view::MachineView;
use crate::wrapper::machine_wrapper;

/// A machine that can say [`why`](Self::why) each transition of its last call did or did not fire.
///
/// It has the machine's calls, and derefs to it for the rest. Its calls allocate.
///
/// ```
/// use kinestate::{Instance, why::Explainer};
///
/// let chart = r#"{"states": {
///     "locked": {"transitions": [{"event": "OPEN", "when": "has_key()", "target": "open"}]},
///     "open": {}
/// }}"#.parse()?;
/// let mut door = Explainer::new(Instance::new(&chart));
/// door.start(&mut ());
/// door.send("OPEN", &mut ())?;
/// assert_eq!(door.why().rounds()[0].transitions[0].reason, "has_key(): has_key() is false");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Explainer<M> {
    machine: M,
    trace: CallTrace,
}

machine_wrapper!(Explainer);

impl<M: AnyMachine> Explainer<M> {
    /// Explains the calls of `machine` from now on. It may be running already.
    pub fn new(machine: M) -> Self {
        Self { machine, trace: CallTrace::default() }
    }

    /// The explanation of the last call that was made through it.
    pub fn why(&self) -> Explanation<'_> {
        self.trace.explain(MachineView::of(&self.machine).chart())
    }

    /// The machine, unwrapped.
    pub fn into_inner(self) -> M {
        self.machine
    }

    fn make<H: ?Sized>(&mut self, kind: CallKind, event: Option<M::Event>, host: &mut H) -> Report
    where
        M: Hosted<H>,
    {
        let Self { machine, trace } = self;
        trace.begin(MachineView::of(machine), kind);
        machine.__with_hooks(host, event, &mut |tables, store, hooks| {
            let hooks: &mut dyn Hooks<_, _> = &mut TracingHooks { hooks, trace };
            KnownStorage::call(tables, store, hooks, kind)
        })
    }
}

/// Passes everything on to the host's hooks, and keeps the trace.
struct TracingHooks<'a, T> {
    hooks: &'a mut dyn Hooks<T, [u8]>,
    trace: &'a mut CallTrace,
}

macro_rules! forward {
    ($($hook:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        fn $hook(&mut self, $($argument: $type,)* handle: Handle<'_, T, [u8]>) $(-> $result)? {
            self.hooks.$hook($($argument,)* handle)
        }
    )*};
}

impl<T> Hooks<T, [u8]> for TracingHooks<'_, T> {
    forward! {
        enter(state: StateIndex);
        exit(state: StateIndex);
        suspend(state: StateIndex);
        resume(state: StateIndex);
        update(state: StateIndex, dt: Micros);
        guard(guard: GuardIndex) -> bool;
        action(action: ActionIndex);
        cue(cue: CueIndex, state: StateIndex);
    }

    fn observe(&mut self, event: TraceEvent) {
        self.trace.observe(event);
        self.hooks.observe(event);
    }
}
