//! Games on Bevy that act inside a step, slow it, explain it and save it.

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_kinestate::prelude::*;
use kinestate::Save;

use crate::{formats, ms};

kinestate::machine! {
    Scout {
        inputs { save: bool, view: f32 = 9.0, why: bool, alarm: trigger }
        Watch { on Noise => Listen do report; }
        Listen { on Shout => Run; }
        Run {}
        Hide {}
    }
}

fn app() -> App {
    let mut app = App::new();
    let assets = AssetPlugin { file_path: formats("machine-1").display().to_string(), ..default() };
    app.add_plugins((MinimalPlugins, assets, KinestatePlugin::default()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(ms(10)))
        .add_state_machine::<Scout>();
    app
}

#[test]
fn the_component_hides_no_getter_of_a_typed_machine() {
    let scout = StateMachine::typed(Scout::new());
    assert_eq!((scout.save(), scout.view(), scout.why()), (false, 9.0, false));
}

#[test]
fn an_action_acts_inside_the_step_which_is_explained_and_saved() {
    #[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct Snapshot;
    #[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
    enum Part {
        First,
        Last,
    }

    let mut app = app();
    app.configure_sets(Update, KinestateGameTimeSystems.run_if(|| true))
        .add_snapshot_schedule(Snapshot, Part::First, Part::Last)
        .add_action("report", |InMut(context): InMut<ActionContext<Scout>>| {
            assert!(context.entity() != Entity::PLACEHOLDER && context.cause().is_some());
            context.set("view", 3.0);
            context.fire("alarm");
            context.send(ScoutEvent::Shout);
            context.request(ScoutState::Hide);
            context.restart(ScoutState::Hide);
        });
    let mut scout = StateMachine::typed(Scout::new()).with_why();
    scout.send(ScoutEvent::Noise);
    let scout = app.world_mut().spawn((scout, MachineTimeScale::default())).id();
    app.update();
    let rounds = |app: &App| {
        let calls = app.world().get::<StateMachine<Scout>>(scout).unwrap().explain_step();
        Vec::from_iter(calls.map(|call| call.rounds().len()))
    };
    assert_eq!(rounds(&app), [1, 4, 1]);

    app.world_mut().entity_mut(scout).insert(MachineTimeScale(0.5));
    app.update();
    let save: Save = app.world().get::<StateMachine<Scout>>(scout).unwrap().to_save().unwrap();
    let later = StateMachine::typed(Scout::new()).with_save(save);
    assert_eq!((later.time_in(ScoutState::Hide), later.view()), (Some(ms(5)), 3.0));
    assert!(later.machine_view().unwrap().active_states().eq(["Hide"]));
}

#[test]
fn a_stored_component_opens() {
    let text = std::fs::read_to_string(formats("bevy-scene-1/components.json")).unwrap();
    let [from_file, from_chart]: [StateMachine; 2] = serde_json::from_str(&text).unwrap();
    assert!(from_chart.is_active("open"));
    assert_eq!(<StateMachine as TypePath>::type_path(), "bevy_kinestate::StateMachine");

    let mut app = app();
    let knight = app.world_mut().spawn(from_file).id();
    assert!((0..10_000).any(|_| {
        app.update();
        std::thread::sleep(ms(1));
        app.world().get::<StateMachine>(knight).unwrap().is_active("Body/hurt")
    }));
}
