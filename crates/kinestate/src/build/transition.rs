//! The builder for transitions.

use std::time::Duration;

use kinestate_compiler::words::{DONE, EASINGS, EXIT, POP};

use super::object::{self, Object, time};
use crate::Easing;

/// A transition. With no [`event`](Self::event), it is tested on every update.
#[derive(Clone, Debug)]
#[must_use]
pub struct Transition(pub(super) Object);

impl Transition {
    /// To a state: a sibling's name, or a path.
    pub fn to(target: &str) -> Self {
        Self(Object::default().with("target", target))
    }

    /// With no target: it only runs its actions.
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

    /// Sets the event that it responds to.
    pub fn event(self, name: &str) -> Self {
        Self(self.0.with("event", name))
    }

    /// Makes it respond to `__done__`, which is sent when every region inside its source has finished.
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

    /// Fades numbers to their new values over this time.
    pub fn duration(self, duration: Duration) -> Self {
        Self(self.0.with("duration", time(duration)))
    }

    /// Chooses the curve of the fade.
    pub fn easing(self, easing: Easing) -> Self {
        Self(self.0.with("easing", EASINGS.word(easing)))
    }

    /// Tests it before the transitions of the states inside its source.
    pub fn interrupt(self) -> Self {
        Self(self.0.with("interrupt", true))
    }

    /// Sets whether it may enter a target that is already active.
    pub fn reenter(self, allowed: bool) -> Self {
        Self(self.0.with("reenter", allowed))
    }

    /// Makes each region of the target enter the state that it exited last.
    pub fn shallow_history(self) -> Self {
        Self(self.0.with("history", "shallow"))
    }

    /// As [`shallow_history`](Self::shallow_history), but at every depth.
    pub fn deep_history(self) -> Self {
        Self(self.0.with("history", "deep"))
    }

    /// Suspends the active state instead of exiting it.
    pub fn push(self) -> Self {
        Self(self.0.with("push", true))
    }
}
