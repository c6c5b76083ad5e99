//! Running scenarios, explaining them, and finding mistakes: logic with no user interface.
//!
//! This crate is internal: games depend on `kinestate`, and only that crate's API is stable.

mod analysis;
pub mod attach;
pub mod check;
pub mod coverage;
mod explain;
pub mod graph;
pub mod mermaid;
pub mod plot;
pub mod reach;
pub mod scenario;
mod search;
pub mod trace;
pub mod why;
