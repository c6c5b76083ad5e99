//! Command lines as scripts have them. Add to these, and change nothing: see `compatibility/README.md`.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Folder, files_in, project};

/// A folder with a copy of every stored format.
fn formats() -> Folder {
    let from = project("compatibility/formats");
    let files = files_in(&from, "").into_iter().filter(|path| path.is_file());
    files.fold(Folder::new(), |folder, path| {
        folder.with(path.strip_prefix(&from).unwrap().to_str().unwrap(), fs::read(&path).unwrap())
    })
}

/// `found` may have more keys.
#[track_caller]
fn assert_has(found: &Value, expected: &Value) {
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&found[key], value, "{key} in {found}");
    }
}

#[test]
fn stored_scenarios_and_recordings_pass() {
    assert!(formats().run("test .", 0).out.ends_with(" passed, 0 failed\n"));
}

#[test]
fn every_subcommand_takes_its_flags() {
    let folder = formats().with("flick.scenario", "pointer down\nupdate 16ms\nexpect state lit");
    let lamp = "esengine/level.esscene --entity Lamp";
    for (status, line) in [
        (0, "--help"),
        (0, "--version"),
        (0, "run machine-1/knight.scenario --why"),
        (0, "run LAMP flick.scenario --json --save lit.json"),
        (0, "run LAMP - --restore lit.json"),
        (0, "run save-1/machine.fsm.json --restore save-1/running.json"),
        (0, "run --watch --help"),
        (0, "test flick.scenario --machine LAMP --coverage"),
        (0, "test --watch --help"),
        (0, "check LAMP --json --stats --deny-warnings"),
        (0, "reach LAMP lit --bound 1000"),
        (0, "diff esengine/level.esscene LAMP flick.scenario"),
        (0, "graph LAMP -o lamp.svg --theme dark"),
        (0, "graph LAMP --output lamp.png --format png --theme light"),
        (0, "graph LAMP --format svg --theme auto"),
        (0, "graph LAMP --format mermaid"),
        (0, "graph LAMP --format dot"),
        (0, "plot LAMP flick.scenario -o plot.svg --property Sprite --property color"),
        (0, "plot LAMP flick.scenario --output plot.png"),
        (0, "new hero"),
        (0, "import LAMP -o lamp.fsm.json"),
        (0, "import esengine/door.esprefab --output imported/"),
        (2, "import door.mmd"),
        (0, "import door.mmd --force"),
        (0, "schema"),
        (0, "completions bash"),
        (0, "edit LAMP --help"),
        (1, "check door.mmd"),
        (2, "run missing.fsm.json"),
    ] {
        folder.run(&line.replace("LAMP", lamp), status);
    }
    for written in
        ["lamp.svg", "lamp.png", "plot.svg", "plot.png", "hero.scenario", "lamp.fsm.json"]
    {
        assert!(folder.path(written).is_file(), "{written}");
    }
}

#[test]
fn the_trace_keeps_its_keys() {
    let folder = Folder::new()
        .with("push.scenario", "set keys 1\nsend OPEN\nupdate 100ms\nexpect state shut");
    let lines = folder.run("run door.fsm.json push.scenario --json --why", 1).json_lines();
    let log = ["exit shut", "enter open", "do creak"];
    assert_has(
        &lines[1],
        &json!({"line": 2, "states": ["open"], "log": log, "outcome": "taken", "overflows": 0}),
    );
    assert_has(
        &lines[2]["properties"],
        &json!({"Door.angle": 45.0, "Door.label": "ajar", "Door.solid": false}),
    );
    assert_eq!(lines[2]["time"], 0.1);

    let round = &lines[1]["why"][0];
    assert_has(&round["rows"][0], &json!({"line": 7, "fired": true}));
    let words = [&round["round"], &round["rows"][0]["transition"], &round["rows"][0]["reason"]];
    assert!(words.into_iter().all(Value::is_string), "{round}");
}

#[test]
fn a_finding_keeps_its_keys() {
    let lines = Folder::new().run("check door.fsm.json --json --deny-warnings", 1).json_lines();
    let expected = json!({"severity": "warning", "code": "unused-event", "file": "door.fsm.json", "line": 3, "column": 22});
    assert_has(&lines[0], &expected);
    assert!(lines[0]["message"].is_string());
}
