//! Every way of giving a machine, and of writing one, comes to the same thing.

use kinestate::build::{BlendEntry, Layer, Machine, State, Transition, Write};
use kinestate::{Chart, Easing, Instance, LoadError, Loader, Pointer};

use crate::support::{Log, chart, ms, names};

const CLEAN: &str = r#"{
  "inputs": [{"name": "speed", "type": "number", "defaultValue": 0.5}, {"name": "held", "type": "bool"}],
  "listeners": [{"event": "pointerDown", "inputName": "held", "action": "toggle"}],
  "layers": [{"name": "Body", "states": {
    "idle": {
      "properties": {"alpha": 0.25},
      "transitions": [{
        "target": "move", "duration": 0.4, "easing": "easeInQuad",
        "conditions": [{"inputName": "speed", "comparator": "gt", "value": 2}]
      }]
    },
    "move": {
      "type": "blend1d", "blendInput": "speed", "onExit": ["do skid"],
      "blendStates": [{"threshold": 0, "properties": {"alpha": 0}}, {"threshold": 4, "properties": {"alpha": 1}}]
    },
    "hurt": {"transitions": [{"target": "__pop__", "after": 0.15}]},
    "__any__": {"transitions": [{"event": "HIT", "when": "held", "target": "hurt", "push": true}]}
  }}]
}"#;

fn built(target: &str) -> Machine {
    let set_off = Transition::to(target).when("speed > 2").duration(ms(400)).easing(Easing::InQuad);
    let moving = State::blend_1d("move", "speed")
        .on_exit("do skid")
        .entry(BlendEntry::threshold(0.0).property("alpha", 0.0))
        .entry(BlendEntry::threshold(4.0).property("alpha", 1.0));
    let body = Layer::new("Body")
        .state(State::new("idle").property("alpha", 0.25).transition(set_off))
        .state(moving)
        .state(State::new("hurt").transition(Transition::pop().after(ms(150))))
        .any(Transition::to("hurt").event("HIT").when("held").push());
    Machine::new()
        .number("speed", 0.5)
        .bool("held", false)
        .listener(Pointer::Down, "held", Write::Toggle)
        .layer(body)
}

/// The hooks and values of a run that uses everything in [`CLEAN`].
fn behaviour(chart: &Chart) -> Vec<String> {
    let (mut machine, mut log) = (Instance::new(chart), Log::default());
    machine.start(&mut log);
    for frame in 0..8 {
        match frame {
            1 => machine.set("speed", 3.0).unwrap(),
            4 => machine.pointer(Pointer::Down),
            _ => {}
        }
        if [3, 6].contains(&frame) {
            machine.send("HIT", &mut log).unwrap();
        }
        machine.update(ms(100), &mut log);
        log.0.extend(machine.changed().map(|(_, value)| format!("{frame}: {value}")));
    }
    machine.stop(&mut log);
    log.take()
}

#[track_caller]
fn assert_as_clean(bytes: impl Into<Vec<u8>>) {
    let bytes = bytes.into();
    assert_ne!(bytes, CLEAN.as_bytes());
    let loaded = Loader::new().parse("written.fsm.json", bytes).unwrap();
    assert_eq!(behaviour(&loaded), behaviour(&chart(CLEAN)));
}

#[track_caller]
fn respelled(changes: &[(&str, &str)]) -> String {
    changes.iter().fold(CLEAN.to_owned(), |text, (from, to)| {
        assert!(text.contains(from), "there is no {from}");
        text.replace(from, to)
    })
}

fn from_file(text: &str) -> Result<Chart, LoadError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hero.fsm.json");
    std::fs::write(&path, text).unwrap();
    Chart::load(path)
}

#[test]
fn a_file_a_string_and_a_builder_behave_the_same() {
    let expected = [
        "enter Body/idle",
        "0: 0.25",
        "exit Body/idle",
        "enter Body/move",
        "2: 0.28125",
        "3: 0.375",
        "4: 0.53125",
        "5: 0.75",
        "suspend Body/move",
        "enter Body/hurt",
        "exit Body/hurt",
        "resume Body/move",
        "exit Body/move",
        "do skid",
    ];
    assert_eq!(behaviour(&chart(CLEAN)), expected);
    assert_eq!(behaviour(&from_file(CLEAN).unwrap()), expected);
    assert_eq!(behaviour(&built("move").build().unwrap()), expected);
    assert_eq!(behaviour(&chart(&built("move").to_json())), expected);
}

#[test]
fn a_file_a_string_and_a_builder_give_the_same_errors() {
    let text = respelled(&[(r#""target": "move""#, r#""target": "mvoe""#)]);
    let errors = [text.parse(), from_file(&text), built("mvoe").build()].map(|loaded| {
        let error = loaded.unwrap_err();
        let [only] = error.diagnostics() else { panic!("{error}") };
        (only.code(), only.message().to_owned(), only.advice().map(str::to_owned))
    });
    assert_eq!(errors[0].2.as_deref(), Some("did you mean `move`?"));
    assert_eq!([&errors[1], &errors[2]], [&errors[0]; 2]);
}

#[test]
fn a_byte_order_mark_changes_nothing() {
    assert_as_clean(format!("\u{feff}{CLEAN}"));
}

#[test]
fn utf16_in_either_byte_order_changes_nothing() {
    let text = format!("\u{feff}// 🎮\n{CLEAN}");
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_as_clean(text.encode_utf16().flat_map(bytes).collect::<Vec<_>>());
    }
}

#[test]
fn crlf_and_comments_change_nothing() {
    assert_as_clean(respelled(&[("\n", "\r\n")]));
    assert_as_clean(respelled(&[("\n", " // it's \"so\"\r\n"), (": [", ": /* ] */ [")]));
}

#[test]
fn trailing_commas_change_nothing() {
    assert_as_clean(respelled(&[("}]", "},]"), ("true}", "true,}")]));
}

#[test]
fn bare_keys_and_single_quotes_change_nothing() {
    assert_as_clean(respelled(&[(r#""target":"#, "target:"), (r#""__any__":"#, "__any__:")]));
    assert_as_clean(respelled(&[("\"", "'")]));
}

#[test]
fn the_letter_case_of_fixed_words_changes_nothing() {
    assert_as_clean(respelled(&[
        ("bool", "Bool"),
        ("number", "NUMBER"),
        (r#""gt""#, r#""GT""#),
        ("blend1d", "Blend1D"),
        ("easeInQuad", "easeinquad"),
        ("pointerDown", "PointerDown"),
        ("toggle", "Toggle"),
    ]));
}

#[test]
fn numbers_in_quotes_change_nothing() {
    assert_as_clean(respelled(&[
        (": 2}", r#": "2"}"#),
        (": 4,", r#": "4","#),
        ("0.5", r#""0.5""#),
    ]));
}

#[test]
fn a_time_may_have_a_unit_with_or_without_a_space() {
    for time in [r#""400 ms""#, r#""400ms""#, r#""0.4s""#, r#""0.4 s""#] {
        assert_as_clean(respelled(&[("0.4", time)]));
    }
}

#[test]
fn a_time_in_quotes_with_no_unit_is_ambiguous() {
    let error = respelled(&[("0.4", r#""400""#)]).parse::<Chart>().unwrap_err();
    let [only] = error.diagnostics() else { panic!("{error}") };
    assert!(only.message().contains("ambiguous"), "{error}");
}

#[test]
fn names_may_be_in_any_script() {
    let text =
        respelled(&[("move", "走る"), ("held", "зажата"), ("skid", "انزلاق"), ("idle", "रुका")]);
    let expected = behaviour(&chart(CLEAN)).join("\n");
    let expected = expected.replace("move", "走る").replace("skid", "انزلاق").replace("idle", "रुका");
    assert_eq!(behaviour(&chart(&text)).join("\n"), expected);
    assert_eq!(names(chart(&text).states()), ["Body/रुका", "Body/走る", "Body/hurt"]);
}

#[test]
fn a_recording_does_not_name_a_scene_whatever_that_is_called() {
    let folder = tempfile::tempdir().unwrap();
    let [scene, recording] = ["level.json", "run.scenario"].map(|name| folder.path().join(name));
    let door = "{name: 'Door', components: [{type: 'StateMachine', data: {states: {shut: {}}}}]}";
    std::fs::write(&scene, format!("{{entities: [{door}]}}")).unwrap();
    let door = kinestate::Instance::new(&Chart::load(scene).unwrap());
    kinestate::Recorder::new(door).write(&recording).unwrap();
    let written = std::fs::read_to_string(recording).unwrap();
    assert!(written.starts_with("machine run.recorded.fsm.json\n"), "{written}");
}
