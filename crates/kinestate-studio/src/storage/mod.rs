//! What the editor keeps on disk.

mod file;
mod recovery;
mod timelines;

pub(crate) use file::{FileStamps, OpenedFile};
pub(crate) use recovery::{OrphanedCopy, Recovery, UnsavedCopy};
pub(crate) use timelines::timelines_in;
