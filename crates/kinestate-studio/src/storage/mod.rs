//! What the editor keeps on disk.

mod file;
mod recovery;
mod timelines;

pub(crate) use file::{File, Stamps};
pub(crate) use recovery::{Orphan, Recovery, Unsaved};
pub(crate) use timelines::timelines_in;
