//! Parsing the actions after a label's `/`.

use super::expression::{is_input, is_name_character, tokens, with_decimal_point};
use super::prose;

/// An action such as `x = 1`, as the parts of a `set` or `add` command.
pub(super) struct InputAssignment<'t> {
    pub(super) verb: &'static str,
    pub(super) input: &'t str,
    pub(super) value: String,
}

/// Splits a list at `,` and `;`, after a call, and at line breaks that do not just wrap a phrase.
pub(super) fn split(list: &str) -> Vec<String> {
    let (mut items, mut start, mut depth, mut in_value) = (Vec::new(), 0, 0_usize, false);
    for (at, character) in list.char_indices() {
        let (before, after) = (&list[..at], &list[at + character.len_utf8()..]);
        depth =
            (depth + usize::from(character == '(')).saturating_sub(usize::from(character == ')'));
        in_value |= character == '=';
        let is_digit = |c: char| c.is_ascii_digit();
        let separates = match character {
            ',' => !(in_value && before.ends_with(is_digit) && after.starts_with(is_digit)),
            ';' => true,
            ' ' => !in_value && before.ends_with("()") && starts_with_call(after),
            _ => false,
        };
        if separates && depth == 0 {
            items.push(&list[start..at]);
            (start, in_value) = (at + 1, false);
        }
    }
    items.push(&list[start..]);
    let mut actions = Vec::new();
    for item in items {
        let lines = item.lines().map(str::trim).filter(|line| !line.is_empty());
        if lines.clone().all(|line| is_code(line) || !line.contains(' ')) {
            actions.extend(lines.map(String::from));
        } else {
            actions.push(prose::one_line(item));
        }
    }
    actions
}

/// Whether `text` starts with a call or an assignment, and so is not prose.
pub(super) fn is_code(text: &str) -> bool {
    starts_with_call(text) || assignment(text.trim()).is_some()
}

fn starts_with_call(text: &str) -> bool {
    let text = text.trim_start();
    is_input(text) && text.trim_start_matches(is_name_character).starts_with('(')
}

/// Parses `x = 1`, `x := 1`, `x += 1` and the other compound operators, `x++` and `++x`.
pub(super) fn assignment(action: &str) -> Option<InputAssignment<'_>> {
    let (input, rest) = match action.split_at_checked(2) {
        Some((step @ ("++" | "--"), input)) => (input, step),
        _ => action.split_at(action.find(|c| !is_name_character(c))?),
    };
    let operation =
        rest.split_once('=').map(|(sign, value)| (sign.trim(), with_decimal_point(value)));
    let (verb, value) = match operation {
        Some(("" | ":", value)) if !value.starts_with('=') => ("set", value),
        Some(("+", value)) => ("add", value),
        Some(("-", value)) if tokens(&value).len() == 1 => ("add", format!("-{value}")),
        Some(("-", value)) => ("add", format!("-({value})")),
        Some((sign @ ("*" | "/"), value)) => ("set", format!("{input} {sign} ({value})")),
        None if rest.trim() == "++" => ("add", "1".into()),
        None if rest.trim() == "--" => ("add", "-1".into()),
        _ => return None,
    };
    let is_name = is_input(input) && input.chars().all(is_name_character);
    is_name.then_some(InputAssignment { verb, input, value })
}

/// Advice, if an action's `name` looks as if it were meant to be more than a name.
pub(super) fn doubt(name: &str) -> Option<&'static str> {
    let verb = name.split_once(' ').map(|(verb, _)| verb);
    if name.contains("%%") || name.contains(" #") {
        Some(prose::COMMENT_ADVICE)
    } else if name.contains('(') {
        Some("an action takes no arguments, so they are part of its name")
    } else if name.contains(['=', '<', '>', '[', '^']) || name.contains("++") || verb == Some("if")
    {
        Some("an action is a name or an assignment; a `[guard]` goes before the `/`")
    } else if matches!(verb, Some("set" | "add" | "fire" | "send" | "raise" | "request")) {
        Some("an assignment is `x = 1`; add other commands to the machine file")
    } else if name.starts_with(|first: char| first.is_ascii_digit()) || name.contains(" / ") {
        Some("the first `/` starts the actions; to divide, put the condition in `[brackets]`")
    } else {
        None
    }
}
