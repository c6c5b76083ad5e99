//! Checking an `expect` line.

use kinestate::Value;
use kinestate::view::MachineView;
use kinestate_compiler::document::{Literal, Scalar};
use kinestate_compiler::scenario::spell;
use kinestate_compiler::text::{self, closest, quote};
use kinestate_core::tables::{StateIndex, TableIndex};
use kinestate_core::time::Micros;

use super::failure::ExpectFailure;
use super::journal::LogEntry;
use super::script::ResolvedExpectation;
use super::session::Session;

/// How many items of a list a failure shows.
const SHOWN: usize = 40;

fn is_close(actual: f32, expected: f32) -> bool {
    expected.is_finite()
        && (f64::from(actual) - f64::from(expected)).abs()
            <= 1e-4 * f64::from(expected.abs().max(1.0))
}

fn matches(actual: Value<'_>, expected: &Literal) -> bool {
    match (actual, expected, expected.unquoted()) {
        (Value::Text(actual), Literal::Text(expected), _) => actual == expected,
        (Value::Number(actual), _, Some(Scalar::Number(expected))) => is_close(actual, expected),
        (Value::Bool(actual), _, Some(Scalar::Bool(expected))) => actual == expected,
        _ => false,
    }
}

pub(super) fn as_value(literal: &Literal) -> Value<'_> {
    match literal {
        Literal::Number(number) => Value::Number(*number),
        Literal::Bool(flag) => Value::Bool(*flag),
        Literal::Text(text) => Value::Text(text),
    }
}

fn list(items: impl ExactSizeIterator<Item = String>, empty: &str) -> String {
    let more = items.len().saturating_sub(SHOWN);
    let shown = items.take(SHOWN).collect::<Vec<_>>().join(", ");
    match more {
        _ if shown.is_empty() => empty.to_owned(),
        0 => shown,
        _ => format!("{shown}, and {more} more"),
    }
}

fn unless(holds: bool, describe: impl FnOnce() -> (String, String)) -> Result<(), ExpectFailure> {
    if holds {
        return Ok(());
    }
    let (expected, actual) = describe();
    Err(ExpectFailure { expected, actual })
}

impl Session {
    pub(super) fn check(&self, check: &ResolvedExpectation) -> Result<(), ExpectFailure> {
        let machine = self.instance.machine();
        match check {
            &ResolvedExpectation::Active(state, active) => {
                unless(machine.is_active(state) == active, || {
                    (
                        format!(
                            "{} is {}active",
                            self.path(state),
                            if active { "" } else { "not " }
                        ),
                        self.describe_states(),
                    )
                })
            }
            &ResolvedExpectation::Time(state, time) => {
                unless(machine.time_in(state) == Some(time), || {
                    let absent = || {
                        format!("{} is not active; {}", self.path(state), self.describe_states())
                    };
                    (text::time(time), machine.time_in(state).map_or_else(absent, text::time))
                })
            }
            ResolvedExpectation::Input(input, expected) => {
                let view = MachineView::of(&self.instance);
                let name = self.instance.chart().compiled().names.inputs.name(input.index());
                let actual = view.chart().input(name).and_then(|input| view.input(input));
                unless(actual.is_some_and(|actual| matches(actual, expected)), || {
                    (as_value(expected).spelled(), actual.map(Value::spelled).unwrap_or_default())
                })
            }
            &ResolvedExpectation::ClipWeight(ref name, expected) => {
                let actual = self.clips(name).fold(0.0, |sum, (weight, _)| sum + weight);
                unless(is_close(actual, expected), || (expected.to_string(), actual.to_string()))
            }
            &ResolvedExpectation::ClipPosition(ref name, expected) => {
                let actual = self.clips(name).last().map(|(_, position)| position);
                unless(actual.is_some_and(|actual| actual.abs_diff(expected) <= 1_000), || {
                    (text::time(expected), actual.map_or("it is not playing".into(), text::time))
                })
            }
            ResolvedExpectation::Property(name, expected) => {
                let actual = self
                    .instance
                    .value(name)
                    .unwrap_or_else(|_| self.others.get(name).map(as_value));
                unless(actual.is_some_and(|actual| matches(actual, expected)), || {
                    (
                        as_value(expected).spelled(),
                        actual.map_or_else(|| self.no_value(name), Value::spelled),
                    )
                })
            }
            &ResolvedExpectation::Outcome(outcome) => unless(self.outcome == Some(outcome), || {
                let actual = self
                    .outcome
                    .map_or("none: there has been no send, request or restart", |actual| {
                        actual.as_str()
                    });
                (outcome.to_string(), actual.to_owned())
            }),
            ResolvedExpectation::Log(expected) => unless(self.log == *expected, || {
                (self.spell_log(expected), self.spell_log(&self.log))
            }),
            &ResolvedExpectation::Overflows(count) => unless(machine.overflows() == count, || {
                (count.to_string(), machine.overflows().to_string())
            }),
        }
    }

    /// The weight and the play position of each clip called `name`.
    fn clips(&self, name: &str) -> impl Iterator<Item = (f32, Micros)> {
        let named = self.instance.clips().filter(move |clip| clip.name() == name);
        named.map(|clip| (clip.weight(), clip.position().as_micros() as Micros))
    }

    fn path(&self, state: StateIndex) -> String {
        spell(self.instance.chart().compiled().names.states.name(state.index()), false).into_owned()
    }

    fn describe_states(&self) -> String {
        if !self.instance.is_running() {
            return "the machine is not running".into();
        }
        let states =
            self.innermost_states().into_iter().map(|state| spell(state, false).into_owned());
        format!("the machine is in {}", list(states, "no state: it has finished"))
    }

    fn no_value(&self, property: &str) -> String {
        let known = &self.instance.chart().compiled().names.properties;
        match (known.find(property), closest(property, known.iter())) {
            (Some(_), _) => "unknown: nothing has given it a value".into(),
            (None, Some(near)) => {
                format!("the machine has no such property; did you mean {}?", quote(near))
            }
            (None, None) => "the machine has no such property".into(),
        }
    }

    fn spell_log(&self, log: &[LogEntry]) -> String {
        list(log.iter().map(|entry| entry.spelled(self.instance.chart())), "nothing")
    }
}
