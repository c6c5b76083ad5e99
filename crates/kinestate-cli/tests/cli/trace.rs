//! What `kinestate run` prints, for scripts and for people.

use std::fs::File;

use serde_json::json;

use crate::support::{Folder, assert_says, finish};

#[test]
fn the_json_trace_has_one_object_for_each_call() {
    let scenario = "send OPEN\nset keys 1\nupdate 16ms\nsend OPEN\nexpect state open\n\
        update 50ms x2\nrequest open\nstop\n";
    let printed = Folder::new().with("s", scenario).run("run door.fsm.json s --json", 0);
    let shut = json!({"Door.angle": 0.0});
    let open = |angle: f32| json!({"Door.angle": angle, "Door.label": "ajar", "Door.solid": false});
    let opening = ["exit shut", "enter open", "do creak"];
    assert_eq!(
        printed.json_lines(),
        [
            json!({"line": 0, "time": 0.0, "states": ["shut"], "log": ["enter shut"],
                "overflows": 0, "properties": shut}),
            json!({"line": 1, "time": 0.0, "states": ["shut"], "log": [],
                "outcome": "condition-denied", "overflows": 0, "properties": shut}),
            json!({"line": 3, "time": 0.016, "states": ["shut"], "log": [],
                "overflows": 0, "properties": shut}),
            json!({"line": 4, "time": 0.016, "states": ["open"], "log": opening,
                "outcome": "taken", "overflows": 0, "properties": open(0.0)}),
            json!({"line": 6, "time": 0.066, "states": ["open"], "log": [],
                "overflows": 0, "properties": open(22.5)}),
            json!({"line": 6, "time": 0.116, "states": ["open"], "log": [],
                "overflows": 0, "properties": open(45.0)}),
            json!({"line": 7, "time": 0.116, "states": ["open"], "log": [],
                "outcome": "unchanged", "overflows": 0, "properties": open(45.0)}),
            json!({"line": 8, "time": 0.0, "states": [], "log": ["exit open"],
                "overflows": 0, "properties": open(45.0)}),
        ]
    );
}

#[test]
fn without_a_scenario_or_with_a_dash_it_reads_standard_input() {
    let folder = Folder::new().with("s", "request open\n");
    for line in ["run door.fsm.json --json", "run door.fsm.json - --json"] {
        let printed = finish(folder.command(line).stdin(File::open(folder.path("s")).unwrap()), 0);
        assert_eq!(printed.json_lines()[1]["states"], json!(["open"]));
    }
}

#[test]
fn a_failed_expect_leaves_the_json_trace_clean() {
    let folder = Folder::new().with("s", "expect state open\nupdate 1s\n");
    let printed = folder.run("run door.fsm.json s --json", 1);
    assert_eq!(printed.json_lines().len(), 2);
    assert_says(&printed.err, &["s:1:1", "expected: open is active"]);
}

#[test]
fn the_readable_trace_gives_each_transitions_cause_and_how_long_the_state_lasted() {
    let scenario = "update 250ms\nset keys 1\nsend OPEN\nupdate 600ms x2\nrequest open\n";
    assert_says(
        &Folder::new().with("s", scenario).run("run door.fsm.json s", 0).out,
        &[
            "shut → open  on OPEN when keys > 0  (shut lasted 250ms, fades over 200ms)",
            "do creak",
            "1.450s    open → shut  after 1s  (open lasted 1.2s)",
            "shut → open  on request",
            "Door.angle = 90 (was 0)",
        ],
    );
}

#[test]
fn the_readable_trace_gives_each_refusals_reason() {
    let scenario = "send OPEN\nsend KNOCK\nrequest shut\nrestart open\nstart\nstop\nupdate 1s\n";
    assert_says(
        &Folder::new().with("s", scenario).run("run door.fsm.json s", 0).out,
        &[
            "condition-denied: no transition on OPEN is enabled",
            "keys > 0: keys is 0",
            "not-in-table: no active state has a transition on KNOCK",
            "unchanged: shut is active already",
            "unchanged: open is not active",
            "refused: the machine is running already",
            "refused: the machine is not running",
        ],
    );
}
