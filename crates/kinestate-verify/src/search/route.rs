//! What a search found, as a scenario.

use kinestate::Value;
use kinestate_compiler::document::Scalar;
use kinestate_compiler::scenario::{call_line, spell};
use kinestate_core::Note;
use kinestate_core::tables::{Id, InputKind};

use super::{Ground, Line, Position};
use kinestate_scenario::Call;

/// The longest route that is shortened, which takes a replay for each of its lines.
const SHORTENED: usize = 200;

/// The lines of a scenario. Like any, it begins with the machine started.
pub(crate) struct Route(Vec<Line>);

impl Route {
    /// From `lines` that were played on an instance which had not started.
    pub(super) fn from_new_instance(lines: impl Iterator<Item = Line>) -> Self {
        let mut lines: Vec<_> = lines.collect();
        if lines.first() == Some(&Line::Call(Call::Start)) {
            lines.remove(0);
        } else {
            lines.insert(0, Line::Call(Call::Reset));
        }
        Self(lines)
    }

    /// Where it ends, and what the observer heard of its last line.
    pub(crate) fn replay(&self, ground: &Ground<'_>) -> (Position, Vec<Note>) {
        let (mut position, mut notes) = (Position::new(ground), Vec::new());
        for &line in [Line::Call(Call::Start)].iter().chain(&self.0) {
            position.play(ground, line, &mut notes);
        }
        (position, notes)
    }

    /// Without the lines that it does not need to end as `wanted`.
    pub(crate) fn shortened(
        mut self,
        ground: &Ground<'_>,
        wanted: impl Fn(&Position, &[Note]) -> bool,
    ) -> Self {
        if self.0.len() <= SHORTENED {
            for index in (0..self.0.len()).rev() {
                let line = self.0.remove(index);
                let (position, notes) = self.replay(ground);
                if !wanted(&position, &notes) {
                    self.0.insert(index, line);
                }
            }
        }
        self
    }

    /// The steps that shortening it may take.
    pub(crate) fn cost(&self, position: &Position) -> usize {
        self.0.len() * self.0.len().min(SHORTENED) * position.cost()
    }

    /// Its text, each line ended.
    pub(crate) fn spelled(&self, ground: &Ground<'_>) -> String {
        let runs = self.0.chunk_by(|a, b| a == b && matches!(a, Line::Call(Call::Update(_))));
        let spelled = |run: &[Line]| match run.len() {
            1 => format!("{}\n", spelled(ground, run[0])),
            repeats => format!("{} x{repeats}\n", spelled(ground, run[0])),
        };
        runs.map(spelled).collect()
    }
}

fn spelled(ground: &Ground<'_>, line: Line) -> String {
    let names = &ground.model.compiled.names;
    match line {
        Line::Set(input, value) => {
            let name = spell(names.inputs.name(input.index()), false);
            match (ground.logic.inputs[input.index()].kind, value) {
                (InputKind::Trigger(_), Scalar::Bool(true)) => format!("fire {name}"),
                (_, Scalar::Bool(flag)) => format!("set {name} {flag}"),
                (_, Scalar::Number(number)) => {
                    format!("set {name} {}", Value::from(number).spelled())
                }
            }
        }
        Line::Guard(guard, answer) => {
            format!("guard {} {answer}", spell(names.guards.name(guard.index()), false))
        }
        Line::Call(call) => call_line(
            call,
            |event| names.events.name(event.index()),
            |state| names.states.name(state.index()),
        ),
    }
}
