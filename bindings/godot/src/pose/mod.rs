//! Posing a scene with the animations of an `AnimationPlayer`, at the machine's positions and weights.
//!
//! The player cannot mix clips at given positions, and an `AnimationTree` keeps times of its own that no
//! rollback restores. So the tracks are sampled here, and a pose depends on nothing but the machine.

mod mix;
mod rig;
mod target;

use glam::Vec4;
use godot::classes::AnimationPlayer;
use godot::prelude::*;
use kinestate::view::{ChartView, MachineView};

use self::rig::AnimationRig;

/// A clip that has weight.
struct WeightedClip {
    clip: usize,
    time: f64,
    weight: f32,
    /// Whether its state is active, and not fading out.
    is_current: bool,
    layer: usize,
    layer_weight: f32,
    is_additive: bool,
}

/// The work in progress on one channel.
#[derive(Clone, Default)]
struct ChannelMix {
    /// What the layers so far have made of it. `None` while no clip has moved it.
    value: Option<Vec4>,
    /// The mix of this layer's clips, and the sum of their weights.
    layer: (Vec4, f32),
    /// For a channel that does not mix: how much the clip that sets it counts, and its value.
    chosen: Option<((usize, bool, f32), Variant)>,
    /// Whether the last pose moved it.
    was_moved: bool,
    written: Option<Variant>,
}

pub(crate) struct PlayerPose {
    rig: AnimationRig,
    /// The player, and the nodes that it animates.
    nodes: Vec<InstanceId>,
    playing: Vec<WeightedClip>,
    slots: Vec<ChannelMix>,
}

impl PlayerPose {
    pub(crate) fn new(
        chart: ChartView<'_>,
        player: &Gd<AnimationPlayer>,
        problems: &mut Vec<String>,
    ) -> Self {
        let rig = AnimationRig::new(chart, player, problems);
        let mut nodes: Vec<_> = rig.channels.iter().map(|it| it.node).collect();
        nodes.push(player.instance_id());
        nodes.sort_unstable();
        nodes.dedup();
        Self {
            slots: vec![ChannelMix::default(); rig.channels.len()],
            rig,
            nodes,
            playing: Vec::new(),
        }
    }

    /// Keeps the rest values that `old` found, since the nodes are now in the middle of a clip.
    pub(crate) fn take_over_from(&mut self, old: &Self) {
        for (path, &at) in &self.rig.by_path {
            let Some((at, was_at)) = at.zip(old.rig.by_path.get(path).copied().flatten()) else {
                continue;
            };
            let (new, known) = (&mut self.rig.channels[at], &old.rig.channels[was_at]);
            if new.node == known.node && new.mix == known.mix {
                (new.rest, new.discrete_rest) = (known.rest, known.discrete_rest.clone());
                self.slots[at] = old.slots[was_at].clone();
            }
        }
    }

    /// Whether a node has gone.
    pub(crate) fn is_stale(&self) -> bool {
        self.nodes.iter().any(|id| !id.lookup_validity())
    }

    /// Takes the clips from the machine. One that has stopped goes on showing its last pose.
    pub(crate) fn collect(&mut self, machine: MachineView<'_>) {
        if !machine.is_running() {
            return;
        }
        self.playing.clear();
        self.playing.extend(machine.clips().filter_map(|clip| {
            Some(WeightedClip {
                clip: (*self.rig.by_name.get(clip.name())?)?,
                time: clip.position().as_secs_f64(),
                weight: clip.weight(),
                is_current: machine.is_active(clip.state()),
                layer: clip.layer().index(),
                layer_weight: machine.layer_weight(clip.layer()),
                is_additive: clip.layer().is_additive(),
            })
        }));
    }

    pub(crate) fn apply(&mut self) {
        for layer in self.playing.chunk_by(|a, b| a.layer == b.layer) {
            if layer[0].layer_weight > 0.0 {
                layer.iter().for_each(|playing| sample(&self.rig, playing, &mut self.slots));
                cover(&self.rig, layer[0].layer_weight, &mut self.slots);
            }
        }
        for (channel, slot) in self.rig.channels.iter_mut().zip(&mut self.slots) {
            // What no clip moves goes back to rest once, and is then the game's.
            let was_moved = std::mem::replace(&mut slot.was_moved, slot.value.is_some());
            if let Some(value) = slot.value.take().or(was_moved.then_some(channel.rest)) {
                channel.target.write(value);
            }
            let chosen = slot.chosen.take().map(|(_, value)| value);
            if chosen != slot.written {
                channel.target.write_variant(chosen.as_ref().unwrap_or(&channel.discrete_rest));
                slot.written = chosen;
            }
        }
    }
}

/// Adds one clip to its layer.
fn sample(rig: &AnimationRig, playing: &WeightedClip, slots: &mut [ChannelMix]) {
    let (clip, mask) = (&rig.clips[playing.clip], &rig.masks[playing.layer]);
    for track in clip.tracks.iter().filter(|track| mask[track.channel]) {
        let (channel, slot) = (&rig.channels[track.channel], &mut slots[track.channel]);
        let Some(mix) = channel.mix else {
            let rank = (playing.layer, playing.is_current, playing.weight);
            if slot.chosen.as_ref().is_none_or(|(best, _)| rank >= *best) {
                slot.chosen =
                    Some((rank, clip.animation.value_track_interpolate(track.index, playing.time)));
            }
            continue;
        };
        let at = |time| track.sample(&clip.animation, time).map(|it| it * channel.factor);
        let Some(now) = at(playing.time) else { continue };
        if playing.is_additive {
            let (beneath, weight) =
                (slot.value.unwrap_or(channel.rest), playing.weight * playing.layer_weight);
            slot.value = Some(mix.add(beneath, [at(0.0).unwrap_or(now), now], weight));
        } else {
            let (mixed, total) = (slot.layer.0, slot.layer.1 + playing.weight);
            slot.layer = (mix.between(mixed, now, playing.weight / total), total);
        }
    }
}

/// Puts a layer over those beneath it, which keep what its weights leave of 1.
fn cover(rig: &AnimationRig, layer_weight: f32, slots: &mut [ChannelMix]) {
    for (channel, slot) in rig.channels.iter().zip(slots) {
        let (mixed, total) = std::mem::take(&mut slot.layer);
        if let Some(mix) = channel.mix.filter(|_| total > 0.0) {
            let beneath = slot.value.unwrap_or(channel.rest);
            slot.value = Some(mix.between(beneath, mixed, layer_weight * total.min(1.0)));
        }
    }
}
