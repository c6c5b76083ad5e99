//! A recording replays, whatever the game and its hooks did.

use std::fs;
use std::time::Duration;

use kinestate::{Chart, Instance, Recorder};
use kinestate_random::{Random, Style};

use crate::support::{play, with_inputs};
use crate::whimsy::{Whimsical, play_at_random};

#[test]
fn random_games_replay_to_the_same_checksum() {
    let mut all = String::new();
    for seed in 0..80 {
        let mut random =
            Random::new(seed, if seed % 4 == 0 { Style::Extreme } else { Style::Ordinary });
        let chart = random.definition().chart();
        let whole = Recorder::new(Instance::new(&chart));
        let mut machine = if seed % 3 == 0 { whole.keep_last(20) } else { whole };
        play_at_random(
            &mut machine,
            &mut random,
            &mut Whimsical(Random::new(seed, Style::Ordinary)),
        );
        let scenario = machine.scenario();
        assert_eq!(
            play(&chart, &scenario, &mut |_, _| {}).instance().checksum(),
            machine.checksum(),
            "seed {seed}"
        );
        all += &scenario;
    }
    for line in [
        "\nhook 2 ",
        "\nhook cue ",
        "\nguard asks true false",
        "\nload {",
        "\nreset\n",
        "\nproperty ",
    ] {
        assert!(all.contains(line), "{line}");
    }
}

fn blinking() -> (Chart, Instance) {
    let chart = with_inputs(
        "states: {a: {transitions: [{after: '100ms', target: 'b'}]}, b: {transitions: [{after: '100ms', target: 'a'}]}}",
    );
    let instance = Instance::new(&chart);
    (chart, instance)
}

fn frames(machine: &mut Recorder<Instance>, count: usize) {
    (0..count).for_each(|_| _ = machine.update(Duration::from_millis(20), &mut ()));
}

#[test]
fn quiet_frames_are_one_line() {
    let mut machine = Recorder::new(blinking().1);
    machine.start(&mut ());
    frames(&mut machine, 5);
    let expected = "expect log enter a\nupdate 20ms x4\nexpect log\nupdate 20ms\nexpect log exit a, enter b\nexpect state b\n";
    assert!(machine.scenario().starts_with(expected), "{}", machine.scenario());
}

#[test]
fn a_bounded_recording_has_just_its_last_frames() {
    let (chart, instance) = blinking();
    let mut machine = Recorder::new(instance).keep_last(12);
    machine.start(&mut ());
    frames(&mut machine, 1003);
    assert_eq!(play(&chart, &machine.scenario(), &mut |_, _| {}).time(), 12 * 20_000);
}

#[test]
fn after_a_reload_the_recording_is_of_the_new_machine() {
    let mut machine = Recorder::new(blinking().1);
    machine.start(&mut ());
    frames(&mut machine, 7);
    let edited = with_inputs("states: {b: {transitions: [{after: '60ms', target: 'c'}]}, c: {}}");
    machine.reload(&edited);
    for count in [0, 2] {
        frames(&mut machine, count);
        assert_eq!(
            play(&edited, &machine.scenario(), &mut |_, _| {}).instance().checksum(),
            machine.checksum()
        );
    }
}

#[test]
fn a_recording_names_its_machine_by_a_relative_path_and_never_replaces_it() {
    const MACHINE: &str = "{states: {a: {}}}";
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("assets/door.fsm.json");
    fs::create_dir(folder.path().join("assets")).unwrap();
    fs::write(&file, MACHINE).unwrap();
    let machine = Recorder::new(Instance::new(&Chart::load(&file).unwrap()));
    for (recording, line) in [
        ("a.scenario", "machine assets/door.fsm.json"),
        ("bugs/new/a.scenario", "machine ../../assets/door.fsm.json"),
        ("bugs/../assets/old/a.scenario", "machine ../door.fsm.json"),
    ] {
        let recording = folder.path().join(recording);
        machine.write(&recording).unwrap();
        assert_eq!(fs::read_to_string(recording).unwrap().lines().next(), Some(line));
    }
    assert!(machine.write(folder.path().join("bugs/../assets/door.fsm.json")).is_err());
    assert_eq!(fs::read_to_string(file).unwrap(), MACHINE);
}
