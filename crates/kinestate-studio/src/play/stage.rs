//! A shape that shows the usual properties and takes the pointer, as an entity in a game would.

use std::fmt::Write;

use egui::emath::Rot2;
use egui::epaint::RoundedRect;
use egui::epaint::tessellator::path;
use egui::{Align2, Color32, Pos2, Rect, Role, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, vec2};
use kinestate::{Chart, Instance};
use kinestate_compiler::text::printable;
use kinestate_scenario::Session;

use super::player::Player;
use crate::ui::{Palette, bold};

/// The numbers that it shows, each with the value that its shape starts with.
pub(crate) const STAGE_PROPERTIES: &[(&str, f32)] = &[
    ("Sprite.color.r", 0.25),
    ("Sprite.color.g", 0.5),
    ("Sprite.color.b", 1.0),
    ("Sprite.color.a", 1.0),
    ("Transform.position.x", 0.0),
    ("Transform.position.y", 0.0),
    ("Transform.rotation", 0.0),
    ("Transform.scale", 1.0),
    ("Transform.scale.x", 1.0),
    ("Transform.scale.y", 1.0),
    ("UIRect.size.x", 120.0),
    ("UIRect.size.y", 48.0),
];

/// Other engines' names for some of them.
const SYNONYMS: &[(&str, &str)] = &[
    ("Transform.translation.x", "Transform.position.x"),
    ("Transform.translation.y", "Transform.position.y"),
    ("Transform.rotation.angle", "Transform.rotation"),
    ("Sprite.size.x", "UIRect.size.x"),
    ("Sprite.size.y", "UIRect.size.y"),
    ("Sprite.custom_size.x", "UIRect.size.x"),
    ("Sprite.custom_size.y", "UIRect.size.y"),
    ("Sprite.color.red", "Sprite.color.r"),
    ("Sprite.color.green", "Sprite.color.g"),
    ("Sprite.color.blue", "Sprite.color.b"),
    ("Sprite.color.alpha", "Sprite.color.a"),
];

#[derive(Default)]
pub(super) struct Stage {
    is_hovered: bool,
    is_pressed: bool,
    /// How far from the middle the shape has been. The view widens to keep it in sight.
    reach: Vec2,
}

fn start_value(name: &str) -> Option<f32> {
    let name =
        SYNONYMS.iter().find(|(synonym, _)| *synonym == name).map_or(name, |&(_, usual)| usual);
    STAGE_PROPERTIES.iter().find(|(known, _)| *known == name).map(|&(_, value)| value)
}

/// Whether the machine changes the shape, or listens to the pointer on it.
pub(super) fn has_a_part_in(chart: &Chart) -> bool {
    let is_shown =
        |name| start_value(name).is_some() || ["Sprite.texture", "enabled"].contains(&name);
    !chart.compiled().tables.listeners.is_empty()
        || chart.properties().any(|it| is_shown(it.name()))
}

/// Scenario lines that give a value to each of the shape's properties that has none yet.
pub(super) fn held_values(session: &Session) -> String {
    let (instance, mut lines) = (session.instance(), String::new());
    for property in
        instance.chart().properties().filter(|&it| matches!(instance.value(it), Ok(None)))
    {
        start_value(property.name())
            .inspect(|value| _ = writeln!(lines, "property {} {value}", property.name()));
    }
    lines
}

struct Look {
    colour: Color32,
    /// With y downwards.
    position: Vec2,
    size: Vec2,
    rotation: Rot2,
}

impl Look {
    fn of(instance: &Instance) -> Self {
        let number = |name: &str| {
            let synonyms =
                SYNONYMS.iter().filter(|(_, usual)| *usual == name).map(|&(synonym, _)| synonym);
            let shown = [name]
                .into_iter()
                .chain(synonyms)
                .find_map(|name| instance.value(name).ok()??.as_number());
            shown.or(start_value(name)).unwrap_or_default().clamp(-1e5, 1e5)
        };
        let pair = |name: &str| vec2(number(&format!("{name}.x")), number(&format!("{name}.y")));
        let [r, g, b, a] = ["r", "g", "b", "a"]
            .map(|part| (number(&format!("Sprite.color.{part}")) * 255.0).round() as u8);
        let is_off =
            matches!(instance.value("enabled"), Ok(Some(value)) if value.as_bool() == Some(false));
        Self {
            colour: Color32::from_rgba_unmultiplied(r, g, b, if is_off { 0 } else { a }),
            position: pair("Transform.position") * vec2(1.0, -1.0),
            size: (pair("UIRect.size") * pair("Transform.scale") * number("Transform.scale")).abs(),
            rotation: Rot2::from_angle(-number("Transform.rotation")),
        }
    }
}

impl Stage {
    pub(super) fn show(&mut self, ui: &mut Ui, player: &mut Player) {
        let (response, painter) =
            ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        let (palette, frame, instance) =
            (Palette::of(ui), response.rect, player.run.session().instance());
        let look = Look::of(instance);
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
        if let Some(texture) =
            instance.value("Sprite.texture").ok().flatten().and_then(|it| it.as_text())
        {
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

        // A pointer that only passes by must not cut off the frames after the one that is looked at.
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
            player.say(if is_hovered { "pointer enter" } else { "pointer exit" });
        }
        // The release waits for the next frame, so that the machine can see even the shortest click.
        if is_hovered && ui.input(|input| input.pointer.primary_pressed()) {
            self.is_pressed = true;
            player.say("pointer down");
        } else if self.is_pressed && !ui.input(|input| input.pointer.primary_down()) {
            self.is_pressed = false;
            player.say("pointer up");
        }
    }
}
