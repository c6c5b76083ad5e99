//! The stage: it shows the well-known properties as a game would, and takes the pointer.

mod clips;
mod images;
mod paint;
mod pose;
mod scene;

use egui::{
    Align2, FontId, PointerButton, Pos2, Rect, Response, RichText, Role, ScrollArea, Sense, Ui,
    UiBuilder, Vec2, WidgetInfo, vec2,
};
pub(crate) use images::Images;
use kinestate::Instance;
use kinestate::view::MachineView;
use kinestate_compiler::text::printable;
pub(crate) use pose::{Picture, StagePose, meaning};
pub(crate) use scene::{Affine, Look, StageEntity};

use crate::ui::{Palette, drag};

/// The number properties that the stage shows, for the menus that add one.
pub(crate) const STAGE_PROPERTIES: &[&str] = &[
    "Sprite.color.r",
    "Sprite.color.g",
    "Sprite.color.b",
    "Sprite.color.a",
    "Transform.position.x",
    "Transform.position.y",
    "Transform.rotation",
    "Transform.scale",
    "Transform.scale.x",
    "Transform.scale.y",
    "UIRect.size.x",
    "UIRect.size.y",
];

#[derive(Default)]
pub(crate) struct Stage {
    /// The furthest that anything has been from the origin. The view zooms out to include it.
    reach: Vec2,
    /// The zoom and the origin's offset from the centre, once the user has chosen them.
    camera: Option<(f32, Vec2)>,
    is_hovered: bool,
    is_pressed: bool,
}

/// What the stage has drawn in this frame.
pub(crate) struct StagePass {
    pub(crate) response: Response,
    /// From the stage to the screen.
    pub(crate) view: Affine,
    pub(crate) entities: Vec<StageEntity>,
}

impl Stage {
    /// Whether the stage has anything to show of `instance`.
    pub(crate) fn has_use_for(instance: &Instance) -> bool {
        let machine = MachineView::of(instance);
        let is_shown = machine.chart().properties().any(|it| meaning(it.path()).is_some());
        is_shown || machine.chart().has_listeners() || clips::are_for_a_host(machine)
    }

    /// Fits the view afresh, to all of `poses`.
    pub(crate) fn refit(
        &mut self,
        ui: &Ui,
        images: &mut Images,
        poses: impl Iterator<Item = StagePose>,
    ) {
        self.reach = Vec2::ZERO;
        poses.for_each(|pose| self.include(&scene::place(ui.ctx(), &pose, images)));
    }

    fn include(&mut self, entities: &[StageEntity]) {
        for bounds in entities.iter().map(|it| it.bounds(Affine::IDENTITY)).filter(Rect::is_finite)
        {
            self.reach = self.reach.max(bounds.min.to_vec2().abs()).max(bounds.max.to_vec2().abs());
        }
    }

    /// Shows a running machine. Returns the scenario lines for what the pointer did to its entity.
    pub(crate) fn show_run(
        &mut self,
        ui: &mut Ui,
        instance: &Instance,
        images: &mut Images,
    ) -> Vec<&'static str> {
        let (pose, machine) = (StagePose::of(instance), MachineView::of(instance));
        if clips::are_for_a_host(machine) {
            let mut area = ui.available_rect_before_wrap();
            if !pose.is_empty() {
                area.max.y = area.center().y;
            }
            ui.scope_builder(UiBuilder::new().max_rect(area), |ui| {
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| clips::show(ui, machine));
            });
            if pose.is_empty() {
                return Vec::new();
            }
        }
        let pass = self.show(ui, &pose, images);
        self.follow_pointer(ui, &pass)
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, pose: &StagePose, images: &mut Images) -> StagePass {
        let (response, painter) =
            ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Stage"));
        let (palette, frame) = (Palette::of(ui), response.rect);
        let entities = scene::place(ui.ctx(), pose, images);
        if !drag::is_active(ui.ctx()) {
            self.include(&entities);
        }
        let (zoom, offset) = self.move_camera(ui, &response, &entities);
        let origin = (frame.center() + offset).round();
        let view = Affine::new(origin, 0.0, vec2(zoom, -zoom));

        painter.rect_filled(frame, 7, palette.stage);
        painter.hline(frame.x_range(), origin.y, (1.0, palette.stage_axis));
        painter.vline(origin.x, frame.y_range(), (1.0, palette.stage_axis));
        entities.iter().for_each(|entity| paint::entity(ui, &painter, entity, view));
        let (font, inner) = (FontId::proportional(11.0), frame.shrink(7.0));
        if entities.is_empty() {
            let words = "Nothing to draw yet. Drop in a sheet or images, or animate a colour or a transform. A model shows its clips while it plays.";
            let words = painter.layout(words.into(), font, palette.weak, inner.width() - 24.0);
            painter.galley(frame.center() - words.size() / 2.0, words, palette.weak);
        } else {
            painter.text(
                inner.right_top(),
                Align2::RIGHT_TOP,
                format!("{:.0}%", zoom * 100.0),
                font,
                palette.weak,
            );
        }
        let problem = entities.iter().find_map(|entity| match &entity.look {
            Look::Shape { problem, .. } => problem.as_ref(),
            _ => None,
        });
        if let Some(problem) = problem {
            let area =
                UiBuilder::new().max_rect(inner).layout(egui::Layout::bottom_up(egui::Align::Min));
            ui.new_child(area)
                .label(RichText::new(printable(problem)).small().color(palette.warning));
        }
        StagePass { response, view, entities }
    }

    /// The wheel zooms, the middle or right button pans, and a double click fits the view again.
    fn move_camera(
        &mut self,
        ui: &Ui,
        response: &Response,
        entities: &[StageEntity],
    ) -> (f32, Vec2) {
        let fitting = (response.rect.size() * 0.46 / self.reach).min_elem().clamp(1e-9, 16.0);
        // Pixel art is enlarged by whole steps, which keeps its pixels square. Shapes are life size.
        let has_sprites = entities.iter().any(|it| matches!(it.look, Look::Sprite(_)));
        let fitting = if has_sprites && fitting > 1.0 { fitting.floor() } else { fitting.min(1.0) };
        let (mut zoom, mut offset) = self.camera.unwrap_or((fitting, Vec2::ZERO));
        if let Some(pointer) = ui.ctx().pointer_hover_pos().filter(|_| response.contains_pointer())
        {
            let factor = ui
                .input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / 300.0).exp());
            if factor != 1.0 {
                let (from_centre, new) =
                    (pointer - response.rect.center(), (zoom * factor).clamp(0.01, 64.0));
                (zoom, offset) = (new, from_centre + (offset - from_centre) * new / zoom);
                self.camera = Some((zoom, offset));
            }
        }
        if response.dragged_by(PointerButton::Middle)
            || response.dragged_by(PointerButton::Secondary)
        {
            offset += response.drag_delta();
            self.camera = Some((zoom, offset));
        }
        if response.double_clicked() && !self.is_hovered {
            (self.camera, self.reach) = (None, Vec2::ZERO);
            ui.ctx().request_repaint();
        }
        (zoom, offset)
    }

    fn follow_pointer(&mut self, ui: &Ui, pass: &StagePass) -> Vec<&'static str> {
        let is_on_it = |at: Pos2| {
            let mut solid =
                pass.entities.iter().filter(|it| it.is_enabled && !matches!(it.look, Look::Hitbox));
            solid.any(|entity| entity.contains(pass.view, at))
        };
        let pointer = ui.ctx().pointer_hover_pos().filter(|_| pass.response.contains_pointer());
        let (is_hovered, mut lines) = (pointer.is_some_and(is_on_it), Vec::new());
        if std::mem::replace(&mut self.is_hovered, is_hovered) != is_hovered {
            lines.push(if is_hovered { "pointer enter" } else { "pointer exit" });
        }
        // The release waits for the next frame, so that the machine can see even the shortest click.
        if is_hovered && ui.input(|input| input.pointer.primary_pressed()) {
            self.is_pressed = true;
            lines.push("pointer down");
        } else if self.is_pressed && !ui.input(|input| input.pointer.primary_down()) {
            self.is_pressed = false;
            lines.push("pointer up");
        }
        lines
    }
}
