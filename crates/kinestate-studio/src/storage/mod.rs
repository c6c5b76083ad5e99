//! What the editor keeps on disk.

mod file;
mod nearby;
mod recovery;

pub(crate) use file::{FileStamps, OpenedFile};
pub(crate) use nearby::{files_in, parts_beside};
pub(crate) use recovery::{OrphanedCopy, Recovery, UnsavedCopy};
