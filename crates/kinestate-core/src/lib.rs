//! The rules of a Kinestate machine, stated once.
//!
//! This crate is internal: games depend on `kinestate`, and only that crate's API is stable.
//!
//! - [`Tables`](tables::Tables) are a compiled chart: flat, read-only, shared by all instances.
//! - A [`Store`] is one instance: plain bytes, placed by a [`Layout`].
//! - A [`Machine`] puts the two together, to read states, inputs and properties.
//! - A [`Call`] changes states, and tells the game through [`Hooks`].

#![no_std]
#![forbid(unsafe_code)]

mod animation;
mod digest;
mod engine;
mod hooks;
mod layout;
mod machine;
mod note;
mod outcome;
mod store;
pub mod tables;
pub mod time;
mod unroll;

pub use animation::curve::{Segment, Way};
pub use animation::easing::Easing;
pub use animation::goal::Pair;
pub use animation::mix;
pub use animation::playback::{Cycle, Gate, LAP, position_at};
pub use digest::Digest;
pub use engine::call::{Call, Order};
pub use engine::chain::{MAX_ROUNDS, MAX_WAITING};
pub use hooks::{Ask, Handle, Hooks};
pub use layout::{Areas, Counts, Layout};
pub use machine::Machine;
pub use machine::inputs::{NotFinite, Pointer};
pub use machine::parts::{Fired, Kept, Occupant, Reading};
pub use note::{Note, Round, Verdict};
pub use outcome::{Outcome, Queued, Report};
pub use store::{Block, Bytes, Store};
