//! A game runs on, whatever is at the other end.

use std::io::{ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::time::Duration;

use allocation_counter::measure;
use kinestate::link::wire::{FromEditor, FromGame};
use kinestate::link::{Server, Socket};
use kinestate::{Instance, Recorder};

use super::{Editor, FRAME, blinker, heavy_frame, server, until};

fn is_watched(machine: &mut Recorder<Instance>) -> bool {
    measure(|| _ = machine.update(FRAME, &mut ())).count_total > 0
}

/// Watches the server's first machine, and reads nothing while that makes 64 MiB of lines.
fn stalled(server: &Server, machine: &mut Recorder<Instance>) -> TcpStream {
    let mut stream = TcpStream::connect(server.address()).unwrap();
    stream.write_all(&FromEditor::Watch(1).encode().unwrap()).unwrap();
    until(|| is_watched(machine).then_some(()));
    (0..2048).for_each(|frame| heavy_frame(machine, frame));
    stream
}

#[test]
fn it_listens_on_loopback_at_the_first_free_port() {
    let first = server().address();
    assert_eq!(first.ip(), Ipv4Addr::LOCALHOST);
    let port = first.port();
    assert_eq!(Server::listen(port..=port).unwrap_err().kind(), ErrorKind::AddrInUse);
    let second = Server::listen(port..=port.saturating_add(20)).unwrap().address();
    assert!(second.ip().is_loopback() && second.port() > port);
}

#[test]
fn an_editor_that_does_not_read_stops_costing_anything_and_later_gets_a_save() {
    let server = server();
    let mut machine = blinker(&server, "it");
    let stream = stalled(&server, &mut machine);
    // Once the system's buffers are full too, nothing is taken from the game however long it runs.
    let (mut frame, mut free_frames) = (2048, 0);
    until(|| {
        frame += 1;
        heavy_frame(&mut machine, frame);
        free_frames = if is_watched(&mut machine) { 0 } else { free_frames + 1 };
        (free_frames == 200).then_some(())
    });

    machine.hold("Sign.text", "the end").unwrap();
    let (mut socket, mut before_the_end, mut end) = (Socket::new(stream).unwrap(), 0, None);
    let end = until(|| {
        machine.update(FRAME, &mut ());
        let read = socket.receive(|bytes| {
            let Some((message, used)) = FromGame::decode(bytes)? else { return Ok(0) };
            match message {
                FromGame::Lines { lines, .. } if lines.contains("the end") => {
                    end = Some(lines.to_owned())
                }
                _ => before_the_end += used,
            }
            Ok::<_, kinestate::link::Disconnect>(used)
        });
        read.unwrap();
        end.take()
    });
    assert!(end.starts_with("load "), "{end}");
    assert!(before_the_end < 32 << 20, "{before_the_end}");
}

#[test]
fn a_stalled_editor_holds_no_other_up_and_can_vanish() {
    let server = server();
    let mut machine = blinker(&server, "it");
    let stream = stalled(&server, &mut machine);
    let mut editor = Editor::of(&server);
    editor.attach("it", || _ = machine.update(FRAME, &mut ()));
    editor.catches_up_with(&*machine);

    drop((stream, editor));
    until(|| (server.editors() == 0).then_some(()));
    assert!(!is_watched(&mut machine));
}

/// Whether the game ends the connection, and all that it said before.
fn is_closed(mut stream: TcpStream) -> (bool, Vec<u8>) {
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    let mut said = Vec::new();
    let ended = stream.read_to_end(&mut said);
    (ended.is_ok() || ended.is_err_and(|error| error.kind() == ErrorKind::ConnectionReset), said)
}

#[test]
fn nonsense_closes_its_connection_and_nothing_else() {
    let server = server();
    let (mut machine, mut editor) = (blinker(&server, "it"), Editor::of(&server));
    editor.attach("it", || _ = machine.update(FRAME, &mut ()));
    let lines = FromGame::Lines { machine: 1, lines: "stop\n" }.encode().unwrap();
    let nonsense: [&[u8]; 7] = [
        b"GET / HTTP/1.1\r\n\r\n",
        &[0xFF; 4],
        &65_u32.to_le_bytes(),
        &[0; 4],
        b"\x02\0\0\0W\x01",
        b"\x02\0\0\0UU",
        &lines,
    ];
    for bytes in nonsense {
        let mut stream = TcpStream::connect(server.address()).unwrap();
        stream.write_all(bytes).unwrap();
        assert!(is_closed(stream).0, "{bytes:?}");
    }
    machine.update(FRAME, &mut ());
    editor.catches_up_with(&*machine);
    assert!(machine.is_running());
}

#[test]
fn a_ninth_editor_is_turned_away() {
    let server = server();
    let connect = || TcpStream::connect(server.address()).unwrap();
    let _eight = [(); 8].map(|()| connect());
    assert_eq!((is_closed(connect()), server.editors()), ((true, Vec::new()), 8));
}
