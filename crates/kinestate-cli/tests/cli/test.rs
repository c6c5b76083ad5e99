//! `kinestate test`, and the exit statuses.

use crate::support::{Folder, assert_says, files_in, finish, project};

const PASSES: &str = "machine door.fsm.json\nexpect state shut\n";
const FAILS: &str = "machine door.fsm.json\nset keys 2\n\nexpect input keys 3\nexpect state open\n";

#[track_caller]
fn assert_all_pass(name: &str) {
    let count = files_in(&project(name), ".scenario").len();
    let printed = finish(Folder::new().command("test").arg(project(name)), 0);
    assert_eq!(printed.out.lines().last().unwrap(), format!("{count} passed, 0 failed"));
}

#[test]
fn the_conformance_suite_passes() {
    assert_all_pass("conformance");
}

#[test]
fn the_example_machines_pass() {
    assert_all_pass("machines");
}

#[test]
fn each_failed_expect_shows_its_line_with_the_expected_and_the_actual() {
    let folder = Folder::new().with("good.scenario", PASSES).with("bad.scenario", FAILS);
    let out = folder.run("test .", 1).out;
    assert_says(&out, &["bad.scenario:4:1", "4 | expect input keys 3", "bad.scenario:5:1"]);
    assert_says(&out, &["expected: open is active", "actual: the machine is in shut"]);
    let first = |label| out.lines().find(|line| line.contains(label)).unwrap();
    assert!(first("expected:").ends_with('3') && first("actual:").ends_with('2'), "{out}");
    assert!(out.ends_with("1 passed, 1 failed\n"), "{out}");
}

#[test]
fn the_exit_status_tells_a_failure_from_a_file_that_cannot_be_loaded() {
    let folder = Folder::new()
        .with("good.scenario", PASSES)
        .with("bad.scenario", FAILS)
        .with("typo.scenario", "machine door.fsm.json\nsend OPNE\n")
        .with("broken.fsm.json", "{")
        .with("empty/notes.txt", "");
    for (line, status) in [
        ("run door.fsm.json good.scenario", 0),
        ("test good.scenario", 0),
        ("check door.fsm.json", 0),
        ("run door.fsm.json bad.scenario", 1),
        ("test bad.scenario", 1),
        ("check broken.fsm.json", 1),
        ("run broken.fsm.json good.scenario", 2),
        ("run door.fsm.json absent.scenario", 2),
        ("test typo.scenario bad.scenario", 2),
        ("test good.scenario --machine broken.fsm.json", 2),
        ("test empty", 2),
        ("run door.fsm.json --no-such-flag", 2),
        ("", 2),
    ] {
        folder.run(line, status);
    }
}

#[test]
fn a_scenario_is_checked_whole_before_it_runs() {
    let folder = Folder::new().with("s", "send OPEN\nsend OPNE\n");
    let printed = folder.run("run door.fsm.json s", 2);
    assert_eq!(printed.out, "");
    assert_says(&printed.err, &["s:2:6", "did you mean `OPEN`?"]);
}

#[test]
fn an_update_may_repeat_ten_million_times() {
    // The second line keeps the first from running.
    let folder = Folder::new().with("s", "update 1ms x10000000\nupdate 1ms x10000001\n");
    let err = folder.run("run door.fsm.json s", 2).err;
    assert_says(&err, &["error[limit]", "s:2:"]);
    assert!(!err.contains("s:1:"), "{err}");
}
