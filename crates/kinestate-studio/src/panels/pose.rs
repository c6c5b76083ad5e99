//! What a state shows: properties and a timeline, or a blend of such entries.

use egui::{RichText, Ui};
use kinestate_compiler::document::StateType;
use kinestate_compiler::tree::Node;
use kinestate_compiler::words::STATE_TYPES;

use super::form::{Form, object};
use super::{axis, properties, timeline};
use crate::ui::widgets;

pub(super) fn pose(ui: &mut Ui, state: &mut Form<'_>, path: &str) {
    state.lines(ui, &["type"]);
    let kind = STATE_TYPES.meaning(state.node.text_of("type")).unwrap_or_default();
    if kind == StateType::Standard {
        return clip_and_properties(ui, state, path);
    }

    if kind == StateType::Blend1d {
        state.lines(ui, &["blendInput"]);
        axis::axis(ui, state);
    }
    ui.separator();
    if state.section(ui, "blendStates", "Add entry").clicked() {
        let thresholds = state
            .node
            .list("blendStates")
            .map(|it| it.get("threshold").and_then(Node::number).unwrap_or(0.0));
        let next = thresholds.reduce(f32::max).map_or(0.0, |last| last + 1.0);
        state.append(
            "blendStates",
            if kind == StateType::Blend1d {
                object([("threshold", next.into())])
            } else {
                object([])
            },
        );
    }
    state.each("blendStates", "Entry", |entry, _| {
        widgets::card(ui, |ui| {
            let line = ui.horizontal(|ui| {
                widgets::cell(
                    ui,
                    widgets::width_before(ui, 2),
                    RichText::new(&entry.name).strong(),
                );
                entry.element_buttons(ui)
            });
            if kind == StateType::Blend1d {
                entry.lines(ui, &["threshold"]);
            } else {
                entry.lines(ui, &["mixInput"]);
                if entry.node.text_of("mixInput").is_empty() {
                    entry.lines(ui, &["mixValue"]);
                }
            }
            clip_and_properties(ui, entry, path);
            if line.inner {
                entry.details(ui);
            }
        });
    });
}

fn clip_and_properties(ui: &mut Ui, form: &mut Form<'_>, state: &str) {
    form.lines(ui, &["timeline"]);
    if form.node.get("timeline").is_some_and(|it| it.is_object() || !it.text().is_empty()) {
        form.lines(ui, &["timelineWrapMode"]);
        timeline::timeline(ui, form, state);
    }
    let is_state = form.name.is_empty();
    if is_state {
        ui.separator();
    }
    properties::properties(
        ui,
        form,
        if is_state { "Values that hold while this state is active." } else { "" },
    );
}
