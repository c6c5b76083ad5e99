//! What systems and observers can do with a machine.

use bevy_ecs::prelude::*;
use bevy_kinestate::prelude::*;
use bevy_state::app::{AppExtStates, StatesPlugin};
use bevy_state::prelude::*;
use bevy_transform::components::Transform;

use crate::support::{Game, assert_warned, going_to, machine};

const FLOW: &str = "{states: {
    play: {onEnter: ['do begin'], transitions: [{event: 'PAUSE', when: 'may_pause()', target: 'pause', push: true}]},
    pause: {transitions: [{event: 'PAUSE', target: '__pop__'}]}
}}";

#[derive(Resource, Default)]
struct Heard(Vec<String>);

#[derive(Component, Clone)]
struct Frozen;

#[derive(Component)]
struct Polite;

#[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
enum Screen {
    #[default]
    Boot,
    Play,
    Pause,
}

fn game() -> Game {
    let mut game = Game::new();
    game.app
        .init_resource::<Heard>()
        .add_guard("may_pause", |In(entity): In<Entity>, polite: Query<(), With<Polite>>| {
            polite.contains(entity)
        });
    game
}

fn heard(game: &mut Game) -> Vec<String> {
    std::mem::take(&mut game.app.world_mut().resource_mut::<Heard>().0)
}

#[test]
fn events_come_on_the_entity_in_order_and_guards_are_asked_for_it() {
    let mut game = game();
    let other = game.start(machine(FLOW), ());
    let mut entity = game.app.world_mut().spawn((machine(FLOW), Polite));
    macro_rules! observe {
        ($($event:ident.$field:ident),*) => {$(
            entity.observe(|event: On<$event>, mut heard: ResMut<Heard>| heard.0.push(format!("{} {}", stringify!($event), event.$field)));
        )*};
    }
    observe!(Entered.state, Exited.state, Suspended.state, Resumed.state, Acted.action);
    let entity = entity.id();
    [entity, entity, other].into_iter().for_each(|entity| game.machine(entity).send("PAUSE"));
    game.frames(1);
    assert_eq!(
        heard(&mut game),
        [
            "Entered play",
            "Acted begin",
            "Suspended play",
            "Entered pause",
            "Exited pause",
            "Resumed play"
        ]
    );
    assert!(game.machine(other).is_active("play"));
}

#[test]
fn a_cue_comes_once_with_its_payload() {
    let mut game = game();
    game.app.add_observer(|cued: On<Cued>, mut heard: ResMut<Heard>| {
        heard.0.push(format!("{} {:?}", cued.state, cued.cue().kind))
    });
    let timeline = "{duration: 1, tracks: [{type: 'customEvent', events: [{time: 0.25, name: 'step', payload: {foot: 2}}]}]}";
    let chart = kinestate::Loader::new()
        .files(|_| Some(timeline.into()))
        .parse("m", "{states: {walk: {timeline: 't'}}}")
        .unwrap();
    game.start(StateMachine::from_chart(&chart), ());
    game.frames(9);
    assert!(
        matches!(&heard(&mut game)[..], [cue] if cue.starts_with("walk CustomEvent") && cue.contains("foot"))
    );
}

#[test]
fn markers_and_bevys_states_follow_the_active_state() {
    let mut game = game();
    game.app.add_plugins(StatesPlugin).init_state::<Screen>();
    let flow = machine(FLOW)
        .with_marker("pause", Frozen)
        .with_state("play", Screen::Play)
        .with_state("pause", Screen::Pause);
    let entity = game.start(flow, Polite);
    for (frozen, screen) in [(true, Screen::Pause), (false, Screen::Play), (true, Screen::Pause)] {
        game.send(entity, "PAUSE");
        assert_eq!(game.app.world().entity(entity).contains::<Frozen>(), frozen);
        game.frames(1);
        assert_eq!(*game.app.world().resource::<State<Screen>>(), screen);
    }
    game.app.world_mut().entity_mut(entity).remove::<StateMachine>();
    game.frames(1);
    assert!(!game.app.world().entity(entity).contains::<Frozen>());
}

#[test]
fn a_machine_that_is_replaced_takes_its_markers_with_it() {
    let mut game = game();
    let entity = game.start(machine(FLOW).with_marker("play", Frozen), ());
    assert!(game.app.world().entity(entity).contains::<Frozen>());
    game.app.world_mut().entity_mut(entity).insert(machine(FLOW));
    game.frames(1);
    assert!(!game.app.world().entity(entity).contains::<Frozen>());
}

#[test]
fn mistakes_are_logged_once() {
    let mut game = Game::new();
    let entity = game.start(machine(FLOW).with_marker("paus", Frozen), ());
    for _ in 0..3 {
        game.machine(entity).set("speed", 1.0);
        game.send(entity, "JUMP");
        game.send(entity, "PAUSE");
    }
    assert_warned(&[
        "\"paus\"",
        "no number input `speed`",
        "no event `JUMP`",
        "`may_pause` is false",
    ]);
}

#[test]
fn an_observer_can_despawn_any_machine_in_the_middle_of_a_step() {
    let mut game = game();
    let entities = [(); 3].map(|()| {
        game.start(
            going_to("'Transform.position.x': 1").with_marker("there", Frozen),
            Transform::default(),
        )
    });
    game.app.add_observer(move |_: On<Exited>, mut commands: Commands| {
        entities.iter().for_each(|&entity| commands.entity(entity).try_despawn())
    });
    entities.iter().for_each(|&entity| game.machine(entity).send("GO"));
    game.frames(2);
    assert!(entities.iter().all(|&entity| game.app.world().get_entity(entity).is_err()));
    assert_warned(&[]);
}

#[test]
fn a_clone_rolls_the_machine_its_markers_and_its_values_back() {
    let mut game = game();
    let entity = game.start(
        going_to("'Transform.position.x': 8").with_marker("there", Frozen),
        Transform::default(),
    );
    let mut saved = Vec::new();
    for event in ["GO", "GO"] {
        saved.push((game.get::<StateMachine>(entity).clone(), *game.get::<Transform>(entity)));
        game.send(entity, event);
    }
    let ending =
        |game: &Game| (game.get::<StateMachine>(entity).checksum(), *game.get::<Transform>(entity));
    let first_time = ending(&game);
    assert_ne!(saved[0].0.checksum(), first_time.0);

    game.app.world_mut().entity_mut(entity).insert(saved[0].clone());
    ["GO", "GO"].into_iter().for_each(|event| game.send(entity, event));
    assert_eq!(ending(&game), first_time);
    game.app.world_mut().entity_mut(entity).insert(saved[1].clone());
    game.frames(1);
    assert_eq!(
        (
            game.app.world().entity(entity).contains::<Frozen>(),
            game.get::<Transform>(entity).translation.x
        ),
        (true, 8.0)
    );
}

kinestate::machine! {
    Knight {
        inputs { moving: bool }
        events { Hit { damage: u8 } }
        Idle { when moving => Walk; }
        Walk { properties { Transform.scale: 2 } }
        Hurt {}
        _ { on Hit if is_heavy() => Hurt do bleed; }
    }
}

#[test]
fn a_machine_from_the_macro_keeps_its_types() {
    let mut game = game();
    game.app.add_state_machine::<Knight>().add_state_machine::<Knight>();
    game.app.add_guard(
        "is_heavy",
        |In(entity): In<Entity>, knights: Query<&StateMachine<Knight>>| {
            matches!(knights.get(entity).unwrap().cause(), Some(KnightEvent::Hit { damage: 3.. }))
        },
    );
    game.app.add_observer(|entered: On<Entered<Knight>>, mut heard: ResMut<Heard>| {
        heard.0.push(format!("{:?}", entered.state))
    });
    game.app.add_observer(|acted: On<Acted<Knight>>, mut heard: ResMut<Heard>| {
        heard.0.extend(acted.cause().map(|KnightEvent::Hit { damage }| damage.to_string()))
    });

    let mut knight = StateMachine::typed(Knight::new()).with_marker(KnightState::Hurt, Frozen);
    knight.set_moving(true);
    let entity = game.app.world_mut().spawn((knight, Transform::default())).id();
    for damage in [1, 5] {
        game.app
            .world_mut()
            .get_mut::<StateMachine<Knight>>(entity)
            .unwrap()
            .send(KnightEvent::Hit { damage });
        game.frames(2);
    }
    assert_eq!(heard(&mut game), ["Idle", "Walk", "5", "Hurt"]);
    assert_eq!(
        game.get::<StateMachine<Knight>>(entity).time_in(KnightState::Hurt).unwrap().as_millis(),
        200
    );
    assert_eq!(
        (
            game.get::<Transform>(entity).scale.x,
            game.app.world().entity(entity).contains::<Frozen>()
        ),
        (2.0, true)
    );
}

#[derive(SubStates, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[source(Screen = Screen::Play)]
enum Pause {
    #[default]
    Off,
    On,
}

#[test]
fn a_pushed_state_with_a_sub_state_keeps_the_level_beneath_it() {
    let with_levels = || {
        let mut game = game();
        game.app.add_plugins(StatesPlugin).init_state::<Screen>().add_sub_state::<Pause>();
        game.app.add_systems(OnEnter(Screen::Play), |mut commands: Commands| {
            commands.spawn((Frozen, DespawnOnExit(Screen::Play)));
        });
        game
    };
    let flow = machine(FLOW)
        .with_state("play", Screen::Play)
        .with_state("play", Pause::Off)
        .with_state("pause", Pause::On);
    let level_and_pause = |game: &mut Game| {
        game.frames(1);
        let world = game.app.world_mut();
        let level = world.query_filtered::<Entity, With<Frozen>>().single(world).unwrap();
        (level, world.resource::<State<Pause>>().get().clone())
    };

    let mut game = with_levels();
    let entity = game.start(flow.clone(), Polite);
    let (level, _) = level_and_pause(&mut game);
    for pause in [Pause::On, Pause::Off, Pause::On] {
        game.send(entity, "PAUSE");
        assert_eq!(level_and_pause(&mut game), (level, pause));
    }

    let mut later = with_levels();
    later.start(flow.with_save(game.machine(entity).to_save().unwrap()), Polite);
    assert_eq!(level_and_pause(&mut later).1, Pause::On);
}

#[test]
fn why_explains_each_call_of_the_last_step_whether_or_not_it_needed_the_world() {
    let door = "{states: {
        shut: {transitions: [{after: '1s', target: 'open'}, {event: 'PUSH', when: 'free()', target: 'open'}]},
        open: {}
    }}";
    let mut game = game();
    game.app.add_guard("free", |_: In<Entity>| false);
    let [plain, explained] = [machine(door), machine(door).with_why()].map(|it| game.start(it, ()));
    let reasons = |game: &Game, entity| -> Vec<_> {
        let rounds = game.get::<StateMachine>(entity).explain_step().flat_map(|call| call.rounds());
        rounds.flat_map(|round| round.transitions).map(|it| it.reason).collect()
    };

    game.frames(1);
    assert_eq!(reasons(&game, explained), ["after 1s: 900ms to go"]);
    game.send(explained, "PUSH");
    assert_eq!(reasons(&game, explained), ["free(): free() is false", "after 1s: 800ms to go"]);
    assert_eq!(reasons(&game, plain), [""; 0]);

    game.app.world_mut().entity_mut(explained).insert(MachineTimeScale(0.0));
    game.frames(1);
    assert_eq!(reasons(&game, explained), [""; 0]);
}

#[test]
fn a_refused_write_that_waits_does_not_replace_a_good_one() {
    let mut walker = machine("{inputs: [{name: 'speed', type: 'number'}], states: {a: {}}}");
    walker.request("a");
    walker.set("speed", 2.0);
    walker.set("speed", f32::NAN);
    walker.set("speed", true);
    let mut game = game();
    let walker = game.start(walker, ());
    assert_eq!(game.machine(walker).instance().unwrap().get("speed"), Ok(2.0));
    assert_warned(&["finite", "no bool input"]);
}
