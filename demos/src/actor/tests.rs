use kinestate_actor::ActorState;

use super::*;

const FRAME: Duration = Duration::from_millis(16);

fn after(input: &Input) -> kinestate_actor::Game {
    let mut game = kinestate_actor::Game::new();
    Game::update(&mut game, input, FRAME);
    game
}

#[test]
fn each_key_is_its_button() {
    for (key, facing) in
        [(Key::Up, (0, -1)), (Key::Down, (0, 1)), (Key::Left, (-1, 0)), (Key::Right, (1, 0))]
    {
        let game = after(&Input::press(key));
        assert!(game.actor().is_active(ActorState::Walk));
        assert_eq!(game.field().facing(), facing.into());
    }
    assert!(after(&Input::press(Key::Space)).actor().is_active(ActorState::Attack));
    assert!(after(&Input::press(Key::Enter)).actor().is_active(ActorState::Hurt));
}

#[test]
fn a_tap_shorter_than_a_frame_attacks() {
    let tap = Input { pressed: vec![Key::Space], ..Input::default() };
    assert!(after(&tap).actor().is_active(ActorState::Attack));
}

#[test]
fn a_recording_replays() {
    let recording = crate::replay::record_and_replay(|path| {
        let mut game = kinestate_actor::Game::recorded(path);
        for frame in 0..400 {
            let (right, attack, hurt) = (frame % 90 < 30, frame % 47 == 40, frame % 200 > 170);
            game.update(
                Buttons { right, attack, hurt, ..Buttons::NONE },
                Duration::from_millis(16),
            );
        }
        assert!(game.actor().overflows() > 0);
    });
    assert!(recording.contains("hook 4 enter Hurt request Attack"), "{recording}");
}
