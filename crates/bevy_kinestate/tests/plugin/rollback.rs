//! A fight under bevy_ggrs, whose SyncTest rolls back and replays on every frame.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{LoadWorld, LoadWorldSystems, LocalInputs, RollbackFrameCount};
use bevy_ggrs::{SaveWorld, SaveWorldSystems};
use bevy_kinestate::MachineAsset;
use bevy_kinestate::prelude::*;

type Config = GgrsConfig<u8>;

const FIGHTER: &str = "{
    inputs: [{name: 'attack', type: 'trigger'}, {name: 'combo', type: 'number'}],
    states: {
        walk: {transitions: [
            {when: 'attack && is_in_reach()', target: 'slash', actions: ['do count']},
            {event: 'HOME', target: 'home', duration: '100ms'}
        ]},
        slash: {timeline: 'slash', properties: {'Glow.level': 1}, transitions: [{exitTime: 1, target: 'walk'}]},
        home: {properties: {'Transform.position.x': 0}, transitions: [{after: '200ms', target: 'walk'}]}
    }
}";
const SLASH: &str = "{duration: 0.5, tracks: [
    {type: 'activation', childPath: 'Hitbox', ranges: [{start: 0.11, end: 0.36}]}
]}";

kinestate::machine! {
    Dummy {
        events { Hit { damage: u8 } }
        Idle { properties { enabled: true } on Hit => Hurt do bleed; }
        Hurt { properties { enabled: true } after 100ms => Gone; }
        Gone { properties { enabled: false } after 100ms => Idle; }
    }
}

#[derive(Component, Clone)]
struct Slashing;

#[derive(Component, Clone)]
struct Hurting;

#[derive(Component)]
struct Hitbox;

/// Driven by the machine, and not rolled back.
#[derive(Component, Reflect, Default)]
#[reflect(Component)]
struct Glow {
    level: f32,
}

/// What the game's systems have seen. It is rolled back, and part of the checksum.
#[derive(Resource, Clone, Debug, Default, Hash, PartialEq)]
struct Tally {
    hitbox_frames: u32,
    slashing_frames: u32,
    hurting_frames: u32,
    glowing_frames: u32,
    damage: u32,
    /// The sparks, in the order in which they burnt out.
    sparks: Vec<i32>,
    /// The bits of each one's random number.
    heats: BTreeSet<u32>,
}

/// Not rolled back.
#[derive(Resource, Default)]
struct Results {
    by_frame: BTreeMap<i32, (Tally, u32)>,
    advances: u32,
    mismatches: u32,
}

#[derive(Resource)]
struct SparkAsset(Handle<MachineAsset>);

/// Has the frame in which the spark was spawned, and its number within that frame.
#[derive(Component, Clone)]
struct Spark(i32);

#[derive(Component, Clone)]
struct Burning;

fn control(
    frame: Res<RollbackFrameCount>,
    inputs: Res<PlayerInputs<Config>>,
    fighter: Single<(&mut StateMachine, &mut Transform), With<Glow>>,
) {
    let (mut machine, mut transform) = fighter.into_inner();
    transform.translation.x += 1.0;
    if inputs[0].0 == 1 {
        machine.fire("attack");
    }
    if frame.0 == 60 {
        machine.send("HOME");
    }
}

type HurtingOrBurning = Or<(With<Hurting>, With<Burning>)>;

/// Runs before the step, so it reads what a rollback has left.
fn observe(
    mut tally: ResMut<Tally>,
    hitboxes: Query<(), With<Hitbox>>,
    slashing: Query<(), With<Slashing>>,
    hurting: Query<(), HurtingOrBurning>,
    glow: Single<&Glow>,
    mut dummies: Query<&mut StateMachine<Dummy>>,
) {
    tally.hitbox_frames += hitboxes.count() as u32;
    tally.slashing_frames += slashing.count() as u32;
    tally.hurting_frames += hurting.count() as u32;
    tally.glowing_frames += u32::from(glow.level > 0.0);
    for mut dummy in dummies.iter_mut().filter(|_| !hitboxes.is_empty()) {
        dummy.send(DummyEvent::Hit { damage: 3 });
    }
}

fn spawn_sparks(mut commands: Commands, frame: Res<RollbackFrameCount>, asset: Res<SparkAsset>) {
    for number in (0..3).filter(|_| frame.0 % 20 == 0) {
        let machine = StateMachine::new(asset.0.clone()).with_marker("lit", Burning);
        commands.spawn((machine, Spark(frame.0 + number), Rollback));
    }
}

fn burn_out(
    InMut(context): InMut<ActionContext>,
    sparks: Query<(&Spark, &StateMachine)>,
    mut tally: ResMut<Tally>,
    mut commands: Commands,
) {
    let (spark, machine) = sparks.get(context.entity()).unwrap();
    tally.sparks.push(spark.0);
    tally.heats.insert(machine.instance().unwrap().get::<f32>("heat").unwrap().to_bits());
    commands.entity(context.entity()).despawn();
}

fn record(
    frame: Res<RollbackFrameCount>,
    tally: Res<Tally>,
    transform: Single<&Transform, With<Glow>>,
    mut results: ResMut<Results>,
) {
    results.by_frame.insert(frame.0, (tally.clone(), transform.translation.x.to_bits()));
    results.advances += 1;
}

fn fight(check_distance: usize, hitbox: impl Bundle) -> App {
    let session = SessionBuilder::<Config>::new()
        .with_num_players(1)
        .unwrap()
        .with_check_distance(check_distance)
        .add_player(PlayerType::Local, 0)
        .unwrap();
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), GgrsPlugin::<Config>::default()))
        .add_plugins(KinestatePlugin::in_schedule(GgrsSchedule))
        .add_state_machine::<Dummy>()
        .add_snapshot_schedule(SaveWorld, SaveWorldSystems::Checksum, SaveWorldSystems::Snapshot)
        .add_snapshot_schedule(
            LoadWorld,
            LoadWorldSystems::EntityResurrect,
            LoadWorldSystems::Mapping,
        )
        .rollback_component_with_clone::<StateMachine>()
        .checksum_component_with_hash::<StateMachine>()
        .rollback_component_with_clone::<StateMachine<Dummy>>()
        .checksum_component_with_hash::<StateMachine<Dummy>>()
        .rollback_component_with_clone::<Transform>()
        .checksum_component::<Transform>(|transform| transform.translation.x.to_bits().into())
        .rollback_component_with_clone::<Spark>()
        .rollback_resource_with_clone::<Tally>()
        .checksum_resource_with_hash::<Tally>()
        .register_type::<Glow>()
        .init_resource::<Tally>()
        .init_resource::<Results>()
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / 60.0)))
        .insert_resource(Session::SyncTest(session.start_synctest_session().unwrap()))
        .add_guard("is_in_reach", |In(entity): In<Entity>, transforms: Query<&Transform>| {
            transforms.get(entity).unwrap().translation.x > 10.0
        })
        .add_action("count", |InMut(context): InMut<ActionContext>| context.set("combo", 1.0))
        .add_action("burn_out", burn_out)
        .add_observer(|acted: On<Acted<Dummy>>, mut tally: ResMut<Tally>| {
            let DummyEvent::Hit { damage } = acted.cause().unwrap();
            tally.damage += u32::from(*damage);
        })
        .add_observer(|_: On<SyncTestMismatch>, mut results: ResMut<Results>| {
            results.mismatches += 1
        })
        .add_systems(ReadInputs, |mut commands: Commands, frame: Res<RollbackFrameCount>| {
            let attack = u8::from([5, 15].contains(&frame.0));
            commands.insert_resource(LocalInputs::<Config>([(0, attack)].into_iter().collect()));
        })
        .add_systems(GgrsSchedule, (control, observe).chain().before(KinestateSystems))
        .add_systems(GgrsSchedule, (spawn_sparks, record).chain().after(KinestateSystems));

    let spark = "{inputs: [{name: 'heat', type: 'number'}], states: {lit: {
        onEnter: ['set heat random(0, 1)'], transitions: [{after: '50ms', actions: ['do burn_out']}]
    }}}";
    let spark = MachineAsset::from(spark.parse::<kinestate::Chart>().unwrap());
    let spark = app.world_mut().resource_mut::<Assets<MachineAsset>>().add(spark);
    app.insert_resource(SparkAsset(spark));

    let chart = kinestate::Loader::new().files(|_| Some(SLASH.into())).parse("fighter", FIGHTER);
    app.world_mut().spawn((
        StateMachine::from_chart(&chart.unwrap()).with_marker("slash", Slashing),
        (Transform::default(), Glow::default(), Rollback),
        children![(Name::new("Hitbox"), Hitbox, hitbox)],
    ));
    let dummy = StateMachine::typed(Dummy::new()).with_marker(DummyState::Hurt, Hurting);
    app.world_mut().spawn((dummy, Rollback));
    app
}

fn play(mut app: App) -> Results {
    for _ in 0..100 {
        app.update();
    }
    app.world_mut().remove_resource().unwrap()
}

#[test]
fn a_fight_that_rolls_back_on_every_frame_is_the_same_as_one_that_never_does() {
    let expected = play(fight(0, ())).by_frame;
    let (tally, _) = &expected[&95];
    // The hitbox is spawned enabled, and is seen once before the first step.
    assert_eq!((tally.hitbox_frames, tally.slashing_frames, tally.damage), (1 + 15, 30, 9));
    assert_eq!(tally.sparks, [20, 21, 22, 40, 41, 42, 60, 61, 62, 80, 81, 82]);
    assert_eq!(tally.heats.len(), tally.sparks.len(), "each has its own seed");

    for distance in [2, 7] {
        for app in [fight(distance, ()), fight(distance, Rollback)] {
            let results = play(app);
            assert_eq!(results.mismatches, 0, "{distance}");
            assert_eq!(results.by_frame, expected, "{distance}");
            assert!(results.advances as usize > 90 * distance);
        }
    }
}

#[test]
fn a_guard_that_reads_something_that_is_not_rolled_back_is_a_mismatch() {
    static ASKED: AtomicU32 = AtomicU32::new(0);
    let mut app = fight(2, ());
    app.add_guard("is_in_reach", |_: In<Entity>| ASKED.fetch_add(1, Ordering::Relaxed) % 2 == 1);
    assert!(play(app).mismatches > 0);
}
