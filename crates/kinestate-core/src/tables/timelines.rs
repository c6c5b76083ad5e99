//! Timelines: their curves and cues.

use super::RawValue;
use super::ids::*;
use crate::time::Micros;

/// A timeline.
#[derive(Clone, Copy, Debug)]
pub struct Timeline {
    /// Its length.
    pub duration: Micros,
    /// Its channels, one for each property that it names, sorted by property.
    pub channels: Span<ListIndex>,
    /// Its cues up to its end, sorted by time, ties in file order.
    pub cues: Span<CueIndex>,
}

/// One property over time.
#[derive(Clone, Copy, Debug)]
pub struct Channel {
    /// The property.
    pub property: PropertyIndex,
    /// Its keys.
    pub curve: Curve,
}

/// At least one key, sorted by time.
#[derive(Clone, Copy, Debug)]
pub enum Curve {
    /// A span of [`Animation::keys`](super::Animation::keys).
    Keys(Span<ListIndex>),
    /// A span of [`Animation::switches`](super::Animation::switches).
    Switches(Span<ListIndex>),
}

/// A keyframe of a number.
#[derive(Clone, Copy, Debug)]
pub struct Keyframe {
    /// Its time in the timeline.
    pub time: Micros,
    /// Its value.
    pub value: f32,
    /// The incoming slope, per second.
    pub in_tangent: f32,
    /// The outgoing slope, per second.
    pub out_tangent: f32,
    /// The interpolation to the next key.
    pub interpolation: Interpolation,
}

/// The interpolation from a [`Keyframe`] to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// A cubic through both tangents.
    Hermite,
    /// A straight line.
    Linear,
    /// The key's value holds.
    Step,
    /// A quadratic that starts flat.
    EaseIn,
    /// A quadratic that ends flat.
    EaseOut,
    /// Two quadratics, flat at both ends.
    EaseInOut,
}

/// A keyframe of a bool or string. Its value holds until the next one.
#[derive(Clone, Copy, Debug)]
pub struct Switch {
    /// Its time in the timeline.
    pub time: Micros,
    /// The value.
    pub value: RawValue,
}

/// Something that the host is told when a timeline reaches it.
#[derive(Clone, Copy, Debug)]
pub struct CueDef {
    /// Its time in the timeline.
    pub time: Micros,
    /// The marker's or event's name, or the clip's.
    pub name: TextIndex,
    /// Its track's `childPath`.
    pub child_path: TextIndex,
    /// The fields of its kind.
    pub kind: RawCueKind,
}

/// The kind of track that a [`CueDef`] is on.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "these are the timeline file's own fields")]
pub enum RawCueKind {
    Marker,
    Event { payload: TextIndex },
    Audio { volume: f32 },
    SpriteAnimation,
    Spine { duration: Micros, looping: bool, speed: f32, blend_in: Micros },
}
