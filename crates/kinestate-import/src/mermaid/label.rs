//! Parsing an arrow's label as `event [guard] / actions`.

use kinestate_compiler::text::quote;
use kinestate_compiler::{Code, Place, PlacedText, Reporter};

use super::expression::has_operator;
use super::inputs::InferredInputs;
use super::{actions, prose, time};

#[derive(Default)]
pub(super) struct ArrowLabel {
    pub(super) event: Option<String>,
    /// A time, as a machine file writes it.
    pub(super) after: Option<String>,
    pub(super) guard: Option<String>,
    /// True for an `else`, which is tried after the other arrows of its state.
    pub(super) is_fallback: bool,
    pub(super) actions: String,
}

impl ArrowLabel {
    /// Warns about whatever looks like a condition, a time or an action and becomes an event.
    pub(super) fn parse(
        written: &PlacedText,
        leaves_choice: bool,
        inputs: &mut InferredInputs,
        report: &mut Reporter,
    ) -> Self {
        let (text, place) = (prose::paragraph(&written.value), written.place);
        if let Some(event) = prose::unquoted(&text) {
            return Self { event: filled(&prose::one_line(event)), ..Self::default() };
        }
        let (head, actions) = split_actions(&text);
        let head = prose::one_line(head);
        let bare = || {
            // `n = 0` on its own could be an assignment.
            let is_ambiguous = !leaves_choice && actions::assignment(&head).is_some();
            let (event, guard) = bare_condition(&head).filter(|_| !is_ambiguous)?;
            // Out of a choice it is a guard even if the game has to answer it.
            ((leaves_choice && event.is_empty()) || inputs.accepts(guard, place))
                .then_some((event, guard))
        };
        let (event, guard) = bracketed_guard(&head).or_else(bare).unwrap_or((&head, ""));
        let is_fallback = is_else(guard) || (guard.is_empty() && is_else(event));
        let mut label = Self {
            guard: filled(guard).filter(|_| !is_fallback),
            is_fallback,
            actions: actions.into(),
            ..Self::default()
        };
        if !(guard.is_empty() && is_fallback) {
            label.read_trigger(event.trim(), place, report);
        }
        label
    }

    /// Whether the arrow has no event, time or guard.
    pub(super) fn is_unconditional(&self) -> bool {
        self.event.is_none() && self.after.is_none() && self.guard.is_none()
    }

    /// Reads the part before the guard, which is an event or a time.
    fn read_trigger(&mut self, text: &str, place: Place, report: &mut Reporter) {
        // Mermaid draws `**go**` as a bold `go`.
        let text = text.strip_prefix("**").and_then(|text| text.strip_suffix("**")).unwrap_or(text);
        if let Some(event) = prose::unquoted(text) {
            self.event = filled(event).or_else(|| filled(text));
        } else if let Some(delay) = time::delay(text) {
            if !delay.has_unit {
                let message = format!("this time has no unit, and is taken as {}", delay.time);
                report.warning(Code::NotImported, place, message).help("add `s` or `ms`");
            }
            self.after = Some(delay.time);
        } else {
            if let Some((kind, advice)) = lookalike(text) {
                let message = format!("{} looks like {kind}, but becomes an event", quote(text));
                report
                    .warning(Code::NotImported, place, message)
                    .help(format!("{advice}; if an event is meant, put it in quotes"));
            }
            self.event = filled(text);
        }
    }
}

fn filled(text: &str) -> Option<String> {
    Some(text.trim()).filter(|text| !text.is_empty()).map(String::from)
}

/// Splits at the `/` that starts the actions. One inside brackets, or in `on/off`, does not.
fn split_actions(text: &str) -> (&str, &str) {
    let (mut depth, mut previous, mut in_comparison) = (0_usize, ' ', false);
    for (at, character) in text.char_indices() {
        match character {
            '[' | '(' => depth += 1,
            ']' | ')' => depth = depth.saturating_sub(1),
            '<' | '>' | '=' | '≤' | '≥' | '≠' if depth == 0 => in_comparison = true,
            '/' if depth == 0 => {
                let rest = &text[at + 1..];
                let is_division =
                    in_comparison && rest.trim_start().starts_with(|c: char| c.is_ascii_digit());
                let stands_apart = previous.is_whitespace()
                    || "])\"".contains(previous)
                    || rest.starts_with(char::is_whitespace);
                // Looking no further than the next `/` keeps the cost linear.
                let first_action = rest.split('/').next().unwrap_or_default();
                if !is_division && (stands_apart || actions::is_code(first_action)) {
                    return (text[..at].trim_end(), rest);
                }
            }
            _ => {}
        }
        previous = character;
    }
    (text, "")
}

/// The event and the guard of `event [guard]` or `[guard] event`.
fn bracketed_guard(text: &str) -> Option<(&str, &str)> {
    if let Some(text) = text.strip_suffix(']') {
        return text.split_once('[').map(|(event, guard)| (event, guard.trim()));
    }
    let (guard, event) = text.strip_prefix('[')?.split_once(']')?;
    has_operator(guard).then_some((event, guard.trim()))
}

/// The event and the guard of `hp <= 0`, `if ready`, `hit when hp > 0` or `hit (hp > 0)`.
fn bare_condition(text: &str) -> Option<(&str, &str)> {
    let lower = text.to_ascii_lowercase();
    let at_keyword = |keyword: &str| {
        let (at, _) = lower.match_indices(keyword).find(|&(at, _)| {
            (at == 0 || lower[..at].ends_with(' '))
                && lower[at + keyword.len()..].starts_with([' ', '('])
        })?;
        let event = text[..at].trim_end_matches([' ', ',']);
        Some((if is_else(event) { "" } else { event }, text[at + keyword.len()..].trim()))
    };
    let in_parentheses =
        || text.strip_suffix(')')?.split_once('(').filter(|(event, _)| !has_operator(event));
    // "When ready" could as well be an event, so only `if` needs no operator.
    let is_condition = |(_, guard): &(&str, &str)| has_operator(guard);
    at_keyword("if")
        .or_else(|| at_keyword("when").filter(is_condition))
        .or_else(|| in_parentheses().filter(|(event, _)| event.ends_with(' ')).filter(is_condition))
        .or_else(|| Some(("", text.trim_end_matches('?'))).filter(is_condition))
}

fn is_else(text: &str) -> bool {
    ["else", "otherwise"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// What else the name of an `event` looks like, and how to write that.
fn lookalike(event: &str) -> Option<(&'static str, &'static str)> {
    let is_condition_word = |word: &str| {
        ["if", "when", "unless", "until", "while"].iter().any(|w| word.eq_ignore_ascii_case(w))
    };
    // The halves of `on/off` and `Save/Load` are alike. Those of `PRESS/beep` and `coin/lamp_on` are not.
    let is_pair = |(left, right): (&str, &str)| {
        let case = |half: &str| half.starts_with(char::is_uppercase);
        let is_identifier = right.contains('_')
            || (right.starts_with(char::is_lowercase) && right.contains(char::is_uppercase));
        case(left) == case(right) && !is_identifier
    };
    if event.contains("%%") || event.starts_with("# ") || event.contains(" # ") {
        Some(("it has a comment", prose::COMMENT_ADVICE))
    } else if time::is_mentioned(event) {
        Some(("a time", "a time stands alone, with a unit: `after 2s`"))
    } else if has_operator(event)
        || event.contains(['[', ']'])
        || event.ends_with('?')
        || (event.contains(' ') && event.split(' ').any(is_condition_word))
    {
        Some(("a condition", "a guard comes last, in brackets: `hit [hp > 0]`"))
    } else if actions::is_code(event)
        || event.split_once('/').is_some_and(|halves| !is_pair(halves))
    {
        Some(("an action", "actions follow a `/` with a space: `hit / flash`"))
    } else {
        None
    }
}
