//! Pictures: the diagram of a machine (`graph`), and a run over time (`plot`).
//!
//! This crate is internal: games depend on `kinestate`, and only that crate's API is stable.

pub mod graph;
pub mod plot;
