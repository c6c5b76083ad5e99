//! The builder for transitions.

use std::time::Duration;

use kinestate_compiler::words::{DONE, EASINGS, EXIT, POP};

use super::object::{self, Object, time};
use crate::Easing;

/// A transition. With no [`event`](Self::event), it is asked on every update.
#[derive(Clone, Debug)]
#[must_use]
pub struct Transition(pub(super) Object);

impl Transition {
    /// To a state: a sibling's name, or a path.
    pub fn to(target: &str) -> Self {
        Self(Object::default().with("target", target))
    }

    /// To nowhere: it only runs its actions.
    pub fn stay() -> Self {
        Self(Object::default())
    }

    /// To `__exit__`, which finishes the region.
    pub fn exit() -> Self {
        Self::to(EXIT)
    }

    /// To `__pop__`, which resumes the state that was suspended last.
    pub fn pop() -> Self {
        Self::to(POP)
    }

    /// Has it answer an event.
    pub fn event(self, name: &str) -> Self {
        Self(self.0.with("event", name))
    }

    /// Has it answer `__done__`, which comes when every region inside its source has finished.
    pub fn done(self) -> Self {
        self.event(DONE)
    }

    /// Enables it while an expression holds, such as `speed > 3 && !in(hurt)`. If there are several, all must.
    pub fn when(self, expression: &str) -> Self {
        let all = match self.0.text("when") {
            Some(earlier) => format!("({earlier}) && ({expression})"),
            None => expression.to_owned(),
        };
        Self(self.0.with("when", &*all))
    }

    /// Enables it from this time in state on.
    pub fn after(self, after: Duration) -> Self {
        Self(self.0.with("after", time(after)))
    }

    /// Enables it until this time in state.
    pub fn before(self, before: Duration) -> Self {
        Self(self.0.with("before", time(before)))
    }

    /// Enables it from this fraction of the state's timeline on.
    pub fn exit_time(self, fraction: f32) -> Self {
        Self(self.0.with("exitTime", object::value(fraction.into())))
    }

    /// Adds a command to run between the exit and the entry.
    pub fn action(self, command: &str) -> Self {
        Self(self.0.with_item("actions", command))
    }

    /// Has numbers fade to their new values over this time.
    pub fn duration(self, duration: Duration) -> Self {
        Self(self.0.with("duration", time(duration)))
    }

    /// Chooses the curve of the fade.
    pub fn easing(self, easing: Easing) -> Self {
        Self(self.0.with("easing", EASINGS.word(easing)))
    }

    /// Has it asked before the states inside its source.
    pub fn interrupt(self) -> Self {
        Self(self.0.with("interrupt", true))
    }

    /// Says whether it may enter a target that is active already.
    pub fn reenter(self, allowed: bool) -> Self {
        Self(self.0.with("reenter", allowed))
    }

    /// Has the target's regions enter the state that they exited last.
    pub fn shallow_history(self) -> Self {
        Self(self.0.with("history", "shallow"))
    }

    /// As [`shallow_history`](Self::shallow_history), but all the way down.
    pub fn deep_history(self) -> Self {
        Self(self.0.with("history", "deep"))
    }

    /// Has it suspend the active state in place of exiting it.
    pub fn push(self) -> Self {
        Self(self.0.with("push", true))
    }
}
