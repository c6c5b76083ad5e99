//! The names that an expression or a command refers to, so that a tool can rename them.

use std::borrow::Cow;
use std::ops::Range;

use crate::format::machine::expression::{self, Expression, Name, ParsedCommand, Term};
pub use crate::format::machine::expression::{is_function, is_name_character};
use crate::words::BOOLS;
use crate::{Place, PlacedText, Reporter, Source};

/// A name in an expression or a command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// What it names.
    pub kind: Mentioned,
    /// The name, without quotes.
    pub name: String,
    /// Its byte range, including any quotes.
    pub range: Range<usize>,
}

/// What a [`Mention`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named by its word")]
pub enum Mentioned {
    Input,
    Event,
    State,
}

/// The names in a `when`, from left to right. There are none if it does not parse.
pub fn in_expression(text: &str) -> Vec<Mention> {
    let (text, mut report, mut found) = (placed(text), reporter(), Vec::new());
    if let Some(parsed) = expression::parse(&text, &mut report) {
        walk(&parsed, &mut found);
    }
    found
}

/// The names in a command, from left to right. There are none if it does not parse.
pub fn in_command(text: &str) -> Vec<Mention> {
    let (text, mut report, mut found) = (placed(text), reporter(), Vec::new());
    match expression::parse_command(&text, |_| false, &mut report) {
        Some(ParsedCommand::Set(input, value) | ParsedCommand::Add(input, value)) => {
            found.push(mention(Mentioned::Input, input));
            walk(&value, &mut found);
        }
        Some(ParsedCommand::Fire(input)) => found.push(mention(Mentioned::Input, input)),
        Some(ParsedCommand::Send(event, fields)) => {
            found.push(mention(Mentioned::Event, event));
            fields.iter().for_each(|(_, value)| walk(value, &mut found));
        }
        Some(ParsedCommand::Request(state)) => found.push(mention(Mentioned::State, state)),
        Some(ParsedCommand::Do(_)) | None => {}
    }
    found
}

impl Mentioned {
    /// `name` as an expression or a command writes it: in quotes where it needs them.
    pub fn spell(self, name: &str) -> Cow<'_, str> {
        let is_plain = match self {
            Self::Input => {
                name.chars().all(is_name_character)
                    && !name.starts_with(|first: char| first.is_ascii_digit() || first == '.')
                    && BOOLS.meaning(name).is_none()
            }
            Self::Event | Self::State => {
                name.trim() == name && !name.contains([')', '{']) && !name.starts_with(['"', '\''])
            }
        };
        // A name with both kinds of quote cannot be quoted. It still works at the end of a command.
        quoted(name).filter(|_| !is_plain).map_or(name.into(), Cow::from)
    }

    /// Puts `name` in place of the mention at `range` of `text`.
    pub fn replace(self, text: &mut String, range: Range<usize>, name: &str) {
        // In `add 'hit points'-1`, only the quotes end the name.
        let keeps_quotes = text[range.start..].starts_with(['"', '\''])
            && text[range.end..].starts_with(|next: char| !next.is_whitespace() && next != ')');
        let spelled =
            quoted(name).filter(|_| keeps_quotes).map_or_else(|| self.spell(name), Cow::from);
        text.replace_range(range, &spelled);
    }
}

/// `name` in a kind of quote that it does not contain, since there are no escapes.
pub fn quoted(name: &str) -> Option<String> {
    ['\'', '"']
        .into_iter()
        .find(|&mark| !name.contains(mark))
        .map(|mark| format!("{mark}{name}{mark}"))
}

/// `text` with the place that it would have as a quoted string at the start of a file.
fn placed(text: &str) -> PlacedText {
    PlacedText { value: text.into(), place: Place { start: 0, end: text.len() + 2 } }
}

fn reporter() -> Reporter {
    Reporter::new(Source::empty("".as_ref()))
}

fn mention(kind: Mentioned, name: Name<'_>) -> Mention {
    Mention { kind, name: name.value.into(), range: name.place.start - 1..name.place.end - 1 }
}

fn walk(expression: &Expression<'_>, found: &mut Vec<Mention>) {
    match &expression.term {
        Term::Name(input) => found.push(mention(Mentioned::Input, *input)),
        Term::OfState(_, state) => found.push(mention(Mentioned::State, *state)),
        Term::Call(_, arguments) => arguments.iter().for_each(|argument| walk(argument, found)),
        Term::Not(inner) | Term::Negative(inner) => walk(inner, found),
        Term::Chain(first, others) => {
            walk(first, found);
            for (_, operand) in others {
                walk(operand, found);
            }
        }
        Term::Number(_) | Term::Bool(_) | Term::Guard(_) => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_name_does_not_run_into_what_follows() {
        for (before, after) in
            [("add 'hit points'-1", "add 'hp'-1"), ("add 'hit points' -1", "add hp -1")]
        {
            let mut text = before.to_owned();
            Mentioned::Input.replace(&mut text, in_command(before)[0].range.clone(), "hp");
            assert_eq!(text, after);
        }
    }

    #[test]
    fn a_name_is_read_back_as_it_was_spelled() {
        for name in ["jump", "hit points", "it's", "say \"hi\"", "5'6\" (tall)"] {
            for (kind, verb) in [
                (Mentioned::Input, "fire"),
                (Mentioned::Event, "send"),
                (Mentioned::State, "request"),
            ] {
                assert_eq!(in_command(&format!("{verb} {}", kind.spell(name)))[0].name, name);
            }
        }
    }
}
