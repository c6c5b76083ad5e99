//! Each limit of a message, from just under and just over.

use kinestate::link::wire::{FromEditor, FromGame, WireError};

/// `message(most)` arrives whole, and `message(most + 1)` cannot be sent.
#[track_caller]
fn assert_limit<'a>(most: usize, message: impl Fn(usize) -> FromGame<'a>) -> Vec<u8> {
    let bytes = message(most).encode().unwrap();
    // A failing `assert_eq!` would print megabytes.
    assert!(FromGame::decode(&bytes) == Ok(Some((message(most), bytes.len()))));
    assert_eq!(message(most + 1).encode().err(), Some(WireError::TooLarge));
    bytes
}

/// With one added to the count whose low byte is `at`, `bytes` are refused for their size.
#[track_caller]
fn assert_one_more_is_refused(mut bytes: Vec<u8>, at: usize) {
    bytes[at] += 1;
    assert_eq!(FromGame::decode(&bytes).err(), Some(WireError::TooLarge));
}

#[test]
fn a_message_from_a_game_may_be_64_mib() {
    let text = "x".repeat(64 << 20);
    let lines = |size| FromGame::Lines { machine: 1, lines: &text[..size - (1 + 8 + 4)] };
    assert_one_more_is_refused(assert_limit(64 << 20, lines), 0);
}

#[test]
fn a_list_may_have_1000_machines() {
    let list = |count| FromGame::Machines(vec![(1, "it"); count]);
    assert_one_more_is_refused(assert_limit(1000, list), 4 + 1);
}

#[test]
fn a_chart_may_have_100_000_timelines() {
    let chart = |count| FromGame::Chart { machine: 1, text: "", timelines: vec![("", ""); count] };
    assert_one_more_is_refused(assert_limit(100_000, chart), 4 + 1 + 8 + 4);
}

#[test]
fn a_game_waits_for_64_bytes_of_an_editors_message_and_no_more() {
    assert_eq!(FromEditor::decode(&64_u32.to_le_bytes()), Ok(None));
    assert_eq!(FromEditor::decode(&65_u32.to_le_bytes()), Err(WireError::TooLarge));
}

#[test]
fn an_idle_socket_sets_no_read_timeout_and_still_receives() {
    use std::io::Write;
    use std::net::{TcpListener, TcpStream};

    use kinestate::link::{Disconnect, Socket};

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let stream = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let (mut socket, mut received) =
        (Socket::new(stream.try_clone().unwrap()).unwrap(), Vec::new());
    socket.receive(|_| Ok::<_, Disconnect>(0)).unwrap();
    assert_eq!(stream.read_timeout().unwrap(), None);
    listener.accept().unwrap().0.write_all(b"late").unwrap();
    while socket.receive(|bytes| received.write(bytes).map_err(Disconnect::from)).is_ok() {}
    assert_eq!(received, b"late");
}
