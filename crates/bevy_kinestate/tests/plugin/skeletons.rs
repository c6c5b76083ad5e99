//! A machine on a glTF scene drives its `AnimationPlayer`.

use bevy::prelude::*;
use bevy_animation::AnimationPlugin;
use bevy_animation::graph::AnimationGraphHandle;
use bevy_gltf::GltfPlugin;
use bevy_kinestate::prelude::*;
use bevy_world_serialization::{WorldAssetRoot, WorldSerializationPlugin};
use serde_json::json;

use crate::support::{Game, assert_warned, machine};

/// `Hips` holds `Spine`, which holds `Hand`. Each lies at x = 1 at rest.
const BONES: [&str; 3] = ["Hips", "Spine", "Hand"];
/// Each animation lasts a second, and moves its first few bones along x between two values.
const ANIMATIONS: [(&str, usize, [f32; 2]); 4] = [
    ("Walk", 3, [0.0, 10.0]),
    ("Run", 3, [100.0, 200.0]),
    ("Kick", 3, [50.0, 58.0]),
    ("Nod", 1, [20.0, 20.0]),
];

fn write_model(game: &Game) {
    let mut numbers = vec![0.0, 1.0];
    let mut accessors = vec![
        json!({"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1]}),
    ];
    let animations = ANIMATIONS.map(|(name, bones, [from, to])| {
        let sampler = json!({"input": 0, "output": accessors.len()});
        accessors.push(json!({"bufferView": 0, "byteOffset": 4 * numbers.len(), "componentType": 5126, "count": 2, "type": "VEC3"}));
        numbers.extend([from, 0.0, 0.0, to, 0.0, 0.0]);
        let channel = |node| json!({"sampler": 0, "target": {"node": node, "path": "translation"}});
        json!({"name": name, "samplers": [sampler], "channels": (0..bones).map(channel).collect::<Vec<_>>()})
    });
    let mut nodes = BONES.map(|name| json!({"name": name, "translation": [1, 0, 0]}));
    (nodes[0]["children"], nodes[1]["children"]) = (json!([1]), json!([2]));
    let bytes: Vec<_> = numbers.iter().flat_map(|number: &f32| number.to_le_bytes()).collect();
    let model = json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": nodes, "animations": animations,
        "accessors": accessors, "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "buffers": [{"uri": "hero.bin", "byteLength": bytes.len()}],
    });
    game.write("hero.gltf", &model.to_string());
    game.write_bytes("hero.bin", bytes);
}

struct Hero {
    game: Game,
    entity: Entity,
}

impl Hero {
    /// A hero whose machine has just started. `<Name>` in its `layers` stands for that clip.
    fn with(layers: &str) -> Self {
        let plugins = (
            KinestatePlugin::default(),
            WorldSerializationPlugin,
            AnimationPlugin,
            GltfPlugin::default(),
        );
        let mut game = Game::with(plugins);
        game.app.finish();
        write_model(&game);
        let layers = layers.replace('<', "timeline: {duration: 1, clip: '").replace('>', "'}");
        let machine = machine(&format!(
            "{{inputs: [{{name: 'w', type: 'number', defaultValue: 1}}], layers: [{layers}]}}"
        ));
        let scene =
            WorldAssetRoot(game.app.world().resource::<AssetServer>().load("hero.gltf#Scene0"));
        let entity = game.start(machine, (scene, MachineTimeScale(0.0)));
        game.until(|game| {
            game.app.world_mut().query::<&AnimationGraphHandle>().iter(game.app.world()).len() == 1
        });
        game.frames(2);
        game.app.world_mut().entity_mut(entity).remove::<MachineTimeScale>();
        Self { game, entity }
    }

    #[track_caller]
    fn assert_after(&mut self, frames: usize, expected: [f32; 3]) {
        self.game.frames(frames);
        let world = self.game.app.world_mut();
        let mut bones = world.query::<(&Name, &Transform)>();
        let x = |bone| {
            bones.iter(world).find(|(name, _)| name.as_str() == bone).unwrap().1.translation.x
        };
        let pose = Vec3::from(BONES.map(x));
        assert!(pose.abs_diff_eq(expected.into(), 0.01), "{pose} is not {expected:?}");
    }
}

const WALK_TO_RUN: &str = "{name: 'Body', crossfade: true, states: {
    walk: {<Walk>, transitions: [
        {event: 'RUN', target: 'run', duration: 0.4}, {event: 'AGAIN', target: 'walk', duration: 0.4},
        {event: 'NOD', target: 'nod', duration: 0.4}
    ]},
    run: {<Run>}, nod: {<Nod>}
}}";

#[test]
fn both_sides_of_a_cross_fade_play_and_a_rollback_shows_the_same_pose() {
    let mut hero = Hero::with(WALK_TO_RUN);
    hero.assert_after(2, [2.0; 3]);
    hero.game.machine(hero.entity).send("RUN");
    hero.assert_after(1, [0.75 * 3.0 + 0.25 * 110.0; 3]);
    let snapshot = hero.game.machine(hero.entity).clone();
    hero.assert_after(1, [0.5 * 4.0 + 0.5 * 120.0; 3]);
    hero.assert_after(4, [160.0; 3]);
    *hero.game.machine(hero.entity) = snapshot;
    hero.assert_after(1, [0.5 * 4.0 + 0.5 * 120.0; 3]);
    assert_warned(&[]);
}

#[test]
fn a_clip_cross_fades_into_itself() {
    let mut hero = Hero::with(WALK_TO_RUN);
    hero.assert_after(4, [4.0; 3]);
    hero.game.machine(hero.entity).send("AGAIN");
    hero.assert_after(2, [0.5 * 6.0 + 0.5 * 2.0; 3]);
}

#[test]
fn a_bone_that_a_clip_lacks_fades_to_rest() {
    let mut hero = Hero::with(WALK_TO_RUN);
    hero.assert_after(4, [4.0; 3]);
    hero.game.machine(hero.entity).send("NOD");
    hero.assert_after(2, [13.0, 3.5, 3.5]);
    hero.assert_after(2, [20.0, 1.0, 1.0]);
}

#[test]
fn a_masked_layer_moves_its_bones_and_their_descendants_by_its_weight() {
    let upper = "{name: 'Upper', crossfade: true, weight: 'w', mask: ['Spine'], states: {
        run: {<Run>, transitions: [{event: 'DROP', target: 'none', duration: 0.2}]}, none: {}
    }}";
    let mut hero = Hero::with(&format!("{WALK_TO_RUN}, {upper}"));
    hero.assert_after(1, [1.0, 110.0, 110.0]);
    hero.game.machine(hero.entity).set("w", 0.5);
    hero.assert_after(1, [2.0, 61.0, 61.0]);
    hero.game.machine(hero.entity).send("DROP");
    hero.assert_after(1, [3.0, 0.75 * 3.0 + 0.25 * 130.0, 0.75 * 3.0 + 0.25 * 130.0]);
    hero.assert_after(1, [4.0; 3]);
}

#[test]
fn an_additive_layer_adds_how_its_clip_has_moved() {
    let recoil = "{name: 'Recoil', crossfade: true, additive: true, weight: 'w / 2', mask: ['Hand'], states: {kick: {<Kick>}}}";
    Hero::with(&format!("{WALK_TO_RUN}, {recoil}")).assert_after(5, [5.0, 5.0, 7.0]);
}

#[test]
fn what_the_model_lacks_is_logged_once() {
    let mut hero = Hero::with(
        "{name: 'Body', crossfade: true, mask: ['Hips', 'Tail'], states: {a: {<Walks>}, b: {<Walks>}}}",
    );
    hero.assert_after(3, [1.0; 3]);
    assert_warned(&["has no animation `Walks`; did you mean `Walk`?", "has no bone `Tail`"]);
}
