//! Rolling an instance back, and moving it to an edited chart.

use kinestate_core::tables::TableIndex;

use super::Instance;
use super::host::Host;
use crate::chart::Chart;
use crate::save::{RestoreReport, done_transitions};
use crate::{Dropped, Save, held};

/// A copy of a whole [`Instance`], to roll back to.
///
/// ```
/// use std::time::Duration;
/// use kinestate::{Chart, Instance};
///
/// let chart: Chart = r#"{"states": {"lit": {"transitions": [{"after": "1s", "target": "out"}]}, "out": {}}}"#.parse()?;
/// let mut fuse = Instance::new(&chart);
/// fuse.start(&mut ());
/// let mut snapshot = fuse.snapshot();
///
/// fuse.update(Duration::from_millis(400), &mut ());
/// fuse.snapshot_into(&mut snapshot);
/// fuse.update(Duration::from_secs(1), &mut ());
/// fuse.restore(&snapshot);
/// assert_eq!(fuse.time_in("lit")?, Some(Duration::from_millis(400)));
/// assert_eq!(fuse.checksum(), snapshot.checksum());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Snapshot(Instance);

impl Snapshot {
    /// The [checksum](Instance::checksum) that the instance had.
    pub fn checksum(&self) -> u64 {
        self.0.checksum()
    }
}

impl Instance {
    /// A new snapshot. This allocates it; [`snapshot_into`](Self::snapshot_into) does not.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.clone())
    }

    /// Overwrites `snapshot`. If that is of the same chart, nothing is allocated.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        snapshot.0.clone_from(self);
    }

    /// Goes back to `snapshot`. No hook runs, nothing is allocated, and [`changed`](Self::changed)
    /// gives every value again.
    ///
    /// A snapshot from another chart, such as before a [`reload`](Self::reload), is mapped by name
    /// like a [`Save`], which does allocate. To get a report of what that drops, restore the snapshot
    /// into an instance of its own chart and reload that.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        if self.chart.is(&snapshot.0.chart) {
            self.clone_from(&snapshot.0);
            self.forget_reported();
        } else {
            Save::of(&snapshot.0).restore(self);
        }
    }

    /// A hash of everything in a snapshot, for detecting a desync. It is the same on every platform.
    pub fn checksum(&self) -> u64 {
        held::checksum(self.machine(), |place| self.texts[place].as_ref())
    }

    /// Moves to an edited chart, as [restoring a save](Save::restore) would, and reports what the
    /// edit has changed. Ids that were looked up in the old chart keep standing for their names.
    pub fn reload(&mut self, chart: &Chart) -> Vec<Dropped> {
        self.move_to(chart).dropped
    }

    /// As [`reload`](Self::reload), and then catches up with the edit as [`Save::restore_with`] does.
    ///
    /// ```
    /// use kinestate::{Chart, Instance};
    ///
    /// let intro = r#""states": {"logo": {"transitions": [{"event": "SKIP", "target": "__exit__"}]}}"#;
    /// let chart: Chart = format!(r#"{{"states": {{"intro": {{{intro}}}}}}}"#).parse()?;
    /// let mut game = Instance::new(&chart);
    /// game.start(&mut ());
    /// game.send("SKIP", &mut ())?;
    ///
    /// let done = r#""transitions": [{"event": "__done__", "target": "menu"}]"#;
    /// let edited: Chart = format!(r#"{{"states": {{"intro": {{{intro}, {done}}}, "menu": {{}}}}}}"#).parse()?;
    /// game.reload_with(&edited, &mut ());
    /// assert!(game.is_active("menu")?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn reload_with(&mut self, chart: &Chart, host: &mut (impl Host + ?Sized)) -> Vec<Dropped> {
        self.move_to(chart).catch_up(self, host)
    }

    /// As [`reload`](Self::reload), and leaves it to the caller to catch up.
    #[doc(hidden)]
    pub fn move_to(&mut self, chart: &Chart) -> RestoreReport {
        let old = std::mem::replace(self, Self::new(chart));
        let lacked_done = |path: &str| {
            let state = old.chart.compiled().names.states.find(path).map(TableIndex::new);
            state.is_some_and(|state| done_transitions(old.chart.tables(), state).next().is_none())
        };
        Save::of(&old).restore_with_report(self, &lacked_done)
    }
}
