//! Saves. They refer to states, inputs and properties by name, so they survive edits of the machine.

mod capture;
mod contents;
mod dropped;
#[cfg(feature = "serde")]
mod encoding;
mod restore;
#[cfg(feature = "serde")]
mod validate;

#[cfg(feature = "crowd")]
pub(crate) use contents::Bits;
use contents::SavedInstance;
pub use dropped::Dropped;
#[cfg(feature = "serde")]
pub use encoding::SaveError;
#[cfg(all(feature = "crowd", feature = "serde"))]
pub(crate) use encoding::unreadable;
pub use restore::RestoreReport;
#[cfg(feature = "crowd")]
pub(crate) use restore::current_path;
pub(crate) use restore::done_transitions;

use crate::any::Hosted;
use crate::{AnyMachine, Value};

/// The whole state of an instance, by name: states, times, history, the stack, inputs,
/// triggers, cooldowns, the random number generator, play positions, smoothed values, held values,
/// fades and cross-fades.
///
/// With the feature `serde` it prints as JSON, parses from it, and can be a field of a game's own
/// save. A save is validated when it is read, so restoring one cannot fail.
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
pub struct Save(SavedInstance);

impl Save {
    #[cfg(feature = "crowd")]
    pub(crate) fn has_generator(&self) -> bool {
        self.0.generator.is_some()
    }

    /// The state of `machine` now.
    pub fn of(machine: &impl AnyMachine) -> Self {
        let (tables, names, store) = machine.__parts();
        Self(capture::capture(tables, names, store, &|place| machine.__text(place)))
    }

    /// Puts `machine` in the saved state, and reports what an edit of the machine has changed. No hook
    /// runs, and its `changed` gives every value again.
    ///
    /// Anything that the save does not name is as in a new instance. A region that is new, or whose active
    /// state is gone, starts afresh: it is put in its initial states without entering them.
    pub fn restore(&self, machine: &mut impl AnyMachine) -> Vec<Dropped> {
        self.restore_with_report(machine, &|_| false).dropped
    }

    /// As [`restore`](Self::restore), and then catches up with the edit. The active regions that
    /// start afresh are entered, with their hooks and `onEnter`, and each [missed](Dropped::Done)
    /// `__done__` is sent. If the report is empty, `host` is not called.
    ///
    /// ```
    /// use kinestate::{Chart, Dropped, Instance, Save};
    ///
    /// let chart: Chart = r#"{"layers": [{"name": "Body", "states": {"idle": {}}}]}"#.parse()?;
    /// let mut hero = Instance::new(&chart);
    /// hero.start(&mut ());
    /// let save = Save::of(&hero);
    ///
    /// let edited: Chart = r#"{"inputs": [{"name": "ammo", "type": "number"}], "layers": [
    ///     {"name": "Body", "states": {"idle": {}}},
    ///     {"name": "Gun", "states": {"loaded": {"onEnter": ["set ammo 6"]}}}
    /// ]}"#.parse()?;
    /// let mut hero = Instance::new(&edited);
    /// assert_eq!(save.restore_with(&mut hero, &mut ()), [Dropped::NewRegion("Gun".into())]);
    /// assert_eq!(hero.get("ammo"), Ok(6.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn restore_with<H: ?Sized>(
        &self,
        machine: &mut impl Hosted<H>,
        host: &mut H,
    ) -> Vec<Dropped> {
        self.restore_with_report(machine, &|_| false).catch_up(machine, host)
    }

    /// `lacked_done` is true for the path of a state that had no transition on `__done__` when saved.
    #[doc(hidden)]
    pub fn restore_with_report(
        &self,
        machine: &mut impl AnyMachine,
        lacked_done: &dyn Fn(&str) -> bool,
    ) -> RestoreReport {
        restore::restore(&self.0, machine, lacked_done)
    }

    /// Adds a scenario's clock, and the held values that only the scenario names.
    #[doc(hidden)]
    #[must_use]
    pub fn in_scenario<'a>(
        mut self,
        micros: u64,
        held: impl IntoIterator<Item = (&'a str, Value<'a>)>,
    ) -> Self {
        let held = held.into_iter().map(|(name, value)| (name.to_owned(), value.into())).collect();
        self.0.scenario = Some(contents::SavedScenario { micros, held });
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
    pub(crate) fn of_parts<'t, L: kinestate_core::tables::TableStorage>(
        (tables, names, store): (
            &'t kinestate_core::tables::Tables<L>,
            &dyn crate::names::ChartNames,
            &[u8],
        ),
        text: &dyn Fn(usize) -> &'t str,
    ) -> Self {
        Self(capture::capture(tables, names, store, text))
    }
}
