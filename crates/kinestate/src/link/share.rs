//! A machine's place in the list, as its game holds it.

use std::sync::Arc;

use kinestate_core::tables::Tables;
use kinestate_core::{Call, Hooks, Order, Report};

use super::Server;
use super::feed::Feed;
use crate::inspect::Inspect;
use crate::record::given::Still;
use crate::record::tap::{Heard, Tap};

/// Keeps a machine listed until its last clone is dropped.
#[derive(Clone)]
pub struct Share(Arc<Entry>);

struct Entry {
    server: Server,
    feed: Arc<Feed>,
}

/// A call that an editor waits for. If it is dropped, as when the call is undone, nothing is told.
pub struct WatchedCall {
    feed: Arc<Feed>,
    before: Still,
}

impl Share {
    pub(super) fn new(server: Server, feed: Arc<Feed>) -> Self {
        Self(Arc::new(Entry { server, feed }))
    }

    /// Lists it by another name.
    pub fn rename(&self, name: &str) {
        self.0.server.rename(self.0.feed.machine, name);
    }

    /// Whether an editor watches it and is keeping up.
    #[inline]
    pub fn is_watched(&self) -> bool {
        self.0.feed.is_wanted()
    }

    /// Notes how `machine` is before a call, if it is watched.
    #[inline]
    pub fn begin(&self, machine: &impl Inspect) -> Option<WatchedCall> {
        self.is_watched()
            .then(|| WatchedCall { feed: self.0.feed.clone(), before: Still::of(machine) })
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        self.server.unlist(self.feed.machine);
    }
}

impl WatchedCall {
    /// Makes the call, and tells of it.
    pub fn make<M: Inspect>(
        self,
        machine: &mut M,
        order: Order,
        hooks: &mut impl for<'t> Hooks<&'t Tables<M::Lists>, [u8]>,
    ) -> Report {
        let ((tables, store), mut heard) = (machine.__parts_mut(), Heard::default());
        let tap: &mut dyn Hooks<_, [u8]> = &mut Tap { hooks, heard: &mut heard };
        let report = Call::new(tables, store, tap).make(order);
        self.end(machine, order, &heard);
        report
    }

    /// Tells of a call that has been made, in which no guard was asked and no hook asked for anything.
    pub fn end_quietly(self, machine: &impl Inspect, order: Order) {
        self.end(machine, order, &Heard::default());
    }

    pub(crate) fn end(self, machine: &impl Inspect, order: Order, heard: &Heard) {
        self.feed.tell(&self.before, machine, order, heard);
    }
}
