//! A window without a screen, in a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Vec2, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use kinestate::{Chart, Loader};
use kinestate_compiler::Source;
use kinestate_compiler::tree::Tree;
use kinestate_scenario::{Script, Session, SessionEvent};
use kinestate_studio::{Options, Studio};
use serde_json::Value;
use tempfile::TempDir;

pub(crate) const FILE: &str = "machine.fsm.json";
pub(crate) const CTRL: Modifiers = Modifiers::COMMAND;

/// Two states with a transition between them, and a parent state.
pub(crate) const DOOR: &str = r#"{
  "inputs": [{"name": "keys", "type": "number"}, {"name": "near", "type": "bool"}],
  "states": {
    "shut": {"transitions": [{"target": "open", "when": "near && keys > 2"}]},
    "open": {"transitions": [{"event": "SLAM", "target": "shut"}, {"target": "broken", "after": "9s"}]},
    "broken": {"states": {"ajar": {}}}
  },
  "_layout": {"__entry__": [-120, 3], "shut": [0, 0], "open": [320, 0], "broken": [280, 170]}
}
"#;

/// A file at the top of the repository.
pub(crate) fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

pub(crate) struct Window {
    pub(crate) harness: Harness<'static, Studio>,
    pub(crate) folder: Rc<TempDir>,
}

impl Window {
    pub(crate) fn empty() -> Self {
        Self::start(Rc::new(TempDir::new().unwrap()), None, 0)
    }

    /// With `contents` saved as [`FILE`], and open.
    pub(crate) fn with(contents: impl AsRef<[u8]>) -> Self {
        let folder = TempDir::new().unwrap();
        let file = folder.path().join(FILE);
        fs::write(&file, contents).unwrap();
        Self::start(Rc::new(folder), Some(file), 0)
    }

    /// With a file of the project, which must not be saved.
    pub(crate) fn of(path: &str) -> Self {
        Self::start(Rc::new(TempDir::new().unwrap()), Some(project(path)), 0)
    }

    pub(crate) fn start(folder: Rc<TempDir>, file: Option<PathBuf>, port: u16) -> Self {
        let options =
            Options { file, entity: None, folder: folder.path().join("state"), ports: port..=port };
        let builder = Harness::builder().with_size([1600.0, 1400.0]).with_step_dt(0.016);
        let harness = builder.build_ui_state(
            |ui, studio: &mut Studio| studio.show(ui),
            Studio::new(options).unwrap(),
        );
        let mut window = Self { harness, folder };
        window.settle();
        window
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn text(&self) -> String {
        self.harness.state().text().to_owned()
    }

    pub(crate) fn json(&self) -> Value {
        let tree = Tree::read(&Source::new("", self.text()).unwrap(), None).unwrap();
        serde_json::from_str(&tree.machine().to_json().to_string()).unwrap()
    }

    /// Runs enough frames for an edit to be applied and shown.
    pub(crate) fn settle(&mut self) {
        self.harness.run_steps(4);
    }

    /// Lets the editor's clock run, a frame at a time.
    pub(crate) fn wait(&mut self, seconds: f32) {
        self.harness.run_steps((seconds / 0.016).ceil() as usize);
    }

    /// The last widget with that name, which is the one on top.
    #[track_caller]
    pub(crate) fn find<'a>(&'a self, label: &'a str) -> Node<'a> {
        let found = self.harness.query_all_by_label(label).next_back();
        found.unwrap_or_else(|| panic!("there is no `{label}` among {:#?}", self.words()))
    }

    pub(crate) fn has(&self, label: &str) -> bool {
        self.harness.query_all_by_label(label).next().is_some()
    }

    /// Every label and every text on the screen.
    pub(crate) fn words(&self) -> Vec<String> {
        let nodes = self.harness.root().children_recursive().map(|node| node.accesskit_node());
        nodes
            .filter(|node| node.role() != egui::Role::TextRun)
            .filter_map(|node| node.label().or(node.value()))
            .collect()
    }

    pub(crate) fn says(&self, part: &str) -> bool {
        self.words().iter().any(|words| words.contains(part))
    }

    #[track_caller]
    pub(crate) fn assert_says(&self, part: &str) {
        assert!(self.says(part), "nothing says `{part}` in {:#?}", self.words());
    }

    /// What the canvas shows about a state or an arrow, such as that it is active.
    #[track_caller]
    pub(crate) fn status(&self, label: &str) -> String {
        self.find(label).accesskit_node().description().unwrap_or_default()
    }

    #[track_caller]
    pub(crate) fn rect(&self, label: &str) -> Rect {
        self.find(label).rect()
    }

    #[track_caller]
    pub(crate) fn centre(&self, label: &str) -> Pos2 {
        self.rect(label).center()
    }

    /// A point of the canvas, from its middle.
    pub(crate) fn on_canvas(&self, x: f32, y: f32) -> Pos2 {
        self.centre("Canvas") + vec2(x, y)
    }

    pub(crate) fn send(&mut self, event: Event) {
        self.harness.event(event);
        self.harness.step();
    }

    pub(crate) fn hover(&mut self, at: Pos2) {
        self.send(Event::PointerMoved(at));
    }

    pub(crate) fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        let modifiers = self.harness.ctx.input(|input| input.modifiers);
        self.send(Event::PointerButton { pos, button, pressed, modifiers });
    }

    pub(crate) fn click_with(&mut self, at: Pos2, button: PointerButton) {
        self.hover(at);
        self.button(at, button, true);
        self.button(at, button, false);
        self.settle();
    }

    #[track_caller]
    pub(crate) fn click(&mut self, label: &str) {
        self.click_with(self.centre(label), PointerButton::Primary);
    }

    /// Clicks each in turn, as through a menu.
    #[track_caller]
    pub(crate) fn choose(&mut self, labels: &[&str]) {
        labels.iter().for_each(|label| self.click(label));
    }

    #[track_caller]
    pub(crate) fn double_click(&mut self, label: &str) {
        self.wait(0.7);
        self.choose(&[label, label]);
    }

    #[track_caller]
    pub(crate) fn menu(&mut self, at: Pos2, item: &str) {
        self.click_with(at, PointerButton::Secondary);
        self.click(item);
    }

    pub(crate) fn drag_with(&mut self, from: Pos2, by: Vec2, button: PointerButton) {
        self.hover(from);
        self.button(from, button, true);
        (1..=4_u8).for_each(|step| self.hover(from + by * f32::from(step) / 4.0));
        self.button(from + by, button, false);
        self.settle();
    }

    pub(crate) fn drag(&mut self, from: Pos2, to: Pos2) {
        self.drag_with(from, to - from, PointerButton::Primary);
    }

    /// Drags from the handle on the right of one box to another.
    #[track_caller]
    pub(crate) fn connect(&mut self, from: &str, to: &str) {
        self.drag(self.rect(from).right_center(), self.centre(to));
    }

    pub(crate) fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub(crate) fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    /// Types over what is selected in the field that has the keyboard, and presses Enter.
    pub(crate) fn enter(&mut self, text: &str) {
        self.send(Event::Text(text.into()));
        self.key(Key::Enter);
    }

    #[track_caller]
    pub(crate) fn fill(&mut self, label: &str, text: &str) {
        self.click(label);
        self.press(CTRL, Key::A);
        self.enter(text);
    }
}

/// Plays the scenario at `path` on `chart`, or on the machine that it names, and counts its checks.
#[track_caller]
pub(crate) fn assert_passes(path: &Path, chart: Option<&Chart>) -> usize {
    let source = Source::new(path, fs::read_to_string(path).unwrap()).unwrap();
    let script = match chart {
        Some(chart) => Script::new(source, chart),
        None => Script::with_its_machine(source, &mut Loader::new()),
    };
    let (script, mut checks) = (script.unwrap(), 0);
    let mut session = Session::new(&script.chart);
    for operation in
        [&Session::START].into_iter().chain(script.steps.iter().map(|it| &it.operation))
    {
        let played = session.play(operation, &mut |_, session_event| {
            if let SessionEvent::Checked(result) = session_event {
                assert_eq!(result, Ok(()), "in\n{}", script.source.text());
                checks += 1;
            }
            Ok(())
        });
        played.unwrap();
    }
    checks
}
