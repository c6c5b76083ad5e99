//! The lanes of a timeline: one for each property, and one for each track of ranges, frames or cues.
//! They are read leniently, so errors do not hide them.

use std::collections::HashMap;
use std::time::Duration;

use kinestate::view::{PropertyMeaning, PropertyView, TimelineView};
use kinestate::{CueKind, Value};
use kinestate_compiler::timeline_keys::{
    ACTIVATION_PROPERTY, RENAMED_CHANNEL, SPRITE_FRAME, TEXTURE_PROPERTY, TRACK_TYPES,
    TimelineVersion, TrackType,
};
use kinestate_compiler::tree::{Address, Node};
use kinestate_compiler::words::INTERPOLATIONS;
use kinestate_core::Segment;
use kinestate_core::tables::Keyframe;
use kinestate_core::time::{self, Micros};

use super::FrameGrid;
use crate::model::join;

/// A lane's place in the timeline's object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct LaneId {
    pub(crate) track: usize,
    /// Only a property track has channels.
    pub(crate) channel: Option<usize>,
}

/// A keyframe, a range, a frame or a cue, by its index in its lane's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ItemId {
    pub(crate) lane: LaneId,
    pub(crate) index: usize,
}

/// What a lane is for. It means the same in any timeline.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LaneName {
    pub(crate) kind: TrackType,
    pub(crate) child: String,
    /// `Transform.position.x`. Empty unless it is a property's lane.
    pub(crate) field: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Lane {
    /// `None` if it comes from the base, and so cannot be edited here.
    pub(crate) id: Option<LaneId>,
    pub(crate) name: LaneName,
    /// In file order.
    pub(crate) items: Vec<LaneItem>,
    /// A property's keyframes, by time.
    pub(crate) keys: Vec<Keyframe>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct LaneItem {
    pub(crate) start: Micros,
    /// For what has a length.
    pub(crate) end: Option<Micros>,
    /// A cue's name, or a frame's image.
    pub(crate) title: String,
    pub(crate) key: Option<Keyframe>,
}

impl LaneId {
    pub(crate) fn track_address(self) -> Address {
        Address::default().join("tracks").join(self.track)
    }

    /// Its channel, or else its track.
    pub(crate) fn address(self) -> Address {
        let track = self.track_address();
        self.channel.map_or(track.clone(), |channel| track.join("channels").join(channel))
    }
}

impl ItemId {
    pub(crate) fn address(self, kind: TrackType) -> Address {
        let lane = self.lane.address();
        kind.spec().list.map_or(lane.clone(), |list| lane.join(list).join(self.index))
    }
}

impl LaneName {
    pub(crate) fn new(kind: TrackType, child: &str) -> Self {
        Self { kind, child: child.into(), field: String::new() }
    }

    pub(crate) fn property(child: &str, field: &str) -> Self {
        Self { field: field.into(), ..Self::new(TrackType::Property, child) }
    }

    /// The path of the property that it gives, or what its cues are called.
    pub(crate) fn title(&self) -> String {
        let own = match self.kind {
            TrackType::Property => &self.field,
            TrackType::Activation => ACTIVATION_PROPERTY,
            TrackType::AnimFrames => TEXTURE_PROPERTY,
            TrackType::Marker => "Markers",
            TrackType::CustomEvent => "Events",
            TrackType::Audio => "Sounds",
            TrackType::SpriteAnim => "Sprite animation",
            TrackType::Spine => "Spine",
        };
        join(&self.child, own)
    }
}

impl LaneItem {
    pub(crate) fn last(&self) -> Micros {
        self.end.unwrap_or(self.start).max(self.start)
    }
}

impl Lane {
    fn new(id: Option<LaneId>, name: LaneName, items: Vec<LaneItem>) -> Self {
        let mut keys: Vec<_> = items.iter().filter_map(|item| item.key).collect();
        keys.sort_by_key(|key| key.time);
        Self { id, name, items, keys }
    }

    /// The number that its own keyframes give at `time`.
    pub(crate) fn sample(&self, time: Micros) -> Option<f32> {
        let keys = Some(&self.keys[..]).filter(|keys| !keys.is_empty())?;
        Some(Segment::of(keys, time).values(|key| [keys[key].value], |_| keys)[0])
    }

    /// Its items, each with its id if it can be edited.
    pub(crate) fn numbered(&self) -> impl Iterator<Item = (Option<ItemId>, &LaneItem)> {
        let id = |index| self.id.map(|lane| ItemId { lane, index });
        self.items.iter().enumerate().map(move |(index, item)| (id(index), item))
    }
}

/// The lanes of the timeline's own tracks.
pub(super) fn read(timeline: &Node, grid: FrameGrid, version: TimelineVersion) -> Vec<Lane> {
    let mut lanes = Vec::new();
    for (index, track) in timeline.list("tracks").enumerate() {
        let Some(kind) = TRACK_TYPES.meaning(track.text_of("type")) else { continue };
        let child = track.text_of("childPath");
        let lane = |channel, name, holder| {
            Lane::new(
                Some(LaneId { track: index, channel }),
                name,
                items(holder, kind, grid, version),
            )
        };
        if kind != TrackType::Property {
            lanes.push(lane(None, LaneName::new(kind, child), track));
            continue;
        }
        for (index, channel) in track.list("channels").enumerate() {
            let field = format!("{}.{}", track.text_of("component"), channel.text_of("property"));
            lanes.push(lane(Some(index), LaneName::property(child, &field), channel));
        }
    }
    lanes
}

fn items(
    holder: &Node,
    kind: TrackType,
    grid: FrameGrid,
    version: TimelineVersion,
) -> Vec<LaneItem> {
    let (spec, mut frames_end) = (kind.spec(), 0);
    let nodes: Vec<_> = spec.list.map_or(vec![holder], |list| holder.list(list).collect());
    let item = |node: &Node| {
        let time = |key| grid.read(node.get(key)?);
        let start = spec.start.map_or(frames_end, |key| time(key).unwrap_or_default());
        let lasting = |default| Some(start.saturating_add(time("duration").unwrap_or(default)));
        let end = match kind {
            TrackType::Activation => time("end").or(Some(start)),
            TrackType::AnimFrames => lasting(SPRITE_FRAME),
            TrackType::Spine => lasting(0),
            _ => None,
        };
        frames_end = end.unwrap_or_default();
        let title = spec.title.map_or("", |key| node.text_of(key)).to_owned();
        let key = (kind == TrackType::Property).then(|| keyframe(node, start, version));
        LaneItem { start, end, title, key }
    };
    nodes.into_iter().map(item).collect()
}

fn keyframe(node: &Node, time: Micros, version: TimelineVersion) -> Keyframe {
    let [value, in_tangent, out_tangent] = ["value", "inTangent", "outTangent"]
        .map(|key| node.get(key).and_then(Node::number).unwrap_or_default());
    let interpolation = INTERPOLATIONS
        .meaning(node.text_of("interpolation"))
        .unwrap_or(version.default_interpolation(out_tangent));
    Keyframe { time, value, in_tangent, out_tangent, interpolation }
}

/// Lanes for what the compiled `timeline` has beyond its `own` lanes, which is what its base gives.
pub(super) fn inherited(timeline: TimelineView<'_>, own: &[Lane]) -> Vec<Lane> {
    use PropertyMeaning::{Frame, FrameRect, FrameTrim, Texture};

    // Older versions rename `rotation.z`, so lanes are matched by what they mean.
    let is_own = |property: PropertyView<'_>| {
        let old_name = property.name().replace(RENAMED_CHANNEL.1, RENAMED_CHANNEL.0);
        let mut titles = own.iter().filter(|lane| !lane.items.is_empty()).map(|it| it.name.title());
        titles.any(|title| title == property.name() || title == old_name)
    };
    let has_frames = |child: &str| {
        timeline
            .properties()
            .any(|it| it.path().meaning == Some(Texture) && it.path().child_path == child)
    };
    let (mut lanes, end) = (Vec::new(), time::delta(timeline.duration()));
    for property in timeline.properties().filter(|&it| !is_own(it)) {
        let path = property.path();
        let value = |at| timeline.value_at(property, Duration::from_micros(at));
        let mut times: Vec<_> = timeline.__key_times(property).map(time::delta).collect();
        let spans = |times: &[Micros]| -> Vec<_> {
            let ends = times.iter().skip(1).chain([&end]);
            let span = |(&start, &end)| LaneItem { start, end: Some(end), ..LaneItem::default() };
            times.iter().zip(ends).filter(|(start, end)| start < end).map(span).collect()
        };
        let (name, items) = match (path.meaning, value(0)) {
            (Some(Frame | FrameRect | FrameTrim), _) if has_frames(path.child_path) => continue,
            (_, Some(Value::Text(_))) => {
                let frame = timeline.properties().find(|it| {
                    (it.path().meaning, it.path().child_path) == (Some(Frame), path.child_path)
                });
                times.extend(
                    frame.into_iter().flat_map(|it| timeline.__key_times(it)).map(time::delta),
                );
                times.sort_unstable();
                (LaneName::new(TrackType::AnimFrames, path.child_path), spans(&times))
            }
            (_, Some(Value::Bool(_))) => {
                let mut ranges = spans(&times);
                ranges.retain(|range| value(range.start) == Some(Value::Bool(true)));
                (LaneName::new(TrackType::Activation, path.child_path), ranges)
            }
            _ => {
                let key = |start| LaneItem { start, ..LaneItem::default() };
                (
                    LaneName::property(path.child_path, path.field),
                    times.into_iter().map(key).collect(),
                )
            }
        };
        lanes.push(Lane::new(None, name, items));
    }
    lanes.extend(inherited_cues(timeline, own));
    lanes
}

fn inherited_cues(timeline: TimelineView<'_>, own: &[Lane]) -> Vec<Lane> {
    let mut own_cues = HashMap::<_, usize>::new();
    for lane in own {
        for item in &lane.items {
            *own_cues.entry((lane.name.clone(), item.start, &*item.title)).or_default() += 1;
        }
    }
    let mut lanes: Vec<Lane> = Vec::new();
    for cue in timeline.cues() {
        let kind = match cue.kind {
            CueKind::CustomEvent { .. } => TrackType::CustomEvent,
            CueKind::Audio { .. } => TrackType::Audio,
            CueKind::SpriteAnim { .. } => TrackType::SpriteAnim,
            CueKind::Spine { .. } => TrackType::Spine,
            _ => TrackType::Marker,
        };
        let (name, start) = (LaneName::new(kind, cue.child_path), time::delta(cue.time));
        if let Some(count @ 1..) = own_cues.get_mut(&(name.clone(), start, cue.name)) {
            *count -= 1;
            continue;
        }
        let item = LaneItem { start, title: cue.name.into(), ..LaneItem::default() };
        match lanes.iter_mut().find(|lane| lane.name == name) {
            Some(lane) => lane.items.push(item),
            None => lanes.push(Lane::new(None, name, vec![item])),
        }
    }
    lanes
}
