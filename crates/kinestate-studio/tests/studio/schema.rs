//! Every key of the format has a control.

use std::collections::BTreeSet;

use egui_kittest::kittest::NodeT;
use kinestate_compiler::keys::ObjectKind;

use crate::support::Window;

/// It has an object of each kind, and each type of input and state.
const EVERYTHING: &str = r#"{
  "inputs": [{"name": "n", "type": "number"}, {"name": "t", "type": "trigger"}, {"name": "e", "type": "enum", "values": ["a"]}],
  "events": [{"name": "HIT"}],
  "with": {}, "crossfade": true,
  "listeners": [{"event": "pointerDown", "inputName": "t", "action": "set"}],
  "states": {
    "clip": {"timeline": "a.estl", "properties": {"x": {"bind": "n"}}, "states": {"inner": {}}},
    "axis": {"type": "blend1d", "blendInput": "n", "blendStates": [{"timeline": "a.estl"}]},
    "plane": {"type": "blend2d", "blendStates": [{"type": "blend2d"}]},
    "direct": {
      "type": "blendDirect", "blendStates": [{}], "with": {},
      "transitions": [{"target": "clip", "after": {"frames": "n", "description": "d"}, "before": {"seconds": "n"}}]
    },
    "parallel": {
      "layers": [{"name": "L", "states": {"inner": {}}}],
      "transitions": [{"target": "clip", "conditions": [{"inputName": "n", "comparator": "gt", "value": 1}]}]
    }
  }
}"#;

/// Each key of each object, as `object.key`.
fn keys_of_the_format() -> BTreeSet<String> {
    let keys =
        |kind: ObjectKind| kind.keys().map(move |key| format!("{}.{}", kind.spec().name, key.name));
    ObjectKind::all().into_iter().flat_map(keys).collect()
}

#[test]
fn every_key_of_the_format_has_a_control() {
    let (mut window, mut bound) = (Window::with(EVERYTHING), BTreeSet::new());
    let mut note_controls = |window: &Window| {
        let nodes = window.harness.root().children_recursive().map(|node| node.accesskit_node());
        let usable = nodes.filter(|node| !node.is_disabled());
        bound.extend(usable.filter_map(|node| node.data().author_id().map(String::from)));
    };
    note_controls(&Window::with(
        r#"{"layers": [{"name": "L", "crossfade": true, "states": {"a": {}}}]}"#,
    ));
    let views: [&[&str]; 9] = [
        &["Event 1 details", "Input 3 details"],
        &["Input 2 details", "Input 1 details", "Listener 1 details"],
        &["State clip"],
        &["State axis", "Entry 1 details"],
        &["State plane"],
        &["State direct"],
        &["Arrow direct → clip"],
        &["State parallel", "Layer 1 details"],
        &["Arrow parallel → clip", "Condition 1 details"],
    ];
    for clicks in views {
        window.choose(clicks);
        note_controls(&window);
    }
    assert_eq!(bound, keys_of_the_format());
    assert_eq!(window.text(), EVERYTHING, "looking changes nothing");
}
