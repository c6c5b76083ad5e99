//! The questions that must be answered before work goes on.

use std::path::PathBuf;

use egui::{Align, Button, Color32, Context, Id, Layout, Modal, RichText, Ui};
use kinestate_compiler::text::printable;

use super::Studio;
use super::picker::{Picked, Picker, Purpose};
use crate::storage::Orphan;
use crate::ui::Palette;

pub(super) enum Dialog {
    /// With what was waiting for a save.
    Pick(Picker, Option<Leaving>),
    Unsaved(Leaving),
    /// The file has changed on disk, while the editor has changes too.
    Changed,
    Recover(Orphan),
    Failed(String),
}

/// What would drop the machine that is open.
#[derive(Clone)]
pub(super) enum Leaving {
    New,
    Open(PathBuf),
    Quit,
}

pub(super) fn buttons<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    ui.add_space(8.0);
    ui.spacing_mut().button_padding.x = 14.0;
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), add).inner).inner
}

pub(super) fn primary(ui: &mut Ui, label: &str) -> bool {
    let fill = Palette::of(ui)
        .accent
        .lerp_to_gamma(Color32::BLACK, if ui.visuals().dark_mode { 0.25 } else { 0.0 });
    ui.add(Button::new(RichText::new(label).color(Color32::WHITE)).fill(fill)).clicked()
}

/// The index of the answer that was clicked. The first is the safest, and the last is also Escape's.
fn ask(ctx: &Context, title: &str, text: &str, answers: &[&str]) -> Option<usize> {
    let modal = modal(ctx, title).show(ctx, |ui| {
        ui.set_width(400.0);
        ui.heading(title);
        ui.label(printable(text));
        let clicked = |index: usize, ui: &mut Ui| {
            if index == 0 { primary(ui, answers[0]) } else { ui.button(answers[index]).clicked() }
        };
        buttons(ui, |ui| (0..answers.len()).filter(|&index| clicked(index, ui)).last())
    });
    modal
        .inner
        .or(ctx.input(|input| input.key_pressed(egui::Key::Escape)).then_some(answers.len() - 1))
}

fn modal(ctx: &Context, id: &str) -> Modal {
    Modal::new(Id::unique(id)).frame(egui::Frame::window(&ctx.global_style()))
}

impl Studio {
    pub(super) fn show_dialog(&mut self, ctx: &Context) {
        let name = self.file_name();
        let Some(dialog) = self.dialog.take() else { return };
        match dialog {
            Dialog::Pick(mut picker, then) => {
                let modal = modal(ctx, "picker").show(ctx, |ui| picker.show(ui));
                match modal.inner {
                    Picked::File(path) => self.picked(picker.purpose, path, then, ctx),
                    Picked::Nothing if !modal.should_close() => {
                        self.dialog = Some(Dialog::Pick(picker, then))
                    }
                    _ => {}
                }
            }
            Dialog::Unsaved(leaving) => {
                let text = format!("{name} has changes that are not saved.");
                match ask(ctx, "Save your changes?", &text, &["Save", "Discard", "Cancel"]) {
                    Some(0) => self.save(Some(leaving), ctx),
                    Some(1) => self.leave_now(leaving, ctx),
                    Some(_) => {}
                    None => self.dialog = Some(Dialog::Unsaved(leaving)),
                }
            }
            Dialog::Changed => {
                let text = format!(
                    "Another program changed {name}, and so have you. If you load its version, Undo brings yours back."
                );
                match ask(
                    ctx,
                    "The file has changed",
                    &text,
                    &["Load theirs", "Keep mine", "Later"],
                ) {
                    Some(0) => self.load_theirs(ctx),
                    Some(1) => self.file = self.theirs.take(),
                    Some(_) => {}
                    None => self.dialog = Some(Dialog::Changed),
                }
            }
            Dialog::Recover(orphan) => {
                let file = orphan
                    .unsaved
                    .path
                    .as_ref()
                    .map_or("a new machine".into(), |path| path.to_string_lossy());
                let text = format!("The editor ended with unsaved changes to {file}.");
                match ask(ctx, "Recover your work?", &text, &["Recover", "Discard", "Later"]) {
                    Some(0) => self.recover(orphan, ctx),
                    Some(1) => orphan.discard(),
                    Some(_) => {}
                    None => self.dialog = Some(Dialog::Recover(orphan)),
                }
            }
            Dialog::Failed(why) => {
                if ask(ctx, "That did not work", &why, &["OK"]).is_none() {
                    self.dialog = Some(Dialog::Failed(why));
                }
            }
        }
    }

    pub(super) fn pick(&mut self, purpose: Purpose, then: Option<Leaving>) {
        self.dialog =
            Some(Dialog::Pick(Picker::new(purpose, self.own.draft.source().path()), then));
    }

    fn picked(&mut self, purpose: Purpose, path: PathBuf, then: Option<Leaving>, ctx: &Context) {
        let done = match purpose {
            Purpose::Open => return self.leave(Leaving::Open(path), ctx),
            Purpose::Save => return self.write(&path, then, ctx),
            Purpose::OpenScenario => self.open_scenario(&path),
            Purpose::SaveScenario => self.save_scenario(&path),
        };
        self.dialog = done.err().map(Dialog::Failed);
    }
}
