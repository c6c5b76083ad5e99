//! The game's handle to a shared machine.

use std::sync::Arc;

use kinestate_core::tables::Tables;
use kinestate_core::{CallKind, Hooks, Report};

use super::Server;
use super::feed::Feed;
use crate::any::{Inspect, KnownStorage};
use crate::record::hooks::{CallLog, RecordingHooks};
use crate::record::snapshot::StoreSnapshot;

/// Keeps a machine listed until its last clone is dropped.
#[derive(Clone)]
pub struct Share(Arc<Registration>);

struct Registration {
    server: Server,
    feed: Arc<Feed>,
}

/// A call on a watched machine. Dropping it, as when the call is undone, publishes nothing.
pub struct WatchedCall {
    feed: Arc<Feed>,
    before: StoreSnapshot,
}

impl Share {
    pub(super) fn new(server: Server, feed: Arc<Feed>) -> Self {
        Self(Arc::new(Registration { server, feed }))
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

    /// Takes a snapshot of `machine` before a call, if it is watched.
    #[inline]
    pub fn begin(&self, machine: &impl Inspect) -> Option<WatchedCall> {
        self.is_watched()
            .then(|| WatchedCall { feed: self.0.feed.clone(), before: StoreSnapshot::of(machine) })
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        self.server.unlist(self.feed.machine);
    }
}

impl WatchedCall {
    /// Makes the call, and publishes it.
    pub fn make<M: Inspect>(
        self,
        machine: &mut M,
        kind: CallKind,
        hooks: &mut impl for<'t> Hooks<&'t Tables<M::Storage>, [u8]>,
    ) -> Report {
        let ((tables, store), mut call_log) = (machine.__parts_mut(), CallLog::default());
        let hooks: &mut dyn Hooks<_, [u8]> = &mut RecordingHooks { hooks, call_log: &mut call_log };
        let report = KnownStorage::call(tables, store, hooks, kind);
        self.end(machine, kind, &call_log);
        report
    }

    /// Publishes a call that has been made, in which no guard ran and no hook issued a command.
    pub fn end_without_hooks(self, machine: &impl Inspect, kind: CallKind) {
        self.end(machine, kind, &CallLog::default());
    }

    pub(crate) fn end(self, machine: &impl Inspect, kind: CallKind, call_log: &CallLog) {
        self.feed.publish(&self.before, machine, kind, call_log);
    }
}
