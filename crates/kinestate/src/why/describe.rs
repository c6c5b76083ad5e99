//! Turning a chart's indices and the engine's trace into text that is safe to print.

use std::collections::HashSet;

use kinestate_compiler::Owned;
use kinestate_compiler::text::{self, printable};
use kinestate_compiler::words::EASINGS;
use kinestate_core::tables::{
    Bound, DONE, EventIndex, InputIndex, InputKind, Operand, StateIndex, TableIndex, TableStorage,
    Tables, Test, TestIndex, TransitionIndex,
};
use kinestate_core::time::{self, Micros};
use kinestate_core::{Easing, Eligibility, EventFields, ExitWindow, LAP, Round, TraceEvent};

use crate::Chart;
use crate::names::{Members, NameKind};
use crate::view::{ChartView, TransitionView};

/// What the engine reported while it tested one transition.
#[derive(Default)]
pub struct Evidence {
    /// The round's event.
    event: Option<EventIndex>,
    reads: Vec<(Operand, u32)>,
    /// The last limit that an expression gave.
    limit: Micros,
    /// The state whose cooldown was running, and the time to go.
    cooling: Option<(StateIndex, Micros)>,
    /// How far the playhead that an `exitTime` read had travelled, and whether backwards.
    travelled: (u64, bool),
    is_complete: bool,
}

impl Evidence {
    /// Takes in a trace event. After an `Asked`, it holds what that transition's tests found.
    pub fn observe(&mut self, event: TraceEvent) {
        if self.is_complete {
            *self = Self { event: self.event, ..Self::default() };
        }
        match event {
            TraceEvent::Round(Round::Event(event)) => {
                *self = Self { event: Some(event), ..Self::default() }
            }
            TraceEvent::Round(_) => *self = Self::default(),
            TraceEvent::Read { operand, bits } => self.reads.push((operand, bits)),
            TraceEvent::DataTime { limit, .. } => self.limit = limit,
            TraceEvent::Travelled { distance, backwards } => self.travelled = (distance, backwards),
            TraceEvent::Cooling { state, left } => self.cooling = Some((state, left)),
            TraceEvent::Asked { .. } => self.is_complete = true,
            _ => {}
        }
    }
}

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

    /// The fields of `event` with their values, as in ` { damage: 3 }`. Empty if it has none.
    pub fn fields(&self, event: EventIndex, values: EventFields) -> String {
        let names = self.chart.names.members(Members::Fields(event)).enumerate();
        let each: Vec<_> = names
            .map(|(index, name)| format!("{}: {}", printable(name), values.get(index)))
            .collect();
        if each.is_empty() { String::new() } else { format!(" {{ {} }}", each.join(", ")) }
    }

    /// A transition's share of a draw whose chances add up to `total`: `3 of 10`.
    pub fn odds(&self, transition: TransitionIndex, total: f32) -> String {
        format!("{} of {total}", self.tables.chance_of(transition).unwrap_or_default())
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
        evidence: &Evidence,
    ) -> String {
        let test = match eligibility {
            Eligibility::Failed(test) => test,
            Eligibility::Enabled | Eligibility::InTheDraw => return "it is enabled".into(),
            Eligibility::AlreadyActive => {
                return "its target is active already, and it may not re-enter".into();
            }
            Eligibility::OnStack => {
                return "it pushes a state that is active or suspended already".into();
            }
            Eligibility::NothingToResume => return "nothing is suspended".into(),
        };
        let values = || {
            let read = self.read_by(test, evidence).into_iter();
            let values: Vec<_> =
                read.filter_map(|(operand, bits)| self.value(operand, bits, evidence)).collect();
            values.join(", ")
        };
        let missed = |bound, limit| match bound {
            Bound::After | Bound::Reaches if time < limit => {
                format!("{} to go", text::time(limit - time))
            }
            Bound::After | Bound::Reaches => "an earlier update reached that time".into(),
            Bound::Before => format!("closed {} ago", text::time(time - limit)),
        };
        let detail = match self.tables.tests[test.index()] {
            Test::Time(bound, limit) => missed(bound, limit),
            Test::DataTime(bound, _) => match (missed(bound, evidence.limit), values()) {
                (missed, values) if values.is_empty() => missed,
                (missed, values) => format!("{missed}, as {values}"),
            },
            Test::Cooled(_) => {
                let (state, left) = evidence.cooling.unwrap_or((state, 0));
                return format!(
                    "cooldown: {} to go before {} can be entered",
                    text::time(left),
                    self.state(state)
                );
            }
            Test::ExitTime(fraction) => match self.tables.animation.exit_window(state, fraction) {
                ExitWindow::From(point) => {
                    format!("{} to go", text::time(point.saturating_sub(time)))
                }
                ExitWindow::EachLap { point, duration } => {
                    format!("{} to go", text::time(point.saturating_sub(time % duration)))
                }
                ExitWindow::Always => "it is open".into(),
                ExitWindow::Travelled(point) => {
                    let (distance, backwards) = evidence.travelled;
                    let direction = if backwards { ", playing backwards" } else { "" };
                    match self.tables.animation.pose(state).is_synced() {
                        true => format!(
                            "the blend's phase is not there yet: {}% of a lap is played{direction}",
                            distance * 100 / LAP
                        ),
                        false => format!(
                            "{} of its timeline to go{direction}",
                            text::time(point.saturating_sub(distance))
                        ),
                    }
                }
            },
            Test::Holds(_) => {
                Some(values()).filter(|it| !it.is_empty()).unwrap_or("it never holds".into())
            }
        };
        format!("{}: {detail}", printable(self.chart.names.test(test)))
    }

    /// What `test` read, without duplicates.
    pub(super) fn read_by(&self, test: TestIndex, evidence: &Evidence) -> Vec<(Operand, u32)> {
        let (mut own, mut seen) = (HashSet::new(), HashSet::new());
        self.tables.test_reads(self.tables.tests[test.index()], &mut |it| own.extend(it.operand()));
        evidence
            .reads
            .iter()
            .copied()
            .filter(|&read| own.contains(&read.0) && seen.insert(read))
            .collect()
    }

    fn name(&self, table: NameKind, index: usize) -> String {
        printable(self.chart.names.name(table, index)).into_owned()
    }

    fn value(&self, operand: Operand, bits: u32, evidence: &Evidence) -> Option<String> {
        let number = f32::from_bits(bits);
        Some(match operand {
            Operand::Flag(input) => format!("{} is {}", self.input(input), bits != 0),
            Operand::Number(input)
                if matches!(self.tables.inputs[input.index()].kind, InputKind::Enum { .. }) =>
            {
                let value = self.chart.names.enum_value(input, number as u16);
                format!("{} is {}", self.input(input), printable(value))
            }
            Operand::Number(input) => format!("{} is {number}", self.input(input)),
            Operand::Field(field) => {
                let name =
                    self.chart.names.member(Members::Fields(evidence.event?), field.into())?;
                format!("{} is {number}", printable(name))
            }
            Operand::Time(state) => format!("time({}) is {number}", self.state(state)),
            Operand::Progress(state) => format!("progress({}) is {number}", self.state(state)),
            Operand::Dt => format!("dt is {number}"),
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
