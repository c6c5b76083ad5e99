//! Reading transitions and their conditions.

use kinestate_core::tables::Test;

use crate::document::{Condition, TransitionDecl};
use crate::json::{self, Value, decimal_of};
use crate::keys::ObjectKind;
use crate::words::{COMPARATORS, EASINGS, HISTORIES};
use crate::{Code, Placed, Reporter};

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
            after: self.optional(fields, "after", Self::time),
            before: self.optional(fields, "before", Self::time),
            exit_time: self.optional(fields, "exitTime", Self::exit_time),
            actions: self.list(fields, "actions", Self::text),
            duration: self
                .optional(fields, "duration", Self::time)
                .map_or(0, |duration| duration.value),
            easing: easing.map(|easing| easing.value).unwrap_or_default(),
            interrupt: self.optional(fields, "interrupt", Self::flag).unwrap_or(false),
            reenter: self.optional(fields, "reenter", Self::flag),
            history: self
                .optional(fields, "history", |report, history| report.word(history, HISTORIES)),
            push: self.optional(fields, "push", |report, push| {
                report.flag(push)?.then(|| json::place(push))
            }),
        })
    }

    fn condition(&mut self, value: &Value<'_>) -> Option<Condition> {
        let fields = self.object(value, ObjectKind::Condition)?;
        let comparator =
            self.required(fields, "comparator", |report, word| report.word(word, COMPARATORS));
        let value = self.required(fields, "value", Self::scalar);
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
