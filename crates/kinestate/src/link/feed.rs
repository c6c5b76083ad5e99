//! What waits between one shared machine and the editors that watch it.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use kinestate_core::Order;

use super::lock;
use super::wire::{FromGame, Nonsense};
use crate::inspect::Inspect;
use crate::record::given::Still;
use crate::record::tap::Heard;
use crate::record::words::Words;

/// An editor for which this many bytes wait is given no more, until it has taken them.
const BACKLOG: usize = 1 << 20;

pub(super) struct Feed {
    pub(super) machine: u64,
    /// Whether any watcher has room.
    wanted: AtomicBool,
    /// Never held while a socket is waited for.
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// By connection.
    watchers: BTreeMap<u64, Watcher>,
    /// The machine after the last call that was told.
    last: Option<Still>,
}

#[derive(Default)]
struct Watcher {
    /// The [identity](crate::inspect::Names::identity) of the chart that it was given.
    chart: Option<u64>,
    /// Whether its lines lead to [`State::last`].
    in_step: bool,
    batch: Batch,
}

/// What an editor is to be sent, in this order.
#[derive(Default)]
pub(super) struct Batch {
    pub(super) chart: Option<Result<Vec<u8>, Nonsense>>,
    pub(super) lines: String,
}

impl Watcher {
    fn has_room(&self) -> bool {
        self.batch.lines.len() < BACKLOG
    }
}

impl Feed {
    pub(super) fn new(machine: u64) -> Self {
        Self { machine, wanted: AtomicBool::new(false), state: Mutex::default() }
    }

    #[inline]
    pub(super) fn is_wanted(&self) -> bool {
        self.wanted.load(Ordering::Relaxed)
    }

    pub(super) fn join(&self, connection: u64) {
        self.change(|state| _ = state.watchers.insert(connection, Watcher::default()));
    }

    pub(super) fn leave(&self, connection: u64) {
        self.change(|state| _ = state.watchers.remove(&connection));
    }

    pub(super) fn resynchronise(&self, connection: u64) {
        self.change(|state| {
            if let Some(watcher) = state.watchers.get_mut(&connection) {
                watcher.in_step = false;
                watcher.batch.lines.clear();
            }
        });
    }

    pub(super) fn take(&self, connection: u64) -> Batch {
        self.change(|state| {
            let watcher = state.watchers.get_mut(&connection);
            watcher.map(|watcher| std::mem::take(&mut watcher.batch)).unwrap_or_default()
        })
    }

    /// Passes on a call that has led from `before` to `machine`.
    pub(super) fn tell(&self, before: &Still, machine: &impl Inspect, order: Order, heard: &Heard) {
        let (names, call) = (machine.__parts().1, Words::of(machine).call(order, heard));
        self.change(|State { watchers, last }| {
            let last = last.replace(Still::of(machine));
            for watcher in watchers.values_mut().filter(|watcher| watcher.has_room()) {
                if watcher.chart != Some(names.identity()) {
                    let (text, timelines) = (&names.json(), names.timelines());
                    let chart = FromGame::Chart { machine: self.machine, text, timelines };
                    *watcher = Watcher {
                        chart: Some(names.identity()),
                        in_step: false,
                        batch: Batch { chart: Some(chart.encode()), lines: String::new() },
                    };
                }
                let given = before.lines_from(last.clone().filter(|_| watcher.in_step), machine);
                watcher.batch.lines.extend([&*given, &call]);
                watcher.in_step = watcher.has_room();
            }
        });
    }

    fn change<R>(&self, change: impl FnOnce(&mut State) -> R) -> R {
        let mut state = lock(&self.state);
        let result = change(&mut state);
        self.wanted.store(state.watchers.values().any(Watcher::has_room), Ordering::Relaxed);
        result
    }
}
