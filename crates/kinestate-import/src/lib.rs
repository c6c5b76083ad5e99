//! Turning other tools' state machines into machine files.
//!
//! This crate is internal: games depend on `kinestate`, and only that crate's API is stable.

pub mod mermaid;
