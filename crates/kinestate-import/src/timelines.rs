//! Writing other tools' clips as timelines.

use std::collections::{BTreeMap, HashSet};

use kinestate_compiler::Json;

use crate::json::{object, optional};
use crate::names::file_stem;

/// A timeline file that goes with a converted machine.
#[derive(Debug)]
pub struct ImportedTimeline {
    /// Its path from the machine's folder, as the machine spells it.
    pub path: String,
    /// Its text.
    pub text: String,
}

/// The timeline files of one machine, and what its root has to say about their properties.
pub(crate) struct Timelines {
    folder: String,
    files: Vec<ImportedTimeline>,
    /// In lower case, because some file systems ignore letter case.
    stems: HashSet<String>,
    kinds: BTreeMap<String, Json>,
}

/// What a sprite shows from some time on.
pub(crate) struct SpriteFrame {
    pub(crate) time: f64,
    pub(crate) texture: String,
    /// Its index in its sheet, and its `x`, `y`, `w` and `h` from the top left.
    pub(crate) cell: Option<(usize, [f32; 4])>,
}

impl Timelines {
    pub(crate) fn new(machine: &str) -> Self {
        let folder = format!("{}-clips", file_stem(machine));
        Self { folder, files: Vec::new(), stems: HashSet::new(), kinds: BTreeMap::new() }
    }

    /// The `timeline` of a state that plays this clip: a file, unless the clip has no tracks.
    pub(crate) fn add(&mut self, name: &str, duration: f64, tracks: Vec<Json>) -> Json {
        let (clip, duration) = (("clip", name.into()), ("duration", seconds(duration)));
        if tracks.is_empty() {
            return object([clip, duration]);
        }
        let mut stem = file_stem(name);
        while !self.stems.insert(stem.to_lowercase()) {
            stem = format!("{stem}-{}", self.files.len() + 1);
        }
        let path = format!("{}/{stem}.estl", self.folder);
        let file =
            object([("version", "1.2".into()), clip, duration, ("tracks", Json::List(tracks))]);
        self.files.push(ImportedTimeline { path: path.clone(), text: file.to_file() });
        Json::String(path)
    }

    /// Says how the property `field` of `child` mixes.
    pub(crate) fn set_kind(&mut self, child: &str, field: &str, kind: &str) {
        self.kinds.insert(property_path(child, field), kind.into());
    }

    /// The tracks that show `frames`, which are in order of time, until `end`.
    pub(crate) fn sprite_tracks(
        &mut self,
        child: &str,
        frames: &[SpriteFrame],
        end: f64,
    ) -> Vec<Json> {
        let mut changes: Vec<_> =
            frames.iter().map(|it| (rounded(it.time), &*it.texture)).collect();
        changes.dedup_by_key(|(_, texture)| *texture);
        let Some(first) = changes.first_mut() else { return Vec::new() };
        first.0 = 0.0;
        let ends = changes.iter().skip(1).map(|(time, _)| *time).chain([rounded(end)]);
        let shown = changes.iter().zip(ends).map(|((start, texture), end)| {
            let duration = seconds((end - start).max(1e-6));
            object([("texture", (*texture).into()), ("duration", duration)])
        });
        let mut tracks =
            vec![track("animFrames", child, [("animFrames", Json::List(shown.collect()))])];
        if frames.iter().any(|frame| frame.cell.is_some()) {
            let fields = ["frame", "rect.x", "rect.y", "rect.w", "rect.h"];
            let channels = fields.iter().enumerate().map(|(part, field)| {
                self.set_kind(child, &format!("Sprite.{field}"), "step");
                let value =
                    |(index, [x, y, w, h]): (usize, [f32; 4])| [index as f32, x, y, w, h][part];
                let mut steps: Vec<_> =
                    frames.iter().filter_map(|it| Some((it.time, value(it.cell?)))).collect();
                steps.dedup_by_key(|(_, value)| *value);
                let key = |&(time, value): &(f64, f32)| {
                    let step = optional((steps.len() > 1).then_some("step"));
                    object([
                        ("time", seconds(time)),
                        ("value", value.into()),
                        ("interpolation", step),
                    ])
                };
                channel(field, steps.iter().map(key).collect())
            });
            tracks.push(property_track(child, "Sprite", channels.collect()));
        }
        tracks
    }

    /// The root's `propertyKinds`.
    pub(crate) fn kinds_member(&self) -> (&'static str, Json) {
        let kinds = Json::Object(self.kinds.clone().into_iter().collect());
        ("propertyKinds", optional((!self.kinds.is_empty()).then_some(kinds)))
    }

    pub(crate) fn into_files(self) -> Vec<ImportedTimeline> {
        self.files
    }
}

pub(crate) fn property_path(child: &str, field: &str) -> String {
    if child.is_empty() { field.into() } else { format!("{child}/{field}") }
}

fn rounded(seconds: f64) -> f64 {
    (seconds.max(0.0) * 1e6).round() / 1e6
}

/// A time in a timeline, to the microsecond.
pub(crate) fn seconds(time: f64) -> Json {
    Json::Bare((rounded(time) + 0.0).to_string())
}

pub(crate) fn track<'k>(
    kind: &str,
    child: &str,
    rest: impl IntoIterator<Item = (&'k str, Json)>,
) -> Json {
    object([("type", kind.into()), ("childPath", child.into())].into_iter().chain(rest))
}

pub(crate) fn property_track(child: &str, component: &str, channels: Vec<Json>) -> Json {
    track("property", child, [("component", component.into()), ("channels", Json::List(channels))])
}

pub(crate) fn channel(property: &str, keys: Vec<Json>) -> Json {
    object([("property", property.into()), ("keyframes", Json::List(keys))])
}

/// The track of cues for `events`, each a time, a name and a payload. None makes no track.
pub(crate) fn event_track(events: Vec<(f64, String, Json)>) -> Option<Json> {
    let event = |(time, name, payload): (f64, String, Json)| {
        let payload = optional(Some(payload).filter(|it| *it != Json::Object(Vec::new())));
        object([("time", seconds(time)), ("name", Json::String(name)), ("payload", payload)])
    };
    let events: Vec<_> = events.into_iter().map(event).collect();
    (!events.is_empty()).then(|| track("customEvent", "", [("events", Json::List(events))]))
}

/// The keys of a state or a blend entry that plays `timeline`.
pub(crate) fn playing(timeline: Json, loops: bool) -> [(&'static str, Json); 2] {
    [("timeline", timeline), ("timelineWrapMode", optional(loops.then_some("loop")))]
}
