//! Reading value tracks: properties, activation and sprite frames.

use kinestate_core::tables::Keyframe;
use kinestate_core::time::Micros;

use super::TrackCurve;
use super::keys::{CHANNEL, RENAMED_CHANNEL, SPRITE_FRAME, TimelineVersion, TrackType};
use crate::Reporter;
use crate::json::{Fields, Keys, Value};
use crate::words::INTERPOLATIONS;

impl Reporter {
    /// The channels that have keys, by their `property`.
    pub(super) fn channels(
        &mut self,
        track: Fields<'_>,
        version: TimelineVersion,
    ) -> Vec<(String, TrackCurve)> {
        self.list(track, "channels", |report, channel| {
            let fields = report.fields(channel, "a channel", CHANNEL, Keys::Open)?;
            let mut keys =
                report.list(fields, "keyframes", |report, key| report.keyframe(key, version));
            keys.sort_by_key(|key| key.time);
            let mut property = report.required(fields, "property", Self::name)?.value;
            if version < TimelineVersion::V1_2 && property == RENAMED_CHANNEL.0 {
                property = RENAMED_CHANNEL.1.into();
            }
            (!keys.is_empty()).then_some((property, TrackCurve::Numbers(keys)))
        })
    }

    fn keyframe(&mut self, key: &Value<'_>, version: TimelineVersion) -> Option<Keyframe> {
        let keys = TrackType::Property.spec().item;
        let fields = self.fields(key, "a keyframe", keys, Keys::Open)?;
        let time = self.required(fields, "time", Self::seconds);
        let value = self.required(fields, "value", Self::number);
        let in_tangent = self.optional(fields, "inTangent", Self::number).unwrap_or(0.0);
        let out_tangent = self.optional(fields, "outTangent", Self::number).unwrap_or(0.0);
        let interpolation = self
            .optional(fields, "interpolation", |report, word| report.word(word, INTERPOLATIONS))
            .map_or(version.default_interpolation(out_tangent), |given| given.value);
        Some(Keyframe { time: time?, value: value?, in_tangent, out_tangent, interpolation })
    }

    /// The ranges, which may overlap, as the times at which `enabled` changes.
    pub(super) fn activation(&mut self, track: Fields<'_>) -> TrackCurve {
        let mut ranges = self.list(track, "ranges", |report, range| {
            let fields =
                report.fields(range, "a range", TrackType::Activation.spec().item, Keys::Open)?;
            let start = report.required(fields, "start", Self::seconds);
            start
                .zip(report.required(fields, "end", Self::seconds))
                .filter(|(start, end)| start < end)
        });
        ranges.sort_unstable();
        let mut switches = vec![(0, false)];
        for (start, end) in ranges {
            match switches.as_mut_slice() {
                [.., (_, true), (closes, _)] if start <= *closes => *closes = end.max(*closes),
                _ => switches.extend([(start, true), (end, false)]),
            }
        }
        TrackCurve::Activation(switches)
    }

    pub(super) fn frames(&mut self, track: Fields<'_>) -> Option<TrackCurve> {
        let mut end: Micros = 0;
        let frames = self.list(track, "animFrames", |report, frame| {
            let fields =
                report.fields(frame, "a frame", TrackType::AnimFrames.spec().item, Keys::Open)?;
            let start = end;
            end = end.saturating_add(
                report.optional(fields, "duration", Self::seconds).unwrap_or(SPRITE_FRAME),
            );
            Some((start, report.required(fields, "texture", Self::text)?.value))
        });
        (!frames.is_empty()).then_some(TrackCurve::Frames(frames))
    }
}
