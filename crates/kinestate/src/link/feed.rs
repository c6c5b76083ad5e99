//! The queues from one shared machine to the editors that watch it.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use kinestate_core::CallKind;

use super::lock;
use super::wire::{FromGame, WireError};
use crate::any::Inspect;
use crate::record::hooks::CallLog;
use crate::record::snapshot::StoreSnapshot;
use crate::record::writer::ScenarioWriter;

/// Nothing more is queued for an editor while this many bytes are waiting for it.
const BACKLOG: usize = 1 << 20;

pub(super) struct Feed {
    pub(super) machine: u64,
    /// Whether any subscriber has room.
    wanted: AtomicBool,
    /// Never locked while blocking on a socket.
    state: Mutex<FeedState>,
}

#[derive(Default)]
struct FeedState {
    /// By connection.
    subscribers: BTreeMap<u64, Subscriber>,
    /// The machine after the last call that was published.
    last: Option<StoreSnapshot>,
}

#[derive(Default)]
struct Subscriber {
    /// The [identity](crate::names::ChartNames::identity) of the chart that it was sent.
    chart: Option<u64>,
    /// True if replaying its lines gives [`FeedState::last`].
    in_step: bool,
    batch: Batch,
}

/// What an editor is to be sent, in this order.
#[derive(Default)]
pub(super) struct Batch {
    pub(super) chart: Option<Result<Vec<u8>, WireError>>,
    pub(super) lines: String,
}

impl Subscriber {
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
        self.change(|state| _ = state.subscribers.insert(connection, Subscriber::default()));
    }

    pub(super) fn leave(&self, connection: u64) {
        self.change(|state| _ = state.subscribers.remove(&connection));
    }

    pub(super) fn resynchronise(&self, connection: u64) {
        self.change(|state| {
            if let Some(subscriber) = state.subscribers.get_mut(&connection) {
                subscriber.in_step = false;
                subscriber.batch.lines.clear();
            }
        });
    }

    pub(super) fn take(&self, connection: u64) -> Batch {
        self.change(|state| {
            let subscriber = state.subscribers.get_mut(&connection);
            subscriber.map(|subscriber| std::mem::take(&mut subscriber.batch)).unwrap_or_default()
        })
    }

    /// Queues a call that took the machine from `before` to its present state.
    pub(super) fn publish(
        &self,
        before: &StoreSnapshot,
        machine: &impl Inspect,
        kind: CallKind,
        call_log: &CallLog,
    ) {
        let (names, call) = (machine.__parts().1, ScenarioWriter::of(machine).call(kind, call_log));
        self.change(|FeedState { subscribers, last }| {
            let last = last.replace(StoreSnapshot::of(machine));
            for subscriber in subscribers.values_mut().filter(|subscriber| subscriber.has_room()) {
                if subscriber.chart != Some(names.identity()) {
                    let (text, timelines) = (&names.json(), names.named_files());
                    let chart = FromGame::Chart { machine: self.machine, text, timelines };
                    *subscriber = Subscriber {
                        chart: Some(names.identity()),
                        in_step: false,
                        batch: Batch { chart: Some(chart.encode()), lines: String::new() },
                    };
                }
                let given = before.lines_from(last.clone().filter(|_| subscriber.in_step), machine);
                subscriber.batch.lines.extend([&*given, &call]);
                subscriber.in_step = subscriber.has_room();
            }
        });
    }

    fn change<R>(&self, change: impl FnOnce(&mut FeedState) -> R) -> R {
        let mut state = lock(&self.state);
        let result = change(&mut state);
        self.wanted.store(state.subscribers.values().any(Subscriber::has_room), Ordering::Relaxed);
        result
    }
}
