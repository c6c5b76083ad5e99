//! `kinestate plot`.

use resvg::{tiny_skia, usvg};
use serde_json::json;

use crate::support::{Folder, assert_says, finish, project};

/// A machine with a fade and a cue, in which a state, a property and the cue carry `mark`.
fn swing(mark: &str) -> Folder {
    let [state, property, cue] =
        ["swing", "Arm.angle", "whoosh"].map(|name| format!("{name}{mark}"));
    let fade = json!({"target": state, "after": 0.3, "duration": 0.2});
    let machine = json!({"layers": [{"name": "Upper", "states": {
        "rest": {"properties": {&property: 0, "Arm.reach": 1}, "transitions": [fade]},
        &state: {"properties": {&property: 90}, "timeline": "t.estl"},
    }}]});
    let track = json!({"type": "marker", "markers": [{"time": 0.2, "name": cue}]});
    Folder::new()
        .with("m", machine.to_string())
        .with("t.estl", json!({"duration": 1, "tracks": [track]}).to_string())
        .with("s", "update 20ms x50\n")
}

/// The text of a picture, which must be well-formed XML.
fn labels(svg: &str) -> String {
    let document = usvg::roxmltree::Document::parse(svg).unwrap();
    assert!(document.root_element().has_tag_name("svg"));
    document.descendants().filter(|node| node.is_text()).filter_map(|node| node.text()).collect()
}

#[test]
fn an_svg_names_the_properties_layers_states_and_cues() {
    let folder = swing("");
    folder.run("plot m s -o out.svg", 0);
    let names = ["Arm.angle", "Arm.reach", "Upper", "rest", "swing", "whoosh"];
    assert_says(&labels(&folder.read("out.svg")), &names);
}

#[test]
fn property_chooses_what_is_drawn() {
    let folder = swing("");
    folder.run("plot m s -o out.svg --property reach", 0);
    let labels = labels(&folder.read("out.svg"));
    assert!(labels.contains("Arm.reach") && !labels.contains("Arm.angle"), "{labels}");
    assert_says(&folder.run("plot m s -o out.svg --property Leg", 2).err, &["`Leg`"]);
}

#[test]
fn a_png_decodes_and_shows_the_scenario() {
    let folder = swing("").with("short", "update 20ms x5\n");
    let [long, short] = ["s", "short"].map(|scenario| {
        folder.run(&format!("plot m {scenario} -o out.png"), 0);
        tiny_skia::Pixmap::load_png(folder.path("out.png")).unwrap()
    });
    let coloured = long.pixels().iter().filter(|pixel| pixel.red() != pixel.blue()).count();
    assert!(long.width() >= 600 && coloured > 1_000, "{coloured} coloured pixels");
    assert!(long.data() != short.data());
}

#[test]
fn markup_and_control_characters_in_names_stay_text() {
    let folder = swing("<b>&\"\x1b");
    folder.run("plot m s -o out.svg", 0);
    let names = ["swing<b>&\"", "Arm.angle<b>&\"", "whoosh<b>&\""];
    assert_says(&labels(&folder.read("out.svg")), &names);
    folder.run("plot m s -o out.png", 0);
}

#[test]
fn another_format_is_refused() {
    let folder = swing("");
    assert_says(&folder.run("plot m s -o out.jpg", 2).err, &[".svg or .png"]);
    assert!(!folder.path("out.jpg").exists());
}

#[test]
fn clips_that_mix_get_their_weights_drawn() {
    let folder = Folder::new();
    let mut plot = folder.command("plot runner.fsm.json runner.scenario -o");
    finish(plot.arg(folder.path("out.svg")).current_dir(project("machines")), 0);
    assert_says(&labels(&folder.read("out.svg")), &["Idle", "Run", "Jump", "Slash"]);
}
