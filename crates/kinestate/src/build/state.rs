//! Builders for layers, states and blend entries.

use std::fmt::Display;
use std::time::Duration;

use kinestate_compiler::Json;
use kinestate_compiler::words::{BLEND_MODES, WRAP_MODES};

use super::Transition;
use super::object::{self, JsonObject, crossfade, region, regions};
use crate::{BlendMode, Value, WrapMode};

/// A region with a name.
#[derive(Clone, Debug)]
#[must_use]
pub struct Layer(pub(super) JsonObject);

impl Layer {
    /// A layer with no states.
    pub fn new(name: &str) -> Self {
        Self(JsonObject::default().with("name", name))
    }

    region!();
    crossfade!();
}

/// The methods of a builder that has property values and a timeline.
macro_rules! pose {
    () => {
        /// Gives a property a fixed value.
        pub fn property<'v>(mut self, path: &str, value: impl Into<Value<'v>>) -> Self {
            self.0 = self.0.with_property(path, value.into());
            self
        }

        /// Gives a property a value that follows an expression of inputs.
        pub fn bind(mut self, path: &str, expression: &str) -> Self {
            self.0 = self.0.with_binding(path, expression);
            self
        }

        /// Plays a clip that the game animates itself, of which the machine needs only the length.
        pub fn clip(mut self, name: &str, duration: Duration) -> Self {
            let timeline =
                JsonObject::default().with("clip", name).with("duration", object::time(duration));
            self.0 = self.0.with("timeline", timeline);
            self
        }

        /// Plays a timeline file, `SHEET.json#TAG` or `MODEL.glb#ANIMATION` once, and holds its end.
        pub fn timeline(mut self, path: &str) -> Self {
            self.0 = self.0.with("timeline", path);
            self
        }

        /// Makes the timeline loop.
        pub fn looping(self) -> Self {
            self.wrap_mode(WrapMode::Loop)
        }

        /// Chooses what happens at the end of the timeline.
        pub fn wrap_mode(mut self, mode: WrapMode) -> Self {
            self.0 = self.0.with("timelineWrapMode", WRAP_MODES.word(mode));
            self
        }

        /// Chooses how a 1D or 2D blend shares its weight.
        pub fn blend_mode(mut self, mode: BlendMode) -> Self {
            self.0 = self.0.with("blendMode", BLEND_MODES.word(mode));
            self
        }

        /// Adds an entry to a blend. A blend's values come from its entries only.
        pub fn entry(mut self, entry: BlendEntry) -> Self {
            self.0 = self.0.with_item("blendStates", entry.0);
            self
        }
    };
}

/// A state, which may hold states or layers of its own.
#[derive(Clone, Debug)]
#[must_use]
pub struct State(pub(super) JsonObject, pub(super) String);

impl State {
    /// A standard state.
    pub fn new(name: &str) -> Self {
        Self(JsonObject::default(), name.to_owned())
    }

    /// A state that blends between its entries along the number `input`.
    pub fn blend_1d(name: &str, input: &str) -> Self {
        Self(blend_1d(input), name.to_owned())
    }

    /// A state that blends between its entries by how near they lie to the point of two number inputs.
    ///
    /// ```
    /// use std::time::Duration;
    /// use kinestate::build::{BlendEntry, Machine, State};
    ///
    /// let entry = |x, y, clip| BlendEntry::position(x, y).clip(clip, Duration::from_secs(1)).looping();
    /// let chart = Machine::new()
    ///     .number("vx", 0.0)
    ///     .number("vy", 0.5)
    ///     .crossfade()
    ///     .state(State::blend_2d("move", "vx", "vy").entry(entry(0.0, 0.0, "Idle")).entry(entry(0.0, 1.0, "Walk")))
    ///     .build()?;
    /// let mut hero = kinestate::Instance::new(&chart);
    /// hero.start(&mut ());
    /// assert!(hero.clips().map(|clip| (clip.name(), clip.weight())).eq([("Idle", 0.5), ("Walk", 0.5)]));
    /// # Ok::<(), kinestate::LoadError>(())
    /// ```
    pub fn blend_2d(name: &str, x: &str, y: &str) -> Self {
        Self(blend_2d(x, y), name.to_owned())
    }

    /// A state that applies each of its entries by that entry's own weight.
    pub fn blend_direct(name: &str) -> Self {
        Self(JsonObject::default().with("type", "blendDirect"), name.to_owned())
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

    /// Sets how fast its timelines play: a number, or an expression. Below 0 they play backwards.
    pub fn speed(self, speed: impl Display) -> Self {
        Self(self.0.with("speed", &*speed.to_string()), self.1)
    }

    /// Sets the fraction of its timelines at which it starts: a number, or an expression.
    pub fn offset(self, fraction: impl Display) -> Self {
        Self(self.0.with("offset", &*fraction.to_string()), self.1)
    }

    pose!();
    regions!();
}

/// One entry of a blend state.
#[derive(Clone, Debug)]
#[must_use]
pub struct BlendEntry(JsonObject);

impl BlendEntry {
    /// An entry of a 1D blend, which has full weight when the input equals `threshold`.
    pub fn threshold(threshold: f32) -> Self {
        Self(JsonObject::default().with("threshold", object::value(threshold.into())))
    }

    /// An entry of a 2D blend, which has full weight when the two inputs equal `x` and `y`.
    pub fn position(x: f32, y: f32) -> Self {
        let position = [x, y].map(|number| object::value(number.into()));
        Self(JsonObject::default().with("position", Json::List(position.into())))
    }

    /// An entry of a direct blend, with a fixed weight.
    pub fn mix_value(weight: f32) -> Self {
        Self(JsonObject::default().with("mixValue", object::value(weight.into())))
    }

    /// An entry of a direct blend, whose weight is a number input.
    pub fn mix_input(input: &str) -> Self {
        Self(JsonObject::default().with("mixInput", input))
    }

    /// Sets how fast an entry of a 1D or 2D blend plays when it stands alone.
    pub fn speed(self, speed: f32) -> Self {
        Self(self.0.with("speed", object::value(speed.into())))
    }

    /// Makes an entry of a 1D or 2D blend a 1D blend itself.
    pub fn blend_1d(self, input: &str) -> Self {
        Self(self.0.and(blend_1d(input)))
    }

    /// Makes an entry of a 1D or 2D blend a 2D blend itself.
    pub fn blend_2d(self, x: &str, y: &str) -> Self {
        Self(self.0.and(blend_2d(x, y)))
    }

    pose!();
}

fn blend_1d(input: &str) -> JsonObject {
    JsonObject::default().with("type", "blend1d").with("blendInput", input)
}

fn blend_2d(x: &str, y: &str) -> JsonObject {
    JsonObject::default().with("type", "blend2d").with("blendInput", x).with("blendInputY", y)
}
