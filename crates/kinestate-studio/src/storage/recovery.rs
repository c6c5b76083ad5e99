//! Copies of unsaved work, which outlive a crash.
//!
//! Each window keeps `ID.json` beside `ID.lock`, which it holds locked. The system lets go of the
//! lock however the program ends, so a copy whose lock can be taken has lost its window.

use std::path::{Path, PathBuf};
use std::{fs, io};

use kinestate_compiler::Disk;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct Unsaved {
    /// `None` if it was never saved.
    pub(crate) path: Option<PathBuf>,
    pub(crate) entity: Option<String>,
    pub(crate) text: String,
    /// The [fingerprint](super::File::fingerprint) of the file that it was meant to replace.
    pub(crate) replaces: Option<u64>,
}

pub(crate) struct Recovery {
    folder: PathBuf,
    own: Option<Slot>,
}

/// A copy that has lost its window. Unless it is adopted or discarded, it is offered again.
pub(crate) struct Orphan {
    pub(crate) unsaved: Unsaved,
    slot: Slot,
}

struct Slot {
    lock_path: PathBuf,
    _lock: fs::File,
}

impl Slot {
    fn copy(&self) -> PathBuf {
        self.lock_path.with_extension("json")
    }

    fn clear(self) {
        _ = fs::remove_file(self.copy());
        _ = fs::remove_file(&self.lock_path);
    }
}

impl Orphan {
    pub(crate) fn discard(self) {
        self.slot.clear();
    }
}

impl Recovery {
    pub(crate) fn new(folder: PathBuf) -> Self {
        Self { folder, own: None }
    }

    pub(crate) fn keep(&mut self, unsaved: &Unsaved) -> io::Result<()> {
        let slot = match &mut self.own {
            Some(slot) => slot,
            none => {
                fs::create_dir_all(&self.folder)?;
                let name =
                    tempfile::Builder::new().prefix("").suffix(".lock").tempfile_in(&self.folder);
                let (lock, lock_path) = name?.keep()?;
                lock.lock()?;
                none.insert(Slot { lock_path, _lock: lock })
            }
        };
        Disk::write(&slot.copy(), &serde_json::to_vec(unsaved)?, true)
    }

    /// There is nothing to lose any more.
    pub(crate) fn clear(&mut self) {
        self.own.take().into_iter().for_each(Slot::clear);
    }

    /// Makes a lost copy this window's own, so that it is on disk throughout.
    pub(crate) fn adopt(&mut self, orphan: Orphan) -> Unsaved {
        self.clear();
        self.own = Some(orphan.slot);
        orphan.unsaved
    }

    /// A lost copy of the file at `path`, or of anything if that is `None`.
    pub(crate) fn orphan(&self, path: Option<&Path>) -> Option<Orphan> {
        fs::read_dir(&self.folder).ok()?.flatten().find_map(|entry| {
            let lock_path =
                Some(entry.path()).filter(|it| it.extension() == Some("lock".as_ref()))?;
            let lock = fs::File::open(&lock_path).ok().filter(|lock| lock.try_lock().is_ok())?;
            let slot = Slot { lock_path, _lock: lock };
            let unsaved: Unsaved = serde_json::from_slice(&fs::read(slot.copy()).ok()?).ok()?;
            (path.is_none() || unsaved.path.as_deref() == path).then_some(Orphan { unsaved, slot })
        })
    }
}
