//! The keys of a timeline, for the reader and for the editor's forms.

use kinestate_core::tables::Interpolation;
use kinestate_core::time::Micros;

use crate::words::Words;

/// The default duration of a sprite frame: 1/12 s.
pub const SPRITE_FRAME: Micros = 83_333;

/// A key of a timeline, of a track, or of an item in a track.
#[derive(Clone, Copy, Debug)]
pub struct TimelineKey {
    /// As the file spells it.
    pub name: &'static str,
    /// As a form shows it.
    pub label: &'static str,
    /// What it holds.
    pub value: TimelineValue,
    /// What its absence means, in words. `None` if it is required.
    pub default: Option<&'static str>,
}

/// What a [`TimelineKey`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimelineValue {
    /// A time.
    Time,
    /// A number.
    Number,
    /// A string.
    Text,
    /// The path of an image.
    Image,
    /// The path of another timeline, a tag or an animation.
    Timeline,
    /// A bool.
    Flag,
    /// One of [`INTERPOLATIONS`](crate::words::INTERPOLATIONS).
    Interpolation,
    /// Any JSON.
    Json,
    /// A list, or a key that says what the object is. Forms leave it out.
    Structure,
}

/// The property that an activation track drives.
pub const ACTIVATION_PROPERTY: &str = "enabled";
/// The property that an `animFrames` track drives, and that names a sheet's image.
pub const TEXTURE_PROPERTY: &str = "Sprite.texture";
/// A channel's name before version 1.2, and its name since.
pub const RENAMED_CHANNEL: (&str, &str) = ("rotation.z", "rotation.angle");

/// A track's `type`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TrackType {
    /// Numbers, in channels of keyframes.
    Property,
    /// Ranges in which an entity is enabled.
    Activation,
    /// Images that lie end to end.
    AnimFrames,
    /// Named cues.
    Marker,
    /// Cues with a payload.
    CustomEvent,
    /// Cues that start sounds.
    Audio,
    /// One cue that starts a sprite animation.
    SpriteAnim,
    /// Cues that start Spine animations.
    Spine,
}

/// The keys of one type of track.
#[derive(Clone, Copy, Debug)]
pub struct TrackSpec {
    /// Those that it has beside [`TRACK`].
    pub keys: &'static [TimelineKey],
    /// The key of its list of items. That of a property track is in each channel. A track with no
    /// list is its own only item.
    pub list: Option<&'static str>,
    /// The keys of an item.
    pub item: &'static [TimelineKey],
    /// The item's key that says when it starts. Sprite frames have none.
    pub start: Option<&'static str>,
    /// The item's key that names it.
    pub title: Option<&'static str>,
}

/// The words for [`TrackType`].
pub const TRACK_TYPES: Words<TrackType> = Words {
    kind: "track type",
    list: &[
        ("property", TrackType::Property),
        ("activation", TrackType::Activation),
        ("animFrames", TrackType::AnimFrames),
        ("marker", TrackType::Marker),
        ("customEvent", TrackType::CustomEvent),
        ("audio", TrackType::Audio),
        ("spriteAnim", TrackType::SpriteAnim),
        ("spine", TrackType::Spine),
    ],
};

/// One line for each key: its name, label and value, and then its default if it has one.
macro_rules! keys {
    ($($name:literal $label:literal $value:ident $($default:literal)?,)*) => {
        &[$(TimelineKey {
            name: $name,
            label: $label,
            value: TimelineValue::$value,
            default: keys!(@default $($default)?),
        }),*]
    };
    (@default) => { None };
    (@default $default:literal) => { Some($default) };
}

/// The keys of a timeline.
pub const TIMELINE: &[TimelineKey] = keys![
    "version" "Version" Structure "",
    "type" "Type" Structure "",
    "clip" "Clip name" Text "automatic",
    "base" "Base" Timeline "none",
    "frameRate" "Frame rate" Number "the machine's",
    "duration" "Duration" Time "the base's",
    "wrapMode" "Wrap mode" Structure "",
    "tracks" "Tracks" Structure "",
];

/// The keys of every track.
pub const TRACK: &[TimelineKey] = keys![
    "type" "Type" Structure,
    "name" "Label" Text "none",
    "childPath" "Child" Text "the owner",
];

/// The keys of a channel of a property track.
pub const CHANNEL: &[TimelineKey] = keys![
    "property" "Field" Text,
    "keyframes" "Keyframes" Structure "",
];

impl TrackType {
    /// Its keys.
    pub fn spec(self) -> TrackSpec {
        let cues = |keys, list, item, title| TrackSpec {
            keys,
            list: Some(list),
            item,
            start: Some("time"),
            title: Some(title),
        };
        match self {
            Self::Property => TrackSpec {
                keys: keys!["component" "Component" Text, "channels" "Channels" Structure "",],
                list: Some("keyframes"),
                item: keys![
                    "time" "Time" Time,
                    "value" "Value" Number,
                    "interpolation" "Curve" Interpolation "hermite",
                    "inTangent" "Slope in" Number "0",
                    "outTangent" "Slope out" Number "0",
                ],
                start: Some("time"),
                title: None,
            },
            Self::Activation => TrackSpec {
                keys: keys!["ranges" "Ranges" Structure "",],
                list: Some("ranges"),
                item: keys!["start" "Start" Time, "end" "End" Time,],
                start: Some("start"),
                title: None,
            },
            Self::AnimFrames => TrackSpec {
                keys: keys!["animFrames" "Frames" Structure "",],
                list: Some("animFrames"),
                item: keys!["texture" "Image" Image, "duration" "Length" Time "1/12 s",],
                start: None,
                title: Some("texture"),
            },
            Self::Marker => cues(
                keys!["markers" "Markers" Structure "",],
                "markers",
                keys!["time" "Time" Time, "name" "Name" Text,],
                "name",
            ),
            Self::CustomEvent => cues(
                keys!["events" "Events" Structure "",],
                "events",
                keys!["time" "Time" Time "0", "name" "Name" Text, "payload" "Payload" Json "{}",],
                "name",
            ),
            Self::Audio => cues(
                keys!["events" "Sounds" Structure "",],
                "events",
                keys!["time" "Time" Time, "clip" "Sound" Text, "volume" "Volume" Number "1",],
                "clip",
            ),
            Self::SpriteAnim => {
                let keys = keys!["startTime" "Time" Time "0", "clip" "Animation" Text,];
                TrackSpec {
                    keys,
                    list: None,
                    item: keys,
                    start: Some("startTime"),
                    title: Some("clip"),
                }
            }
            Self::Spine => TrackSpec {
                keys: keys!["blendIn" "Blend in" Time "0", "clips" "Clips" Structure "",],
                list: Some("clips"),
                item: keys![
                    "start" "Start" Time,
                    "duration" "Length" Time,
                    "animation" "Animation" Text,
                    "loop" "Loop" Flag "false",
                    "speed" "Speed" Number "1",
                ],
                start: Some("start"),
                title: Some("animation"),
            },
        }
    }
}

impl AsRef<str> for TimelineKey {
    fn as_ref(&self) -> &str {
        self.name
    }
}

/// A timeline's `version`.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum TimelineVersion {
    /// The default in a file.
    V1_0,
    /// It has `interpolation`.
    V1_1,
    /// It has quaternions. The default in a machine.
    V1_2,
}

impl TimelineVersion {
    /// The version that `text` spells, if this release reads it.
    pub fn parse(text: &str) -> Option<Self> {
        match crate::json::decimal::Decimal::parse(text)?.scaled(3) {
            1_000 => Some(Self::V1_0),
            1_100 => Some(Self::V1_1),
            1_200 => Some(Self::V1_2),
            _ => None,
        }
    }

    /// The interpolation of a keyframe that gives none. In 1.0 a very steep tangent stood for a step.
    pub fn default_interpolation(self, out_tangent: f32) -> Interpolation {
        match self == Self::V1_0 && out_tangent.abs() >= 100_000.0 {
            true => Interpolation::Step,
            false => Interpolation::Hermite,
        }
    }
}
