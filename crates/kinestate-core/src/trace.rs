//! Trace events: what happened and what was refused, with reasons.

use crate::tables::{
    EventIndex, FadeIndex, InputIndex, Operand, PropertyIndex, RegionIndex, StateIndex, TestIndex,
    TransitionIndex,
};
use crate::time::Micros;
use crate::{EventFields, Outcome};

/// The unit in which all change happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Round {
    /// Entering the initial states.
    Start,
    /// An update's pass.
    Update,
    /// A pass for one event.
    Event(EventIndex),
    /// `__done__`, for the transitions of the state whose regions have all finished.
    Done(StateIndex),
    /// A forced move to a state, which needs no transition.
    Request(StateIndex),
    /// An exit and re-entry of an active state.
    Restart(StateIndex),
}

/// Whether a transition is enabled, or else why not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Eligibility {
    /// It is enabled, and is taken or runs its actions.
    Enabled,
    /// It is enabled and has a `chance`, so a draw decides whether it is taken.
    InTheDraw,
    /// This test does not hold.
    Failed(TestIndex),
    /// Its target is active and it may not re-enter.
    AlreadyActive,
    /// It pushes a state that is active or suspended.
    OnStack,
    /// It pops, and nothing is suspended.
    NothingToResume,
}

/// One step of the engine's work, as [`Hooks::observe`](crate::Hooks::observe) receives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TraceEvent {
    /// A round begins.
    Round(Round),
    /// The round that began last has ended.
    RoundEnded(Outcome),
    /// The fields of the event whose round has just begun, if the chart has any fields.
    Fields(EventFields),
    /// An expression read something other than a constant.
    Read {
        /// What was read.
        operand: Operand,
        /// 0 or 1 for a bool, and otherwise the bits of an `f32`.
        bits: u32,
    },
    /// A test worked out its time limit from an expression.
    DataTime {
        /// The test.
        test: TestIndex,
        /// The limit.
        limit: Micros,
    },
    /// A test failed because the cooldown of `state` is still running.
    Cooling {
        /// The state.
        state: StateIndex,
        /// The time to go.
        left: Micros,
    },
    /// An `exitTime` read a playhead that does not follow from the time in state.
    Travelled {
        /// How far it is into its lap, counted in the direction of play.
        distance: u64,
        /// Whether it plays backwards.
        backwards: bool,
    },
    /// A transition on the round's event was tested. The `Read` events of its tests came just before.
    Asked {
        /// The transition.
        transition: TransitionIndex,
        /// The active state that it was tested in.
        state: StateIndex,
        /// The time in that state.
        time: Micros,
        /// The result.
        eligibility: Eligibility,
    },
    /// A draw chose among the transitions that were just [`Eligibility::InTheDraw`]. The winner is then
    /// reported as asked again, and enabled.
    Drew {
        /// The winner.
        winner: TransitionIndex,
        /// The sum of their chances.
        total: f32,
    },
    /// The states that the current transition entered got this much time, which it had left over.
    Carried(Micros),
    /// An enabled transition is dropped: it would exit a state inside which this round already took one.
    Dropped(TransitionIndex),
    /// A state change begins.
    Moving {
        /// The transition taken. `None` for a request or a restart.
        transition: Option<TransitionIndex>,
        /// The region whose active state changes.
        region: RegionIndex,
        /// The state that is exited or suspended.
        left: Option<StateIndex>,
        /// How long that state lasted.
        time: Micros,
        /// The target or the resumed state. `None` if the region finishes.
        target: Option<StateIndex>,
    },
    /// A state was entered or resumed.
    Activated(StateIndex),
    /// A state was exited or suspended.
    Deactivated(StateIndex),
    /// The current transition starts a fade of a property or, with `None`, switches it at once.
    FadeChanged(PropertyIndex, Option<FadeIndex>),
    /// The current transition changes the held value of a property.
    Held(PropertyIndex),
    /// A command's `set` or `add` gave NaN or an infinity, and changed nothing.
    NotFinite(InputIndex),
    /// A trigger turned false.
    TriggerDropped {
        /// The trigger.
        input: InputIndex,
        /// Whether a transition used it. Otherwise its time ran out.
        used: bool,
    },
    /// A chain overflowed. Its queue is now empty.
    Overflow,
}
