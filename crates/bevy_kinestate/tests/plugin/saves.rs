//! Spawning a machine from a save, and from a scene.

use bevy_asset::AssetServer;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::reflect::AppTypeRegistry;
use bevy_kinestate::prelude::*;
use bevy_transform::components::Transform;
use bevy_world_serialization::DynamicWorldBuilder;
use bevy_world_serialization::serde::WorldDeserializer;
use serde::de::DeserializeSeed;

use crate::support::{Game, assert_warned, machine};

const CHEST: &str = "{
    inputs: [{name: 'coins', type: 'number'}],
    states: {
        shut: {onEnter: ['do lock'], transitions: [{event: 'OPEN', target: 'open'}]},
        open: {onEnter: ['add coins 5', 'do creak'], properties: {'Transform.position.y': 2}},
        robbed: {properties: {'Transform.position.x': 9}}
    }
}";

kinestate::machine! {
    Torch { Lit { after 200ms => Out; } Out {} }
}

#[derive(Component, Clone)]
struct Open;

/// A game in which no state may be entered.
fn restoring_game() -> Game {
    let mut game = Game::new();
    game.write("chest.fsm.json", CHEST);
    game.app.add_state_machine::<Torch>();
    game.app.add_observer(|entered: On<Entered>| -> () { panic!("entered {}", entered.state) });
    game.app.add_observer(|acted: On<Acted>| -> () { panic!("ran {}", acted.action) });
    game
}

fn from_file(game: &Game) -> StateMachine {
    game.write("chest.fsm.json", CHEST);
    StateMachine::new(game.app.world().resource::<AssetServer>().load("chest.fsm.json"))
}

/// Spawns a chest, and leaves it open for 300 ms.
fn open_chest(game: &mut Game, chest: StateMachine) -> Entity {
    let chest = game.start(chest, Transform::default());
    game.until(|game| game.machine(chest).is_active("shut"));
    game.send(chest, "OPEN");
    game.frames(2);
    chest
}

#[track_caller]
fn assert_goes_on(game: &mut Game, chest: Entity) {
    game.until(|game| game.machine(chest).instance().is_some());
    let instance = game.get::<StateMachine>(chest).instance().unwrap();
    assert_eq!(instance.get("coins"), Ok(5.0));
    assert_eq!(instance.time_in("open").unwrap().unwrap().as_millis(), 400);
    assert_eq!(game.get::<Transform>(chest).translation.y, 2.0);
}

/// Writes `entity` to a scene's text, and reads that into `to`.
fn through_a_scene(from: &Game, entity: Entity, to: &mut Game) -> Entity {
    let registry = from.app.world().resource::<AppTypeRegistry>().read();
    let scene = DynamicWorldBuilder::from_world(from.app.world(), &registry).extract_entity(entity);
    let text = scene.build().serialize(&registry).unwrap();

    let mut server = to.app.world().resource::<AssetServer>().clone();
    let scene = WorldDeserializer { type_registry: &registry, load_from_path: &mut server }
        .deserialize(&mut ron::Deserializer::from_str(&text).unwrap())
        .unwrap();
    let mut spawned = EntityHashMap::default();
    scene.write_to_world(to.app.world_mut(), &mut spawned).unwrap();
    spawned[&entity]
}

#[test]
fn a_machine_goes_on_from_a_save_without_entering_a_state() {
    let mut game = Game::new();
    let chest = open_chest(&mut game, machine(CHEST));
    let save = game.machine(chest).to_save().unwrap();

    let mut game = restoring_game();
    for chest in [from_file(&game), machine(CHEST)] {
        let chest = chest.with_marker("open", Open).with_save(save.clone());
        assert_eq!(chest.to_save(), Some(save.clone()));
        let chest = game.app.world_mut().spawn((chest, Transform::from_xyz(4.0, 0.0, 0.0))).id();
        assert_goes_on(&mut game, chest);
        assert!(game.app.world().entity(chest).contains::<Open>());
        assert_eq!(game.get::<Transform>(chest).translation.x, 4.0);
    }
    assert_warned(&[]);

    _ = machine(&CHEST.replace("coins", "gems")).with_save(save);
    assert_warned(&["`coins`"]);
}

#[test]
fn a_loaded_machine_survives_a_scene() {
    let mut game = Game::new();
    for chest in [from_file(&game), machine(CHEST)] {
        let chest = open_chest(&mut game, chest);
        let mut later = restoring_game();
        let chest = through_a_scene(&game, chest, &mut later);
        assert_goes_on(&mut later, chest);
    }
}

#[test]
fn a_typed_machine_and_its_clock_survive_a_scene() {
    let mut game = Game::new();
    game.app.add_state_machine::<Torch>();
    let torch = (StateMachine::typed(Torch::new()), RealTime, MachineTimeScale(0.5));
    let torch = game.app.world_mut().spawn(torch).id();
    game.frames(3);

    let mut later = restoring_game();
    let torch = through_a_scene(&game, torch, &mut later);
    later.frames(1);
    let time = later.get::<StateMachine<Torch>>(torch).time_in(TorchState::Lit);
    assert_eq!(time.unwrap().as_millis(), 150);
    assert!(later.app.world().entity(torch).contains::<RealTime>());
}

#[test]
fn a_layer_that_is_newer_than_the_save_is_entered_at_the_next_step() {
    let body = "{name: 'Body', states: {idle: {}, run: {}}}";
    let gun = "{name: 'Gun', states: {loaded: {onEnter: ['set ammo 6']}}}";
    let hero =
        |layers| format!("{{inputs: [{{name: 'ammo', type: 'number'}}], layers: [{layers}]}}");
    let mut game = Game::new();
    let old = game.start(machine(&hero(body.to_owned())), ());
    let save = game.machine(old).to_save().unwrap();

    game.app.add_observer(|entered: On<Entered>, mut commands: Commands| {
        assert_eq!(&*entered.state, "Gun/loaded");
        commands.entity(entered.entity).insert(Open);
    });
    let new = game.start(machine(&hero(format!("{body}, {gun}"))).with_save(save).with_why(), ());
    assert_eq!(game.machine(new).instance().unwrap().get("ammo"), Ok(6.0));
    assert!(game.app.world().entity(new).contains::<Open>());
    let caught_up = game.get::<StateMachine>(new).explain_step().next().unwrap();
    assert_eq!(caught_up.rounds()[0].cause, kinestate::why::RoundCause::Start);
    assert_warned(&["`Gun`"]);
}

#[test]
fn a_save_keeps_its_generator_and_one_without_gets_a_seed() {
    use kinestate::{Instance, Save};

    let chart: kinestate::Chart =
        "{inputs: [{name: 'n', type: 'number'}], states: {a: {transitions: [{event: 'ROLL', actions: ['set n random(0, 1)']}]}}}".parse().unwrap();
    let [mut drawing, mut plain] =
        [&chart, &"{states: {a: {}}}".parse().unwrap()].map(Instance::new);
    drawing.seed(9);
    drawing.start(&mut ());
    plain.start(&mut ());
    let mut game = Game::new();
    let mut roll = |machine: StateMachine, save| {
        let entity = game.start(machine.with_save(save), ());
        game.send(entity, "ROLL");
        game.machine(entity).instance().unwrap().get::<f32>("n").unwrap()
    };
    let kept = roll(StateMachine::from_chart(&chart).with_seed(7), Save::of(&drawing));
    drawing.send("ROLL", &mut ()).unwrap();
    assert_eq!(drawing.get("n"), Ok(kept));
    let [one, other] = [(); 2].map(|()| roll(StateMachine::from_chart(&chart), Save::of(&plain)));
    assert_ne!(one, other);
}
