//! Boxes that hit and hurt.

use bevy::prelude::*;
use bevy_kinestate::prelude::*;
use kinestate_bevy_examples::palette::CREAM;

use crate::hero::Hero;
use crate::props::{Dummy, DummyEvent};

/// The size of a box about the entity's origin.
#[derive(Component)]
pub struct Bounds(pub Vec2);

#[derive(Component)]
pub struct Sword;

#[derive(Component)]
pub struct Hazard;

type Placed = (&'static Bounds, &'static GlobalTransform);

fn overlap(a: (&Bounds, &GlobalTransform), b: (&Bounds, &GlobalTransform)) -> bool {
    let [a, b] =
        [a, b].map(|(bounds, place)| Rect::from_center_size(place.translation().xy(), bounds.0));
    !a.intersect(b).is_empty()
}

/// Sends a hit on every frame of contact. The machine ignores those that come while the hero blinks.
pub fn touch_hazards(
    hero: Single<(&mut StateMachine, Placed), With<Hero>>,
    hazards: Query<Placed, With<Hazard>>,
) {
    let (mut machine, hero) = hero.into_inner();
    if hazards.iter().any(|hazard| overlap(hero, hazard)) {
        machine.send("HIT");
    }
}

/// The machine writes `Visibility` only when it changes, so a slash strikes once.
pub fn strike(
    sword: Single<(Ref<Visibility>, Placed), With<Sword>>,
    mut dummies: Query<(&mut StateMachine<Dummy>, &mut Transform, Placed)>,
) {
    let (visibility, sword) = sword.into_inner();
    if !visibility.is_changed() || *visibility == Visibility::Hidden {
        return;
    }
    for (mut machine, mut transform, dummy) in &mut dummies {
        if overlap(sword, dummy) {
            // Mirrored to match the hero, so that it rocks away from the blow.
            transform.scale.x = sword.1.right().x;
            machine.send(DummyEvent::Strike);
        }
    }
}

pub fn outline(added: On<Add, Bounds>, boxes: Query<&Bounds>, mut commands: Commands) -> Result {
    let size = boxes.get(added.entity)?.0;
    for side in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        commands.spawn((
            Sprite::from_color(CREAM.with_alpha(0.2), (size * side.perp().abs()).max(Vec2::ONE)),
            Transform::from_translation((side * size / 2.0).extend(0.5)),
            ChildOf(added.entity),
        ));
    }
    Ok(())
}
