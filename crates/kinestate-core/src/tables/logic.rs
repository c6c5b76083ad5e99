//! The entries that decide which state is active.

use super::ids::*;
use crate::Pointer;
use crate::time::Micros;

/// A set of states of which at most one is active.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    /// The state that it lies in, unless it is the root's.
    pub owner: Option<StateId>,
    /// How many states lie around it.
    pub depth: u8,
    /// The state that it enters by default.
    pub initial: StateId,
    /// The last of its states and all that lie inside them.
    pub last_inside: StateId,
    /// The rows of its `__any__`.
    pub wildcards: Rows,
    /// Its places for suspended states.
    pub slots: Span<ListId>,
}

/// A state.
#[derive(Clone, Copy, Debug)]
pub struct State {
    /// The region that it belongs to.
    pub region: RegionId,
    /// The last state inside it, or itself.
    pub last_inside: StateId,
    /// The regions inside it.
    pub regions: Span<RegionId>,
    /// Its run of [`Tables::lineages`](super::Tables::lineages).
    pub lineage: Span<ListId>,
    /// Its own rows.
    pub rows: Rows,
    /// The events that a row of it, or of anything inside it, is on.
    pub hears: EventSet,
    /// `onEnter`.
    pub on_enter: Span<CommandId>,
    /// `onExit`.
    pub on_exit: Span<CommandId>,
}

/// A set of events that may hold more than was put in: ids that are 64 apart share a bit.
#[derive(Clone, Copy, Debug)]
pub struct EventSet(pub u64);

impl EventSet {
    /// No events.
    pub const NONE: Self = Self(0);

    /// It with `event` too.
    #[must_use]
    pub const fn with(self, event: EventId) -> Self {
        Self(self.0 | 1 << (event.0 % u64::BITS))
    }

    /// False only if `event` is not in it.
    #[inline(always)]
    pub const fn may_hold(self, event: EventId) -> bool {
        self.0 >> (event.0 % u64::BITS) & 1 != 0
    }
}

/// The rows of a state or an `__any__`, each kind in file order.
#[derive(Clone, Copy, Debug)]
pub struct Rows {
    /// Those asked before the active state's own regions.
    pub interrupts: Span<RowId>,
    /// Those asked after them.
    pub plain: Span<RowId>,
}

impl Rows {
    /// No rows.
    pub const NONE: Self = Self { interrupts: Span::EMPTY, plain: Span::EMPTY };

    /// The interrupts, then the others.
    pub fn ids(self) -> impl Iterator<Item = RowId> + Clone {
        self.interrupts.ids().chain(self.plain.ids())
    }
}

/// A transition.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// Its event, or [`EventId::UPDATE`].
    pub event: EventId,
    /// What must hold, in the order tested.
    pub tests: Span<TestId>,
    /// The triggers that its tests name.
    pub triggers: Span<ListId>,
    /// Its `actions`.
    pub actions: Span<CommandId>,
    /// Where it goes.
    pub target: Target,
    /// How properties follow it, unless they switch at once.
    pub fade: Option<FadeId>,
}

/// Where a row goes.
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

/// The way to a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Route {
    /// The outermost state that is entered. Its region is the transition's.
    pub top: StateId,
    /// The state that is aimed at: `top`, or one inside it.
    pub target: StateId,
    /// How the target's regions are entered.
    pub history: History,
    /// Whether the region's active state is suspended in place of exited.
    pub push: bool,
}

/// How far down regions take the state that was last exited in them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum History {
    /// Not at all.
    None,
    /// One level.
    Shallow,
    /// All the way.
    Deep,
}

/// Whether a row may enter a target that is active already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reenter {
    /// It may.
    Always,
    /// It may not.
    Never,
    /// It may while it uses a trigger.
    IfTriggered,
}

/// One thing that must hold for a row to be enabled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Test {
    /// The state's time is at least this.
    After(Micros),
    /// This update took the state's time from below this to at least this.
    Reaches(Micros),
    /// The state's time is below this.
    Before(Micros),
    /// `exitTime` is open. The fraction is in parts of [`Test::WHOLE`].
    ExitTime(u64),
    /// A bool expression is true.
    Holds(Span<StepId>),
}

impl Test {
    /// An `exitTime` of 1.
    pub const WHOLE: u64 = 1_000_000_000_000_000_000;
}

/// One step of an expression: it combines the value so far with its operand.
///
/// A chain such as `a + b - c` is a flat run of steps, so only nesting takes stack.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// How it combines them.
    pub operator: Operator,
    /// The right-hand side.
    pub operand: Operand,
}

/// What a [`Step`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Operator {
    /// Takes the operand: the first step.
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

/// What a [`Step`] reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// 0 or 1 for a bool, and otherwise the bits of an `f32`.
    Constant(u32),
    /// A bool or trigger input.
    Flag(InputId),
    /// A number input.
    Number(InputId),
    /// `in(STATE)`.
    In(StateId),
    /// `name()`.
    Guard(GuardId),
    /// An expression of its own.
    Group(Span<StepId>),
}

/// An entry of `onEnter`, `onExit` or `actions`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    /// Writes a bool or trigger. `fire` writes true.
    SetFlag(InputId, Span<StepId>),
    /// Writes a number. `add` is an expression that starts with the input.
    SetNumber(InputId, Span<StepId>),
    /// `send`.
    Send(EventId),
    /// `request`.
    Request(StateId),
    /// `do`.
    Do(ActionId),
}

/// An input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Input {
    /// Its type.
    pub kind: InputKind,
    /// Its place among the numbers, or among the bools and triggers.
    pub cell: u32,
}

/// An input's type, with what belongs to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InputKind {
    /// A bool, with its default.
    Bool(bool),
    /// A number, with its default.
    Number(f32),
    /// A trigger.
    Trigger(Option<Buffer>),
}

/// How long a trigger outlasts its first pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Buffer {
    /// The time since it was fired up to which it stays true.
    pub time: Micros,
    /// Its place among the buffered triggers.
    pub cell: u32,
}

/// What a pointer event does to an input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Listener {
    /// The event.
    pub pointer: Pointer,
    /// The input.
    pub input: InputId,
    /// What is written.
    pub write: Write,
}

/// What a [`Listener`] writes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Write {
    /// This, to a bool or trigger.
    Flag(bool),
    /// This, to a number.
    Number(f32),
    /// The opposite of a bool or trigger.
    Toggle,
}
