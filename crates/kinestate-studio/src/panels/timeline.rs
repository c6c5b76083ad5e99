//! A timeline's curves and cues, and where it is playing.

use std::time::Duration;

use egui::{Align, Align2, Color32, Layout, RichText, Ui};
use egui_plot::{LineStyle, PlotPoint, Text, VLine};
use kinestate::Value;
use kinestate::view::{MachineView, PropertyView, TimelineView};
use kinestate_compiler::text::{self, printable};
use kinestate_core::time;

use super::form::Form;
use crate::ui::{Palette, widgets};

const SAMPLES: u32 = 160;

fn spelled(time: Duration) -> String {
    text::time(time::delta(time))
}

/// Plots the timeline of `form`, which is in the state at `path`. It needs a machine that compiles.
pub(super) fn timeline(ui: &mut Ui, form: &Form<'_>, path: &str) {
    let session = form.view.player.map(|player| player.run.session());
    let chart = session.map(|it| it.instance().chart()).or(form.view.findings.chart.as_ref());
    let state = chart.and_then(|chart| chart.view().state(path));
    let clip = form.node.get("timeline").map_or("", |timeline| timeline.text_of("clip"));
    let is_it = |it: &TimelineView<'_>| {
        it.path() == form.node.text_of("timeline") && (clip.is_empty() || it.name() == clip)
    };
    let Some(timeline) = state.and_then(|state| state.timelines().find(is_it)) else { return };
    let palette = Palette::of(ui);
    let head = session.and_then(|it| MachineView::of(it.instance()).timeline_position(timeline));
    let curves: Vec<_> = timeline.properties().map(|it| points(timeline, it)).collect();
    if curves.is_empty() && timeline.cues().next().is_none() {
        return legend(ui, palette.weak, timeline.name(), &spelled(timeline.duration()));
    }
    let top = curves.iter().flatten().map(|point| point[1]).fold(0.0, f64::max);

    let plot = widgets::plot(ui, (&form.address, "timeline"))
        .height(130.0)
        .include_x(0.0)
        .include_x(timeline.duration().as_secs_f64());
    let shown = plot.show(ui, |plot| {
        for (index, points) in curves.into_iter().enumerate() {
            plot.line(widgets::curve(points, palette.series(index)));
        }
        for (index, cue) in timeline.cues().enumerate() {
            let at = cue.time.as_secs_f64();
            plot.vline(VLine::new("", at).color(palette.weak).style(LineStyle::dashed_dense()));
            let number = RichText::new(format!(" {}", index + 1)).small();
            plot.text(
                Text::new("", PlotPoint::new(at, top), number)
                    .color(palette.text)
                    .anchor(Align2::LEFT_TOP),
            );
        }
        if let Some(head) = head {
            plot.vline(VLine::new("", head.as_secs_f64()).color(palette.live).width(2.0));
        }
    });
    let playing = head.map_or(String::new(), |head| format!(", playing at {}", spelled(head)));
    shown
        .response
        .accessible_name(format!("Timeline of {}{playing}", spelled(timeline.duration())));
    for (index, property) in timeline.properties().enumerate() {
        let value = match timeline.value_at(property, head.unwrap_or_default()) {
            Some(Value::Number(number)) => widgets::rounded(number),
            value => value.map(|value| value.to_string()).unwrap_or_default(),
        };
        legend(ui, palette.series(index), property.name(), &value);
    }
    for (index, cue) in timeline.cues().enumerate() {
        legend(ui, palette.weak, &format!("Cue {}: {}", index + 1, cue.name), &spelled(cue.time));
    }
}

/// A bool is drawn as 0 or 1. Frames of a sprite are a stair that climbs to 1.
fn points(timeline: TimelineView<'_>, property: PropertyView<'_>) -> Vec<[f64; 2]> {
    let (mut frame, mut frames) = (None, 0_u32);
    let mut point = |step| {
        let time = timeline.duration() * step / SAMPLES;
        let height = match timeline.value_at(property, time) {
            Some(Value::Number(number)) => number.into(),
            Some(Value::Bool(flag)) => u8::from(flag).into(),
            text => {
                frames += u32::from(std::mem::replace(&mut frame, text) != text);
                frames.into()
            }
        };
        [time.as_secs_f64(), height]
    };
    let points: Vec<_> = (0..=SAMPLES).map(&mut point).collect();
    points.into_iter().map(|[time, height]| [time, height / f64::from(frames.max(1))]).collect()
}

fn legend(ui: &mut Ui, colour: Color32, name: &str, value: &str) {
    let (size, layout) =
        (egui::vec2(ui.available_width(), 14.0), Layout::left_to_right(Align::Center));
    ui.allocate_ui_with_layout(size, layout, |ui| {
        ui.spacing_mut().interact_size.y = size.y;
        widgets::dot(ui, colour);
        widgets::cell(ui, ui.available_width() * 0.62, RichText::new(printable(name)).small());
        widgets::cell(ui, ui.available_width(), RichText::new(printable(value)).small().weak());
    });
}
