//! The state that a scanner shares with its threads: the games, and the events not yet polled.

use std::collections::BTreeMap;

use kinestate::link::wire::FromEditor;

use super::{LinkEvent, ListedMachine, MachineId};

/// While this many bytes of lines wait, further ones are dropped.
const BACKLOG: usize = 1 << 20;

#[derive(Default)]
pub(super) struct ScannerState {
    /// By port.
    pub(super) games: BTreeMap<u16, ConnectedGame>,
    watched: Option<MachineId>,
    /// Counts calls to `watch`, so that events from an earlier watch can be discarded.
    generation: u64,
    events: Vec<LinkEvent>,
    backlog: usize,
    gap: GapRecovery,
}

pub(super) struct ConnectedGame {
    pub(super) connection: u64,
    pub(super) machines: Vec<ListedMachine>,
}

/// The stages of recovering from dropped lines, which ends when a save arrives.
#[derive(Clone, Copy, Default, PartialEq)]
enum GapRecovery {
    #[default]
    None,
    Unpolled,
    Polled,
    AskedForSave,
}

impl ScannerState {
    pub(super) fn machines(&self) -> Vec<ListedMachine> {
        self.games.values().flat_map(|game| game.machines.iter().cloned()).collect()
    }

    pub(super) fn watch(&mut self, machine: Option<MachineId>) {
        (self.watched, self.generation) = (machine, self.generation + 1);
        self.clear_events();
        let is_connected =
            |id: MachineId| self.games.values().any(|game| game.connection == id.connection);
        if machine.is_some_and(|id| !is_connected(id)) {
            self.post(self.generation, LinkEvent::Gone("the game has closed".into()));
        }
    }

    pub(super) fn poll(&mut self) -> Vec<LinkEvent> {
        if self.gap == GapRecovery::Unpolled {
            self.gap = GapRecovery::Polled;
        }
        self.backlog = 0;
        std::mem::take(&mut self.events)
    }

    /// The generation and the machine, if one is watched through `connection`.
    pub(super) fn watched(&self, connection: u64) -> Option<(u64, u64)> {
        self.watched
            .filter(|id| id.connection == connection)
            .map(|id| (self.generation, id.machine))
    }

    /// The request for a save, once there is room again after a gap.
    pub(super) fn catch_up(&mut self) -> Option<FromEditor> {
        if self.gap != GapRecovery::Polled {
            return None;
        }
        self.gap = GapRecovery::AskedForSave;
        Some(FromEditor::Resynchronise)
    }

    pub(super) fn post(&mut self, generation: u64, event: LinkEvent) {
        if generation != self.generation || self.watched.is_none() {
            return;
        }
        match &event {
            // A new session begins, so nothing before it would be seen.
            LinkEvent::Chart { .. } => self.clear_events(),
            LinkEvent::Lines(_) if self.backlog >= BACKLOG => {
                return self.gap = GapRecovery::Unpolled;
            }
            LinkEvent::Lines(lines)
                if self.gap != GapRecovery::None && !lines.starts_with("load ") =>
            {
                return;
            }
            LinkEvent::Lines(lines) => {
                self.gap = GapRecovery::None;
                self.backlog += size_of::<LinkEvent>() + lines.len();
            }
            LinkEvent::Gone(_) => self.watched = None,
        }
        self.events.push(event);
    }

    fn clear_events(&mut self) {
        (self.events, self.backlog, self.gap) = (Vec::new(), 0, GapRecovery::None);
    }
}
