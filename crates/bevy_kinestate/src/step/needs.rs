//! A host that only notes what an update needs the world for.

use kinestate::{Action, Context, Guard, Host};

use crate::engine::{ActionIndex, CueIndex, GuardIndex, Handle, Hooks, StateIndex, TraceEvent};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct WorldNeeds {
    /// There was a guard.
    pub(super) answers: bool,
    /// There was an action, a cue or a transition.
    pub(super) full_step: bool,
}

impl WorldNeeds {
    #[inline(always)]
    pub(super) fn note(&mut self, event: TraceEvent) {
        match event {
            TraceEvent::Moving { .. } | TraceEvent::Overflow => self.full_step = true,
            // These follow from a move, or change only the instance.
            TraceEvent::Round(_)
            | TraceEvent::Drew { .. }
            | TraceEvent::Activated(_)
            | TraceEvent::Deactivated(_)
            | TraceEvent::Asked { .. }
            | TraceEvent::Read { .. }
            | TraceEvent::RoundEnded(_)
            | TraceEvent::Fields(_)
            | TraceEvent::DataTime { .. }
            | TraceEvent::Cooling { .. }
            | TraceEvent::Travelled { .. }
            | TraceEvent::Carried(_)
            | TraceEvent::Dropped(_)
            | TraceEvent::FadeChanged(..)
            | TraceEvent::Held(_)
            | TraceEvent::NotFinite(_)
            | TraceEvent::TriggerDropped { .. } => {}
        }
    }
}

impl<T> Hooks<T, [u8]> for WorldNeeds {
    fn guard(&mut self, _: GuardIndex, _: Handle<'_, T, [u8]>) -> bool {
        self.answers = true;
        false
    }

    fn action(&mut self, _: ActionIndex, _: Handle<'_, T, [u8]>) {
        self.full_step = true;
    }

    fn cue(&mut self, _: CueIndex, _: StateIndex, _: Handle<'_, T, [u8]>) {
        self.full_step = true;
    }

    #[inline(always)]
    fn observe(&mut self, event: TraceEvent) {
        self.note(event);
    }
}

impl Host for WorldNeeds {
    fn guard(&mut self, _: Guard<'_>, _: &Context<'_>) -> bool {
        self.answers = true;
        false
    }

    fn action(&mut self, _: Action<'_>, _: &mut Context<'_>) {
        self.full_step = true;
    }

    fn observe_cue(&mut self, _: CueIndex, _: StateIndex) {
        self.full_step = true;
    }

    #[inline(always)]
    fn observe(&mut self, event: TraceEvent) {
        self.note(event);
    }
}
