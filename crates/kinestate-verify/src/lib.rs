//! Finding mistakes in a machine (`check`), a way to reach a state (`reach`), and what keeps it awake.
//!
//! This crate is internal: games depend on `kinestate`, and only that crate's API is stable.

mod analysis;
pub mod check;
pub mod reach;
mod search;
pub mod sleep;
