//! The warnings of `kinestate check`: mistakes in a machine that loads.

mod animation;
mod behaviour;
mod cues;
mod kinds;
mod strings;
mod times;
mod transitions;
mod unused;

use kinestate::Chart;
use kinestate_compiler::text::quote;
use kinestate_compiler::{Code, Diagnostic, Origins, Place, Reporter};
use kinestate_core::tables::{PropertyIndex, StateIndex, TableIndex, TransitionIndex};
use kinestate_core::time::Micros;

use crate::analysis::Analysis;

/// A frame at 30 Hz, rounded up: a game that slow can step over anything shorter.
const SLOW_FRAME: Micros = 33_334;

/// How much of a timeline that frame plays at `speed`.
fn slow_frame_at(speed: f32) -> Micros {
    (SLOW_FRAME as f64 * f64::from(speed.abs())) as Micros
}

/// The machine's warnings in file order, then its timelines'. Those that `$allow` names are left out.
pub fn warnings(chart: &Chart) -> Vec<Diagnostic> {
    let compiled = chart.compiled();
    let mut checker = Checker {
        analysis: &Analysis::new(chart),
        origins: &compiled.origins,
        report: Reporter::with_inclusions(compiled.inclusions.clone()),
    };
    checker.check_states();
    checker.check_names();
    checker.check_transitions();
    checker.check_times();
    checker.check_animation();
    checker.check_cues();
    checker.check_kinds();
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
        (!self.analysis.compiled.allows(code, place))
            .then(|| self.report.warning(code, place, cause).help(fix))
    }

    fn state(&self, state: StateIndex) -> String {
        quote(self.analysis.compiled.names.states.name(state.index()))
    }

    fn transition(&self, transition: TransitionIndex) -> String {
        quote(&self.analysis.describe.transition(transition))
    }

    fn property(&self, property: PropertyIndex) -> String {
        quote(self.analysis.compiled.names.properties.name(property.index()))
    }

    fn place(&self, transition: TransitionIndex) -> Place {
        self.origins.transitions[transition.index()].place
    }
}
