//! The warnings of `kinestate check`: mistakes in a machine that loads.

mod animation;
mod behaviour;
mod cues;
mod strings;
mod transitions;
mod unused;

use kinestate::Chart;
use kinestate_compiler::text::quote;
use kinestate_compiler::{Code, Diagnostic, Origins, Place, Reporter};
use kinestate_core::tables::{Id, PropertyId, RowId, StateId};
use kinestate_core::time::Micros;
use kinestate_scenario::explain::Explainer;

use crate::analysis::Analysis;

/// A frame at 30 Hz, rounded up: a game that slow can step over anything shorter.
const SLOW_FRAME: Micros = 33_334;

/// The machine's warnings in file order, then its timelines'. Those that `$allow` names are left out.
pub fn warnings(chart: &Chart) -> Vec<Diagnostic> {
    let compiled = chart.compiled();
    let mut checker = Checker {
        analysis: &Analysis::new(compiled),
        origins: &compiled.origins,
        report: Reporter::new(compiled.source.clone()),
    };
    checker.check_states();
    checker.check_names();
    checker.check_transitions();
    checker.check_animation();
    checker.check_cues();
    checker.check_strings();
    checker.check_behaviour();
    checker.report.adopt(chart.warnings().iter().cloned());
    checker.report.finish()
}

struct Checker<'m> {
    analysis: &'m Analysis<'m>,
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
        quote(self.analysis.compiled.names.states.name(state.index()))
    }

    fn transition(&self, transition: RowId) -> String {
        quote(&Explainer(self.analysis.compiled).row(transition))
    }

    fn property(&self, property: PropertyId) -> String {
        quote(self.analysis.compiled.names.properties.name(property.index()))
    }

    fn place(&self, transition: RowId) -> Place {
        self.analysis.origin(transition).place
    }
}
