//! The states and transitions that no scenario has exercised.

use std::path::PathBuf;

use kinestate::Chart;
use kinestate::why::Describer;
use kinestate_compiler::Place;
use kinestate_compiler::scenario::LogKind;
use kinestate_core::tables::{StateIndex, TableIndex, TransitionIndex};
use kinestate_core::{Eligibility, TraceEvent};

use crate::play::{JournalEntry, SessionEvent};

/// What the scenarios of one machine have done.
#[derive(Debug)]
pub struct Coverage {
    chart: Chart,
    entered: Vec<bool>,
    taken: Vec<bool>,
}

/// A state that was never entered, or a transition that was never taken.
#[derive(Debug, PartialEq, Eq)]
pub struct CoverageGap {
    /// The machine's file, or the included one that has it.
    pub file: PathBuf,
    /// Its line, from 1.
    pub line: usize,
    /// Its column, from 1.
    pub column: usize,
    /// What it is: `state idle`, or `transition idle → run  when speed > 3`.
    pub what: String,
}

impl Coverage {
    /// Nothing has been played on `chart` yet.
    pub fn new(chart: &Chart) -> Self {
        let tables = &chart.compiled().tables;
        Self {
            chart: chart.clone(),
            entered: vec![false; tables.states.len()],
            taken: vec![false; tables.transitions.len()],
        }
    }

    /// The machine.
    pub fn chart(&self) -> &Chart {
        &self.chart
    }

    /// Records what a session on the same machine did.
    pub fn watch(&mut self, session_event: SessionEvent<'_>) {
        let SessionEvent::Called { entries, .. } = session_event else { return };
        for (index, entry) in entries.iter().enumerate() {
            match *entry {
                JournalEntry::Log(entry) if entry.kind == LogKind::Enter => {
                    self.entered[entry.index as usize] = true
                }
                JournalEntry::Trace(TraceEvent::Asked {
                    transition,
                    eligibility: Eligibility::Enabled,
                    ..
                }) => {
                    self.taken[transition.index()] |= entries.get(index + 1)
                        != Some(&JournalEntry::Trace(TraceEvent::Dropped(transition)));
                }
                _ => {}
            }
        }
    }

    /// How many states were entered, and how many there are.
    pub fn states(&self) -> (usize, usize) {
        share(&self.entered)
    }

    /// How many transitions were taken or ran their actions, and how many there are.
    pub fn transitions(&self) -> (usize, usize) {
        share(&self.taken)
    }

    /// What is left, in file order.
    pub fn gaps(&self) -> Vec<CoverageGap> {
        let compiled = self.chart.compiled();
        let (describe, origins) = (Describer::of(&self.chart), &compiled.origins);
        let gap = |place: Place, what| {
            let (source, line, column) = compiled.inclusions.line_and_column(place);
            (place.start, CoverageGap { file: source.path().into(), line, column, what })
        };
        let states = missing::<StateIndex>(&self.entered).map(|state| {
            gap(origins.states[state.index()], format!("state {}", describe.state(state)))
        });
        let transitions = missing::<TransitionIndex>(&self.taken).map(|transition| {
            gap(
                origins.transitions[transition.index()].place,
                format!(
                    "transition {}  {}",
                    describe.transition(transition),
                    describe.label(transition)
                ),
            )
        });
        let mut gaps: Vec<_> = states.chain(transitions).collect();
        gaps.sort_by_key(|&(start, _)| start);
        gaps.into_iter().map(|(_, gap)| gap).collect()
    }
}

fn share(done: &[bool]) -> (usize, usize) {
    (done.iter().filter(|&&done| done).count(), done.len())
}

fn missing<I: TableIndex>(done: &[bool]) -> impl Iterator<Item = I> {
    (0..done.len()).filter(|&index| !done[index]).map(I::new)
}
