//! Saves: an instance by its names, so that it outlives an edit of its machine.

mod capture;
mod contents;
#[cfg(feature = "serde")]
mod encoding;
mod fit;
#[cfg(feature = "serde")]
mod validate;

use std::fmt;

use contents::Contents;
#[cfg(feature = "serde")]
pub use encoding::SaveError;
use kinestate_compiler::text::quote;

use crate::{AnyMachine, Value};

/// An instance with all that it keeps, by names: states, times, history, the stack, inputs,
/// triggers, blend phases, held values and fades.
///
/// With the feature `serde` it prints as JSON, parses from it, and can be a field of a game's own
/// save. A `Save` that exists is whole and possible, so restoring one cannot fail.
///
/// ```
/// use std::time::Duration;
/// use kinestate::{Chart, Instance, Save};
///
/// let chart: Chart = r#"{"states": {"lit": {"transitions": [{"after": "1s", "target": "out"}]}, "out": {}}}"#.parse()?;
/// let mut fuse = Instance::new(&chart);
/// fuse.start(&mut ());
/// fuse.update(Duration::from_millis(400), &mut ());
/// let text = Save::of(&fuse).to_string();
///
/// let edited: Chart = r#"{"states": {"wet": {}, "lit": {}}}"#.parse()?;
/// let mut fuse = Instance::new(&edited);
/// let dropped = text.parse::<Save>()?.restore(&mut fuse);
/// assert!(dropped.is_empty());
/// assert_eq!(fuse.time_in("lit")?, Some(Duration::from_millis(400)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Save(Contents);

impl Save {
    /// The state of `machine` now.
    pub fn of(machine: &impl AnyMachine) -> Self {
        let (tables, names, store) = machine.__parts();
        Self(capture::capture(tables, names, store, &|place| machine.__text(place)))
    }

    /// Puts `machine` in the saved state, and says what it had no place for. No hook runs, and its
    /// `changed` gives every value again.
    ///
    /// What the save does not name is as in a new instance. A region whose active state is gone
    /// starts at its initial state.
    pub fn restore(&self, machine: &mut impl AnyMachine) -> Vec<Dropped> {
        let (tables, names, _) = machine.__parts();
        let fit::Fitted { store, texts, dropped } = fit::fit(&self.0, tables, names);
        machine.__overwrite(&store, &|place| texts[place].clone());
        dropped
    }

    /// It with a scenario's clock, and with the held values that only the scenario names.
    #[doc(hidden)]
    #[must_use]
    pub fn in_scenario<'a>(
        mut self,
        micros: u64,
        held: impl IntoIterator<Item = (&'a str, Value<'a>)>,
    ) -> Self {
        let held = held.into_iter().map(|(name, value)| (name.to_owned(), value.into())).collect();
        self.0.scenario = Some(contents::Scenario { micros, held });
        self
    }

    /// What [`in_scenario`](Self::in_scenario) was given.
    #[doc(hidden)]
    pub fn scenario(&self) -> (u64, impl Iterator<Item = (&str, Value<'_>)>) {
        let held = self.0.scenario.iter().flat_map(|scenario| &scenario.held);
        (
            self.0.scenario.as_ref().map_or(0, |scenario| scenario.micros),
            held.map(|(name, value)| (&**name, value.borrowed())),
        )
    }

    #[cfg(feature = "record")]
    pub(crate) fn of_parts<'t, L: kinestate_core::tables::Lists>(
        (tables, names, store): (
            &'t kinestate_core::tables::Tables<L>,
            &dyn crate::inspect::Names,
            &[u8],
        ),
        text: &dyn Fn(usize) -> &'t str,
    ) -> Self {
        Self(capture::capture(tables, names, store, text))
    }
}

/// Something of a save that an edited machine has no place for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dropped {
    /// The state with this path was active or suspended. It is gone, or can no longer lie where it did.
    State(String),
    /// The state with this path was a region's history, and is gone.
    History(String),
    /// The input is gone, or has another type.
    Input(String),
    /// The property is gone, or can no longer be a string, so its held value was dropped.
    Held(String),
    /// The property was fading, but no transition has that duration and easing now. It shows its goal.
    Fade(String),
}

impl fmt::Display for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, name) = match self {
            Self::State(path) => ("the state", path),
            Self::History(path) => ("the history of the state", path),
            Self::Input(name) => ("the value of the input", name),
            Self::Held(path) => ("the held value of", path),
            Self::Fade(path) => ("the fade of", path),
        };
        write!(f, "dropped {what} {}", quote(name))
    }
}
