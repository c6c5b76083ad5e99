//! Putting the observer's notes into words. Nothing here evaluates a rule.

use indexmap::IndexSet;
use kinestate_compiler::Compiled;
use kinestate_compiler::text::{self, printable};
use kinestate_compiler::words::{ANY, DONE, EASINGS, EXIT, POP};
use kinestate_core::tables::{
    EventId, Id, Operand, RowId, Span, StateId, StepId, Target, Test, TestId,
};
use kinestate_core::time::Micros;
use kinestate_core::{Easing, Gate, Verdict};

/// Describes the ids of one chart.
#[derive(Clone, Copy)]
pub struct Explainer<'c>(pub &'c Compiled);

impl Explainer<'_> {
    /// A state's path.
    pub fn state(self, state: StateId) -> String {
        printable(self.0.names.states.name(state.index())).into_owned()
    }

    /// An event's name.
    pub fn event(self, event: EventId) -> String {
        if event == EventId::DONE {
            DONE.into()
        } else {
            printable(self.0.names.events.name(event.index())).into_owned()
        }
    }

    /// A row by its two ends: `idle → hover`.
    pub fn row(self, row: RowId) -> String {
        let source =
            self.0.origins.rows[row.index()].state.map_or(ANY.into(), |state| self.state(state));
        match self.0.tables.rows[row.index()].target {
            Target::State(route, _) => format!("{source} → {}", self.state(route.target)),
            Target::Exit => format!("{source} → {EXIT}"),
            Target::Pop => format!("{source} → {POP}"),
            Target::None => format!("{source} (no target)"),
        }
    }

    /// What a row waits for: `on HIT when hp <= 1`.
    pub fn cause(self, row: RowId) -> String {
        let (event, (times, conditions)) = (self.0.tables.rows[row.index()].event, self.tests(row));
        let event = (event != EventId::UPDATE).then(|| format!("on {}", self.event(event)));
        let when = (!conditions.is_empty()).then(|| format!("when {}", conditions.join(" && ")));
        let parts = Vec::from_iter(event.into_iter().chain(times).chain(when));
        if parts.is_empty() { "always".into() } else { parts.join(" ") }
    }

    /// A row's times, and its conditions, which can be joined by `&&`.
    pub fn tests(self, row: RowId) -> (Vec<String>, Vec<String>) {
        let (mut times, mut conditions) = (Vec::new(), Vec::new());
        for test in self.0.tables.rows[row.index()].tests.ids() {
            let is_condition = matches!(self.0.tables.tests[test.index()], Test::Holds(_));
            if is_condition { &mut conditions } else { &mut times }.push(self.test(test));
        }
        if conditions.len() > 1 {
            for condition in conditions.iter_mut().filter(|text| has_outermost_or(text)) {
                *condition = format!("({condition})");
            }
        }
        (times, conditions)
    }

    /// How properties follow a row, unless they switch at once.
    pub fn fade(self, row: RowId) -> Option<String> {
        let fade = self.0.tables.animation.fades[self.0.tables.rows[row.index()].fade?.index()];
        let curve = if fade.easing == Easing::Linear { "" } else { EASINGS.word(fade.easing) };
        Some(format!("fades over {} {curve}", text::time(fade.duration)).trim_end().to_owned())
    }

    /// Why a row was not enabled. The rest is what the observer was given for it.
    pub fn refusal(
        self,
        verdict: Verdict,
        (state, time): (StateId, Micros),
        reads: &[(Operand, u32)],
    ) -> String {
        let test = match verdict {
            Verdict::Failed(test) => test,
            Verdict::Enabled => return "it is enabled".into(),
            Verdict::AlreadyActive => {
                return "its target is active already, and it may not re-enter".into();
            }
            Verdict::OnStack => {
                return "it pushes a state that is active or suspended already".into();
            }
            Verdict::NothingToResume => return "nothing is suspended".into(),
        };
        let detail = match self.0.tables.tests[test.index()] {
            Test::After(after) | Test::Reaches(after) if time < after => {
                format!("{} to go", text::time(after - time))
            }
            Test::After(_) | Test::Reaches(_) => "an earlier update reached that time".into(),
            Test::Before(before) => format!("closed {} ago", text::time(time - before)),
            Test::ExitTime(fraction) => match self.0.tables.animation.gate(state, fraction) {
                Gate::From(point) => format!("{} to go", text::time(point.saturating_sub(time))),
                Gate::EachLap { point, duration } => {
                    format!("{} to go", text::time(point.saturating_sub(time % duration)))
                }
                Gate::Open | Gate::Phase(_) => "the blend's phase is not there yet".into(),
            },
            Test::Holds(_) => {
                let read = self.read_by(test, reads).into_iter();
                let values: Vec<_> =
                    read.filter_map(|(operand, bits)| self.value(operand, bits)).collect();
                if values.is_empty() { "it never holds".into() } else { values.join(", ") }
            }
        };
        format!("{}: {detail}", self.test(test))
    }

    /// Those of a row's `reads` that are `test`'s, each once.
    pub fn read_by(self, test: TestId, reads: &[(Operand, u32)]) -> IndexSet<(Operand, u32)> {
        let Test::Holds(steps) = self.0.tables.tests[test.index()] else { return IndexSet::new() };
        let mut own = IndexSet::new();
        self.add_operands(steps, &mut own);
        reads.iter().copied().filter(|(operand, _)| own.contains(operand)).collect()
    }

    fn test(self, test: TestId) -> String {
        printable(&self.0.origins.tests[test.index()].value).into_owned()
    }

    fn add_operands(self, steps: Span<StepId>, operands: &mut IndexSet<Operand>) {
        for step in steps.of(&self.0.tables.steps) {
            match step.operand {
                Operand::Group(inner) => self.add_operands(inner, operands),
                operand => _ = operands.insert(operand),
            }
        }
    }

    fn value(self, operand: Operand, bits: u32) -> Option<String> {
        let names = &self.0.names;
        let value = match operand {
            Operand::Flag(input) => {
                format!("{} is {}", names.inputs.name(input.index()), bits != 0)
            }
            Operand::Number(input) => {
                format!("{} is {}", names.inputs.name(input.index()), f32::from_bits(bits))
            }
            Operand::Guard(guard) => {
                format!("{}() is {}", names.guards.name(guard.index()), bits != 0)
            }
            Operand::In(state) => {
                format!("{} is {}active", self.state(state), if bits == 0 { "not " } else { "" })
            }
            Operand::Constant(_) | Operand::Group(_) => return None,
        };
        Some(printable(&value).into_owned())
    }
}

/// Whether `expression` would change its meaning beside an `&&`.
fn has_outermost_or(expression: &str) -> bool {
    let mut depth = 0;
    expression.chars().any(|character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        character == '|' && depth == 0
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_or_beside_other_conditions_keeps_its_meaning() {
        let chart: kinestate::Chart =
            "{inputs: [{name: 'hp', type: 'number'}], states: {a: {transitions: [
            {conditions: [{inputName: 'hp', comparator: 'gt', value: 0}], when: 'x() || y()'}]}}}"
                .parse()
                .unwrap();
        assert_eq!(Explainer(chart.compiled()).cause(RowId::new(0)), "when hp > 0 && (x() || y())");
    }
}
