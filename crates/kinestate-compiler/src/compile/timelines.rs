//! Finding the timelines that states name, and lowering each file once.

use std::collections::{BTreeMap, HashMap};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use kinestate_core::tables::{
    Channel, Cue, CueKind, Curve, Features, Id, Switch, Timeline, TimelineId, Value,
};

use super::{Compiler, append};
use crate::files::plain_path;
use crate::json::BACKSLASH_ADVICE;
use crate::text::quote;
use crate::timeline::{self, Detail};
use crate::{Code, Files, Source, Text};

/// Why a timeline is not there, as the end of a sentence about it.
type Failure = (Code, String);

#[derive(Default)]
pub(super) struct Loaded {
    by_spelling: HashMap<String, Result<TimelineId, Failure>>,
    by_path: IndexMap<PathBuf, Result<TimelineId, Failure>>,
    /// By timeline.
    sources: Vec<Arc<Source>>,
}

impl Loaded {
    pub(super) fn sources(&self) -> BTreeMap<String, Arc<Source>> {
        let source = |(spelling, found): (&String, &Result<TimelineId, _>)| {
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
        spelling: &Text,
        files: &mut dyn Files,
    ) -> Option<TimelineId> {
        if !self.timelines.by_spelling.contains_key(&spelling.value) {
            let found = self.find_timeline(Path::new(&plain_path(&spelling.value)), files);
            self.timelines.by_spelling.insert(spelling.value.clone(), found);
        }
        match &self.timelines.by_spelling[&spelling.value] {
            Ok(timeline) => Some(*timeline),
            Err((code, cause)) => {
                let message = format!("the timeline {} {cause}", quote(&spelling.value));
                let error = self.report.error(*code, spelling.place, message);
                // `anim\run.estl` holds a carriage return, and looks right when that is spelled out.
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
    ) -> Result<TimelineId, Failure> {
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

    fn load_timeline(&mut self, path: &Path, bytes: Vec<u8>) -> Result<TimelineId, Failure> {
        let source = Source::decode(path, bytes);
        let (timeline, findings) = match &source {
            Ok(source) => timeline::read(source),
            Err(error) => (None, vec![error.clone()]),
        };
        let first_error =
            findings.iter().find(|finding| finding.severity() == crate::Severity::Error);
        let code = first_error.map_or(Code::BadValue, |error| error.code());
        self.report.adopt(findings);
        let timeline = timeline.ok_or((code, "has errors".into()))?;
        self.timelines.sources.extend(source);
        Ok(self.lower_timeline(timeline))
    }

    fn lower_timeline(&mut self, timeline: timeline::Timeline) -> TimelineId {
        let timeline::Timeline { duration, curves, mut cues, .. } = timeline;
        self.require(Features::TIMELINES);
        let mut channels: Vec<_> =
            curves.into_iter().map(|(path, curve)| self.channel(&path, curve)).collect();
        channels.sort_unstable_by_key(|channel| channel.property);

        // A track's cues share its path, which is looked up once however long it is.
        let mut child_paths = HashMap::new();
        cues.retain(|cue| cue.time <= duration);
        cues.sort_by_key(|cue| cue.time);
        let lower = |cue: &timeline::Cue| Cue {
            time: cue.time,
            name: self.text(&cue.name),
            child_path: *child_paths
                .entry(cue.child_path.as_ptr())
                .or_insert_with(|| self.text(&cue.child_path)),
            kind: match &cue.detail {
                Detail::Payload(payload) => CueKind::Event { payload: self.text(payload) },
                Detail::Other(kind) => *kind,
            },
        };
        let cues: Vec<_> = cues.iter().map(lower).collect();

        let animation = &mut self.tables.animation;
        let (channels, cues) =
            (append(&mut animation.channels, channels), append(&mut animation.cues, cues));
        animation.timelines.push(Timeline { duration, channels, cues });
        TimelineId::new(animation.timelines.len() - 1)
    }

    fn channel(&mut self, path: &str, curve: timeline::Curve) -> Channel {
        let property = self.property(path);
        let switches: Vec<_> = match curve {
            timeline::Curve::Numbers(keys) => {
                return Channel {
                    property,
                    curve: Curve::Keys(append(&mut self.tables.animation.keys, keys)),
                };
            }
            timeline::Curve::Activation(switches) => {
                self.tables.animation.properties[property.index()].activation = true;
                switches
                    .into_iter()
                    .map(|(time, on)| Switch { time, value: Value::Bool(on) })
                    .collect()
            }
            timeline::Curve::Frames(frames) => frames
                .iter()
                .map(|(time, texture)| Switch {
                    time: *time,
                    value: Value::Text(self.text(texture)),
                })
                .collect(),
        };
        Channel {
            property,
            curve: Curve::Switches(append(&mut self.tables.animation.switches, switches)),
        }
    }
}
