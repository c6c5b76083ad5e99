//! Finding the timelines that states name, and lowering each file once.

use std::collections::{BTreeMap, HashMap};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use kinestate_core::tables::{
    Channel, CueDef, Curve, Features, RawCueKind, RawValue, Switch, TableIndex, Timeline,
    TimelineIndex,
};

use super::{Compiler, append};
use crate::format::timeline::{self, CueDetail};
use crate::json::BACKSLASH_ADVICE;
use crate::source::files::plain_path;
use crate::text::quote;
use crate::{Code, Files, PlacedText, Source};

/// Why a timeline failed to load. The text completes "the timeline X …".
type TimelineFailure = (Code, String);

#[derive(Default)]
pub(super) struct TimelineCache {
    by_spelling: HashMap<String, Result<TimelineIndex, TimelineFailure>>,
    by_path: IndexMap<PathBuf, Result<TimelineIndex, TimelineFailure>>,
    /// By timeline.
    sources: Vec<Arc<Source>>,
}

impl TimelineCache {
    pub(super) fn sources(&self) -> BTreeMap<String, Arc<Source>> {
        let source = |(spelling, found): (&String, &Result<TimelineIndex, _>)| {
            Some((plain_path(spelling), self.sources[found.as_ref().ok()?.index()].clone()))
        };
        self.by_spelling.iter().filter_map(source).collect()
    }

    pub(super) fn paths(self) -> Vec<PathBuf> {
        self.by_path.into_keys().collect()
    }
}

impl Compiler<'_> {
    pub(super) fn timeline(
        &mut self,
        spelling: &PlacedText,
        files: &mut dyn Files,
    ) -> Option<TimelineIndex> {
        if !self.timelines.by_spelling.contains_key(&spelling.value) {
            let found = self.find_timeline(Path::new(&plain_path(&spelling.value)), files);
            self.timelines.by_spelling.insert(spelling.value.clone(), found);
        }
        match &self.timelines.by_spelling[&spelling.value] {
            Ok(timeline) => Some(*timeline),
            Err((code, cause)) => {
                let message = format!("the timeline {} {cause}", quote(&spelling.value));
                let error = self.report.error(*code, spelling.place, message);
                // `anim\run.estl` contains a carriage return, which prints as `\r` and so looks right.
                if spelling.value.contains(char::is_control) {
                    error.help(BACKSLASH_ADVICE);
                }
                None
            }
        }
    }

    fn find_timeline(
        &mut self,
        relative: &Path,
        files: &mut dyn Files,
    ) -> Result<TimelineIndex, TimelineFailure> {
        for path in files.candidates(self.report.source().path(), relative) {
            if let Some(known) = self.timelines.by_path.get(&path) {
                return known.clone();
            }
            let loaded = match files.read(&path) {
                Ok(bytes) => self.load_timeline(&path, bytes),
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                Err(error) => Err((Code::MissingFile, format!("cannot be read: {error}"))),
            };
            return self.timelines.by_path.entry(path).or_insert(loaded).clone();
        }
        Err((Code::MissingFile, "is neither in the machine's folder nor in one above it".into()))
    }

    fn load_timeline(
        &mut self,
        path: &Path,
        bytes: Vec<u8>,
    ) -> Result<TimelineIndex, TimelineFailure> {
        let source = Source::decode(path, bytes);
        let (timeline, diagnostics) = match &source {
            Ok(source) => timeline::read(source),
            Err(error) => (None, vec![error.clone()]),
        };
        let first_error =
            diagnostics.iter().find(|diagnostic| diagnostic.severity() == crate::Severity::Error);
        let code = first_error.map_or(Code::BadValue, |error| error.code());
        self.report.adopt(diagnostics);
        let timeline = timeline.ok_or((code, "has errors".into()))?;
        self.timelines.sources.extend(source);
        Ok(self.lower_timeline(timeline))
    }

    fn lower_timeline(&mut self, timeline: timeline::TimelineFile) -> TimelineIndex {
        let timeline::TimelineFile { duration, curves, mut cues, .. } = timeline;
        self.require(Features::TIMELINES);
        let mut channels: Vec<_> =
            curves.into_iter().map(|(path, curve)| self.channel(&path, curve)).collect();
        channels.sort_unstable_by_key(|channel| channel.property);

        // A track's cues share its path, which is looked up once however long it is.
        let mut child_paths = HashMap::new();
        cues.retain(|cue| cue.time <= duration);
        cues.sort_by_key(|cue| cue.time);
        let lower = |cue: &timeline::TrackCue| CueDef {
            time: cue.time,
            name: self.text(&cue.name),
            child_path: *child_paths
                .entry(cue.child_path.as_ptr())
                .or_insert_with(|| self.text(&cue.child_path)),
            kind: match &cue.detail {
                CueDetail::Payload(payload) => RawCueKind::Event { payload: self.text(payload) },
                CueDetail::Other(kind) => *kind,
            },
        };
        let cues: Vec<_> = cues.iter().map(lower).collect();

        let animation = &mut self.tables.animation;
        let (channels, cues) =
            (append(&mut animation.channels, channels), append(&mut animation.cues, cues));
        animation.timelines.push(Timeline { duration, channels, cues });
        TimelineIndex::new(animation.timelines.len() - 1)
    }

    fn channel(&mut self, path: &str, curve: timeline::TrackCurve) -> Channel {
        let property = self.property(path);
        let switches: Vec<_> = match curve {
            timeline::TrackCurve::Numbers(keys) => {
                return Channel {
                    property,
                    curve: Curve::Keys(append(&mut self.tables.animation.keys, keys)),
                };
            }
            timeline::TrackCurve::Activation(switches) => {
                self.tables.animation.properties[property.index()].activation = true;
                switches
                    .into_iter()
                    .map(|(time, on)| Switch { time, value: RawValue::Bool(on) })
                    .collect()
            }
            timeline::TrackCurve::Frames(frames) => frames
                .iter()
                .map(|(time, texture)| Switch {
                    time: *time,
                    value: RawValue::Text(self.text(texture)),
                })
                .collect(),
        };
        Channel {
            property,
            curve: Curve::Switches(append(&mut self.tables.animation.switches, switches)),
        }
    }
}
