//! The tables that give properties their values.

use super::ids::*;
use super::{
    Blend, BlendNode, Branch, Channel, CueDef, Easing, Keyframe, SettingValue, Static, Switch,
    TableStorage, Timeline,
};
use crate::time::Micros;

/// The animation of a machine.
pub struct Animation<L: TableStorage> {
    /// Every property that the machine names.
    pub properties: L::List<PropertyDef>,
    /// For each property, the regions with a state that names it, in entry order. A cross-fading layer
    /// stands for all the regions inside it.
    pub writers: L::List<RegionIndex>,
    /// The properties that have at least one string value, sorted.
    pub text_properties: L::List<PropertyIndex>,
    /// Each state's pose, by [`StateIndex`]. Empty if no state has one.
    pub poses: L::List<Pose>,
    /// The entries of poses.
    pub entries: L::List<PoseEntry>,
    /// The fixed values of entries.
    pub settings: L::List<Setting>,
    /// The blends of trees.
    pub nodes: L::List<BlendNode>,
    /// The entries of those blends.
    pub branches: L::List<Branch>,
    /// The timings of poses.
    pub timings: L::List<Timing>,
    /// The offsets of transitions, sorted by transition.
    pub offsets: L::List<TransitionOffset>,
    /// The cross-fading layers, in order.
    pub layers: L::List<Layer>,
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
        nodes: &[],
        branches: &[],
        timings: &[],
        offsets: &[],
        layers: &[],
        fades: &[],
        timelines: &[],
        channels: &[],
        keys: &[],
        switches: &[],
        cues: &[],
        texts: &[],
    };
}

/// A property.
#[derive(Clone, Copy, Debug)]
pub struct PropertyDef {
    /// The value that the root sets.
    pub root: Option<SettingValue>,
    /// Its span of [`Animation::writers`].
    pub writers: Span<ListIndex>,
    /// Whether an activation track drives it, so that its held value is always false.
    pub activation: bool,
    /// How its numbers mix.
    pub kind: PropertyKind,
}

/// How the numbers of a property mix: its entry in `propertyKinds`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PropertyKind {
    /// Along a straight line.
    #[default]
    Plain,
    /// Not at all, like strings. A frame index is a step.
    Step,
    /// The short way round a turn of 360.
    Degrees,
    /// The short way round a turn of 2π.
    Radians,
}

/// A state's animation: its property values, timelines and blend.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// How its entries combine.
    pub blend: Blend,
    /// Its entries.
    pub entries: Span<ListIndex>,
    /// Its `speed` and `offset`, if it has a timeline and they or a transition's `offset` can move it.
    pub timing: Option<TimingIndex>,
}

impl Pose {
    /// The pose of a state that animates nothing.
    pub const NONE: Self = Self { blend: Blend::Standard, entries: Span::EMPTY, timing: None };
}

/// The `speed` and `offset` of a state. Each is an expression, which is empty if the key is absent.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// How fast its timelines play.
    pub speed: Span<StepIndex>,
    /// The fraction of a lap at which they start.
    pub offset: Span<StepIndex>,
}

/// The `offset` of a transition.
#[derive(Clone, Copy, Debug)]
pub struct TransitionOffset {
    /// The transition.
    pub transition: TransitionIndex,
    /// The fraction of a lap at which the states that it enters start. `None` for `"sync"`.
    pub fraction: Option<f32>,
}

/// A region of the root in which both sides of a fade go on playing.
#[derive(Clone, Copy, Debug)]
pub struct Layer {
    /// The region.
    pub region: RegionIndex,
    /// Its `weight`: an expression, which is empty if the key is absent.
    pub weight: Span<StepIndex>,
    /// Whether its numbers are added to those beneath.
    pub additive: bool,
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
    /// What happens at its end.
    pub wrap: WrapMode,
    /// The entry's `speed`, times those of the blends around it: finite and above zero.
    pub speed: f32,
}

/// `timelineWrapMode`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WrapMode {
    /// The timeline holds its end.
    #[default]
    Once,
    /// It starts again.
    Loop,
    /// It plays back to its start, and then starts again.
    PingPong,
}

impl Clip {
    /// Whether a new lap follows each one.
    #[inline(always)]
    pub fn loops(self) -> bool {
        match self.wrap {
            WrapMode::Once => false,
            WrapMode::Loop | WrapMode::PingPong => true,
        }
    }
}

/// A fixed or bound value of a property.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    /// The property.
    pub property: PropertyIndex,
    /// The value.
    pub value: SettingValue,
}

/// The `duration` and `easing` of a transition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fade {
    /// How long it takes: above zero.
    pub duration: Micros,
    /// Its curve.
    pub easing: Easing,
}
