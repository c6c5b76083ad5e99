//! A shape that shows the usual properties and takes the pointer, as an entity in a game would.

use egui::emath::Rot2;
use egui::epaint::RoundedRect;
use egui::epaint::tessellator::path;
use egui::{Align2, Color32, Pos2, Rect, Role, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, vec2};
use kinestate::Value;
use kinestate::view::MachineView;
use kinestate_compiler::text::printable;

use super::player::RunPlayer;
use super::stage_properties::{number, value};
use crate::ui::{Palette, bold};

#[derive(Default)]
pub(super) struct Stage {
    is_hovered: bool,
    is_pressed: bool,
    /// The shape's furthest extent from the centre so far. The view zooms out to include it.
    reach: Vec2,
}

struct ShapeLook {
    colour: Color32,
    /// With y downwards.
    position: Vec2,
    size: Vec2,
    rotation: Rot2,
}

impl ShapeLook {
    fn of(machine: MachineView<'_>) -> Self {
        let number = |path: &str| number(machine, path);
        let pair = |name: &str| vec2(number(&format!("{name}.x")), number(&format!("{name}.y")));
        let [r, g, b, a] = ["r", "g", "b", "a"]
            .map(|part| (number(&format!("Sprite.color.{part}")) * 255.0).round() as u8);
        let is_off = value(machine, "enabled") == Some(Value::Bool(false));
        Self {
            colour: Color32::from_rgba_unmultiplied(r, g, b, if is_off { 0 } else { a }),
            position: pair("Transform.position") * vec2(1.0, -1.0),
            size: (pair("UIRect.size") * pair("Transform.scale")).abs(),
            rotation: Rot2::from_angle(-number("Transform.rotation")),
        }
    }
}

impl Stage {
    pub(super) fn show(&mut self, ui: &mut Ui, player: &mut RunPlayer) {
        let (response, painter) =
            ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        let (palette, frame, machine) =
            (Palette::of(ui), response.rect, MachineView::of(player.run.session().instance()));
        let look = ShapeLook::of(machine);
        self.reach = self.reach.max(look.position.abs() + look.size / 2.0);
        let zoom = (frame.size() * 0.46 / self.reach).min_elem().clamp(1e-9, 1.0);
        let (centre, size) = (frame.center() + look.position * zoom, look.size * zoom);

        painter.rect_filled(frame, 7, palette.canvas);
        painter.hline(frame.x_range(), frame.center().y, (1.0, palette.grid));
        painter.vline(frame.center().x, frame.y_range(), (1.0, palette.grid));
        let mut outline = Vec::new();
        let upright =
            RoundedRect::new(Rect::from_center_size(Pos2::ZERO, size), size.min_elem() * 0.22);
        path::rounded_rectangle(&mut outline, upright);
        let outline =
            outline.into_iter().map(|point| centre + look.rotation * point.to_vec2()).collect();
        painter.add(Shape::convex_polygon(outline, look.colour, Stroke::NONE));
        if let Some(texture) = value(machine, "Sprite.texture").and_then(|it| it.as_text()) {
            let name = printable(texture.rsplit(['/', '\\']).next().unwrap_or_default());
            let is_light = palette.canvas.blend(look.colour).intensity() > 0.6;
            let ink = if is_light { Color32::BLACK } else { Color32::WHITE };
            painter.text(centre, Align2::CENTER_CENTER, name, bold(11.0), ink);
        }
        let shape = ui.interact(
            Rect::from_center_size(centre, size).intersect(frame),
            response.id.with("shape"),
            Sense::hover(),
        );
        let value = look.colour.to_srgba_unmultiplied().map(|part| format!("{part:02x}")).concat();
        shape.widget_info(|| WidgetInfo {
            current_text_value: Some(format!("#{value}")),
            ..WidgetInfo::labeled(Role::Figure, true, "Stage shape")
        });

        // Ignore the pointer on an old frame: a pointer event would discard all later frames.
        if player.run.is_in_the_past() {
            return;
        }
        let is_on_it = |at: Pos2| {
            Rect::from_center_size(Pos2::ZERO, size)
                .contains((look.rotation.inverse() * (at - centre)).to_pos2())
        };
        let is_hovered = ui
            .ctx()
            .pointer_hover_pos()
            .filter(|_| response.contains_pointer())
            .is_some_and(is_on_it);
        if std::mem::replace(&mut self.is_hovered, is_hovered) != is_hovered {
            player.play_lines(if is_hovered { "pointer enter" } else { "pointer exit" });
        }
        // The release waits for the next frame, so that the machine can see even the shortest click.
        if is_hovered && ui.input(|input| input.pointer.primary_pressed()) {
            self.is_pressed = true;
            player.play_lines("pointer down");
        } else if self.is_pressed && !ui.input(|input| input.pointer.primary_down()) {
            self.is_pressed = false;
            player.play_lines("pointer up");
        }
    }
}
