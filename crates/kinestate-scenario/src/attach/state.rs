//! What a scanner and its threads share: the games, and the news that wait to be polled.

use std::collections::BTreeMap;

use kinestate::link::wire::FromEditor;

use super::{Listed, MachineId, News};

/// While this many bytes of lines wait, further ones are dropped.
const BACKLOG: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Board {
    /// By port.
    pub(super) games: BTreeMap<u16, Game>,
    watched: Option<MachineId>,
    /// Changes with each watch, so that news of an earlier one can be told from this one's.
    turn: u64,
    news: Vec<News>,
    backlog: usize,
    gap: Gap,
}

pub(super) struct Game {
    pub(super) connection: u64,
    pub(super) machines: Vec<Listed>,
}

/// How far it is from having dropped lines to going on from a save.
#[derive(Clone, Copy, Default, PartialEq)]
enum Gap {
    #[default]
    None,
    Unpolled,
    Polled,
    AskedForSave,
}

impl Board {
    pub(super) fn machines(&self) -> Vec<Listed> {
        self.games.values().flat_map(|game| game.machines.iter().cloned()).collect()
    }

    pub(super) fn watch(&mut self, machine: Option<MachineId>) {
        (self.watched, self.turn) = (machine, self.turn + 1);
        self.forget_news();
        let is_connected =
            |id: MachineId| self.games.values().any(|game| game.connection == id.connection);
        if machine.is_some_and(|id| !is_connected(id)) {
            self.post(self.turn, News::Gone("the game has closed".into()));
        }
    }

    pub(super) fn poll(&mut self) -> Vec<News> {
        if self.gap == Gap::Unpolled {
            self.gap = Gap::Polled;
        }
        self.backlog = 0;
        std::mem::take(&mut self.news)
    }

    /// The turn and the machine, if one is watched through `connection`.
    pub(super) fn watched(&self, connection: u64) -> Option<(u64, u64)> {
        self.watched.filter(|id| id.connection == connection).map(|id| (self.turn, id.machine))
    }

    /// The request for a save, once there is room again after a gap.
    pub(super) fn catch_up(&mut self) -> Option<FromEditor> {
        (self.gap == Gap::Polled).then(|| {
            self.gap = Gap::AskedForSave;
            FromEditor::Resynchronise
        })
    }

    pub(super) fn post(&mut self, turn: u64, news: News) {
        if turn != self.turn || self.watched.is_none() {
            return;
        }
        match &news {
            // A new session begins, so nothing before it would be seen.
            News::Chart { .. } => self.forget_news(),
            News::Lines(_) if self.backlog >= BACKLOG => return self.gap = Gap::Unpolled,
            News::Lines(lines) if self.gap != Gap::None && !lines.starts_with("load ") => return,
            News::Lines(lines) => {
                self.gap = Gap::None;
                self.backlog += size_of::<News>() + lines.len();
            }
            News::Gone(_) => self.watched = None,
        }
        self.news.push(news);
    }

    fn forget_news(&mut self) {
        (self.news, self.backlog, self.gap) = (Vec::new(), 0, Gap::None);
    }
}
