//! The rules of a Kinestate machine, stated once.
//!
//! This crate is internal: games depend on `kinestate`, and only that crate's API is stable.
//!
//! - [`Tables`](tables::Tables) are a compiled chart: flat, read-only, shared by all instances.
//! - A [`Store`] is one instance: plain bytes, arranged by a [`Layout`].
//! - A [`RawMachine`] puts the two together, to read states, inputs and properties.
//! - A [`Call`] changes states, and tells the game through [`Hooks`].

#![no_std]
#![forbid(unsafe_code)]
#![warn(clippy::wildcard_enum_match_arm)]

mod animation;
mod engine;
mod store;
pub mod tables;
pub mod time;
mod trace;

pub use animation::clips::{ClipCursor, PlayingClip};
pub use animation::curve::{Ramp, Segment, Spot};
pub use animation::exit_time::ExitWindow;
pub use animation::goal::Claim;
pub use animation::lap::{Cycle, LAP, Playhead, TimedClip};
pub use animation::mixing::{Mean, near};
pub use animation::playback::{Pace, Travel};
pub use animation::weights::{MAX_KEPT_ENTRIES, MAX_KEPT_WEIGHTS, Mixing, Weights};
pub use engine::call::{Call, CallKind};
pub use engine::chain::{MAX_ROUNDS, MAX_WAITING};
pub use engine::fields::{EventFields, MAX_FIELDS};
pub use engine::hooks::{Handle, HookCall, Hooks};
pub use engine::moves::PlainMove;
pub use engine::outcome::{Outcome, Queued, Report};
pub use store::crossfades::{Crossfade, MAX_OUTGOING, Outgoing};
pub use store::digest::Digest;
pub use store::flag::Flag;
pub use store::generator::{derive_seed, next_draw};
pub use store::inputs::NotFinite;
pub use store::layout::{Counts, Field, FieldRole, Layout};
pub use store::machine::RawMachine;
pub use store::parts::{FiredTrigger, InputState, Playback, PropertyState, StackEntry};
pub use store::smoothing::SmoothingState;
pub use store::{Block, Bytes, Store};
pub use tables::{BlendMode, Easing, Pointer, PropertyKind, WrapMode};
pub use trace::{Eligibility, Round, TraceEvent};
