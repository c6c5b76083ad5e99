//! Listening in between the engine and the host.

use std::cell::RefCell;

use kinestate_compiler::scenario::LogKind;
use kinestate_core::tables::{ActionId, CueId, GuardId, Id, Source, StateId};
use kinestate_core::time::Micros;
use kinestate_core::{Ask, Handle, Hooks, Note};

/// One hook, with its state, its action, or the string that is its cue's name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Hook {
    /// `None` for `update`, which no log has.
    pub(super) kind: Option<LogKind>,
    pub(super) index: usize,
}

/// What passed in one call.
#[derive(Default)]
pub(crate) struct Heard {
    /// Each hook that was called, with what it asked for.
    pub(super) hooks: Vec<(Hook, Vec<Ask>)>,
    pub(super) answers: Vec<(GuardId, bool)>,
}

pub(crate) struct Tap<'a, T> {
    pub(crate) hooks: &'a mut dyn Hooks<T, [u8]>,
    pub(crate) heard: &'a mut Heard,
}

impl<T: Source> Tap<'_, T> {
    fn pass_on(
        &mut self,
        hook: Hook,
        handle: Handle<'_, T, [u8]>,
        call: impl FnOnce(&mut dyn Hooks<T, [u8]>, Handle<'_, T, [u8]>),
    ) {
        let asks = RefCell::new(Vec::new());
        call(self.hooks, handle.overheard_by(&|ask| asks.borrow_mut().push(ask)));
        self.heard.hooks.push((hook, asks.into_inner()));
    }
}

macro_rules! hooks {
    ($($hook:ident($id:ty) = $kind:ident;)*) => {$(
        fn $hook(&mut self, id: $id, handle: Handle<'_, T, [u8]>) {
            let hook = Hook { kind: Some(LogKind::$kind), index: id.index() };
            self.pass_on(hook, handle, |hooks, handle| hooks.$hook(id, handle));
        }
    )*};
}

impl<T: Source> Hooks<T, [u8]> for Tap<'_, T> {
    hooks! {
        enter(StateId) = Enter;
        exit(StateId) = Exit;
        suspend(StateId) = Suspend;
        resume(StateId) = Resume;
        action(ActionId) = Do;
    }

    fn update(&mut self, state: StateId, dt: Micros, handle: Handle<'_, T, [u8]>) {
        self.pass_on(Hook { kind: None, index: state.index() }, handle, |hooks, handle| {
            hooks.update(state, dt, handle)
        });
    }

    fn cue(&mut self, cue: CueId, state: StateId, handle: Handle<'_, T, [u8]>) {
        let index = handle.machine().tables().animation.cues[cue.index()].name.index();
        self.pass_on(Hook { kind: Some(LogKind::Cue), index }, handle, |hooks, handle| {
            hooks.cue(cue, state, handle)
        });
    }

    fn guard(&mut self, guard: GuardId, handle: Handle<'_, T, [u8]>) -> bool {
        self.heard.answers.push_mut((guard, self.hooks.guard(guard, handle))).1
    }

    fn observe(&mut self, note: Note) {
        self.hooks.observe(note);
    }
}
