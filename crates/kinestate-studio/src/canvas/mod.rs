//! The drawing of one layer, and the pointer on it.

mod arrows;
mod board;
mod boxes;
mod camera;
mod captions;
mod chips;
mod curve;
mod gesture;
mod menu;
mod paint;

use std::collections::HashMap;
use std::rc::Rc;

use board::{Board, Hit};
use camera::Camera;
use egui::emath::TSTransform;
use egui::{Align2, FontId, Pos2, Rect, Response, Role, Sense, Ui, UiBuilder, WidgetInfo, vec2};
use gesture::Gesture;
use menu::Menu;
use paint::Scene;

use crate::model::{Draft, Edit, Item, Outline, Positions};
use crate::play::Player;
use crate::subject::Subject;
use crate::ui::{Command, Desk, Palette};

#[derive(Default)]
pub(crate) struct Canvas {
    board: Board,
    /// By layer.
    cameras: HashMap<String, Camera>,
    gesture: Gesture,
    /// Where on the board the menu was opened.
    menu_at: Pos2,
    /// Where on the board a paste would go.
    paste_at: Pos2,
    size: egui::Vec2,
}

/// What holds throughout one frame.
struct Pass<'a> {
    outline: &'a Outline,
    board: &'a Board,
    to_screen: TSTransform,
    /// On the board.
    pointer: Option<Pos2>,
    is_read_only: bool,
}

impl Canvas {
    /// The position of every node of every layer.
    pub(crate) fn shown(&self) -> &Positions {
        &self.board.boxes.shown
    }

    /// The same, for whoever reads them while the canvas is changed.
    pub(crate) fn shared_positions(&self) -> Rc<Positions> {
        self.board.boxes.shown.clone()
    }

    /// Catches up with the draft. A gesture that began before an edit ends, as its nodes may be gone.
    pub(crate) fn refresh(&mut self, draft: &Draft, desk: &Desk, ctx: &egui::Context) {
        if desk.root(draft.outline()).is_some_and(|root| self.board.refresh(draft, root, ctx)) {
            self.gesture = Gesture::None;
        }
    }

    pub(crate) fn follow(&mut self, moves: &[(String, String)]) {
        self.board.follow(moves);
    }

    pub(crate) fn fit(&mut self, outline: &Outline) {
        outline.regions.get(self.board.root).and_then(|layer| self.cameras.remove(&layer.path));
    }

    pub(crate) fn arrangement(&self, outline: &Outline) -> Edit {
        Edit::Place(self.board.arranged(outline))
    }

    /// Pastes at the pointer, or where the menu was opened, or else in the middle.
    pub(crate) fn pasting(&self, outline: &Outline, text: String) -> Edit {
        let region = match self.board.under(outline, self.paste_at, |_| true) {
            Hit::Node(node) => outline.nodes[node].region,
            Hit::Region(region) => region,
            Hit::Row(_) => self.board.root,
        };
        let (into, at) =
            (outline.regions[region].path.clone(), self.board.within(region, self.paste_at));
        Edit::Paste { text, into, at }
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        subject: &Subject<'_>,
        desk: &mut Desk,
        commands: &mut Vec<Command>,
    ) {
        let outline = subject.draft.outline();
        let (response, painter) =
            ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Canvas"));
        let wanted = desk.wanted.take().and_then(|item| Some((outline.node_of(&item)?, item)));
        if let Some((node, _)) = wanted {
            desk.layer.clone_from(&outline.regions[outline.root_of(node)].path);
        }
        self.refresh(subject.draft, desk, ui.ctx());
        let to_screen = self.aim(ui, &response, outline, wanted);
        self.board.fit_labels(to_screen.scaling);
        let pointer = ui.ctx().pointer_latest_pos().map(|at| to_screen.inverse() * at);
        let is_read_only = subject.is_read_only();
        let pass = Pass { outline, board: &self.board, to_screen, pointer, is_read_only };

        let is_connecting = matches!(self.gesture, Gesture::Connect { .. });
        self.gesture.follow(ui, &response, &pass, desk);
        if let Some(at) = pointer.filter(|_| response.secondary_clicked()) {
            self.menu_at = at;
            let item = pass.hit(at).item(outline);
            item.filter(|item| !desk.selection.contains(item))
                .into_iter()
                .for_each(|it| desk.select(it));
        }
        self.paste_at = match pointer {
            _ if response.context_menu_opened() => self.menu_at,
            Some(at) if response.hovered() => at,
            _ => to_screen.inverse() * response.rect.center(),
        };
        // A right click gives a new arrow up.
        if !is_connecting {
            let (at, gesture, is_playing) =
                (self.menu_at, &mut self.gesture, subject.player.is_some());
            response.context_menu(|ui| {
                Menu { pass: &pass, at, desk, gesture, commands, is_playing }.show(ui)
            });
        }

        let palette = Palette::of(ui);
        if outline.states_of(self.board.root).next().is_none() {
            let (words, font) = ("Right-click to add a state", FontId::proportional(15.0));
            painter.text(response.rect.center(), Align2::CENTER_CENTER, words, font, palette.weak);
        }
        let scene = Scene {
            pass: &pass,
            painter,
            palette,
            gesture: &self.gesture,
            selection: desk.selection.iter().collect(),
            findings: subject.findings,
            live: &subject.player.map(Player::live).unwrap_or_default(),
            breaks: subject.player.map(|player| &player.breaks),
            hovered: pointer.filter(|_| response.hovered()).map(|at| pass.hit(at)),
        };
        scene.paint();
        pass.describe(ui, &response, &scene);
        pass.rename_in_place(ui, desk);
    }

    /// Moves the camera, and returns the way from the board to the screen.
    fn aim(
        &mut self,
        ui: &Ui,
        response: &Response,
        outline: &Outline,
        wanted: Option<(usize, Item)>,
    ) -> TSTransform {
        let (board, canvas) = (&self.board, response.rect);
        let fitting = || Camera::fitting(board.bounds(), canvas);
        let camera =
            self.cameras.entry(outline.regions[board.root].path.clone()).or_insert_with(fitting);
        if std::mem::replace(&mut self.size, canvas.size()) != canvas.size() && camera.fits {
            *camera = fitting();
        }
        if let Some((node, item)) = wanted {
            let is_it =
                |arrow: &&arrows::Arrow| arrow.row.is_some_and(|row| outline.item_of(row) == item);
            let arrow = board.arrows.iter().find(is_it);
            camera.show(arrow.map_or(board.boxes.frames[node], |arrow| arrow.bounds), canvas);
        }
        if let Some(pointer) = response.hover_pos() {
            camera.scroll(ui, pointer, canvas);
        }
        if matches!(self.gesture, Gesture::Pan) || gesture::begins_a_pan(ui, response) {
            camera.pan(response.drag_delta());
        }
        camera.to_screen(canvas)
    }
}

impl Pass<'_> {
    /// Tells a screen reader what is on the canvas. The pointer goes through to the canvas itself.
    fn describe(&self, ui: &Ui, canvas: &Response, scene: &Scene<'_>) {
        if ui.ctx().accesskit_node_builder(canvas.id, |_| ()).is_none() {
            return;
        }
        let describe = |item: Item, area: Rect, name: String| {
            let area = self.to_screen * area;
            if canvas.rect.intersects(area) {
                let widget = ui.interact(area, canvas.id.with(&item), Sense::hover());
                let is_selected = scene.selection.contains(&item);
                widget.widget_info(|| {
                    WidgetInfo::selected(Role::GraphicsObject, true, is_selected, &name)
                });
                let status = [
                    matches!(&item, Item::Node(path) if scene.live.active.contains_key(path))
                        .then_some("active"),
                    scene.live.glow.contains_key(&item).then_some("just taken"),
                    scene.findings.worst(&item).map(kinestate::Severity::as_str),
                ];
                let status: Vec<_> = status.into_iter().flatten().collect();
                ui.ctx().accesskit_node_builder(widget.id, |node| {
                    node.set_description(status.join(", "))
                });
            }
        };
        for &index in &self.board.nodes {
            let node = &self.outline.nodes[index];
            let region = &self.outline.regions[node.region].path;
            let name = if node.kind == crate::model::Kind::State { &node.path } else { region };
            let name = format!("{} {name}", node.kind.title()).trim_end().to_owned();
            describe(Item::Node(node.path.clone()), self.board.heading(index), name);
        }
        for arrow in &self.board.arrows {
            let Some(row) = arrow.row else { continue };
            let [tail, head] = arrow.ends.map(|end| self.outline.nodes[end].title());
            describe(
                self.outline.item_of(row),
                arrow.chip.unwrap_or(arrow.label),
                format!("Arrow {tail} → {head}"),
            );
        }
    }

    fn rename_in_place(&self, ui: &mut Ui, desk: &mut Desk) {
        let Some(node) = desk.renaming.as_ref().and_then(|path| self.outline.node(path)) else {
            return;
        };
        let heading = self.to_screen * self.board.heading(node);
        let middle =
            heading.center_top() + vec2(0.0, captions::HEADING / 2.0 * self.to_screen.scaling);
        let field =
            Rect::from_center_size(middle, vec2((heading.width() - 10.0).clamp(94.0, 240.0), 24.0));
        let mut ui = ui.new_child(UiBuilder::new().max_rect(field));
        desk.rename_field(&mut ui, &self.outline.nodes[node].path, field.width());
    }
}
