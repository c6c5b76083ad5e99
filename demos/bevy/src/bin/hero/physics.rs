//! Gravity, and platforms that can be jumped through from below.

use bevy::prelude::*;
use kinestate_bevy_examples::WINDOW_SIZE;

const GRAVITY: f32 = 1900.0;

#[derive(Component, Default)]
pub struct Body {
    pub half_size: Vec2,
    pub velocity: Vec2,
    pub grounded: bool,
}

#[derive(Component)]
pub struct Platform(pub Rect);

pub fn move_bodies(
    time: Res<Time>,
    mut bodies: Query<(&mut Body, &mut Transform)>,
    platforms: Query<&Platform>,
) {
    for (mut body, mut transform) in &mut bodies {
        body.velocity.y -= GRAVITY * time.delta_secs();
        let from = transform.translation.xy();
        let mut to = from + body.velocity * time.delta_secs();
        let wall = WINDOW_SIZE.x / 2.0 - body.half_size.x;
        to.x = to.x.clamp(-wall, wall);

        body.grounded = false;
        for Platform(platform) in &platforms {
            let standing = platform.max.y + body.half_size.y;
            let over =
                (to.x - platform.center().x).abs() < platform.half_size().x + body.half_size.x;
            if over && from.y >= standing && to.y <= standing {
                (to.y, body.velocity.y, body.grounded) = (standing, 0.0, true);
            }
        }
        transform.translation = to.extend(transform.translation.z);
    }
}
