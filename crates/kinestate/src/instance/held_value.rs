//! The types that a loaded instance accepts as held values.

use std::sync::Arc;

use crate::held::Supplied;

/// A held value: an `f32`, a `bool`, a `&'static str` or an `Arc<str>`.
///
/// An instance shares the string and does not copy it, so holding one does not allocate.
#[derive(Clone, Debug)]
pub struct Held(pub(crate) Supplied<HeldText>);

#[derive(Clone, Debug)]
pub(crate) enum HeldText {
    Static(&'static str),
    Shared(Arc<str>),
}

impl AsRef<str> for HeldText {
    fn as_ref(&self) -> &str {
        match self {
            Self::Static(text) => text,
            Self::Shared(text) => text,
        }
    }
}

impl From<f32> for Held {
    fn from(number: f32) -> Self {
        Self(Supplied::Number(number))
    }
}

impl From<bool> for Held {
    fn from(flag: bool) -> Self {
        Self(Supplied::Bool(flag))
    }
}

impl From<&'static str> for Held {
    fn from(text: &'static str) -> Self {
        Self(Supplied::Text(HeldText::Static(text)))
    }
}

impl From<Arc<str>> for Held {
    fn from(text: Arc<str>) -> Self {
        Self(Supplied::Text(HeldText::Shared(text)))
    }
}
