//! A menu flow. One machine decides which screen is up, and Bevy's `States` follow it.

mod bubbles;
mod flow;
mod screens;
mod widgets;

use bevy::prelude::*;
use bevy_kinestate::prelude::*;
use kinestate_bevy_examples::{asset_folder, default_plugins, palette};

use crate::flow::{Pause, Screen};

fn main() -> AppExit {
    App::new()
        .add_plugins((
            default_plugins("Kinestate menu", &asset_folder("assets")),
            KinestatePlugin::default(),
        ))
        .insert_resource(ClearColor(palette::DUSK))
        .init_state::<Screen>()
        .add_sub_state::<Pause>()
        .add_systems(Startup, flow::spawn)
        .add_systems(OnEnter(Screen::Title), (screens::spawn_title, bubbles::spawn))
        .add_systems(OnEnter(Screen::Playing), bubbles::spawn)
        .add_systems(OnEnter(Screen::Results), screens::spawn_results)
        .add_systems(OnEnter(Pause::On), |mut time: ResMut<Time<Virtual>>| time.pause())
        .add_systems(OnExit(Pause::On), |mut time: ResMut<Time<Virtual>>| time.unpause())
        .add_systems(Update, flow::read_keys.before(KinestateSystems))
        .add_systems(Update, (bubbles::rise, screens::show_score.run_if(in_state(Screen::Playing))))
        .add_observer(widgets::forward_click)
        .run()
}
