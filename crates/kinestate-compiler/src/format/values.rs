//! Strings, numbers, times and fixed words, with the leniency that every file shares.

use kinestate_core::time::Micros;

use crate::document::{Literal, Scalar, TimeDecl};
use crate::json::decimal::{Decimal, Time};
use crate::json::{FRAMES_ADVICE, Fields, Value, decimal_of, is_frames, place};
use crate::text::quote;
use crate::words::{BOOLS, Words};
use crate::{Code, FrameLength, Place, Placed, PlacedText, Reporter, WrittenTime};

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

    pub(crate) fn above_zero(&mut self, value: &Value<'_>, key: &str) -> Option<Placed<f32>> {
        let (number, place) = (self.number(value)?, place(value));
        if number <= 0.0 {
            self.error(Code::BadValue, place, format!("`{key}` must be above 0"));
        }
        (number > 0.0).then_some(Placed { value: number, place })
    }

    /// An expression, or a number that stands for one.
    pub(crate) fn expression(&mut self, value: &Value<'_>) -> Option<PlacedText> {
        match value {
            Value::NumberLit(number) => Some(PlacedText {
                value: number.value.trim_start_matches('+').into(),
                place: place(value),
            }),
            Value::StringLit(_) => self.text(value),
            _ => self.wrong_type(value, "an expression or a number"),
        }
    }

    pub(crate) fn finite(&mut self, number: f32, place: Place) -> Option<f32> {
        if number.is_finite() {
            return Some(number);
        }
        self.error(Code::BadValue, place, "this number is too large")
            .help("numbers are `f32`, up to about 3.4e38");
        None
    }

    pub(crate) fn literal(&mut self, value: &Value<'_>) -> Option<Placed<Literal>> {
        let literal = match value {
            Value::StringLit(text) => Literal::Text(text.value.to_string()),
            Value::BooleanLit(flag) => Literal::Bool(flag.value),
            Value::NumberLit(_) => Literal::Number(self.number(value)?),
            _ => return self.wrong_type(value, "a number, a bool or a string"),
        };
        Some(Placed { value: literal, place: place(value) })
    }

    /// A literal that must be a bool or a number, bare or in quotes.
    pub(crate) fn scalar(&mut self, literal: &Placed<Literal>) -> Option<Scalar> {
        match (literal.value.unquoted(), &literal.value) {
            (Some(Scalar::Number(number)), _) => {
                self.finite(number, literal.place).map(Scalar::Number)
            }
            (None, Literal::Text(text)) => {
                let message =
                    format!("expected a bool or a number, found the string {}", quote(text));
                self.error(Code::WrongType, literal.place, message).0.help =
                    is_frames(text).then(|| FRAMES_ADVICE.into());
                None
            }
            (flag, _) => flag,
        }
    }

    /// Makes frames follow the `frameRate` of an object, if it has one.
    pub(crate) fn follow_frame_rate(&mut self, fields: Fields<'_>) {
        let own = self.optional(fields, "frameRate", |report, rate| {
            let number = decimal_of(rate).or_else(|| report.wrong_type(rate, "a number"))?;
            let frame = FrameLength::at_rate(number.to_f64());
            if frame.is_none() {
                report
                    .error(Code::BadValue, place(rate), "`frameRate` must lie in 0.001..1000000")
                    .help("it is the number of frames in a second, such as 60");
            }
            frame
        });
        self.frame = own.or(self.frame);
    }

    /// A time in a machine file: seconds as a number, or a string with a unit.
    pub(crate) fn time(&mut self, value: &Value<'_>) -> Option<Placed<TimeDecl>> {
        let written = self.written_time(value)?;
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
        Some(Placed { value: TimeDecl { written, frame: self.frame }, place: place(value) })
    }

    /// A time in a format that has only seconds, so that a number in quotes is not ambiguous.
    pub(crate) fn seconds(&mut self, value: &Value<'_>) -> Option<Micros> {
        Some(self.written_time(value)?.at(self.frame.unwrap_or_default()))
    }

    fn written_time(&mut self, value: &Value<'_>) -> Option<WrittenTime> {
        let text = match value {
            Value::NumberLit(number) => number.value,
            Value::StringLit(text) => &text.value,
            _ => return self.wrong_type(value, "a time"),
        };
        self.parse_time(text, place(value)).map(Time::nearest)
    }

    pub(crate) fn parse_time<'t>(&mut self, text: &'t str, place: Place) -> Option<Time<'t>> {
        match Time::parse(text) {
            Some(time) if time.splits_a_frame() => self
                .error(
                    Code::BadValue,
                    place,
                    format!("{} is not a whole number of frames", quote(text)),
                )
                .help("for part of a frame, write the time in `ms`"),
            Some(time) if !time.number.is_negative() => return Some(time),
            Some(_) => self.error(Code::BadValue, place, "a time cannot be negative"),
            None => self
                .error(Code::BadValue, place, format!("{} is not a time", quote(text)))
                .help("write seconds as a number, or add a unit: `400ms`, `1.5s`, `12f`"),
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
