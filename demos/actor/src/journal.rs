//! The count of transitions and the last few of them, which the `exit` hook records.

use core::time::Duration;

use crate::ActorState;

/// One change of state. A restart is one too, with `from` equal to `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transition {
    /// The state that was left.
    pub from: ActorState,
    /// The state that was entered.
    pub to: ActorState,
    /// How long `from` had been active.
    pub dwell: Duration,
}

/// The transitions so far, in a fixed space.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Journal {
    latest: [Option<Transition>; 4],
    count: u16,
}

impl Journal {
    pub(crate) fn new() -> Self {
        Self { latest: [None; 4], count: 0 }
    }

    pub(crate) fn record(&mut self, transition: Transition) {
        self.latest.copy_within(..3, 1);
        self.latest[0] = Some(transition);
        self.count = self.count.saturating_add(1);
    }

    /// How many transitions there have been, up to 65,535.
    pub fn count(&self) -> u16 {
        self.count
    }

    /// The last four transitions, newest first.
    pub fn latest(&self) -> impl Iterator<Item = Transition> {
        self.latest.into_iter().flatten()
    }
}
