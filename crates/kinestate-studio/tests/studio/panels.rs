//! The inspector, the declarations and the findings.

use egui::{Event, Key};
use serde_json::json;

use crate::support::{CTRL, DOOR, Window};

const NAMES: &str = r#"{
  "inputs": [{"name": "speed", "type": "number"}, {"name": "speedy", "type": "trigger"}],
  "events": ["GO"],
  "listeners": [{"event": "pointerDown", "inputName": "speed", "action": "set"}],
  "layers": [
    {"name": "Body", "initialState": "run", "states": {
      "rest": {"onEnter": ["set speed speed*2", "send GO", "request run"], "description": "speed GO run"},
      "run": {
        "type": "blend1d", "blendInput": "speed", "blendStates": [{"threshold": 0}, {"threshold": 4}],
        "transitions": [{
          "event": "GO", "target": "rest", "when": "speedy || -speed < 1 && !in( /Body/run )",
          "conditions": [{"inputName": "speed", "comparator": "gt", "value": 1}]
        }]
      }
    }},
    {"name": "Face", "states": {
      "run": {"type": "blendDirect", "blendStates": [{"mixInput": "speed"}], "transitions": [{"target": "run", "when": "in(Body/run)"}]}
    }}
  ]
}"#;

#[test]
fn a_rename_updates_every_reference_and_nothing_else() {
    let mut window = Window::with(NAMES);
    window.fill("Input 1 name", "top pace");
    window.fill("Event 1", "GO ON");
    window.fill("Layer 1 name", "Legs");
    window.click("State Legs/run");
    window.fill("Name", "jog (slow)");
    let expected = [
        (r#""speed""#, r#""top pace""#),
        ("set speed speed*2", "set 'top pace' 'top pace'*2"),
        ("-speed <", "-'top pace' <"),
        (r#"GO""#, r#"GO ON""#),
        (r#""Body", "initialState": "run""#, r#""Legs", "initialState": "jog (slow)""#),
        ("request run", "request 'jog (slow)'"),
        ("\"run\": {\n", "\"jog (slow)\": {\n"),
        ("( /Body/run )", "( '/Legs/jog (slow)' )"),
        ("(Body/run)", "('Legs/jog (slow)')"),
    ];
    assert_eq!(
        window.text(),
        expected.iter().fold(NAMES.to_owned(), |text, (old, new)| text.replace(old, new))
    );
    window.text().parse::<kinestate::Chart>().unwrap();
}

#[test]
fn a_transition_is_edited_field_by_field() {
    let mut window = Window::with(DOOR);
    window.click("Arrow open → broken");
    window.choose(&["Target", "broken/ajar", "Choose event", "SLAM", "Easing", "easeOutBack"]);
    window.choose(&["Add condition", "keys", "Condition 1 comparator", "<="]);
    for (field, text) in [
        ("Condition 1 value", "2.5"),
        ("Expression", "!near"),
        ("Before", "12"),
        ("Duration", "40ms"),
    ] {
        window.fill(field, text);
    }
    window.choose(&["Add action", "add keys 1"]);
    window.enter("add keys -1");
    window.choose(&["Push", "History", "deep", "Re-enter", "false", "Earlier", "Interrupt"]);
    window.click("After");
    window.key(Key::Delete);
    window.key(Key::Enter);
    let expected = json!({
        "event": "SLAM", "target": "broken/ajar",
        "conditions": [{"inputName": "keys", "comparator": "lte", "value": 2.5}],
        "when": "!near", "before": 12, "actions": ["add keys -1"], "duration": "40ms", "easing": "easeOutBack",
        "interrupt": true, "reenter": false, "history": "deep", "push": true
    });
    assert_eq!(window.json()["states"]["open"]["transitions"][0], expected);
    assert!(window.has("Easing curve"));
}

#[test]
fn what_is_being_typed_is_kept_when_something_else_is_clicked_or_the_file_is_saved() {
    let mut window = Window::with(DOOR);
    window.choose(&["State shut", "Note"]);
    window.send(Event::Text("first".into()));
    window.choose(&["State open", "Note"]);
    window.send(Event::Text("second".into()));
    window.press(CTRL, Key::S);
    let states = &window.json()["states"];
    assert_eq!(
        [&states["shut"]["description"], &states["open"]["description"]],
        ["first", "second"]
    );
    assert_eq!(window.read(crate::support::FILE), window.text());
}

#[test]
fn the_axis_shows_entries_overlapping_unless_the_blend_is_nearest() {
    let mut window = Window::with(DOOR);
    window.choose(&["State shut", "Type", "blend1d", "Blend on", "keys", "Add entry", "Add entry"]);
    let overlap = |window: &Window| {
        let axis = window.rect("Blend axis");
        let areas = window.harness.output().shapes.iter().filter_map(|it| match &it.shape {
            egui::Shape::Path(area) if area.closed => Some(egui::Rect::from_points(&area.points)),
            _ => None,
        });
        let areas: Vec<_> = areas.filter(|&area| axis.contains_rect(area)).collect();
        assert_eq!(areas.len(), 2);
        areas[0].right() - areas[1].left()
    };
    assert!(overlap(&window) > 50.0);
    window.choose(&["Mode", "nearest"]);
    assert_eq!(overlap(&window), 0.0);
}

#[test]
fn a_blend_is_built_and_a_threshold_dragged_in_one_step() {
    let mut window = Window::with(DOOR);
    window.choose(&["State shut", "Type", "blend1d", "Blend on", "keys", "Add entry", "Add entry"]);
    window.choose(&["Entry 2 add property", "Transform.scale"]);
    window.enter("2");
    let (before, knob) = (window.text(), window.centre("Entry 2 on the axis"));
    window.drag(knob, knob.lerp(window.centre("Entry 1 on the axis"), 0.5));
    let entries = &window.json()["states"]["shut"]["blendStates"];
    assert_eq!(
        *entries,
        json!([{"threshold": 0}, {"threshold": 0.5, "properties": {"Transform.scale": 2}}])
    );
    window.press(CTRL, Key::Z);
    assert_eq!(window.text(), before);
}

#[test]
fn a_timeline_shows_its_tracks_cues_and_play_head() {
    let mut window = Window::of("conformance/games/platformer-hero.fsm.json");
    window.click("State Body/combo/slash1");
    ["Timeline of ", "Cue 1: ", "Sprite.texture"].iter().for_each(|part| window.assert_says(part));
    window.key(Key::F5);
    assert!(!window.says("playing at"));
    window.click("fire attack");
    window.assert_says("playing at");
}

#[test]
fn findings_sit_on_their_state_or_arrow_and_in_a_list() {
    let mut window = Window::with(DOOR);
    window.click("Arrow shut → open");
    window.fill("Expression", "nearr");
    assert_eq!(window.status("Arrow shut → open"), "error");
    window.assert_says("did you mean `near`?");
    window.key(Key::F5);
    window.assert_says("cannot play until its errors are mended");
    window.fill("Expression", "near && keys > 0");

    window.menu(window.on_canvas(-200.0, -250.0), "Add state");
    window.enter("lost");
    assert_eq!(window.status("State lost"), "warning");
    window.click("State shut");
    let line =
        window.words().into_iter().find(|words| words.starts_with("unreachable-state")).unwrap();
    window.choose(&[&line, "Silence", "unreachable-state"]);
    assert_eq!(window.json()["states"]["lost"], json!({"$allow": ["unreachable-state"]}));
    window.assert_says("No problems");
}

#[test]
fn a_large_machine_is_checked_in_the_background() {
    let ring = (0..40)
        .map(|n| format!("s{n}: {{transitions: [{{target: 's{}', after: 1}}]}},", (n + 1) % 40));
    let mut window =
        Window::with(format!("{{states: {{{} lost: {{}}}}}}", ring.collect::<String>()));
    crate::attach::until(&mut window, |window| window.says("1 warning"));
    assert_eq!(window.status("State lost"), "warning");
}

#[test]
fn declaring_an_event_declares_those_that_were_only_named() {
    let mut window = Window::with(DOOR);
    window.click("Add event");
    window.enter("KNOCK");
    assert_eq!(window.json()["events"], json!(["SLAM", "KNOCK"]));
}

#[test]
fn long_names_do_not_widen_the_inspector() {
    let long = "long ".repeat(30) + "name";
    let mut window = Window::with(format!(
        "{{states: {{a: {{transitions: [{{event: '{long}', target: '{long}'}}]}}, '{long}': {{}}}}}}"
    ));
    let before = window.rect("Fit");
    window.click("Go to a");
    assert!(window.has("Transition 1") && window.rect("Fit") == before);
}

#[test]
fn fields_enums_and_times_from_data_are_made_with_controls() {
    let mut window = Window::with(
        r#"{"inputs": [{"name": "stun", "type": "number"}], "states": {"a": {"transitions": [{"event": "HIT", "target": "b"}]}, "b": {}}}"#,
    );
    window.choose(&["Event 1 details", "Event 1 add field"]);
    window.fill("Event 1 field 1", "damage");
    window.choose(&["Add input", "enum"]);
    window.enter("stance");
    window.choose(&["Arrow a → b", "After kind", "frames", "Add condition", "stance"]);
    window.fill("Before", "30f");
    window.click("State b");
    window.fill("Cooldown", "2s");
    let json = window.json();
    assert_eq!(json["events"], json!([{"name": "HIT", "fields": ["damage"]}]));
    assert_eq!(
        json["inputs"][1],
        json!({"name": "stance", "type": "enum", "values": ["first", "second"]})
    );
    let transition = json!({
        "event": "HIT", "target": "b", "after": {"frames": "stun"}, "before": "30f",
        "conditions": [{"inputName": "stance", "comparator": "eq", "value": "first"}]
    });
    assert_eq!(
        json["states"],
        json!({"a": {"transitions": [transition]}, "b": {"cooldown": "2s"}})
    );
    window.assert_says("No problems");
}

#[test]
fn a_crossfading_2d_blend_is_made_with_controls() {
    let mut window = Window::with(DOOR);
    window.choose(&["Cross-fade", "Additive"]);
    window.fill("Weight", "keys / 2");
    window.choose(&["State shut", "Type", "blend2d", "Blend on", "keys", "And on", "keys"]);
    window.choose(&["Add entry", "Add entry", "Entry 2 add property", "Transform.scale"]);
    window.enter("=keys * 2");
    window.fill("Speed", "-1");
    let knob = window.centre("Entry 2 on the plane");
    window.drag(knob, knob.lerp(window.centre("Entry 1 on the plane"), 0.5));

    let json = window.json();
    assert_eq!(
        [&json["crossfade"], &json["additive"], &json["weight"]],
        [&json!(true), &json!(true), &json!("keys / 2")]
    );
    let bound = json!({"Transform.scale": {"bind": "keys * 2"}});
    let shut = &json["states"]["shut"];
    assert_eq!(
        shut["blendStates"],
        json!([{"position": [0, 0]}, {"position": [0.5, 0], "properties": bound}])
    );
    assert_eq!((&shut["blendInputY"], &shut["speed"]), (&json!("keys"), &json!(-1)));
}

#[test]
fn a_rename_reaches_the_expressions_of_animation() {
    let machine =
        "{crossfade: true, weight: 'pace', inputs: [{name: 'pace', type: 'number'}], states: {a: {
        speed: 'pace', offset: 'pace', type: 'blend1d', blendInput: 'pace', blendStates: [{
            type: 'blend2d', blendInput: 'pace', blendInputY: 'pace',
            blendStates: [{position: [0, 0], properties: {tint: {r: {bind: 'pace'}}}}],
        }],
    }}}"
        .replace('\'', "\"");
    let mut window = Window::with(&machine);
    window.fill("Input 1 name", "gait");
    assert_eq!(window.text(), machine.replace("pace", "gait"));
}
