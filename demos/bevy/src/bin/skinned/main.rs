//! A skinned character with a 2D blend, a jump, a masked attack and an additive flinch. The machine on
//! the scene drives its `AnimationPlayer`; the code only reads keys.
//!
//! `skinned MODEL.glb` takes any model in place of the robot, and guesses what its animations are for.
//! Arguments such as `attack=Spin` or `upperBody=Chest` correct a guess.

mod casting;
mod robot;
mod stage;

use std::path::{Path, PathBuf};

use bevy::asset::{AssetPath, UnapprovedPathMode};
use bevy::prelude::*;
use bevy_kinestate::prelude::*;
use kinestate_bevy_examples::palette::{CREAM, DUSK};
use kinestate_bevy_examples::{arrow_keys, controls, default_plugins, label, made_folder};

const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets");
const MACHINE: &str = "skinned.fsm.json";

#[derive(Component)]
struct Readout;

fn main() -> Result<AppExit> {
    let mut arguments = std::env::args().skip(1);
    let (model, chart) = match arguments.next() {
        Some(model) => {
            let model = Path::new(&model)
                .canonicalize()
                .map_err(|error| format!("cannot open {model}: {error}"))?;
            let chart = casting::machine_for(&model, &Path::new(ASSETS).join(MACHINE), arguments)?;
            (model, Some(chart))
        }
        None => {
            std::fs::write(made_folder(ASSETS)?.join("robot.glb"), robot::glb()?)?;
            (PathBuf::from("made/robot.glb"), None)
        }
    };
    let spawn = move |mut commands: Commands, assets: Res<AssetServer>| {
        let scene = GltfAssetLabel::Scene(0).from_asset(AssetPath::from(model.clone()));
        let machine = chart
            .as_ref()
            .map_or_else(|| StateMachine::new(assets.load(MACHINE)), StateMachine::from_chart);
        commands.spawn((machine, WorldAssetRoot(assets.load(scene))));
        commands.spawn((
            Readout,
            label("", 15.0, CREAM),
            Node { margin: UiRect::all(px(12)), ..default() },
        ));
        commands.spawn(controls(
            "Arrows move. Shift runs. Space jumps. X attacks. H hits. Tab slows time.",
        ));
    };
    // The model may lie anywhere.
    let files = AssetPlugin {
        file_path: ASSETS.into(),
        unapproved_path_mode: UnapprovedPathMode::Allow,
        ..default()
    };
    Ok(App::new()
        .add_plugins((
            default_plugins("Kinestate skinned", ASSETS).set(files),
            KinestatePlugin::default(),
        ))
        .insert_resource(ClearColor(DUSK))
        .add_systems(Startup, (spawn, stage::spawn))
        .add_systems(
            Update,
            (steer.before(KinestateSystems), show_clips.after(KinestateSystems), stage::fit),
        )
        .run())
}

fn steer(
    keys: Res<ButtonInput<KeyCode>>,
    mut machine: Single<&mut StateMachine>,
    mut time: ResMut<Time<Virtual>>,
) {
    let velocity = arrow_keys(&keys) * if keys.pressed(KeyCode::ShiftLeft) { 2.5 } else { 1.0 };
    machine.set("vx", velocity.x);
    machine.set("vy", velocity.y);
    for (key, event) in
        [(KeyCode::Space, "JUMP"), (KeyCode::KeyX, "ATTACK"), (KeyCode::KeyH, "HIT")]
    {
        if keys.just_pressed(key) {
            machine.send(event);
        }
    }
    if keys.just_pressed(KeyCode::Tab) {
        let is_slow = time.relative_speed() < 1.0;
        time.set_relative_speed(if is_slow { 1.0 } else { 0.1 });
    }
}

fn show_clips(machine: Single<&StateMachine>, mut text: Single<&mut Text, With<Readout>>) {
    let clips = machine.machine_view().into_iter().flat_map(|view| view.clips());
    let lines =
        clips.map(|clip| format!("{:6} {:.2} {}", clip.layer(), clip.weight(), clip.name()));
    text.0 = lines.collect::<Vec<_>>().join("\n");
}
