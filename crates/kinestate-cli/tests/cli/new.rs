//! `kinestate new`.

use crate::support::{DOOR, Folder, assert_says, finish};

#[test]
fn the_starter_passes_its_own_scenario() {
    for name in ["hero", "deep/down/hero", "old man #2", "勇者"] {
        let folder = Folder::new();
        finish(folder.command("new").arg(name), 0);
        assert_says(&folder.run("test .", 0).out, &["1 passed, 0 failed"]);
        finish(folder.command("check --deny-warnings").arg(format!("{name}.fsm.json")), 0);
    }
}

#[test]
fn nothing_is_written_if_either_file_exists() {
    let folder = Folder::new().with("hero.scenario", "mine");
    assert_says(&folder.run("new door", 2).err, &["door.fsm.json exists already"]);
    assert_says(&folder.run("new hero", 2).err, &["hero.scenario exists already"]);
    assert_eq!([folder.read("door.fsm.json"), folder.read("hero.scenario")], [DOOR, "mine"]);
    assert!(!folder.path("door.scenario").exists() && !folder.path("hero.fsm.json").exists());
}
