//! What an editor plays is what the game did.

use std::time::Duration;

use allocation_counter::measure;
use kinestate::link::Server;
use kinestate::{Chart, Instance, Loader, Recorder};
use kinestate_random::{Random, Style};
use kinestate_scenario::attach::Scanner;

use super::{Editor, FRAME, blinker, heavy_frame, server, until};
use crate::support::{project, with_inputs};
use crate::whimsy::{Whimsical, play_at_random};

#[test]
fn random_games_are_followed_to_the_same_checksum() {
    let (server, mut all) = (server(), String::new());
    let mut editor = Editor::of(&server);
    for seed in 0..24 {
        let mut random =
            Random::new(seed, if seed % 4 == 0 { Style::Extreme } else { Style::Ordinary });
        let (chart, name) = (random.definition().chart(), seed.to_string());
        let mut machine = Recorder::new(Instance::new(&chart)).share_on(&server, &name);
        editor.attach(&name, || machine.stop(&mut ()));
        let host = &mut Whimsical(Random::new(seed, Style::Ordinary));
        play_at_random(&mut machine, &mut random, host);
        machine.update(FRAME, host);
        let (checksum, recording) = (machine.checksum(), machine.scenario());
        drop(machine);

        assert_eq!(editor.why_gone(), "the game no longer has this machine");
        assert_eq!(editor.session.as_ref().unwrap().instance().checksum(), checksum, "seed {seed}");
        let hooks = |lines: &str| lines.lines().filter(|line| line.starts_with("hook ")).count();
        assert!(editor.lines.starts_with("load ") && hooks(&editor.lines) >= hooks(&recording));
        all += &editor.lines;
    }
    for line in ["hook 2 ", "hook cue ", "guard asks true false", "load {", "reset\n", "property "]
    {
        assert!(all.contains(&format!("\n{line}")), "{line}");
    }
    assert!(!all.contains("\nexpect "));
}

#[test]
fn timelines_come_from_the_game_and_not_from_files() {
    let folder = project("machines");
    let chart = Loader::new()
        .files(|path| std::fs::read(folder.join(path.strip_prefix("nowhere").ok()?)).ok())
        .load("nowhere/gait.fsm.json")
        .unwrap();
    let server = server();
    let mut gait = Recorder::off(Instance::new(&chart)).share_on(&server, "gait");
    gait.start(&mut ());
    let mut editor = Editor::of(&server);
    editor.attach("gait", || _ = gait.update(FRAME, &mut ()));
    gait.set("speed", 2.5).unwrap();
    (0..7).for_each(|_| _ = gait.update(FRAME, &mut ()));
    editor.catches_up_with(&*gait);

    let (shown, angle) =
        (editor.session.as_ref().unwrap().instance(), "Leg/Transform.rotation.angle");
    assert_eq!(shown.value(angle).unwrap().unwrap(), gait.value(angle).unwrap().unwrap());
    assert_eq!((editor.loads(), &editor.texts[..]), (1, &[chart.to_json()][..]));
}

kinestate::include_machine!(Sword = "../../machines/sword.fsm.json");

#[test]
fn an_included_machine_brings_its_timelines() {
    let server = server();
    let mut sword = Recorder::off(Sword::new()).share_on(&server, "sword");
    sword.start(&mut ());
    let mut editor = Editor::of(&server);
    editor.attach("sword", || _ = sword.update(FRAME, &mut ()));
    sword.fire_attack();
    (0..14).for_each(|_| _ = sword.update(FRAME, &mut ()));
    editor.catches_up_with(&*sword);
    let hitbox = editor.session.as_ref().unwrap().instance().value("Hitbox/enabled");
    assert_eq!((hitbox, editor.loads()), (Ok(Some(true.into())), 1));
}

kinestate::machine! {
    Door {
        events { Knock { times: u8 } }
        Shut { on Knock { times } if is_polite(times) => Ajar; }
        Ajar {}
        Open {}
    }
}

struct Butler;

impl DoorHost for Butler {
    fn is_polite(&mut self, times: &u8, _: &DoorContext<'_>) -> bool {
        *times == 2
    }

    fn enter(&mut self, state: DoorState, door: &mut DoorContext<'_>) {
        if state == DoorState::Ajar {
            _ = door.request(DoorState::Open);
        }
    }
}

#[test]
fn a_macro_machine_is_followed_through_guards_hooks_and_a_rollback_to_a_clone() {
    let server = server();
    let mut door = Recorder::off(Door::new()).share_on(&server, "door");
    door.start(&mut Butler);
    let mut editor = Editor::of(&server);
    editor.attach("door", || _ = door.update(FRAME, &mut Butler));
    let earlier = door.clone();
    door.send(DoorEvent::Knock { times: 9 }, &mut Butler);
    door.send(DoorEvent::Knock { times: 2 }, &mut Butler);
    editor.catches_up_with(&*door);
    let knocks = "guard is_polite false\nsend Knock\n\
        guard is_polite true\nhook enter Ajar request Open\nsend Knock\n";
    assert!(editor.lines.ends_with(knocks), "{}", editor.lines);

    door = earlier;
    door.update(FRAME, &mut Butler);
    editor.catches_up_with(&*door);
    assert_eq!(
        (editor.session.as_ref().unwrap().innermost_states(), editor.loads()),
        (vec!["Shut"], 2)
    );
}

#[test]
fn a_reload_sends_the_new_chart_and_a_save() {
    let server = server();
    let (mut machine, mut editor) = (blinker(&server, "it"), Editor::of(&server));
    editor.attach("it", || _ = machine.update(FRAME, &mut ()));
    let edited = with_inputs("states: {fresh: {}, on: {states: {c: {}}}}");
    machine.reload(&edited);
    machine.update(FRAME, &mut ());
    editor.catches_up_with(&*machine);
    assert_eq!(editor.texts[1..], [edited.to_json()]);
    assert_eq!(editor.session.unwrap().innermost_states(), ["on/c"]);
}

#[test]
fn two_editors_join_at_different_times_and_one_moves_on() {
    let server = server();
    let (mut first, mut second) = (blinker(&server, "first"), blinker(&server, "second"));
    second.set("x", 2.0).unwrap();
    let mut editors = [Editor::of(&server), Editor::of(&server)];
    for editor in &mut editors {
        editor.attach("first", || _ = first.update(FRAME, &mut ()));
    }
    editors.iter_mut().for_each(|editor| editor.catches_up_with(&*first));
    editors[1]
        .attach("second", || _ = (first.update(FRAME, &mut ()), second.update(FRAME, &mut ())));
    editors[0].catches_up_with(&*first);
    editors[1].catches_up_with(&*second);
    assert_eq!((editors[0].loads(), editors[1].loads()), (1, 1));
}

#[test]
fn one_editor_lists_two_games_and_goes_from_one_to_the_other() {
    let servers = until(|| {
        let first = server();
        let next = first.address().port().checked_add(1)?;
        Some([first, Server::listen(next..=next).ok()?])
    });
    let [first, last] = servers.each_ref().map(|server| server.address().port());
    let mut editor = Editor { scanner: Scanner::new(first..=last), ..Editor::at(first) };
    let mut machines = [blinker(&servers[0], "0"), blinker(&servers[1], "1")];
    machines[1].set("x", 2.0).unwrap();
    for index in [0, 1, 0] {
        let both = || machines.iter_mut().for_each(|machine| _ = machine.update(FRAME, &mut ()));
        editor.attach(&index.to_string(), both);
        editor.catches_up_with(&*machines[index]);
    }
}

#[test]
fn only_a_watched_machine_allocates() {
    let server = server();
    let (mut watched, mut other) = (blinker(&server, "watched"), blinker(&server, "other"));
    let allocations = |machine: &mut Recorder<Instance>| {
        measure(|| (0..10).for_each(|_| _ = machine.update(FRAME, &mut ()))).count_total
    };
    assert_eq!(allocations(&mut watched), 0);
    let mut editor = Editor::of(&server);
    editor.attach("watched", || _ = watched.update(FRAME, &mut ()));
    assert_eq!((allocations(&mut watched) > 0, allocations(&mut other)), (true, 0));
    editor.scanner.watch(None);
    until(|| (allocations(&mut watched) == 0).then_some(()));
    assert!(editor.scanner.poll().is_empty());

    drop(editor);
    until(|| (server.editors() == 0).then_some(()));
}

#[test]
fn an_editor_that_is_not_polled_keeps_little_and_goes_on_from_a_save() {
    let server = server();
    let (mut machine, mut editor) = (blinker(&server, "it"), Editor::of(&server));
    editor.attach("it", || _ = machine.update(FRAME, &mut ()));
    // A new name in the list shows that the scanner has read all that was sent before it.
    for round in 0..12 {
        (0..20).for_each(|frame| heavy_frame(&mut machine, round * 20 + frame));
        let _mark = server.share(&round.to_string());
        until(|| editor.scanner.machines().into_iter().find(|each| each.name == round.to_string()));
    }
    editor.poll();
    assert!((1 << 20..3 << 20).contains(&editor.lines.len()), "{} of 7.5 MiB", editor.lines.len());

    let loads = editor.loads();
    until(|| {
        machine.update(Duration::ZERO, &mut ());
        editor.shows(&*machine).then_some(())
    });
    assert!(editor.loads() > loads && editor.texts.len() == 1);
}

#[test]
fn the_list_is_bounded_and_follows_the_game() {
    let (server, chart) = (server(), "{states: {a: {}}}".parse::<Chart>().unwrap());
    let share = |name: &str| Recorder::off(Instance::new(&chart)).share_on(&server, name);
    let mut machines = vec![share(&format!("\u{1b}{}", "é".repeat(500)))];
    machines.extend((1..1500).map(|number| share(&number.to_string())));
    let mut editor = Editor::of(&server);
    let second = editor.pick("1");
    let listed = editor.scanner.machines();
    assert_eq!((listed.len(), &listed[0].name), (1000, &format!("\\u{{1b}}{}", "é".repeat(99))));
    assert!(second.game.ends_with(&format!(" ({})", std::process::id())));

    machines.drain(..1499);
    assert_eq!(editor.why_gone(), "the game no longer has this machine");
    until(|| matches!(&editor.scanner.machines()[..], [last] if last.name == "1499").then_some(()));
    editor.scanner.watch(Some(second.id));
    assert_eq!(editor.why_gone(), "the game no longer has this machine");
}

#[test]
fn a_machine_past_the_limit_is_refused_and_runs_on() {
    let timeline = format!("{{duration: 1, tracks: []}}{}", " ".repeat(1 << 20));
    // One file, which is sent once for each way that it is spelled.
    let states = (0..65).map(|n| format!("s{n}: {{timeline: '{}t.estl'}},", "./".repeat(n)));
    let chart = Loader::new()
        .files(|_| Some(timeline.clone().into()))
        .parse("large.fsm.json", format!("{{states: {{{}}}}}", states.collect::<String>()))
        .unwrap();
    let server = server();
    let mut machine = Recorder::off(Instance::new(&chart)).share_on(&server, "large");
    machine.start(&mut ());
    let mut editor = Editor::of(&server);
    editor.pick("large");
    let why = until(|| {
        machine.update(FRAME, &mut ());
        editor.poll();
        editor.gone.take()
    });
    assert_eq!(why, "the machine is past the link's limit of 64 MiB");
    assert_eq!(machine.is_active("s0"), Ok(true));
}
