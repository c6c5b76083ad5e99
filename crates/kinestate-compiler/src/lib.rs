//! Turns what people write into the tables that the core runs.
//!
//! This crate is internal: games depend on `kinestate`, and only that crate's API is stable.
//!
//! A [`Source`] is read into a [`Document`](document::Document), which has names and places, and
//! [`compile`] checks it while it lowers it to a [`Compiled`] chart. Every way in, the builder
//! included, writes a machine file's text and comes through here, so there is one validator.

mod code;
mod compile;
mod decimal;
mod diagnostic;
pub mod document;
mod expression;
mod files;
pub mod identifiers;
mod json;
pub mod keys;
pub mod limits;
mod lookup;
pub mod mention;
mod read;
mod render;
pub mod scenario;
pub mod scene;
mod source;
pub mod text;
mod timeline;
pub mod words;

pub use code::Code;
pub use compile::{
    Compiled, EntryOrigin, NameTable, Names, Origins, Owned, RowOrigin, Wakers, compile,
};
pub use diagnostic::{Diagnostic, Reporter, Severity};
pub use files::{Disk, Files, normalise, plain_path};
#[cfg(feature = "write")]
pub use json::tree;
pub use json::write::Json;
pub use lookup::Scopes;
pub use source::{Place, Placed, Source, Text};
