//! A game in a process of its own, which opts in as a real one does.

use std::io::{BufRead, BufReader, stdin};
use std::net::{Ipv4Addr, TcpListener};
use std::process::{Child, Command, Stdio};

use kinestate::{Instance, Recorder};

use super::{Editor, FRAME, until};
use crate::support::with_inputs;

const AS_THE_GAME: &str = "KINESTATE_TEST_AS_THE_GAME";

/// Runs `test` again as the game, which plays until it is killed or its input is closed.
fn game(test: &str, port: u16) -> Option<Child> {
    if std::env::var_os(AS_THE_GAME).is_some() {
        let mut hero =
            Recorder::off(Instance::new(&with_inputs("states: {idle: {}}"))).share("hero");
        hero.start(&mut ());
        eprintln!("playing");
        let input = std::thread::spawn(|| stdin().lines().count());
        until(|| {
            hero.update(FRAME, &mut ());
            input.is_finished().then_some(())
        });
        return None;
    }
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", &format!("attach::processes::{test}"), "--nocapture"]);
    command.env(AS_THE_GAME, "1").env("KINESTATE_LINK_PORT", port.to_string());
    Some(
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap(),
    )
}

fn taken_port() -> (TcpListener, u16) {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = listener.local_addr().unwrap().port();
    (listener, port)
}

#[test]
fn a_game_is_found_at_the_port_named_and_missed_when_killed() {
    let port = taken_port().1;
    let Some(mut game) = game("a_game_is_found_at_the_port_named_and_missed_when_killed", port)
    else {
        return;
    };
    // Until the game says that it plays, the port is not its own.
    let said = BufReader::new(game.stderr.as_mut().unwrap()).lines().next();
    assert_eq!(said.unwrap().unwrap(), "playing");
    let mut editor = Editor::at(port);
    assert!(editor.pick("hero").game.ends_with(&format!(" ({})", game.id())));
    until(|| {
        editor.poll();
        (editor.session.as_ref()?.innermost_states() == ["idle"]).then_some(())
    });
    game.kill().unwrap();
    assert_eq!(editor.why_gone(), "the game has closed");
    assert!(editor.scanner.machines().is_empty());
    game.wait().unwrap();
}

#[test]
fn a_game_that_cannot_listen_says_so_and_plays() {
    let (_listener, port) = taken_port();
    let Some(game) = game("a_game_that_cannot_listen_says_so_and_plays", port) else { return };
    let output = game.wait_with_output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && said.ends_with("\nplaying\n"), "{said}");
    assert!(said.contains(&format!("cannot listen on any port from {port} to {port}")), "{said}");
}
