//! A machine as a person wrote it: names, not ids, each with its place.
//!
//! The fields mirror the file's keys. A value that could not be read has been reported, and is
//! `None` or left out here, so that the rest can still be checked.

#![expect(missing_docs, reason = "the fields are the file's keys, which docs/format.md describes")]

use kinestate_core::tables::{Arithmetic, History};
use kinestate_core::time::Micros;
use kinestate_core::{Easing, Pointer};

use crate::decimal::Decimal;
use crate::words::BOOLS;
use crate::{Place, Placed, Text};

#[derive(Debug, Default)]
pub struct Document {
    pub name: Option<Text>,
    pub inputs: Vec<Input>,
    pub events: Option<Vec<Text>>,
    pub listeners: Vec<Listener>,
    pub properties: Vec<Property>,
    pub regions: Vec<Region>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputType {
    Bool,
    Number,
    Trigger,
}

#[derive(Debug)]
pub struct Input {
    pub name: Text,
    pub kind: Option<InputType>,
    pub default: Option<Scalar>,
    pub buffer: Option<Placed<Micros>>,
}

/// A bool or a number, where the format takes either.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Bool(bool),
    Number(f32),
}

impl Scalar {
    pub fn to_number(self) -> f32 {
        match self {
            Self::Bool(flag) => u8::from(flag).into(),
            Self::Number(number) => number,
        }
    }

    pub fn to_bool(self) -> bool {
        self.to_number() != 0.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListenerAction {
    Set,
    Reset,
    Toggle,
}

#[derive(Debug)]
pub struct Listener {
    pub event: Option<Pointer>,
    pub input: Text,
    pub action: Option<Placed<ListenerAction>>,
    pub value: Option<Scalar>,
}

#[derive(Debug)]
pub struct Property {
    pub name: Text,
    pub value: Literal,
}

/// A property's value.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Number(f32),
    Bool(bool),
    Text(String),
}

impl From<Scalar> for Literal {
    fn from(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Bool(flag) => Self::Bool(flag),
            Scalar::Number(number) => Self::Number(number),
        }
    }
}

impl Literal {
    /// Its value as a number or a bool, even if that was written in quotes.
    pub fn unquoted(&self) -> Option<Scalar> {
        match self {
            Self::Number(number) => Some(Scalar::Number(*number)),
            Self::Bool(flag) => Some(Scalar::Bool(*flag)),
            Self::Text(text) => BOOLS
                .meaning(text)
                .map(Scalar::Bool)
                .or_else(|| Some(Scalar::Number(Decimal::parse(text)?.to_f32()))),
        }
    }
}

/// A region with at least one state. Idle layers are left out.
#[derive(Debug)]
pub struct Region {
    /// Its name, if it is one of `layers`.
    pub layer: Option<Text>,
    pub initial: Option<Text>,
    pub states: Vec<State>,
    /// The transitions of its `__any__`.
    pub wildcards: Vec<Transition>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StateType {
    #[default]
    Standard,
    Blend1d,
    BlendDirect,
}

#[derive(Debug)]
pub struct State {
    pub name: Text,
    pub transitions: Vec<Transition>,
    pub on_enter: Vec<Text>,
    pub on_exit: Vec<Text>,
    pub kind: StateType,
    pub blend_input: Option<Text>,
    /// Its `blendStates`, or a standard state's own properties and timeline as one entry.
    pub entries: Vec<Entry>,
    pub regions: Vec<Region>,
}

#[derive(Debug)]
pub struct Entry {
    pub place: Place,
    pub properties: Vec<Property>,
    pub timeline: Option<Text>,
    pub looping: bool,
    /// `threshold` in a 1D blend, and `mixValue` in a direct one.
    pub amount: Option<f32>,
    pub mix_input: Option<Text>,
}

#[derive(Debug)]
pub struct Transition {
    pub place: Place,
    pub target: Option<Text>,
    pub event: Option<Text>,
    pub conditions: Vec<Condition>,
    pub when: Option<Text>,
    pub after: Option<Placed<Micros>>,
    pub before: Option<Placed<Micros>>,
    /// In parts of [`Test::WHOLE`](kinestate_core::tables::Test::WHOLE).
    pub exit_time: Option<Placed<u64>>,
    pub actions: Vec<Text>,
    pub duration: Micros,
    pub easing: Easing,
    pub interrupt: bool,
    pub reenter: Option<bool>,
    pub history: Option<Placed<History>>,
    /// Where it says `"push": true`.
    pub push: Option<Place>,
}

#[derive(Debug)]
pub struct Condition {
    pub place: Place,
    pub input: Text,
    pub comparator: Option<Arithmetic>,
    pub value: Option<Scalar>,
}
