//! The results of calls.

use core::fmt;

/// What a call did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// A transition was taken, or the call did what it asked for.
    Taken,
    /// An active state has a transition on the event, but none was enabled.
    ConditionDenied,
    /// No active state has a transition on the event.
    NotInTable,
    /// There was nothing to do, as in a request for a state that is active already.
    Unchanged,
    /// The machine is not running or, for `start`, is running already.
    Refused,
}

impl Outcome {
    /// The word that traces and scenarios use, such as `condition-denied`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Taken => "taken",
            Self::ConditionDenied => "condition-denied",
            Self::NotInTable => "not-in-table",
            Self::Unchanged => "unchanged",
            Self::Refused => "refused",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// The result of a call such as `send` or `update`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Report {
    /// The outcome of the call itself, not of what it queued. For an update, that of its pass.
    pub outcome: Outcome,
    /// Whether hooks and actions queued more than a chain allows, so that some of it was discarded.
    pub overflowed: bool,
}

impl Report {
    /// The report of a call whose chain did not overflow.
    #[doc(hidden)]
    #[inline]
    pub const fn of(outcome: Outcome) -> Self {
        Self { outcome, overflowed: false }
    }
}

/// The result of a `send`, `request` or `restart` made from a hook.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Queued {
    /// It is queued, and runs after the current round and those queued before it.
    Waiting,
    /// The requested state is already active, so nothing is queued.
    Unchanged,
    /// The queue already holds 16 entries. This one is discarded and the chain overflows.
    TurnedAway,
}
