//! What is worked out once for all the searches of a chart.

use kinestate_compiler::Owned;
use kinestate_core::tables::Tables;

use super::times::Deadlines;
use super::values::InputCandidates;
use crate::analysis::Analysis;

/// A chart to run, with the input values and times that are worth trying on it.
pub(crate) struct SearchSpace<'a> {
    pub(crate) analysis: &'a Analysis<'a>,
    /// The chart without its properties, which no transition depends on.
    pub(crate) logic: Tables<Owned>,
    pub(super) values: InputCandidates<'a>,
    pub(super) deadlines: Deadlines<'a>,
}

impl<'a> SearchSpace<'a> {
    pub(crate) fn new(analysis: &'a Analysis<'a>) -> Self {
        let (values, deadlines) = (InputCandidates::new(analysis), Deadlines::new(analysis));
        Self { analysis, logic: analysis.compiled.logic(), values, deadlines }
    }
}
