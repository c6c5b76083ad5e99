//! Offering the tags of a sheet, or the animations of a model, as states.

use std::path::Path;

use egui::{Align2, FontId, Role, ScrollArea, Sense, StrokeKind, Ui, WidgetInfo, vec2};
use kinestate::Chart;
use kinestate::view::StateView;
use kinestate_compiler::text::printable;
use kinestate_compiler::tree::{Address, Item, Node, Tree};
use kinestate_compiler::{Diagnostic, Files, Json, Source};

use super::import::explained;
use crate::model::{Draft, Edit};
use crate::stage::{Images, StagePose};
use crate::storage::{FileSystem, spelled_from};
use crate::ui::{Palette, widgets};

const TILE: egui::Vec2 = vec2(96.0, 92.0);
const COLUMNS: usize = 5;

pub(super) struct ArtOffer {
    file_name: String,
    /// A machine with a state for each part, as `kinestate import` writes it.
    machine: Node,
    chart: Chart,
    /// Whether each of its states is wanted.
    chosen: Vec<bool>,
    /// Why some parts are not offered.
    refusals: Vec<String>,
    /// False in its first frame, whose Enter belongs to the file picker.
    has_been_shown: bool,
}

impl ArtOffer {
    pub(super) fn new(draft: &Draft, path: &Path) -> Result<Self, String> {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let failed =
            |errors: &[Diagnostic]| format!("Cannot use {file_name}: {}", explained(&errors[0]));
        let source = FileSystem::read.source(path).map_err(|error| failed(&[error]))?;
        if !kinestate_compiler::art::is_art(&source) {
            return Err(format!("{file_name} is neither an Aseprite sheet nor a glTF model."));
        }
        let imported =
            kinestate_import::art::import(&source, &spelled_from(draft.source().path(), path));
        let imported = imported.map_err(|errors| failed(&errors))?;
        let text = &imported.machines[0].text;
        let chart =
            draft.compile_beside(text.clone()).map_err(|error| failed(error.diagnostics()))?;
        let tree =
            Source::new("", text).map_err(|error| vec![error]).and_then(|it| Tree::read(&it, None));
        let chosen = vec![true; chart.states().len()];
        Ok(Self {
            machine: tree.map_err(|errors| failed(&errors))?.machine().clone(),
            chosen,
            refusals: imported.warnings.iter().map(explained).collect(),
            has_been_shown: false,
            chart,
            file_name,
        })
    }

    /// Returns true if the states are to be added, and false if the user has cancelled.
    pub(super) fn show(&mut self, ui: &mut Ui, images: &mut Images) -> Option<bool> {
        ui.set_width(COLUMNS as f32 * (TILE.x + 6.0) + 6.0);
        ui.heading(printable(&format!("Add states from {}", self.file_name)));
        ui.horizontal(|ui| {
            ui.weak("Each becomes a state that plays it.");
            for (label, is_chosen) in [("All", true), ("None", false)] {
                if ui.small_button(label).clicked() {
                    self.chosen.fill(is_chosen);
                }
            }
        });
        let states: Vec<_> = self.chart.view().states().collect();
        let area =
            ScrollArea::vertical().max_height(4.0 * (TILE.y + 6.0)).auto_shrink([false, true]);
        area.show_rows(ui, TILE.y, states.len().div_ceil(COLUMNS), |ui, rows| {
            for row in rows {
                ui.horizontal(|ui| {
                    for (&state, is_chosen) in
                        states.iter().zip(&mut self.chosen).skip(row * COLUMNS).take(COLUMNS)
                    {
                        tile(ui, (&self.chart, state), is_chosen, images);
                    }
                });
            }
        });
        for refusal in self.refusals.iter().take(3) {
            widgets::hint(ui, &printable(refusal));
        }
        let count = self.chosen.iter().filter(|&&it| it).count();
        widgets::dialog_buttons(ui, |ui| {
            let label = format!("Add {count} state{}", if count == 1 { "" } else { "s" });
            let adds = ui.add_enabled_ui(count > 0, |ui| widgets::primary_button(ui, &label)).inner;
            let adds = adds
                || (count > 0
                    && ui.input(|input| input.key_pressed(egui::Key::Enter))
                    && self.has_been_shown);
            self.has_been_shown = true;
            let cancels = ui.button("Cancel").clicked();
            (adds || cancels).then_some(adds)
        })
    }

    /// The edit that adds the chosen states. `paste` puts the states of a machine's text on the canvas.
    pub(super) fn edit(&self, draft: &Draft, paste: impl FnOnce(String) -> Edit) -> Edit {
        let (all, initial) = (self.machine.get("states"), self.machine.text_of("initialState"));
        let members = all
            .into_iter()
            .flat_map(Node::members)
            .zip(&self.chosen)
            .filter(|(_, chosen)| **chosen);
        let mut chosen: Vec<_> = members.map(|(member, _)| member).collect();
        // The first state of a machine is the one that it starts in.
        chosen.sort_by_key(|&(name, _)| name != initial);
        let columns = chosen.len().isqrt().clamp(3, 8);
        let place = |index: usize| {
            Json::List(vec![
                ((index % columns) as f32 * 210.0).into(),
                ((index / columns) as f32 * 110.0).into(),
            ])
        };
        let layout =
            chosen.iter().enumerate().map(|(index, (name, _))| ((*name).to_owned(), place(index)));
        let states = chosen.iter().map(|(name, state)| ((*name).to_owned(), state.to_json()));
        let mut text =
            Node::from(Json::Object(vec![("states".into(), Json::Object(states.collect()))]));
        text.insert(usize::MAX, Item::new(Some("_layout"), Json::Object(layout.collect())));
        let mut edits = vec![paste(text.to_string())];
        let is_empty =
            draft.machine().is_some_and(|it| it.get("states").or(it.get("layers")).is_none());
        if let Some(crossfade) = self.machine.get("crossfade").filter(|_| is_empty) {
            edits.push(Edit::Set(Address::default(), "crossfade", Some(crossfade.to_json())));
        }
        Edit::Batch(edits)
    }
}

/// A part's picture, playing, with its name. A click chooses it or leaves it out.
fn tile(
    ui: &mut Ui,
    (chart, state): (&Chart, StateView<'_>),
    is_chosen: &mut bool,
    images: &mut Images,
) {
    let (rect, response) = ui.allocate_exact_size(TILE, Sense::click());
    *is_chosen ^= response.clicked();
    response.widget_info(|| {
        WidgetInfo::selected(Role::CheckBox, true, *is_chosen, format!("Offer {}", state.name()))
    });
    let (palette, mut painter) = (Palette::of(ui), ui.painter_at(rect));
    let edge = if *is_chosen { (2.0, palette.accent) } else { (1.0, palette.border) };
    painter.rect(rect, 6, palette.stage, edge, StrokeKind::Inside);
    painter.set_opacity(if *is_chosen { 1.0 } else { 0.4 });
    let Some(timeline) = state.timelines().next() else { return };
    let (area, font) =
        (rect.shrink(3.0).with_max_y(rect.bottom() - 19.0), FontId::proportional(11.0));
    let time = (ui.input(|input| input.time) * 1e6) as u64
        % (timeline.duration().as_micros() as u64).max(1);
    match StagePose::default()
        .playing(chart, timeline, time)
        .picture("")
        .map(|it| images.sprite(ui.ctx(), &it))
    {
        Some(Ok(sprite)) => {
            sprite.paint_within(&painter, area);
            ui.ctx().request_repaint_after_secs(0.03);
        }
        _ => {
            _ = painter.text(
                area.center(),
                Align2::CENTER_CENTER,
                format!("{:.2}s", timeline.duration().as_secs_f32()),
                font.clone(),
                palette.weak,
            )
        }
    }
    painter.text(
        rect.center_bottom() - vec2(0.0, 5.0),
        Align2::CENTER_BOTTOM,
        printable(state.name()),
        font,
        palette.text,
    );
    response.on_hover_text(printable(state.name()));
}
