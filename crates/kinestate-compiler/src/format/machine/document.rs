//! A parsed machine file: names instead of ids, each with its place.
//!
//! The fields mirror the file's keys. A value that could not be read has been reported, and is
//! `None` or left out here, so that the rest can still be checked.

#![expect(missing_docs, reason = "the fields are the file's keys, which docs/format.md describes")]

use kinestate_core::tables::{Arithmetic, History};
use kinestate_core::time::Micros;
use kinestate_core::{Easing, Pointer};

use crate::json::decimal::Decimal;
use crate::words::BOOLS;
use crate::{Place, Placed, PlacedText};

#[derive(Debug, Default)]
pub struct Document {
    pub name: Option<PlacedText>,
    pub inputs: Vec<InputDecl>,
    pub events: Option<Vec<PlacedText>>,
    pub listeners: Vec<ListenerDecl>,
    pub properties: Vec<PropertyDecl>,
    pub regions: Vec<RegionDecl>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclaredType {
    Bool,
    Number,
    Trigger,
}

#[derive(Debug)]
pub struct InputDecl {
    pub name: PlacedText,
    pub kind: Option<DeclaredType>,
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
pub struct ListenerDecl {
    pub event: Option<Pointer>,
    pub input: PlacedText,
    pub action: Option<Placed<ListenerAction>>,
    pub value: Option<Scalar>,
}

#[derive(Debug)]
pub struct PropertyDecl {
    pub name: PlacedText,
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
pub struct RegionDecl {
    /// Its name, if it is one of `layers`.
    pub layer: Option<PlacedText>,
    pub initial: Option<PlacedText>,
    pub states: Vec<StateDecl>,
    /// The transitions of its `__any__`.
    pub wildcards: Vec<TransitionDecl>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StateType {
    #[default]
    Standard,
    Blend1d,
    BlendDirect,
}

#[derive(Debug)]
pub struct StateDecl {
    pub name: PlacedText,
    pub transitions: Vec<TransitionDecl>,
    pub on_enter: Vec<PlacedText>,
    pub on_exit: Vec<PlacedText>,
    pub kind: StateType,
    pub blend_input: Option<PlacedText>,
    /// Its `blendStates`, or a standard state's own properties and timeline as one entry.
    pub entries: Vec<EntryDecl>,
    pub regions: Vec<RegionDecl>,
}

#[derive(Debug)]
pub struct EntryDecl {
    pub place: Place,
    pub properties: Vec<PropertyDecl>,
    pub timeline: Option<PlacedText>,
    pub looping: bool,
    /// `threshold` in a 1D blend, and `mixValue` in a direct one.
    pub amount: Option<f32>,
    pub mix_input: Option<PlacedText>,
}

#[derive(Debug)]
pub struct TransitionDecl {
    pub place: Place,
    pub target: Option<PlacedText>,
    pub event: Option<PlacedText>,
    pub conditions: Vec<Condition>,
    pub when: Option<PlacedText>,
    pub after: Option<Placed<Micros>>,
    pub before: Option<Placed<Micros>>,
    /// In parts of [`Test::WHOLE`](kinestate_core::tables::Test::WHOLE).
    pub exit_time: Option<Placed<u64>>,
    pub actions: Vec<PlacedText>,
    pub duration: Micros,
    pub easing: Easing,
    pub interrupt: bool,
    pub reenter: Option<bool>,
    pub history: Option<Placed<History>>,
    /// The place of `"push": true`.
    pub push: Option<Place>,
}

#[derive(Debug)]
pub struct Condition {
    pub place: Place,
    pub input: PlacedText,
    pub comparator: Option<Arithmetic>,
    pub value: Option<Scalar>,
}
