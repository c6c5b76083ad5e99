//! What the game tells the hero's machine, and what it does when the machine answers.

use bevy::prelude::*;
use bevy_kinestate::prelude::*;
use kinestate_bevy_examples::palette::GOLD;

use crate::combat::{Bounds, Sword};
use crate::effects::Dust;
use crate::physics::Body;

const START: Vec3 = Vec3::new(-330.0, -60.0, 5.0);
const SIZE: Vec2 = Vec2::new(26.0, 60.0);
const REACH: Vec2 = Vec2::new(58.0, 64.0);
const RUN_SPEED: f32 = 250.0;
const JUMP_SPEED: f32 = 690.0;
const KNOCKBACK: Vec2 = Vec2::new(-220.0, 330.0);

#[derive(Component)]
pub struct Hero;

/// On the hero in the states that obey the arrow keys.
#[derive(Component, Clone)]
pub struct Steerable;

pub fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let machine = StateMachine::new(assets.load("platformer-hero.fsm.json"))
        .with_marker("Body/ground", Steerable)
        .with_marker("Body/air", Steerable);
    commands
        .spawn((
            Hero,
            machine,
            // The machine supplies the image and the tint.
            Sprite::default(),
            Transform::from_translation(START),
            Body { half_size: SIZE / 2.0, ..default() },
            Bounds(SIZE),
            // The slashes' timelines find this child by its name, and show it while the sword can hit.
            children![(
                Name::new("Hitbox"),
                Sword,
                Bounds(REACH),
                Sprite::from_color(GOLD.with_alpha(0.18), REACH),
                Transform::from_xyz(42.0, 4.0, 1.0),
                Visibility::Hidden,
            )],
        ))
        .observe(act)
        .observe(follow_cue)
        .observe(recoil)
        .observe(return_to_start);
}

fn direction(keys: &ButtonInput<KeyCode>) -> f32 {
    f32::from(keys.any_pressed([KeyCode::ArrowRight, KeyCode::KeyD]))
        - f32::from(keys.any_pressed([KeyCode::ArrowLeft, KeyCode::KeyA]))
}

pub fn steer(
    keys: Res<ButtonInput<KeyCode>>,
    hero: Single<(&mut Body, &mut Transform), With<Steerable>>,
) {
    let (mut body, mut transform) = hero.into_inner();
    let direction = direction(&keys);
    body.velocity.x = direction * RUN_SPEED;
    if direction != 0.0 {
        // Unlike `flip_x`, this turns the hitbox too.
        transform.scale.x = direction;
    }
}

pub fn skid(time: Res<Time>, mut body: Single<&mut Body, Without<Steerable>>) {
    if body.grounded {
        body.velocity.x.smooth_nudge(&0.0, 18.0, time.delta_secs());
    }
}

/// Reports everything, whatever the state. The machine knows what counts.
pub fn report(
    keys: Res<ButtonInput<KeyCode>>,
    hero: Single<(&mut StateMachine, &Body), With<Hero>>,
) {
    let (mut machine, body) = hero.into_inner();
    machine.set("move", direction(&keys));
    machine.set("vy", body.velocity.y);
    machine.set("grounded", body.grounded);
    if keys.just_pressed(KeyCode::Space) {
        machine.fire("jump");
    }
    if keys.just_pressed(KeyCode::KeyX) {
        machine.fire("attack");
    }
    // Asked on every frame, and refused until the hero has been dead for long enough.
    if machine.is_active("Body/dead") {
        machine.send("RESPAWN");
    }
}

fn feet(transform: &Transform) -> Vec2 {
    transform.translation.xy() - Vec2::Y * SIZE.y / 2.0
}

fn act(
    acted: On<Acted>,
    hero: Single<(&mut Body, &Transform), With<Hero>>,
    mut commands: Commands,
) {
    let (mut body, transform) = hero.into_inner();
    match &*acted.action {
        "launch" => body.velocity.y = JUMP_SPEED,
        "land" => commands.trigger(Dust { at: feet(transform), puffs: 5, speed: 70.0 }),
        "game_over" => {
            commands.trigger(Dust { at: transform.translation.xy(), puffs: 14, speed: 200.0 })
        }
        _ => {}
    }
}

fn follow_cue(cued: On<Cued>, hero: Single<&Transform, With<Hero>>, mut commands: Commands) {
    match cued.cue().name {
        "step" => commands.trigger(Dust { at: feet(&hero), puffs: 1, speed: 30.0 }),
        "quake" => commands.trigger(Dust {
            at: feet(&hero) + Vec2::X * hero.scale.x * REACH.x,
            puffs: 9,
            speed: 160.0,
        }),
        _ => {}
    }
}

fn recoil(entered: On<Entered>, hero: Single<(&mut Body, &Transform), With<Hero>>) {
    let (mut body, transform) = hero.into_inner();
    if entered.state == "Body/hurt" {
        body.velocity = KNOCKBACK * transform.scale.xy();
    }
}

fn return_to_start(exited: On<Exited>, mut hero: Single<&mut Transform, With<Hero>>) {
    if exited.state == "Body/dead" {
        **hero = Transform::from_translation(START);
    }
}
