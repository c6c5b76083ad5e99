//! An expression or a command.

#![no_main]

use kinestate_compiler::mention::{self, Mention};
use kinestate_fuzz::try_out;

const INPUTS: &str = "[{name: 'speed', type: 'number'}, {name: 'hit points', type: 'number'},
    {name: 'armed', type: 'bool'}, {name: 'jump', type: 'trigger'},
    {name: 'stance', type: 'enum', values: ['low', 'high']}], events: [{name: 'HIT', fields: ['damage']}]";

libfuzzer_sys::fuzz_target!(|text: &str| {
    respell(text, mention::in_expression);
    respell(text, mention::in_command);
    let quoted = serde_json::Value::from(text);
    for transition in [
        format!("when: {quoted}, target: 'move'"),
        format!("event: 'HIT', actions: [{quoted}]"),
        format!("after: {{frames: {quoted}}}, carry: true, target: 'move'"),
    ] {
        let states =
            format!("idle: {{transitions: [{{{transition}}}]}}, move: {{states: {{run: {{}}}}}}");
        try_out(format!("{{inputs: {INPUTS}, states: {{{states}}}}}").parse());
    }
});

/// Renaming each name to itself must leave the names as they were.
fn respell(text: &str, mentions: fn(&str) -> Vec<Mention>) {
    let names = |text| Vec::from_iter(mentions(text).into_iter().map(|it| (it.kind, it.name)));
    let mut renamed = text.to_owned();
    for Mention { kind, name, range } in mentions(text).into_iter().rev() {
        kind.replace(&mut renamed, range, &name);
    }
    assert_eq!(names(&renamed), names(text), "{text:?} became {renamed:?}");
}
