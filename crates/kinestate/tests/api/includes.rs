//! Machines that include other files.

use kinestate::{Code, Instance, LoadError};

use crate::support::{in_memory, ms, names};

fn error(files: &[(impl AsRef<std::path::Path>, impl AsRef<[u8]>)]) -> LoadError {
    in_memory(files).load("main").unwrap_err()
}

fn codes(error: &LoadError) -> Vec<Code> {
    error.diagnostics().iter().map(|it| it.code()).collect()
}

#[test]
fn an_error_names_its_own_line_and_each_line_that_included_it() {
    let error = error(&[
        ("main", "{states: {\na: {include: 'parts/middle', with: {wait: 'soon'}}}}"),
        (
            "parts/middle",
            "{params: {wait: 1}, states: {\n\nb: {include: 'leaf', with: {time: '${wait}'}}}}",
        ),
        ("parts/leaf", "{params: {time: 1}, states: {\n\n\nc: {cooldown: '${time}'}}}"),
    ]);
    let [found] = error.diagnostics() else { panic!("{error}") };
    assert_eq!((found.file().to_str(), found.line()), (Some("parts/leaf"), 4));
    let text = error.to_string();
    for part in ["parts/middle:3", "main:2", "wait", "soon"] {
        assert!(text.contains(part), "{part} in {text}");
    }
}

#[test]
fn a_file_cannot_include_itself_by_any_route() {
    let own = [("main", "{states: {a: {include: './main'}}}")];
    let other = [("main", "{states: {a: {include: 'x/b'}}}"), ("x/b", "{include: '../main'}")];
    for error in [error(&own), error(&other)] {
        assert!(error.to_string().contains("includes itself"), "{error}");
    }
}

#[test]
fn small_files_that_multiply_are_refused_before_they_are_built() {
    let file = |level: usize| {
        let states = (0..10).map(|state| {
            format!("s{state}: {{include: '{}', with: {{p: '${{p}}{state}'}}}},", level + 1)
        });
        let states: String = if level < 20 { states.collect() } else { "leaf: {}".into() };
        (
            if level == 0 { "main".into() } else { level.to_string() },
            format!("{{params: {{p: ''}}, states: {{{states}}}}}"),
        )
    };
    assert_eq!(codes(&error(&(0..=20).map(file).collect::<Vec<_>>())), [Code::Limit]);
}

#[test]
fn a_param_that_multiplies_is_refused_before_it_is_built() {
    let file = |level: usize| {
        let inside = if level < 20 {
            format!("include: '{}', with: {{p: '{}'}}", level + 1, "${p}".repeat(50))
        } else {
            String::new()
        };
        (
            if level == 0 { "main".into() } else { level.to_string() },
            format!("{{params: {{p: 'x'}}, states: {{s: {{{inside}}}}}}}"),
        )
    };
    assert_eq!(codes(&error(&(0..=20).map(file).collect::<Vec<_>>())), [Code::Limit]);
}

#[test]
fn what_an_included_file_may_not_do_is_an_error() {
    for (main, part, code) in [
        (
            "states: {a: {include: 'part'}, b: {}}",
            "states: {x: {transitions: [{target: 'b'}]}}",
            Code::UnknownName,
        ),
        ("states: {a: {include: 'part', with: {nope: 1}}}", "states: {x: {}}", Code::UnknownName),
        (
            "states: {a: {include: 'part'}}",
            "params: {p: 1}, states: {'${q}': {}}",
            Code::UnknownName,
        ),
        ("states: {a: {include: 'part', states: {own: {}}}}", "states: {x: {}}", Code::BadValue),
        ("states: {a: {include: 'gone'}}", "", Code::MissingFile),
        (
            "inputs: [{name: 'n', type: 'bool'}], states: {a: {include: 'part'}}",
            "inputs: [{name: 'n', type: 'number'}], states: {x: {}}",
            Code::WrongType,
        ),
        (
            "events: ['E'], states: {a: {include: 'part'}}",
            "events: [{name: 'E', fields: ['f']}], states: {x: {}}",
            Code::WrongType,
        ),
    ] {
        let error = error(&[("main", format!("{{{main}}}")), ("part", format!("{{{part}}}"))]);
        assert_eq!(codes(&error), [code], "{error}");
    }
}

#[test]
fn frames_follow_the_included_files_rate_and_else_the_includers() {
    for (rate, frames) in [("", 100), ("frameRate: 20,", 50)] {
        let part = format!(
            "{{{rate} params: {{t: 0}}, states: {{x: {{transitions: [{{after: '${{t}}', target: 'y'}}]}}, y: {{}}}}}}"
        );
        let files = [
            ("main", "{frameRate: 10, states: {a: {include: 'part', with: {t: '1f'}}}}"),
            ("part", &part),
        ];
        let mut machine = Instance::new(&in_memory(&files).load("main").unwrap());
        machine.start(&mut ());
        machine.update(ms(frames - 1), &mut ());
        assert_eq!(names(machine.active_states()), ["a", "a/x"]);
        machine.update(ms(1), &mut ());
        assert_eq!(names(machine.active_states()), ["a", "a/y"]);
    }
}

#[test]
fn a_default_may_use_an_earlier_param() {
    let part = |params| format!("{{params: {{{params}}}, states: {{'${{clip}}': {{}}}}}}");
    let main = "{states: {a: {include: 'part', with: {who: 'elf'}}}}".to_owned();
    let files = [("main", main.clone()), ("part", part("who: 'orc', clip: '${who}_walk'"))];
    assert!(in_memory(&files).load("main").unwrap().state("a/elf_walk").is_ok());
    let files = [("main", main), ("part", part("clip: '${who}_walk', who: 'orc'"))];
    assert_eq!(codes(&error(&files)), [Code::UnknownName]);
}
