//! Parses machine, timeline and scenario files, and compiles machines to the tables that the core runs.
//!
//! This crate is internal: games depend on `kinestate`, and only that crate's API is stable.
//!
//! A [`Source`] is read into a [`Document`](document::Document), which has names and places, and
//! [`compile`] checks it while it lowers it to a [`Compiled`] chart. Every way in, the builder
//! included, writes a machine file's text and comes through here, so there is one validator.

mod compile;
mod format;
mod json;
mod source;

pub use compile::lookup::Scopes;
pub use compile::{
    Compiled, EntryOrigin, NameTable, NameTables, Origins, Owned, SheetImage, TransitionOrigin,
    compile, empty_tables,
};
pub use format::machine::{document, keys, mention};
pub use format::timeline::keys as timeline_keys;
#[cfg(feature = "write")]
pub use format::tree;
pub use format::{art, scenario, scene, words};
pub use json::decimal::{FrameLength, WrittenTime};
pub use json::write::Json;
pub use source::code::Code;
pub use source::diagnostic::{Diagnostic, Severity};
pub use source::files::{Disk, Files, Listing, normalise, plain_path, route, split_part};
pub use source::inclusion::Inclusions;
pub use source::reporter::Reporter;
pub use source::{Place, Placed, PlacedText, Source, limits, text};
