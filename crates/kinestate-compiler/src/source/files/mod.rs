//! Where the bytes of machines, included files and timelines come from.

mod named;
#[cfg(feature = "write")]
mod write;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

pub(crate) use self::named::{NamedFiles, Unreadable};
use crate::{Code, Diagnostic, Source, limits};

/// Supplies files by path.
pub trait Files {
    /// The bytes of a file.
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>>;

    /// The paths at which to look for a timeline or an included file that `machine` names, nearest first.
    fn candidates(&self, machine: &Path, timeline: &Path) -> Vec<PathBuf> {
        let machine = normalise(machine);
        machine.ancestors().skip(1).map(|folder| normalise(&folder.join(timeline))).collect()
    }

    /// The text of a file.
    fn source(&mut self, path: &Path) -> Result<Arc<Source>, Diagnostic> {
        let bytes = self.read(path).map_err(|error| {
            Diagnostic::about_file(
                path,
                Code::MissingFile,
                format!("cannot read the file: {error}"),
            )
        })?;
        Source::decode(path, bytes)
    }
}

impl<F: FnMut(&Path) -> io::Result<Vec<u8>>> Files for F {
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        self(path)
    }
}

/// The file system.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl Disk {
    /// Reads to the end, or to one byte past the size limit of a file.
    pub fn read_bounded(input: impl Read) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        input.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

impl Files for Disk {
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        Self::read_bounded(File::open(path)?)
    }

    fn candidates(&self, machine: &Path, timeline: &Path) -> Vec<PathBuf> {
        let here = std::env::current_dir().unwrap_or_default();
        let machine = normalise(&here.join(machine));
        let paths = machine.ancestors().skip(1).map(|folder| normalise(&folder.join(timeline)));
        // Only plain files count, because reading a pipe or a device may never end.
        let files = paths.filter(|path| path.is_file());
        files.map(|path| path.strip_prefix(&here).map_or(path.clone(), Path::to_owned)).collect()
    }
}

/// A name for the file that `spelling` refers to, which does not depend on where files lie. `includer`
/// is the same kind of name for the file that has the spelling, or empty for the machine's own.
pub fn route(includer: &str, spelling: &str) -> String {
    if includer.is_empty() { spelling.to_owned() } else { format!("{includer}/../{spelling}") }
}

/// Removes `.` and `name/..` from `path`, without looking at the disk.
pub fn normalise(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            _ => normal.push(component),
        }
    }
    normal
}

/// Strips ESEngine's `asset:` prefix from a path, and turns backslashes into slashes.
pub fn plain_path(spelling: &str) -> String {
    let path = spelling.trim().replace('\\', "/");
    match path.split_at_checked("asset:".len()) {
        Some((prefix, rest)) if prefix.eq_ignore_ascii_case("asset:") => {
            rest.trim_start_matches('/').to_owned()
        }
        _ => path,
    }
}
