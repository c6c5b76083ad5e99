//! Reading transitions and their conditions.

use kinestate_core::tables::Test;

use crate::document::{Condition, TimeLimit, TransitionDecl};
use crate::json::{self, Value, decimal_of};
use crate::keys::ObjectKind;
use crate::words::{COMPARATORS, EASINGS, HISTORIES, SYNC};
use crate::{Code, Place, Placed, Reporter};

/// No sum of the chances of one source overflows.
const LARGEST_CHANCE: f32 = 1e30;

impl Reporter {
    pub(super) fn transition(&mut self, value: &Value<'_>) -> Option<TransitionDecl> {
        let fields = self.object(value, ObjectKind::Transition)?;
        let easing = self.optional(fields, "easing", |report, easing| report.word(easing, EASINGS));
        Some(TransitionDecl {
            place: fields.place,
            // An empty target is not an absent one: it is an arrow that an editor left dangling.
            target: fields.given("target").and_then(|target| self.text(target)),
            event: self.optional(fields, "event", Self::text),
            conditions: self.list(fields, "conditions", Self::condition),
            when: self.optional(fields, "when", Self::text),
            after: self.optional(fields, "after", Self::time_limit),
            before: self.optional(fields, "before", Self::time_limit),
            exit_time: self.optional(fields, "exitTime", Self::exit_time),
            actions: self.list(fields, "actions", Self::text),
            duration: self
                .optional(fields, "duration", Self::time)
                .map_or(0, |duration| duration.value.micros()),
            easing: easing.map(|easing| easing.value).unwrap_or_default(),
            interrupt: self.optional(fields, "interrupt", Self::flag).unwrap_or(false),
            reenter: self.optional(fields, "reenter", Self::flag),
            history: self
                .optional(fields, "history", |report, history| report.word(history, HISTORIES)),
            push: self.optional(fields, "push", Self::place_if_true),
            carry: self.optional(fields, "carry", Self::place_if_true),
            chance: self.optional(fields, "chance", Self::chance),
            offset: self.optional(fields, "offset", Self::offset),
        })
    }

    pub(super) fn place_if_true(&mut self, value: &Value<'_>) -> Option<Place> {
        self.flag(value)?.then(|| json::place(value))
    }

    fn chance(&mut self, value: &Value<'_>) -> Option<Placed<f32>> {
        let (weight, place) = (self.number(value)?, json::place(value));
        if weight > 0.0 && weight <= LARGEST_CHANCE {
            return Some(Placed { value: weight, place });
        }
        self.error(Code::BadValue, place, format!("`chance` must be above 0, and at most {LARGEST_CHANCE:e}"))
            .help("it is a weight: of two transitions with 3 and 1, the first is taken three times in four");
        None
    }

    fn time_limit(&mut self, value: &Value<'_>) -> Option<Placed<TimeLimit>> {
        let place = json::place(value);
        if value.as_object().is_none() {
            return Some(Placed { value: TimeLimit::Fixed(self.time(value)?.value), place });
        }
        let fields = self.object(value, ObjectKind::DataTime)?;
        let (expression, frame) = match (fields.get("seconds"), fields.get("frames")) {
            (Some(seconds), None) => (seconds, None),
            (None, Some(frames)) => (frames, Some(self.frame.unwrap_or_default())),
            _ => {
                self.error(
                    Code::BadValue,
                    place,
                    "a time from data needs either `seconds` or `frames`",
                );
                return None;
            }
        };
        Some(Placed { value: TimeLimit::Data(self.expression(expression)?, frame), place })
    }

    fn offset(&mut self, value: &Value<'_>) -> Option<Placed<Option<f32>>> {
        let fraction = match (decimal_of(value), value.as_string_lit()) {
            (Some(_), _) => Some(self.number(value)?),
            (None, Some(word)) if word.value.trim().eq_ignore_ascii_case(SYNC) => None,
            (None, _) => {
                return self.wrong_type(value, &format!("a number from 0 to 1, or `{SYNC}`"));
            }
        };
        Some(Placed { value: fraction, place: json::place(value) })
    }

    fn condition(&mut self, value: &Value<'_>) -> Option<Condition> {
        let fields = self.object(value, ObjectKind::Condition)?;
        let comparator =
            self.required(fields, "comparator", |report, word| report.word(word, COMPARATORS));
        let value = self.required(fields, "value", Self::literal);
        let input = self.required(fields, "inputName", Self::text)?;
        Some(Condition {
            place: fields.place,
            input,
            comparator: comparator.map(|word| word.value),
            value,
        })
    }

    fn exit_time(&mut self, value: &Value<'_>) -> Option<Placed<u64>> {
        let number =
            decimal_of(value).or_else(|| self.wrong_type(value, "a number from 0 to 1"))?;
        let place = json::place(value);
        match u64::try_from(number.scaled(Test::WHOLE.ilog10().into())) {
            Ok(value) if value <= Test::WHOLE && !number.is_negative() => {
                Some(Placed { value, place })
            }
            _ => {
                self.error(Code::BadValue, place, "`exitTime` must lie in 0..1")
                    .help("it is a fraction of the timeline; for a time, use `after`");
                None
            }
        }
    }
}
