//! Common beginner mistakes get an error that says how to fix them.

use std::io;
use std::path::Path;

use kinestate_compiler::scenario::Scenario;
use kinestate_compiler::{Compiled, Diagnostic, Reporter, Source, compile, scene};

fn load(path: &str, text: &str) -> Result<Compiled, Vec<Diagnostic>> {
    let mut no_files = |_: &Path| Err(io::ErrorKind::NotFound.into());
    compile(Source::new(path, text).unwrap(), None, &mut no_files)
}

#[track_caller]
fn assert_says<T>(result: Result<T, Vec<Diagnostic>>, words: &str) {
    let error = result.err().expect("it is refused").remove(0);
    let said = format!("{}; {}", error.message(), error.advice().unwrap_or_default());
    assert!(said.contains(words), "{said}");
}

#[test]
fn a_slip_in_a_state_gets_advice_that_fits() {
    for (state, words) in [
        ("transitions: [{when: 'is-ok'}]", "goes in quotes: `'is-ok'`"),
        ("transitions: [{when: 'not on'}]", "write `!`"),
        ("transitions: [{when: 'on ground'}]", "a name with spaces"),
        ("transitions: [{target: '__any__'}]", "never entered"),
        ("transitions: [{target: 'zzz'}]", "; expected `a`, `__exit__` or `__pop__`"),
        (r"timeline: 'anim\run.estl'", "a backslash"),
    ] {
        let text =
            format!("{{inputs: [{{name: 'is-ok', type: 'bool'}}], states: {{a: {{{state}}}}}}}");
        assert_says(load("a.json", &text), words);
    }
}

#[test]
fn a_file_of_the_wrong_kind_is_recognised() {
    assert_says(load("a.estl", "{version: '1.1', tracks: []}"), "this is a timeline");
    assert_says(load("a.scenario", "# jump\nupdate 1s"), "this file is a scenario");

    let machine = Source::new("a.json", "// a door\n{states: {}}\n").unwrap();
    assert_says(scene::for_each_machine(&machine, None, |_| {}), "not a scene");
    let mut report = Reporter::new(machine);
    Scenario::read(&mut report);
    assert_says::<()>(Err(report.finish()), "this is JSON");
}

#[test]
fn an_action_may_be_written_like_a_guard() {
    let text = r#"{states: {a: {onEnter: ["do jump", "do jump()", "do jump () ", "do 'f()'"]}}}"#;
    let actions = load("a.json", text).unwrap().names.actions;
    assert_eq!(actions.iter().collect::<Vec<_>>(), ["jump", "f()"]);
}
