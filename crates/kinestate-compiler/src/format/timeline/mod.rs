//! Reading a timeline file. ESEngine owns the format, so what is unknown in it is only a warning.

mod cues;
mod curves;
pub mod keys;
mod quaternions;

use std::sync::Arc;

use indexmap::IndexMap;
use kinestate_core::tables::{Keyframe, RawCueKind};
use kinestate_core::time::Micros;

use self::keys::{TIMELINE, TRACK, TRACK_TYPES, TimelineVersion, TrackType};
use crate::json::{self, Fields, Keys, Value, decimal_of};
use crate::text::quote;
use crate::{Code, FrameLength, PlacedText, Reporter, limits};

/// A parsed timeline, upgraded to the latest version, with names instead of ids.
#[derive(Clone, Default)]
pub(crate) struct TimelineFile {
    /// Its `clip`.
    pub(crate) name: Option<String>,
    /// The path of the timeline that it starts as.
    pub(crate) base: Option<PlacedText>,
    /// Its `duration`, or zero.
    pub(crate) duration: Micros,
    /// Whether it has no `duration`, and so has that of its base.
    pub(crate) inherits_duration: bool,
    /// By property path. A later channel replaces an earlier one.
    pub(crate) curves: IndexMap<String, TrackCurve>,
    /// In file order.
    pub(crate) cues: Vec<TrackCue>,
    /// The total bytes of the property paths, to check against the limit.
    pub(crate) path_bytes: usize,
}

/// At least one key, sorted by time.
#[derive(Clone)]
pub(crate) enum TrackCurve {
    Numbers(Vec<Keyframe>),
    /// Numbers of a property that never mixes.
    Steps(Vec<Keyframe>),
    Activation(Vec<(Micros, bool)>),
    Frames(Vec<(Micros, String)>),
}

#[derive(Clone)]
pub(crate) struct TrackCue {
    pub(crate) time: Micros,
    pub(crate) name: String,
    pub(crate) child_path: Arc<str>,
    pub(crate) detail: CueDetail,
}

#[derive(Clone)]
pub(crate) enum CueDetail {
    /// A custom event's payload, as JSON.
    Payload(String),
    Other(RawCueKind),
}

impl Reporter {
    /// A timeline that is a file of its own.
    pub(crate) fn timeline_file(&mut self, root: &Value<'_>) -> Option<TimelineFile> {
        self.timeline(root, TimelineVersion::V1_0)
    }

    /// A timeline that is written inside a machine file.
    pub(crate) fn inline_timeline(&mut self, object: &Value<'_>) -> Option<TimelineFile> {
        let frame = self.frame;
        let timeline = self.timeline(object, TimelineVersion::V1_2);
        self.frame = frame;
        timeline
    }

    fn timeline(&mut self, root: &Value<'_>, default: TimelineVersion) -> Option<TimelineFile> {
        let fields = self.fields(root, "a timeline", TIMELINE, Keys::Open)?;
        let version = fields
            .get("version")
            .map_or(Some(default), |version| self.timeline_version(version))?;
        // Other tools may use these three keys in their own way, so a value that does not fit is no error.
        let rate = self.if_it_fits(fields, "frameRate", |rate| {
            FrameLength::at_rate(decimal_of(rate)?.to_f64())
        });
        self.frame = rate.or(self.frame);
        let name =
            self.if_it_fits(fields, "clip", |name| Some(name.as_string_lit()?.value.to_string()));
        let base = self.if_it_fits(fields, "base", |path| {
            Some(PlacedText {
                value: path.as_string_lit()?.value.to_string(),
                place: json::place(path),
            })
        });
        let duration = match base {
            Some(_) => self.optional(fields, "duration", Self::seconds),
            None => self.required(fields, "duration", Self::seconds),
        };
        let mut timeline = TimelineFile {
            name,
            base,
            duration: duration.unwrap_or(0),
            inherits_duration: duration.is_none(),
            ..TimelineFile::default()
        };
        self.list(fields, "tracks", |report, track| report.track(track, version, &mut timeline));
        if version >= TimelineVersion::V1_2 {
            quaternions::align(&mut timeline.curves);
        }
        Some(timeline)
    }

    fn if_it_fits<T>(
        &mut self,
        fields: Fields<'_>,
        key: &str,
        read: impl FnOnce(&Value<'_>) -> Option<T>,
    ) -> Option<T> {
        let value = fields.get(key)?;
        read(value).or_else(|| {
            self.warning(
                Code::UnknownKey,
                json::place(value),
                format!("this is no value for `{key}`, so it is ignored"),
            );
            None
        })
    }

    fn timeline_version(&mut self, version: &Value<'_>) -> Option<TimelineVersion> {
        let known = match version {
            Value::NumberLit(number) => TimelineVersion::parse(number.value),
            Value::StringLit(text) => TimelineVersion::parse(&text.value),
            _ => None,
        };
        if known.is_none() {
            let message = "this release reads timelines of version 1.0, 1.1 and 1.2";
            self.error(Code::BadValue, json::place(version), message);
        }
        known
    }

    fn track(
        &mut self,
        track: &Value<'_>,
        version: TimelineVersion,
        timeline: &mut TimelineFile,
    ) -> Option<()> {
        let peeked =
            Fields::peek(track).or_else(|| self.wrong_type(track, "an object for a track"))?;
        let name = self.required(peeked.called("a track"), "type", Self::text)?;
        let Some(kind) = TRACK_TYPES.meaning(&name.value) else {
            let advice = self.advise(&name.value, TRACK_TYPES.all());
            let message =
                format!("there is no track type {}, so the track is ignored", quote(&name.value));
            self.warning(Code::BadValue, name.place, message).0.help = advice;
            return None;
        };
        let keys = [TRACK, kind.spec().keys].concat();
        let fields = self.fields(track, "this type of track", &keys, Keys::Open)?;
        let child = self
            .optional(fields, "childPath", Self::text)
            .map(|path| path.value)
            .unwrap_or_default();
        let prefix = if child.is_empty() { String::new() } else { format!("{child}/") };
        let (component, curves) = match kind {
            TrackType::Property => (
                self.required(fields, "component", Self::name)?.value + ".",
                self.channels(fields, version),
            ),
            TrackType::Activation => {
                (String::new(), vec![(keys::ACTIVATION_PROPERTY.into(), self.activation(fields))])
            }
            TrackType::AnimFrames => {
                (String::new(), vec![(keys::TEXTURE_PROPERTY.into(), self.frames(fields)?)])
            }
            _ => {
                timeline.cues.extend(self.cues(fields, kind, &child.into()));
                return Some(());
            }
        };
        timeline.path_bytes += (prefix.len() + component.len()) * curves.len();
        if timeline.path_bytes > limits::PATH_BYTES {
            let message = format!(
                "this is past the limit of {} MiB for the paths of all properties",
                limits::PATH_BYTES >> 20
            );
            self.error(Code::Limit, name.place, message);
            return None;
        }
        timeline.curves.extend(
            curves.into_iter().map(|(field, curve)| (format!("{prefix}{component}{field}"), curve)),
        );
        Some(())
    }
}
