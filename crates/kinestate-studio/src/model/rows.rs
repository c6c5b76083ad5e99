//! Transitions in words, read from the file, so that those with errors have them too.

use kinestate_compiler::text;
use kinestate_compiler::tree::Node;
use kinestate_compiler::words::{COMPARATORS, DONE, OPERATORS};

/// When each transition of `source` is asked, from 1. Interrupts go first.
pub(crate) fn turns(source: &Node) -> Vec<usize> {
    let rows: Vec<_> = source.list("transitions").map(|row| is_set(row, "interrupt")).collect();
    let mut last = [rows.iter().filter(|&&interrupts| interrupts).count(), 0];
    let turn = |interrupts: bool| {
        last[usize::from(interrupts)] += 1;
        last[usize::from(interrupts)]
    };
    rows.into_iter().map(turn).collect()
}

pub(crate) fn is_set(object: &Node, key: &str) -> bool {
    object.get(key).and_then(Node::scalar).is_some_and(|flag| flag.to_bool())
}

/// What a transition waits for, a phrase at a time.
pub(crate) fn causes(row: &Node) -> Vec<String> {
    let given = |key| Some(row.text_of(key)).filter(|text| !text.is_empty());
    let time = |key| {
        let written = given(key)?;
        Some(format!("{key} {}", row.get(key)?.time().map_or(written.to_owned(), text::time)))
    };
    // Each phrase must hold, so an expression that is only `&&`s can be cut at them.
    let when = given("when").into_iter().flat_map(|when| {
        let can_be_cut = !when.contains(['|', '\'', '"']) && when.split("&&").all(is_balanced);
        when.splitn(if can_be_cut { usize::MAX } else { 1 }, "&&").map(|part| part.trim().into())
    });
    let tests = row.list("conditions").map(condition).chain(when);
    let phrases = [
        given("event")
            .map(|event| if event == DONE { "on done".into() } else { format!("on {event}") }),
        time("after"),
        time("before"),
        given("exitTime").map(|fraction| format!("exit time {fraction}")),
    ];
    let phrases: Vec<_> = phrases.into_iter().flatten().chain(tests).collect();
    if phrases.is_empty() { vec!["always".into()] } else { phrases }
}

fn is_balanced(part: &str) -> bool {
    part.matches('(').count() == part.matches(')').count()
}

fn condition(condition: &Node) -> String {
    let (input, value) = (condition.text_of("inputName"), condition.text_of("value"));
    let operator =
        COMPARATORS.meaning(condition.text_of("comparator")).map_or("?", |it| OPERATORS.word(it));
    match (operator, value) {
        ("==", "true") | ("!=", "false") => input.to_owned(),
        ("==", "false") | ("!=", "true") => format!("!{input}"),
        _ => format!("{input} {operator} {value}"),
    }
}
