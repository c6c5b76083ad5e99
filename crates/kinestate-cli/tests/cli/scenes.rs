//! Machines inside ESEngine's scenes and prefabs.

use serde_json::{Value, json};

use crate::support::{DOOR, Folder, assert_says};

fn entity(name: &str, data: Value) -> Value {
    let transform = json!({"type": "Transform", "data": {"position": {"x": 0, "y": 0}}});
    json!({"name": name, "components": [transform, {"type": "StateMachine", "data": data}]})
}

fn door(name: &str) -> Value {
    entity(name, serde_json::from_str(DOOR).unwrap())
}

fn lamp(name: &str) -> Value {
    let states = json!({"__any__": {"transitions": []}, "dark": {"transitions": []}});
    entity(name, json!({"states": states, "_editorLayout": {"dark": {"x": 10, "y": 20}}}))
}

fn unrelated() -> Value {
    entity("Crab", json!({"current": "walk", "previous": "idle"}))
}

fn scene(entities: &[Value]) -> Folder {
    let text = json!({"version": "1.0", "entities": entities}).to_string();
    Folder::new().with("level.esscene", &text).with("thing.esprefab", &text)
}

#[track_caller]
fn first_state(folder: &Folder, machine: &str) -> Value {
    folder.run(&format!("run --json {machine}"), 0).json_lines()[0]["states"][0].take()
}

#[test]
fn the_only_machine_of_a_scene_or_prefab_needs_no_entity() {
    let folder = scene(&[unrelated(), lamp("Lamp")]);
    assert_eq!(first_state(&folder, "level.esscene"), "dark");
    assert_eq!(first_state(&folder, "thing.esprefab"), "dark");
}

#[test]
fn every_command_chooses_among_several_machines_by_entity() {
    let folder = scene(&[lamp("Lamp"), door("Door")])
        .with("s", "machine level.esscene\nupdate 1s\nexpect state shut\n");
    for (line, status) in [
        ("run level.esscene s", 2),
        ("test s", 2),
        ("check level.esscene", 1),
        ("plot level.esscene s -o door.svg", 2),
    ] {
        let printed = folder.run(line, status);
        assert_says(&(printed.out + &printed.err), &["--entity", "`Lamp`", "`Door`"]);
        folder.run(&format!("{line} --entity Door"), 0);
    }
    assert_eq!(first_state(&folder, "level.esscene --entity Lamp"), "dark");
    assert_says(&folder.run("run level.esscene --entity Dorr", 2).err, &["did you mean `Door`?"]);
}

#[test]
fn a_scene_with_no_machine_or_only_the_unrelated_component_says_so() {
    let bare = json!({"name": "Camera", "components": []});
    for (entity, message) in [(bare, "holds no state machine"), (unrelated(), "unrelated")] {
        let folder = scene(&[entity]);
        assert_says(&folder.run("run level.esscene", 2).err, &[message]);
        assert_says(&folder.run("import level.esscene", 2).err, &[message]);
    }
}

#[test]
fn import_writes_each_machine_as_a_file_that_behaves_the_same() {
    let folder = scene(&[lamp("Lamp"), unrelated(), door("Gate")])
        .with("s", "set keys 1\nsend OPEN\nupdate 100ms x12\n");
    folder.run("import level.esscene -o out", 0);
    assert_eq!(std::fs::read_dir(folder.path("out")).unwrap().count(), 2);
    assert_eq!(first_state(&folder, "out/Lamp.fsm.json"), "dark");
    assert_says(&folder.read("out/Lamp.fsm.json"), &["_editorLayout"]);
    assert_eq!(
        folder.run("run out/Gate.fsm.json s --json", 0).out,
        folder.run("run level.esscene s --json --entity Gate", 0).out
    );
}

#[test]
fn import_replaces_a_file_only_when_forced() {
    let folder = scene(&[lamp("Lamp"), door("Gate")]).with("mine.json", "mine");
    let line = "import level.esscene --entity Lamp -o mine.json";
    assert_says(&folder.run(line, 2).err, &["--force"]);
    assert_eq!(folder.read("mine.json"), "mine");
    folder.run(&format!("{line} --force"), 0);
    assert_eq!(first_state(&folder, "mine.json"), "dark");
}

#[test]
fn import_keeps_entities_with_awkward_or_equal_names_apart_and_in_its_folder() {
    let folder = scene(&[lamp("../Lamp"), lamp("Lamp"), lamp("lamp"), lamp("")]);
    folder.run("import level.esscene -o out", 0);
    assert_eq!(std::fs::read_dir(folder.path("out")).unwrap().count(), 4);
    assert!(!folder.path("Lamp.fsm.json").exists());
}
