//! What a save holds. With `serde` these types are version 1 of its format, so they never change.

use std::collections::BTreeMap;

use crate::Value;

/// A struct whose fields after the `;` are left out of the text while they have their default.
macro_rules! sparse {
    ($($(#[$doc:meta])* $name:ident { $($(#[$a:meta])* $field:ident: $type:ty),*; $($(#[$b:meta])* $optional:ident: $rest:ty),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(deny_unknown_fields, rename_all = "camelCase"))]
        pub(super) struct $name {
            $($(#[$a])* pub(super) $field: $type,)*
            $(
                $(#[$b])*
                #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "is_default"))]
                pub(super) $optional: $rest,
            )*
        }
    )*};
}

#[cfg(feature = "serde")]
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

sparse! {
    Contents {
        running: bool;
        machine: Option<String>,
        overflows: u8,
        /// By path: those that are under way or remember something.
        regions: BTreeMap<String, Region>,
        inputs: BTreeMap<String, Input>,
        properties: BTreeMap<String, Property>,
        scenario: Option<Scenario>,
    }

    /// With an owner that is active or suspended, and no state of its own that is, it has finished.
    Region {
        ;
        owner: Option<String>,
        /// Bottom first.
        suspended: Vec<Occupant>,
        active: Option<Occupant>,
        previous: Option<String>,
        history: Option<String>,
    }

    Occupant { state: String, micros: u64; phase: u32 }

    Property {
        ;
        held: Option<Scalar>,
        /// What a machine that is not running goes on showing.
        frozen: Option<Scalar>,
        fade: Option<Fade>,
    }

    /// A trigger that is true.
    Fired { micros: u64, had_pass: bool; }

    Fade { from: f32, micros: u64, duration_micros: u64, easing: String; }

    /// What a scenario keeps beside its instance.
    Scenario { micros: u64; held: BTreeMap<String, Scalar> }
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields, rename_all = "camelCase"))]
pub(super) enum Input {
    Bool(bool),
    Number(f32),
    /// A trigger that is false.
    Idle,
    Fired(Fired),
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields, rename_all = "camelCase"))]
pub(super) enum Scalar {
    Bool(bool),
    Number(f32),
    Text(String),
}

impl Region {
    pub(super) fn occupants(&self) -> impl Iterator<Item = &Occupant> {
        self.suspended.iter().chain(&self.active)
    }
}

impl Scalar {
    pub(super) fn borrowed(&self) -> Value<'_> {
        match self {
            Self::Bool(flag) => Value::Bool(*flag),
            Self::Number(number) => Value::Number(*number),
            Self::Text(text) => Value::Text(text),
        }
    }
}

impl From<Value<'_>> for Scalar {
    fn from(value: Value<'_>) -> Self {
        match value {
            Value::Bool(flag) => Self::Bool(flag),
            Value::Number(number) => Self::Number(number),
            Value::Text(text) => Self::Text(text.into()),
        }
    }
}
