//! Turns, and whole battles from the first click to playing again.

use super::*;

/// Attacks with a unit that can reach an enemy, and holds its ground with one that cannot.
fn give_order(app: &mut App, unit: Square) {
    let board = app.board();
    let in_reach = board.enemies_of(unit).filter(|&enemy| board.approach(unit, enemy).is_some());
    let clicks = [unit, in_reach.min_by_key(|&enemy| app.health(enemy)).unwrap_or(unit)];
    // Each order is first taken back at both of its steps, in both ways.
    for steps in [&clicks[..1], &clicks] {
        for cancel in cancels() {
            let state = steps.iter().map(|&square| app.click(square)).collect::<Vec<_>>();
            assert_eq!(state, [ShowingMovement, SelectingTarget][..steps.len()]);
            assert_eq!((app.give(&cancel), app.board()), (Idle, board.clone()));
        }
    }
    for square in [unit, clicks[1], clicks[1]] {
        app.click(square);
    }
}

fn battle(play: impl Fn(&mut App)) -> App {
    let mut app = App::new();
    for _ in 0..200 {
        if app.wait_for_the_computer() == Idle {
            play(&mut app);
        }
    }
    app
}

fn assert_plays_again(mut app: App) {
    app.wait(20);
    assert_eq!(app.click(Square(0, 0)), Idle);
    assert_eq!((app.board(), app.tactics.turn()), (App::new().board(), 1.0));
}

#[test]
fn a_player_who_strikes_first_wins_a_whole_battle() {
    let app = battle(|app| {
        let unit = app.board().ready(Blue).next().unwrap();
        give_order(app, unit);
    });
    assert_eq!((app.state(), app.board().army(Red).count()), (Won, 0));
    assert_plays_again(app);
}

#[test]
fn a_player_who_only_ends_turns_loses_a_whole_battle() {
    let app = battle(|app| _ = app.give(&Input::press(Key::E)));
    assert_eq!((app.state(), app.board().army(Blue).count()), (Lost, 0));
    assert_plays_again(app);
}

#[test]
fn turns_alternate_when_every_unit_has_acted() {
    let mut app = skirmish().after_clicks(&[KNIGHT; 3]);
    assert_eq!(app.wait(100), Idle);
    app = app.after_clicks(&[FRIEND; 3]);
    assert_eq!((app.state(), app.tactics.turn()), (Thinking, 1.0));
    assert_eq!((app.wait_for_the_computer(), app.tactics.turn()), (Idle, 2.0));
    assert_eq!([Blue, Red].map(|side| app.board().ready(side).count()), [2, 2]);
}

#[test]
fn the_computer_points_then_moves_then_fights_at_a_pace_that_can_be_followed() {
    let (mut app, stand) = (skirmish(), Square(3, 2));
    app.give(&Input::press(Key::E));
    assert_eq!((app.wait(7), app.wait(1)), (Thinking, Pointing));
    assert_eq!((app.wait(7), app.board()), (Pointing, skirmish().board()));
    assert_eq!((app.wait(1), app.health(stand)), (Advancing, Some(10)));
    assert_eq!((app.wait(8), app.health(KNIGHT)), (Advancing, Some(10)));
    assert_eq!((app.wait(1), app.health(KNIGHT)), (Thinking, Some(5)));
    assert_eq!(app.health(FAR_ENEMY), Some(7));
}

#[test]
fn a_counterblow_can_end_the_battle_in_either_turn() {
    let duel = |weak| {
        let mut app = App::with(&[(KNIGHT, Blue, Knight), (NEAR_ENEMY, Red, Knight)]);
        app.set_health(weak, 1);
        app
    };
    assert_eq!(duel(KNIGHT).after_clicks(&[KNIGHT, NEAR_ENEMY, NEAR_ENEMY]).state(), Lost);
    assert_eq!(duel(NEAR_ENEMY).after_clicks(&[KNIGHT; 3]).wait_for_the_computer(), Won);
}
