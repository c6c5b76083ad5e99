//! What a save holds. With `serde` these types are its format, so they can only gain optional parts.

use std::collections::BTreeMap;

use crate::Value;

/// Declares structs whose fields after the `;` are not written while they have their default value.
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
    SavedInstance {
        running: bool;
        machine: Option<String>,
        overflows: u8,
        /// By path. A region is left out if its owner is not active or suspended and it has no history.
        regions: BTreeMap<String, SavedRegion>,
        inputs: BTreeMap<String, SavedInput>,
        properties: BTreeMap<String, SavedProperty>,
        scenario: Option<SavedScenario>,
        /// The microseconds left of each cooldown that is running, by its state's path.
        cooldowns: BTreeMap<String, u64>,
        generator: Option<Bits>,
        /// By input, each smoothed value that is not at rest on it.
        smoothing: BTreeMap<String, SavedSmoothing>,
        /// By layer.
        crossfades: BTreeMap<String, SavedCrossfade>,
    }

    /// A region has finished if its owner is active or suspended and none of its own states is.
    SavedRegion {
        ;
        owner: Option<String>,
        /// Bottom first.
        suspended: Vec<SavedState>,
        active: Option<SavedState>,
        previous: Option<String>,
        history: Option<String>,
    }

    /// An active, suspended or outgoing state.
    SavedState {
        state: String, micros: u64;
        phase: u32,
        carried: bool,
        /// The play position in microseconds, if that is kept apart from its time and is no phase.
        position: Option<u64>,
        backwards: bool,
    }

    SavedSmoothing { value: f32, target: f32, micros_left: u64; }

    SavedCrossfade { micros: u64, duration_micros: u64, easing: String, outgoing: Vec<SavedOutgoing>; }

    SavedOutgoing { weight: f32; playback: Option<SavedState> }

    SavedProperty {
        ;
        held: Option<SavedValue>,
        /// The value that is shown while the machine is stopped.
        frozen: Option<SavedValue>,
        fade: Option<SavedFade>,
    }

    /// A trigger that is true.
    SavedTrigger { micros: u64, had_pass: bool; }

    SavedFade { from: f32, micros: u64, duration_micros: u64, easing: String; }

    /// A scenario's clock, and its held values for properties that the machine does not name.
    SavedScenario { micros: u64; held: BTreeMap<String, SavedValue> }
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields, rename_all = "camelCase"))]
pub(super) enum SavedInput {
    Bool(bool),
    Number(f32),
    /// A trigger that is false.
    Idle,
    Fired(SavedTrigger),
    /// The name of an enum's value.
    Enum(String),
}

/// 64 bits, written in hexadecimal because a JSON number may lose the low ones.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(into = "String", try_from = "String"))]
pub(crate) struct Bits(pub(crate) u64);

impl From<Bits> for String {
    fn from(Bits(bits): Bits) -> Self {
        format!("{bits:016x}")
    }
}

impl TryFrom<String> for Bits {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        u64::from_str_radix(&text, 16).map(Self).map_err(|_| "expected 16 hexadecimal digits")
    }
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields, rename_all = "camelCase"))]
pub(super) enum SavedValue {
    Bool(bool),
    Number(f32),
    Text(String),
}

impl SavedRegion {
    /// The suspended states, bottom first, and then the active one.
    pub(super) fn states(&self) -> impl Iterator<Item = &SavedState> {
        self.suspended.iter().chain(&self.active)
    }
}

impl SavedState {
    /// The state at `path` with the time of this one, and nothing played.
    pub(super) fn with_time_only(&self, path: &str) -> Self {
        Self { state: path.into(), phase: 0, position: None, backwards: false, ..*self }
    }
}

impl SavedValue {
    pub(super) fn borrowed(&self) -> Value<'_> {
        match self {
            Self::Bool(flag) => Value::Bool(*flag),
            Self::Number(number) => Value::Number(*number),
            Self::Text(text) => Value::Text(text),
        }
    }
}

impl From<Value<'_>> for SavedValue {
    fn from(value: Value<'_>) -> Self {
        match value {
            Value::Bool(flag) => Self::Bool(flag),
            Value::Number(number) => Self::Number(number),
            Value::Text(text) => Self::Text(text.into()),
        }
    }
}
