//! A timeline's curves and cues, and where it is playing.

use egui::{Align, Align2, Color32, Layout, RichText, Ui};
use egui_plot::{LineStyle, PlotPoint, Text, VLine};
use kinestate::Chart;
use kinestate_compiler::text::{self, printable};
use kinestate_core::position_at;
use kinestate_core::tables::{Blend, Channel, Clip, Curve, Id, StateId, Value};
use kinestate_core::time::Micros;

use super::form::Form;
use crate::ui::{Palette, widgets};

const SAMPLES: u64 = 160;

fn seconds(time: Micros) -> f64 {
    time as f64 / 1e6
}

/// Plots the timeline of `form`, which is in the state at `path`. It needs a machine that compiles.
pub(super) fn timeline(ui: &mut Ui, form: &Form<'_>, path: &str) {
    let session = form.view.player.map(|player| player.run.session());
    let chart = session.map(|it| it.instance().chart()).or(form.view.findings.chart.as_ref());
    let found =
        chart.and_then(|chart| Some((chart, clip(chart, path, form.node.text_of("timeline"))?)));
    let Some((chart, (state, clip))) = found else { return };
    let (compiled, palette) = (chart.compiled(), Palette::of(ui));
    let animation = &compiled.tables.animation;
    let timeline = animation.timelines[clip.timeline.index()];
    let head = session.map(|it| it.instance().machine()).and_then(|machine| {
        let time = machine.time_in(state)?;
        let phase = machine.phase(compiled.tables.state(state).region);
        let is_in_step = matches!(animation.poses[state.index()].blend, Blend::Axis(_));
        Some(if is_in_step {
            position_at(phase.into(), timeline.duration)
        } else {
            animation.position(clip, time)
        })
    });
    let (channels, cues) =
        (timeline.channels.of(&animation.channels), timeline.cues.of(&animation.cues));
    let curves: Vec<_> =
        channels.iter().map(|channel| points(chart, channel, timeline.duration)).collect();
    let top = curves.iter().flatten().map(|point| point[1]).fold(0.0, f64::max);

    let plot = widgets::plot(ui, (&form.address, "timeline"))
        .height(130.0)
        .include_x(0.0)
        .include_x(seconds(timeline.duration));
    let shown = plot.show(ui, |plot| {
        for (index, points) in curves.into_iter().enumerate() {
            plot.line(widgets::curve(points, palette.series(index)));
        }
        for (index, cue) in cues.iter().enumerate() {
            let at = seconds(cue.time);
            plot.vline(VLine::new("", at).color(palette.weak).style(LineStyle::dashed_dense()));
            let number = RichText::new(format!(" {}", index + 1)).small();
            plot.text(
                Text::new("", PlotPoint::new(at, top), number)
                    .color(palette.text)
                    .anchor(Align2::LEFT_TOP),
            );
        }
        if let Some(head) = head {
            plot.vline(VLine::new("", seconds(head)).color(palette.live).width(2.0));
        }
    });
    let playing = head.map_or(String::new(), |head| format!(", playing at {}", text::time(head)));
    shown
        .response
        .accessible_name(format!("Timeline of {}{playing}", text::time(timeline.duration)));
    for (index, channel) in channels.iter().enumerate() {
        let value = match animation.sample(channel.curve, head.unwrap_or(0)) {
            Value::Number(number) => widgets::rounded(number),
            Value::Bool(flag) => flag.to_string(),
            Value::Text(text) => compiled.names.texts.name(text.index()).to_owned(),
        };
        legend(
            ui,
            palette.series(index),
            compiled.names.properties.name(channel.property.index()),
            &value,
        );
    }
    for (index, cue) in cues.iter().enumerate() {
        let name = format!("Cue {}: {}", index + 1, compiled.names.texts.name(cue.name.index()));
        legend(ui, palette.weak, &name, &text::time(cue.time));
    }
}

fn clip(chart: &Chart, state: &str, timeline: &str) -> Option<(StateId, Clip)> {
    let compiled = chart.compiled();
    let (state, animation) = (compiled.names.states.find(state)?, &compiled.tables.animation);
    let mut entries = animation.poses.get(state)?.entries.ids().map(Id::index);
    let is_it = |&entry: &usize| {
        compiled.origins.entries[entry].timeline.as_ref().is_some_and(|it| it.value == timeline)
    };
    Some((StateId::new(state), animation.entries[entries.find(is_it)?].clip?))
}

/// A bool is drawn as 0 or 1. Frames of a sprite are a stair that climbs from 0 to 1.
fn points(chart: &Chart, channel: &Channel, duration: Micros) -> Vec<[f64; 2]> {
    let animation = &chart.compiled().tables.animation;
    let point = |step: u64| {
        let time = (u128::from(duration) * u128::from(step) / u128::from(SAMPLES)) as u64;
        let height = match (animation.sample(channel.curve, time), channel.curve) {
            (Value::Number(number), _) => number.into(),
            (Value::Bool(flag), _) => u8::from(flag).into(),
            (Value::Text(_), Curve::Switches(frames)) => {
                let frames = frames.of(&animation.switches);
                frames.partition_point(|frame| frame.time <= time) as f64 / frames.len() as f64
            }
            (Value::Text(_), Curve::Keys(_)) => 0.0,
        };
        [seconds(time), height]
    };
    (0..=SAMPLES).map(point).collect()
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
