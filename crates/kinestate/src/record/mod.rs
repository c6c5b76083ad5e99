//! Recording what a game does to a machine, as a scenario.

mod calls;
mod given;
mod tap;
mod tape;
mod words;

use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::{fmt, io};

use kinestate_compiler::Disk;
use kinestate_compiler::text::printable;
use kinestate_core::{Call, Order, Report};
use tap::{Heard, Tap};
use tape::Tape;

use crate::StateMachine;
use crate::inspect::Hosted;

/// A machine that writes down all that is done to it, as a scenario with `expect` lines. So a bug
/// report is a replay, and a replay is a test.
///
/// It has the machine's calls, and derefs to it for the rest. Inputs and held values are written
/// down as they stand at each call. Any other change between two calls, such as a rollback, is
/// written down as a whole save. Recording allocates.
///
/// ```
/// use std::time::Duration;
/// use kinestate::Recorder;
///
/// kinestate::machine! {
///     Door { inputs { near: bool } Shut { when near => Open; } Open {} }
/// }
///
/// let mut door = Recorder::new(Door::new()); // add `.write_on_drop("door.scenario")`
/// door.start(&mut ());
/// door.set_near(true);
/// door.update(Duration::from_millis(16), &mut ());
/// assert!(door.scenario().contains("set near true\nupdate 16ms\nexpect log exit Shut, enter Open\n"));
/// ```
pub struct Recorder<M: StateMachine> {
    machine: M,
    tape: Option<Tape>,
    destination: Option<PathBuf>,
}

impl<M: StateMachine> Recorder<M> {
    /// Records `machine` from now on. It may be running already.
    pub fn new(machine: M) -> Self {
        Self { machine, tape: Some(Tape::default()), destination: None }
    }

    /// Records nothing and allocates nothing, for a game that records only when asked to.
    pub fn off(machine: M) -> Self {
        Self { machine, tape: None, destination: None }
    }

    /// Keeps only the last `frames` updates, with the calls among them and a save of what came before.
    #[must_use]
    pub fn keep_last(mut self, frames: usize) -> Self {
        self.tape.iter_mut().for_each(|tape| tape.keep_last(frames));
        self
    }

    /// Has it [`write`](Self::write) to `path` when it is dropped, which a panic that unwinds does too.
    /// A failure is printed to standard error.
    #[must_use]
    pub fn write_on_drop(mut self, path: impl Into<PathBuf>) -> Self {
        self.destination = Some(path.into());
        self
    }

    /// The recording so far, with no `machine` line.
    pub fn scenario(&self) -> String {
        self.tape.as_ref().map(|tape| tape.scenario(&self.machine)).unwrap_or_default()
    }

    /// Replaces the file at `path` with the recording, ready for `kinestate test`.
    ///
    /// It names the file that the machine came from. A machine that has none is written beside it,
    /// to `NAME.recorded.fsm.json`.
    pub fn write(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let path = std::path::absolute(path)?;
        let names = self.machine.__parts().1;
        let machine = match names.path() {
            Some(file) if file.is_file() => std::path::absolute(file)?,
            _ => {
                let beside = path.with_extension("recorded.fsm.json");
                Disk::write(&beside, names.json().as_bytes(), true)?;
                beside
            }
        };
        let relative =
            path.parent().and_then(|folder| machine.strip_prefix(folder).ok()).unwrap_or(&machine);
        let text = format!("machine \"{}\"\n\n{}", relative.display(), self.scenario());
        Disk::write(&path, text.as_bytes(), true)
    }

    fn make<H: ?Sized>(&mut self, order: Order, event: Option<M::Event>, host: &mut H) -> Report
    where
        M: Hosted<H>,
    {
        let Self { machine, tape, .. } = self;
        tape.iter_mut().for_each(|tape| tape.begin(machine, order));
        let mut heard = Heard::default();
        let report = machine.__engage(host, event, &mut |tables, store, hooks| {
            let mut tap = Tap { hooks, heard: &mut heard };
            let hooks = if tape.is_some() { &mut tap } else { &mut *tap.hooks };
            Call::new(tables, store, hooks).make(order)
        });
        tape.iter_mut().for_each(|tape| tape.end(machine, &heard, report));
        report
    }
}

impl<M: StateMachine> Deref for Recorder<M> {
    type Target = M;

    fn deref(&self) -> &M {
        &self.machine
    }
}

impl<M: StateMachine> DerefMut for Recorder<M> {
    fn deref_mut(&mut self) -> &mut M {
        &mut self.machine
    }
}

/// The copy has the recording so far, but writes no file when it is dropped.
impl<M: StateMachine + Clone> Clone for Recorder<M> {
    fn clone(&self) -> Self {
        Self { machine: self.machine.clone(), tape: self.tape.clone(), destination: None }
    }
}

/// Compares the machines.
impl<M: StateMachine + PartialEq> PartialEq for Recorder<M> {
    fn eq(&self, other: &Self) -> bool {
        self.machine == other.machine
    }
}

impl<M: StateMachine + Eq> Eq for Recorder<M> {}

impl<M: StateMachine + fmt::Debug> fmt::Debug for Recorder<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Recorder").field(&self.machine).finish()
    }
}

impl<M: StateMachine> Drop for Recorder<M> {
    fn drop(&mut self) {
        use io::Write;

        if let Some(path) = self.destination.as_ref().filter(|_| self.tape.is_some())
            && let Err(error) = self.write(path)
        {
            _ = writeln!(
                io::stderr(),
                "cannot write the recording {}: {error}",
                printable(&path.to_string_lossy())
            );
        }
    }
}
