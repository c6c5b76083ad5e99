//! Snapshots, saves and reloading.

use kinestate::{Chart, Dropped, ErrorKind, Instance, Save, SaveError};

use crate::support::{Log, chart, ms, names, started};

/// An instance that has every part that a save can have.
fn running() -> Instance {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../compatibility/formats/save-1");
    let mut machine = Instance::new(&Chart::load(format!("{folder}/machine.fsm.json")).unwrap());
    let text = std::fs::read_to_string(format!("{folder}/running.json")).unwrap();
    text.parse::<Save>().unwrap().restore(&mut machine);
    machine
}

#[test]
fn every_cut_and_every_changed_byte_is_refused_or_means_the_same() {
    let text = Save::of(&running()).to_string();
    let save: Save = text.parse().unwrap();
    for at in 0..text.len() {
        assert!(matches!(text[..at].parse::<Save>(), Err(SaveError::Unreadable { .. })), "{at}");
        for bit in 0..7 {
            let mut bytes = text.clone().into_bytes();
            bytes[at] ^= 1 << bit;
            let read = String::from_utf8(bytes).unwrap().parse::<Save>();
            assert!(read.is_err() || read.as_ref() == Ok(&save), "{at}");
        }
    }
    assert_eq!(text.replace("2.5", "3.5").parse::<Save>(), Err(SaveError::Damaged));
    assert_eq!(
        r#"{"kinestateSave": 3, "shape": "new"}"#.parse::<Save>(),
        Err(SaveError::Version(3))
    );
}

#[test]
fn a_save_goes_through_serde_in_text_and_binary_formats() {
    let save = Save::of(&running());
    let slot = (7, save);
    assert_eq!(
        serde_json::from_value::<(u8, Save)>(serde_json::to_value(&slot).unwrap()).unwrap(),
        slot
    );
    assert_eq!(
        postcard::from_bytes::<(u8, Save)>(&postcard::to_allocvec(&slot).unwrap()).unwrap(),
        slot
    );
}

#[test]
fn a_snapshot_is_taken_and_restored_with_no_allocation_and_marks_every_value() {
    let mut machine = running();
    let checksum = machine.checksum();
    let (mut snapshot, values) =
        (Instance::new(machine.chart()).snapshot(), machine.changed().count());
    let allocations = allocation_counter::measure(|| {
        machine.snapshot_into(&mut snapshot);
        machine.stop(&mut ());
        assert_ne!(machine.checksum(), snapshot.checksum());
        machine.restore(&snapshot);
        assert_eq!((machine.checksum(), machine.changed().count()), (checksum, values));
    });
    assert_eq!(allocations.count_total, 0);
}

const GAME: &str = "{
    inputs: [{name: 'hp', type: 'number'}, {name: 'lit', type: 'bool'}],
    states: {
        play: {states: {walk: {}, swim: {}}, transitions: [{event: 'P', target: 'pause', push: true, duration: 1}]},
        pause: {properties: {dim: 1}, transitions: [{event: 'P', target: '__pop__'}]}
    }
}";

/// [`GAME`], paused while swimming, after it has been moved to an edit of itself.
fn edited(edits: &[(&str, &str)]) -> (Instance, Vec<Dropped>) {
    let mut machine = started(GAME);
    machine.hold("dim", 0.0).unwrap();
    machine.set("hp", 7.0).unwrap();
    machine.request("play/swim", &mut ()).unwrap();
    machine.update(ms(300), &mut ());
    machine.send("P", &mut ()).unwrap();
    let text = edits.iter().fold(GAME.to_owned(), |text, (old, new)| text.replace(old, new));
    let dropped = machine.reload(&chart(&text));
    (machine, dropped)
}

#[test]
fn added_and_reordered_things_just_work() {
    let (mut machine, dropped) = edited(&[
        ("inputs: [", "inputs: [{name: 'mana', type: 'number', defaultValue: 3}, "),
        ("walk: {}", "fly: {}, walk: {}"),
        ("play: {", "title: {}, play: {"),
    ]);
    assert_eq!((dropped, machine.get("hp"), machine.get("mana")), (vec![], Ok(7.0), Ok(3.0)));
    let mut log = Log::default();
    machine.send("P", &mut log).unwrap();
    assert_eq!(log.take(), ["exit pause", "resume play", "resume play/swim"]);
    assert_eq!(machine.time_in("play/swim"), Ok(Some(ms(300))));
}

#[test]
fn a_region_whose_state_is_gone_starts_at_its_initial_state() {
    let (machine, dropped) = edited(&[(", swim: {}", "")]);
    assert_eq!(
        (names(machine.suspended_states()), dropped),
        (vec!["play", "play/walk"], vec![Dropped::State("play/swim".into())])
    );
    let (machine, dropped) = edited(&[("pause", "menu")]);
    assert_eq!(
        (names(machine.active_states()), machine.suspended_states().count()),
        (vec!["play", "play/walk"], 0)
    );
    assert_eq!(dropped, ["play", "pause", "play/swim"].map(|path| Dropped::State(path.into())));
}

#[test]
fn what_has_no_place_is_reported() {
    let dropped = |old, new| edited(&[(old, new)]).1;
    assert_eq!(
        dropped("'hp', type: 'number'", "'hp', type: 'bool'"),
        [Dropped::Input("hp".into())]
    );
    assert_eq!(dropped("duration: 1", "duration: 2"), [Dropped::Fade("dim".into())]);
    assert_eq!(
        dropped("dim: 1", "blur: 1"),
        [Dropped::Held("dim".into()), Dropped::Fade("dim".into())]
    );
    assert_eq!(
        dropped("push: true,", ""),
        ["play", "play/swim"].map(|path| Dropped::State(path.into()))
    );
}

#[test]
fn an_old_id_reaches_its_own_input_or_none_and_an_old_snapshot_still_restores() {
    let mut machine = started(GAME);
    let (hp, lit) = (machine.chart().number("hp").unwrap(), machine.chart().bool("lit").unwrap());
    machine.set(hp, 5.0).unwrap();
    let snapshot = machine.snapshot();
    machine.reload(&chart("{inputs: [{name: 'mana', type: 'number'}, {name: 'on', type: 'bool'}, {name: 'hp', type: 'number'}]}"));
    machine.set(hp, 9.0).unwrap();
    assert_eq!((machine.get("hp"), machine.get("mana")), (Ok(9.0), Ok(0.0)));
    assert_eq!(machine.set(lit, true).map_err(|error| error.kind()), Err(ErrorKind::UnknownName));
    machine.restore(&snapshot);
    assert_eq!(machine.get(hp), Ok(5.0));
}
