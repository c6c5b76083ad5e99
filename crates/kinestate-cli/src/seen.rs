//! The files that a command has read, and whether they are still the same.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io;
use std::path::{Path, PathBuf};

use kinestate_compiler::{Disk, Files};

/// Reads the disk, and remembers what it found.
#[derive(Default)]
pub(crate) struct Seen {
    files: HashMap<PathBuf, Option<u64>>,
    /// Each timeline that was looked for, by its machine, with the files that it could be.
    searches: RefCell<HashMap<(PathBuf, PathBuf), Vec<PathBuf>>>,
}

fn fingerprint(bytes: &io::Result<Vec<u8>>) -> Option<u64> {
    Some(BuildHasherDefault::<DefaultHasher>::new().hash_one(bytes.as_ref().ok()?))
}

impl Files for &mut Seen {
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = Disk.read(path);
        self.files.entry(path.to_owned()).or_insert(fingerprint(&bytes));
        bytes
    }

    fn candidates(&self, machine: &Path, timeline: &Path) -> Vec<PathBuf> {
        let found = Disk.candidates(machine, timeline);
        self.searches.borrow_mut().insert((machine.into(), timeline.into()), found.clone());
        found
    }
}

impl Seen {
    /// Notes a file that was found missing without being read.
    pub(crate) fn missed(&mut self, path: &Path) {
        self.files.entry(path.to_owned()).or_insert(None);
    }

    pub(crate) fn has_changed(&self) -> bool {
        // A pipe has been read once and for all.
        let differs = |(path, was): (&PathBuf, &Option<u64>)| {
            (path.is_file() || !path.exists()) && fingerprint(&Disk.read(path)) != *was
        };
        self.files.iter().any(differs)
            || self
                .searches
                .borrow()
                .iter()
                .any(|((machine, timeline), found)| Disk.candidates(machine, timeline) != *found)
    }

    /// The folders in which a change to any of it would show.
    pub(crate) fn folders(&self) -> BTreeSet<PathBuf> {
        let searches = self.searches.borrow();
        let sought = searches
            .keys()
            .filter_map(|(machine, timeline)| Some(machine.parent()?.join(timeline)));
        let linked = self.files.keys().filter_map(|path| path.canonicalize().ok());
        let files = self.files.keys().cloned().chain(sought).chain(linked);
        files
            .filter_map(|file| {
                Some(
                    std::path::absolute(file)
                        .ok()?
                        .ancestors()
                        .skip(1)
                        .find(|folder| folder.is_dir())?
                        .to_owned(),
                )
            })
            .collect()
    }
}
