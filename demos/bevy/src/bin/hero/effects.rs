//! Puffs of dust.

use std::f32::consts::PI;

use bevy::prelude::*;
use kinestate_bevy_examples::palette::MIST;

const SECONDS_TO_VANISH: f32 = 0.4;

#[derive(Event)]
pub struct Dust {
    pub at: Vec2,
    pub puffs: u8,
    pub speed: f32,
}

#[derive(Component)]
pub struct Puff {
    velocity: Vec2,
}

pub fn raise_dust(dust: On<Dust>, assets: Res<AssetServer>, mut commands: Commands) {
    for puff in 0..dust.puffs {
        let angle = PI * (f32::from(puff) + 0.5) / f32::from(dust.puffs);
        commands.spawn((
            Puff { velocity: Vec2::from_angle(angle) * dust.speed },
            Sprite {
                image: assets.load("disc.png"),
                color: MIST,
                custom_size: Some(Vec2::splat(12.0)),
                ..default()
            },
            Transform::from_translation(dust.at.extend(4.0)),
        ));
    }
}

pub fn drift(
    time: Res<Time>,
    mut puffs: Query<(Entity, &Puff, &mut Transform)>,
    mut commands: Commands,
) {
    for (entity, puff, mut transform) in &mut puffs {
        transform.translation += puff.velocity.extend(0.0) * time.delta_secs();
        transform.scale -= time.delta_secs() / SECONDS_TO_VANISH;
        if transform.scale.x <= 0.0 {
            commands.entity(entity).despawn();
        }
    }
}
