//! Finding the timelines that states name, and lowering each file once.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kinestate_core::tables::{
    Channel, CueDef, Curve, Features, RawCueKind, RawValue, Switch, TableIndex, Timeline,
    TimelineIndex,
};

use super::{Compiler, append};
use crate::document::TimelineDecl;
use crate::format::timeline::{self, CueDetail};
use crate::source::files::{NamedFiles, Unreadable, plain_path};
use crate::{Code, FrameLength, Placed, Severity, Source};

/// A timeline in the tables, with its `clip`.
type LoweredTimeline = (TimelineIndex, Option<String>);

#[derive(Default)]
pub(super) struct TimelineCache {
    /// By file and then by frame length, since a timeline with no `frameRate` follows the file that names it.
    lowered: HashMap<PathBuf, HashMap<NonZeroU32, Result<LoweredTimeline, Unreadable>>>,
    /// The bytes that have been read again for another frame length.
    repeated: usize,
}

impl Compiler<'_> {
    /// The timeline, and its name as a clip if it has one of its own.
    pub(super) fn timeline(
        &mut self,
        written: &Placed<TimelineDecl>,
        files: &mut NamedFiles<'_>,
    ) -> Option<LoweredTimeline> {
        let (spelling, frame) = match &written.value {
            TimelineDecl::Inline(timeline) => return Some(self.lower_timeline(timeline.clone())),
            TimelineDecl::File(spelling, frame) => (spelling, *frame),
        };
        let (_, source) = files.find(spelling, written.place, &self.report.inclusions);
        match source.and_then(|source| self.load_timeline(&source, frame)) {
            Ok((timeline, name)) => {
                let stem =
                    || Some(Path::new(&plain_path(spelling)).file_stem()?.to_str()?.to_owned());
                Some((timeline, name.or_else(stem)))
            }
            Err(error) => {
                error.report("the timeline", spelling, written.place, &mut self.report);
                None
            }
        }
    }

    fn load_timeline(
        &mut self,
        source: &Arc<Source>,
        frame: Option<FrameLength>,
    ) -> Result<LoweredTimeline, Unreadable> {
        let (path, length) = (source.path(), frame.unwrap_or_default().micros);
        if let Some(by_length) = self.timelines.lowered.get(path) {
            if let Some(known) = by_length.get(&length) {
                return known.clone();
            }
            self.timelines.repeated += source.text().len();
            if self.timelines.repeated > crate::limits::FILE_BYTES {
                return Err(Unreadable::Failed(
                    "timelines are named at too many frame rates; use fewer".into(),
                ));
            }
        }
        let (timeline, diagnostics) = timeline::read(source, frame);
        let first_error = diagnostics.iter().find(|it| it.severity() == Severity::Error);
        let failure =
            Unreadable::HasErrors(first_error.map_or(Code::BadValue, |error| error.code()));
        self.report.adopt(diagnostics);
        let loaded = timeline.map(|timeline| self.lower_timeline(timeline)).ok_or(failure);
        self.timelines
            .lowered
            .entry(path.to_owned())
            .or_default()
            .entry(length)
            .or_insert(loaded)
            .clone()
    }

    fn lower_timeline(&mut self, timeline: timeline::TimelineFile) -> LoweredTimeline {
        let timeline::TimelineFile { name, duration, curves, mut cues, .. } = timeline;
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
        (TimelineIndex::new(animation.timelines.len() - 1), name)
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
