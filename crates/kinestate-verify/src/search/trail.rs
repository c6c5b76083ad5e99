//! What a search found, as a scenario.

use kinestate::Value;
use kinestate_compiler::document::Scalar;
use kinestate_compiler::scenario::{call_line, spell};
use kinestate_core::TraceEvent;
use kinestate_core::tables::{InputKind, TableIndex};
use kinestate_scenario::CallKind;

use super::simulation::{Simulation, Stimulus};
use super::space::SearchSpace;

/// Shortening replays a trail once for each line, so longer trails are left as they are.
const SHORTENED: usize = 200;
/// It also stops after the replays have reported this many events, which bounds it on a large chart.
const SHORTENING_NOTES: usize = 2_000_000;

/// The lines of a scenario. As in every scenario, the machine is started before the first.
pub(crate) struct Trail(Vec<Stimulus>);

impl Trail {
    /// From `lines` that were played on `simulation`, from before its start.
    pub(crate) fn from_new_instance(
        lines: impl Iterator<Item = Stimulus>,
        simulation: &Simulation<'_>,
    ) -> Self {
        let mut lines: Vec<_> = lines.collect();
        if lines.first() == Some(&Stimulus::Call(CallKind::Start)) {
            lines.remove(0);
        } else {
            // The scenario's own start may have drawn, and a reset leaves the generator as it is.
            let seed = simulation.machine().generator().map(|_| Stimulus::Seed(0));
            lines.splice(..0, [Stimulus::Call(CallKind::Reset)].into_iter().chain(seed));
        }
        Self(lines)
    }

    /// The instance at its end.
    pub(crate) fn replay<'s>(&self, space: &'s SearchSpace<'_>) -> Simulation<'s> {
        self.replay_with(space, &mut Vec::new(), &mut 0)
    }

    /// Leaves the trace of the last line in `trace`, and adds the number of trace events to `work`.
    fn replay_with<'s>(
        &self,
        space: &'s SearchSpace<'_>,
        trace: &mut Vec<TraceEvent>,
        work: &mut usize,
    ) -> Simulation<'s> {
        let mut simulation = Simulation::new(&space.logic);
        for &line in [Stimulus::Call(CallKind::Start)].iter().chain(&self.0) {
            simulation.play(line, trace);
            *work += trace.len();
        }
        simulation
    }

    /// Drops each line without which `wanted` still accepts the final instance and the last trace.
    pub(crate) fn shortened(
        mut self,
        space: &SearchSpace<'_>,
        wanted: impl Fn(&Simulation<'_>, &[TraceEvent]) -> bool,
    ) -> Self {
        if self.0.len() <= SHORTENED {
            let (mut trace, mut work) = (Vec::new(), 0);
            for index in (0..self.0.len()).rev() {
                if work > SHORTENING_NOTES {
                    break;
                }
                let line = self.0.remove(index);
                let simulation = self.replay_with(space, &mut trace, &mut work);
                if !wanted(&simulation, &trace) {
                    self.0.insert(index, line);
                }
            }
        }
        self
    }

    /// The steps that shortening it may take.
    pub(crate) fn cost(&self, simulation: &Simulation<'_>) -> usize {
        self.0.len() * self.0.len().min(SHORTENED) * simulation.cost()
    }

    /// The scenario as text. Equal updates in a run become one line.
    pub(crate) fn spelled(&self, space: &SearchSpace<'_>) -> String {
        let runs =
            self.0.chunk_by(|a, b| a == b && matches!(a, Stimulus::Call(CallKind::Update(_))));
        let spelled = |run: &[Stimulus]| match run.len() {
            1 => format!("{}\n", spelled(space, run[0])),
            repeats => format!("{} x{repeats}\n", spelled(space, run[0])),
        };
        runs.map(spelled).collect()
    }
}

fn spelled(space: &SearchSpace<'_>, line: Stimulus) -> String {
    let names = &space.analysis.compiled.names;
    match line {
        Stimulus::Set(input, value) => {
            let name = spell(names.inputs.name(input.index()), false);
            match (space.logic.inputs[input.index()].kind, value) {
                (InputKind::Trigger(_), Scalar::Bool(true)) => format!("fire {name}"),
                (InputKind::Enum { .. }, Scalar::Number(position)) => {
                    format!(
                        "set {name} {}",
                        spell(names.values[input.index()].name(position as usize), false)
                    )
                }
                (_, Scalar::Bool(flag)) => format!("set {name} {flag}"),
                (_, Scalar::Number(number)) => {
                    format!("set {name} {}", Value::from(number).spelled())
                }
            }
        }
        Stimulus::Guard(guard, answer) => {
            format!("guard {} {answer}", spell(names.guards.name(guard.index()), false))
        }
        Stimulus::Seed(seed) => format!("seed {seed}"),
        Stimulus::Call(call) => call_line(
            call,
            |event| {
                (names.events.name(event.index()), names.fields[event.index()].iter().collect())
            },
            |state| names.states.name(state.index()),
        ),
    }
}
