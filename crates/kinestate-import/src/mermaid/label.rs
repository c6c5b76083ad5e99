//! Taking a label apart as `event [guard] / actions`.

use super::prose;

#[derive(Default)]
pub(super) struct Label<'t> {
    pub(super) event: Option<&'t str>,
    /// A time, as a machine file writes it.
    pub(super) after: Option<String>,
    pub(super) guard: Option<&'t str>,
    /// Whether it is an `else`, which is asked after the other arrows of its state.
    pub(super) is_fallback: bool,
    pub(super) actions: &'t str,
}

impl<'t> Label<'t> {
    /// Out of a choice, a condition needs no brackets.
    pub(super) fn new(text: &'t str, leaves_choice: bool) -> Self {
        let filled = |text: &'t str| Some(text.trim()).filter(|text| !text.is_empty());
        if let Some(event) = prose::unquoted(text) {
            return Self { event: filled(event), ..Self::default() };
        }
        let (head, actions) = split_actions(text);
        let bracketed = head.strip_suffix(']').and_then(|head| head.split_once('['));
        let (event, guard) = match bracketed {
            Some(parts) => parts,
            None if leaves_choice => bare_condition(head).map_or((head, ""), |guard| ("", guard)),
            None => (head, ""),
        };
        let (event, guard) = (filled(event), filled(guard));
        let (after, is_fallback) = (event.and_then(delay), guard.is_some_and(is_else));
        let event = event.map(|event| prose::unquoted(event).and_then(filled).unwrap_or(event));
        Self {
            event: event.filter(|_| after.is_none()),
            after,
            guard: guard.filter(|_| !is_fallback),
            is_fallback,
            actions,
        }
    }

    /// Whether the arrow waits for nothing.
    pub(super) fn is_unconditional(&self) -> bool {
        self.event.is_none() && self.after.is_none() && self.guard.is_none()
    }
}

/// A `/` inside a word belongs to it, as in `on/off`, and one inside brackets divides.
fn split_actions(text: &str) -> (&str, &str) {
    let (mut depth, mut previous) = (0_usize, ' ');
    for (at, character) in text.char_indices() {
        match character {
            '[' | '(' => depth += 1,
            ']' | ')' => depth = depth.saturating_sub(1),
            '/' if depth == 0 && (previous.is_whitespace() || previous == ']') => {
                return (text[..at].trim_end(), &text[at + 1..]);
            }
            _ => {}
        }
        previous = character;
    }
    (text, "")
}

fn bare_condition(text: &str) -> Option<&str> {
    let after_if = text.split_once(' ').filter(|(word, _)| word.eq_ignore_ascii_case("if"));
    let is_condition = is_else(text) || text.contains(['<', '>', '=', '≤', '≥', '≠']);
    after_if.map(|(_, condition)| condition).or(is_condition.then_some(text))
}

fn is_else(text: &str) -> bool {
    ["else", "otherwise"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// The time of `after 2s` or `after(400 ms)`.
fn delay(event: &str) -> Option<String> {
    /// Any time of so few digits is in range.
    const DIGITS: usize = 10;
    let event = event.to_ascii_lowercase();
    let time = event.strip_prefix("after")?.trim_matches(['(', ')', ' ']);
    let (number, unit) = time.split_at(time.find(|c: char| !c.is_ascii_digit() && c != '.')?);
    let unit = match unit.trim() {
        "ms" | "milliseconds" => "ms",
        "s" | "sec" | "second" | "seconds" => "s",
        _ => return None,
    };
    let number: f64 = number.parse().ok().filter(|_| number.len() <= DIGITS)?;
    Some(format!("{number}{unit}"))
}
