//! The game behind the menus. It runs on virtual time, so a pause stops it.

use bevy::prelude::*;
use bevy_kinestate::prelude::*;
use kinestate_bevy_examples::palette::*;
use kinestate_bevy_examples::{Canvas, WINDOW_SIZE};

use crate::flow::{Flow, Pause, Screen};

const RADIUS: f32 = 40.0;
const OUT_OF_SIGHT: f32 = WINDOW_SIZE.y / 2.0 + RADIUS;

#[derive(Component)]
pub struct Bubble {
    speed: f32,
}

/// Fills the screen that has just been entered.
pub fn spawn(mut commands: Commands, assets: Res<AssetServer>, screen: Res<State<Screen>>) {
    let image = assets.add(bubble_image());
    for (index, color) in [TEAL, GOLD, CORAL].into_iter().cycle().take(14).enumerate() {
        // Steps of an irrational size scatter evenly.
        let scatter = |step: f32| (index as f32 * step).fract();
        let place = vec3(
            index as f32 * 55.0 - 358.0,
            (scatter(0.618) * 2.0 - 1.0) * OUT_OF_SIGHT,
            scatter(0.1),
        );
        commands
            .spawn((
                Bubble { speed: 35.0 + 55.0 * scatter(0.755) },
                Sprite { image: image.clone(), color, ..default() },
                Transform::from_translation(place)
                    .with_scale(Vec3::splat(0.55 + 0.45 * scatter(0.414))),
                Pickable::default(),
                DespawnOnExit(screen.get().clone()),
            ))
            .observe(pop);
    }
}

fn bubble_image() -> Image {
    let bounds = Rect::from_center_half_size(Vec2::ZERO, Vec2::splat(RADIUS));
    Canvas::new(bounds.width() as u32, bounds.height() as u32)
        .disc(Vec2::ZERO, RADIUS - 2.0, Color::WHITE.with_alpha(0.3))
        .fill(bounds, Color::WHITE, |point| (point.length() - (RADIUS - 3.0)).abs() - 2.0)
        .line(vec2(-22.0, 13.0), vec2(-13.0, 22.0), 4.0, Color::WHITE)
        .image()
}

pub fn rise(time: Res<Time>, mut bubbles: Query<(&Bubble, &mut Transform)>) {
    for (bubble, mut transform) in &mut bubbles {
        transform.translation.y += bubble.speed * time.delta_secs();
        if transform.translation.y > OUT_OF_SIGHT {
            transform.translation.y = -OUT_OF_SIGHT;
        }
    }
}

fn pop(
    press: On<Pointer<Press>>,
    pause: Option<Res<State<Pause>>>,
    mut bubbles: Query<&mut Transform>,
    mut flow: Single<&mut StateMachine, With<Flow>>,
) -> Result {
    if pause.is_some_and(|pause| *pause == Pause::Off) {
        bubbles.get_mut(press.entity)?.translation.y = -OUT_OF_SIGHT;
        flow.send("POP");
    }
    Ok(())
}
