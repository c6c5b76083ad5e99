//! Machine files as assets.

use bevy_asset::{AssetServer, Handle, LoadState};
use bevy_kinestate::MachineAsset;
use bevy_kinestate::prelude::*;
use bevy_transform::components::Transform;

use crate::support::Game;

const LIFT: &str = "{
    inputs: [{name: 'floor', type: 'number'}, {name: 'bell', type: 'trigger'}],
    states: {
        waiting: {transitions: [{event: 'GO', when: 'floor == 3', target: 'called'}]},
        called: {transitions: [{when: 'bell && floor == 4', target: 'moving'}]},
        moving: {timeline: 'anim/rise.estl'}
    }
}";

fn rise(height: u8) -> String {
    format!(
        "{{duration: 1, tracks: [{{type: 'property', component: 'Transform', channels: [{{property: 'position.y', keyframes: [{{time: 0, value: {height}}}]}}]}}]}}"
    )
}

fn load(game: &Game) -> Handle<MachineAsset> {
    game.write("machines/lift.fsm.json", LIFT);
    game.write("anim/rise.estl", &rise(5));
    server(game).load("machines/lift.fsm.json")
}

fn server(game: &Game) -> &AssetServer {
    game.app.world().resource()
}

fn error(game: &Game, asset: &Handle<MachineAsset>) -> Option<String> {
    if let LoadState::Failed(error) = server(game).load_state(asset) {
        Some(error.to_string())
    } else {
        None
    }
}

#[test]
fn what_is_given_before_the_asset_has_loaded_comes_in_order() {
    let mut game = Game::new();
    let mut lift = StateMachine::new(load(&game));
    (0..5000).for_each(|_| lift.set("floor", 3.0));
    lift.send("GO");
    lift.set("floor", 4.0);
    lift.fire("bell");
    let lift = game.start(lift, Transform::default());
    game.until(|game| game.machine(lift).instance().is_some());
    assert!(game.machine(lift).is_active("moving"));
    assert_eq!(game.get::<Transform>(lift).translation.y, 5.0);
}

#[test]
fn a_running_machine_follows_its_files_and_outlasts_a_broken_one() {
    let mut game = Game::new();
    let asset = load(&game);
    let lift = game.start(StateMachine::new(asset.clone()), Transform::default());
    game.machine(lift).request("moving");
    game.until(|game| game.machine(lift).is_active("moving"));
    game.frames(3);

    game.write("machines/lift.fsm.json", &LIFT.replace("target: 'moving'", "target: 'movng'"));
    server(&game).reload("machines/lift.fsm.json");
    game.until(|game| error(game, &asset).is_some());
    let error = error(&game, &asset).unwrap();
    assert!(
        error.contains("--> machines/lift.fsm.json:5:") && error.contains("did you mean `moving`?"),
        "{error}"
    );

    game.write("machines/lift.fsm.json", &LIFT.replace("waiting: {", "new: {}, waiting: {"));
    game.write("anim/rise.estl", &rise(9));
    server(&game).reload("machines/lift.fsm.json");
    game.until(|game| game.get::<Transform>(lift).translation.y == 9.0);
    let time = game.machine(lift).instance().unwrap().time_in("moving").unwrap();
    assert!(time.is_some_and(|time| time.as_millis() >= 500), "{time:?}");
}

#[test]
fn a_missing_timeline_is_an_error_at_its_line() {
    let mut game = Game::new();
    game.write("lift.fsm.json", LIFT);
    let asset = server(&game).load("lift.fsm.json");
    game.until(|game| error(game, &asset).is_some());
    assert!(error(&game, &asset).unwrap().contains("error[missing-file]"));
}

#[test]
fn a_machine_that_failed_loads_once_its_timeline_is_fixed_or_created() {
    for broken in [Some("{duration: 'long'}"), None] {
        let mut game = Game::new();
        game.write("machines/lift.fsm.json", LIFT);
        if let Some(text) = broken {
            game.write("anim/rise.estl", text);
        }
        let asset = server(&game).load("machines/lift.fsm.json");
        let lift = game.start(StateMachine::new(asset.clone()), Transform::default());
        game.machine(lift).request("moving");
        game.until(|game| error(game, &asset).is_some());
        game.frames(5);

        game.write("anim/rise.estl", &rise(7));
        // This is what Bevy's file watcher calls.
        server(&game).reload("anim/rise.estl");
        game.until(|game| game.get::<Transform>(lift).translation.y == 7.0);
    }
}

#[test]
fn a_reload_leaves_a_field_that_no_state_drives_where_the_game_has_put_it() {
    let mut game = Game::new();
    let lift = game.start(StateMachine::new(load(&game)), Transform::default());
    game.until(|game| game.machine(lift).is_active("waiting"));
    game.app.world_mut().get_mut::<Transform>(lift).unwrap().translation.y = 40.0;
    game.write("machines/lift.fsm.json", &LIFT.replace("waiting: {", "new: {}, waiting: {"));
    server(&game).reload("machines/lift.fsm.json");
    game.until(|game| game.machine(lift).instance().unwrap().is_active("new").is_ok());
    assert_eq!(game.get::<Transform>(lift).translation.y, 40.0);
}

#[test]
fn an_included_file_is_loaded_with_its_machine() {
    let mut game = Game::new();
    game.write("boss.fsm.json", "{states: {fight: {include: 'parts/melee.fsm.json'}}}");
    game.write("parts/melee.fsm.json", "{states: {wind: {timeline: 'rise.estl'}}}");
    game.write("parts/rise.estl", &rise(1));
    let boss =
        game.start(StateMachine::new(server(&game).load("boss.fsm.json")), Transform::default());
    game.until(|game| game.machine(boss).is_active("fight/wind"));
}
