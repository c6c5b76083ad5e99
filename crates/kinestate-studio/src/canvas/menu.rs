//! What a right click on the canvas offers.

use egui::{Pos2, Ui, vec2};

use super::gesture::Gesture;
use super::layout::Hit;
use super::pass::CanvasPass;
use crate::model::{Edit, OutlineNodeKind};
use crate::ui::{EditorState, MenuCommand};

pub(super) struct ContextMenu<'a> {
    pub(super) pass: &'a CanvasPass<'a>,
    /// Where it was opened.
    pub(super) at: Pos2,
    pub(super) editor: &'a mut EditorState,
    pub(super) gesture: &'a mut Gesture,
    pub(super) commands: &'a mut Vec<MenuCommand>,
    /// Breakpoints are offered only while playing.
    pub(super) is_playing: bool,
}

impl ContextMenu<'_> {
    pub(super) fn show(&mut self, ui: &mut Ui) {
        ui.set_min_width(190.0);
        match self.pass.hit(self.at) {
            Hit::Node(node) => self.for_node(ui, node),
            Hit::Transition(_) => self.offer(ui, &[MenuCommand::Delete]),
            Hit::Region(region) => self.for_region(ui, region),
        }
    }

    fn offer(&mut self, ui: &mut Ui, commands: &[MenuCommand]) {
        for command in commands.iter().filter(|it| !(self.pass.is_read_only && it.edits())) {
            if command.menu_item(ui, true) {
                self.commands.push(command.clone());
            }
        }
    }

    fn offer_edit(&self, ui: &mut Ui, name: &str) -> bool {
        !self.pass.is_read_only && ui.button(name).clicked()
    }

    fn for_region(&mut self, ui: &mut Ui, region: usize) {
        let (outline, into) = (self.pass.outline, &self.pass.outline.regions[region].path);
        let at = self.pass.layout.within(region, self.at) - vec2(52.0, 18.0);
        let marks = [OutlineNodeKind::Any, OutlineNodeKind::Exit, OutlineNodeKind::Pop].into_iter();
        let missing = marks.filter(|mark| outline.in_region(region, mark.word()).is_none());
        for kind in [OutlineNodeKind::State].into_iter().chain(missing) {
            let name = if kind == OutlineNodeKind::State { "state" } else { kind.title() };
            if self.offer_edit(ui, &format!("Add {name}")) {
                self.editor.request(Edit::Add { kind, into: into.clone(), at });
            }
        }
        ui.separator();
        self.offer(ui, &[MenuCommand::Paste(None), MenuCommand::Arrange, MenuCommand::Fit]);
    }

    fn for_node(&mut self, ui: &mut Ui, index: usize) {
        let (outline, node) = (self.pass.outline, &self.pass.outline.nodes[index]);
        if node.kind.can_be_source() && self.offer_edit(ui, "Add transition") {
            *self.gesture = Gesture::Connect { from: index };
        }
        if node.kind == OutlineNodeKind::State {
            if outline.regions[node.region].initial != Some(index)
                && self.offer_edit(ui, "Make default")
            {
                self.editor.request(Edit::MakeDefault(node.path.clone()));
            }
            if self.offer_edit(ui, "Add state inside") {
                self.editor.request(Edit::state_inside(
                    outline,
                    &self.pass.layout.boxes.shown,
                    index,
                ));
            }
            if self.is_playing {
                self.offer(ui, &[MenuCommand::Break]);
            }
            ui.separator();
            self.offer(
                ui,
                &[MenuCommand::Rename, MenuCommand::Cut, MenuCommand::Copy, MenuCommand::Duplicate],
            );
        }
        if node.kind != OutlineNodeKind::Entry {
            self.offer(ui, &[MenuCommand::Delete]);
        }
    }
}
