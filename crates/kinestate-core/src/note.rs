//! The observer's stream: what happened and what was refused, with reasons.

use crate::Outcome;
use crate::tables::{
    EventId, FadeId, InputId, Operand, PropertyId, RegionId, RowId, StateId, TestId,
};
use crate::time::Micros;

/// The unit in which all change happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Round {
    /// The first entry.
    Start,
    /// An update's pass.
    Update,
    /// A pass for one event.
    Event(EventId),
    /// `__done__`, for the rows of the state whose regions have all finished.
    Done(StateId),
    /// A move to a state, whatever the table says.
    Request(StateId),
    /// An exit and re-entry of an active state.
    Restart(StateId),
}

/// What came of asking a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It is enabled, and is taken or runs its actions.
    Enabled,
    /// This test does not hold.
    Failed(TestId),
    /// Its target is active and it may not re-enter.
    AlreadyActive,
    /// It pushes a state that is active or suspended.
    OnStack,
    /// It pops, and nothing is suspended.
    NothingToResume,
}

/// One item of the stream.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Note {
    /// A round begins.
    Round(Round),
    /// The round that began last has ended.
    RoundEnded(Outcome),
    /// An expression read an input, a guard or `in(…)`.
    Read {
        /// What was read.
        operand: Operand,
        /// 0 or 1 for a bool, and otherwise the bits of an `f32`.
        bits: u32,
    },
    /// A row on the round's event was asked. What its tests read came just before.
    Asked {
        /// The row.
        row: RowId,
        /// The active state that it was asked for.
        state: StateId,
        /// That state's time.
        time: Micros,
        /// The answer.
        verdict: Verdict,
    },
    /// An enabled row is dropped: it would leave a state inside which this round has moved.
    Dropped(RowId),
    /// A transition begins.
    Moving {
        /// Its row, unless it is a request or a restart.
        row: Option<RowId>,
        /// The region whose active state changes.
        region: RegionId,
        /// The state that is exited or suspended.
        left: Option<StateId>,
        /// How long that state lasted.
        time: Micros,
        /// The state that is aimed at or resumed, unless the region finishes.
        target: Option<StateId>,
    },
    /// That transition starts a fade of a property from the value shown, or with `None` switches it.
    Refaded(PropertyId, Option<FadeId>),
    /// That transition changes the held value of a property.
    Held(PropertyId),
    /// A command's `set` or `add` gave NaN or an infinity, and changed nothing.
    NotFinite(InputId),
    /// A trigger turned false.
    TriggerDropped {
        /// The trigger.
        input: InputId,
        /// Whether a row used it. Otherwise its time ran out.
        used: bool,
    },
    /// A chain overflowed. Nothing of it waits any more.
    Overflow,
}
