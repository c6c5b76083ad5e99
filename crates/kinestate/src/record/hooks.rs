//! Hooks that record what passes between the engine and the host.

use std::cell::RefCell;

use kinestate_compiler::scenario::LogKind;
use kinestate_core::tables::{
    ActionIndex, CueIndex, GuardIndex, StateIndex, TableIndex, TableSource,
};
use kinestate_core::time::Micros;
use kinestate_core::{Handle, HookCall, Hooks, TraceEvent};

/// Identifies a hook. The index is that of a state, an action, or a cue's name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct HookId {
    /// `None` for `update`, which is not logged.
    pub(super) kind: Option<LogKind>,
    pub(super) index: usize,
}

/// The hooks and guards that ran in one call.
#[derive(Default)]
pub(crate) struct CallLog {
    /// Each hook that was called, with the commands that it issued.
    pub(super) hooks: Vec<(HookId, Vec<HookCall>)>,
    pub(super) answers: Vec<(GuardIndex, bool)>,
}

pub(crate) struct RecordingHooks<'a, T> {
    pub(crate) hooks: &'a mut dyn Hooks<T, [u8]>,
    pub(crate) call_log: &'a mut CallLog,
}

impl<T: TableSource> RecordingHooks<'_, T> {
    fn pass_on(
        &mut self,
        hook: HookId,
        mut handle: Handle<'_, T, [u8]>,
        call: impl FnOnce(&mut dyn Hooks<T, [u8]>, Handle<'_, T, [u8]>),
    ) {
        let commands = RefCell::new(Vec::new());
        call(self.hooks, handle.with_listener(&|command| commands.borrow_mut().push(command)));
        self.call_log.hooks.push((hook, commands.into_inner()));
    }
}

macro_rules! hooks {
    ($($hook:ident($id:ty) = $kind:ident;)*) => {$(
        fn $hook(&mut self, id: $id, handle: Handle<'_, T, [u8]>) {
            let hook = HookId { kind: Some(LogKind::$kind), index: id.index() };
            self.pass_on(hook, handle, |hooks, handle| hooks.$hook(id, handle));
        }
    )*};
}

impl<T: TableSource> Hooks<T, [u8]> for RecordingHooks<'_, T> {
    hooks! {
        enter(StateIndex) = Enter;
        exit(StateIndex) = Exit;
        suspend(StateIndex) = Suspend;
        resume(StateIndex) = Resume;
        action(ActionIndex) = Do;
    }

    fn update(&mut self, state: StateIndex, dt: Micros, handle: Handle<'_, T, [u8]>) {
        self.pass_on(HookId { kind: None, index: state.index() }, handle, |hooks, handle| {
            hooks.update(state, dt, handle)
        });
    }

    fn cue(&mut self, cue: CueIndex, state: StateIndex, handle: Handle<'_, T, [u8]>) {
        let index = handle.machine().tables().animation.cues[cue.index()].name.index();
        self.pass_on(HookId { kind: Some(LogKind::Cue), index }, handle, |hooks, handle| {
            hooks.cue(cue, state, handle)
        });
    }

    fn guard(&mut self, guard: GuardIndex, handle: Handle<'_, T, [u8]>) -> bool {
        self.call_log.answers.push_mut((guard, self.hooks.guard(guard, handle))).1
    }

    fn observe(&mut self, event: TraceEvent) {
        self.hooks.observe(event);
    }
}
