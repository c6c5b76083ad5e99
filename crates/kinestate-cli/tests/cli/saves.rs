//! `--save`, `--restore`, and `kinestate diff`.

use crate::support::{DOOR, Folder, assert_says};

const FIRST: &str = "property Other.x 4\nset keys 1\nsend OPEN\nupdate 100ms\n";
const SECOND: &str = "update 50ms\nexpect property Other.x 4\nupdate 1s\n";

fn saved() -> Folder {
    let folder = Folder::new().with("first", FIRST).with("second", SECOND);
    folder.run("run door.fsm.json first --save door.save", 0);
    folder
}

#[test]
fn a_run_that_is_split_by_a_save_has_the_same_trace() {
    let folder = saved().with("whole", format!("{FIRST}{SECOND}"));
    let [mut whole, mut rest] = ["whole", "second --restore door.save"]
        .map(|how| folder.run(&format!("run door.fsm.json {how} --json"), 0).json_lines());
    whole.iter_mut().chain(&mut rest).for_each(|line| line["line"] = 0.into());
    assert_eq!(whole[3..], rest);
}

#[test]
fn an_edited_machine_says_what_it_dropped() {
    let folder = saved().with("edited", DOOR.replace("open", "wide").replace("keys", "coins"));
    assert_says(
        &folder.run("run edited --restore door.save", 0).out,
        &["dropped the state `open`", "input `keys`", "now shut"],
    );
    assert_says(
        &folder.run("run edited --restore door.save --json", 0).err,
        &["warning: dropped the state `open`"],
    );
}

#[test]
fn a_layer_that_was_added_is_reported_and_entered() {
    let body = "{name: 'Body', states: {idle: {}}}";
    let gun = "{name: 'Gun', states: {loaded: {onEnter: ['set ammo 6']}}}";
    let machine =
        |layers| format!("{{inputs: [{{name: 'ammo', type: 'number'}}], layers: [{layers}]}}");
    let folder = Folder::new()
        .with("old", machine(body.to_owned()))
        .with("new", machine(format!("{body}, {gun}")))
        .with("armed", "expect input ammo 6\n");
    folder.run("run old --save old.save", 0);
    assert_says(&folder.run("run new armed --restore old.save", 0).out, &["`Gun` starts afresh"]);
}

#[test]
fn a_bad_save_is_refused_and_nothing_is_written() {
    let folder = saved();
    let save = folder.read("door.save");
    let folder = folder.with("cut", &save[..60]).with("changed", save.replace("100000", "200000"));
    for (file, says) in [
        ("cut", "cut:4:"),
        ("changed", "checksum"),
        ("door.fsm.json", "some other file"),
        ("none", "cannot read"),
    ] {
        let printed =
            folder.run(&format!("run door.fsm.json second --restore {file} --save door.save"), 2);
        assert_says(&printed.err, &[file, says]);
        assert_eq!((printed.out, folder.read("door.save")), (String::new(), save.clone()));
    }
}

#[test]
fn restoring_what_was_never_saved_is_an_error_before_anything_runs() {
    let printed =
        Folder::new().with("s", "save first\nrestore frist").run("run door.fsm.json s", 2);
    assert_says(&printed.err, &["s:2:9", "did you mean `first`?"]);
}

#[test]
fn diff_shows_the_first_frame_that_differs_with_the_reasons() {
    let folder = Folder::new()
        .with("s", "set keys 1\nsend OPEN\nexpect state nowhere\nupdate 100ms x30\nsend KNOCK")
        .with("slower", DOOR.replace("1s", "1.25s"))
        .with("deaf", DOOR.replace(r#", "KNOCK""#, ""));
    assert_says(&folder.run("diff door.fsm.json door.fsm.json s", 0).out, &["no difference"]);
    let parts = [
        "frame 10, at 1s",
        "s:4  update 100ms x30",
        "old: exit open, enter shut",
        "new: nothing",
        "taken: after 1s",
        "250ms to go",
    ];
    assert_says(&folder.run("diff door.fsm.json slower s", 1).out, &parts);
    assert_says(&folder.run("diff door.fsm.json deaf s", 1).out, &["s:5", "new: no such name"]);
    assert_says(&folder.run("diff deaf deaf s", 2).err, &["no event `KNOCK`"]);
}

#[test]
fn diff_reports_a_property_that_only_one_version_has() {
    let folder = Folder::new()
        .with("s", "set keys 1\nsend OPEN")
        .with("idle", "update 1s")
        .with("renamed", DOOR.replace("label", "sign"));
    let parts = [
        "s:2  send OPEN",
        "property Door.label\n  old: \"ajar\"\n  new: no such property",
        "property Door.sign\n  old: no such property\n  new: \"ajar\"",
    ];
    assert_says(&folder.run("diff door.fsm.json renamed s", 1).out, &parts);
    let parts = ["only old has the property `Door.label`", "only new has the property `Door.sign`"];
    assert_says(&folder.run("diff door.fsm.json renamed idle", 0).out, &parts);
}

#[test]
fn diff_reports_what_a_skeleton_would_play() {
    let machine = |speed| {
        format!("{{states: {{a: {{timeline: {{clip: 'Walk', duration: 1}}, speed: {speed}}}}}}}")
    };
    let folder =
        Folder::new().with("s", "update 100ms").with("old", machine(1)).with("new", machine(2));
    let parts = ["clips\n  old: Walk at 100ms × 1\n  new: Walk at 200ms × 1"];
    assert_says(&folder.run("diff old new s", 1).out, &parts);
}
