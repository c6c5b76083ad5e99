//! What a state shows: properties and a timeline, or a blend of such entries.

use std::path::Path;

use egui::{RichText, Ui};
use kinestate_compiler::document::{InputType, StateType};
use kinestate_compiler::tree::Node;
use kinestate_compiler::words::{STATE_TYPES, WRAP_MODES};

use super::form::{Control, Form, object, optional, plain};
use super::{axis, properties, timeline};
use crate::ui::widgets;

/// How many files are looked at for timelines to offer, and how deep.
const MOST_FILES: usize = 2_000;
const FOLDER_DEPTH: usize = 3;

pub(super) fn pose(ui: &mut Ui, state: &mut Form<'_>, path: &str) {
    let types = || optional("standard", STATE_TYPES.all().skip(1));
    state.row(ui, "type", "Type", Control::Choice("standard", &types));
    let kind = STATE_TYPES.meaning(state.node.text_of("type")).unwrap_or_default();
    if kind == StateType::Standard {
        return clip_and_properties(ui, state, path);
    }
    let numbers: Vec<_> =
        state.inputs(|kind| kind == InputType::Number).into_iter().map(|it| it.0).collect();
    if kind == StateType::Blend1d {
        state.row(
            ui,
            "blendInput",
            "Blend on",
            Control::Choice("a number input", &|| plain(&numbers)),
        );
        axis::axis(ui, state);
    }
    ui.separator();
    if state.section(ui, "blendStates", "Entries", "Add entry").clicked() {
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
    state.each("blendStates", "blendEntry", "Entry", |entry, _| {
        widgets::card(ui, |ui| {
            let line = ui.horizontal(|ui| {
                widgets::cell(
                    ui,
                    widgets::width_before(ui, 2),
                    RichText::new(&entry.name).strong(),
                );
                (entry.more(ui), entry.remove_button(ui)).0
            });
            if kind == StateType::Blend1d {
                entry.row(ui, "threshold", "Threshold", Control::Scalar("0"));
            } else {
                entry.row(
                    ui,
                    "mixInput",
                    "Weight from",
                    Control::Choice("a constant", &|| optional("a constant", &numbers)),
                );
                if entry.node.text_of("mixInput").is_empty() {
                    entry.row(ui, "mixValue", "Weight", Control::Scalar("1"));
                }
            }
            clip_and_properties(ui, entry, path);
            line.inner.then(|| entry.details(ui));
        });
    });
}

fn clip_and_properties(ui: &mut Ui, form: &mut Form<'_>, state: &str) {
    let folder = form.subject.draft.source().path().parent();
    form.row(
        ui,
        "timeline",
        "Timeline",
        Control::Suggested("none", &|| folder.map(timelines_in).unwrap_or_default()),
    );
    if !form.node.text_of("timeline").is_empty() {
        let modes = || optional("once", WRAP_MODES.all().skip(1));
        form.row(ui, "timelineWrapMode", "Wrap", Control::Choice("once", &modes));
        timeline::timeline(ui, form, state);
    }
    let is_state = form.name.is_empty();
    is_state.then(|| ui.separator());
    properties::properties(
        ui,
        form,
        if is_state { "Values that hold while this state is active." } else { "" },
    );
}

fn timelines_in(folder: &Path) -> Vec<String> {
    let entries = walkdir::WalkDir::new(folder)
        .max_depth(FOLDER_DEPTH)
        .into_iter()
        .flatten()
        .take(MOST_FILES);
    let files = entries.filter(|entry| entry.path().extension().is_some_and(|end| end == "estl"));
    let relative = |entry: walkdir::DirEntry| {
        Some(entry.path().strip_prefix(folder).ok()?.to_str()?.replace('\\', "/"))
    };
    let mut paths: Vec<_> = files.filter_map(relative).collect();
    paths.sort();
    paths
}
