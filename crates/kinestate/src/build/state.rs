//! Builders for layers, states and blend entries.

use std::time::Duration;

use super::Transition;
use super::object::{self, Object, region, regions};
use crate::Value;

/// A region with a name.
#[derive(Clone, Debug)]
#[must_use]
pub struct Layer(pub(super) Object);

impl Layer {
    /// A layer with no states.
    pub fn new(name: &str) -> Self {
        Self(Object::default().with("name", name))
    }

    region!();
}

/// The methods of a builder that has property values and a timeline.
macro_rules! pose {
    () => {
        /// Gives a property a fixed value.
        pub fn property<'v>(mut self, path: &str, value: impl Into<Value<'v>>) -> Self {
            self.0 = self.0.with_property(path, value.into());
            self
        }

        /// Plays a timeline file once, and holds its end.
        pub fn timeline(mut self, path: &str) -> Self {
            self.0 = self.0.with("timeline", path);
            self
        }

        /// Makes the timeline loop.
        pub fn looping(mut self) -> Self {
            self.0 = self.0.with("timelineWrapMode", "loop");
            self
        }
    };
}

/// A state, which may hold states or layers of its own.
#[derive(Clone, Debug)]
#[must_use]
pub struct State(pub(super) Object, pub(super) String);

impl State {
    /// A standard state.
    pub fn new(name: &str) -> Self {
        Self(Object::default(), name.to_owned())
    }

    /// A state that blends between its entries along the number `input`.
    pub fn blend_1d(name: &str, input: &str) -> Self {
        Self(Object::default().with("type", "blend1d").with("blendInput", input), name.to_owned())
    }

    /// A state that applies each of its entries by that entry's own weight.
    pub fn blend_direct(name: &str) -> Self {
        Self(Object::default().with("type", "blendDirect"), name.to_owned())
    }

    /// Adds a transition. Transitions are tested in the order added.
    pub fn transition(self, transition: Transition) -> Self {
        Self(self.0.with_item("transitions", transition.0), self.1)
    }

    /// Adds a command to run on entry, such as `set score 0` or `do spawn`.
    pub fn on_enter(self, command: &str) -> Self {
        Self(self.0.with_item("onEnter", command), self.1)
    }

    /// Adds a command to run on exit.
    pub fn on_exit(self, command: &str) -> Self {
        Self(self.0.with_item("onExit", command), self.1)
    }

    /// Keeps transitions out of it for this long after it is exited.
    pub fn cooldown(self, time: Duration) -> Self {
        Self(self.0.with("cooldown", object::time(time)), self.1)
    }

    /// As [`cooldown`](Self::cooldown), in frames.
    pub fn cooldown_frames(self, frames: u32) -> Self {
        Self(self.0.with("cooldown", object::frames(frames)), self.1)
    }

    /// Gives a path from the root that it once had, so that old saves still find it.
    pub fn formerly(self, path: &str) -> Self {
        Self(self.0.with_item("formerly", path), self.1)
    }

    /// Adds an entry to a blend state. A blend state's values come from its entries only.
    pub fn entry(self, entry: BlendEntry) -> Self {
        Self(self.0.with_item("blendStates", entry.0), self.1)
    }

    pose!();
    regions!();
}

/// One entry of a blend state.
#[derive(Clone, Debug)]
#[must_use]
pub struct BlendEntry(Object);

impl BlendEntry {
    /// An entry of a 1D blend, which has full weight when the input equals `threshold`.
    pub fn threshold(threshold: f32) -> Self {
        Self(Object::default().with("threshold", object::value(threshold.into())))
    }

    /// An entry of a direct blend, with a fixed weight.
    pub fn mix_value(weight: f32) -> Self {
        Self(Object::default().with("mixValue", object::value(weight.into())))
    }

    /// An entry of a direct blend, whose weight is a number input.
    pub fn mix_input(input: &str) -> Self {
        Self(Object::default().with("mixInput", input))
    }

    pose!();
}
