//! The panel under the canvas: the stage, beside the timeline editor or the run.

use egui::{
    CentralPanel, Context, Frame, Margin, Panel, Rect, Ui, UiBuilder, ViewportCommand, vec2,
};

use super::layout::frame;
use super::notice::Notices;
use super::workbench::Workbench;
use crate::model::timeline::FrameGrid;
use crate::play::PlaybackPanel;
use crate::stage::{Images, Stage};
use crate::timeline::TimelineEditor;
use crate::ui::{Icon, MenuCommand};
use crate::view::DraftView;

#[derive(Default)]
pub(super) struct Dock {
    pub(super) timeline: TimelineEditor,
    pub(super) playback: PlaybackPanel,
    pub(super) images: Images,
    /// Each has its own zoom.
    run_stage: Stage,
    timeline_stage: Stage,
    /// Whether the timeline editor is open. During a run, the tab decides which of the two shows.
    is_timeline_open: bool,
    is_on_run_tab: bool,
    /// Whether the stage takes the canvas's place.
    pub(super) has_large_stage: bool,
}

impl Dock {
    pub(super) fn begin_run(&mut self) {
        self.playback.machine_changed();
        (self.run_stage, self.is_on_run_tab) = (Stage::default(), true);
    }

    pub(super) fn open_timeline(&mut self) {
        (self.is_timeline_open, self.is_on_run_tab) = (true, false);
    }
}

impl Workbench {
    pub(super) fn shows_timeline(&self) -> bool {
        let is_covered = self.player.is_some() && self.dock.is_on_run_tab;
        self.dock.is_timeline_open && !is_covered && !self.shows_text && !self.is_attached()
    }

    pub(super) fn timeline_has_focus(&self) -> bool {
        self.shows_timeline() && self.dock.timeline.has_focus
    }

    /// Gives the run and the timeline editor their keys, before those can be taken as shortcuts.
    pub(super) fn take_keys(&mut self, ctx: &Context) {
        if let Some(player) = &mut self.player {
            self.dock.playback.take_keys(ctx, &self.draft, player, &mut self.editor);
        }
        if self.shows_timeline() {
            self.dock.timeline.take_keys(ctx, &mut self.editor);
        }
    }

    pub(super) fn advance_run(&mut self, ctx: &Context) {
        if let Some(player) = self.player.as_mut().filter(|it| !(it.is_paused || it.is_attached)) {
            let rate = FrameGrid::of_machine(self.draft.machine()).rate();
            player.advance(ctx.input(|input| input.stable_dt), rate as f32);
            ctx.request_repaint();
        }
    }

    pub(super) fn show_dock(&mut self, ui: &mut Ui, commands: &mut Vec<MenuCommand>) {
        if self.editor.edit_timeline.is_some() {
            self.dock.open_timeline();
        }
        let shown = self.canvas.shared_positions();
        if self.shows_timeline() || self.dock.has_large_stage {
            let view = DraftView {
                draft: &self.draft,
                findings: &self.findings,
                player: None,
                shown: &shown,
            };
            self.dock.timeline.refresh(&view, &mut self.editor);
        }
        if !self.shows_timeline() && self.player.is_none() {
            return;
        }
        let sizes = 170.0..=(ui.available_height() * 0.7).max(170.0);
        let height = (ui.available_height() * 0.42).min(340.0);
        let dock = Panel::bottom("dock").resizable(true).default_size(height).size_range(sizes);
        let dock = dock.frame(frame(ui, 8, 8)).show(ui, |ui| {
            let is_useful = |player: &crate::play::RunPlayer| {
                Stage::has_use_for(player.run.session().instance())
            };
            if !self.dock.has_large_stage
                && (self.shows_timeline() || self.player.as_ref().is_some_and(is_useful))
            {
                let stage = Panel::left("stage")
                    .resizable(true)
                    .default_size(256.0)
                    .size_range(140.0..=640.0);
                let margin = Frame::NONE.inner_margin(Margin { right: 8, ..Margin::ZERO });
                stage.frame(margin).show_separator_line(false).show(ui, |ui| self.show_stage(ui));
            }
            CentralPanel::no_frame().show(ui, |ui| self.show_tab(ui, commands));
        });
        // A click in a menu leaves the keys where they were.
        let press =
            ui.input(|input| input.pointer.press_origin().filter(|_| input.pointer.any_pressed()));
        let is_on_a_panel =
            |&at: &egui::Pos2| ui.ctx().layer_id_at(at).is_none_or(|it| it == ui.layer_id());
        if let Some(at) = press.filter(is_on_a_panel).filter(|at| at.y > ui.cursor().top()) {
            self.dock.timeline.has_focus = dock.response.rect.contains(at);
        }
    }

    fn show_tab(&mut self, ui: &mut Ui, commands: &mut Vec<MenuCommand>) {
        let (shown, shows_timeline) = (self.canvas.shared_positions(), self.shows_timeline());
        let Self { draft, findings, player, editor, dock, .. } = self;
        ui.horizontal(|ui| {
            if player.as_ref().is_some_and(|player| !player.is_attached) {
                dock.is_on_run_tab |= ui
                    .selectable_label(!shows_timeline, "Run")
                    .accessible_name("Show the run")
                    .clicked();
                if ui
                    .selectable_label(shows_timeline, "Timeline")
                    .accessible_name("Show the timeline")
                    .clicked()
                {
                    dock.open_timeline();
                }
                ui.separator();
            }
            match player {
                Some(player) if !shows_timeline => dock.playback.transport(ui, player, commands),
                _ => dock.timeline.toolbar(
                    ui,
                    &DraftView { draft, findings, player: None, shown: &shown },
                    editor,
                ),
            }
        });
        match player {
            Some(player) if !shows_timeline => dock.playback.show(ui, draft, player, editor),
            _ => {
                let view = DraftView { draft, findings, player: player.as_ref(), shown: &shown };
                dock.timeline.show(ui, &view, editor, &mut dock.images, commands);
            }
        }
    }

    /// The stage shows the run if there is one, except while the play head is being moved.
    pub(super) fn show_stage(&mut self, ui: &mut Ui) {
        let is_previewing = self.shows_timeline() && self.dock.timeline.is_previewing();
        let (dock, area) = (&mut self.dock, ui.available_rect_before_wrap());
        match self.player.as_mut().filter(|_| !is_previewing) {
            Some(player) => {
                let lines =
                    dock.run_stage.show_run(ui, player.run.session().instance(), &mut dock.images);
                // On an old frame, a pointer event would discard all later frames.
                if !player.run.is_in_the_past() {
                    for line in lines {
                        player.play_lines(line);
                    }
                }
            }
            None => dock.timeline.show_stage(ui, &mut dock.timeline_stage, &mut dock.images),
        }
        let corner = Rect::from_min_size(area.right_bottom() - vec2(26.0, 26.0), vec2(22.0, 24.0));
        let name = if dock.has_large_stage { "Shrink the stage" } else { "Enlarge the stage" };
        dock.has_large_stage ^=
            Icon::Fit.button(&mut ui.new_child(UiBuilder::new().max_rect(corner)), name).clicked();
    }

    /// Runs `command` and returns true, if it is the dock's. The Edit menu is while the timeline has the keys.
    pub(super) fn run_dock_command(
        &mut self,
        command: &MenuCommand,
        ctx: &Context,
        notices: &mut Notices,
    ) -> bool {
        use MenuCommand::{Copy, Cut, Delete, Duplicate, Fit, Paste, SelectAll};
        let edit = match command {
            MenuCommand::Stage => {
                self.dock.has_large_stage ^= true;
                None
            }
            MenuCommand::Timeline if self.shows_timeline() => {
                self.dock.is_timeline_open = false;
                None
            }
            MenuCommand::Timeline => {
                self.dock.open_timeline();
                None
            }
            _ if !self.timeline_has_focus() => return false,
            Paste(text) => match text.as_ref().or(self.copied.as_ref()) {
                Some(text) => {
                    self.dock.timeline.pasting(text).map_err(|why| notices.warn(why)).ok()
                }
                None => {
                    ctx.send_viewport_cmd(ViewportCommand::RequestPaste);
                    None
                }
            },
            Copy | Cut | Delete | Duplicate | Fit | SelectAll => {
                if let Some(text) =
                    self.dock.timeline.copy().filter(|_| matches!(command, Copy | Cut))
                {
                    ctx.copy_text(text.clone());
                    self.copied = Some(text);
                }
                self.dock.timeline.run_command(command)
            }
            _ => return false,
        };
        if let Some(edit) = edit {
            self.edit(edit, ctx, notices);
        }
        true
    }
}
