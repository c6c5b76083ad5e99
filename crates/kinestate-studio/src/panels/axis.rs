//! The axis of a 1D blend: each entry's weight along the input. Its thresholds can be dragged.

use egui::{
    Align2, CursorIcon, FontId, Id, Rangef, Rect, Role, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo,
    pos2, remap, vec2,
};
use kinestate::BlendMode;
use kinestate::view::MachineView;
use kinestate_compiler::tree::Node;
use kinestate_compiler::words::BLEND_MODES;

use super::form::Form;
use crate::model::Edit;
use crate::ui::{Palette, widgets};

pub(super) fn axis(ui: &mut Ui, state: &mut Form<'_>) {
    let threshold = |entry: &Node| entry.get("threshold").and_then(Node::number).unwrap_or(0.0);
    let mut entries: Vec<_> = state.node.list("blendStates").map(threshold).enumerate().collect();
    entries.sort_by(|one, other| one.1.total_cmp(&other.1));
    let (Some(&(_, least)), Some(&(_, most))) = (entries.first(), entries.last()) else { return };
    let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), 92.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Figure, true, "Blend axis"));
    // Freeze the scale during a drag, or an end threshold would run away from the pointer.
    let margin = ((most - least) * 0.12).max(if most > least { 0.0 } else { 1.0 });
    let scale_id = Id::unique((&state.address, "axis"));
    let held = ui.data(|data| data.get_temp(scale_id)).filter(|_| ui.ctx().dragged_id().is_some());
    let scale = held.unwrap_or(Rangef::new(least - margin, most + margin));
    if !scale.span().is_normal() {
        return;
    }
    ui.data_mut(|data| data.insert_temp(scale_id, scale));

    let (palette, frame) = (Palette::of(ui), response.rect);
    let graph = Rect::from_min_max(frame.min + vec2(0.0, 20.0), frame.max - vec2(0.0, 24.0));
    let x = |value: f32| graph.x_range().clamp(remap(value, scale, graph.x_range()));
    painter.rect(frame, 7, palette.field, (1.0, palette.border), egui::StrokeKind::Inside);
    let is_nearest =
        BLEND_MODES.meaning(state.node.text_of("blendMode")) == Some(BlendMode::Nearest);
    let upright = |x: f32| vec![pos2(x, graph.bottom()), pos2(x, graph.top())];
    for (turn, &(index, value)) in entries.iter().enumerate() {
        let foot = |neighbour: Option<&(usize, f32)>, edge: f32| match neighbour {
            Some(&(_, other)) if is_nearest => upright(x(value.midpoint(other))),
            Some(&(_, other)) => vec![pos2(x(other), graph.bottom())],
            None => upright(edge),
        };
        let mut outline = foot(turn.checked_sub(1).map(|before| &entries[before]), graph.left());
        outline.push(pos2(x(value), graph.top()));
        outline.extend(foot(entries.get(turn + 1), graph.right()).into_iter().rev());
        let colour = palette.series(index);
        painter.add(Shape::convex_polygon(outline, colour.gamma_multiply(0.2), Stroke::NONE));
        let (knob, font) = (pos2(x(value), graph.bottom()), FontId::proportional(11.0));
        painter.text(
            pos2(knob.x, graph.top() - 3.0),
            Align2::CENTER_BOTTOM,
            index + 1,
            font.clone(),
            colour,
        );
        painter.text(
            knob + vec2(0.0, 7.0),
            Align2::CENTER_TOP,
            widgets::rounded(value),
            font,
            palette.weak,
        );
        painter.circle_filled(knob, 5.0, colour);

        let handle = ui.interact(
            Rect::from_center_size(knob, Vec2::splat(16.0)),
            scale_id.with(index),
            Sense::drag(),
        );
        handle.widget_info(|| {
            WidgetInfo::labeled(Role::Slider, true, format!("Entry {} on the axis", index + 1))
        });
        if let Some(pointer) =
            handle.interact_pointer_pos().filter(|_| handle.drag_delta() != Vec2::ZERO)
        {
            let near = |by: f32| f64::from(remap(pointer.x + by, graph.x_range(), scale));
            let value = egui::emath::smart_aim::best_in_range_f64(near(-2.0), near(2.0)) as f32;
            let entry = state.address.join("blendStates").join(index);
            state.editor.request(Edit::Set(entry, "threshold", Some(value.into())));
        }
        handle.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
    }
    if let Some(input) = live_input(state, "blendInput") {
        painter.vline(x(input), graph.y_range(), (2.0, palette.live));
    }
}

/// The value that the blend reads from the input that `key` names, while the machine plays.
pub(super) fn live_input(blend: &Form<'_>, key: &str) -> Option<f32> {
    let machine = MachineView::of(blend.view.player?.run.session().instance());
    let input = machine.chart().input(blend.node.text_of(key))?;
    machine.smoothed(input).or_else(|| machine.input(input)?.as_number())
}
