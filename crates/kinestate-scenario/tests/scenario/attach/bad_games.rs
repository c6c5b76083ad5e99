//! An editor is told in words when a game makes no sense.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};

use kinestate::link::wire::{FromEditor, FromGame, VERSION, WireError};
use kinestate::{Chart, Instance, Save};

use super::{Editor, until};
use crate::support::project;

const MACHINE: &str = "{states: {a: {}}}";

fn bytes(messages: &[FromGame<'_>]) -> Vec<u8> {
    messages.iter().flat_map(|message| message.encode().unwrap()).collect()
}

fn chart(text: &str) -> FromGame<'_> {
    FromGame::Chart { machine: 7, text, timelines: Vec::new() }
}

/// An editor, and its connection to a game that has said `opening`.
fn connected(opening: &[u8]) -> (Editor, TcpListener, TcpStream) {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let editor = Editor::at(listener.local_addr().unwrap().port());
    let mut game = listener.accept().unwrap().0;
    game.write_all(opening).unwrap();
    (editor, listener, game)
}

fn opening(version: u32) -> Vec<u8> {
    bytes(&[FromGame::Greeting { version, game: "mock" }, FromGame::Machines(vec![(7, "it")])])
}

/// Why the machine is gone, when its game answers a watch with `answer`.
#[track_caller]
fn answered_with(answer: &[u8]) -> String {
    let (mut editor, _listener, mut game) = connected(&opening(VERSION));
    editor.pick("it");
    let mut request = [0; 13];
    game.read_exact(&mut request).unwrap();
    assert_eq!(FromEditor::decode(&request), Ok(Some((FromEditor::Watch(7), 13))));
    game.write_all(answer).unwrap();
    editor.why_gone()
}

#[test]
fn bytes_that_are_no_message_end_the_watch() {
    let too_large = (FromGame::LIMIT as u32 + 1).to_le_bytes();
    assert_eq!(answered_with(&too_large), "the game sent a message that is too large");
    assert_eq!(
        answered_with(b"\x05\0\0\0M\xE9\x03\0\0"),
        "the game sent a message that is too large"
    );
    let not_text = b"\x0E\0\0\0L\x07\0\0\0\0\0\0\0\x01\0\0\0\xFF";
    for garbage in [&b"\x01\0\0\0?"[..], &[0; 4], not_text, &opening(VERSION)] {
        assert_eq!(answered_with(garbage), "the game sent a message that cannot be read");
    }
}

#[test]
fn a_chart_must_load_from_what_was_sent() {
    let on_disk = project("machines/timelines/slash.estl").canonicalize().unwrap();
    let naming_it = format!("{{states: {{a: {{timeline: {on_disk:?}}}}}}}");
    assert!(naming_it.parse::<Chart>().is_ok());
    for text in ["{states: ", &naming_it] {
        let why = answered_with(&bytes(&[chart(text)]));
        assert!(why.starts_with("the game's machine does not load: "), "{why}");
    }
}

#[test]
fn lines_must_be_a_games_calls_after_a_save() {
    let load = format!("load {}\n", Save::of(&Instance::new(&MACHINE.parse().unwrap())));
    for (lines, problem) in [
        ("start\n".into(), "they do not begin with a save"),
        (format!("{load}update 1s"), "cut short"),
        (format!("{load}request b\n"), "`b`"),
        ("load {\n".into(), "the save cannot be read"),
        (format!("{load}expect state a\n"), "not a call"),
        (format!("{load}update 1s x10000000\n"), "not a call"),
    ] {
        let why =
            answered_with(&bytes(&[chart(MACHINE), FromGame::Lines { machine: 7, lines: &lines }]));
        assert!(
            why.starts_with("the game sent lines that cannot") && why.contains(problem),
            "{why}"
        );
    }
}

#[test]
fn another_version_is_listed_and_says_why_it_cannot_be_watched() {
    let (mut editor, _listener, _game) = connected(&[opening(VERSION + 1), vec![0xFF; 9]].concat());
    editor.pick("(another version of Kinestate)");
    assert!(editor.why_gone().contains(&format!("speaks version {}", VERSION + 1)));
}

#[test]
fn a_program_that_is_no_game_is_told_nothing_and_a_game_after_it_is_found() {
    let (mut editor, listener, mut other) = connected(b"SSH-2.0-mock\r\n");
    let mut told = Vec::new();
    other.read_to_end(&mut told).unwrap();
    assert!(told.is_empty() && editor.scanner.machines().is_empty());

    let mut game = listener.accept().unwrap().0;
    for byte in opening(VERSION) {
        game.write_all(&[byte]).unwrap();
    }
    let listed = editor.pick("it");
    drop(game);
    assert_eq!(editor.why_gone(), "the game has closed");
    until(|| editor.scanner.machines().is_empty().then_some(()));
    editor.scanner.watch(Some(listed.id));
    assert_eq!(editor.why_gone(), "the game has closed");
}

#[test]
fn damaged_messages_are_refused_or_mean_what_they_say() {
    let messages = [
        FromGame::Greeting { version: VERSION, game: "gäme" },
        FromGame::Machines(vec![(1, "a"), (u64::MAX, "")]),
        FromGame::Chart { machine: 1, text: MACHINE, timelines: vec![("a.estl", "{}")] },
        FromGame::Lines { machine: 1, lines: "start\n" },
        FromGame::Gone { machine: 1, why: "why" },
    ];
    let (mut random, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for message in messages {
        let whole = message.encode().unwrap();
        assert_eq!(FromGame::decode(&whole), Ok(Some((message, whole.len()))));
        (0..whole.len()).for_each(|end| assert_eq!(FromGame::decode(&whole[..end]), Ok(None)));
        for _ in 0..5000 {
            let mut damaged = whole.clone();
            (0..2).for_each(|_| {
                damaged[random.usize(..whole.len())] = random.u8(..) >> random.u8(..8)
            });
            match FromGame::decode(&damaged) {
                Ok(Some((read, used))) => assert_eq!(read.encode().unwrap(), damaged[..used]),
                Ok(None) => {}
                Err(WireError::Malformed | WireError::TooLarge) => refused += 1,
            }
        }
    }
    assert!(refused > 5000, "{refused}");
}
