//! Running scenarios and showing what they did: logic with no user interface.
//!
//! This crate is internal: games depend on `kinestate`, and only that crate's API is stable.

mod explain;
pub mod graph;
pub mod plot;
pub mod scenario;
pub mod trace;
