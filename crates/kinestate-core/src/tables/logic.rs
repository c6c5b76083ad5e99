//! The tables that decide which state is active.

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
    /// Its fade. `None` if properties switch at once.
    pub fade: Option<FadeIndex>,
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
    /// The time in state is at least this.
    After(Micros),
    /// This update took the time in state from below this to at least this.
    Reaches(Micros),
    /// The time in state is below this.
    Before(Micros),
    /// `exitTime` is open. The fraction is fixed-point, with [`Test::WHOLE`] as 1.
    ExitTime(u64),
    /// A bool expression is true.
    Holds(Span<StepIndex>),
}

impl Test {
    /// An `exitTime` of 1.
    pub const WHOLE: u64 = 1_000_000_000_000_000_000;

    /// Whether it tests the time in its state or the play position. Otherwise it is a condition.
    pub fn reads_time(self) -> bool {
        match self {
            Self::After(_) | Self::Reaches(_) | Self::Before(_) | Self::ExitTime(_) => true,
            Self::Holds(_) => false,
        }
    }
}

/// One step of an expression: it combines the value so far with its operand.
///
/// A chain such as `a + b - c` is a flat list of steps, so only nesting uses the stack.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExpressionStep {
    /// How it combines them.
    pub operator: Operator,
    /// The right-hand side.
    pub operand: Operand,
}

/// What an [`ExpressionStep`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Operator {
    /// Loads the operand. It is always the first step.
    Load,
    /// `&&`. The operand is read only if needed.
    And,
    /// `||`. The operand is read only if needed.
    Or,
    /// `==` on bools. With `false` as the operand it is `!`.
    Same,
    /// `!=` on bools.
    Differs,
    /// Works on two numbers.
    Number(Arithmetic),
}

/// An operator on two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "these are Rust's operators")]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Arithmetic {
    /// Whether its result is a bool.
    pub fn compares(self) -> bool {
        match self {
            Self::Add | Self::Subtract | Self::Multiply | Self::Divide => false,
            Self::Equal
            | Self::NotEqual
            | Self::Less
            | Self::LessOrEqual
            | Self::Greater
            | Self::GreaterOrEqual => true,
        }
    }

    /// The result: 0 or 1 for a comparison, and otherwise the bits of an `f32`.
    #[inline(always)]
    pub fn apply(self, left: f32, right: f32) -> u32 {
        match self {
            Self::Add => (left + right).to_bits(),
            Self::Subtract => (left - right).to_bits(),
            Self::Multiply => (left * right).to_bits(),
            Self::Divide => (left / right).to_bits(),
            Self::Equal => u32::from(left == right),
            Self::NotEqual => u32::from(left != right),
            Self::Less => u32::from(left < right),
            Self::LessOrEqual => u32::from(left <= right),
            Self::Greater => u32::from(left > right),
            Self::GreaterOrEqual => u32::from(left >= right),
        }
    }
}

/// What an [`ExpressionStep`] reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// 0 or 1 for a bool, and otherwise the bits of an `f32`.
    Constant(u32),
    /// A bool or trigger input.
    Flag(InputIndex),
    /// A number input.
    Number(InputIndex),
    /// `in(STATE)`.
    In(StateIndex),
    /// `name()`.
    Guard(GuardIndex),
    /// A subexpression.
    Group(Span<StepIndex>),
}

/// An entry of `onEnter`, `onExit` or `actions`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    /// Writes a bool or trigger. `fire` writes true.
    SetFlag(InputIndex, Span<StepIndex>),
    /// Writes a number. `add` is an expression that starts with the input.
    SetNumber(InputIndex, Span<StepIndex>),
    /// `send`.
    Send(EventIndex),
    /// `request`.
    Request(StateIndex),
    /// `do`.
    Do(ActionIndex),
}

/// An input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InputDef {
    /// Its type.
    pub kind: InputKind,
    /// Its index among the numbers, or among the bools and triggers.
    pub cell: u32,
}

/// An input's type, with its default or buffer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InputKind {
    /// A bool, with its default.
    Bool(bool),
    /// A number, with its default.
    Number(f32),
    /// A trigger.
    Trigger(Option<Buffer>),
}

/// How long a trigger stays true past its first update pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Buffer {
    /// How long after firing it stays true.
    pub time: Micros,
    /// Its index among the buffered triggers.
    pub cell: u32,
}

/// What a pointer did, for a machine's listeners.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pointer {
    /// It moved onto the object: `pointerEnter`.
    Enter,
    /// It moved off the object: `pointerExit`.
    Exit,
    /// It was pressed: `pointerDown`.
    Down,
    /// It was released: `pointerUp`.
    Up,
}

/// What a pointer event does to an input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Listener {
    /// The event.
    pub pointer: Pointer,
    /// The input.
    pub input: InputIndex,
    /// What is written.
    pub write: ListenerEffect,
}

/// What a [`Listener`] writes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ListenerEffect {
    /// Sets a bool or trigger.
    Flag(bool),
    /// Sets a number.
    Number(f32),
    /// Flips a bool or trigger.
    Toggle,
}
