//! One machine, with all that is shown of it and done to it.

use std::sync::Arc;

use egui::{Context, Id, ViewportCommand, vec2};
use kinestate::Chart;
use kinestate_compiler::Source;

use super::notice::Notices;
use crate::canvas::Canvas;
use crate::model::{self, Draft, Edit, Findings, Item, Kind};
use crate::panels::StateList;
use crate::play::{Deck, Player};
use crate::storage::Stamps;
use crate::ui::{Command, Desk};

pub(super) struct Workbench {
    pub(super) draft: Draft,
    pub(super) findings: Findings,
    pub(super) player: Option<Player>,
    pub(super) desk: Desk,
    pub(super) canvas: Canvas,
    pub(super) deck: Deck,
    pub(super) states: StateList,
    pub(super) shows_problems: bool,
    pub(super) shows_text: bool,
    /// The draft's revision when it was compiled, with its timelines as they were then.
    compiled: (u64, Stamps),
    /// The draft's [logic](Draft::logic) as the player has it.
    playing: u64,
    /// The drag or the text field that made the last edit. Its next edit joins that one.
    stroke: Option<Id>,
    /// What was copied last, for where the system has no clipboard.
    copied: Option<String>,
}

impl Workbench {
    pub(super) fn new(source: Arc<Source>, entity: Option<String>) -> Self {
        let draft = Draft::new(source, entity);
        let (findings, player, desk, canvas, deck, states) = Default::default();
        let (shows_problems, shows_text) = (false, draft.machine().is_none());
        let (compiled, playing, stroke, copied) = Default::default();
        Self {
            draft,
            findings,
            player,
            desk,
            canvas,
            deck,
            states,
            shows_problems,
            shows_text,
            compiled,
            playing,
            stroke,
            copied,
        }
    }

    /// For a machine in a game, which has sent `chart` and its text.
    pub(super) fn attached(source: Arc<Source>, chart: &Chart) -> Self {
        let mut workbench =
            Self { player: Some(Player::attached(chart)), ..Self::new(source, None) };
        workbench.findings.check(chart.clone(), &workbench.draft);
        workbench
    }

    pub(super) fn is_attached(&self) -> bool {
        self.player.as_ref().is_some_and(|player| player.is_attached)
    }

    /// Makes the edits that were asked for. With `end`, also what is still being typed.
    pub(super) fn make_edits(&mut self, ctx: &Context, end: bool, notices: &mut Notices) {
        let stroke =
            ctx.dragged_id().or(ctx.memory(|memory| memory.focused()).filter(|_| self.shows_text));
        self.stroke.take_if(|last| Some(*last) != stroke);
        for edit in self.desk.take_edits(ctx, end) {
            let (revision, is_stroke) =
                (self.draft.revision(), matches!(edit, Edit::Set(..) | Edit::Rewrite(_)));
            self.edit(edit, ctx, notices);
            if self.draft.revision() != revision {
                let stroke = stroke.filter(|_| is_stroke);
                (stroke.is_some() && self.stroke == stroke).then(|| self.draft.join_last_edits());
                self.stroke = stroke;
            }
        }
    }

    pub(super) fn edit(&mut self, edit: Edit, ctx: &Context, notices: &mut Notices) {
        if self.is_attached() && !self.only_places(&edit) {
            return notices.warn("A machine in a running game can only be looked at.");
        }
        let adds_a_state = matches!(edit, Edit::Add { kind: Kind::State, .. });
        let adds_a_layer = matches!(&edit, Edit::AddLayer(owner) if owner.is_empty());
        let cut_off =
            if let Edit::Delete(items) = &edit { self.draft.outline().rows_into(items) } else { 0 };
        self.canvas.refresh(&self.draft, &self.desk, ctx);
        let outcome = match self.draft.edit(edit, self.canvas.shown()) {
            Ok(outcome) => outcome,
            Err(refusal) => return notices.warn(refusal),
        };
        match cut_off {
            0 => {}
            1 => notices.tell("The transition that led there is gone too."),
            count => notices.tell(format!("The {count} transitions that led there are gone too.")),
        }
        self.canvas.follow(&outcome.moves);
        self.desk.follow(&outcome);
        if let Some(player) = &mut self.player {
            player.breaks =
                player.breaks.iter().map(|path| model::moved(path, &outcome.moves)).collect();
        }
        let outline = self.draft.outline();
        match (&outcome.created[..], outline.roots.last()) {
            ([state @ Item::Node(path)], _) if adds_a_state => {
                self.desk.rename(path);
                self.desk.wanted = Some(state.clone());
            }
            (_, Some(&layer)) if adds_a_layer => {
                self.desk.layer.clone_from(&outline.regions[layer].path);
                self.desk.selection.clear();
                self.desk.rename(&outline.regions[layer].path);
            }
            _ => {}
        }
        ctx.request_repaint();
    }

    fn only_places(&self, edit: &Edit) -> bool {
        match edit {
            Edit::Move(nodes) => nodes
                .iter()
                .all(|(path, into, _)| path.rsplit_once('/').map_or("", |it| it.0) == into),
            edit => matches!(edit, Edit::Place(_)),
        }
    }

    /// Compiles the draft if it has changed, and has the run go on with it.
    pub(super) fn catch_up(&mut self, looks_at_disk: bool, notices: &mut Notices) {
        self.desk.prune(self.draft.outline());
        self.shows_text |= self.draft.machine().is_none();
        // A timeline that was missing may be there now.
        let lacks_a_file = self
            .findings
            .list
            .iter()
            .any(|it| it.diagnostic.code() == kinestate::Code::MissingFile);
        let timelines_changed = looks_at_disk
            && (lacks_a_file || Stamps::of(&self.findings.timelines) != self.compiled.1);
        if self.is_attached() || (self.compiled.0 == self.draft.revision() && !timelines_changed) {
            return;
        }
        self.findings.compile(&self.draft);
        self.compiled = (self.draft.revision(), Stamps::of(&self.findings.timelines));
        let (Some(player), Some(chart)) = (&mut self.player, &self.findings.chart) else { return };
        if std::mem::replace(&mut self.playing, self.draft.logic()) != self.playing
            || timelines_changed
        {
            player
                .run
                .reload(chart)
                .first()
                .inspect(|dropped| notices.tell(format!("The run {dropped}.")));
            player.supply_held_values();
            self.deck.machine_changed();
        }
    }

    /// The machine, or else a notice of why it cannot play.
    pub(super) fn playable(&mut self, notices: &mut Notices) -> Option<Chart> {
        self.catch_up(false, notices);
        if self.findings.chart.is_none() {
            self.shows_problems = true;
            notices.warn("The machine cannot play until its errors are mended.");
        }
        self.findings.chart.clone()
    }

    pub(super) fn play(&mut self, player: Player) {
        (self.player, self.deck, self.playing) =
            (Some(player), Deck::default(), self.draft.logic());
    }

    pub(super) fn obey(&mut self, command: Command, ctx: &Context, notices: &mut Notices) {
        self.canvas.refresh(&self.draft, &self.desk, ctx);
        let (outline, selection) = (self.draft.outline(), self.desk.selection.clone());
        let state = selection
            .last()
            .and_then(|item| outline.node_of(item).filter(|_| matches!(item, Item::Node(_))));
        let state =
            state.map(|state| &outline.nodes[state]).filter(|node| node.kind == Kind::State);
        let copy = || model::copy(&self.draft, &selection, self.canvas.shown());
        let mut edit = None;
        match command {
            Command::Undo | Command::Redo => {
                let at =
                    if command == Command::Undo { self.draft.undo() } else { self.draft.redo() };
                if let Some(layer) = at.and_then(|at| self.draft.layer_at(at)) {
                    layer.clone_into(&mut self.desk.layer);
                }
            }
            Command::Problems => self.shows_problems ^= true,
            Command::Text => self.shows_text ^= true,
            Command::Play if self.player.is_some() => self.player = None,
            Command::Play => self
                .playable(notices)
                .into_iter()
                .for_each(|chart| self.play(Player::started(&chart))),
            Command::Pause | Command::Step | Command::Back | Command::Break => {
                let Some(player) = &mut self.player else { return };
                match (command, state) {
                    (Command::Pause, _) => player.toggle_pause(),
                    (Command::Step, _) => player.step(),
                    (Command::Back, _) => player.seek(player.run.frame().saturating_sub(1)),
                    (_, Some(state)) if !player.breaks.remove(&state.path) => {
                        _ = player.breaks.insert(state.path.clone())
                    }
                    _ => {}
                }
            }
            _ if self.shows_text => {}
            Command::Copy | Command::Cut => {
                let Some(text) = copy() else { return };
                ctx.copy_text(text.clone());
                self.copied = Some(text);
                edit = (command == Command::Cut).then_some(Edit::Delete(selection));
            }
            Command::Paste(text) => match text.or(self.copied.clone()) {
                Some(text) => edit = Some(self.canvas.pasting(outline, text)),
                None => ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            },
            Command::Duplicate => {
                let corners = outline
                    .outermost(&selection)
                    .into_iter()
                    .filter_map(|it| self.canvas.shown().get(&outline.nodes[it].path));
                let at = egui::Rect::from_points(&corners.copied().collect::<Vec<_>>()).min
                    + vec2(30.0, 60.0);
                edit = state.zip(copy()).map(|(state, text)| Edit::Paste {
                    text,
                    into: outline.regions[state.region].path.clone(),
                    at,
                });
            }
            Command::Delete => edit = Some(Edit::Delete(std::mem::take(&mut self.desk.selection))),
            Command::Rename => {
                let Some(state) = state.filter(|_| !self.is_attached()) else { return };
                self.desk.reveal(Item::Node(state.path.clone()));
                self.desk.rename(&state.path);
            }
            Command::SelectAll => {
                let nodes = self
                    .desk
                    .root(outline)
                    .into_iter()
                    .flat_map(|root| &outline.regions[root].nodes);
                self.desk.selection =
                    nodes.map(|&node| Item::Node(outline.nodes[node].path.clone())).collect();
            }
            Command::Find => ctx.memory_mut(|memory| memory.request_focus(StateList::search_id())),
            Command::Arrange | Command::Fit => {
                edit = (command == Command::Arrange).then(|| self.canvas.arrangement(outline));
                self.canvas.fit(outline);
            }
            _ => {}
        }
        edit.into_iter().for_each(|edit| self.edit(edit, ctx, notices));
    }
}
