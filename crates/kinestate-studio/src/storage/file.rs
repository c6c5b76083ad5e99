//! A machine's file, and noticing that someone else has changed it.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use kinestate_compiler::text::printable;
use kinestate_compiler::{Disk, Files, Source};
use kinestate_core::Digest;

/// A file as it was when it was last read or written.
#[derive(Clone)]
pub(crate) struct OpenedFile {
    bytes: Vec<u8>,
    source: Arc<Source>,
    stamps: FileStamps,
}

/// The modification times and sizes of some files. Polling these also works on network drives.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct FileStamps(Vec<Option<(SystemTime, u64)>>);

impl FileStamps {
    pub(crate) fn of(paths: &[PathBuf]) -> Self {
        let stamp = |path: &PathBuf| {
            let metadata = path.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len()))
        };
        Self(paths.iter().map(stamp).collect())
    }
}

impl OpenedFile {
    pub(crate) fn open(path: &Path) -> Result<Self, String> {
        let failed = |why: &dyn std::fmt::Display| format!("Cannot open {}: {why}", shown(path));
        let path = std::path::absolute(path).map_err(|error| failed(&error))?;
        // A pipe or a device may never end.
        if !path.metadata().map_err(|error| failed(&error))?.is_file() {
            return Err(failed(&"it is not a plain file"));
        }
        let stamps = FileStamps::of(std::slice::from_ref(&path));
        let bytes = Disk.read(&path).map_err(|error| failed(&error))?;
        let source = Source::decode(&path, bytes.clone()).map_err(|error| {
            failed(&format_args!("{} (line {})", error.message(), error.line()))
        })?;
        Ok(Self { bytes, source, stamps })
    }

    /// Replaces the file at `path` with `source`, in the same encoding and line endings as `model`.
    pub(crate) fn write(
        path: &Path,
        source: &Source,
        model: Option<&Self>,
    ) -> Result<Self, String> {
        let bytes = match model {
            // An unedited file keeps its exact bytes, even with mixed line endings.
            Some(model) if model.text() == source.text() => model.bytes.clone(),
            _ => source.encoded_like(model.map_or(&[], |model| &model.bytes)),
        };
        let failed = |error: io::Error| format!("Cannot save {}: {error}", shown(path));
        if path.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
            return Err(failed(io::Error::other("it is read-only")));
        }
        Disk::write(path, &bytes, true).map_err(failed)?;
        Self::open(path)
    }

    pub(crate) fn path(&self) -> &Path {
        self.source.path()
    }

    pub(crate) fn source(&self) -> &Arc<Source> {
        &self.source
    }

    pub(crate) fn text(&self) -> &str {
        self.source.text()
    }

    /// A hash of its text that is the same in every run.
    pub(crate) fn fingerprint(&self) -> u64 {
        let mut digest = Digest::EMPTY;
        digest.text(self.text());
        digest.0
    }

    /// The new contents if the text changed on disk, or an error if it can no longer be read. Each
    /// change is reported once.
    pub(crate) fn changed(&mut self) -> Option<Result<Self, String>> {
        let stamps = FileStamps::of(&[self.path().to_owned()]);
        if std::mem::replace(&mut self.stamps, stamps) == self.stamps {
            return None;
        }
        match Self::open(self.path()) {
            Ok(now) if now.text() == self.text() => {
                *self = now;
                None
            }
            other => Some(other),
        }
    }
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy()).into_owned()
}
