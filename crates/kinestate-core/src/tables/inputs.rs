//! Inputs, and the listeners that write them.

use super::ids::*;
use crate::time::Micros;

/// An input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InputDef {
    /// Its type.
    pub kind: InputKind,
    /// Its index among the numbers and enums, or among the bools and triggers.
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
    /// An enum. It is stored, compared and blended as a number: the position of its value.
    Enum {
        /// The position of its default.
        default: u16,
        /// How many values it has.
        len: u16,
    },
}

/// How long a trigger stays true past its first update pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Buffer {
    /// How long after firing it stays true.
    pub time: Micros,
    /// Its index among the buffered triggers.
    pub cell: u32,
}

/// The `smoothing` of a number input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Smoothing {
    /// The input.
    pub input: InputIndex,
    /// How long the smoothed value takes to reach a new one.
    pub time: Micros,
    /// The `period` after which its values repeat: above zero.
    pub period: Option<f32>,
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
    /// Sets a number or an enum.
    Number(f32),
    /// Flips a bool or trigger.
    Toggle,
}
