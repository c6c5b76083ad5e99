//! An instance's state in a form that does not depend on the layout, for checksums and saves.

use core::ops::Deref;

use crate::tables::{
    FadeIndex, InputIndex, InputKind, PropertyIndex, RawValue, RegionIndex, StateIndex, TableIndex,
    TableSource,
};
use crate::time::Micros;
use crate::{RawMachine, Store};

/// A state that is active or suspended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StackEntry {
    /// The state.
    pub state: StateIndex,
    /// Its time in state.
    pub time: Micros,
    /// The phase of its timelines if it is a 1D or 2D blend, in billionths of a lap.
    pub phase: u32,
    /// Its play position, if it has a timing and no phase.
    pub position: Micros,
    /// Whether it plays backwards.
    pub backwards: bool,
    /// Whether all its time was carried, with no update since.
    pub carried: bool,
}

impl StackEntry {
    /// `state`, with all its clocks at zero.
    pub const fn new(state: StateIndex) -> Self {
        Self { state, time: 0, phase: 0, position: 0, backwards: false, carried: false }
    }
}

/// A state that plays: an active or suspended one, or an outgoing copy of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Playback {
    /// The state.
    pub state: StateIndex,
    /// How far it has played. [`Pose::playhead`](crate::tables::Pose::playhead) says in what unit.
    pub played: u64,
    /// Whether the speed that it read last was below zero.
    pub backwards: bool,
}

/// The value of an input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InputState {
    /// A bool.
    Bool(bool),
    /// A number.
    Number(f32),
    /// A trigger. `None` while it is false.
    Trigger(Option<FiredTrigger>),
    /// An enum, as the position of its value.
    Enum(u16),
}

/// A trigger that is true.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FiredTrigger {
    /// The time since it was fired, if it has a buffer.
    pub age: Micros,
    /// Whether an update pass has seen it, so that only its buffer keeps it true.
    pub had_pass: bool,
}

/// The stored state of a property.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PropertyState {
    /// Its held value.
    pub held: Option<RawValue>,
    /// The start value of its fade or, while the machine is not running, the value still shown.
    pub origin: Option<RawValue>,
    /// Its fade, and how long that has run.
    pub fade: Option<(FadeIndex, Micros)>,
}

impl<T: TableSource, P: Deref<Target: Store>> RawMachine<T, P> {
    /// The suspended states of `region`, bottom first, and then its active one.
    pub fn stack_entries(&self, region: RegionIndex) -> impl Iterator<Item = StackEntry> {
        self.slots(region).filter_map(|slot| self.slot(slot)).chain(self.active_entry(region))
    }

    /// The value of any input.
    pub fn input_state(&self, input: InputIndex) -> InputState {
        match self.tables().inputs[input.index()].kind {
            InputKind::Bool(_) => InputState::Bool(self.flag(input)),
            InputKind::Number(_) => InputState::Number(self.number(input)),
            InputKind::Trigger(_) => InputState::Trigger(self.fired(input)),
            InputKind::Enum { .. } => InputState::Enum(self.enum_value(input)),
        }
    }

    /// The stored state of `property`.
    pub fn property_state(&self, property: PropertyIndex) -> PropertyState {
        PropertyState {
            held: self.held(property),
            origin: self.origin(property),
            fade: self.fade(property),
        }
    }
}
