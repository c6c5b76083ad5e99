//! Opening, saving and recovering, so that no work is lost on the way.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Context, ViewportCommand};
use kinestate_compiler::{Source, text};
use kinestate_import::is_asset;

use super::Studio;
use super::dialog::{CloseAction, Dialog};
use super::picker::PickerPurpose;
use super::workbench::Workbench;
use crate::model::{DraftDocument, DraftFile, Edit, FormerLocation};
use crate::play::RunPlayer;
use crate::storage::{
    self, FileSystem, IN_BROWSER, OpenedFile, OrphanedCopy, UnsavedCopy, UnsavedTimeline,
};

/// A workbench for `file`, or else for a machine that is to be saved at `path`, or has no name yet.
pub(super) fn workbench(
    file: Option<OpenedFile>,
    path: Option<&Path>,
    entity: Option<String>,
) -> Workbench {
    let source = file.as_ref().map_or_else(|| blank(path), |file| file.source().clone());
    let mut workbench = Workbench::new(source, entity);
    workbench.draft.machine_document_mut().saved = file;
    workbench.draft.is_named = path.is_some();
    workbench
}

fn blank(path: Option<&Path>) -> Arc<Source> {
    let path = path.unwrap_or("untitled.fsm.json".as_ref());
    let path = FileSystem::absolute(path).unwrap_or_else(|_| path.to_owned());
    Source::new(path, DraftDocument::BLANK_MACHINE).expect("it is short, and text")
}

fn rewriting(file: &DraftFile, text: String) -> Edit {
    match file {
        DraftFile::Machine => Edit::Rewrite(text),
        DraftFile::Timeline(path) => Edit::RewriteTimeline(path.clone(), text),
    }
}

impl Studio {
    pub(super) fn file_name(&self) -> String {
        self.own.draft.machine_document().name()
    }

    pub(super) fn has_changes(&self) -> bool {
        self.own.draft.has_changes()
    }

    fn files(&self) -> Vec<DraftFile> {
        self.own.draft.documents().keys().cloned().collect()
    }

    pub(super) fn close(&mut self, action: CloseAction, ctx: &Context) {
        if self.has_changes() && !IN_BROWSER {
            return self.dialog = Some(Dialog::Unsaved(action));
        }
        // A browser keeps each machine's unsaved work, and brings it back when that is opened again.
        self.write_recovery_copy();
        self.recovery.release();
        self.close_now(action, ctx);
    }

    pub(super) fn close_now(&mut self, action: CloseAction, ctx: &Context) {
        match action {
            CloseAction::New => self.begin(None, FileSystem::place_for_new().as_deref(), None),
            CloseAction::Open(path) if is_asset(&path) => {
                if let Err(why) = self.import(&path, ctx) {
                    self.dialog = Some(Dialog::Failed(why));
                }
            }
            // In a browser, a machine that was never saved is only its unsaved work.
            CloseAction::Open(path) if IN_BROWSER && !FileSystem::is_file(&path) => {
                self.begin(None, Some(&path), None);
                self.offer_recovery(Some(&path), ctx);
            }
            CloseAction::Open(path) => match OpenedFile::open(&path) {
                Ok(file) => {
                    let path = file.path().to_owned();
                    self.begin(Some(file), Some(&path), None);
                    self.offer_recovery(Some(&path), ctx);
                }
                Err(why) => self.dialog = Some(Dialog::Failed(why)),
            },
            CloseAction::Quit => {
                self.recovery.clear();
                self.is_quitting = true;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    pub(super) fn begin(
        &mut self,
        file: Option<OpenedFile>,
        path: Option<&Path>,
        entity: Option<String>,
    ) {
        self.recovery.clear();
        self.attachment.detach();
        (self.own, self.recovery_revision) = (workbench(file, path, entity), 0);
    }

    pub(super) fn save(&mut self, then: Option<CloseAction>, ctx: &Context) {
        let machine = self.own.draft.machine_document();
        let path = machine.path().to_owned();
        if machine.saved.is_none() && (!self.own.draft.is_named || FileSystem::is_file(&path)) {
            return self.pick(PickerPurpose::Save, then);
        }
        self.write(&path, then, ctx);
    }

    /// Saves the edited timelines where they are, and the machine at `path`.
    pub(super) fn write(&mut self, path: &Path, then: Option<CloseAction>, ctx: &Context) {
        // Nothing is overwritten that the user has not seen. A machine's new file has been asked about.
        let is_moving = path != self.own.draft.source().path()
            || self.own.draft.machine_document().saved.is_none();
        for file in self.files().iter().filter(|&file| !(is_moving && *file == DraftFile::Machine))
        {
            self.check_file(file, ctx);
            if self.own.draft.document(file).is_some_and(|it| it.theirs.is_some()) {
                return self.dialog = Some(Dialog::Changed(file.clone()));
            }
        }
        let Workbench { draft, findings, .. } = &mut self.own;
        let from = FormerLocation::new(draft.source().path(), &findings.timelines, draft.is_named);
        let revision = draft.revision();
        // A file that is not JSON has no paths to keep, and is saved as it is.
        _ = draft.edit(Edit::Rebase { from, to: path.into() }, &Default::default());
        let is_rebased = draft.revision() != revision;
        match self.write_documents(path) {
            Ok(written) => {
                if is_rebased {
                    // Every earlier text has the paths for the old folder.
                    self.own.draft.forget_history();
                }
                self.own.draft.is_named = true;
                self.recovery.clear();
                self.tell_saved(&written);
                if let Some(action) = then {
                    self.close_now(action, ctx);
                }
            }
            Err(why) => {
                if is_rebased {
                    self.own.draft.undo();
                }
                self.dialog = Some(Dialog::Failed(why));
            }
        }
    }

    /// Opens the file that an `include` of the machine names.
    pub(super) fn open_included(&mut self, written: &str, ctx: &Context) {
        let machine = self.workbench().draft.source().path();
        match storage::find(machine, written) {
            Some(path) => self.close(CloseAction::Open(path), ctx),
            None => self.notices.warn(format!("There is no file {}.", text::quote(written))),
        }
    }

    /// Returns the files that were written.
    pub(super) fn write_documents(&mut self, machine: &Path) -> Result<Vec<PathBuf>, String> {
        let mut written = Vec::new();
        for file in self.files() {
            let document = self.own.draft.open(&file)?;
            let path = match &file {
                DraftFile::Machine => machine,
                DraftFile::Timeline(path) if document.has_changes() => path,
                DraftFile::Timeline(_) => continue,
            };
            let saved = OpenedFile::write(path, &document.source, document.saved.as_ref())?;
            let path = saved.path().to_owned();
            (document.saved, document.theirs) = (Some(saved), None);
            if file == DraftFile::Machine {
                self.own.draft.relocate(&path);
            }
            written.push(path);
        }
        Ok(written)
    }

    /// Checks whether another program changed a file, and updates the recovery copy.
    pub(super) fn check_disk(&mut self, ctx: &Context) {
        for file in self.files() {
            if self.dialog.is_none() {
                self.check_file(&file, ctx);
            }
        }
        self.write_recovery_copy();
    }

    fn check_file(&mut self, file: &DraftFile, ctx: &Context) {
        let Ok(document) = self.own.draft.open(file) else { return };
        let change = match (&mut document.saved, file) {
            (Some(saved), _) => saved.changed(),
            // Someone else has made a file with the name of a new timeline.
            (None, DraftFile::Timeline(path)) if document.theirs.is_none() => {
                OpenedFile::open(path).ok().map(Ok)
            }
            (None, _) => None,
        };
        match change {
            Some(Ok(theirs)) => self.changed_on_disk(file, theirs, ctx),
            Some(Err(why)) => {
                // The editor now has the only copy, so that counts as a change.
                (document.saved, document.theirs) = (None, None);
                self.notices.warn(format!("{why}. Save to write it again."));
            }
            None => {}
        }
    }

    pub(super) fn write_recovery_copy(&mut self) {
        let draft = &self.own.draft;
        if self.is_quitting || !self.has_changes() {
            self.recovery_revision = 0;
            return self.recovery.clear();
        }
        if std::mem::replace(&mut self.recovery_revision, draft.revision()) == draft.revision() {
            return;
        }
        let replaces = |it: &DraftDocument| {
            it.saved.as_ref().filter(|_| it.theirs.is_none()).map(OpenedFile::fingerprint)
        };
        let timelines = draft
            .documents()
            .iter()
            .filter(|(file, it)| **file != DraftFile::Machine && it.has_changes());
        let unsaved = UnsavedCopy {
            path: self.own.draft.is_named.then(|| draft.source().path().into()),
            entity: draft.entity().map(Into::into),
            text: draft.text().into(),
            replaces: replaces(draft.machine_document()),
            timelines: timelines
                .map(|(_, it)| UnsavedTimeline {
                    path: it.path().into(),
                    text: it.text().into(),
                    replaces: replaces(it),
                })
                .collect(),
            folder: draft.source().path().parent().map(Into::into),
        };
        if let Err(error) = self.recovery.keep(&unsaved) {
            self.notices.warn(format!("Cannot keep a copy for recovery: {error}"));
        }
    }

    fn changed_on_disk(&mut self, file: &DraftFile, theirs: OpenedFile, ctx: &Context) {
        let Ok(document) = self.own.draft.open(file) else { return };
        let clashes = document.has_changes() && theirs.text() != document.text();
        document.theirs = Some(theirs);
        if clashes {
            self.dialog = Some(Dialog::Changed(file.clone()))
        } else {
            self.settle_change(file, true, ctx)
        }
    }

    /// Keeps the draft's version, or loads the other program's as an ordinary edit, so that it can be undone.
    pub(super) fn settle_change(&mut self, file: &DraftFile, loads_theirs: bool, ctx: &Context) {
        let Ok(document) = self.own.draft.open(file) else { return };
        let Some(theirs) = document.theirs.take() else { return };
        let (name, text) = (document.name(), theirs.text().to_owned());
        document.saved = Some(theirs);
        if loads_theirs {
            self.notices.tell(format!("Loaded {name} again, as it changed on disk"));
            self.own.edit(rewriting(file, text), ctx, &mut self.notices);
        }
    }

    /// Looks for unsaved work on the file at `path`, or on any file.
    pub(super) fn offer_recovery(&mut self, path: Option<&Path>, ctx: &Context) {
        match self.recovery.orphan(path) {
            Some(orphan) if IN_BROWSER => self.recover(orphan, ctx),
            orphan => self.dialog = orphan.map(Dialog::Recover),
        }
    }

    pub(super) fn recover(&mut self, orphan: OrphanedCopy, ctx: &Context) {
        let UnsavedCopy { path, entity, .. } = &orphan.unsaved;
        let file = path.as_deref().and_then(|path| OpenedFile::open(path).ok());
        self.begin(file, path.as_deref(), entity.clone());
        let unsaved = self.recovery.adopt(orphan);
        if let Some(folder) = unsaved.folder.filter(|_| !self.own.draft.is_named) {
            self.own.draft.relocate(&folder.join(self.file_name()));
        }
        let timelines = unsaved
            .timelines
            .into_iter()
            .map(|it| (DraftFile::Timeline(it.path), it.text, it.replaces));
        let all: Vec<_> =
            timelines.chain([(DraftFile::Machine, unsaved.text, unsaved.replaces)]).collect();
        let edits = all.iter().map(|(file, text, _)| rewriting(file, text.clone()));
        self.own.edit(Edit::Batch(edits.collect()), ctx, &mut self.notices);
        for (file, _, replaces) in all {
            let saved = self.own.draft.document(&file).and_then(|it| it.saved.clone());
            if let Some(theirs) = saved.filter(|saved| Some(saved.fingerprint()) != replaces) {
                self.changed_on_disk(&file, theirs, ctx);
            }
        }
    }

    pub(super) fn open_scenario(&mut self, path: &Path) -> Result<(), String> {
        let Some(chart) = self.own.playable(&mut self.notices) else { return Ok(()) };
        let (player, failures) =
            RunPlayer::of_scenario(&chart, OpenedFile::open(path)?.source().clone())
                .map_err(|why| format!("Cannot play {}: {why}", path.display()))?;
        self.attachment.detach();
        self.own.play(player);
        match &failures[..] {
            [] => self.notices.tell("The scenario passes. Drag the slider to go through it."),
            [only] => self.notices.warn(format!("The scenario fails here: {only}")),
            [first, more @ ..] => self
                .notices
                .warn(format!("The scenario fails here, and {} more times: {first}", more.len())),
        }
        Ok(())
    }

    /// The scenario refers to the machine's file if that is what was played. Otherwise a copy of
    /// the machine is written beside it.
    pub(super) fn save_scenario(&mut self, path: &Path) -> Result<(), String> {
        let Some(player) = &self.workbench().player else { return Ok(()) };
        let failed = |error: std::io::Error| format!("Cannot save {}: {error}", path.display());
        let is_saved =
            !player.is_attached && !self.has_changes() && self.own.draft.entity().is_none();
        let machine = self
            .own
            .draft
            .machine_document()
            .saved
            .as_ref()
            .filter(|_| is_saved)
            .map(OpenedFile::path);
        FileSystem::write_scenario(
            path,
            machine,
            || player.run.chart().to_json(),
            &player.run.scenario(),
        )
        .map_err(failed)?;
        self.notices.tell(format!("Saved {}", path.file_name().unwrap_or_default().display()));
        Ok(())
    }
}
