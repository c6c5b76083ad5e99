//! The warnings of `kinestate check`: mistakes in a machine that loads.

mod animation;
mod behaviour;
mod rows;
mod unused;

use kinestate::Chart;
use kinestate_compiler::text::quote;
use kinestate_compiler::{Code, Diagnostic, Origins, Place, Reporter};
use kinestate_core::tables::{Id, RowId, StateId};

use crate::analysis::Model;
use kinestate_scenario::explain::Explainer;

/// The machine's warnings in file order, without those that it allows, and then its timelines'.
pub fn warnings(chart: &Chart) -> Vec<Diagnostic> {
    let compiled = chart.compiled();
    let mut checker = Checker {
        model: &Model::new(compiled),
        origins: &compiled.origins,
        report: Reporter::new(compiled.source.clone()),
    };
    checker.check_states();
    checker.check_names();
    checker.check_rows();
    checker.check_animation();
    checker.check_behaviour();
    checker.report.adopt(chart.warnings().iter().cloned());
    checker.report.finish()
}

struct Checker<'m> {
    model: &'m Model<'m>,
    origins: &'m Origins,
    report: Reporter,
}

impl Checker<'_> {
    /// Reports a cause with its fix, unless it is allowed at `place`.
    fn warn(
        &mut self,
        code: Code,
        place: Place,
        cause: String,
        fix: impl Into<String>,
    ) -> Option<&mut Diagnostic> {
        (!self.origins.allows(code, place))
            .then(|| self.report.warning(code, place, cause).help(fix))
    }

    fn state(&self, state: StateId) -> String {
        quote(self.model.compiled.names.states.name(state.index()))
    }

    fn row(&self, row: RowId) -> String {
        quote(&Explainer(self.model.compiled).row(row))
    }

    fn place(&self, row: RowId) -> Place {
        self.model.origin(row).place
    }
}
