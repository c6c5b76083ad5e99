//! The timeline editor: a dope sheet and a curve view, with the state's transitions on the same ruler.

mod axis;
mod curves;
mod dope_sheet;
mod fields;
mod keying;
mod lane_header;
mod new_items;
mod pass;
mod ruler;
mod toolbar;
mod windows;

use axis::{TimeAxis, TimeSpan};
use egui::{Context, Key, Modifiers, Panel, Rangef, ScrollArea, Ui};
use kinestate::view::MachineView;
use kinestate_compiler::tree::Address;
use kinestate_core::time::{self, Micros};
pub(crate) use new_items::frames_at_the_end;
use pass::TimelinePass;
pub(crate) use toolbar::creation_buttons;

use crate::model::timeline::{self, ItemId, LaneId, OpenTimeline, TimelineEdit};
use crate::model::{Draft, Edit, EditOutcome, OutlineNodeKind, moved};
use crate::stage::{Images, Stage, StagePose};
use crate::ui::{EditorState, MenuCommand, drag, widgets};
use crate::view::DraftView;

/// The width of the lanes' names.
const HEADER: f32 = 200.0;

#[derive(Default)]
pub(crate) struct TimelineEditor {
    /// The path of the state, and which of its entries.
    subject: Option<(String, usize)>,
    open: Option<OpenTimeline>,
    /// The machine on entering the state, which the timeline plays on top of.
    backdrop: StagePose,
    /// The compile and the subject that `open` was read for.
    read_for: Option<(u64, Option<(String, usize)>)>,
    cursor: TimelineCursor,
    shows_curves: bool,
    ignores_frames: bool,
    /// Whether the play head moves by itself.
    is_playing: bool,
    /// Whether it was clicked last, and so gets the keys and the Edit menu.
    pub(crate) has_focus: bool,
    /// Whether the stage has yet to be fitted to the subject.
    is_new: bool,
}

/// Where the user is in the timeline.
#[derive(Default)]
struct TimelineCursor {
    head: Micros,
    is_scrubbing: bool,
    selection: Vec<ItemId>,
    /// The lane whose name was clicked, or that has the last item that was.
    lane: Option<LaneId>,
    /// `None` while it follows the timeline's length.
    span: Option<TimeSpan>,
    /// The fitted span and the curve view's range. They stand still during a drag.
    fitted: Option<TimeSpan>,
    values: Option<Rangef>,
}

impl TimelineEditor {
    /// Whether the stage should show the play head's moment even though a run is going on.
    pub(crate) fn is_previewing(&self) -> bool {
        self.cursor.is_scrubbing || self.is_playing
    }

    /// The state, and each place in it that can have a timeline.
    fn owners(&self, draft: &Draft) -> Option<(usize, Vec<Address>)> {
        let state = draft.outline().node(&self.subject.as_ref()?.0)?;
        Some((state, timeline::owners(draft.machine()?, &draft.outline().nodes[state].address)))
    }

    /// Follows the selection, and reads the timeline again after an edit.
    pub(crate) fn refresh(&mut self, view: &DraftView<'_>, editor: &mut EditorState) {
        let (draft, outline) = (view.draft, view.draft.outline());
        let selected = editor.selection.last().and_then(|item| outline.node_of(item));
        let is_state = |node: &usize| outline.nodes[*node].kind == OutlineNodeKind::State;
        let current = self.owners(draft).map(|(state, _)| state);
        let first = || outline.roots.first().and_then(|&root| outline.regions[root].initial);
        let state =
            selected.filter(is_state).or(current).or_else(first).map(|it| &outline.nodes[it]);
        let entry = match (editor.edit_timeline.take(), state.zip(draft.machine())) {
            (Some(wanted), Some((state, machine))) => {
                timeline::owners(machine, &state.address).iter().position(|it| *it == wanted)
            }
            _ => self
                .subject
                .as_ref()
                .filter(|it| Some(&it.0) == state.map(|it| &it.path))
                .map(|it| it.1),
        };
        self.choose(state.map(|state| (state.path.clone(), entry.unwrap_or(0))));

        let wanted = Some((view.findings.generation, self.subject.clone()));
        if std::mem::replace(&mut self.read_for, wanted) != self.read_for {
            self.open = self.owner(draft).and_then(|owner| OpenTimeline::of(draft, &owner));
            if let Some(chart) = &view.findings.chart {
                self.backdrop = StagePose::in_state(chart, self.subject.as_ref().map(|it| &*it.0));
            }
            let open = self.open.as_ref();
            self.cursor.selection.retain(|&item| open.is_some_and(|it| it.item(item).is_some()));
            self.cursor.lane.take_if(|lane| open.is_none_or(|it| it.lane(*lane).is_none()));
        }
    }

    fn choose(&mut self, subject: Option<(String, usize)>) {
        if std::mem::replace(&mut self.subject, subject) != self.subject {
            (self.cursor, self.is_new) = (TimelineCursor::default(), true);
        }
    }

    /// The state or blend entry whose timeline is shown.
    pub(crate) fn owner(&self, draft: &Draft) -> Option<Address> {
        let (owners, entry) = (self.owners(draft)?.1, self.subject.as_ref()?.1);
        owners.get(entry).or(owners.last()).cloned()
    }

    pub(crate) fn follow(&mut self, outcome: &EditOutcome) {
        if let Some((path, _)) = &mut self.subject {
            *path = moved(path, &outcome.moves);
        }
        if let Some(last) = outcome.placed.last() {
            (self.cursor.selection, self.cursor.lane) = (outcome.placed.clone(), Some(last.lane));
        }
    }

    fn pose_at(&self, time: Micros) -> StagePose {
        match &self.open {
            Some(open) => pose_of(open, self.backdrop.clone(), time.min(open.duration)),
            None => self.backdrop.clone(),
        }
    }

    /// Shows the play head's moment, with handles that set keyframes there.
    pub(crate) fn show_stage(&mut self, ui: &mut Ui, stage: &mut Stage, images: &mut Images) {
        if std::mem::take(&mut self.is_new) {
            // Fitted to the whole timeline, so that scrubbing does not zoom.
            let end = self.open.as_ref().map_or(0, |open| open.duration);
            stage.refit(ui, images, (0..=24).map(|step| self.pose_at(end / 24 * step)));
        }
        let pass = stage.show(ui, &self.pose_at(self.cursor.head), images);
        if let Some(open) = &self.open {
            keying::handles(ui, &pass, open, self.cursor.head);
        }
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        view: &DraftView<'_>,
        editor: &mut EditorState,
        images: &mut Images,
        commands: &mut Vec<MenuCommand>,
    ) {
        self.advance(ui.ctx(), view);
        let (Some(timeline), Some((state, _))) = (&self.open, self.owners(view.draft)) else {
            return self.invite(ui, view, editor);
        };
        let pose = &self.pose_at(self.cursor.head);
        let cursor = &mut self.cursor;
        let fields = Panel::right("fields").resizable(false).exact_size(218.0);
        let margin = egui::Margin { left: 10, ..egui::Margin::ZERO };
        fields.frame(egui::Frame::NONE.inner_margin(margin)).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                fields::show(
                    ui,
                    &mut fields::TimelineForm { view, editor, timeline },
                    cursor,
                    pose,
                );
            });
        });
        let area = ui.available_rect_before_wrap();
        let windows = windows::of_state(view, state, timeline);
        if !drag::is_active(ui.ctx()) || cursor.fitted.is_none() {
            let end = windows
                .iter()
                .map(windows::TransitionWindow::extent)
                .fold(timeline.extent(), Micros::max);
            cursor.fitted = Some(TimeSpan::fitting(end));
        }
        let span = cursor.span.or(cursor.fitted).unwrap_or(TimeSpan::fitting(0));
        let x_range = Rangef::new(
            area.left() + HEADER,
            (area.right() - 8.0).max(area.left() + HEADER + 40.0),
        );
        let axis = TimeAxis::new(x_range, span, timeline, !self.ignores_frames);
        let mut pass = TimelinePass { timeline, pose, axis, cursor, editor, images, commands };
        ui.spacing_mut().item_spacing.y = 0.0;
        pass.zoom_and_pan(ui, area);
        pass.ruler(ui);
        let lanes = ui.available_rect_before_wrap();
        if self.shows_curves {
            pass.curve_view(ui);
        } else {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                pass.dope_sheet(ui);
                pass.windows(ui, &windows);
            });
        }
        pass.play_head(ui, area.y_range(), lanes.y_range());
    }

    /// What is shown in place of a timeline.
    fn invite(&self, ui: &mut Ui, view: &DraftView<'_>, editor: &mut EditorState) {
        ui.add_space(24.0);
        let (Some((path, _)), Some(owner)) = (&self.subject, self.owner(view.draft)) else {
            return widgets::hint(
                ui,
                "Select a state to edit its timeline, or drop in a sheet or a model.",
            );
        };
        ui.label("There is no timeline here yet.");
        ui.horizontal(|ui| creation_buttons(ui, view, editor, &owner, path));
    }

    /// Moves the play head, by itself or with the run.
    fn advance(&mut self, ctx: &Context, view: &DraftView<'_>) {
        let Some((open, (path, entry))) = self.open.as_ref().zip(self.subject.as_ref()) else {
            return;
        };
        if self.is_playing {
            let dt = ctx.input(|input| input.stable_dt.min(0.25));
            self.cursor.head = (self.cursor.head + (dt * 1e6) as Micros) % open.duration.max(1);
            ctx.request_repaint();
        } else if let Some(player) = view.player.filter(|_| !self.cursor.is_scrubbing) {
            let machine = MachineView::of(player.run.session().instance());
            let state = machine.chart().state(path);
            let playing =
                state.and_then(|state| state.timelines().nth(*entry).or(state.timelines().next()));
            let position = playing.and_then(|timeline| machine.timeline_position(timeline));
            self.cursor.head = position.map_or(self.cursor.head, time::delta);
        }
    }

    /// Space plays, and the arrow keys step. With Shift, they move the selection instead.
    pub(crate) fn take_keys(&mut self, ctx: &Context, editor: &mut EditorState) {
        let is_free = self.has_focus && ctx.memory(|memory| memory.focused().is_none());
        let Some(open) = self.open.as_ref().filter(|_| is_free) else { return };
        let count = |modifiers, key| {
            ctx.input_mut(|input| input.count_and_consume_key(modifiers, key)) as i64
        };
        let steps =
            |modifiers| count(modifiers, Key::ArrowRight) - count(modifiers, Key::ArrowLeft);
        let stepped =
            |time, steps| open.grid.time_of(open.grid.frame_at(time).saturating_add_signed(steps));
        let (cursor, nudges) = (&mut self.cursor, steps(Modifiers::SHIFT));
        let first = cursor.selection.iter().filter_map(|&id| Some(open.item(id)?.1.start)).min();
        if let Some(first) = first.filter(|_| nudges != 0) {
            let by = axis::between(first, stepped(first, nudges));
            editor.request(open.edit(TimelineEdit::Move(cursor.selection.clone(), by, 0.0)));
        }
        let steps = steps(Modifiers::NONE);
        if steps != 0 {
            (cursor.head, self.is_playing) = (stepped(cursor.head, steps), false);
        }
        self.is_playing ^= count(Modifiers::NONE, Key::Space) % 2 == 1;
    }

    pub(crate) fn has_selection(&self) -> bool {
        !self.cursor.selection.is_empty() || self.cursor.lane.is_some()
    }

    /// The selection as text for the clipboard.
    pub(crate) fn copy(&self) -> Option<String> {
        timeline::copy(self.open.as_ref()?, &self.cursor.selection)
    }

    /// The edit that pastes `text` at the play head.
    pub(crate) fn pasting(&self, text: &str) -> Result<Edit, &'static str> {
        let open = self.open.as_ref().ok_or("There is no timeline to paste into.")?;
        let edit = timeline::pasted(text, self.cursor.head, open.grid);
        Ok(open.edit(edit.ok_or("The clipboard holds no keyframes or cues.")?))
    }

    /// Does what a command of the Edit or View menu means here, and returns its edit if it has one.
    pub(crate) fn run_command(&mut self, command: &MenuCommand) -> Option<Edit> {
        let (open, cursor) = (self.open.as_ref()?, &mut self.cursor);
        match command {
            MenuCommand::Delete | MenuCommand::Cut => {
                let (items, lane) = (std::mem::take(&mut cursor.selection), cursor.lane.take());
                let edit = match (items.is_empty(), command) {
                    (false, _) => TimelineEdit::Delete(items),
                    (true, MenuCommand::Delete) => TimelineEdit::RemoveLane(lane?),
                    (true, _) => return None,
                };
                return Some(open.edit(edit));
            }
            MenuCommand::Duplicate => {
                let items = cursor.selection.iter().filter_map(|&id| open.item(id));
                let next_frame = |time| open.grid.time_of(open.grid.frame_at(time) + 1);
                let after = items.map(|(_, it)| it.end.unwrap_or(next_frame(it.start))).max()?;
                let copied = timeline::copy(open, &cursor.selection)?;
                return Some(open.edit(timeline::pasted(&copied, after, open.grid)?));
            }
            MenuCommand::SelectAll => {
                cursor.selection =
                    open.lanes.iter().flat_map(|it| it.numbered()).filter_map(|it| it.0).collect();
            }
            MenuCommand::Fit => cursor.span = None,
            _ => {}
        }
        None
    }
}

/// What `timeline` shows at `time`, on top of `backdrop`.
fn pose_of(timeline: &OpenTimeline, backdrop: StagePose, time: Micros) -> StagePose {
    match timeline.chart.as_ref().ok().zip(timeline.view()) {
        Some((chart, view)) => backdrop.playing(chart, view, time),
        None => backdrop,
    }
}
