//! Matching a chart's clips and masks to the animations of a player.

use std::collections::HashMap;

use glam::Vec4;
use godot::classes::animation::{InterpolationType, TrackType, UpdateMode};
use godot::classes::{Animation, AnimationPlayer};
use godot::prelude::*;
use kinestate::view::{ChartView, RegionView};

use super::mix::Mix;
use super::target::{Track, TrackTarget};

/// One thing that the animations move.
pub(super) struct RigChannel {
    pub(super) target: TrackTarget,
    pub(super) node: InstanceId,
    /// `None` if its values do not mix, and the clip that counts most sets it.
    pub(super) mix: Option<Mix>,
    pub(super) rest: Vec4,
    /// The same for one that does not mix.
    pub(super) discrete_rest: Variant,
    pub(super) factor: f32,
}

pub(super) struct RigClip {
    pub(super) animation: Gd<Animation>,
    pub(super) tracks: Vec<Track>,
}

#[derive(Default)]
pub(super) struct AnimationRig {
    pub(super) channels: Vec<RigChannel>,
    pub(super) clips: Vec<RigClip>,
    /// The index of each timeline's clip, by name.
    pub(super) by_name: HashMap<String, Option<usize>>,
    /// By layer and then by channel, whether the layer may move it.
    pub(super) masks: Vec<Vec<bool>>,
    /// The channel of each track's path and type.
    pub(super) by_path: HashMap<(String, TrackType), Option<usize>>,
}

impl AnimationRig {
    pub(super) fn new(
        chart: ChartView<'_>,
        player: &Gd<AnimationPlayer>,
        problems: &mut Vec<String>,
    ) -> Self {
        let mut rig = Self::default();
        let Some(root) = player.get_node_or_null(&player.get_root_node()) else {
            problems.push(format!("`{}` has no root node", player.get_name()));
            return rig;
        };
        let names = player.get_animation_list();
        for timeline in chart.timelines() {
            let name = timeline.name();
            if rig.by_name.contains_key(name) {
                continue;
            }
            let own = names.as_slice().iter().find(|own| **own == name);
            let own = own.or_else(|| names.as_slice().iter().find(|own| is_imported_as(name, own)));
            let clip = own.and_then(|own| player.get_animation(&StringName::from(own)));
            let clip = clip.map(|animation| rig.add_clip(name, animation, &root, problems));
            // A timeline with tracks of its own needs no animation.
            if clip.is_none()
                && timeline.properties().len() == 0
                && timeline.cues().next().is_none()
            {
                problems.push(format!("`{}` has no animation `{name}`", player.get_name()));
            }
            rig.by_name.insert(name.into(), clip);
        }
        if let Some(reset) = player.has_animation("RESET").then(|| player.get_animation("RESET")) {
            reset.into_iter().for_each(|reset| rig.take_rest_from(&reset));
        }
        rig.masks = chart.layers().map(|layer| rig.mask(layer, &root, problems)).collect();
        rig
    }

    fn add_clip(
        &mut self,
        name: &str,
        animation: Gd<Animation>,
        root: &Gd<Node>,
        problems: &mut Vec<String>,
    ) -> usize {
        let mut tracks = Vec::new();
        for index in tracks_of(&animation) {
            let (path, kind) = (animation.track_get_path(index), animation.track_get_type(index));
            if matches!(kind, TrackType::METHOD | TrackType::AUDIO | TrackType::ANIMATION) {
                problems.push(format!(
                    "the method, audio and animation tracks of `{name}` do not play; use cues"
                ));
                continue;
            }
            let channel = *self.by_path.entry(key(&animation, index)).or_insert_with(|| {
                self.channels.push(RigChannel::new(
                    TrackTarget::find(root, &path, kind)?,
                    &animation,
                    index,
                ));
                Some(self.channels.len() - 1)
            });
            match channel {
                Some(channel) => tracks.push(Track { index, kind, channel }),
                None => problems.push(format!("the track `{path}` of `{name}` reaches nothing")),
            }
        }
        self.clips.push(RigClip { animation, tracks });
        self.clips.len() - 1
    }

    fn take_rest_from(&mut self, reset: &Gd<Animation>) {
        for index in tracks_of(reset) {
            if let Some(&Some(at)) = self.by_path.get(&key(reset, index)) {
                let track = Track { index, kind: reset.track_get_type(index), channel: at };
                let channel = &mut self.channels[at];
                if channel.mix.is_none() {
                    channel.discrete_rest = reset.track_get_key_value(index, 0);
                }
                channel.rest =
                    track.sample(reset, 0.0).map_or(channel.rest, |it| it * channel.factor);
            }
        }
    }

    fn mask(
        &self,
        layer: RegionView<'_>,
        root: &Gd<Node>,
        problems: &mut Vec<String>,
    ) -> Vec<bool> {
        let mut moves = vec![layer.mask().next().is_none(); self.channels.len()];
        for name in layer.mask() {
            let (imported, mut is_known) = (plain(name), false);
            for (channel, moves) in self.channels.iter().zip(&mut moves) {
                let is_inside =
                    channel.target.lineage(root).iter().any(|own| plain(own) == imported);
                (*moves, is_known) = (*moves || is_inside, is_known || is_inside);
            }
            if !is_known {
                problems.push(format!("a mask has `{name}`, in which no animation moves anything"));
            }
        }
        moves
    }
}

impl RigChannel {
    fn new(target: TrackTarget, animation: &Gd<Animation>, track: i32) -> Self {
        let is_discrete = animation.track_get_type(track) == TrackType::VALUE
            && animation.value_track_get_update_mode(track) == UpdateMode::DISCRETE;
        let mix = match animation.track_get_interpolation_type(track) {
            _ if target.is_rotation() => Mix::Rotation,
            InterpolationType::LINEAR_ANGLE | InterpolationType::CUBIC_ANGLE => Mix::Angle,
            _ => Mix::Linear,
        };
        let rest = target.rest().filter(|_| !is_discrete);
        Self {
            mix: rest.map(|_| mix),
            rest: rest.unwrap_or_default(),
            node: target.node().instance_id(),
            discrete_rest: target.value(),
            factor: target.motion_scale(),
            target,
        }
    }
}

fn tracks_of(animation: &Gd<Animation>) -> impl Iterator<Item = i32> {
    let plays = |&track: &i32| {
        animation.track_is_enabled(track) && animation.track_get_key_count(track) > 0
    };
    (0..animation.get_track_count()).filter(plays)
}

/// Tracks with the same key move the same channel.
fn key(animation: &Gd<Animation>, track: i32) -> (String, TrackType) {
    let kind = match animation.track_get_type(track) {
        TrackType::BEZIER => TrackType::VALUE,
        kind => kind,
    };
    (animation.track_get_path(track).to_string(), kind)
}

/// Godot's importer replaces the characters that its paths use.
fn plain(name: &str) -> String {
    name.replace(['.', ':', '@', '/', '"', '%', ',', '['], "_")
}

/// It also takes `-loop` off the name of an animation, and a library puts its own name in front.
fn is_imported_as(name: &str, own: &GString) -> bool {
    let (name, own) = (plain(name), own.to_string());
    let own = own.rsplit('/').next().unwrap_or_default();
    let suffix = name.strip_prefix(own).map(str::to_lowercase);
    suffix.is_some_and(|it| ["", "-loop", "_loop", "-cycle", "_cycle"].contains(&&*it))
}
