//! Watching a game, over a real socket at a port that the system picks.

use std::rc::Rc;
use std::time::{Duration, Instant};

use egui::Key;
use kinestate::Recorder;
use kinestate::link::Server;

use crate::support::Window;

kinestate::machine! {
    Door {
        inputs { keys: f32 }
        Shut { when keys > 2.0 => Open; }
        Open {}
    }
}

/// Runs frames until another thread has made `is_ready` true.
#[track_caller]
pub(crate) fn until(window: &mut Window, mut is_ready: impl FnMut(&mut Window) -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_ready(window) {
        assert!(Instant::now() < deadline, "it never happened: {:#?}", window.words());
        std::thread::sleep(Duration::from_millis(2));
        window.harness.step();
    }
    window.settle();
}

#[test]
fn a_games_machine_is_listed_followed_and_explained_but_not_changed() {
    let server = Server::listen(0..=0).unwrap();
    let mut door = Recorder::off(Door::new()).share_on(&server, "front door");
    door.start(&mut ());
    let mut window =
        Window::start(Rc::new(tempfile::tempdir().unwrap()), None, server.address().port());
    let own = window.text();
    window.click("Attach");
    until(&mut window, |window| window.has("front door"));
    window.click("front door");
    door.set_keys(1.5).unwrap();
    until(&mut window, |window| {
        door.update(Duration::from_millis(10), &mut ());
        window.has("State Shut") && window.status("State Shut") == "active"
    });
    window.click("Arrow Shut → Open");
    window.assert_says("keys is 1.5");
    window.key(Key::Delete);
    window.assert_says("can only be looked at");

    window.menu(window.centre("State Open"), "Break on this state");
    door.set_keys(3.0).unwrap();
    (0..50).for_each(|_| _ = door.update(Duration::from_millis(10), &mut ()));
    until(&mut window, |window| window.has("Resume"));
    assert_eq!(window.status("State Open"), "active");
    window.assert_says("Transitions 1");

    drop(door);
    until(&mut window, |window| window.says("which has ended"));
    window.key(Key::F7);
    assert_eq!(window.status("State Shut"), "active", "what was heard can still be gone through");
    window.click("Detach");
    assert!(window.says("0 states") && window.text() == own);
}
