//! Fixed steps, pausing, and time scales.

use std::time::Duration;

use bevy_app::{FixedUpdate, Last, PreUpdate, Update};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel};
use bevy_kinestate::prelude::*;
use bevy_time::{Fixed, Time, Virtual};

use crate::support::{Game, machine};

const TURRET: &str = "{states: {firing: {transitions: [{actions: ['do shoot']}, {event: 'OFF', target: 'off'}]}, off: {}}}";

#[derive(Resource, Default)]
pub(crate) struct Actions(pub(crate) usize);

/// A game of 100 ms frames that steps its machines every `step` ms, and counts their actions.
pub(crate) fn fixed(step: u64) -> Game {
    let mut game = Game::with(KinestatePlugin::in_schedule(FixedUpdate));
    game.app
        .insert_resource(Time::<Fixed>::from_duration(Duration::from_millis(step)))
        .init_resource::<Actions>();
    game.app.add_observer(|_: On<Acted>, mut actions: ResMut<Actions>| actions.0 += 1);
    game
}

#[test]
fn a_trigger_is_neither_lost_nor_doubled_by_frames_with_no_step_or_two() {
    for step in [50, 300] {
        let mut game = fixed(step);
        let entity = game.start(machine("{inputs: [{name: 'jump', type: 'trigger'}], states: {a: {transitions: [{when: 'jump', actions: ['do hop']}]}}}"), ());
        for _ in 0..5 {
            game.machine(entity).fire("jump");
            game.frames(4);
        }
        assert_eq!(game.app.world().resource::<Actions>().0, 5, "{step}");
    }
}

#[test]
fn real_time_goes_on_while_the_game_is_paused() {
    for mut game in [Game::new(), fixed(100)] {
        let fuse =
            || machine("{states: {lit: {transitions: [{after: 1, target: 'out'}]}, out: {}}}");
        let entities = [game.start(fuse(), ()), game.start(fuse(), RealTime)];
        game.app.world_mut().resource_mut::<Time<Virtual>>().pause();
        game.frames(12);
        assert_eq!(entities.map(|entity| game.machine(entity).is_active("out")), [false, true]);
    }
}

fn counting_actions() -> Game {
    let mut game = Game::new();
    game.app.init_resource::<Actions>();
    game.app.add_observer(|_: On<Acted>, mut actions: ResMut<Actions>| actions.0 += 1);
    game
}

fn actions_in(game: &mut Game, frames: usize) -> usize {
    game.app.insert_resource(Actions(0));
    game.frames(frames);
    game.app.world().resource::<Actions>().0
}

#[test]
fn only_real_time_machines_step_while_virtual_time_stands_still() {
    for pause in [Time::<Virtual>::pause, |time: &mut Time<Virtual>| time.set_relative_speed(0.0)] {
        let mut game = counting_actions();
        let turret = game.start(machine(TURRET), ());
        pause(&mut game.app.world_mut().resource_mut());
        game.machine(turret).send("OFF");
        assert_eq!(actions_in(&mut game, 30), 0);
        game.start(machine(TURRET), RealTime);
        assert_eq!(actions_in(&mut game, 30), 30);
        assert!(game.machine(turret).is_active("firing"));

        game.app.insert_resource(Time::<Virtual>::default());
        game.frames(1);
        assert!(game.machine(turret).is_active("off"));
    }
}

#[test]
fn a_run_condition_can_pause_all_but_the_real_time_machines() {
    let mut game = counting_actions();
    game.start(machine(TURRET), ());
    game.start(machine(TURRET), RealTime);
    assert_eq!(actions_in(&mut game, 5), 10);
    game.app.configure_sets(Update, KinestateGameTimeSystems.run_if(|| false));
    assert_eq!(actions_in(&mut game, 5), 5);
}

#[test]
fn a_time_scale_slows_or_freezes_one_machine() {
    let mut game = counting_actions();
    let scales = [1.0, 0.25, 2.0, 0.0, -1.0, f32::NAN];
    let turrets = scales.map(|scale| game.start(machine(TURRET), MachineTimeScale(scale)));
    let millis = |game: &Game| {
        turrets.map(|turret| {
            let instance = game.get::<StateMachine>(turret).instance().unwrap();
            instance.time_in("firing").unwrap().unwrap().as_millis()
        })
    };
    let before = millis(&game);
    assert_eq!(actions_in(&mut game, 4), 3 * 4);
    let passed: Vec<_> = millis(&game).iter().zip(before).map(|(now, then)| now - then).collect();
    assert_eq!(passed, [400, 100, 800, 0, 0, 0]);

    game.send(turrets[3], "OFF");
    assert!(game.machine(turrets[3]).is_active("off"));
}

kinestate::machine! {
    Blinker { On { after 100ms => Off; } Off { after 100ms => On; } }
}

#[test]
fn no_schedule_is_ambiguous() {
    for mut game in [Game::new(), fixed(100)] {
        game.app.add_state_machine::<Blinker>();
        for label in [PreUpdate.intern(), FixedUpdate.intern(), Update.intern(), Last.intern()] {
            game.app.edit_schedule(label, |schedule| {
                let strict = ScheduleBuildSettings {
                    ambiguity_detection: LogLevel::Error,
                    ..Default::default()
                };
                // A schedule is checked only when it changes.
                schedule.set_build_settings(strict).add_systems((|| {}).ambiguous_with_all());
            });
        }
        game.frames(2);
    }
}
