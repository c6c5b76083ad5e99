//! The tables that give properties their values.

use super::ids::*;
use super::{Easing, Static, TableStorage};
use crate::time::Micros;

/// The animation of a machine.
pub struct Animation<L: TableStorage> {
    /// Every property that the machine names.
    pub properties: L::List<PropertyDef>,
    /// For each property, the regions with a state that names it, in entry order.
    pub writers: L::List<RegionIndex>,
    /// The properties that have at least one string value, sorted.
    pub text_properties: L::List<PropertyIndex>,
    /// Each state's pose, by [`StateIndex`]. Empty if no state has one.
    pub poses: L::List<Pose>,
    /// The entries of poses.
    pub entries: L::List<PoseEntry>,
    /// The fixed values of entries.
    pub settings: L::List<Setting>,
    /// The fades of transitions.
    pub fades: L::List<Fade>,
    /// Timelines, each once however many states play it.
    pub timelines: L::List<Timeline>,
    /// The channels of timelines.
    pub channels: L::List<Channel>,
    /// The keys of number channels.
    pub keys: L::List<Keyframe>,
    /// The keys of bool and string channels.
    pub switches: L::List<Switch>,
    /// The cues of timelines.
    pub cues: L::List<CueDef>,
    /// String values, and the strings of cues.
    pub texts: L::List<L::Text>,
}

impl Animation<Static> {
    /// The animation of a machine that has none.
    pub const NONE: Self = Self {
        properties: &[],
        writers: &[],
        text_properties: &[],
        poses: &[],
        entries: &[],
        settings: &[],
        fades: &[],
        timelines: &[],
        channels: &[],
        keys: &[],
        switches: &[],
        cues: &[],
        texts: &[],
    };
}

/// A property's value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RawValue {
    /// A finite number.
    Number(f32),
    /// A bool.
    Bool(bool),
    /// A string. The engine never reads it, so the host may use ids past the table for its own strings.
    Text(TextIndex),
}

/// A property.
#[derive(Clone, Copy, Debug)]
pub struct PropertyDef {
    /// The value that the root sets.
    pub root: Option<RawValue>,
    /// Its span of [`Animation::writers`].
    pub writers: Span<ListIndex>,
    /// Whether an activation track drives it, so that its held value is always false.
    pub activation: bool,
}

/// A state's animation: its property values, timelines and blend.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// How its entries combine.
    pub blend: Blend,
    /// Its entries.
    pub entries: Span<ListIndex>,
}

/// How the entries of a [`Pose`] combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    /// A standard state, with one entry at most.
    Standard,
    /// `blend1d` on this input. The entries are sorted by threshold, ties in file order.
    OneD(InputIndex),
    /// `blendDirect`. The entries are in file order.
    Direct,
}

/// Fixed values with a timeline on top: a standard state, or one entry of a blend.
#[derive(Clone, Copy, Debug)]
pub struct PoseEntry {
    /// Its fixed values, sorted by property.
    pub settings: Span<ListIndex>,
    /// Its timeline.
    pub clip: Option<Clip>,
    /// Its threshold in a 1D blend, or its weight in a direct one.
    pub amount: f32,
    /// The input that gives its weight in place of `amount`.
    pub mix_input: Option<InputIndex>,
}

/// A timeline, and how an entry plays it.
#[derive(Clone, Copy, Debug)]
pub struct Clip {
    /// The timeline.
    pub timeline: TimelineIndex,
    /// True if it loops, false if it holds its last values.
    pub looping: bool,
}

/// A fixed value of a property.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    /// The property.
    pub property: PropertyIndex,
    /// The value.
    pub value: RawValue,
}

/// The crossfade of number properties after a transition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fade {
    /// How long it takes: above zero.
    pub duration: Micros,
    /// Its curve.
    pub easing: Easing,
}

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
    /// A span of [`Animation::keys`].
    Keys(Span<ListIndex>),
    /// A span of [`Animation::switches`].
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
