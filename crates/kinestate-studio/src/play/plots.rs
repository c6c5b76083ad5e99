//! The machine's properties: numbers over time, and all as they are now.

use egui::{Label, RichText, ScrollArea, Ui};
use egui_plot::VLine;
use kinestate_compiler::text::printable;

use super::player::RunPlayer;
use crate::ui::{Palette, widgets};

/// How many seconds are in view.
const WINDOW: f64 = 4.0;
const MAX_LINES: usize = 24;

pub(super) fn properties(ui: &mut Ui, player: &RunPlayer) {
    let (run, palette) = (&player.run, Palette::of(ui));
    let values: Vec<_> = run.session().values().take(MAX_LINES).collect();
    if values.is_empty() {
        return widgets::hint(ui, "No property has a value yet.");
    }
    ScrollArea::vertical().id_salt("values").max_height(48.0).min_scrolled_height(0.0).show(
        ui,
        |ui| {
            ui.spacing_mut().interact_size.y = 14.0;
            ui.spacing_mut().item_spacing = egui::vec2(12.0, 2.0);
            ui.horizontal_wrapped(|ui| {
                for (property, value) in &values {
                    let colour = value
                        .as_number()
                        .map_or(palette.weak, |_| palette.series(property.index()));
                    let value = value
                        .as_number()
                        .map_or_else(|| value.to_string(), |number| format!("{number:.2}"));
                    let words = format!("{} {value}", property.name());
                    ui.add(
                        Label::new(RichText::new(printable(&words)).small().color(colour)).extend(),
                    );
                }
            });
        },
    );
    let now = run.clock() as f64 / 1e6;
    let end = (now + if run.is_in_the_past() { WINDOW / 4.0 } else { 0.0 }).max(WINDOW);
    let plot =
        widgets::plot(ui, "properties").include_x(end - WINDOW).include_x(end).include_y(0.0);
    let shown = plot.min_size(egui::Vec2::ZERO).show(ui, |plot| {
        for (property, _) in &values {
            let Some(series) = run.record().series.get(property.name()) else { continue };
            let first = series
                .partition_point(|sample| sample.clock as f64 / 1e6 < end - WINDOW)
                .saturating_sub(1);
            let points = series[first..]
                .iter()
                .map(|it| [(it.clock as f64 / 1e6).max(end - WINDOW), it.value.into()]);
            let mut points: Vec<_> = points.take_while(|point| point[0] <= end).collect();
            points.extend(points.last().map(|&[time, value]| [time.max(now), value]));
            plot.line(widgets::curve(points, palette.series(property.index())));
        }
        plot.vline(VLine::new("", now).color(palette.live));
    });
    shown.response.accessible_name("Plot of the properties");
}
