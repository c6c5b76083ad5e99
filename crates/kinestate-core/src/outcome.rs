//! What a call answers.

use core::fmt;

/// What came of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// A transition was taken, or the call did what it asked for.
    Taken,
    /// A transition on the event was asked, but none was enabled.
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

/// The answer to a call that makes rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Report {
    /// What came of the call's own round. For an update, that is its pass.
    pub outcome: Outcome,
    /// Whether hooks and actions asked for more than a chain holds, so that some was discarded.
    pub overflowed: bool,
}

impl Report {
    pub(crate) const fn of(outcome: Outcome) -> Self {
        Self { outcome, overflowed: false }
    }
}

/// What became of something that a hook asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Queued {
    /// It runs as a round of its own, after the current one and whatever waits already.
    Waiting,
    /// The requested state is active, so nothing waits.
    Unchanged,
    /// Sixteen things wait already. This one is discarded and the chain overflows.
    TurnedAway,
}
