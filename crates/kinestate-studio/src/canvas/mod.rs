//! The canvas: it draws one layer, and handles the pointer.

mod accessibility;
mod arrows;
mod boxes;
mod camera;
mod captions;
mod chips;
mod curve;
mod gesture;
mod layout;
mod menu;
mod paint;
mod pass;

use std::collections::HashMap;
use std::rc::Rc;

use camera::Camera;
use egui::emath::TSTransform;
use egui::{Align2, FontId, Pos2, Response, Role, Sense, Ui, WidgetInfo};
use gesture::Gesture;
use layout::{CanvasLayout, Hit};
use menu::ContextMenu;
use paint::CanvasScene;
use pass::CanvasPass;

use crate::model::{Draft, DraftOutline, Edit, ItemPath, Positions};
use crate::play::RunPlayer;
use crate::ui::{EditorState, MenuCommand, Palette};
use crate::view::DraftView;

#[derive(Default)]
pub(crate) struct MachineCanvas {
    layout: CanvasLayout,
    /// Each layer's camera, by its path.
    cameras: HashMap<String, Camera>,
    gesture: Gesture,
    /// Where the context menu was opened, in canvas coordinates.
    menu_at: Pos2,
    /// Where a paste would go, in canvas coordinates.
    paste_at: Pos2,
    size: egui::Vec2,
}

impl MachineCanvas {
    /// The position of every node of every layer.
    pub(crate) fn shown(&self) -> &Positions {
        &self.layout.boxes.shown
    }

    /// The same positions, without borrowing the canvas.
    pub(crate) fn shared_positions(&self) -> Rc<Positions> {
        self.layout.boxes.shown.clone()
    }

    /// Updates the layout after an edit. That cancels any gesture, because its nodes may be gone.
    pub(crate) fn refresh(&mut self, draft: &Draft, editor: &EditorState, ctx: &egui::Context) {
        if editor.root(draft.outline()).is_some_and(|root| self.layout.refresh(draft, root, ctx)) {
            self.gesture = Gesture::None;
        }
    }

    pub(crate) fn follow(&mut self, moves: &[(String, String)]) {
        self.layout.follow(moves);
    }

    pub(crate) fn fit(&mut self, outline: &DraftOutline) {
        if let Some(layer) = outline.regions.get(self.layout.root) {
            self.cameras.remove(&layer.path);
        }
    }

    pub(crate) fn arrangement(&self, outline: &DraftOutline) -> Edit {
        Edit::Place(self.layout.arranged(outline))
    }

    /// Pastes at the pointer, or where the menu was opened, or else in the middle.
    pub(crate) fn pasting(&self, outline: &DraftOutline, text: String) -> Edit {
        let region = match self.layout.under(outline, self.paste_at, |_| true) {
            Hit::Node(node) => outline.nodes[node].region,
            Hit::Region(region) => region,
            Hit::Transition(_) => self.layout.root,
        };
        let (into, at) =
            (outline.regions[region].path.clone(), self.layout.within(region, self.paste_at));
        Edit::Paste { text, into, at }
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        view: &DraftView<'_>,
        editor: &mut EditorState,
        commands: &mut Vec<MenuCommand>,
    ) {
        let outline = view.draft.outline();
        let (response, painter) =
            ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Canvas"));
        let wanted = editor.scroll_to.take().and_then(|item| Some((outline.node_of(&item)?, item)));
        if let Some((node, _)) = wanted {
            editor.layer.clone_from(&outline.regions[outline.root_of(node)].path);
        }
        self.refresh(view.draft, editor, ui.ctx());
        let to_screen = self.move_camera(ui, &response, outline, wanted);
        self.layout.fit_labels(to_screen.scaling);
        let pointer = ui.ctx().pointer_latest_pos().map(|at| to_screen.inverse() * at);
        let is_read_only = view.is_read_only();
        let pass = CanvasPass { outline, layout: &self.layout, to_screen, pointer, is_read_only };

        let is_connecting = matches!(self.gesture, Gesture::Connect { .. });
        self.gesture.follow(ui, &response, &pass, editor);
        if let Some(at) = pointer.filter(|_| response.secondary_clicked()) {
            self.menu_at = at;
            let item = pass.hit(at).item(outline);
            if let Some(it) = item.filter(|item| !editor.selection.contains(item)) {
                editor.select(it);
            }
        }
        self.paste_at = match pointer {
            _ if response.context_menu_opened() => self.menu_at,
            Some(at) if response.hovered() => at,
            _ => to_screen.inverse() * response.rect.center(),
        };
        // While an arrow is being drawn, a right click cancels it instead.
        if !is_connecting {
            let (at, gesture, is_playing) =
                (self.menu_at, &mut self.gesture, view.player.is_some());
            response.context_menu(|ui| {
                ContextMenu { pass: &pass, at, editor, gesture, commands, is_playing }.show(ui)
            });
        }

        let palette = Palette::of(ui);
        if outline.states_of(self.layout.root).next().is_none() {
            let (words, font) = ("Right-click to add a state", FontId::proportional(15.0));
            painter.text(response.rect.center(), Align2::CENTER_CENTER, words, font, palette.weak);
        }
        let scene = CanvasScene {
            pass: &pass,
            painter,
            palette,
            gesture: &self.gesture,
            selection: editor.selection.iter().collect(),
            findings: view.findings,
            live: &view.player.map(RunPlayer::live).unwrap_or_default(),
            breakpoints: view.player.map(|player| &player.breakpoints),
            hovered: pointer.filter(|_| response.hovered()).map(|at| pass.hit(at)),
        };
        scene.paint();
        scene.describe(ui, &response);
        pass.rename_in_place(ui, editor);
    }

    /// Moves the camera, and returns the transform from canvas to screen coordinates.
    fn move_camera(
        &mut self,
        ui: &Ui,
        response: &Response,
        outline: &DraftOutline,
        wanted: Option<(usize, ItemPath)>,
    ) -> TSTransform {
        let (layout, canvas) = (&self.layout, response.rect);
        let fitting = || Camera::fitting(layout.bounds(), canvas);
        let camera =
            self.cameras.entry(outline.regions[layout.root].path.clone()).or_insert_with(fitting);
        if std::mem::replace(&mut self.size, canvas.size()) != canvas.size() && camera.fits {
            *camera = fitting();
        }
        if let Some((node, item)) = wanted {
            let is_it = |arrow: &&arrows::CanvasArrow| {
                arrow.transition.is_some_and(|transition| outline.item_of(transition) == item)
            };
            let arrow = layout.arrows.iter().find(is_it);
            camera.show(arrow.map_or(layout.boxes.frames[node], |arrow| arrow.bounds), canvas);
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
