//! How large a diagram may be, so that laying it out stays quick.

use std::fmt;

/// The most states that are laid out.
pub const MAX_STATES: usize = 500;
/// The most transitions with a target that are laid out.
pub const MAX_TRANSITIONS: usize = 1_000;
/// The most rows of boxes that the edges may span, summed over the edges.
pub const MAX_SPAN: usize = 4_000;

/// Why a diagram would take too long to lay out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TooLarge {
    /// It has this many states, which is more than [`MAX_STATES`].
    States(usize),
    /// It has this many transitions, which is more than [`MAX_TRANSITIONS`].
    Transitions(usize),
    /// Its edges pass [`MAX_SPAN`].
    Tangled,
}

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::States(count) => {
                write!(f, "it has {count} states, and a picture is limited to {MAX_STATES}")
            }
            Self::Transitions(count) => {
                write!(
                    f,
                    "it has {count} transitions, and a picture is limited to {MAX_TRANSITIONS}"
                )
            }
            Self::Tangled => {
                write!(
                    f,
                    "its arrows span more rows of states than a picture's limit of {MAX_SPAN}"
                )
            }
        }
    }
}

impl std::error::Error for TooLarge {}
