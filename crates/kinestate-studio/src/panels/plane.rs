//! The plane of a 2D blend: where each entry lies. The entries can be dragged.

use egui::emath::RectTransform;
use egui::emath::smart_aim::best_in_range_f64;
use egui::{
    Align2, CursorIcon, FontId, Id, Pos2, Rect, Role, Sense, Ui, Vec2, WidgetInfo, pos2, vec2,
};
use kinestate_compiler::Json;
use kinestate_compiler::tree::Node;

use super::axis::live_input;
use super::form::Form;
use crate::model::Edit;
use crate::ui::Palette;

const HEIGHT: f32 = 170.0;

pub(super) fn position(entry: &Node) -> Pos2 {
    let mut numbers = entry.list("position").map(|it| it.number().unwrap_or(0.0));
    pos2(numbers.next().unwrap_or(0.0), numbers.next().unwrap_or(0.0))
}

pub(super) fn json(position: Pos2) -> Json {
    Json::List(vec![position.x.into(), position.y.into()])
}

pub(super) fn plane(ui: &mut Ui, blend: &mut Form<'_>) {
    let positions: Vec<_> = blend.node.list("blendStates").map(position).collect();
    if positions.is_empty() {
        return;
    }
    let (response, painter) =
        ui.allocate_painter(vec2(ui.available_width(), HEIGHT), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Figure, true, "Blend plane"));
    let (palette, frame, id) =
        (Palette::of(ui), response.rect, Id::unique((&blend.address, "plane")));

    // Both axes have one scale, so that directions look right. It is frozen during a drag.
    let bounds = Rect::from_points(&positions);
    let unit = (bounds.size() / (frame.size() - Vec2::splat(48.0))).max_elem();
    let unit = if unit.is_normal() { unit } else { 4.0 / HEIGHT };
    let held = ui.data(|data| data.get_temp(id)).filter(|_| ui.ctx().dragged_id().is_some());
    let shown =
        held.unwrap_or(Rect::from_center_size(bounds.center(), frame.size() * vec2(unit, -unit)));
    if !shown.is_finite() {
        return;
    }
    ui.data_mut(|data| data.insert_temp(id, shown));
    let to_screen = RectTransform::from_to(shown, frame);

    painter.rect(frame, 7, palette.field, (1.0, palette.border), egui::StrokeKind::Inside);
    painter.hline(frame.x_range(), (to_screen * Pos2::ZERO).y, (1.0, palette.border));
    painter.vline((to_screen * Pos2::ZERO).x, frame.y_range(), (1.0, palette.border));
    for (index, &position) in positions.iter().enumerate() {
        let (knob, colour) = (to_screen * position, palette.series(index));
        painter.circle_filled(knob, 5.0, colour);
        painter.text(
            knob + vec2(6.0, -4.0),
            Align2::LEFT_BOTTOM,
            index + 1,
            FontId::proportional(11.0),
            colour,
        );

        let handle = ui.interact(
            Rect::from_center_size(knob, Vec2::splat(16.0)),
            id.with(index),
            Sense::drag(),
        );
        handle.widget_info(|| {
            WidgetInfo::labeled(Role::Slider, true, format!("Entry {} on the plane", index + 1))
        });
        if let Some(pointer) =
            handle.interact_pointer_pos().filter(|_| handle.drag_delta() != Vec2::ZERO)
        {
            let [one, other] =
                [-2.0, 2.0].map(|by| to_screen.inverse() * (pointer + Vec2::splat(by)));
            let aim = |axis: usize| best_in_range_f64(one[axis].into(), other[axis].into()) as f32;
            let entry = blend.address.join("blendStates").join(index);
            blend.editor.request(Edit::Set(entry, "position", Some(json(pos2(aim(0), aim(1))))));
        }
        handle.on_hover_and_drag_cursor(CursorIcon::Grab);
    }
    if let Some((x, y)) = live_input(blend, "blendInput").zip(live_input(blend, "blendInputY")) {
        painter.circle_stroke(
            frame.shrink(4.0).clamp(to_screen * pos2(x, y)),
            7.0,
            (2.0, palette.live),
        );
    }
}
