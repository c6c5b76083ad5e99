//! What a new keyframe, range, frame or cue starts as.

use kinestate::view::{PropertyMeaning, PropertyPath};
use kinestate_compiler::Json;
use kinestate_compiler::timeline_keys::TrackType;
use kinestate_compiler::tree::Address;
use kinestate_compiler::words::INTERPOLATIONS;
use kinestate_core::tables::Interpolation;
use kinestate_core::time::Micros;

use crate::model::timeline::{FrameGrid, Lane, LaneName, NewItem, OpenTimeline, TimelineEdit};
use crate::model::{Draft, Edit};
use crate::stage::{self, StagePose};

/// How long a new range or sprite frame is, in seconds.
const LENGTH: f64 = 0.1;

fn own_lane<'t>(timeline: &'t OpenTimeline, name: &LaneName) -> Option<&'t Lane> {
    timeline.lanes.iter().rfind(|lane| lane.id.is_some() && lane.name == *name)
}

fn usual_length(grid: FrameGrid) -> Micros {
    grid.time_of((grid.rate() * LENGTH).round().max(1.0) as u64)
}

/// An item for `lane` at `start`. A keyframe has the value that shows there, so it changes nothing.
pub(super) fn item(
    timeline: &OpenTimeline,
    pose: &StagePose,
    lane: LaneName,
    start: Micros,
) -> NewItem {
    let (own, title) = (own_lane(timeline, &lane), lane.title());
    if lane.kind == TrackType::Property {
        let value =
            own.and_then(|own| own.sample(start)).or(pose.number(PropertyPath::parse(&title)));
        return keyframe(timeline, lane, start, value.unwrap_or_default());
    }
    let before =
        own.and_then(|own| own.items.iter().rfind(|it| it.start <= start).or(own.items.first()));
    let name = before.map(|item| &*item.title).unwrap_or(match lane.kind {
        TrackType::AnimFrames => "frame.png",
        TrackType::Audio => "sound.ogg",
        TrackType::CustomEvent => "event",
        TrackType::SpriteAnim | TrackType::Spine => "animation",
        TrackType::Property | TrackType::Activation | TrackType::Marker => "marker",
    });
    let has_length =
        matches!(lane.kind, TrackType::Activation | TrackType::AnimFrames | TrackType::Spine);
    let end = has_length.then(|| timeline.grid.shifted(start, usual_length(timeline.grid) as i64));
    // A range may start between frames, where a sheet's picture does.
    let is_range = lane.kind == TrackType::Activation;
    let end = end.map(|end| if is_range { timeline.grid.nearest(end) } else { end });
    let fields = lane.kind.spec().title.map(|key| (key.into(), name.into())).into_iter().collect();
    NewItem { lane, start, end, fields }
}

/// A new keyframe is interpolated as the one before it is.
pub(super) fn keyframe(
    timeline: &OpenTimeline,
    lane: LaneName,
    start: Micros,
    value: f32,
) -> NewItem {
    use PropertyMeaning::{Frame, FrameRect, FrameTrim};
    let keys = own_lane(timeline, &lane).map_or(&[][..], |own| &own.keys);
    let before = keys.iter().rfind(|key| key.time <= start).or(keys.first());
    let is_step = matches!(
        stage::meaning(PropertyPath::parse(&lane.field)),
        Some(Frame | FrameRect | FrameTrim)
    );
    let interpolation =
        before.map(|key| key.interpolation).or(is_step.then_some(Interpolation::Step));
    let mut fields = vec![("value".into(), Json::from((value * 1e4).round() / 1e4))];
    if let Some(interpolation) = interpolation.filter(|&it| it != Interpolation::Hermite) {
        fields.push(("interpolation".into(), INTERPOLATIONS.word(interpolation).into()));
    }
    NewItem { lane, start, end: None, fields }
}

/// The lane for one part of a well-known field: the timeline's own, under any spelling, or a new one.
pub(super) fn lane_for(timeline: &OpenTimeline, child: &str, field: &str) -> LaneName {
    let meaning = |field| {
        let path = PropertyPath::parse(field);
        (stage::meaning(path), path.part)
    };
    let mut names = timeline.lanes.iter().map(|lane| &lane.name);
    let own = names.find(|name| name.child == child && meaning(&name.field) == meaning(field));
    own.cloned().unwrap_or(LaneName::property(child, field))
}

/// The edit that adds a frame for each of `textures` after the last of the timeline of `owner`. If
/// there is no timeline, it makes one that is as long as those frames.
pub(crate) fn frames_at_the_end(draft: &Draft, owner: &Address, textures: &[String]) -> Edit {
    let timeline = OpenTimeline::of(draft, owner);
    let is_frames = |lane: &&Lane| lane.id.is_some() && lane.name.kind == TrackType::AnimFrames;
    let own = timeline.as_ref().and_then(|timeline| timeline.lanes.iter().find(is_frames));
    let lane = own.map_or(LaneName::new(TrackType::AnimFrames, ""), |own| own.name.clone());
    let grid = timeline.as_ref().map_or(FrameGrid::of_machine(draft.machine()), |it| it.grid);
    let last = own.and_then(|own| own.items.last());
    let start = last.map_or(0, |last| last.last());
    let end = Some(start + last.map_or(usual_length(grid), |last| last.last() - last.start));
    let frame = |texture: &String| NewItem {
        lane: lane.clone(),
        start,
        end,
        fields: vec![("texture".into(), Json::from(&**texture))],
    };
    let empty = Json::Object(vec![("duration".into(), "0f".into())]);
    let creation = timeline.is_none().then(|| Edit::Set(owner.clone(), "timeline", Some(empty)));
    let frames =
        Edit::Timeline(owner.clone(), TimelineEdit::Put(textures.iter().map(frame).collect()));
    Edit::Batch(creation.into_iter().chain([frames]).collect())
}
