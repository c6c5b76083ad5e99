//! `kinestate check`.

use serde_json::json;

use crate::support::{Folder, assert_says};

const BROKEN: &str = "{states: {\nidle: {transitions: [{target: 'idel'}]},\nwalk: {colour: 1}}}";

#[test]
fn json_gives_one_object_for_each_finding() {
    let folder = Folder::new().with("m", BROKEN).with("fine", "{states: {idle: {}}}");
    let mut findings = folder.run("check fine m --json", 1).json_lines();
    let messages: Vec<_> = findings.iter_mut().map(|found| found["message"].take()).collect();
    let at = |code, line, column| {
        json!({"severity": "error", "code": code, "message": null, "file": "m",
            "line": line, "column": column})
    };
    assert_eq!(findings, [at("unknown-name", 2, 31), at("unknown-key", 3, 8)]);
    assert_says(messages[0].as_str().unwrap(), &["`idel`", "did you mean `idle`?"]);
    assert_eq!(folder.run("check fine --json", 0).out, "");
}

#[test]
fn findings_come_with_their_source_lines_and_a_count() {
    let out = Folder::new().with("m", BROKEN).run("check m door.fsm.json", 1).out;
    assert_says(&out, &["m:3:8", "3 | walk: {colour: 1}", "checked 2 machines: 2 errors"]);
}

#[test]
fn a_warning_fails_only_when_warnings_are_denied() {
    let folder = Folder::new()
        .with("m", "{states: {a: {timeline: 't.estl'}}}")
        .with("t.estl", "{duration: 1, tracks: [{type: 'hologram'}]}");
    let findings = folder.run("check m --json", 0).json_lines();
    assert_eq!([&findings[0]["severity"], &findings[0]["file"]], ["warning", "t.estl"]);
    folder.run("check m --deny-warnings", 1);
}

#[test]
fn a_finding_in_an_included_file_has_that_files_place_and_its_includer() {
    let folder = Folder::new()
        .with("m", "{states: {\na: {include: 'part', with: {to: 'y'}}}}")
        .with("part", "{params: {to: 'x'}, states: {\n\nx: {transitions: [{target: '${to}'}]}}}");
    let found = &folder.run("check m --json", 1).json_lines()[0];
    assert_eq!((&found["file"], &found["line"]), (&json!("part"), &json!(3)));
    assert_says(found["message"].as_str().unwrap(), &["m:2: included here", "to", "y"]);
}
