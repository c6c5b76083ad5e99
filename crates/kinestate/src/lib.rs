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
//! - `macros` (default): `machine!` and `include_machine!`, which compile a machine into the program
//!   with real types, and need no heap.
//! - `std` (default): charts that are loaded or built at run time. Without it the crate needs
//!   neither `std` nor `alloc`.
//! - `crowd` (default): the [`Crowd`]. `parallel` lets it use rayon's threads.
//! - `serde` (default): a [`Save`] as JSON, and through serde.
//! - `record` (default): the [`Recorder`].
//! - `why`: the module `why`, which says why each transition did or did not fire.
//! - `link`: `Recorder::share`, which lets Kinestate Studio watch a machine in a running game.

#![cfg_attr(not(feature = "std"), no_std)]
#![forbid(unsafe_code)]

mod any;
#[cfg(feature = "std")]
pub mod build;
#[cfg(feature = "std")]
mod chart;
#[cfg(feature = "crowd")]
mod crowd;
mod cue;
mod error;
mod held;
#[cfg(feature = "std")]
mod instance;
#[cfg(feature = "link")]
#[doc(hidden)]
pub mod link;
mod names;
#[cfg(feature = "record")]
mod record;
#[cfg(feature = "std")]
mod save;
mod typed;
mod value;
pub mod view;
#[cfg(feature = "why")]
pub mod why;
#[cfg(any(feature = "record", feature = "why"))]
mod wrapper;

pub use any::AnyMachine;
#[cfg(feature = "std")]
pub use chart::{
    Chart,
    id::{
        ActionId, EnumId, EventId, GuardId, InputId, InputValue, Key, PropertyId, RegionId,
        StateId, TriggerId,
    },
    loader::{LoadError, Loader},
    named::{Action, Event, Guard, Named, Property, Region, State},
};
#[cfg(feature = "crowd")]
pub use crowd::{Crowd, CrowdHost, CrowdSave, CrowdSnapshot, CrowdTransition, InstanceId};
pub use cue::{Cue, CueKind};
pub use error::{Error, ErrorKind};
#[cfg(feature = "std")]
pub use instance::{Instance, context::Context, held_value::Held, host::Host, rollback::Snapshot};
#[cfg(feature = "std")]
pub use kinestate_compiler::{Code, Diagnostic, Severity};
pub use kinestate_core::{
    BlendMode, Easing, NotFinite, Outcome, Pointer, PropertyKind, Queued, Report, WrapMode,
};
#[cfg(feature = "record")]
pub use record::Recorder;
#[cfg(feature = "serde")]
pub use save::SaveError;
#[cfg(feature = "std")]
pub use save::{Dropped, Save};
pub use typed::RegionState;
pub use value::Value;

#[cfg(feature = "macros")]
#[doc = include_str!("typed/machine.md")]
pub use kinestate_macros::machine;

#[cfg(feature = "macros")]
#[doc = include_str!("typed/include_machine.md")]
pub use kinestate_macros::include_machine;

/// What generated code needs. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use kinestate_core::*;

    pub use crate::any::{EngineCall, Hosted, Inspect, KnownStorage, Typed};
    #[cfg(feature = "std")]
    pub use crate::chart::id::InputScalar;
    pub use crate::held::{OwnText, checksum, intern, places, value};
    pub use crate::names::{ChartNames, Members, NameKind, StaticFiles, StaticNames};
    #[cfg(feature = "std")]
    pub use crate::save::RestoreReport;
    pub use crate::typed::{Constant, Definition, EventQueue, hold};
}
