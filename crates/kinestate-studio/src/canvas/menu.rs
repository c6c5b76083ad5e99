//! What a right click on the canvas offers.

use egui::{Pos2, Ui, vec2};

use super::Pass;
use super::board::Hit;
use super::gesture::Gesture;
use crate::model::{Edit, Kind};
use crate::ui::{Command, Desk};

pub(super) struct Menu<'a> {
    pub(super) pass: &'a Pass<'a>,
    /// Where it was opened.
    pub(super) at: Pos2,
    pub(super) desk: &'a mut Desk,
    pub(super) gesture: &'a mut Gesture,
    pub(super) commands: &'a mut Vec<Command>,
    /// Whether there is a run to break.
    pub(super) is_playing: bool,
}

impl Menu<'_> {
    pub(super) fn show(&mut self, ui: &mut Ui) {
        ui.set_min_width(190.0);
        match self.pass.hit(self.at) {
            Hit::Node(node) => self.for_node(ui, node),
            Hit::Row(_) => self.offer(ui, &[Command::Delete]),
            Hit::Region(region) => self.for_region(ui, region),
        }
    }

    fn offer(&mut self, ui: &mut Ui, commands: &[Command]) {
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
        let at = self.pass.board.within(region, self.at) - vec2(52.0, 18.0);
        let marks = [Kind::Any, Kind::Exit, Kind::Pop].into_iter();
        let missing = marks.filter(|mark| outline.in_region(region, mark.word()).is_none());
        for kind in [Kind::State].into_iter().chain(missing) {
            let name = if kind == Kind::State { "state" } else { kind.title() };
            if self.offer_edit(ui, &format!("Add {name}")) {
                self.desk.ask(Edit::Add { kind, into: into.clone(), at });
            }
        }
        ui.separator();
        self.offer(ui, &[Command::Paste(None), Command::Arrange, Command::Fit]);
    }

    fn for_node(&mut self, ui: &mut Ui, index: usize) {
        let (outline, node) = (self.pass.outline, &self.pass.outline.nodes[index]);
        if node.kind.can_be_source() && self.offer_edit(ui, "Add transition") {
            *self.gesture = Gesture::Connect { from: index };
        }
        if node.kind == Kind::State {
            if outline.regions[node.region].initial != Some(index)
                && self.offer_edit(ui, "Make default")
            {
                self.desk.ask(Edit::MakeDefault(node.path.clone()));
            }
            if self.offer_edit(ui, "Add state inside") {
                self.desk.ask(Edit::state_inside(outline, &self.pass.board.boxes.shown, index));
            }
            if self.is_playing {
                self.offer(ui, &[Command::Break]);
            }
            ui.separator();
            self.offer(ui, &[Command::Rename, Command::Cut, Command::Copy, Command::Duplicate]);
        }
        if node.kind != Kind::Entry {
            self.offer(ui, &[Command::Delete]);
        }
    }
}
