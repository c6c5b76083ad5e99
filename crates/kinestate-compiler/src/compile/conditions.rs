//! Lowering the tests of a transition: its times, `conditions` and `when`.

use kinestate_core::tables::{
    Arithmetic, Bound, DataTime, EventIndex, Features, InputIndex, Operator, Test,
};

use super::Compiler;
use super::expressions::{ExpressionScope, ExpressionType, LoweredExpression, number};
use super::outline::ReferenceScope;
use crate::document::{Condition, DeclaredType, Literal, Scalar, TimeLimit, TransitionDecl};
use crate::format::machine::expression::{self, Binary, Expression, Term};
use crate::text::quote;
use crate::words::OPERATORS;
use crate::{Code, Placed, PlacedText};

/// A test, with its text for people.
pub(super) type LabelledTest = (Test, PlacedText);

impl Compiler<'_> {
    /// The tests of `transition` in the order that they are made, and the triggers that they name.
    pub(super) fn tests(
        &mut self,
        transition: &TransitionDecl,
        scope: ReferenceScope,
        event: EventIndex,
    ) -> (Vec<LabelledTest>, Vec<InputIndex>) {
        let (mut tests, mut triggers) = (Vec::new(), Vec::new());
        let runs_once = transition.target.is_none() && transition.event.is_none();
        let after = if runs_once { Bound::Reaches } else { Bound::After };
        for (bound, limit) in [(after, &transition.after), (Bound::Before, &transition.before)] {
            tests.extend(
                limit.as_ref().and_then(|limit| self.time_limit(bound, limit, scope, event)),
            );
        }
        if let Some(Placed { value, place }) = transition.exit_time {
            let label = format!("exitTime {}", value as f64 / Test::WHOLE as f64);
            tests.push((Test::ExitTime(value), PlacedText { value: label, place }));
        }
        for condition in &transition.conditions {
            tests.extend(self.condition(condition, &mut triggers));
        }
        if let Some(text) = &transition.when {
            let mut context = ExpressionScope::of_test(text, scope, event);
            tests.extend(self.when(&mut context));
            triggers.append(&mut context.triggers);
        }
        triggers.sort_unstable();
        triggers.dedup();
        (tests, triggers)
    }

    /// `None` for an `after` of zero, which always holds.
    fn time_limit(
        &mut self,
        bound: Bound,
        limit: &Placed<TimeLimit>,
        scope: ReferenceScope,
        event: EventIndex,
    ) -> Option<LabelledTest> {
        let (test, written) = match &limit.value {
            &TimeLimit::Fixed(time) => {
                self.origins.deadlines.push(Placed { value: time, place: limit.place });
                (Test::Time(bound, time.micros()), time.written.to_string())
            }
            TimeLimit::Data(text, frame) => {
                let parsed = expression::parse(text, &mut self.report)?;
                let context = &mut ExpressionScope::of_test(text, scope, event);
                let lowered = self.typed(&parsed, ExpressionType::Number, context)?;
                let (constant, frame) = (lowered.as_constant(), frame.map(|frame| frame.micros));
                let time = DataTime { steps: self.emit(lowered), frame };
                let test = match constant {
                    Some(value) => Test::Time(bound, time.micros(value)),
                    None => {
                        self.require(Features::DATA_TIMES);
                        Test::DataTime(bound, time)
                    }
                };
                let (open, close) =
                    if matches!(parsed.term, Term::Chain(..)) { ("(", ")") } else { ("", "") };
                let unit = if frame.is_some() { "frames" } else { "seconds" };
                (test, format!("{open}{}{close} {unit}", text.value.trim()))
            }
        };
        let key = if bound == Bound::Before { "before" } else { "after" };
        let label = PlacedText { value: format!("{key} {written}"), place: limit.place };
        (bound == Bound::Before || test != Test::Time(bound, 0)).then_some((test, label))
    }

    fn condition(
        &mut self,
        condition: &Condition,
        triggers: &mut Vec<InputIndex>,
    ) -> Option<LabelledTest> {
        let (input, kind) = self.input(condition.input.as_name())?;
        let written = condition.value.as_ref()?;
        let (comparator, value) =
            condition.comparator.zip(self.input_value(input, kind, written))?;
        let is_equality = matches!(comparator, Arithmetic::Equal | Arithmetic::NotEqual);
        if kind == DeclaredType::Enum && !is_equality {
            let message = format!(
                "{} is an enum, so only `eq` and `neq` can test it",
                quote(&condition.input.value)
            );
            self.report.error(Code::WrongType, condition.place, message);
            return None;
        }
        let is_number = matches!(kind, DeclaredType::Number | DeclaredType::Enum);
        let loaded = LoweredExpression::input(input, kind, triggers);
        let lowered = if is_equality && is_number != matches!(value, Scalar::Number(_)) {
            LoweredExpression::constant(comparator == Arithmetic::NotEqual)
        } else if is_number {
            self.require(Features::NUMBERS);
            loaded.then(
                Operator::Number(comparator),
                number(value.to_number()),
                ExpressionType::Bool,
            )
        } else {
            match [0.0, 1.0].map(|input| comparator.apply(input, value.to_number()) != 0) {
                [false, true] => loaded,
                [true, false] => loaded.not(),
                [always, _] => LoweredExpression::constant(always),
            }
        };
        let value = if kind == DeclaredType::Enum {
            written.value.word()
        } else {
            Literal::from(value).word()
        };
        let label = format!("{} {} {value}", condition.input.value, OPERATORS.word(comparator));
        Some((Test::Holds(self.emit(lowered)), PlacedText { value: label, place: condition.place }))
    }

    /// One test for each operand of an outermost `&&`, so that a refusal can name the one that failed.
    fn when(&mut self, context: &mut ExpressionScope<'_>) -> Vec<LabelledTest> {
        let text = context.text;
        let Some(whole) = expression::parse(text, &mut self.report) else { return Vec::new() };
        let parts = match &whole.term {
            Term::Chain(first, others) if others[0].0 == Binary::And => {
                [&**first].into_iter().chain(others.iter().map(|(_, other)| other)).collect()
            }
            _ => vec![&whole],
        };
        let test = |part: &Expression<'_>| {
            let lowered = self.typed(part, ExpressionType::Bool, context)?;
            let label =
                PlacedText { value: context.written(part).to_owned(), place: context.place(part) };
            Some((Test::Holds(self.emit(lowered)), label))
        };
        parts.into_iter().filter_map(test).collect()
    }
}
