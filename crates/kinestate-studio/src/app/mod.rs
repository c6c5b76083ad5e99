//! The window: its bars and dialogs, and what each frame does in which order.

mod attachment;
mod bars;
mod dialog;
mod files;
mod layout;
mod notice;
mod picker;
mod workbench;

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use attachment::Attachment;
use dialog::{Dialog, Leaving};
use egui::{Context, Panel, Ui, ViewportCommand};
use kinestate_compiler::text::printable;
use notice::Notices;
use picker::Purpose;
use workbench::Workbench;

use crate::storage::{File, Recovery};
use crate::ui::Command;

/// How many seconds pass between looks at the disk, and so how much work a crash can cost.
const DISK_PERIOD: f64 = 1.0;

/// What the editor starts with.
pub struct Options {
    /// The machine to open. If there is no such file, it is where a new one is saved.
    pub file: Option<PathBuf>,
    /// Which entity's machine to take from a scene that holds several.
    pub entity: Option<String>,
    /// Where the theme and copies of unsaved work are kept.
    pub folder: PathBuf,
    /// The loopback ports at which to look for games.
    pub ports: RangeInclusive<u16>,
}

/// The editor.
pub struct Studio {
    own: Workbench,
    /// `None` while the machine is not on disk.
    file: Option<File>,
    /// Another program's version of it, until the user has chosen between that and their own.
    theirs: Option<File>,
    /// Whether the user has chosen the path of the draft.
    is_named: bool,
    attachment: Attachment,
    dialog: Option<Dialog>,
    notices: Notices,
    recovery: Recovery,
    /// The draft's revision when its copy was written.
    kept: u64,
    folder: PathBuf,
    /// When the disk was last looked at. `None` before the first frame.
    looked: Option<f64>,
    title: String,
    is_quitting: bool,
}

impl Studio {
    /// The error says why the file cannot be read. One that has mistakes does open.
    pub fn new(Options { file: path, entity, folder, ports }: Options) -> Result<Self, String> {
        let file = path.as_deref().filter(|path| path.exists()).map(File::open).transpose()?;
        let source = file
            .as_ref()
            .map_or_else(|| files::blank(path.as_deref()), |file| file.source().clone());
        let recovery = Recovery::new(folder.join("recovery"));
        Ok(Self {
            dialog: recovery.orphan(path.as_ref().map(|_| source.path())).map(Dialog::Recover),
            own: Workbench::new(source, entity),
            file,
            theirs: None,
            is_named: path.is_some(),
            attachment: Attachment::new(ports),
            notices: Notices::default(),
            recovery,
            kept: 0,
            folder,
            looked: None,
            title: String::new(),
            is_quitting: false,
        })
    }

    /// The machine file as it would be saved.
    pub fn text(&self) -> &str {
        self.own.draft.text()
    }

    /// Lays out and draws one frame.
    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        let now = ctx.input(|input| input.time);
        let Some(looked) = &mut self.looked else { return self.dress(ctx) };
        let looks_at_disk = now - *looked >= DISK_PERIOD;
        if looks_at_disk {
            *looked = now;
            self.look_at_disk(ctx);
        }
        ctx.request_repaint_after(Duration::from_secs_f64(DISK_PERIOD));
        self.attachment.listen(ctx, &mut self.notices);
        self.advance(ctx, looks_at_disk);

        let mut commands = if self.dialog.is_none() { Command::typed(ctx) } else { Vec::new() };
        Panel::top("menus")
            .frame(layout::frame(ui, 8, 6))
            .show(ui, |ui| self.menu_bar(ui, &mut commands));
        Panel::bottom("status")
            .frame(layout::frame(ui, 8, 3))
            .show(ui, |ui| self.status_line(ui, &mut commands));
        let workbench = self.attachment.guest.as_mut().unwrap_or(&mut self.own);
        workbench.show(ui, &mut commands);
        if ctx.input(|input| input.viewport().close_requested()) && !self.is_quitting {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            commands.push(Command::Quit);
        }
        workbench.make_edits(ctx, !commands.is_empty(), &mut self.notices);
        self.show_dialog(ctx);
        commands.into_iter().for_each(|command| self.obey(command, ctx));
        self.take_dropped_file(ctx);
        self.notices.show(ctx);
        self.retitle(ctx);
    }

    /// The first frame only sets the fonts, which take effect in the next.
    fn dress(&mut self, ctx: &Context) {
        crate::ui::install(ctx);
        let chosen = std::fs::read_to_string(self.folder.join("theme")).unwrap_or_default();
        bars::THEMES
            .iter()
            .filter(|(_, name)| *name == chosen)
            .for_each(|&(theme, _)| ctx.set_theme(theme));
        self.looked = Some(0.0);
        ctx.request_repaint();
    }

    fn workbench(&self) -> &Workbench {
        self.attachment.guest.as_ref().unwrap_or(&self.own)
    }

    fn advance(&mut self, ctx: &Context, looks_at_disk: bool) {
        let workbench = self.attachment.guest.as_mut().unwrap_or(&mut self.own);
        workbench.catch_up(looks_at_disk, &mut self.notices);
        if workbench.findings.poll(&workbench.draft) {
            ctx.request_repaint_after(Duration::from_millis(50));
        }
        let is_waiting = self.dialog.is_some();
        if let Some(player) =
            workbench.player.as_mut().filter(|it| !(it.is_paused || it.is_attached || is_waiting))
        {
            player.advance(ctx.input(|input| input.stable_dt));
            ctx.request_repaint();
        }
    }

    fn obey(&mut self, command: Command, ctx: &Context) {
        ctx.request_repaint();
        match command {
            Command::New => self.leave(Leaving::New, ctx),
            Command::Quit => self.leave(Leaving::Quit, ctx),
            Command::Open => self.pick(Purpose::Open, None),
            Command::Save | Command::SaveAs if self.attachment.guest.is_some() => {
                self.notices.warn(format!("Detach to see and save {}.", self.file_name()))
            }
            Command::Save => self.save(None, ctx),
            Command::SaveAs => self.pick(Purpose::Save, None),
            Command::OpenScenario => self.pick(Purpose::OpenScenario, None),
            Command::SaveScenario => self.pick(Purpose::SaveScenario, None),
            Command::Play if self.attachment.watched.is_some() => self.attachment.detach(),
            command => self.attachment.guest.as_mut().unwrap_or(&mut self.own).obey(
                command,
                ctx,
                &mut self.notices,
            ),
        }
    }

    fn take_dropped_file(&mut self, ctx: &Context) {
        let dropped =
            ctx.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        match dropped.filter(|_| self.dialog.is_none()) {
            Some(path) if path.extension().is_some_and(|end| end == "scenario") => {
                self.dialog = self.open_scenario(&path).err().map(Dialog::Failed);
            }
            Some(path) => self.leave(Leaving::Open(path), ctx),
            None => {}
        }
    }

    fn retitle(&mut self, ctx: &Context) {
        let mark = if self.has_changes() { "*" } else { "" };
        let title = format!("{mark}{} - Kinestate Studio", printable(&self.file_name()));
        if self.title != title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

/// Whatever ends the editor without asking, a panic included, leaves the latest copy.
impl Drop for Studio {
    fn drop(&mut self) {
        self.keep_a_copy();
    }
}

impl eframe::App for Studio {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
