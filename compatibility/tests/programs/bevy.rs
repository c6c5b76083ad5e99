//! Games on Bevy.

use std::hash::{BuildHasher, RandomState};

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::TimeUpdateStrategy;
use bevy_kinestate::kinestate::Pointer;
use bevy_kinestate::prelude::*;
use bevy_kinestate::{Kind, KinestateApp, Label, Loaded, MachineAsset};

use crate::typed::{Knight, KnightEvent, KnightState};
use crate::{formats, knight, ms};

#[derive(Resource, Default)]
struct Diary(Vec<String>);

#[derive(Component, Clone)]
struct Hurting;

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Screen {
    #[default]
    Play,
    Menu,
}

fn app(plugin: KinestatePlugin) -> App {
    let mut app = App::new();
    let assets = AssetPlugin { file_path: formats("machine-1").display().to_string(), ..default() };
    app.add_plugins((MinimalPlugins, assets, StatesPlugin, plugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(ms(10)))
        .init_resource::<Diary>()
        .init_state::<Screen>()
        .add_guard("vulnerable", |In(_): In<Entity>, _: Res<Time>| true);
    app
}

fn keep_diary<K: Kind<State: ToString>>(app: &mut App) {
    macro_rules! note {
        ($event:ident, $line:expr) => {
            app.add_observer(|event: On<$event<K>>, mut diary: ResMut<Diary>| {
                let line: fn(&$event<K>) -> String = $line;
                assert_eq!(event.entity, event.event_target());
                diary.0.push(format!("{} {}", stringify!($event), line(&event)));
            });
        };
    }
    note!(Entered, |entered| entered.state.to_string());
    note!(Exited, |exited| exited.state.to_string());
    note!(Suspended, |suspended| suspended.state.to_string());
    note!(Resumed, |resumed| resumed.state.to_string());
    note!(Acted, |acted| format!("{} {}", acted.action, acted.cause().is_some()));
    note!(Cued, |cued| format!("{} {}", cued.cue().name, cued.state.to_string()));
}

/// Plays two frames after `act`, which is enough for a Bevy state to follow.
fn play<K: Kind>(app: &mut App, entity: Entity, act: impl FnOnce(&mut StateMachine<K>)) {
    act(&mut app.world_mut().get_mut::<StateMachine<K>>(entity).unwrap());
    app.update();
    app.update();
}

#[track_caller]
fn assert_heard_everything(app: &App) {
    let diary = &app.world().resource::<Diary>().0;
    for line in [
        "Cued begin Body/slash",
        "Exited Body/slash",
        "Acted grunt true",
        "Entered Body/hurt",
        "Suspended Flow/play",
        "Resumed Flow/play",
    ] {
        assert!(diary.iter().any(|noted| noted == line), "no `{line}` in {diary:#?}");
    }
}

#[test]
fn a_machine_from_a_file_drives_an_entity() {
    let mut app = app(KinestatePlugin::default());
    keep_diary::<Loaded>(&mut app);
    let file: Handle<MachineAsset> = app.world().resource::<AssetServer>().load("knight.fsm.json");
    let machine = StateMachine::new(file)
        .with_marker("Body/hurt", Hurting)
        .with_state("Flow/menu", Screen::Menu);
    let entity = app.world_mut().spawn((machine, RealTime, Sprite::default())).id();
    let is_loaded = (0..10_000).any(|_| {
        app.update();
        std::thread::sleep(ms(1));
        app.world().get::<StateMachine>(entity).unwrap().instance().is_some()
    });
    assert!(is_loaded);

    play::<Loaded>(&mut app, entity, |knight| {
        knight.set("speed", 1.0);
        knight.fire("attack");
        knight.pointer(Pointer::Enter);
    });
    play::<Loaded>(&mut app, entity, |knight| {
        assert!(knight.is_active("Body/slash") && knight.cause().is_none());
        assert_eq!(knight.instance_mut().unwrap().get("hovered"), Ok(true));
        knight.send("HIT");
        knight.send(String::from("PAUSE"));
    });
    assert!(app.world().get::<Hurting>(entity).is_some());
    assert!(app.world().get::<Sprite>(entity).unwrap().color.alpha() < 1.0);
    assert_eq!(*app.world().resource::<State<Screen>>().get(), Screen::Menu);
    play::<Loaded>(&mut app, entity, |knight| {
        knight.send("BACK");
        knight.request("Face/blank");
        knight.restart("Face/blank");
    });
    assert_heard_everything(&app);
}

#[test]
fn a_typed_machine_drives_an_entity() {
    let mut app = app(KinestatePlugin::in_schedule(PostUpdate));
    app.add_state_machine::<Knight>().configure_sets(PostUpdate, KinestateSystems.run_if(|| true));
    keep_diary::<Knight>(&mut app);
    let machine = StateMachine::typed(Knight::new()).with_marker(KnightState::Hurt, Hurting);
    let entity = app.world_mut().spawn(machine).id();
    app.update();
    play::<Knight>(&mut app, entity, |knight| knight.fire_attack());
    play::<Knight>(&mut app, entity, |knight| {
        assert!(knight.is_active(KnightState::Slash));
        [KnightEvent::Hit, KnightEvent::Pause, KnightEvent::Back]
            .into_iter()
            .for_each(|event| knight.send(event));
    });
    assert!(app.world().get::<Hurting>(entity).is_some());
    assert_heard_everything(&app);
}

#[test]
fn the_component_can_be_rolled_back_and_a_chart_can_be_an_asset() {
    let asset = MachineAsset::from(knight().chart().clone());
    let machine: StateMachine = StateMachine::from_chart(asset.chart());
    let (copy, hasher) = (machine.clone(), RandomState::new());
    assert_eq!(
        (copy.checksum(), hasher.hash_one(&copy)),
        (machine.checksum(), hasher.hash_one(&machine))
    );
    let label = Label::from("Body/move");
    assert!(label == "Body/move" && label.starts_with("Body"));
    // Not added, since that would open a port.
    assert!(KinestateLinkPlugin::default().is_unique());
}
