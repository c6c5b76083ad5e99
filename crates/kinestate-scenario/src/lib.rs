//! Playing scenarios: traces, differences, coverage, and attaching to a running game.
//!
//! This crate is internal: games depend on `kinestate`, and only that crate's API is stable.

pub mod attach;
pub mod coverage;
pub mod explain;
mod play;
pub mod trace;
pub mod why;

pub use play::{
    Call, ChangeTracker, Check, Divergence, Entry, ExpectFailure, Happening, LogEntry, Operation,
    Script, ScriptStep, ScriptedHook, Session, completions, diff,
};
