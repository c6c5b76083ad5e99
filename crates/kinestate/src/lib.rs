//! State machines for games: one definition drives logic and animation.
//!
//! A [`Chart`] is a machine that has been checked and compiled. It comes from a file, a string or
//! the [`build`] module, and any number of [`Instance`]s share it. The game sets inputs, sends
//! events and lets time pass. The machine answers with states, with property values, and with calls
//! to a [`Host`]. No call on an instance allocates, panics or reads a clock.
//!
//! ```
//! use std::time::Duration;
//! use kinestate::{Chart, Instance, Value};
//!
//! let chart: Chart = r#"{
//!     "inputs": [{"name": "hovered", "type": "bool"}],
//!     "states": {
//!         "idle": {
//!             "properties": {"Sprite.color.a": 1},
//!             "transitions": [{"target": "hover", "when": "hovered", "duration": "200ms"}]
//!         },
//!         "hover": {"properties": {"Sprite.color.a": 0.5}}
//!     }
//! }"#.parse()?;
//!
//! let mut button = Instance::new(&chart);
//! button.start(&mut ());
//! button.set("hovered", true)?;
//! button.update(Duration::from_millis(16), &mut ());
//! assert!(button.is_active("hover")?);
//!
//! button.update(Duration::from_millis(100), &mut ());
//! for (property, value) in button.changed() {
//!     assert_eq!((property.name(), value), ("Sprite.color.a", Value::Number(0.75)));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! - `std` (default): charts that are loaded or built at run time. Without it the crate needs
//!   neither `std` nor `alloc`.

#![cfg_attr(not(feature = "std"), no_std)]
#![forbid(unsafe_code)]

#[cfg(feature = "std")]
pub mod build;
mod cue;
#[cfg(feature = "std")]
mod loaded;
mod value;

pub use cue::{Cue, CueKind};
#[cfg(feature = "std")]
pub use kinestate_compiler::{Code, Diagnostic, Severity};
pub use kinestate_core::{Easing, NotFinite, Outcome, Pointer, Queued, Report};
#[cfg(feature = "std")]
pub use loaded::{
    chart::Chart,
    context::Context,
    error::{Error, ErrorKind},
    host::Host,
    id::{
        ActionId, EventId, GuardId, InputId, InputValue, Key, PropertyId, RegionId, StateId,
        TriggerId,
    },
    instance::Instance,
    loader::{LoadError, Loader},
    named::{Action, Event, Guard, Named, Property, Region, State},
    texts::Held,
};
pub use value::Value;
