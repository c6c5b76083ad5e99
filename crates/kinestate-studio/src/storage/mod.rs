//! What the editor keeps on disk.

mod file;
mod recovery;

pub(crate) use file::{File, Stamps};
pub(crate) use recovery::{Orphan, Recovery, Unsaved};
