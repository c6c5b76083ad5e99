//! The machine that is being edited, and every way to change it. Nothing here draws.

mod background;
mod clipboard;
mod document;
mod draft;
mod edit;
mod findings;
mod history;
pub(crate) mod key_bindings;
mod members;
mod needs;
mod outline;
mod paths;
mod positions;
mod rebase;
mod references;
mod structure;
#[cfg(test)]
mod tests;
pub(crate) mod timeline;
pub(crate) mod transitions;

pub(crate) use clipboard::copy;
pub(crate) use document::DraftDocument;
pub(crate) use draft::Draft;
pub(crate) use edit::{Edit, EditOutcome, below_states, declared_event};
pub(crate) use findings::{Finding, Findings};
pub(crate) use history::DraftFile;
pub(crate) use members::kind_at;
pub(crate) use outline::{ArrowTarget, DraftOutline, ItemPath, OutlineNodeKind};
pub(crate) use paths::{clip_name, file_name, join, moved, unused_name};
pub(crate) use positions::{Positions, size_key};
pub(crate) use rebase::FormerLocation;
