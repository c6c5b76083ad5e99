//! What can come next in a scenario line that is being typed.

use kinestate::Chart;
use kinestate_compiler::NameTable;
use kinestate_compiler::scenario::{
    COMMANDS, EXPECTATIONS, Expecting, HOOK_COMMANDS, HOOKS, LOG_KINDS, LogKind, Verb, spell,
};
use kinestate_compiler::words::{BOOLS, OUTCOMES, POINTER_MOVES};
use kinestate_core::tables::{InputKind, TableIndex};

const QUOTES: [char; 2] = ['"', '\''];

/// Where the last word of `typed` starts, and what it can become. `extra` are more first words.
pub fn completions(chart: &Chart, typed: &str, extra: &[&'static str]) -> (usize, Vec<String>) {
    let mut words = Vec::new();
    let (mut start, mut quoted) = (0, None);
    for (at, character) in typed.char_indices() {
        quoted = match quoted {
            None if at == start && QUOTES.contains(&character) => Some(character),
            Some(mark) if character == mark => None,
            still => still,
        };
        if quoted.is_none() && (character.is_whitespace() || character == ',') {
            words.extend(
                Some(typed[start..at].trim_matches(QUOTES)).filter(|word| !word.is_empty()),
            );
            start = at + character.len_utf8();
        }
    }
    let begun = typed[start..].trim_start_matches(QUOTES).to_lowercase();
    let mut choices = if words.is_empty() {
        COMMANDS.all().chain(extra.iter().copied()).collect()
    } else {
        choices(chart, &words)
    };
    choices.retain(|choice| {
        choice.to_lowercase().starts_with(&begun) && !(words.is_empty() && *choice == "machine")
    });
    choices.sort_unstable();
    choices.dedup();
    (
        start,
        choices
            .into_iter()
            .map(|choice| spell(choice, typed[start..].starts_with(QUOTES)).into_owned())
            .collect(),
    )
}

/// What can follow `words`.
fn choices<'c>(chart: &'c Chart, words: &[&str]) -> Vec<&'c str> {
    let compiled = chart.compiled();
    let names = &compiled.names;
    let all = |table: &'c NameTable| table.iter().collect();
    let inputs = |fits: fn(InputKind) -> bool| {
        names
            .inputs
            .iter()
            .zip(&compiled.tables.inputs)
            .filter(|(_, input)| fits(input.kind))
            .map(|(name, _)| name)
            .collect()
    };
    let value_of = |input| match names.inputs.find(input) {
        Some(_) if chart.bool(input).is_ok() => BOOLS.all().collect(),
        Some(index) => all(&names.values[index]),
        None => Vec::new(),
    };
    match (COMMANDS.meaning(words[0]), &words[1..]) {
        (Some(Verb::Set), []) => all(&names.inputs),
        (Some(Verb::Set), [input]) => value_of(input),
        (Some(Verb::Add), []) => inputs(|kind| matches!(kind, InputKind::Number(_))),
        (Some(Verb::Fire), []) => inputs(|kind| matches!(kind, InputKind::Trigger(_))),
        (Some(Verb::Send), []) => all(&names.events),
        (Some(Verb::Request | Verb::Restart | Verb::Why), []) => all(&names.states),
        (Some(Verb::Pointer), []) => POINTER_MOVES.all().collect(),
        (Some(Verb::Guard), []) => all(&names.guards),
        (Some(Verb::Hook), []) => HOOKS.all().collect(),
        (Some(Verb::Hook), ["do"]) => all(&names.actions),
        (Some(Verb::Hook), [_]) => all(&names.states),
        (Some(Verb::Hook), [_, _]) => HOOK_COMMANDS.all().collect(),
        (Some(Verb::Hook), [_, _, command @ ..]) => choices(chart, command),
        (Some(Verb::Guard), [_, ..]) => BOOLS.all().collect(),
        (Some(Verb::Property), []) => all(&names.properties),
        (Some(Verb::Expect), []) => EXPECTATIONS.all().collect(),
        (Some(Verb::Expect), [what, rest @ ..]) => match (EXPECTATIONS.meaning(what), rest) {
            (Some(Expecting::State | Expecting::Time), []) | (Some(Expecting::Not), [_]) => {
                all(&names.states)
            }
            (Some(Expecting::Not), []) => vec!["state"],
            (Some(Expecting::Input), []) => all(&names.inputs),
            (Some(Expecting::Input), [input]) => value_of(input),
            (Some(Expecting::Property), []) => all(&names.properties),
            (Some(Expecting::Clip), []) => compiled
                .origins
                .entries
                .iter()
                .filter(|it| it.timeline.is_some())
                .map(|it| it.clip.as_str())
                .collect(),
            (Some(Expecting::Outcome), []) => OUTCOMES.all().collect(),
            (Some(Expecting::Log), [.., kind]) if rest.len() % 2 == 1 => {
                match LOG_KINDS.meaning(kind) {
                    Some(LogKind::Do) => all(&names.actions),
                    Some(LogKind::Cue) => compiled
                        .tables
                        .animation
                        .cues
                        .iter()
                        .map(|cue| names.texts.name(cue.name.index()))
                        .collect(),
                    _ => all(&names.states),
                }
            }
            (Some(Expecting::Log), _) => LOG_KINDS.all().collect(),
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_complete_by_what_the_command_takes() {
        let chart: Chart = r#"{
            "inputs": [{"name": "jump", "type": "trigger"}, {"name": "jumps", "type": "number"}],
            "layers": [{"name": "Base Layer", "states": {"idle": {}}}]
        }"#
        .parse()
        .unwrap();
        let complete = |typed| completions(&chart, typed, &["quit"]);
        assert_eq!(complete("q"), (0, vec!["quit".into()]));
        assert_eq!(complete("fire j"), (5, vec!["jump".into()]));
        assert_eq!(complete("add j"), (4, vec!["jumps".into()]));
        assert_eq!(complete("set jump t"), (9, vec!["true".into()]));
        assert_eq!(complete("request \"base l"), (8, vec!["\"Base Layer/idle\"".into()]));
        assert_eq!(complete("request 'base l"), complete("request \"base l"));
        assert_eq!(complete("expect log exit \"Base Layer/idle\", en").1, ["enter"]);
    }
}
