//! Every click and every cancel, in every state.

use super::*;
use crate::tactics::hint::{self, Hint};

/// The squares on which a click changes anything.
fn live_squares(app: &App) -> Vec<Square> {
    let changes = |&square: &Square| {
        let after = app.clone().after_clicks(&[square]);
        (after.state(), after.board()) != (app.state(), app.board())
    };
    let mut squares: Vec<_> = Square::all().filter(changes).collect();
    squares.sort();
    squares
}

fn hint_at(app: &mut App, square: Square) -> Option<Hint> {
    app.give(&point_at(square));
    hint::of(app)
}

#[test]
fn idle_takes_only_a_unit_of_the_player_that_has_not_acted() {
    assert_eq!(live_squares(&skirmish()), [FRIEND, KNIGHT]);
    assert_eq!(live_squares(&skirmish().after_clicks(&[KNIGHT, KNIGHT, KNIGHT])), [FRIEND]);
}

#[test]
fn showing_movement_takes_only_a_blue_square_or_an_enemy_on_a_red_one() {
    let app = in_state(ShowingMovement);
    let ranges = draw::ranges::of(&app);
    assert!(ranges.red.contains(&NEAR_ENEMY) && ranges.red.contains(&Square(5, 3)));
    assert!(!ranges.red.contains(&FAR_ENEMY) && !ranges.blue.contains(&FRIEND));
    let mut expected = [ranges.blue, vec![NEAR_ENEMY]].concat();
    expected.sort();
    assert_eq!(live_squares(&app), expected);
}

#[test]
fn each_blue_square_moves_the_unit_there() {
    let app = in_state(ShowingMovement);
    let blue = draw::ranges::of(&app).blue;
    assert!(blue.contains(&KNIGHT) && blue.contains(&BESIDE_ENEMY));
    for square in blue {
        let mut app = app.clone();
        assert_eq!(app.click(square), SelectingTarget);
        assert_eq!(app.board().units[&square], Unit::new(Blue, Knight));
        assert_eq!(app.board().army(Blue).count(), 2);
    }
}

#[test]
fn an_enemy_on_a_red_square_draws_the_unit_into_range_without_a_fight() {
    for (unit, stand) in [(KNIGHT, BESIDE_ENEMY), (FRIEND, Square(3, 2))] {
        let app = skirmish().after_clicks(&[unit, NEAR_ENEMY]);
        assert_eq!(app.state(), SelectingTarget);
        assert_eq!(app.board().units[&stand], skirmish().board().units[&unit]);
        assert_eq!((app.health(unit), app.health(NEAR_ENEMY)), (None, Some(10)));
    }
}

#[test]
fn selecting_a_target_shows_only_the_new_range_and_takes_only_an_enemy_there_or_the_unit() {
    let app = in_state(SelectingTarget);
    let ranges = draw::ranges::of(&app);
    assert_eq!(ranges.blue, []);
    assert_eq!(ranges.red, [Square(5, 1), Square(4, 2), NEAR_ENEMY, Square(5, 3)]);
    assert_eq!(live_squares(&app), [BESIDE_ENEMY, NEAR_ENEMY]);

    let short_of_the_enemy = Square(4, 2);
    let app = skirmish().after_clicks(&[KNIGHT, short_of_the_enemy]);
    assert_eq!(live_squares(&app), [short_of_the_enemy]);
}

#[test]
fn fighting_and_waiting_both_return_to_idle_with_the_unit_spent() {
    for (square, healths) in [(NEAR_ENEMY, [8, 5]), (BESIDE_ENEMY, [10, 10])] {
        let mut app = in_state(SelectingTarget);
        assert_eq!(app.click(square), Idle);
        assert_eq!([BESIDE_ENEMY, NEAR_ENEMY].map(|unit| app.health(unit)), healths.map(Some));
        assert_eq!(app.board().ready(Blue).collect::<Vec<_>>(), [FRIEND]);
    }
}

#[test]
fn cancel_puts_the_unit_back_from_every_point_of_an_order() {
    let orders: [&[Square]; 4] =
        [&[KNIGHT], &[KNIGHT, KNIGHT], &[KNIGHT, Square(3, 3)], &[KNIGHT, NEAR_ENEMY]];
    for order in orders {
        for cancel in cancels() {
            let mut app = skirmish().after_clicks(order);
            assert!(app.tactics.is_active(Ordering));
            assert_eq!((app.give(&cancel), app.board()), (Idle, skirmish().board()));
            assert_eq!(app.click(KNIGHT), ShowingMovement);
        }
    }
}

#[test]
fn cancel_undoes_neither_a_finished_order_nor_the_computers() {
    let finished = in_state(SelectingTarget).after_clicks(&[BESIDE_ENEMY]);
    let others = [Idle, Thinking, Pointing, Advancing, Won, Lost].map(in_state);
    for mut app in others.into_iter().chain([finished]) {
        let before = (app.state(), app.board());
        for cancel in cancels() {
            assert_eq!((app.give(&cancel), app.board()), before);
        }
    }
}

#[test]
fn no_click_counts_in_the_computers_turn_or_just_after_the_last_blow() {
    for state in [Thinking, Pointing, Advancing, Won, Lost] {
        assert_eq!(live_squares(&in_state(state)), [], "{state}");
    }
}

#[test]
fn a_click_beside_the_field_does_nothing() {
    let ((left, top), (right, bottom)) =
        (draw::corner(Square(0, 0)), draw::corner(Square(map::COLUMNS, map::ROWS)));
    let outside = [(left - 1, top), (left, top - 1), (right, top), (left, bottom)];
    for state in STATES {
        let mut app = in_state(state);
        if app.tactics.is_active(Over) {
            app.wait(20);
        }
        for pointer in outside.map(Some).into_iter().chain([None]) {
            assert_eq!(app.give(&Input { pointer, clicked: true, ..Input::default() }), state);
        }
    }
}

#[test]
fn the_key_and_the_button_end_the_turn_only_from_idle() {
    let button = Input { pointer: Some(draw::END_TURN), clicked: true, ..Input::default() };
    for input in [Input::press(Key::E), button] {
        for state in STATES {
            assert_eq!(in_state(state).give(&input), if state == Idle { Thinking } else { state });
        }
    }
}

#[test]
fn the_hint_says_what_a_click_will_do_and_does_not_do_it() {
    let hints = [
        (Idle, KNIGHT, Some(Hint::Select)),
        (Idle, NEAR_ENEMY, None),
        (ShowingMovement, KNIGHT, Some(Hint::Stay)),
        (ShowingMovement, BESIDE_ENEMY, Some(Hint::Move)),
        (ShowingMovement, NEAR_ENEMY, Some(Hint::Approach { to: BESIDE_ENEMY })),
        (ShowingMovement, FAR_ENEMY, None),
        (SelectingTarget, BESIDE_ENEMY, Some(Hint::Wait)),
        (SelectingTarget, NEAR_ENEMY, Some(Hint::Attack { dealt: 5, taken: 2 })),
        (Thinking, KNIGHT, None),
    ];
    for (state, square, hint) in hints {
        let mut app = in_state(state);
        assert_eq!(hint_at(&mut app, square), hint);
        assert_eq!((app.state(), app.board()), (state, in_state(state).board()));
    }
    let mut app = in_state(Won);
    app.wait(20);
    assert_eq!(hint_at(&mut app, KNIGHT), Some(Hint::PlayAgain));
}
