//! Driving the `AnimationPlayer` of a glTF scene from a machine's clips.
//!
//! Every animation is paused, and is given its position and weight on each frame. So the pose follows
//! from the machine alone, and a rollback or a restored save shows the same one.

mod additive;
mod rest;
mod rig;

use std::any::TypeId;
use std::collections::HashMap;
use std::iter::once;
use std::sync::{Arc, Weak};

use bevy_animation::graph::{AnimationGraph, AnimationGraphHandle};
use bevy_animation::{AnimationClip, AnimationPlayer, AnimationTargetId};
use bevy_app::{AnimationSystems, App, PostUpdate};
use bevy_asset::{AssetEvent, AssetId, AssetServer, Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_gltf::Gltf;
use bevy_transform::components::Transform;
use bevy_world_serialization::WorldAssetRoot;

use self::rest::Bone;
use self::rig::{ModelAssets, Rig};
use crate::warnings::{about, warn_once};
use crate::{Kind, StateMachine, engine};

/// The systems of all kinds of machine. No two touch the same entity.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct SkeletonSystems;

/// On an `AnimationPlayer` that a machine drives.
#[derive(Component)]
struct Skeleton {
    machine: Entity,
    model: Handle<Gltf>,
    /// As they were before any animation moved them, each before its descendants.
    bones: Vec<Bone>,
    rig: Option<(RigKey, Arc<Rig>)>,
}

/// Characters with the same key share a rig.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct RigKey {
    chart: (TypeId, u64),
    model: AssetId<Gltf>,
    /// How often any model has been reloaded.
    reloads: usize,
    /// A model may have several players.
    first_bone: Option<AnimationTargetId>,
}

pub(crate) fn add<K: Kind>(app: &mut App) {
    let systems = (find_players::<K>, pose::<K>).chain().run_if(resource_exists::<Assets<Gltf>>);
    let systems = systems.run_if(resource_exists::<Assets<AnimationGraph>>);
    app.add_systems(
        PostUpdate,
        systems.in_set(SkeletonSystems).ambiguous_with(SkeletonSystems).before(AnimationSystems),
    );
}

#[derive(SystemParam)]
struct Scenes<'w, 's> {
    parents: Query<'w, 's, &'static ChildOf>,
    children: Query<'w, 's, &'static Children>,
    roots: Query<'w, 's, &'static WorldAssetRoot>,
    bones: Query<'w, 's, (&'static AnimationTargetId, &'static Name, &'static Transform)>,
}

impl Scenes<'_, '_> {
    fn bones(&self, player: Entity) -> Vec<Bone> {
        let (mut bones, mut indices) = (Vec::new(), HashMap::new());
        for entity in once(player).chain(self.children.iter_descendants(player)) {
            let Ok((&id, name, &rest)) = self.bones.get(entity) else { continue };
            let parent =
                self.parents.get(entity).ok().and_then(|it| indices.get(&it.parent()).copied());
            indices.insert(entity, bones.len());
            bones.push(Bone { id, name: name.clone(), parent, rest });
        }
        bones
    }
}

/// A player that the game has given no graph of its own.
type IsFree = (With<AnimationPlayer>, Without<AnimationGraphHandle>, Without<Skeleton>);

/// Gives each free player to the nearest machine on or above its scene.
fn find_players<K: Kind>(
    players: Query<'_, '_, Entity, IsFree>,
    machines: Query<'_, '_, (), With<StateMachine<K>>>,
    scenes: Scenes<'_, '_>,
    server: Res<'_, AssetServer>,
    mut commands: Commands<'_, '_>,
) {
    for player in &players {
        let mut above = scenes.parents.iter_ancestors(player);
        let Some((scene, root)) = above.find_map(|it| Some((it, scenes.roots.get(it).ok()?)))
        else {
            continue;
        };
        let machine = once(scene).chain(above).find(|&entity| machines.contains(entity));
        // A scene of a model has a label, such as `Scene0`.
        if let Some((machine, path)) =
            machine.zip(root.0.path().filter(|path| path.label().is_some()))
        {
            let model = server.load(path.without_label().into_owned());
            commands.entity(player).insert(Skeleton {
                machine,
                model,
                bones: scenes.bones(player),
                rig: None,
            });
        }
    }
}

#[derive(SystemParam)]
struct Rigs<'w, 's> {
    shared: Local<'s, HashMap<RigKey, Weak<Rig>>>,
    reloads: Local<'s, usize>,
    changes: MessageReader<'w, 's, AssetEvent<Gltf>>,
    models: Res<'w, Assets<Gltf>>,
    clips: ResMut<'w, Assets<AnimationClip>>,
    graphs: ResMut<'w, Assets<AnimationGraph>>,
}

impl Rigs<'_, '_> {
    /// The rig for `key`, once its model has loaded.
    fn get(
        &mut self,
        key: RigKey,
        build: impl FnOnce(ModelAssets<'_>) -> Option<Rig>,
    ) -> Option<Arc<Rig>> {
        if let Some(rig) = self.shared.get(&key).and_then(Weak::upgrade) {
            return Some(rig);
        }
        let model = self.models.get(key.model)?;
        let rig = Arc::new(build(ModelAssets {
            model,
            clips: &mut self.clips,
            graphs: &mut self.graphs,
        })?);
        self.shared.retain(|_, rig| rig.strong_count() > 0);
        self.shared.insert(key, Arc::downgrade(&rig));
        Some(rig)
    }
}

fn pose<K: Kind>(
    mut players: Query<'_, '_, (Entity, &mut Skeleton, &mut AnimationPlayer)>,
    machines: Query<'_, '_, &StateMachine<K>>,
    mut rigs: Rigs<'_, '_>,
    mut commands: Commands<'_, '_>,
) {
    *rigs.reloads +=
        rigs.changes.read().filter(|it| matches!(it, AssetEvent::Modified { .. })).count();
    for (entity, mut skeleton, mut player) in &mut players {
        let Some(instance) =
            machines.get(skeleton.machine).ok().and_then(|it| it.instance.as_ref())
        else {
            continue;
        };
        let machine = kinestate::view::MachineView::of(instance);
        let key = RigKey {
            chart: (TypeId::of::<K>(), engine::names(instance).identity()),
            model: skeleton.model.id(),
            reloads: *rigs.reloads,
            first_bone: skeleton.bones.first().map(|bone| bone.id),
        };
        if skeleton.rig.as_ref().is_none_or(|(known, _)| *known != key) {
            let mut problems = Vec::new();
            let build = |assets: ModelAssets<'_>| {
                Rig::new(machine.chart(), &skeleton.bones, assets, &mut problems)
            };
            let Some(rig) = rigs.get(key, build) else { continue };
            let model = skeleton
                .model
                .path()
                .map(|path| engine::quote(&path.to_string()))
                .unwrap_or_default();
            for problem in problems {
                let warning = about(instance, &format!("the model {model} {problem}"));
                commands.queue(|world: &mut World| warn_once(world, warning));
            }
            commands.entity(entity).insert(AnimationGraphHandle(rig.graph.clone()));
            skeleton.rig = Some((key, rig));
        }
        // A stopped machine goes on showing its last pose, as it does its last values.
        if let Some((_, rig)) = skeleton.rig.as_ref().filter(|_| machine.is_running()) {
            rig.pose(machine, &mut player);
        }
    }
}
