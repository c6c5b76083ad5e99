//! The report of a restore.

use std::fmt;

use kinestate_compiler::text::quote;

/// A part of a save that could not be restored as it was, because the machine has been edited.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dropped {
    /// The state with this path was active or suspended. It is gone, or can no longer be where it
    /// was. If it was on top of its region, that region starts afresh.
    State(String),
    /// The state with this path was a region's history, and is gone.
    History(String),
    /// The input is gone or has another type, or it is an enum that has lost the value, or a trigger
    /// whose buffer no longer covers it.
    Input(String),
    /// The property is gone or has another type, so its held value was dropped.
    Held(String),
    /// The property was fading, but it is no longer a number, or no transition has that duration
    /// and easing now. It shows its goal.
    Fade(String),
    /// The region with this path is not in the save, so it starts afresh.
    NewRegion(String),
    /// The region with this path had finished, but has no `__exit__` now, so it starts afresh.
    Finished(String),
    /// The state with this path has finished, but its transition on `__done__` was never tested.
    /// [`Save::restore_with`](crate::Save::restore_with) sends that event if the state is active.
    Done(String),
    /// The state with this path is no longer a 1D or 2D blend of timelines, so its phase was dropped.
    Phase(String),
    /// The cooldown of the state with this path was running. It is gone, or is now shorter than what
    /// was left, and has been cut to that.
    Cooldown(String),
    /// The state with this path has a shorter timeline now, or no longer has a `speed` or an `offset`,
    /// so its play position has moved.
    Position(String),
    /// The input's smoothed value was on its way. It has less `smoothing` now, or none.
    Smoothing(String),
    /// The layer with this path was in a cross-fade. It no longer cross-fades, an outgoing state is
    /// gone, or no transition has that duration and easing now. Its current state stands alone.
    Crossfade(String),
}

impl fmt::Display for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let region = |path: &str| match path {
            "" => "the machine".to_owned(),
            _ => format!("the region {}", quote(path)),
        };
        match self {
            Self::State(path) => write!(f, "dropped the state {}", quote(path)),
            Self::History(path) => write!(f, "dropped the history of the state {}", quote(path)),
            Self::Input(name) => write!(f, "dropped the value of the input {}", quote(name)),
            Self::Held(path) => write!(f, "dropped the held value of {}", quote(path)),
            Self::Fade(path) => write!(f, "dropped the fade of {}", quote(path)),
            Self::Phase(path) => write!(f, "dropped the blend phase of {}", quote(path)),
            Self::Cooldown(path) => write!(f, "cut the cooldown of {} short", quote(path)),
            Self::Position(path) => write!(f, "moved the play position of {}", quote(path)),
            Self::Smoothing(name) => write!(f, "cut the smoothing of {} short", quote(name)),
            Self::Crossfade(path) => write!(f, "dropped the cross-fade of {}", region(path)),
            Self::NewRegion(path) => {
                write!(f, "{} starts afresh: it had no state before the edit", region(path))
            }
            Self::Finished(path) => {
                write!(f, "{} starts afresh: it had finished, and no longer can", region(path))
            }
            Self::Done(path) => {
                write!(f, "the state {} has finished, and had missed its `__done__`", quote(path))
            }
        }
    }
}
