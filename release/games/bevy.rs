//! A gate that a player with a key pushes open, in an app with no window.

use std::time::Duration;

use bevy::prelude::*;
use bevy_kinestate::prelude::*;

fn main() -> AppExit {
    App::new()
        .add_plugins((MinimalPlugins, AssetPlugin::default(), KinestatePlugin::default()))
        .add_systems(Startup, spawn)
        .add_systems(Update, leave_when_open.after(KinestateSystems))
        .run()
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let mut gate = StateMachine::new(assets.load("gate.fsm.json"));
    gate.set("keys", 1.0);
    gate.send("PUSH");
    commands.spawn((Transform::default(), gate));
}

fn leave_when_open(gate: Single<&Transform>, time: Res<Time>, mut exit: MessageWriter<AppExit>) {
    assert!(time.elapsed() < Duration::from_secs(60), "the gate never opened");
    if gate.translation.y == 100.0 {
        exit.write(AppExit::Success);
    }
}
