//! Strings, numbers, times and fixed words, with the leniency that every file shares.

use kinestate_core::time::Micros;

use crate::document::Scalar;
use crate::json::decimal::{Decimal, Time};
use crate::json::{Value, decimal_of, place};
use crate::text::quote;
use crate::words::{BOOLS, Words};
use crate::{Code, Place, Placed, PlacedText, Reporter};

/// A bool, bare or in quotes.
fn bool_of(value: &Value<'_>) -> Option<bool> {
    match value {
        Value::BooleanLit(flag) => Some(flag.value),
        Value::StringLit(text) => BOOLS.meaning(&text.value),
        _ => None,
    }
}

impl Reporter {
    pub(crate) fn text(&mut self, value: &Value<'_>) -> Option<PlacedText> {
        match value {
            Value::StringLit(text) => {
                Some(PlacedText { value: text.value.to_string(), place: place(value) })
            }
            _ => self.wrong_type(value, "a string"),
        }
    }

    /// A name: a string that is not empty.
    pub(crate) fn name(&mut self, value: &Value<'_>) -> Option<PlacedText> {
        self.text(value).filter(|name| self.check_name(name))
    }

    pub(crate) fn check_name(&mut self, name: &PlacedText) -> bool {
        if name.value.is_empty() {
            self.error(Code::BadValue, name.place, "a name cannot be empty");
        }
        !name.value.is_empty()
    }

    pub(crate) fn flag(&mut self, value: &Value<'_>) -> Option<bool> {
        bool_of(value).or_else(|| self.wrong_type(value, "`true` or `false`"))
    }

    pub(crate) fn number(&mut self, value: &Value<'_>) -> Option<f32> {
        let number = decimal_of(value).or_else(|| self.wrong_type(value, "a number"))?;
        self.finite(number.to_f32(), place(value))
    }

    pub(crate) fn finite(&mut self, number: f32, place: Place) -> Option<f32> {
        if number.is_finite() {
            return Some(number);
        }
        self.error(Code::BadValue, place, "this number is too large")
            .help("numbers are `f32`, up to about 3.4e38");
        None
    }

    pub(crate) fn scalar(&mut self, value: &Value<'_>) -> Option<Scalar> {
        match (bool_of(value), decimal_of(value)) {
            (Some(flag), _) => Some(Scalar::Bool(flag)),
            (_, Some(_)) => self.number(value).map(Scalar::Number),
            _ => self.wrong_type(value, "a bool or a number"),
        }
    }

    /// A time in a machine file: seconds as a number, or a string with a unit.
    pub(crate) fn time(&mut self, value: &Value<'_>) -> Option<Placed<Micros>> {
        let seconds = self.seconds(value)?;
        if let Value::StringLit(text) = value
            && Decimal::parse(&text.value).is_some_and(|number| number.to_f32() != 0.0)
        {
            let number = text.value.trim();
            self.error(
                Code::BadValue,
                place(value),
                format!("the time {} is ambiguous: it has no unit", quote(number)),
            )
            .help(format!(
                "write \"{number}ms\" or \"{number}s\"; a number without quotes is seconds"
            ));
            return None;
        }
        Some(Placed { value: seconds, place: place(value) })
    }

    /// A time in a format that has only seconds, so that a number in quotes is not ambiguous.
    pub(crate) fn seconds(&mut self, value: &Value<'_>) -> Option<Micros> {
        let text = match value {
            Value::NumberLit(number) => number.value,
            Value::StringLit(text) => &text.value,
            _ => return self.wrong_type(value, "a time"),
        };
        self.parse_time(text, place(value)).map(Time::micros)
    }

    pub(crate) fn parse_time<'t>(&mut self, text: &'t str, place: Place) -> Option<Time<'t>> {
        match Time::parse(text) {
            Some(time) if !time.number.is_negative() => return Some(time),
            Some(_) => self.error(Code::BadValue, place, "a time cannot be negative"),
            None => self
                .error(Code::BadValue, place, format!("{} is not a time", quote(text)))
                .help("write seconds as a number, or add a unit: `400ms`, `1.5s`"),
        };
        None
    }

    pub(crate) fn word<T: Copy + PartialEq>(
        &mut self,
        value: &Value<'_>,
        words: Words<T>,
    ) -> Option<Placed<T>> {
        let text = self.text(value)?;
        Some(Placed { value: self.meaning(&text, words, Code::BadValue)?, place: text.place })
    }

    pub(crate) fn meaning<T: Copy + PartialEq>(
        &mut self,
        word: &PlacedText,
        words: Words<T>,
        code: Code,
    ) -> Option<T> {
        let meaning = words.meaning(&word.value);
        if meaning.is_none() {
            let advice = self.advise(&word.value, words.all());
            self.error(
                code,
                word.place,
                format!("there is no {} {}", words.kind, quote(&word.value)),
            )
            .0
            .help = advice;
        }
        meaning
    }
}
