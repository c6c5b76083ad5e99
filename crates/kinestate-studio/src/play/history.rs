//! The active states, and the history of transitions.

use egui::{Atom, AtomExt, Button, Label, RichText, ScrollArea, Ui};
use kinestate::view::MachineView;
use kinestate_compiler::text::{self, printable};
use kinestate_core::time;

use super::player::RunPlayer;
use crate::ui::{EditorState, Palette, widgets};

const ROW: f32 = 20.0;

/// Lists each active state with its time and the previous state.
pub(super) fn states(ui: &mut Ui, player: &RunPlayer) {
    let (instance, palette) = (player.run.session().instance(), Palette::of(ui));
    let machine = MachineView::of(instance);
    let own_name = |path: &str| printable(path.rsplit('/').next().unwrap_or_default()).into_owned();
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().interact_size.y = ROW;
    for state in machine.active_states() {
        ui.horizontal(|ui| {
            ui.add_space(
                10.0 * std::iter::successors(state.parent(), |it| it.parent()).count() as f32,
            );
            ui.add(
                Label::new(RichText::new(own_name(state.name())).color(palette.live)).truncate(),
            );
            ui.label(widgets::seconds(machine.time_in(state).map_or(0, time::delta)));
            if let Some(previous) = machine.previous(state.region()) {
                let previous = format!("from {}", own_name(previous.name()));
                ui.add(Label::new(RichText::new(previous).weak()).truncate());
            }
        });
    }
    for state in instance.suspended_states() {
        ui.add(
            Label::new(RichText::new(format!("{} is suspended", own_name(state.name()))).weak())
                .truncate(),
        );
    }
    if instance.active_states().next().is_none() {
        widgets::hint(
            ui,
            if instance.is_running() { "It has finished." } else { "It is not running." },
        );
    }
}

/// Lists the history, newest first. A click goes to that frame and selects the arrow.
pub(super) fn history(ui: &mut Ui, player: &mut RunPlayer, editor: &mut EditorState) {
    let (run, mut chosen) = (&player.run, None);
    let history = run.record().history(*run.frames().end());
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().interact_size.y = ROW;
    ui.spacing_mut().button_padding = egui::vec2(4.0, 1.0);
    ScrollArea::vertical().id_salt("history").auto_shrink(false).show_rows(
        ui,
        ROW,
        history.len(),
        |ui, rows| {
            for entry in rows.map(|row| &history[history.len() - 1 - row]) {
                let mut words = RichText::new(printable(&entry.words));
                if entry.frame > run.frame() || entry.time_in_state.is_none() {
                    words = words.weak();
                }
                let time_in_state = entry.time_in_state.map_or(String::new(), |time_in_state| {
                    text::time(time_in_state / 1_000 * 1_000)
                });
                let [clock, time_in_state] = [widgets::seconds(entry.clock), time_in_state]
                    .map(|it| RichText::new(it).small().weak());
                let is_shown = player.is_paused && entry.frame == run.frame();
                let line = Button::selectable(
                    is_shown,
                    (clock, words.atom_shrink(true), Atom::grow(), time_in_state),
                )
                .gap(8.0)
                .truncate();
                if ui.add_sized([ui.available_width(), ROW], line).clicked() {
                    chosen = Some((entry.frame, entry.arrow.clone()));
                }
            }
        },
    );
    if let Some((frame, arrow)) = chosen {
        player.seek(frame);
        if let Some(arrow) = arrow {
            editor.reveal(arrow);
        }
    }
}
