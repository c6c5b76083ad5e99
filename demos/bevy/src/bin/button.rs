//! One machine file animates a sprite and a UI node. The only system is the set-up.

use bevy::prelude::*;
use bevy_kinestate::prelude::*;
use kinestate_bevy_examples::palette::*;
use kinestate_bevy_examples::{Canvas, asset_folder, controls, default_plugins, label};

const SIZE: Vec2 = Vec2::new(220.0, 84.0);
const CORNER: f32 = 20.0;

fn main() -> AppExit {
    App::new()
        .add_plugins((
            default_plugins("Kinestate button", &asset_folder("../../machines")),
            KinestatePlugin::default(),
        ))
        .insert_resource(ClearColor(NIGHT))
        .add_systems(Startup, set_up)
        .run()
}

fn set_up(mut commands: Commands, assets: Res<AssetServer>) {
    let machine = StateMachine::new(assets.load("hover-button.fsm.json"));
    let face = Canvas::new(SIZE.x as u32, SIZE.y as u32)
        .rounded_rect(Vec2::ZERO, SIZE, CORNER, TEAL)
        .image();

    commands.spawn(Camera2d);
    commands.spawn((
        machine.clone(),
        Sprite::from_image(assets.add(face)),
        Transform::from_xyz(-160.0, 0.0, 0.0),
        children![(
            Text2d::new("Sprite"),
            TextFont::from_font_size(30.0),
            TextColor(NIGHT),
            Transform::from_xyz(0.0, 0.0, 0.1)
        )],
    ));
    commands.spawn((
        machine,
        Node {
            left: px(450),
            width: px(SIZE.x),
            height: px(SIZE.y),
            align_self: AlignSelf::Center,
            align_items: AlignItems::Center,
            justify_content: JustifyContent::Center,
            border_radius: BorderRadius::all(px(CORNER)),
            ..default()
        },
        BackgroundColor(GOLD),
        children![label("UI node", 30.0, NIGHT)],
    ));
    commands.spawn(controls("Hover and press. Save hover-button.fsm.json to change both."));
}
