//! Waiting until the files which a command has read are no longer the same.
//!
//! The system's events only say when to look. What counts is whether the bytes differ, so a save
//! that changes nothing does nothing, however the editor writes it.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::status::Stop;

/// An editor saves in several steps, so wait until there has been no event for this long.
const QUIET: Duration = Duration::from_millis(50);
/// Limits that wait, for a folder in which something is always being written.
const MAX_EVENTS: usize = 20;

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

    /// Blocks until `has_changed` is true. It is called after each event in one of `folders`.
    pub(crate) fn wait(
        &mut self,
        mut folders: impl FnMut() -> BTreeSet<PathBuf>,
        mut has_changed: impl FnMut() -> bool,
    ) {
        loop {
            // A folder that cannot be watched has just been removed, and its parent reports that.
            folders()
                .iter()
                .for_each(|folder| _ = self.system.watch(folder, RecursiveMode::NonRecursive));
            if has_changed() {
                return;
            }
            _ = self.events.recv();
            (0..MAX_EVENTS).take_while(|_| self.events.recv_timeout(QUIET).is_ok()).for_each(drop);
            self.events.try_iter().for_each(drop);
        }
    }
}
