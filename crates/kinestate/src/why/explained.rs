//! What an explanation says, as data.

use std::fmt;

use kinestate_compiler::text::printable;

use crate::Outcome;
use crate::view::{StateView, TransitionView};

/// One round of a call: a pass for an event or an update, a request, a restart or the start.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExplainedRound<'c> {
    /// Its cause and outcome, such as `event JUMP: condition-denied`.
    pub title: String,
    /// What it was for.
    pub cause: RoundCause<'c>,
    /// Its outcome.
    pub outcome: Outcome,
    /// The transitions that it could have taken, in the order in which they are tested.
    pub transitions: Vec<ExplainedTransition<'c>>,
}

/// What a round was for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RoundCause<'c> {
    /// Entering the initial states.
    Start,
    /// The pass of an update.
    Update,
    /// The event with this name.
    Event(&'c str),
    /// `__done__`, for this state.
    Done(StateView<'c>),
    /// A request for this state.
    Request(StateView<'c>),
    /// A restart of this state.
    Restart(StateView<'c>),
}

/// What happened to one transition in one round.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExplainedTransition<'c> {
    /// The transition.
    pub transition: TransitionView<'c>,
    /// Whether it fired.
    pub verdict: Verdict,
    /// Why, for a person to read, such as `speed > 3: speed is 2.5`. The wording may change.
    pub reason: String,
}

/// Whether a transition fired, or what kept it from firing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// It was taken or, having no target, ran its actions.
    Fired,
    /// One of its times or conditions did not hold, or its target's cooldown had not run out.
    Failed,
    /// Its target was active already, and it may not re-enter.
    AlreadyActive,
    /// It pushes a state that was active or suspended already.
    OnStack,
    /// It pops, and nothing was suspended.
    NothingToResume,
    /// It was enabled, but would have left a state inside which this round had already taken a transition.
    Dropped,
    /// It was enabled, but a draw chose another transition with a `chance`.
    LostTheDraw,
    /// It was not tested: another won first, its source was not active, or it has a different event.
    NotAsked,
}

/// Writes its title, and an indented line for each transition.
impl fmt::Display for ExplainedRound<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.title)?;
        self.transitions.iter().try_for_each(|transition| writeln!(f, "  {transition}"))
    }
}

/// Writes its source, target and reason.
impl fmt::Display for ExplainedTransition<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", printable(&self.transition.to_string()), self.reason)
    }
}
