//! The keyboard as a stick.

use bevy::prelude::*;

/// The direction of the arrow keys or WASD, with a length of 1 or 0.
pub fn arrow_keys(keys: &ButtonInput<KeyCode>) -> Vec2 {
    use KeyCode::*;

    let held = |codes: [KeyCode; 2]| f32::from(keys.any_pressed(codes));
    let x = held([ArrowRight, KeyD]) - held([ArrowLeft, KeyA]);
    let y = held([ArrowUp, KeyW]) - held([ArrowDown, KeyS]);
    vec2(x, y).normalize_or_zero()
}
