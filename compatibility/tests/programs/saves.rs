//! Snapshots, saves, hot reload and recordings.

use std::fs;

use kinestate::{
    AnyMachine, Chart, Dropped, Instance, Outcome, Recorder, Save, SaveError, Snapshot, Value,
};

use crate::typed::{Knight, KnightEvent, KnightState, Squire};
use crate::{formats, knight, ms, names};

fn fixture(name: &str) -> (Instance, String) {
    let chart = Chart::load(formats("save-1/machine.fsm.json")).unwrap();
    (Instance::new(&chart), fs::read_to_string(formats(&format!("save-1/{name}.json"))).unwrap())
}

#[test]
fn a_running_save_of_version_1_opens_whole() {
    let (mut machine, text) = fixture("running");
    assert_eq!(text.parse::<Save>().unwrap().restore(&mut machine), []);
    assert_eq!(machine.checksum(), 3_956_959_489_739_681_844);
    assert_eq!(names(machine.suspended_states()), ["play", "menu", "menu/audio"]);
    assert_eq!(
        (machine.get("speed"), machine.get("armed"), machine.get("tap")),
        (Ok(2.5), Ok(true), Ok(true))
    );
    assert_eq!(machine.value("Dim.alpha"), Ok(Some(Value::Number(0.25))));
    assert_eq!(machine.value("Menu.title"), Ok(Some(Value::Text("Held"))));
    machine.update(ms(800), &mut ());
    assert_eq!(machine.get("jump"), Ok(true));
    machine.update(ms(1), &mut ());
    assert_eq!(machine.get("jump"), Ok(false));
    (0..2).for_each(|_| _ = machine.send("BACK", &mut ()));
    assert_eq!(
        (machine.time_in("play"), machine.value("Leg.angle")),
        (Ok(Some(ms(250))), Ok(Some(Value::Number(25.0))))
    );
    machine.send("MENU", &mut ()).unwrap();
    assert_eq!(names(machine.active_states()), ["menu", "menu/audio"]);
}

#[test]
fn a_stopped_save_of_version_1_opens_whole() {
    let (mut machine, text) = fixture("stopped");
    assert_eq!(text.parse::<Save>().unwrap().restore(&mut machine), []);
    assert_eq!(
        (machine.is_running(), machine.value("Dim.alpha")),
        (false, Ok(Some(Value::Number(0.25))))
    );
}

#[test]
fn a_snapshot_rolls_back() {
    let mut knight = knight();
    let mut snapshot: Snapshot = knight.snapshot();
    knight.update(ms(16), &mut ());
    knight.snapshot_into(&mut snapshot);
    knight.update(ms(16), &mut ());
    assert_ne!(knight.checksum(), snapshot.checksum());
    knight.restore(&snapshot.clone());
    assert_eq!(knight.checksum(), snapshot.checksum());
}

#[test]
fn a_save_goes_through_text_and_serde_and_between_kinds_of_machine() {
    fn save(machine: &impl AnyMachine) -> Save {
        Save::of(machine)
    }
    let mut loaded = knight();
    loaded.send("PAUSE", &mut ()).unwrap();
    let saved = save(&loaded);
    assert_eq!(saved.to_string().parse().as_ref(), Ok(&saved));
    assert_eq!(
        serde_json::from_value::<Save>(serde_json::to_value(&saved).unwrap()).unwrap(),
        saved
    );

    let mut typed = Knight::new();
    assert_eq!(saved.clone().restore(&mut typed), []);
    assert!(typed.is_active(KnightState::Menu));
}

#[test]
fn a_refused_save_says_why() {
    let why = |text: &str| match text.parse::<Save>().unwrap_err() {
        SaveError::Unreadable { line, column, cause, .. } => format!("{line}:{column} {cause}"),
        SaveError::Version(version) => format!("version {version}"),
        SaveError::Damaged => "damaged".into(),
        SaveError::Impossible(cause) => cause,
        other => Box::<dyn std::error::Error + Send + Sync>::from(other).to_string(),
    };
    assert!(why("\n{").starts_with("2:1 "));
    assert_eq!(why(r#"{"kinestateSave": 1000000}"#), "version 1000000");
    let later = serde_json::from_str::<Save>(r#"{"kinestateSave": 1000000, "new": 1}"#);
    assert!(later.unwrap_err().to_string().contains("1000000"));
    assert_eq!(why(&fixture("running").1.replace("2.5", "3.5")), "damaged");
}

#[test]
fn a_reload_lists_what_it_drops() {
    let (mut machine, text) = fixture("running");
    text.parse::<Save>().unwrap().restore(&mut machine);
    let dropped = machine.reload(&"{states: {title: {}}}".parse().unwrap());
    let lost = |wanted: &str| {
        dropped.iter().any(|dropped| match dropped {
            Dropped::State(name)
            | Dropped::History(name)
            | Dropped::Input(name)
            | Dropped::Held(name)
            | Dropped::Fade(name) => name == wanted && dropped.to_string().contains(wanted),
            _ => false,
        })
    };
    assert!(lost("confirm") && lost("speed") && lost("Menu.title"), "{dropped:?}");
}

#[test]
fn a_recorder_has_the_calls_of_a_loaded_machine() {
    let folder = tempfile::tempdir().unwrap();
    let [early, late] = ["early.scenario", "late.scenario"].map(|name| folder.path().join(name));
    let mut recorder =
        Recorder::new(Instance::new(knight().chart())).keep_last(100).write_on_drop(&late);
    recorder.start(&mut ());
    recorder.set("speed", 1.0).unwrap();
    recorder.update(ms(16), &mut ());
    assert_eq!(recorder.send("PAUSE", &mut ()).unwrap().outcome, Outcome::Taken);
    recorder.request("Body/hurt", &mut ()).unwrap();
    recorder.restart("Body/hurt", &mut ()).unwrap();
    assert_eq!(recorder.is_active("Body/hurt"), Ok(true));
    recorder.write(&early).unwrap();
    assert!(recorder.scenario().contains("send PAUSE"));
    recorder.stop(&mut ());
    drop(recorder);
    let stops = [early, late].map(|path| fs::read_to_string(path).unwrap().contains("\nstop"));
    assert_eq!(stops, [false, true]);
}

#[test]
fn a_recorder_has_the_calls_of_a_typed_machine() {
    let mut recorder = Recorder::off(Knight::new());
    recorder.start(&mut Squire);
    let before = recorder.clone();
    recorder.set_speed(1.0).unwrap();
    recorder.update(ms(16), &mut Squire);
    recorder.send(KnightEvent::Pause, &mut Squire);
    recorder.request(KnightState::Hurt, &mut Squire);
    assert_eq!(recorder.restart(KnightState::Hurt, &mut Squire).outcome, Outcome::Taken);
    assert_ne!(recorder, before);
    // Only named, since a call would open a port.
    let _share = |recorder: Recorder<Knight>| -> Recorder<Knight> { recorder.share("knight") };
}
