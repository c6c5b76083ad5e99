//! `kinestate import` of sheets and models.

use std::fs;

use crate::support::{Folder, assert_says, project};

fn with_art(name: &str) -> Folder {
    let bytes = fs::read(project("machines/art").join(name)).unwrap();
    Folder::new().with(&format!("art/{name}"), bytes)
}

#[test]
fn a_sheet_becomes_a_machine_that_plays_each_tag() {
    let lines = "update 1.2s\nexpect property Sprite.frame 1\nsend bite\nupdate 5s\nexpect property Sprite.frame 8";
    let folder = with_art("slime.json").with("s", lines);
    folder.run("import art/slime.json", 0);
    folder.run("check --deny-warnings art/slime.fsm.json", 0);
    folder.run("run art/slime.fsm.json s", 0);
}

#[test]
fn a_model_becomes_a_machine_that_crossfades_and_finds_it_from_any_folder() {
    let lines = "send Run\nupdate 50ms\nexpect clip Idle 0.75\nexpect clip Run 0.25";
    let folder = with_art("runner.gltf").with("s", lines);
    folder.run("import art/runner.gltf -o logic/hero/main.json", 0);
    assert_says(&folder.read("logic/hero/main.json"), &["../../art/runner.gltf#Run"]);
    folder.run("check --deny-warnings logic/hero/main.json", 0);
    folder.run("run logic/hero/main.json s", 0);
}

#[test]
fn any_name_of_a_tag_gives_a_state_or_a_warning() {
    let folder = with_art("slime.json");
    let sheet = folder.read("art/slime.json").replace("\"hop\"", "\"a/b #2 ${x}\"");
    let folder = folder.with("art/slime.json", sheet.replace("\"bite\"", "\"idle\""));
    assert_says(&folder.run("import art/slime.json", 0).err, &["has no name of its own"]);
    folder.run("check art/slime.fsm.json", 0);
}

#[test]
fn a_model_with_no_animations_is_refused() {
    let folder = Folder::new().with("rock.gltf", r#"{"asset": {"version": "2.0"}}"#);
    assert_says(&folder.run("import rock.gltf", 2).err, &["no animations"]);
}
