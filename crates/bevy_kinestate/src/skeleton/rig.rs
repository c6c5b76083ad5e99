//! The animation graph for one chart on one model.
//!
//! Each layer is a node whose first child is the layer beneath, and whose others are its clips. The graph
//! never changes, so characters share it: all that moves is in each one's `AnimationPlayer`.

use std::collections::{BTreeMap, HashMap};

use bevy_animation::graph::{AnimationGraph, AnimationMask, AnimationNodeIndex};
use bevy_animation::{AnimationClip, AnimationPlayer};
use bevy_asset::{Assets, Handle};
use bevy_gltf::Gltf;
use kinestate::view::{ChartView, ClipView, MachineView, RegionView};

use super::additive::difference;
use super::rest::{Bone, complete};
use crate::engine::{MAX_OUTGOING, closest, quote};

/// The least weight left to lower layers. Bevy divides by the sum of the weights, so it must not be zero.
const LEAST_BENEATH: f32 = 1e-6;
/// The most positions at which one layer can play one clip at once. Any more share the last.
const MOST_COPIES: usize = 16;

pub(super) struct ModelAssets<'a> {
    pub(super) model: &'a Gltf,
    pub(super) clips: &'a mut Assets<AnimationClip>,
    pub(super) graphs: &'a mut Assets<AnimationGraph>,
}

pub(super) struct Rig {
    pub(super) graph: Handle<AnimationGraph>,
    rest: AnimationNodeIndex,
    /// By layer and then by name, the nodes that can play a clip.
    nodes: Vec<HashMap<String, Vec<AnimationNodeIndex>>>,
}

impl Rig {
    /// `None` until the model's animations have loaded. Each of `problems` completes "the model …".
    pub(super) fn new(
        chart: ChartView<'_>,
        bones: &[Bone],
        ModelAssets { model, clips, graphs }: ModelAssets<'_>,
        problems: &mut Vec<String>,
    ) -> Option<Self> {
        let layers: Vec<_> = chart.layers().zip(copies_by_layer(chart)).collect();
        let mut originals = BTreeMap::new();
        for &name in layers.iter().flat_map(|(_, copies)| copies.keys()) {
            match animation(model, name) {
                Some(handle) => _ = originals.insert(name, (handle, clips.get(handle)?.clone())),
                None => problems.push(lacks(
                    "animation",
                    name,
                    model.named_animations.keys().map(|it| &**it),
                )),
            }
        }
        let all: Vec<_> = originals.values().map(|(_, clip)| clip).collect();
        let completed = |mut clip, clips: &mut Assets<_>| {
            complete(&mut clip, &all, bones);
            clips.add(clip)
        };

        let mut graph = AnimationGraph::new();
        let mut parents = vec![graph.root];
        for (layer, _) in layers.iter().rev() {
            let above = parents[parents.len() - 1];
            parents.push(if layer.is_additive() {
                graph.add_additive_blend(1.0, above)
            } else {
                graph.add_blend(1.0, above)
            });
        }
        let rest =
            graph.add_clip(completed(AnimationClip::default(), clips), 1.0, parents[layers.len()]);

        let (mut nodes, mut masks, mut is_lowest) = (Vec::new(), 0..AnimationMask::BITS, true);
        for ((layer, copies), &parent) in layers.iter().zip(parents.iter().rev()) {
            let mask = mask(*layer, bones, &mut masks, &mut graph, problems);
            let own = copies.iter().filter_map(|(&name, &copies)| {
                let (handle, original) = originals.get(name)?;
                let clip = match (layer.is_additive(), is_lowest) {
                    (true, _) => clips.add(difference(original)),
                    (false, true) => completed(original.clone(), clips),
                    (false, false) => (*handle).clone(),
                };
                let node = |_| graph.add_clip_with_mask(clip.clone(), mask, 1.0, parent);
                Some((name.to_owned(), (0..copies).map(node).collect()))
            });
            let own: HashMap<_, _> = own.collect();
            is_lowest &= own.is_empty();
            nodes.push(own);
        }
        Some(Self { graph: graphs.add(graph), rest, nodes })
    }

    pub(super) fn pose(&self, machine: MachineView<'_>, player: &mut AnimationPlayer) {
        player.stop_all().play(self.rest).pause();
        let known =
            |clip: ClipView<'_>| Some(&self.nodes[clip.layer().index()].get(clip.name())?[..]);
        let playing: Vec<_> =
            machine.clips().filter_map(|clip| Some((clip, known(clip)?))).collect();
        for clips in playing.chunk_by(|(a, _), (b, _)| a.layer().index() == b.layer().index()) {
            let layer = clips[0].0.layer();
            let (weight, total) = (
                machine.layer_weight(layer),
                clips.iter().map(|(clip, _)| clip.weight()).sum::<f32>(),
            );
            // The layer beneath weighs 1, so this leaves it the share that the clips do not take.
            let scale = match layer.is_additive() {
                true => weight,
                false => {
                    weight / total.max(1.0) / (1.0 - weight * total.min(1.0)).max(LEAST_BENEATH)
                }
            };
            for (clip, nodes) in clips {
                let free = nodes.iter().find(|&&node| !player.is_playing_animation(node));
                let node = *free.unwrap_or(&nodes[nodes.len() - 1]);
                let before = player.animation(node).map_or(0.0, |it| it.weight());
                let animation =
                    player.play(node).pause().set_seek_time(clip.position().as_secs_f32());
                animation.set_weight(before + clip.weight() * scale);
            }
        }
    }
}

/// By layer and then by name, how many copies of a clip can play at once.
fn copies_by_layer(chart: ChartView<'_>) -> Vec<BTreeMap<&str, usize>> {
    let mut layers = vec![BTreeMap::new(); chart.layers().count()];
    for timeline in chart.timelines() {
        let layer = timeline.state().layer();
        let copies = layers[layer.index()].entry(timeline.name()).or_insert(0);
        *copies =
            MOST_COPIES.min(*copies + if layer.is_crossfading() { 1 + MAX_OUTGOING } else { 1 });
    }
    layers
}

/// One with no name goes by its label, such as `Animation0`.
fn animation<'m>(model: &'m Gltf, name: &str) -> Option<&'m Handle<AnimationClip>> {
    let by_index = || model.animations.get(name.strip_prefix("Animation")?.parse::<usize>().ok()?);
    model.named_animations.get(name).or_else(by_index)
}

/// Puts the bones that `layer` must leave alone in one of the free `groups`, and returns its bit.
fn mask(
    layer: RegionView<'_>,
    bones: &[Bone],
    groups: &mut impl Iterator<Item = u32>,
    graph: &mut AnimationGraph,
    problems: &mut Vec<String>,
) -> AnimationMask {
    if layer.mask().next().is_none() {
        return 0;
    }
    let Some(group) = groups.next() else {
        problems.push(format!("cannot have more than {} layers with a mask", AnimationMask::BITS));
        return 0;
    };
    let names = || bones.iter().map(|bone| bone.name.as_str());
    let unknown = layer.mask().filter(|&name| names().all(|known| known != name));
    problems.extend(unknown.map(|name| lacks("bone", name, names())));
    let mut is_moved: Vec<bool> = Vec::new();
    for bone in bones {
        let is_named = layer.mask().any(|name| name == bone.name.as_str());
        let moves = is_named || bone.parent.is_some_and(|parent| is_moved[parent]);
        is_moved.push(moves);
        if !moves {
            graph.add_target_to_mask_group(bone.id, group);
        }
    }
    1 << group
}

fn lacks<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let advice = closest(name, known).map(|near| format!("; did you mean {}?", quote(near)));
    format!("has no {what} {}{}", quote(name), advice.unwrap_or_default())
}
