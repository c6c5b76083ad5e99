//! Hearts and active states, read from the hero's machine.

use bevy::prelude::*;
use bevy_kinestate::prelude::*;
use kinestate_bevy_examples::palette::*;
use kinestate_bevy_examples::{controls, label};

use crate::hero::Hero;

/// Full while the hero has at least this much health.
#[derive(Component)]
pub struct Heart(f32);

#[derive(Component)]
pub struct Caption;

pub fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let heart = |health| (Heart(health), ImageNode::new(assets.load("heart.png")));
    commands.spawn((
        Node {
            left: px(18),
            top: px(14),
            height: px(26),
            column_gap: px(6),
            align_items: AlignItems::Center,
            ..default()
        },
        children![
            heart(1.0),
            heart(2.0),
            heart(3.0),
            (Caption, label("", 16.0, CREAM), Node { margin: UiRect::left(px(14)), ..default() }),
        ],
    ));
    commands.spawn(controls("Arrows: run    Space: jump    X: slash, three times for a combo"));
}

pub fn show_health(
    hero: Single<&StateMachine, With<Hero>>,
    mut hearts: Query<(&Heart, &mut ImageNode)>,
) {
    let health = hero.instance().and_then(|hero| hero.get::<f32>("hp").ok()).unwrap_or_default();
    for (heart, mut image) in &mut hearts {
        image.color = if health >= heart.0 { CORAL } else { SLATE };
    }
}

pub fn show_states(
    hero: Single<&StateMachine, With<Hero>>,
    mut caption: Single<&mut Text, With<Caption>>,
) {
    let Some(hero) = hero.instance() else { return };
    let innermost = |layer| {
        hero.active_states().map(|state| state.name()).filter(|path| path.starts_with(layer)).last()
    };
    caption.set_if_neq(Text(
        ["Body/", "Guard/"].map(|layer| innermost(layer).unwrap_or_default()).join("   "),
    ));
}
