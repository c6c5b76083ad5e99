//! Building a machine at run time.
//!
//! The methods are the keys of a machine file. A builder writes that file's text and compiles it,
//! so it is checked by the same validator and gives the same errors.
//!
//! ```
//! use std::time::Duration;
//! use kinestate::build::{Machine, State, Transition};
//!
//! let chart = Machine::new()
//!     .bool("moving", false)
//!     .state(State::new("idle").transition(Transition::to("walk").when("moving")))
//!     .state(State::new("walk").transition(Transition::to("idle").when("!moving")))
//!     .state(State::new("hurt").transition(Transition::to("idle").after(Duration::from_millis(600))))
//!     .any(Transition::to("hurt").event("HIT").action("do flash"))
//!     .build()?;
//! assert_eq!(chart.states().len(), 3);
//! # Ok::<(), kinestate::LoadError>(())
//! ```

mod object;
mod state;
#[cfg(test)]
mod tests;
mod transition;

use std::time::Duration;

use kinestate_compiler::Json;
use kinestate_compiler::words::{POINTER_EVENTS, PROPERTY_KINDS};
use object::{JsonObject, crossfade, frames, region, regions, time};
pub use state::{BlendEntry, Layer, State};
pub use transition::Transition;

use crate::{Chart, LoadError, Loader, Pointer, PropertyKind, Value};

/// A whole machine.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Machine(JsonObject);

/// What a listener writes to its input.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Write {
    /// This bool. On a trigger, true fires it and false drops it.
    Bool(bool),
    /// This number.
    Number(f32),
    /// The opposite of a bool.
    Toggle,
}

impl Machine {
    /// A machine with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the machine's name.
    pub fn name(self, name: &str) -> Self {
        Self(self.0.with("name", name))
    }

    /// Sets the frames in a second, for times that are given in frames. The default is 60.
    pub fn frame_rate(self, rate: f32) -> Self {
        Self(self.0.with("frameRate", object::value(rate.into())))
    }

    /// Declares a param. `${name}` in any name, path or expression then stands for its value.
    pub fn param<'v>(self, name: &str, default: impl Into<Value<'v>>) -> Self {
        Self(self.0.with_member("params", name, object::value(default.into())))
    }

    /// Adds an enum input, which starts at `default`.
    ///
    /// ```
    /// use kinestate::build::{Machine, State, Transition};
    ///
    /// let chart = Machine::new()
    ///     .enum_input("weapon", &["fists", "bow"], "fists")
    ///     .event_with_fields("HIT", &["stun"])
    ///     .state(State::new("idle").transition(Transition::to("aim").when("weapon == bow").after_frames(12)))
    ///     .state(State::new("aim").cooldown_frames(30))
    ///     .any(Transition::to("idle").event("HIT").before_frames("stun * 2"))
    ///     .build()?;
    /// assert!(chart.view().input("weapon").unwrap().values().eq(["fists", "bow"]));
    /// # Ok::<(), kinestate::LoadError>(())
    /// ```
    pub fn enum_input(self, name: &str, values: &[&str], default: &str) -> Self {
        self.input(
            name,
            "enum",
            JsonObject::default().with("values", list(values)).with("defaultValue", default),
        )
    }

    /// Gives a name that `input`, which has been added, once had. Old saves then still find it.
    pub fn input_formerly(self, input: &str, former: &str) -> Self {
        Self(self.0.with_edited("inputs", input, |input| input.with_item("formerly", former)))
    }

    /// Makes animation take `smoothing` to follow a change of the number `input`, which has been added.
    pub fn input_smoothing(self, input: &str, smoothing: Duration) -> Self {
        Self(self.0.with_edited("inputs", input, |input| input.with("smoothing", time(smoothing))))
    }

    /// Makes the smoothing of `input` take the short way round a `period`, such as 360.
    pub fn input_period(self, input: &str, period: f32) -> Self {
        Self(self.0.with_edited("inputs", input, |input| {
            input.with("period", object::value(period.into()))
        }))
    }

    /// Adds a bool input.
    pub fn bool(self, name: &str, default: bool) -> Self {
        self.input(name, "bool", JsonObject::default().with("defaultValue", default))
    }

    /// Adds a number input.
    pub fn number(self, name: &str, default: f32) -> Self {
        self.input(
            name,
            "number",
            JsonObject::default().with("defaultValue", object::value(default.into())),
        )
    }

    /// Adds a trigger.
    pub fn trigger(self, name: &str) -> Self {
        self.input(name, "trigger", JsonObject::default())
    }

    /// Adds a trigger that stays true for `buffer` while no transition uses it.
    pub fn buffered_trigger(self, name: &str, buffer: Duration) -> Self {
        self.input(name, "trigger", JsonObject::default().with("buffer", time(buffer)))
    }

    /// As [`buffered_trigger`](Self::buffered_trigger), with the buffer in frames.
    pub fn buffered_trigger_frames(self, name: &str, buffer: u32) -> Self {
        self.input(name, "trigger", JsonObject::default().with("buffer", frames(buffer)))
    }

    /// Declares an event with up to four numbers, which its transitions read by name.
    pub fn event_with_fields(self, name: &str, fields: &[&str]) -> Self {
        Self(self.0.with_item(
            "events",
            JsonObject::default().with("name", name).with("fields", list(fields)),
        ))
    }

    /// Declares an event. If any event is declared, all must be.
    pub fn event(self, name: &str) -> Self {
        Self(self.0.with_item("events", name))
    }

    /// Adds a listener, which writes an input on a pointer event.
    pub fn listener(self, pointer: Pointer, input: &str, write: Write) -> Self {
        self.listener_of(
            pointer,
            input,
            match write {
                Write::Bool(flag) => Some(flag.into()),
                Write::Number(number) => Some(object::value(number.into())),
                Write::Toggle => None,
            },
        )
    }

    /// Adds a listener, which sets an enum input to `value` on a pointer event.
    pub fn enum_listener(self, pointer: Pointer, input: &str, value: &str) -> Self {
        self.listener_of(pointer, input, Some(value.into()))
    }

    /// Gives a property a base value, which states can override.
    pub fn property<'v>(self, path: &str, value: impl Into<Value<'v>>) -> Self {
        Self(self.0.with_property(path, value.into()))
    }

    /// Gives a property a base value that follows an expression of inputs.
    pub fn bind(self, path: &str, expression: &str) -> Self {
        Self(self.0.with_binding(path, expression))
    }

    /// Says that a property is a step or an angle.
    pub fn property_kind(self, path: &str, kind: PropertyKind) -> Self {
        match kind {
            PropertyKind::Plain => self,
            _ => Self(self.0.with_member("propertyKinds", path, PROPERTY_KINDS.word(kind))),
        }
    }

    regions!();
    crossfade!();

    /// The machine as the text of a machine file.
    #[must_use]
    pub fn to_json(&self) -> String {
        Json::from(self.0.clone()).to_file()
    }

    /// Checks and compiles it. Its timelines are relative to the working directory; to supply them
    /// yourself, give [`to_json`](Self::to_json) to [`Loader::parse`].
    pub fn build(&self) -> Result<Chart, LoadError> {
        Loader::new().parse("<builder>", self.to_json())
    }

    /// With no `value`, it toggles.
    fn listener_of(self, pointer: Pointer, input: &str, value: Option<Json>) -> Self {
        let listener = JsonObject::default()
            .with("event", POINTER_EVENTS.word(pointer))
            .with("inputName", input);
        Self(self.0.with_item(
            "listeners",
            match value {
                Some(value) => listener.with("action", "set").with("value", value),
                None => listener.with("action", "toggle"),
            },
        ))
    }

    fn input(self, name: &str, kind: &str, more: JsonObject) -> Self {
        Self(self.0.with_item(
            "inputs",
            JsonObject::default().with("name", name).with("type", kind).and(more),
        ))
    }
}

fn list(names: &[&str]) -> Json {
    Json::List(names.iter().map(|&name| name.into()).collect())
}
