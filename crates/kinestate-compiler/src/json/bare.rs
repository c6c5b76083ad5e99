//! Unquoted words that the parser rejects: keys such as `Sprite.color.a`, `2d` and those with combining
//! marks, and `True` in any letter case.
//!
//! The parser is given a copy in which they are masked. It has the same length, so offsets stay valid.

use std::borrow::Cow;

use jsonc_parser::ast::{
    Array, NumberLit, Object, ObjectProp, ObjectPropName, StringLit, Value, WordLit,
};

/// Word processors put these in place of straight quotes.
pub(crate) const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];

pub(crate) fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || "_-$.".contains(character)
        || !(character.is_ascii() || character.is_whitespace() || CURLY_QUOTES.contains(&character))
}

/// `text` with underscores for every bare key, and with its keywords in lower case.
pub(crate) fn mask(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let (token, after) = rest.split_at(token_length(rest, first));
        if is_word_character(first) && after.trim_start().starts_with(':') {
            masked.extend(std::iter::repeat_n('_', token.len()));
        } else {
            let mut keywords = ["true", "false", "null"].into_iter();
            masked += keywords.find(|word| word.eq_ignore_ascii_case(token)).unwrap_or(token);
        }
        rest = after;
    }
    masked
}

/// The length of the comment, string, word or single character at the start of `text`.
pub(crate) fn token_length(text: &str, first: char) -> usize {
    let opens_comment = |text: &str| text.starts_with("//") || text.starts_with("/*");
    let end = if text.starts_with("//") {
        text.find('\n')
    } else if let Some(comment) = text.strip_prefix("/*") {
        comment.find("*/").map(|at| at + "/**/".len())
    } else if matches!(first, '"' | '\'') {
        let mut escaped = false;
        let closes = |character| {
            let closes = character == first && !escaped;
            escaped = character == '\\' && !escaped;
            closes
        };
        text[1..].find(closes).map(|at| at + 2)
    } else if is_word_character(first) {
        let goes_on = |at, c| is_word_character(c) || (c == '/' && !opens_comment(&text[at..]));
        text.char_indices().find(|&(at, c)| !goes_on(at, c)).map(|(at, _)| at)
    } else {
        Some(first.len_utf8())
    };
    end.unwrap_or(text.len())
}

/// Restores the original keys of `text` in a value parsed from the masked copy.
pub(crate) fn unmask<'s>(value: Value<'_>, text: &'s str) -> Value<'s> {
    let string = |StringLit { range, value }: StringLit<'_>| StringLit {
        range,
        value: Cow::Owned(value.into_owned()),
    };
    let member = |ObjectProp { range, name, value }: ObjectProp<'_>| ObjectProp {
        range,
        name: match name {
            ObjectPropName::String(name) => ObjectPropName::String(string(name)),
            ObjectPropName::Word(WordLit { range, .. }) => {
                ObjectPropName::Word(WordLit { range, value: &text[range.start..range.end] })
            }
        },
        value: unmask(value, text),
    };
    match value {
        Value::StringLit(literal) => Value::StringLit(string(literal)),
        Value::NumberLit(NumberLit { range, .. }) => {
            Value::NumberLit(NumberLit { range, value: &text[range.start..range.end] })
        }
        Value::BooleanLit(flag) => Value::BooleanLit(flag),
        Value::NullKeyword(null) => Value::NullKeyword(null),
        Value::Object(Object { range, properties }) => Value::Object(Object {
            range,
            properties: properties.into_iter().map(member).collect(),
        }),
        Value::Array(Array { range, elements }) => {
            let elements = elements.into_iter().map(|element| unmask(element, text)).collect();
            Value::Array(Array { range, elements })
        }
    }
}
