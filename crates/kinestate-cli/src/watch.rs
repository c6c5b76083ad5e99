//! Noticing that the files which a command has read are no longer the same.
//!
//! The system's events only say when to look. What counts is whether the bytes differ, so a save
//! that changes nothing does nothing, however the editor writes it.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use kinestate_compiler::{Disk, Files};
use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::status::Stop;

/// An editor saves in several steps, which have ended when it has been quiet for this long.
const QUIET: Duration = Duration::from_millis(50);
/// The longest wait for that quiet, in a folder where something else is always being written.
const MOST_EVENTS: usize = 20;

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

/// Ends one run of a command that watches.
pub(crate) fn announce_waiting() -> io::Result<()> {
    writeln!(io::stderr(), "Waiting for a change. Ctrl-C leaves.")
}

pub(crate) struct Watcher {
    system: RecommendedWatcher,
    events: Receiver<()>,
}

impl Watcher {
    pub(crate) fn new() -> Result<Self, Stop> {
        let (sender, events) = channel();
        let system = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Reading a file is an event too, and looking for changes reads them all.
            if !event.is_ok_and(|event| event.kind.is_access()) {
                _ = sender.send(());
            }
        });
        Ok(Self {
            system: system
                .map_err(|error| Stop::Message(format!("cannot watch files: {error}")))?,
            events,
        })
    }

    /// Returns when `has_changed`, which it asks whenever something happens in one of `folders`.
    pub(crate) fn wait(
        &mut self,
        mut folders: impl FnMut() -> BTreeSet<PathBuf>,
        mut has_changed: impl FnMut() -> bool,
    ) {
        loop {
            // One that cannot be watched has just gone, which the folder around it shows.
            folders()
                .iter()
                .for_each(|folder| _ = self.system.watch(folder, RecursiveMode::NonRecursive));
            if has_changed() {
                return;
            }
            _ = self.events.recv();
            (0..MOST_EVENTS).take_while(|_| self.events.recv_timeout(QUIET).is_ok()).for_each(drop);
            self.events.try_iter().for_each(drop);
        }
    }
}
