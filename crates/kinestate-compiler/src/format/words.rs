//! The fixed words of the file formats. They are read in any letter case.

pub use kinestate_core::tables::{ANY, DONE, EXIT, POP};
use kinestate_core::tables::{
    Arithmetic, BlendMode, History, Interpolation, PropertyKind, WrapMode,
};
use kinestate_core::{Easing, Outcome, Pointer};

use crate::document::{DeclaredType, ListenerAction, StateType};

/// An editor's entry node, which is ignored.
pub const ENTRY: &str = "__entry__";

/// The `offset` of a transition that keeps the progress of the state that it leaves.
pub const SYNC: &str = "sync";

/// The spellings of one kind of thing.
#[derive(Clone, Copy, Debug)]
pub struct Words<T: 'static> {
    /// What messages call the kind.
    pub kind: &'static str,
    /// Each word with its meaning.
    pub list: &'static [(&'static str, T)],
}

impl<T: Copy + PartialEq> Words<T> {
    /// What `word` means.
    pub fn meaning(&self, word: &str) -> Option<T> {
        let word = word.trim();
        self.list
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(word))
            .map(|&(_, meaning)| meaning)
    }

    /// The word for `meaning`.
    pub fn word(&self, meaning: T) -> &'static str {
        self.list.iter().find(|(_, known)| *known == meaning).map_or("", |(word, _)| word)
    }

    /// Every word.
    pub fn all(&self) -> impl Iterator<Item = &'static str> + use<T> {
        self.list.iter().map(|(word, _)| *word)
    }
}

/// The words for a bool.
pub const BOOLS: Words<bool> = Words { kind: "bool", list: &[("true", true), ("false", false)] };

/// An input's `type`.
pub const INPUT_TYPES: Words<DeclaredType> = Words {
    kind: "input type",
    list: &[
        ("bool", DeclaredType::Bool),
        ("number", DeclaredType::Number),
        ("trigger", DeclaredType::Trigger),
        ("enum", DeclaredType::Enum),
    ],
};

/// A listener's `event`.
pub const POINTER_EVENTS: Words<Pointer> = Words {
    kind: "pointer event",
    list: &[
        ("pointerEnter", Pointer::Enter),
        ("pointerExit", Pointer::Exit),
        ("pointerDown", Pointer::Down),
        ("pointerUp", Pointer::Up),
    ],
};

/// What follows `pointer` in a scenario.
pub const POINTER_MOVES: Words<Pointer> = Words {
    kind: "pointer event",
    list: &[
        ("enter", Pointer::Enter),
        ("exit", Pointer::Exit),
        ("down", Pointer::Down),
        ("up", Pointer::Up),
    ],
};

/// A listener's `action`.
pub const LISTENER_ACTIONS: Words<ListenerAction> = Words {
    kind: "listener action",
    list: &[
        ("set", ListenerAction::Set),
        ("reset", ListenerAction::Reset),
        ("toggle", ListenerAction::Toggle),
    ],
};

/// A state's `type`.
pub const STATE_TYPES: Words<StateType> = Words {
    kind: "state type",
    list: &[
        ("standard", StateType::Standard),
        ("blend1d", StateType::Blend1d),
        ("blend2d", StateType::Blend2d),
        ("blendDirect", StateType::BlendDirect),
    ],
};

/// A `blendMode`.
pub const BLEND_MODES: Words<BlendMode> = Words {
    kind: "blend mode",
    list: &[
        ("smooth", BlendMode::Smooth),
        ("directional", BlendMode::Directional),
        ("nearest", BlendMode::Nearest),
    ],
};

/// A `timelineWrapMode`.
pub const WRAP_MODES: Words<WrapMode> = Words {
    kind: "wrap mode",
    list: &[("once", WrapMode::Once), ("loop", WrapMode::Loop), ("pingpong", WrapMode::PingPong)],
};

/// A value of `propertyKinds`.
pub const PROPERTY_KINDS: Words<PropertyKind> = Words {
    kind: "property kind",
    list: &[
        ("step", PropertyKind::Step),
        ("degrees", PropertyKind::Degrees),
        ("radians", PropertyKind::Radians),
    ],
};

/// A condition's `comparator`.
pub const COMPARATORS: Words<Arithmetic> = Words {
    kind: "comparator",
    list: &[
        ("eq", Arithmetic::Equal),
        ("neq", Arithmetic::NotEqual),
        ("gt", Arithmetic::Greater),
        ("lt", Arithmetic::Less),
        ("gte", Arithmetic::GreaterOrEqual),
        ("lte", Arithmetic::LessOrEqual),
    ],
};

/// The operators on numbers, longer spellings first.
pub const OPERATORS: Words<Arithmetic> = Words {
    kind: "operator",
    list: &[
        ("==", Arithmetic::Equal),
        ("!=", Arithmetic::NotEqual),
        (">=", Arithmetic::GreaterOrEqual),
        ("<=", Arithmetic::LessOrEqual),
        (">", Arithmetic::Greater),
        ("<", Arithmetic::Less),
        ("+", Arithmetic::Add),
        ("-", Arithmetic::Subtract),
        ("*", Arithmetic::Multiply),
        ("/", Arithmetic::Divide),
    ],
};

/// A transition's `history`.
pub const HISTORIES: Words<History> = Words {
    kind: "kind of history",
    list: &[("shallow", History::Shallow), ("deep", History::Deep)],
};

/// A transition's `easing`.
pub const EASINGS: Words<Easing> = Words {
    kind: "easing",
    list: &[
        ("linear", Easing::Linear),
        ("easeInQuad", Easing::InQuad),
        ("easeOutQuad", Easing::OutQuad),
        ("easeInOutQuad", Easing::InOutQuad),
        ("easeInCubic", Easing::InCubic),
        ("easeOutCubic", Easing::OutCubic),
        ("easeInOutCubic", Easing::InOutCubic),
        ("easeInBack", Easing::InBack),
        ("easeOutBack", Easing::OutBack),
        ("easeInOutBack", Easing::InOutBack),
        ("easeInElastic", Easing::InElastic),
        ("easeOutElastic", Easing::OutElastic),
        ("easeInOutElastic", Easing::InOutElastic),
        ("easeOutBounce", Easing::OutBounce),
    ],
};

/// A keyframe's `interpolation`.
pub const INTERPOLATIONS: Words<Interpolation> = Words {
    kind: "interpolation",
    list: &[
        ("hermite", Interpolation::Hermite),
        ("linear", Interpolation::Linear),
        ("step", Interpolation::Step),
        ("easeIn", Interpolation::EaseIn),
        ("easeOut", Interpolation::EaseOut),
        ("easeInOut", Interpolation::EaseInOut),
    ],
};

/// What follows `expect outcome`.
pub const OUTCOMES: Words<Outcome> = {
    const fn spelled(outcome: Outcome) -> (&'static str, Outcome) {
        (outcome.as_str(), outcome)
    }
    Words {
        kind: "outcome",
        list: &[
            spelled(Outcome::Taken),
            spelled(Outcome::ConditionDenied),
            spelled(Outcome::NotInTable),
            spelled(Outcome::Unchanged),
            spelled(Outcome::Refused),
        ],
    }
};
