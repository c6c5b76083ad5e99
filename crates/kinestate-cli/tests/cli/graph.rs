//! `kinestate graph`.

use kinestate_compiler::limits::STATES;
use resvg::{tiny_skia, usvg};
use serde_json::{Map, json};

use crate::support::{Folder, assert_says, project};

/// The lines of text in a picture, which must be well-formed XML.
fn lines(svg: &str) -> Vec<String> {
    let document = usvg::roxmltree::Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.filter_map(|node| node.text().map(String::from)).collect()
}

#[track_caller]
fn assert_shows(svg: &str, wanted: &[&str]) {
    let lines = lines(svg);
    for line in wanted {
        assert!(lines.iter().any(|shown| shown == line), "no `{line}` in {lines:?}");
    }
}

#[test]
fn with_no_file_it_prints_an_svg() {
    let svg = Folder::new().run("graph door.fsm.json", 0).out;
    assert_shows(&svg, &["shut", "open", "OPEN", "[keys > 0]", "after 1s", "enter / do creak"]);
}

#[test]
fn a_game_shows_its_marks_and_is_drawn_the_same_each_time() {
    let machine = std::fs::read(project("conformance/games/menu-flow.fsm.json")).unwrap();
    let folder = Folder::new().with("m", machine);
    let svg = folder.run("graph m", 0).out;
    assert_shows(&svg, &["pop", "push, shallow history", "(1) COIN / add score 10", "4"]);
    assert!(svg == folder.run("graph m", 0).out);
}

#[test]
fn the_extension_chooses_the_format_unless_the_option_does() {
    let folder = Folder::new();
    for (arguments, start) in [
        ("a.svg", "<svg"),
        ("a.mmd", "stateDiagram-v2\n"),
        ("a.mermaid", "stateDiagram-v2\n"),
        ("a.md", "```mermaid\nstateDiagram-v2\n"),
        ("a.dot", "digraph"),
        ("a.GV", "digraph"),
        ("b.svg --format dot", "digraph"),
        ("a.txt --format mermaid", "stateDiagram-v2\n"),
    ] {
        assert_eq!(folder.run(&format!("graph door.fsm.json -o {arguments}"), 0).out, "");
        let written = folder.read(arguments.split(' ').next().unwrap());
        assert!(written.starts_with(start), "{arguments}:\n{written}");
    }
    assert_says(&folder.run("graph door.fsm.json -o a.jpg", 2).err, &[".svg", "--format"]);
    assert!(!folder.path("a.jpg").exists());
}

#[test]
fn auto_is_light_in_a_renderer_that_has_no_preference() {
    let folder = Folder::new();
    let [auto, light, dark] = ["auto", "light", "dark"].map(|theme| {
        folder.run(&format!("graph door.fsm.json -o out.png --theme {theme}"), 0);
        tiny_skia::Pixmap::load_png(folder.path("out.png")).unwrap()
    });
    assert!(auto.data() == light.data());
    assert!(light.pixels()[0].red() > 200 && dark.pixels()[0].red() < 50);
    let asks = |theme| {
        let svg = folder.run(&format!("graph door.fsm.json --theme {theme}"), 0).out;
        svg.contains("prefers-color-scheme: dark")
    };
    assert_eq!(["auto", "light", "dark"].map(asks), [true, false, false]);
}

#[test]
fn markup_and_control_characters_in_names_stay_text() {
    let name = "<b>&\"\x1b\n\u{FFFF}";
    let state = json!({"transitions": [{"event": format!("E{name}"), "target": name}]});
    let machine = json!({"name": name, "layers": [{"name": "]]>", "states": {name: state}}]});
    let folder = Folder::new().with("m", machine.to_string());
    let spelled = r#"<b>&"\u{1b}\n\u{ffff}"#;
    assert_shows(&folder.run("graph m", 0).out, &[spelled, &format!("E{spelled}"), "]]>"]);
    folder.run("graph m -o out.png", 0);
}

#[test]
fn the_largest_machine_is_refused_as_a_picture_and_written_as_text() {
    let state = |index| json!({"transitions": [{"target": format!("n{}", (index + 1) % STATES)}]});
    let states: Map<_, _> = (0..STATES).map(|index| (format!("n{index}"), state(index))).collect();
    let folder = Folder::new().with("m", json!({"states": states}).to_string());
    assert_says(&folder.run("graph m -o m.svg", 2).err, &["20000 states", "500", "--format dot"]);
    assert!(!folder.path("m.svg").exists());
    for (format, arrow) in [("dot", " -> "), ("mermaid", " --> ")] {
        let text = folder.run(&format!("graph m --format {format}"), 0).out;
        assert_eq!(text.matches(arrow).count(), STATES + 1);
    }
}
