//! A hero who faces eight ways, from a trimmed Aseprite sheet. `ranger.fsm.json` picks every frame;
//! the code only reads keys and moves him.

mod art;

use bevy::prelude::*;
use bevy_kinestate::prelude::*;
use kinestate_bevy_examples::palette::{CREAM, DUSK, SLATE};
use kinestate_bevy_examples::{
    WINDOW_SIZE, arrow_keys, asset_folder, controls, default_plugins, label, made_folder,
};

/// In pixels a second, at a pace of 1.
const WALKING_SPEED: f32 = 130.0;

#[derive(Component)]
struct Readout;

fn main() -> Result<AppExit> {
    let folder = asset_folder("assets");
    art::export(&made_folder(&folder)?)?;
    Ok(App::new()
        .add_plugins((default_plugins("Kinestate top-down", &folder), KinestatePlugin::default()))
        .insert_resource(ClearColor(DUSK))
        .add_systems(Startup, set_up)
        .add_systems(Update, (steer.before(KinestateSystems), show_clip.after(KinestateSystems)))
        .run())
}

fn set_up(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Camera2d);
    commands.spawn((StateMachine::new(assets.load("ranger.fsm.json")), Sprite::default()));
    for tile in (-4..=4).flat_map(|x| (-2..=2).map(move |y| ivec2(x, y))) {
        let floor = Sprite::from_color(SLATE.with_alpha(0.3), Vec2::splat(92.0));
        commands.spawn((floor, Transform::from_translation((tile.as_vec2() * 96.0).extend(-1.0))));
    }
    commands.spawn((
        Readout,
        label("", 16.0, CREAM),
        Node { margin: UiRect::all(px(12)), ..default() },
    ));
    commands.spawn(controls("Arrows or WASD walk. Shift hurries. Space slashes."));
}

fn steer(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    hero: Single<(&mut StateMachine, &mut Transform)>,
) {
    let (mut machine, mut transform) = hero.into_inner();
    if keys.just_pressed(KeyCode::Space) {
        machine.fire("slash");
    }
    let direction = if machine.is_active("slash") { Vec2::ZERO } else { arrow_keys(&keys) };
    let pace = direction.length() * if keys.pressed(KeyCode::ShiftLeft) { 1.8 } else { 1.0 };
    machine.set("pace", pace);
    // Standing still, he goes on facing the way that he walked.
    if direction != Vec2::ZERO {
        machine.set("faceX", direction.x);
        machine.set("faceY", direction.y);
    }
    let moved = transform.translation.xy() + direction * pace * WALKING_SPEED * time.delta_secs();
    let room = WINDOW_SIZE / 2.0 - 50.0;
    transform.translation = moved.clamp(-room, room).extend(0.0);
}

fn show_clip(machine: Single<&StateMachine>, mut text: Single<&mut Text, With<Readout>>) {
    if let Some(clip) = machine.machine_view().and_then(|view| view.clips().next()) {
        text.0 = format!("{} at {} ms", clip.name(), clip.position().as_millis());
    }
}
