//! Load errors: their codes, their places, and how they read.

use std::path::Path;

use kinestate::{Chart, Code, LoadError};

use crate::support::{in_memory, places};

fn refused(text: &str) -> LoadError {
    text.parse::<Chart>().unwrap_err()
}

/// `marked` has one error, at the `^`, which is not part of the text.
#[track_caller]
fn assert_error_at_mark(code: Code, marked: &str) {
    let (before, after) = marked.split_once('^').unwrap();
    let lines: Vec<_> = before.split('\n').collect();
    let column = lines[lines.len() - 1].chars().count() + 1;
    let error = refused(&format!("{before}{after}"));
    assert_eq!(places(&error), [(code, lines.len(), column)], "{error}");
}

#[test]
fn broken_text_is_a_syntax_error_at_its_place() {
    assert_error_at_mark(Code::Syntax, "{states: {\n  a: ^}\n}");
    assert_error_at_mark(Code::Syntax, "{states: {a: {transitions: [\n{when: '1 > ^* 2'}]}}}");
}

#[test]
fn an_unknown_key_is_an_error_at_that_key() {
    assert_error_at_mark(Code::UnknownKey, "{states: {\n  a: {^\"transitons\": []}}}");
}

#[test]
fn a_name_that_refers_to_nothing_is_an_error_at_that_name() {
    assert_error_at_mark(Code::UnknownName, "{states: {a: {}},\n initialState: ^'b'}");
    assert_error_at_mark(Code::UnknownName, "{states: {a: {transitions: [\n{when: '1 > ^hp'}]}}}");
}

#[test]
fn a_repeated_name_is_an_error_at_the_second() {
    assert_error_at_mark(Code::Duplicate, "{states: {\n  a: {},\n  ^a: {},\n}}");
}

#[test]
fn a_value_of_the_wrong_type_is_an_error_at_that_value() {
    assert_error_at_mark(Code::WrongType, "{states: {a: {\n  transitions: ^7}}}");
}

#[test]
fn a_value_that_is_not_allowed_is_an_error_at_that_value() {
    assert_error_at_mark(
        Code::BadValue,
        "{states: {a: {transitions: [\n{target: 'a', exitTime: ^2}]}}}",
    );
}

#[test]
fn a_missing_file_is_an_error_where_it_is_named() {
    assert_error_at_mark(Code::MissingFile, "{states: {a: {\n  timeline: ^'not-there.estl'}}}");
    let error = Chart::load("not-there.fsm.json").unwrap_err();
    assert_eq!(places(&error), [(Code::MissingFile, 1, 1)]);
    assert_eq!(error.diagnostics()[0].file(), "not-there.fsm.json");
}

#[test]
fn a_limit_is_an_error_where_it_is_passed() {
    let when = format!("{}^!true", "!".repeat(64));
    assert_error_at_mark(
        Code::Limit,
        &format!("{{states: {{a: {{transitions: [\n{{when: '{when}'}}]}}}}}}"),
    );
}

#[test]
fn columns_count_characters_and_crlf_is_one_line_break() {
    assert_error_at_mark(Code::UnknownKey, "{states: {\r\n\r\n'走る🎮': {^oops: 1}}}");
}

#[test]
fn all_of_a_files_errors_come_at_once_in_file_order() {
    let error = refused(
        "{inputs: [{name: 'hp', type: 'number'}], states: {
a: {transitions: [{target: 'nowhere'}]},
b: {colour: 1},
c: {transitions: [{when: 'hp && true'}]},
d: {transitions: [{target: 'a', exitTime: 2}]},
e: {timeline: 'not-there.estl'},
f: {onEnter: ['set hp 1 +']},
a: {},
}}",
    );
    let found: Vec<_> = places(&error).into_iter().map(|(code, line, _)| (line, code)).collect();
    let codes = [
        Code::UnknownName,
        Code::UnknownKey,
        Code::WrongType,
        Code::BadValue,
        Code::MissingFile,
        Code::Syntax,
        Code::Duplicate,
    ];
    assert_eq!(found, (2..).zip(codes).collect::<Vec<_>>(), "{error}");
}

#[test]
fn an_error_reads_like_rustcs() {
    let error = refused("{states: {\nidle: {transitions: [{target: 'idel'}]}}}");
    let text = error.to_string();
    for part in
        ["error[unknown-name]", "<string>:2:31", "2 | idle: {", "^^^", "did you mean `idle`?"]
    {
        assert!(text.contains(part), "no {part} in\n{text}");
    }
    assert!(!text.contains('\x1b'));
    assert!(format!("{error:#}").contains('\x1b'));
}

#[test]
fn a_file_cut_short_anywhere_is_an_error_inside_what_is_left() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../conformance");
    for case in ["games/two-phase-boss", "animation/cues-of-every-kind", "games/menu-flow"] {
        let (folder, name) = case.split_once('/').unwrap();
        let whole: Vec<_> = std::fs::read_dir(root.join(folder))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .filter(|file| file.starts_with(&format!("{name}.")) && !file.ends_with(".scenario"))
            .map(|file| (file.clone(), std::fs::read(root.join(folder).join(file)).unwrap()))
            .collect();
        let machine = format!("{name}.fsm.json");
        in_memory(&whole).load(&machine).unwrap();
        for (index, (file, bytes)) in whole.iter().enumerate() {
            for length in 0..bytes.trim_ascii_end().len() {
                let mut files = whole.clone();
                files[index].1.truncate(length);
                let error = in_memory(&files).load(&machine).expect_err(file);
                let lines = bytes[..length].split(|&byte| byte == b'\n').count();
                let mut findings = error.diagnostics().iter();
                let found = findings.any(|found| found.file() == file && found.line() <= lines);
                assert!(found && error.to_string().contains(file), "{length} bytes: {error}");
            }
        }
    }
}
