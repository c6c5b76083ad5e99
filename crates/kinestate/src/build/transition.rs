//! The builder for transitions.

use std::fmt::Display;
use std::time::Duration;

use kinestate_compiler::words::{DONE, EASINGS, EXIT, POP, SYNC};

use super::object::{self, JsonObject, time};
use crate::Easing;

/// A transition. With no [`event`](Self::event), it is tested on every update.
#[derive(Clone, Debug)]
#[must_use]
pub struct Transition(pub(super) JsonObject);

impl Transition {
    /// To a state: a sibling's name, or a path.
    pub fn to(target: &str) -> Self {
        Self(JsonObject::default().with("target", target))
    }

    /// With no target: it only runs its actions.
    pub fn stay() -> Self {
        Self(JsonObject::default())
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

    /// Enables it from this many frames in state on: a number, or an expression such as `stun + 2`.
    pub fn after_frames(self, frames: impl Display) -> Self {
        self.data_time("after", "frames", frames)
    }

    /// Enables it from the time in state on that an expression gives in seconds.
    pub fn after_seconds(self, seconds: impl Display) -> Self {
        self.data_time("after", "seconds", seconds)
    }

    /// Enables it until this many frames in state: a number, or an expression.
    pub fn before_frames(self, frames: impl Display) -> Self {
        self.data_time("before", "frames", frames)
    }

    /// Enables it until the time in state that an expression gives in seconds.
    pub fn before_seconds(self, seconds: impl Display) -> Self {
        self.data_time("before", "seconds", seconds)
    }

    fn data_time(self, key: &str, unit: &str, expression: impl Display) -> Self {
        Self(self.0.with(key, JsonObject::default().with(unit, &*expression.to_string())))
    }

    /// Gives it a weight in a draw among its source's enabled transitions that have one.
    pub fn chance(self, weight: f32) -> Self {
        Self(self.0.with("chance", object::value(weight.into())))
    }

    /// Gives the target the time that was left over past its `after` or `exitTime`.
    pub fn carry(self) -> Self {
        Self(self.0.with("carry", true))
    }

    /// Enables it from this fraction of the state's timeline on.
    pub fn exit_time(self, fraction: f32) -> Self {
        Self(self.0.with("exitTime", object::value(fraction.into())))
    }

    /// Starts the states that it enters at this fraction of their timelines.
    pub fn offset(self, fraction: f32) -> Self {
        Self(self.0.with("offset", object::value(fraction.into())))
    }

    /// Starts the states that it enters at the fraction that the state it leaves had reached.
    pub fn sync(self) -> Self {
        Self(self.0.with("offset", SYNC))
    }

    /// Adds a command to run between the exit and the entry.
    pub fn action(self, command: &str) -> Self {
        Self(self.0.with_item("actions", command))
    }

    /// Fades numbers to their new values over this time.
    pub fn duration(self, duration: Duration) -> Self {
        Self(self.0.with("duration", time(duration)))
    }

    /// As [`duration`](Self::duration), in frames.
    pub fn duration_frames(self, frames: u32) -> Self {
        Self(self.0.with("duration", object::frames(frames)))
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
