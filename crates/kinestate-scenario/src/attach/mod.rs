//! The editor's end of the debug link: finding running games, and following one of their machines.

mod connection;
mod state;
mod watch;

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};

use kinestate::Chart;
pub use kinestate::link::ports;
use kinestate::link::{MAX_PORTS, lock};
use kinestate_compiler::Source;
use state::ScannerState;

/// Connects to games on loopback, and keeps trying while it lives. No call waits for a game.
pub struct Scanner {
    /// Its threads hold this weakly, and end when it is gone.
    state: Arc<Mutex<ScannerState>>,
}

/// A machine of a running game. Both names are fit to print.
#[derive(Clone, Debug)]
pub struct ListedMachine {
    /// What to [watch](Scanner::watch).
    pub id: MachineId,
    /// The game's program and process id.
    pub game: String,
    /// What the game calls it.
    pub name: String,
}

/// Stands for one machine of one run of a game, and never for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MachineId {
    connection: u64,
    machine: u64,
}

/// An event of the watched machine. The first comes when its game next makes a call on it.
#[derive(Clone, Debug)]
pub enum LinkEvent {
    /// Comes first, and again after a reload: begin a new session, which is not started.
    Chart {
        /// The machine file.
        source: Arc<Source>,
        /// The file compiled with the game's timelines.
        chart: Chart,
    },
    /// Whole scenario lines to play next, which suit the chart and have no `expect`. The first
    /// after `Chart`, and after a gap, is a `load`.
    Lines(String),
    /// The machine or its game went away, or sent a bad message. This has the reason to show the
    /// user, and ends the watch.
    Gone(String),
}

impl Scanner {
    /// Looks for games at `ports`, or at the first 64 of them.
    pub fn new(ports: RangeInclusive<u16>) -> Self {
        let state = Arc::default();
        connection::scan(ports.take(MAX_PORTS).collect(), Arc::downgrade(&state));
        Self { state }
    }

    /// Every machine of every game found, by port and then oldest first.
    pub fn machines(&self) -> Vec<ListedMachine> {
        lock(&self.state).machines()
    }

    /// Follows `machine` from its chart on, in place of any other.
    pub fn watch(&mut self, machine: Option<MachineId>) {
        lock(&self.state).watch(machine);
    }

    /// The events since the last poll. Past 1 MiB of them, lines are dropped and a gap follows.
    pub fn poll(&mut self) -> Vec<LinkEvent> {
        lock(&self.state).poll()
    }
}
