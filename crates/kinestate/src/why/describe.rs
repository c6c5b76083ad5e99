//! Turning a chart's indices and the engine's trace into text that is safe to print.

use std::collections::HashSet;

use kinestate_compiler::Owned;
use kinestate_compiler::text::{self, printable};
use kinestate_compiler::words::EASINGS;
use kinestate_core::tables::{
    DONE, EventIndex, InputIndex, Operand, StateIndex, TableIndex, TableStorage, Tables, Test,
    TestIndex, TransitionIndex,
};
use kinestate_core::time::{self, Micros};
use kinestate_core::{Easing, Eligibility, ExitWindow};

use crate::Chart;
use crate::names::NameKind;
use crate::view::{ChartView, TransitionView};

/// Describes the items of one chart.
pub struct Describer<'c, L: TableStorage = Owned> {
    pub(super) tables: &'c Tables<L>,
    pub(super) chart: ChartView<'c>,
}

impl<'c> Describer<'c> {
    /// For a loaded chart.
    pub fn of(chart: &'c Chart) -> Self {
        Self { tables: chart.tables(), chart: chart.view() }
    }
}

impl<'c, L: TableStorage> Describer<'c, L> {
    /// An input's name, in quotes.
    pub fn quoted_input(&self, input: InputIndex) -> String {
        text::quote(self.chart.names.name(NameKind::Inputs, input.index()))
    }

    /// A state's path.
    pub fn state(&self, state: StateIndex) -> String {
        self.name(NameKind::States, state.index())
    }

    /// An input's name.
    pub fn input(&self, input: InputIndex) -> String {
        self.name(NameKind::Inputs, input.index())
    }

    /// An event's name.
    pub fn event(&self, event: EventIndex) -> String {
        if event == EventIndex::DONE {
            DONE.into()
        } else {
            self.name(NameKind::Events, event.index())
        }
    }

    /// The view of a transition.
    pub fn view(&self, id: TransitionIndex) -> TransitionView<'c> {
        TransitionView { chart: self.chart, id }
    }

    /// A transition's source and target: `idle → hover`.
    pub fn transition(&self, transition: TransitionIndex) -> String {
        printable(&self.view(transition).to_string()).into_owned()
    }

    /// What a transition waits for: `on HIT when hp <= 1`.
    pub fn label(&self, transition: TransitionIndex) -> String {
        printable(&self.view(transition).label().to_string()).into_owned()
    }

    /// A transition's fade, or `None` if properties switch at once.
    pub fn fade(&self, transition: TransitionIndex) -> Option<String> {
        let view = self.view(transition);
        let (duration, easing) = (Some(view.duration()).filter(|it| !it.is_zero())?, view.easing());
        let curve = if easing == Easing::Linear { "" } else { EASINGS.word(easing) };
        let fade = format!("fades over {} {curve}", text::time(time::delta(duration)));
        Some(fade.trim_end().to_owned())
    }

    /// Why a transition was not enabled. The arguments come from its trace events.
    pub fn refusal(
        &self,
        eligibility: Eligibility,
        (state, time): (StateIndex, Micros),
        reads: &[(Operand, u32)],
    ) -> String {
        let test = match eligibility {
            Eligibility::Failed(test) => test,
            Eligibility::Enabled => return "it is enabled".into(),
            Eligibility::AlreadyActive => {
                return "its target is active already, and it may not re-enter".into();
            }
            Eligibility::OnStack => {
                return "it pushes a state that is active or suspended already".into();
            }
            Eligibility::NothingToResume => return "nothing is suspended".into(),
        };
        let detail = match self.tables.tests[test.index()] {
            Test::After(after) | Test::Reaches(after) if time < after => {
                format!("{} to go", text::time(after - time))
            }
            Test::After(_) | Test::Reaches(_) => "an earlier update reached that time".into(),
            Test::Before(before) => format!("closed {} ago", text::time(time - before)),
            Test::ExitTime(fraction) => match self.tables.animation.exit_window(state, fraction) {
                ExitWindow::From(point) => {
                    format!("{} to go", text::time(point.saturating_sub(time)))
                }
                ExitWindow::EachLap { point, duration } => {
                    format!("{} to go", text::time(point.saturating_sub(time % duration)))
                }
                ExitWindow::Always | ExitWindow::Phase(_) => {
                    "the blend's phase is not there yet".into()
                }
            },
            Test::Holds(_) => {
                let read = self.read_by(test, reads).into_iter();
                let values: Vec<_> =
                    read.filter_map(|(operand, bits)| self.value(operand, bits)).collect();
                if values.is_empty() { "it never holds".into() } else { values.join(", ") }
            }
        };
        format!("{}: {detail}", printable(self.chart.names.test(test)))
    }

    /// The entries of a transition's `reads` that `test` uses, without duplicates.
    pub(super) fn read_by(&self, test: TestIndex, reads: &[(Operand, u32)]) -> Vec<(Operand, u32)> {
        let (mut own, mut seen) = (HashSet::new(), HashSet::new());
        self.tables.test_reads(self.tables.tests[test.index()], &mut |it| own.extend(it.operand()));
        reads.iter().copied().filter(|&read| own.contains(&read.0) && seen.insert(read)).collect()
    }

    fn name(&self, table: NameKind, index: usize) -> String {
        printable(self.chart.names.name(table, index)).into_owned()
    }

    fn value(&self, operand: Operand, bits: u32) -> Option<String> {
        Some(match operand {
            Operand::Flag(input) => format!("{} is {}", self.input(input), bits != 0),
            Operand::Number(input) => format!("{} is {}", self.input(input), f32::from_bits(bits)),
            Operand::Guard(guard) => {
                format!("{}() is {}", self.name(NameKind::Guards, guard.index()), bits != 0)
            }
            Operand::In(state) => {
                format!("{} is {}active", self.state(state), if bits == 0 { "not " } else { "" })
            }
            Operand::Constant(_) | Operand::Group(_) => return None,
        })
    }
}
