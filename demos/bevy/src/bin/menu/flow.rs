//! The entity with the flow's machine.

use bevy::prelude::*;
use bevy_kinestate::prelude::*;
use kinestate_bevy_examples::controls;

use crate::{screens, widgets};

#[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Screen {
    /// Until the machine's file has loaded.
    #[default]
    Loading,
    Title,
    Playing,
    Results,
}

/// A sub-state, so that pausing does not leave `Screen::Playing` and despawn its level.
#[derive(SubStates, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[source(Screen = Screen::Playing)]
pub enum Pause {
    #[default]
    Off,
    On,
}

#[derive(Component)]
pub struct Flow;

pub fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let machine = StateMachine::new(assets.load("flow.fsm.json"))
        .with_state("title", Screen::Title)
        .with_state("playing", Screen::Playing)
        .with_state("playing", Pause::Off)
        .with_state("paused", Pause::On)
        .with_state("results", Screen::Results);

    commands.spawn(Camera2d);
    commands.spawn((
        Flow,
        machine,
        // On virtual time, pausing would freeze the machine that has to unpause.
        RealTime,
        widgets::overlay(),
        // The machine animates these by name, so they outlive the screens that they belong to.
        children![screens::hud(), screens::dim(), screens::pause_menu(&assets)],
    ));
    commands.spawn(controls("Click: choose, pop bubbles    Enter: play    Esc: pause, back"));
}

pub fn read_keys(keys: Res<ButtonInput<KeyCode>>, mut flow: Single<&mut StateMachine, With<Flow>>) {
    if keys.just_pressed(KeyCode::Enter) {
        flow.send("PLAY");
    }
    if keys.just_pressed(KeyCode::Escape) {
        flow.send("BACK");
    }
}

pub fn score(flow: &StateMachine) -> f32 {
    flow.instance().and_then(|flow| flow.get::<f32>("score").ok()).unwrap_or_default()
}
