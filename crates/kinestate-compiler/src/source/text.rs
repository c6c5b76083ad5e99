//! Wording that messages share.

use std::borrow::Cow;
use std::fmt::Write;

use kinestate_core::time::Micros;

pub(crate) const BACKSLASH_ADVICE: &str =
    "a backslash in a string starts an escape: write `\\\\`, or `/` in a path";

/// Escapes the characters that a terminal would act on, or that XML cannot hold.
pub fn printable(text: &str) -> Cow<'_, str> {
    escape(text, |escaped, character| escaped.extend(character.escape_default()))
}

/// Like [`printable`], for one line of JSON. The result parses to the same value.
pub fn printable_json(json: &str) -> Cow<'_, str> {
    escape(json, |escaped, character| _ = write!(escaped, "\\u{:04x}", u32::from(character)))
}

fn escape(text: &str, write_escape: fn(&mut String, char)) -> Cow<'_, str> {
    let is_unprintable = |c: char| {
        let reorders_text = matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
        c.is_control() || reorders_text || matches!(c, '\u{FFFE}' | '\u{FFFF}')
    };
    if !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::new();
    for character in text.chars() {
        if is_unprintable(character) {
            write_escape(&mut escaped, character);
        } else {
            escaped.push(character);
        }
    }
    Cow::Owned(escaped)
}

/// User text in backticks, truncated if it is very long.
pub fn quote(word: &str) -> String {
    match word.char_indices().nth(120) {
        Some((cut, _)) => format!("`{}…`", printable(&word[..cut])),
        None => format!("`{}`", printable(word)),
    }
}

/// Quotes `path` so that a shell passes it on unchanged, and a program takes it for no option.
pub fn as_argument(path: String) -> String {
    let path = if path.starts_with('-') { format!("./{path}") } else { path };
    let is_plain =
        |c: char| c.is_alphanumeric() || "_-.:/".contains(c) || std::path::is_separator(c);
    if path.chars().all(is_plain) {
        path
    } else if path.chars().all(|c| is_plain(c) || " #&'()+,;=@".contains(c)) {
        // Double quotes work in every shell, but leave `$`, `` ` ``, `!` and `%` active.
        format!("\"{path}\"")
    } else {
        let apostrophe = if cfg!(windows) { "''" } else { r"'\''" };
        format!("'{}'", path.replace('\'', apostrophe))
    }
}

/// Words in backticks, as in "`a`, `b` or `c`".
pub fn one_of<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let words: Vec<_> = words.into_iter().map(quote).collect();
    match words.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => words.concat(),
    }
}

/// The candidate that `word` is most likely a typo of, if any is close enough.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST: usize = 200;
    let word = lowercase(Some(word).filter(|word| word.len() <= LONGEST)?);
    let length = word.chars().count();
    let allowed = length.div_ceil(3);
    let distance = |candidate: &str| strsim::osa_distance(&word, &lowercase(candidate));
    let near = |candidate: &&str| {
        candidate.len() <= LONGEST && candidate.chars().count().abs_diff(length) <= allowed
    };
    let scored =
        candidates.into_iter().filter(near).map(|candidate| (distance(candidate), candidate));
    let (distance, best) = scored.min_by_key(|&(distance, _)| distance)?;
    (distance <= allowed && distance < length).then_some(best)
}

/// Up to `most` candidates, the most like `word` first.
pub fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
    most: usize,
) -> Vec<&'a str> {
    let start = |text: &str| lowercase(&text[..text.floor_char_boundary(64)]);
    let word = start(word);
    let likeness = |candidate: &str| {
        let candidate = start(candidate);
        f64::from(candidate.contains(&word)) + strsim::jaro_winkler(&word, &candidate)
    };
    let mut scored: Vec<_> = candidates.into_iter().map(|it| (likeness(it), it)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(most).map(|(_, candidate)| candidate).collect()
}

/// A time, exactly, as files write it: `400ms` or `1.5s`.
pub fn time(time: Micros) -> String {
    let (unit, digits, name) =
        if time < 1_000_000 { (1_000, 3, "ms") } else { (1_000_000, 6, "s") };
    let mut text = (time / unit).to_string();
    if !time.is_multiple_of(unit) {
        _ = write!(text, ".{:0digits$}", time % unit);
        text.truncate(text.trim_end_matches('0').len());
    }
    text + name
}

/// For comparing names. `str::to_lowercase` would link tables that only a final Greek sigma needs.
fn lowercase(text: &str) -> String {
    text.chars().flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_exact() {
        let shown = [0, 1, 400_000, 66_668, 1_500_000, u64::MAX].map(time);
        assert_eq!(
            shown,
            ["0ms", "0.001ms", "400ms", "66.668ms", "1.5s", "18446744073709.551615s"]
        );
    }

    #[test]
    fn a_path_with_a_space_can_be_pasted() {
        assert_eq!(as_argument("art/hero.scenario".into()), "art/hero.scenario");
        assert_eq!(as_argument("my hero.scenario".into()), "\"my hero.scenario\"");
    }

    #[test]
    fn only_near_words_are_suggested() {
        assert_eq!(closest("hovr", ["idle", "hover"]), Some("hover"));
        assert_eq!(closest("IDLE", ["idle", "hover"]), Some("idle"));
        assert_eq!(closest("x", ["y"]), None);
        assert_eq!(closest("swim", ["idle", "hover"]), None);
    }

    #[test]
    fn escape_sequences_are_spelled_out() {
        assert_eq!(quote("a\u{1b}[2J\n"), "`a\\u{1b}[2J\\n`");
    }
}
