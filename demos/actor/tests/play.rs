//! What the buttons do.

mod common;

use std::time::Duration;

use common::{ENTER, ENTER_AND_SPACE, Play, RIGHT, SPACE};
use embedded_graphics::prelude::Point;
use kinestate_actor::ActorState::{self, Attack, Hurt, Idle, Walk};
use kinestate_actor::{Buttons, Game};

const LEFT: Buttons = Buttons { left: true, ..Buttons::NONE };

fn latest(game: &Game) -> Vec<(ActorState, ActorState, u128)> {
    game.journal().latest().map(|step| (step.from, step.to, step.dwell.as_millis())).collect()
}

#[test]
fn arrows_walk_and_letting_go_stands() {
    let up = Buttons { up: true, ..Buttons::NONE };
    let down = Buttons { down: true, ..Buttons::NONE };
    let diagonal = Buttons { right: true, ..down };
    for (arrows, step) in
        [(RIGHT, (10, 0)), (LEFT, (-10, 0)), (up, (0, -10)), (down, (0, 10)), (diagonal, (7, 7))]
    {
        let mut game = Game::new();
        let start = game.field().position();
        assert_eq!(game.press(arrows), Walk);
        assert_eq!(game.hold(arrows, 200), Walk);
        assert_eq!(game.wait(200), Idle);
        assert_eq!(game.field().position() - start, Point::from(step));
    }
}

#[test]
fn opposite_arrows_cancel() {
    assert_eq!(Game::new().hold(Buttons { left: true, ..RIGHT }, 100), Idle);
}

#[test]
fn the_longest_frame_ends_at_the_edge_of_the_field() {
    for (arrow, edge) in [(LEFT, 7), (RIGHT, 120)] {
        let mut game = Game::new();
        game.press(arrow);
        game.update(arrow, Duration::MAX);
        assert_eq!(game.field().position().x, edge);
    }
}

#[test]
fn attack_lasts_400ms_and_hurt_600ms_and_arrows_do_nothing_in_either() {
    for (button, state, millis) in [(SPACE, Attack, 400), (ENTER, Hurt, 600)] {
        let mut game = Game::new();
        game.press(RIGHT);
        assert_eq!(game.hold(Buttons { right: true, ..button }, 16), state);
        let stance = |game: &Game| (game.field().position(), game.field().facing());
        let before = stance(&game);
        assert_eq!(game.hold(LEFT, millis - 1), state);
        assert_eq!(game.hold(LEFT, 1), Idle);
        assert_eq!(stance(&game), before);
        assert_eq!(game.press(LEFT), Walk);
    }
}

#[test]
fn space_restarts_an_attack() {
    let mut game = Game::new();
    game.press(SPACE);
    game.wait(200);
    assert_eq!(game.hold(SPACE, 8), Attack);
    assert_eq!(latest(&game)[0], (Attack, Attack, 208));
    assert_eq!((game.wait(399), game.wait(1)), (Attack, Idle));
}

#[test]
fn space_is_ignored_in_hurt() {
    let mut game = Game::new();
    game.press(ENTER);
    assert_eq!(game.hold(SPACE, 599), Hurt);
    assert_eq!(game.wait(1), Idle);
    assert_eq!(game.wait(16), Idle, "the press is not kept for later");
    assert_eq!(game.journal().count(), 2);
}

#[test]
fn enter_interrupts_an_attack_and_restarts_hurt() {
    let mut game = Game::new();
    game.press(SPACE);
    assert_eq!(game.hold(ENTER, 100), Hurt);
    game.wait(500);
    game.press(ENTER);
    assert_eq!(latest(&game), [(Hurt, Hurt, 500), (Attack, Hurt, 100), (Idle, Attack, 0)]);
    assert_eq!((game.wait(599), game.wait(1)), (Hurt, Idle));
}

#[test]
fn a_held_button_acts_once() {
    for button in [SPACE, ENTER] {
        let mut game = Game::new();
        for _ in 0..100 {
            game.hold(button, 16);
        }
        assert_eq!(game.journal().count(), 2);
    }
}

#[test]
fn space_while_enter_is_held_makes_eight_transitions_and_one_overflow() {
    // In the last two cases both buttons go down in the same frame.
    for (button, millis, from) in
        [(ENTER, 600, Idle), (ENTER, 100, Hurt), (RIGHT, 100, Walk), (Buttons::NONE, 100, Idle)]
    {
        let mut game = Game::new();
        game.press(button);
        assert_eq!(game.hold(button, millis), from);
        let count = game.journal().count();

        assert_eq!(game.press(Buttons { attack: true, hurt: true, ..button }), Hurt);
        assert_eq!((game.journal().count() - count, game.actor().overflows()), (8, 1));
        assert_eq!(latest(&game), [(Attack, Hurt, 0), (Hurt, Attack, 0)].repeat(2));

        assert_eq!(game.hold(ENTER_AND_SPACE, 599), Hurt, "the ninth request is gone");
        assert_eq!((game.wait(1), game.press(SPACE)), (Idle, Attack));
        assert_eq!((game.journal().count() - count, game.actor().overflows()), (10, 1));
    }
}

#[test]
fn an_attack_cuts_the_bush_ahead_which_grows_back() {
    let mut game = Game::new();
    let mut score_after_swing = |arrow, rest| {
        game.wait(rest);
        game.press(arrow);
        game.press(SPACE);
        game.field().score()
    };
    assert_eq!(score_after_swing(LEFT, 0), 0, "the bush is behind");
    assert_eq!(score_after_swing(RIGHT, 400), 1);
    assert_eq!(score_after_swing(RIGHT, 5_999), 1, "it has not grown back");
    assert_eq!(score_after_swing(RIGHT, 400), 2);
}
