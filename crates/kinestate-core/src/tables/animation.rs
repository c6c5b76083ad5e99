//! The entries that give properties their values.

use super::ids::*;
use super::{Lists, Static};
use crate::Easing;
use crate::time::Micros;

/// The animation of a machine.
pub struct Animation<L: Lists> {
    /// Every property that the machine names.
    pub properties: L::List<Property>,
    /// For each property, the regions with a state that names it, in entry order.
    pub writers: L::List<RegionId>,
    /// The properties that are a string somewhere, sorted.
    pub text_properties: L::List<PropertyId>,
    /// What each state shows, by [`StateId`]. Empty if no state shows anything.
    pub poses: L::List<Pose>,
    /// The entries of poses.
    pub entries: L::List<Entry>,
    /// The fixed values of entries.
    pub settings: L::List<Setting>,
    /// The fades of rows.
    pub fades: L::List<Fade>,
    /// Timelines, each once however many states play it.
    pub timelines: L::List<Timeline>,
    /// The channels of timelines.
    pub channels: L::List<Channel>,
    /// The keys of number channels.
    pub keys: L::List<Key>,
    /// The keys of bool and string channels.
    pub switches: L::List<Switch>,
    /// The cues of timelines.
    pub cues: L::List<Cue>,
    /// String values, and the strings of cues.
    pub texts: L::List<L::Text>,
}

impl Animation<Static> {
    /// That of a machine with logic alone.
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
pub enum Value {
    /// A finite number.
    Number(f32),
    /// A bool.
    Bool(bool),
    /// A string. The engine never reads it, so ids beyond the table are free for the host's own.
    Text(TextId),
}

/// A property.
#[derive(Clone, Copy, Debug)]
pub struct Property {
    /// The value that the root sets.
    pub root: Option<Value>,
    /// Its run of [`Animation::writers`].
    pub writers: Span<ListId>,
    /// Whether an activation track drives it, so that its held value is always false.
    pub activation: bool,
}

/// What a state shows.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// How its entries combine.
    pub blend: Blend,
    /// Its entries.
    pub entries: Span<ListId>,
}

/// How the entries of a [`Pose`] combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    /// A standard state, with one entry at most.
    Standard,
    /// `blend1d` on this input. The entries are sorted by threshold, ties in file order.
    Axis(InputId),
    /// `blendDirect`. The entries are in file order.
    Direct,
}

/// Fixed values with a timeline on top: a standard state, or one entry of a blend.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// Its fixed values, sorted by property.
    pub settings: Span<ListId>,
    /// Its timeline.
    pub clip: Option<Clip>,
    /// Its threshold in a 1D blend, or its weight in a direct one.
    pub amount: f32,
    /// The input that gives its weight in place of `amount`.
    pub mix_input: Option<InputId>,
}

/// A timeline, and how an entry plays it.
#[derive(Clone, Copy, Debug)]
pub struct Clip {
    /// The timeline.
    pub timeline: TimelineId,
    /// Whether it wraps, or holds its end.
    pub looping: bool,
}

/// A fixed value of a property.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    /// The property.
    pub property: PropertyId,
    /// The value.
    pub value: Value,
}

/// How numbers follow a transition.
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
    pub channels: Span<ListId>,
    /// Its cues up to its end, sorted by time, ties in file order.
    pub cues: Span<CueId>,
}

/// One property over time.
#[derive(Clone, Copy, Debug)]
pub struct Channel {
    /// The property.
    pub property: PropertyId,
    /// Its keys.
    pub curve: Curve,
}

/// At least one key, sorted by time.
#[derive(Clone, Copy, Debug)]
pub enum Curve {
    /// A run of [`Animation::keys`].
    Keys(Span<ListId>),
    /// A run of [`Animation::switches`].
    Switches(Span<ListId>),
}

/// A keyframe of a number.
#[derive(Clone, Copy, Debug)]
pub struct Key {
    /// When it is reached.
    pub time: Micros,
    /// The value then.
    pub value: f32,
    /// The slope that arrives, per second.
    pub in_tangent: f32,
    /// The slope that leaves, per second.
    pub out_tangent: f32,
    /// The way to the next key.
    pub interpolation: Interpolation,
}

/// The way from a [`Key`] to the next.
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

/// A value that holds until the next one.
#[derive(Clone, Copy, Debug)]
pub struct Switch {
    /// From when it holds.
    pub time: Micros,
    /// The value.
    pub value: Value,
}

/// Something that the host is told when a timeline reaches it.
#[derive(Clone, Copy, Debug)]
pub struct Cue {
    /// When it is reached.
    pub time: Micros,
    /// The marker's or event's name, or the clip's.
    pub name: TextId,
    /// Its track's `childPath`.
    pub child_path: TextId,
    /// The fields of its kind.
    pub kind: CueKind,
}

/// The kind of track that a [`Cue`] is on.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "these are the timeline file's own fields")]
pub enum CueKind {
    Marker,
    Event { payload: TextId },
    Audio { volume: f32 },
    SpriteAnimation,
    Spine { duration: Micros, looping: bool, speed: f32, blend_in: Micros },
}
