//! The tables that decide which state is active.

use core::num::NonZeroU32;

use super::ids::*;
use crate::time::Micros;

/// The reserved state that holds a region's wildcard transitions.
pub const ANY: &str = "__any__";
/// The reserved target that finishes a region.
pub const EXIT: &str = "__exit__";
/// The reserved target that resumes a suspended state.
pub const POP: &str = "__pop__";
/// The reserved event that a state gets when all its regions have finished.
pub const DONE: &str = "__done__";

/// A path from the root as a chart's names have it: without its optional leading `/`.
#[inline]
pub fn without_root(path: &str) -> &str {
    path.strip_prefix('/').unwrap_or(path)
}

/// A set of states of which at most one is active.
#[derive(Clone, Copy, Debug)]
pub struct RegionDef {
    /// Its parent state. `None` for a region of the root.
    pub owner: Option<StateIndex>,
    /// How many ancestor states it has.
    pub depth: u8,
    /// The state that it enters by default.
    pub initial: StateIndex,
    /// The last state inside it, at any depth.
    pub last_inside: StateIndex,
    /// The transitions of its `__any__`.
    pub wildcards: TransitionList,
    /// Its stack slots for suspended states.
    pub slots: Span<ListIndex>,
}

/// A state.
#[derive(Clone, Copy, Debug)]
pub struct StateDef {
    /// The region that it belongs to.
    pub region: RegionIndex,
    /// The last state inside it, or itself.
    pub last_inside: StateIndex,
    /// The regions inside it.
    pub regions: Span<RegionIndex>,
    /// Its span of [`Tables::lineages`](super::Tables::lineages).
    pub lineage: Span<ListIndex>,
    /// Its own transitions.
    pub transitions: TransitionList,
    /// The events that it or a descendant has a transition on. Passes for other events skip it.
    pub handled_events: EventSet,
    /// `onEnter`.
    pub on_enter: Span<CommandIndex>,
    /// `onExit`.
    pub on_exit: Span<CommandIndex>,
}

/// A set of events that can give false positives: ids that are 64 apart share a bit.
#[derive(Clone, Copy, Debug)]
pub struct EventSet(pub u64);

impl EventSet {
    /// No events.
    pub const NONE: Self = Self(0);

    /// This set with `event` added.
    #[must_use]
    pub const fn with(self, event: EventIndex) -> Self {
        Self(self.0 | 1 << (event.0 % u64::BITS))
    }

    /// False only if `event` is not in it.
    #[inline(always)]
    pub const fn may_hold(self, event: EventIndex) -> bool {
        self.0 >> (event.0 % u64::BITS) & 1 != 0
    }
}

/// The transitions of a state or an `__any__`, each kind in file order.
#[derive(Clone, Copy, Debug)]
pub struct TransitionList {
    /// Those tested before the active state's own regions.
    pub interrupts: Span<TransitionIndex>,
    /// Those tested after them.
    pub plain: Span<TransitionIndex>,
}

impl TransitionList {
    /// No transitions.
    pub const NONE: Self = Self { interrupts: Span::EMPTY, plain: Span::EMPTY };

    /// The interrupts, then the others.
    pub fn ids(self) -> impl Iterator<Item = TransitionIndex> + Clone {
        self.interrupts.ids().chain(self.plain.ids())
    }
}

/// A transition.
#[derive(Clone, Copy, Debug)]
pub struct TransitionDef {
    /// Its event, or [`EventIndex::UPDATE`].
    pub event: EventIndex,
    /// What must hold, in the order tested.
    pub tests: Span<TestIndex>,
    /// The triggers that its tests name.
    pub triggers: Span<ListIndex>,
    /// Its `actions`.
    pub actions: Span<CommandIndex>,
    /// Where it goes.
    pub target: Target,
    /// Its fade or, in a cross-fading layer, its cross-fade. `None` if values switch at once.
    pub fade: Option<FadeIndex>,
    /// Whether it keeps the time left over past its `after` or `exitTime`.
    pub carries: bool,
    /// Whether it is in [`Tables::chances`](super::Tables::chances).
    pub has_chance: bool,
}

/// The most transitions with a `chance` that one source may have.
pub const MAX_CHANCES: usize = u64::BITS as usize;

/// The `chance` of a transition.
#[derive(Clone, Copy, Debug)]
pub struct Chance {
    /// The transition.
    pub transition: TransitionIndex,
    /// Its weight: above zero.
    pub weight: f32,
}

/// The `cooldown` of a state.
#[derive(Clone, Copy, Debug)]
pub struct Cooldown {
    /// The state.
    pub state: StateIndex,
    /// How long it lasts: above zero.
    pub time: Micros,
}

/// The owner of a transition. The engine does not need it, so it is kept outside the tables.
#[derive(Clone, Copy, Debug)]
pub struct TransitionSource {
    /// The region.
    pub region: RegionIndex,
    /// The source state. `None` for the region's `__any__`.
    pub state: Option<StateIndex>,
    /// The transition's index in its owner's `transitions` list.
    pub list_index: u16,
}

/// Where a transition goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Target {
    /// Nowhere: it only runs its actions.
    None,
    /// To a state.
    State(Route, Reenter),
    /// `__exit__`.
    Exit,
    /// `__pop__`.
    Pop,
}

/// How a transition reaches its target state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Route {
    /// The outermost state that is entered. Its region is the transition's.
    pub top: StateIndex,
    /// The target state: `top`, or a descendant of it.
    pub target: StateIndex,
    /// How the target's regions are entered.
    pub history: History,
    /// Whether the region's active state is suspended instead of exited.
    pub push: bool,
}

/// How many levels of the target's regions re-enter their last active state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum History {
    /// No history: regions enter their initial states.
    None,
    /// One level.
    Shallow,
    /// Every level.
    Deep,
}

/// Whether a transition may enter a target that is active already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reenter {
    /// It may.
    Always,
    /// It may not.
    Never,
    /// It may if its tests name a trigger that is true.
    IfTriggered,
}

/// One thing that must hold for a transition to be enabled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Test {
    /// The time in state is within a fixed limit.
    Time(Bound, Micros),
    /// The time in state is within a limit that an expression gives.
    DataTime(Bound, DataTime),
    /// `exitTime` is open. The fraction is fixed-point, with [`Test::WHOLE`] as 1.
    ExitTime(u64),
    /// A bool expression is true.
    Holds(Span<StepIndex>),
    /// This cooldown has run out, or its state is active.
    Cooled(CooldownIndex),
}

impl Test {
    /// An `exitTime` of 1.
    pub const WHOLE: u64 = 1_000_000_000_000_000_000;

    /// What it is about.
    pub fn subject(self) -> TestSubject {
        match self {
            Self::Time(..) | Self::DataTime(..) | Self::ExitTime(_) => TestSubject::Time,
            Self::Holds(_) => TestSubject::Condition,
            Self::Cooled(_) => TestSubject::Target,
        }
    }

    /// The fraction of a lap that it waits for, if it reads the play position.
    #[inline]
    pub fn exit_time(self) -> Option<u64> {
        match self {
            Self::ExitTime(fraction) => Some(fraction),
            Self::Time(..) | Self::DataTime(..) | Self::Holds(_) | Self::Cooled(_) => None,
        }
    }

    /// Whether time alone can make it fail once it has held.
    #[inline]
    pub fn may_close(self) -> bool {
        self.subject() == TestSubject::Time && !matches!(self, Self::Time(Bound::After, _))
    }
}

/// What a [`Test`] is about. A transition's tests come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestSubject {
    /// The time in the source state, or its play position.
    Time,
    /// An entry of `conditions`, or a part of `when`.
    Condition,
    /// Whether the target may be entered.
    Target,
}

/// How the time in state must compare with a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// It is at least the limit.
    After,
    /// This update took it from below the limit to at least the limit. A limit of zero always holds.
    Reaches,
    /// It is below the limit.
    Before,
}

/// A time that an expression gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DataTime {
    /// The expression.
    pub steps: Span<StepIndex>,
    /// The length of a frame in microseconds, if the expression counts frames and not seconds.
    pub frame: Option<NonZeroU32>,
}

impl DataTime {
    /// The time for a value of the expression: the nearest microsecond or whole frame, and at least 0.
    #[inline]
    pub fn micros(self, value: f32) -> Micros {
        // The cast saturates, and makes NaN zero.
        let nearest = |number: f64| (number + 0.5) as u64;
        match self.frame {
            Some(frame) => nearest(value.into()).saturating_mul(frame.get().into()),
            None => nearest(f64::from(value) * 1e6),
        }
    }
}
