//! Where everything stands.

use bevy::prelude::*;
use kinestate_bevy_examples::WINDOW_SIZE;
use kinestate_bevy_examples::palette::*;

use crate::physics::Platform;
use crate::props;

const FLOOR: f32 = -150.0;

pub fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Camera2d);

    let corner = WINDOW_SIZE / 2.0;
    commands.spawn(platform(Rect::new(-corner.x, -corner.y, corner.x, FLOOR)));
    commands.spawn(platform(Rect::new(-90.0, -66.0, 70.0, -50.0)));
    commands.spawn(platform(Rect::new(140.0, 14.0, 320.0, 30.0)));

    commands.spawn(props::dummy(&assets, vec2(-170.0, FLOOR)));
    commands.spawn(props::dummy(&assets, vec2(250.0, 30.0)));
    commands.spawn(props::spikes(&assets, vec2(0.0, FLOOR)));
    commands.spawn(props::saw(&assets, FLOOR));

    let mut scenery = |centre: Vec3, size: Vec2, color: Color| {
        let sprite =
            Sprite { image: assets.load("disc.png"), color, custom_size: Some(size), ..default() };
        commands.spawn((sprite, Transform::from_translation(centre)));
    };
    scenery(vec3(-210.0, 100.0, -3.0), Vec2::splat(64.0), CREAM);
    scenery(vec3(-194.0, 108.0, -2.5), Vec2::splat(56.0), DUSK);
    for star in (0..28).map(|star| star as f32) {
        let place = vec3(
            (star * 0.618).fract() * 780.0 - 390.0,
            (star * star * 0.137).fract() * 190.0 - 10.0,
            -4.0,
        );
        scenery(place, Vec2::splat(2.0 + star % 2.0), MIST.with_alpha(0.5));
    }
    for (x, height, depth) in
        [(-290.0, 300.0, 0.3), (190.0, 360.0, 0.3), (-50.0, 190.0, 0.6), (400.0, 220.0, 0.6)]
    {
        scenery(vec3(x, FLOOR, depth - 2.0), vec2(460.0, height), DUSK.mix(&SLATE, depth));
    }
}

fn platform(rect: Rect) -> impl Bundle {
    (
        Platform(rect),
        Sprite::from_color(NIGHT, rect.size()),
        Transform::from_translation(rect.center().extend(2.0)),
        children![(
            Sprite::from_color(TEAL, vec2(rect.width(), 4.0)),
            Transform::from_xyz(0.0, rect.half_size().y - 2.0, 0.1),
        )],
    )
}
