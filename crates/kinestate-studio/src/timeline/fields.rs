//! The fields of what is selected: some items, a lane, or else the timeline.

use egui::{Id, RichText, Ui};
use kinestate::view::{PropertyMeaning, PropertyPath};
use kinestate_compiler::text::printable;
use kinestate_compiler::timeline_keys::{
    CHANNEL, TIMELINE, TRACK, TimelineKey, TimelineValue, TrackType,
};
use kinestate_compiler::tree::{Address, Node, Tree};
use kinestate_compiler::words::INTERPOLATIONS;
use kinestate_compiler::{Json, Source};

use super::axis::between;
use super::{TimelineCursor, dope_sheet, new_items};
use crate::model::timeline::{ItemId, Lane, OpenTimeline, TimelineEdit, TimelineHome};
use crate::model::{Edit, join};
use crate::panels::{choose, pick, scalar};
use crate::stage::StagePose;
use crate::storage::{IMAGE_ENDINGS, files_in, parts_beside};
use crate::ui::{EditorState, Icon, Palette, bold, colour, explain_time, widgets};
use crate::view::DraftView;

pub(super) struct TimelineForm<'a> {
    pub(super) view: &'a DraftView<'a>,
    pub(super) editor: &'a mut EditorState,
    pub(super) timeline: &'a OpenTimeline,
}

pub(super) fn show(
    ui: &mut Ui,
    form: &mut TimelineForm<'_>,
    cursor: &TimelineCursor,
    pose: &StagePose,
) {
    let timeline = form.timeline;
    ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
    if let Err(error) = &timeline.chart {
        ui.label(RichText::new(printable(error)).small().color(Palette::of(ui).exit));
    }
    let items: Vec<_> =
        cursor.selection.iter().filter_map(|&id| Some((id, timeline.item(id)?.0))).collect();
    match (&items[..], cursor.lane.and_then(|id| Some((id, timeline.lane(id)?)))) {
        ([_, ..], _) => form.items(ui, &items, pose),
        ([], Some((id, lane))) => {
            title(ui, &lane.name.title());
            let track = [id.track_address()];
            let keys = TRACK.iter().chain(lane.name.kind.spec().keys).rev();
            if id.channel.is_some() {
                CHANNEL.iter().for_each(|key| form.line(ui, &[id.address()], key));
            }
            keys.for_each(|key| form.line(ui, &track, key));
            if ui.button("Remove lane").clicked() {
                form.editor.request(timeline.edit(TimelineEdit::RemoveLane(id)));
            }
        }
        ([], None) => {
            title(ui, "Timeline");
            TIMELINE.iter().rev().for_each(|key| form.line(ui, &[Address::default()], key));
        }
    }
}

fn title(ui: &mut Ui, words: &str) {
    widgets::cell(ui, ui.available_width(), RichText::new(printable(words)).font(bold(12.5)));
}

impl TimelineForm<'_> {
    fn items(&mut self, ui: &mut Ui, items: &[(ItemId, &Lane)], pose: &StagePose) {
        let (timeline, kind) = (self.timeline, items[0].1.name.kind);
        let is_one_kind = items.iter().all(|(_, lane)| lane.name.kind == kind);
        let noun = if is_one_kind { dope_sheet::noun(kind) } else { "Item" };
        match items.len() {
            1 => title(ui, noun),
            count => title(ui, &format!("{count} {}s", noun.to_lowercase())),
        }
        let ids: Vec<_> = items.iter().map(|&(id, _)| id).collect();
        let first =
            ids.iter().filter_map(|&id| Some(timeline.item(id)?.1.start)).min().unwrap_or_default();
        // The time moves the whole selection, which keeps the lanes in order.
        if !is_one_kind || kind.spec().start.is_some() {
            widgets::row(ui, "Time", |ui| {
                let moved = |typed: &str| match timeline.grid.parse(typed) {
                    Some(time) => {
                        timeline.edit(TimelineEdit::Move(ids.clone(), between(first, time), 0.0))
                    }
                    None => Edit::Batch(Vec::new()),
                };
                let (id, shown, width) =
                    (Id::unique(("time", &ids)), timeline.grid.spell(first), ui.available_width());
                let field = self.editor.field(ui, id, &shown, |it| it.desired_width(width), moved);
                explain_time(ui, &field, self.editor.typed(id, &shown));
                field.accessible_name("Item time");
            });
        }
        if is_one_kind {
            let addresses: Vec<_> = ids.iter().map(|id| id.address(kind)).collect();
            let keys = kind.spec().item.iter().filter(|key| Some(key.name) != kind.spec().start);
            self.colour(ui, items[0].1, first, pose);
            keys.for_each(|key| self.line(ui, &addresses, key));
        }
    }

    /// For a keyframe of a colour's part: a picker that sets all the parts at that time.
    fn colour(&mut self, ui: &mut Ui, lane: &Lane, time: u64, pose: &StagePose) {
        let (timeline, child) = (self.timeline, &lane.name.child);
        if lane.name.kind != TrackType::Property
            || PropertyPath::parse(&lane.name.field).meaning != Some(PropertyMeaning::Color)
        {
            return;
        }
        let lane_of =
            |part: &str| new_items::lane_for(timeline, child, &format!("Sprite.color.{part}"));
        let parts = colour::PARTS.map(|part| {
            let own = timeline
                .lanes
                .iter()
                .rfind(|lane| lane.name == lane_of(part))
                .and_then(|it| it.sample(time));
            own.or(pose.number(PropertyPath::parse(&join(child, &lane_of(part).field))))
                .unwrap_or(1.0)
        });
        let changed = widgets::row(ui, "Colour", |ui| colour::picker(ui, parts, "Keyframe colour"));
        if !changed.is_empty() {
            let keys = changed
                .iter()
                .map(|&(part, value)| new_items::keyframe(timeline, lane_of(part), time, value));
            self.editor.request(timeline.edit(TimelineEdit::Put(keys.collect())));
        }
    }

    /// The control for `key` in each of `objects`.
    fn line(&mut self, ui: &mut Ui, objects: &[Address], key: &'static TimelineKey) {
        if key.value != TimelineValue::Structure {
            widgets::row(ui, key.label, |ui| self.control(ui, objects, key));
        }
    }

    fn control(&mut self, ui: &mut Ui, objects: &[Address], key: &'static TimelineKey) {
        let timeline = self.timeline;
        let spell = |node: &Node| match key.value {
            TimelineValue::Time => {
                timeline.grid.read(node).map_or(node.text().into(), |it| timeline.grid.spell(it))
            }
            TimelineValue::Json => node.to_json().to_string(),
            _ => node.text().to_owned(),
        };
        let mut texts = objects
            .iter()
            .map(|it| timeline.node.at(&it.join(key.name)).map(spell).unwrap_or_default());
        let first = texts.next().unwrap_or_default();
        let (shown, absent) = if texts.all(|it| it == first) {
            (first, key.default.unwrap_or(""))
        } else {
            (String::new(), "mixed")
        };
        let set = |value: Option<Json>| {
            let one = |object: &Address| {
                timeline.edit(TimelineEdit::Set(object.clone(), key.name, value.clone()))
            };
            // A key that is required cannot be cleared.
            Edit::Batch(
                objects
                    .iter()
                    .filter(|_| value.is_some() || key.default.is_some())
                    .map(one)
                    .collect(),
            )
        };
        let (id, name) =
            (Id::unique((&timeline.owner, objects, key.name)), format!("Timeline {}", key.name));
        let has_menu = matches!(key.value, TimelineValue::Image | TimelineValue::Timeline);
        let width = widgets::width_before(ui, has_menu.into());
        let response = match key.value {
            TimelineValue::Flag => {
                let switch = widgets::switch(ui, shown == "true", &name);
                if switch.clicked() {
                    self.editor.request(set((shown != "true").then(|| true.into())));
                }
                switch
            }
            TimelineValue::Interpolation => {
                let words = || INTERPOLATIONS.all().map(|word| (word.to_owned(), word)).collect();
                let (list, chosen) =
                    choose(ui, id, if shown.is_empty() { absent } else { &shown }, width, &words);
                if let Some(word) = chosen {
                    self.editor.request(set(Some(word.into())));
                }
                list
            }
            _ => {
                let hint = RichText::new(absent).color(Palette::of(ui).weak.gamma_multiply(0.6));
                let typed =
                    |text: &str| set((!text.is_empty()).then(|| parse(text, key.value, timeline)));
                self.editor.field(
                    ui,
                    id,
                    &shown,
                    |it| it.hint_text(hint).desired_width(width),
                    typed,
                )
            }
        };
        let response = response.accessible_name(&name);
        if key.value == TimelineValue::Time {
            explain_time(ui, &response, self.editor.typed(id, &shown));
        }
        if has_menu
            && let Some(path) =
                pick(&Icon::Down.button(ui, &format!("Choose {}", key.name)), &|| {
                    self.files(key.value, &shown)
                })
        {
            self.editor.request(set(Some(Json::String(path))));
        }
    }

    /// The images or timelines that could be named.
    fn files(&self, kind: TimelineValue, written: &str) -> Vec<String> {
        let referrer = match &self.timeline.home {
            TimelineHome::File(source) if kind == TimelineValue::Timeline => source.path(),
            _ => self.view.draft.source().path(),
        };
        let nearby =
            |ending| referrer.parent().map_or(Vec::new(), |folder| files_in(folder, ending));
        match kind {
            TimelineValue::Image => IMAGE_ENDINGS.into_iter().flat_map(nearby).collect(),
            _ => [parts_beside(referrer, written), nearby(".estl")].concat(),
        }
    }
}

/// Text that does not fit is kept, for the compiler to say what is wrong.
fn parse(text: &str, kind: TimelineValue, timeline: &OpenTimeline) -> Json {
    let parsed = match kind {
        TimelineValue::Time => timeline.grid.parse(text).map(|time| timeline.grid.write(time)),
        TimelineValue::Number => Some(scalar(text)),
        TimelineValue::Json => {
            let source = Source::new("", format!("{{\"value\": {text}\n}}")).ok();
            let tree = source.and_then(|source| Tree::read(&source, None).ok());
            tree.and_then(|tree| Some(tree.machine().get("value")?.to_json()))
        }
        _ => None,
    };
    parsed.unwrap_or_else(|| text.into())
}
