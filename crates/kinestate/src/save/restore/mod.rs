//! Builds an instance from a save, for a machine that may have been edited since.

mod done;
mod former;
mod playback;
mod regions;
mod values;

use std::sync::Arc;

pub(crate) use done::done_transitions;
#[cfg(feature = "crowd")]
pub(crate) use former::current_path;
use kinestate_core::tables::{RegionIndex, StateIndex, TableStorage, Tables};
use kinestate_core::{Call, Hooks, RawMachine};

use super::Dropped;
use super::contents::SavedInstance;
use crate::any::{Hosted, Inspect};
use crate::held;
use crate::names::ChartNames;

/// What a restore could not keep, and the work that it leaves because it runs no hook.
#[derive(Default)]
pub struct RestoreReport {
    /// What the game is told.
    pub dropped: Vec<Dropped>,
    /// The outermost active regions that start afresh, in entry order.
    fresh: Vec<RegionIndex>,
    /// The finished states that have missed their `__done__`.
    done: Vec<StateIndex>,
}

impl RestoreReport {
    /// Enters the regions that start afresh, and sends each missed `__done__`.
    pub(crate) fn catch_up<H: ?Sized>(
        self,
        machine: &mut impl Hosted<H>,
        host: &mut H,
    ) -> Vec<Dropped> {
        machine
            .__with_hooks(host, None, &mut |tables, store, hooks| self.run(tables, store, hooks));
        self.dropped
    }

    /// The same, for a host that drives the engine itself. The store must be as the restore left it.
    pub fn run<'t, L: TableStorage>(
        &self,
        tables: &'t Tables<L>,
        store: &mut [u8],
        hooks: &mut dyn Hooks<&'t Tables<L>, [u8]>,
    ) {
        if !self.fresh.is_empty() {
            Call::new(tables, store, hooks).start_regions(&self.fresh);
        }
        for &state in &self.done {
            Call::new(tables, store, hooks).send_done(state);
        }
    }
}

/// Puts `target` in the saved state. `lacked_done` is true for the path of a state that is known to
/// have had no transition on `__done__` when it was saved.
pub(super) fn restore(
    save: &SavedInstance,
    target: &mut impl Inspect,
    lacked_done: &dyn Fn(&str) -> bool,
) -> RestoreReport {
    let (tables, names, _) = target.__parts();
    let mut store = vec![0; tables.layout.size];
    let mut report = RestoreReport::default();
    let save = &*former::with_current_names(save, tables, names, &mut report.dropped);
    let mut restorer = Restorer {
        save,
        tables,
        names,
        machine: RawMachine::new(tables, &mut store[..]),
        texts: vec![Arc::from(""); held::places(tables.animation.text_properties.len())],
        report,
    };
    restorer.machine.reset();
    restorer.machine.put_status(save.running, save.overflows);
    restorer.machine.seed(save.generator.map_or(0, |generator| generator.0));
    restorer.restore_regions();
    restorer.restore_cooldowns();
    restorer.find_missed_done(lacked_done);
    restorer.restore_inputs();
    restorer.restore_smoothing();
    restorer.restore_crossfades();
    restorer.restore_properties();
    let Restorer { texts, report, .. } = restorer;
    target.__overwrite(&store, &|place| texts[place].clone());
    report
}

struct Restorer<'a, L: TableStorage> {
    save: &'a SavedInstance,
    tables: &'a Tables<L>,
    names: &'a dyn ChartNames,
    /// The instance that is being built.
    machine: RawMachine<&'a Tables<L>, &'a mut [u8]>,
    /// Its held strings that the chart lacks.
    texts: Vec<Arc<str>>,
    report: RestoreReport,
}
