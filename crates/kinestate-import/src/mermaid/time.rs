//! Parsing the times in labels, such as `after 2s`.

use kinestate_compiler::text;

use super::expression::with_decimal_point;

/// The spellings of each unit, with its length in microseconds.
const UNITS: [(&[&str], f64); 4] = [
    (&["ms", "msec", "msecs", "millis", "millisecond", "milliseconds"], 1e3),
    (&["s", "sec", "secs", "second", "seconds"], SECOND),
    (&["m", "min", "mins", "minute", "minutes"], 60e6),
    (&["h", "hr", "hrs", "hour", "hours"], 3600e6),
];
const SECOND: f64 = 1e6;

pub(super) struct LabelDelay {
    /// As a machine file writes it.
    pub(super) time: String,
    /// False if it was a bare number, which is taken as seconds.
    pub(super) has_unit: bool,
}

/// Parses `after 2s`, `after(400 ms)`, `after 1min 30s` or `wait 2s`.
pub(super) fn delay(text: &str) -> Option<LabelDelay> {
    let text = text.to_ascii_lowercase();
    let time = ["after", "wait for", "wait"].iter().find_map(|word| text.strip_prefix(word))?;
    let mut rest = time.trim_matches(['(', ')', ':', ' ']);
    // `wait2` is an event.
    if let Some((number, "")) = number(rest).filter(|_| rest.len() < time.len()) {
        return Some(LabelDelay {
            time: text::time((number * SECOND).round() as u64),
            has_unit: false,
        });
    }
    let mut micros = 0.0;
    loop {
        let (length, after) = quantity(rest)?;
        (micros, rest) = (micros + length, after.trim_start());
        if rest.is_empty() {
            return Some(LabelDelay { time: text::time(micros.round() as u64), has_unit: true });
        }
    }
}

/// Whether `text` looks as if it were about a time, as `timeout 5s` and `after 3 frames` do.
pub(super) fn is_mentioned(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let words: Vec<_> =
        text.split([' ', '(', ')', ':', '=', '~', '_']).filter(|w| !w.is_empty()).collect();
    let is_time_word =
        |word: &str| ["after", "every", "wait", "timeout", "delay", "tm"].contains(&word);
    text.starts_with("after ")
        || text.starts_with("after(")
        || words.iter().any(|word| quantity(word).is_some())
        || words.windows(2).any(|pair| match (number(pair[0]), number(pair[1])) {
            (Some((_, "")), _) => unit(pair[1]).is_some() || ["frames", "ticks"].contains(&pair[1]),
            (_, second) => second.is_some() && is_time_word(pair[0]),
        })
}

/// A number with a unit at the start of `text`, in microseconds, and the text after it.
fn quantity(text: &str) -> Option<(f64, &str)> {
    let (number, rest) = number(text)?;
    let rest = rest.trim_start_matches([',', ' ']);
    let (name, rest) = rest.split_at(rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len()));
    Some((number * unit(name)?, rest))
}

fn number(text: &str) -> Option<(f64, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || c == ',');
    let digits = text[..text.len() - rest.len()].trim_end_matches(',');
    Some((with_decimal_point(digits).parse().ok()?, rest))
}

fn unit(name: &str) -> Option<f64> {
    UNITS.iter().find(|(names, _)| names.contains(&name)).map(|&(_, micros)| micros)
}
