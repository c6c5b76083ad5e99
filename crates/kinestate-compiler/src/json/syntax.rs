//! Parsing JSON, and explaining syntax errors.

use std::sync::Arc;

use jsonc_parser::ast::ObjectPropName;
use jsonc_parser::common::Range;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, ParseOptions, ParseStringErrorKind};

use super::Value;
use super::bare::{self, CURLY_QUOTES, is_word_character};
use crate::text::{BACKSLASH_ADVICE, quote};
use crate::{Code, Place, Reporter, Source, limits};

/// Parses `text`, which must be the text of the reporter's source.
pub(crate) fn parse<'s>(text: &'s str, report: &mut Reporter) -> Option<Value<'s>> {
    let parsed = parse_as_it_is(text).or_else(|error| match bare::mask(text) {
        masked if masked == text => Err(error),
        masked => Ok(parse_as_it_is(&masked)?.map(|root| bare::unmask(root, text))),
    });
    match parsed {
        Ok(Some(root)) => return Some(root),
        Ok(None) => _ = report.error(Code::Syntax, Place::default(), "the file is empty"),
        Err(error) => explain(&error, text, report),
    }
    None
}

/// Parses an included file, whose places start at `base`.
pub(crate) fn parse_at<'s>(
    source: &'s Arc<Source>,
    base: usize,
    report: &mut Reporter,
) -> Option<Value<'s>> {
    let mut own = Reporter::new(source.clone());
    let mut root = parse(source.text(), &mut own);
    for error in own.finish() {
        let place = (base + error.place().start..base + error.place().end).into();
        report.error(error.code(), place, error.message()).0.help = error.advice().map(Into::into);
    }
    shift(root.as_mut()?, base);
    root
}

fn shift(value: &mut Value<'_>, by: usize) {
    let move_on = |range: &mut Range| *range = Range::new(range.start + by, range.end + by);
    move_on(match value {
        Value::StringLit(text) => &mut text.range,
        Value::NumberLit(number) => &mut number.range,
        Value::BooleanLit(flag) => &mut flag.range,
        Value::NullKeyword(null) => &mut null.range,
        Value::Array(array) => {
            array.elements.iter_mut().for_each(|item| shift(item, by));
            &mut array.range
        }
        Value::Object(object) => {
            for member in &mut object.properties {
                move_on(&mut member.range);
                move_on(match &mut member.name {
                    ObjectPropName::String(name) => &mut name.range,
                    ObjectPropName::Word(name) => &mut name.range,
                });
                shift(&mut member.value, by);
            }
            &mut object.range
        }
    });
}

fn parse_as_it_is(text: &str) -> Result<Option<Value<'_>>, ParseError> {
    let options = ParseOptions {
        allow_missing_commas: false,
        allow_non_finite_numbers: false,
        allow_hexadecimal_numbers: false,
        // They would silently turn `art\hero.png` into `arthero.png`.
        allow_extended_string_escapes: false,
        ..ParseOptions::default()
    };
    Ok(jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options)?.value)
}

fn explain(error: &ParseError, text: &str, report: &mut Reporter) {
    let mut place: Place = (error.range().start..error.range().end).into();
    let mut message = error.kind().to_string();
    if let Some(first) = message.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    let advice = match error.kind() {
        ParseErrorKind::NestingDepthExceeded => {
            let states = limits::STATE_DEPTH;
            let message = format!("this nests past the limits of 512 brackets and {states} states");
            report.error(Code::Limit, place, message);
            return;
        }
        _ if report.source().path().extension().is_some_and(|end| end == "scenario") => {
            Some("this file is a scenario, but a machine is needed here")
        }
        ParseErrorKind::UnexpectedToken | ParseErrorKind::UnexpectedWord => {
            place = word_at(text, place.start);
            let word = &text[place.start..place.end];
            message = format!("unexpected {}", quote(word));
            advise(word, &text[place.end..])
        }
        ParseErrorKind::String(ParseStringErrorKind::UnterminatedStringLiteral) => None,
        ParseErrorKind::String(_) => Some(BACKSLASH_ADVICE),
        _ => None,
    };
    report.error(Code::Syntax, place, message).0.help = advice.map(Into::into);
}

/// The whole word around `at`, such as `400ms`, or else the one character there.
fn word_at(text: &str, at: usize) -> Place {
    let (before, after) = text.split_at(text.floor_char_boundary(at));
    let length = after.len() - after.trim_start_matches(is_word_character).len();
    if length == 0 {
        return (before.len()..text.ceil_char_boundary(before.len() + 1)).into();
    }
    (before.trim_end_matches(is_word_character).len()..before.len() + length).into()
}

fn advise(word: &str, after: &str) -> Option<&'static str> {
    Some(match word {
        "#" => "a comment starts with `//`",
        "`" => "the file must hold JSON alone, with no backticks around it",
        "NaN" | "Infinity" => "numbers must be finite",
        _ if word.starts_with(CURLY_QUOTES) => "write straight quotes: `\"`",
        _ if word == "=" || after.starts_with('=') => "a key is followed by `:`",
        _ if word.starts_with(is_word_character) => "a string goes in quotes",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Json, Source};

    /// The text as plain JSON, or else the error with its advice.
    fn read(text: &str) -> String {
        let mut report = Reporter::new(Source::new("a.json", text).unwrap());
        if let Some(root) = parse(text, &mut report) {
            return Json::from(&root).to_string();
        }
        let error = report.finish().remove(0);
        format!("{}; {}", error.message(), error.advice().unwrap_or_default())
    }

    #[test]
    fn bare_words_read_like_clean_ones() {
        assert_eq!(
            read("{Arm/Hand.x: 1, 2d : True, खड़ा: [FALSE// it's\n, 'a.b: \\'True'], null_x: Null}"),
            read(r#"{"Arm/Hand.x":1,"2d":true,"खड़ा":[false,"a.b: 'True"],"null_x":null}"#)
        );
    }

    #[test]
    fn a_slip_is_named_with_its_cure() {
        for (text, said) in [
            ("{a.b: 400ms}", "unexpected `400ms`; a string goes in quotes"),
            ("{“a”: 1}", "unexpected `“`; write straight quotes"),
            ("# note\n{}", "unexpected `#`; a comment starts with `//`"),
            (r#"{"a": "art\hero.png"}"#, "invalid escape; a backslash"),
        ] {
            assert!(read(text).starts_with(said), "{}", read(text));
        }
    }

    #[test]
    fn no_beginning_of_a_file_parses() {
        let text = "{é.x: /* ' */ [True, \"\\\\\", '\\u00e9“', -1.5e3], // b\n c/d: {}}";
        for (end, _) in text.char_indices() {
            assert!(read(&text[..end]).contains("; "), "{}", &text[..end]);
        }
    }
}
