//! Taking an instance back to an earlier moment, or over to an edited chart.

use kinestate_core::tables::Id;

use super::chart::Chart;
use super::instance::Instance;
use crate::{Dropped, Save, held};

/// The whole of an [`Instance`] at one moment, to roll back to.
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
    /// One from another chart, such as before a [`reload`](Self::reload), is mapped by names as a
    /// [`Save`] is, which does allocate.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        if self.chart.is(&snapshot.0.chart) {
            self.clone_from(&snapshot.0);
            self.writer().forget_all_reported();
        } else {
            Save::of(&snapshot.0).restore(self);
        }
    }

    /// A hash of all that a snapshot has, for finding a desync. It is the same on every platform.
    pub fn checksum(&self) -> u64 {
        let tables = self.chart.tables();
        self.machine()
            .checksum(|id| held::text(tables, |place| self.texts[place].as_ref(), id.index()))
    }

    /// Moves to an edited chart, as [restoring a save](Save::restore) would, and says what that had
    /// no place for. Ids that were looked up in the old chart keep standing for their names.
    pub fn reload(&mut self, chart: &Chart) -> Vec<Dropped> {
        let save = Save::of(self);
        *self = Self::new(chart);
        save.restore(self)
    }
}
