//! Splitting a scenario's line into words, and spelling a name so that it is read back as one.

use std::borrow::Cow;

use crate::{Code, PlacedText, Reporter};

pub(super) struct Word {
    pub(super) text: PlacedText,
    pub(super) quoted: bool,
}

impl Word {
    pub(super) fn is_comma(&self) -> bool {
        !self.quoted && self.text.value == ","
    }
}

fn ends_a_word(character: char) -> bool {
    character.is_whitespace() || matches!(character, '#' | ',')
}

/// `name` as a scenario writes it: in quotes where it needs them, or if `always`.
pub fn spell(name: &str, always: bool) -> Cow<'_, str> {
    let is_plain = |character| {
        !(ends_a_word(character) || character.is_control() || matches!(character, '"' | '\'' | '{'))
    };
    if !always && !name.is_empty() && name.chars().all(is_plain) {
        return Cow::Borrowed(name);
    }
    let escaped = name.replace('\\', "\\\\").replace('"', "\\\"");
    Cow::Owned(format!("\"{}\"", crate::text::printable(&escaped)))
}

/// The words of `line`, which starts at byte `offset` of its file.
pub(super) fn split(line: &str, offset: usize, report: &mut Reporter) -> Option<Vec<Word>> {
    let mut words = Vec::new();
    let mut rest = line.trim_start();
    while let Some(first) = rest.chars().next().filter(|&first| first != '#') {
        let start = offset + line.len() - rest.len();
        let quoted = matches!(first, '"' | '\'');
        let (value, length) = if quoted {
            let Some(unquoted) = unquote(rest, first) else {
                report.error(
                    Code::Syntax,
                    (start..offset + line.len()).into(),
                    "this quote is never closed",
                );
                return None;
            };
            unquoted
        } else {
            let length = rest.find(ends_a_word).unwrap_or(rest.len()).max(1);
            (rest[..length].to_owned(), length)
        };
        words.push(Word {
            text: PlacedText { value, place: (start..start + length).into() },
            quoted,
        });
        rest = rest[length..].trim_start();
    }
    Some(words)
}

/// The quoted string at the start of `text`, and its length with the quotes.
fn unquote(text: &str, mark: char) -> Option<(String, usize)> {
    let mut value = String::new();
    let mut rest = &text[1..];
    loop {
        let special = rest.find([mark, '\\'])?;
        value.push_str(&rest[..special]);
        let after = &rest[special + 1..];
        if rest[special..].starts_with(mark) {
            return Some((value, text.len() - after.len()));
        }
        let (character, length) = escape(after).unwrap_or(('\\', 0));
        value.push(character);
        rest = &after[length..];
    }
}

/// The character that a backslash before `text` stands for, and how many bytes of `text` it uses.
fn escape(text: &str) -> Option<(char, usize)> {
    let character = match text.chars().next()? {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        itself @ ('\\' | '"' | '\'') => itself,
        _ => {
            let digits = text.strip_prefix("u{")?;
            let digits = &digits[..digits.bytes().take(7).position(|byte| byte == b'}')?];
            return Some((
                char::from_u32(u32::from_str_radix(digits, 16).ok()?)?,
                digits.len() + 3,
            ));
        }
    };
    Some((character, 1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Source;

    #[test]
    fn any_name_is_read_back_as_it_was_spelled() {
        for name in
            ["idle", "Base Layer/a", "", "a\"b\\n", "#1, 'x'", "a\nb\u{1b}\t", "待機", "a\\b"]
        {
            let line = spell(name, false);
            let words =
                split(&line, 0, &mut Reporter::new(Source::new("a", &*line).unwrap())).unwrap();
            assert_eq!(
                words.iter().map(|word| word.text.value.as_str()).collect::<Vec<_>>(),
                [name]
            );
        }
    }
}
