//! What each screen shows.

use bevy::prelude::*;
use bevy_kinestate::prelude::*;
use kinestate_bevy_examples::label;
use kinestate_bevy_examples::palette::*;

use crate::flow::{self, Flow, Screen};
use crate::widgets::{button, overlay, panel};

#[derive(Component)]
pub struct Score;

pub fn spawn_title(mut commands: Commands, assets: Res<AssetServer>) {
    let contents = children![
        label("Bubbles", 48.0, GOLD),
        label("Pop all you can in time", 16.0, MIST),
        button(&assets, "Play", "PLAY"),
    ];
    commands.spawn((DespawnOnExit(Screen::Title), overlay(), children![(panel(), contents)]));
}

pub fn spawn_results(
    mut commands: Commands,
    assets: Res<AssetServer>,
    flow: Single<&StateMachine, With<Flow>>,
) {
    let contents = children![
        label(&format!("{} popped", flow::score(&flow)), 36.0, GOLD),
        button(&assets, "Again", "PLAY"),
        button(&assets, "Title", "BACK"),
    ];
    commands.spawn((DespawnOnExit(Screen::Results), overlay(), children![(panel(), contents)]));
}

pub fn hud() -> impl Bundle {
    let at = |left, top| Node {
        position_type: PositionType::Absolute,
        left: px(left),
        top: px(top),
        ..default()
    };
    (
        Name::new("Hud"),
        overlay(),
        Visibility::Hidden,
        children![
            (
                Name::new("Clock"),
                Node { width: percent(100), height: px(8), ..at(0, 0) },
                BackgroundColor(GOLD)
            ),
            (Score, label("", 28.0, CREAM), at(18, 20)),
        ],
    )
}

pub fn dim() -> impl Bundle {
    (Name::new("Dim"), overlay(), BackgroundColor(Color::NONE))
}

pub fn pause_menu(assets: &AssetServer) -> impl Bundle + use<> {
    (
        Name::new("Pause"),
        panel(),
        // Out of sight until the machine has loaded.
        UiTransform::from_translation(Val2::px(0, -420)),
        children![
            (Name::new("Heading"), label("Paused", 36.0, GOLD)),
            button(assets, "Resume", "BACK"),
            button(assets, "Restart", "RESTART"),
            button(assets, "Quit", "QUIT"),
        ],
    )
}

pub fn show_score(
    flow: Single<&StateMachine, With<Flow>>,
    mut text: Single<&mut Text, With<Score>>,
) {
    text.set_if_neq(Text(flow::score(&flow).to_string()));
}
