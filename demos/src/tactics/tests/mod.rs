//! The game is played as a window plays it: through `Game::update`, with the pointer in pixels.

mod battles;
mod clicks;
mod drawing;
mod rules;

use super::TacticsState::*;
use super::board::Board;
use super::unit::Kind::{self, Archer, Knight};
use super::unit::Side::{self, Blue, Red};
use super::unit::Unit;
use super::*;

const FRAME: Duration = Duration::from_millis(50);

fn point_at(square: Square) -> Input {
    let (x, y) = draw::corner(square);
    Input { pointer: Some((x + 16, y + 16)), ..Input::default() }
}

fn cancels() -> [Input; 2] {
    [Input::press(Key::Escape), Input { right_clicked: true, ..point_at(Square(0, 0)) }]
}

impl App {
    fn with(units: &[(Square, Side, Kind)]) -> Self {
        let mut app = Self::new();
        app.world.board.units =
            units.iter().map(|&(square, side, kind)| (square, Unit::new(side, kind))).collect();
        app
    }

    fn give(&mut self, input: &Input) -> TacticsState {
        self.update(input, Duration::ZERO);
        self.state()
    }

    fn click(&mut self, square: Square) -> TacticsState {
        self.give(&Input { clicked: true, ..point_at(square) })
    }

    fn after_clicks(mut self, squares: &[Square]) -> Self {
        for &square in squares {
            _ = self.click(square);
        }
        self
    }

    fn wait(&mut self, frames: usize) -> TacticsState {
        for _ in 0..frames {
            self.update(&Input::default(), FRAME);
        }
        self.state()
    }

    fn wait_for_the_computer(&mut self) -> TacticsState {
        for _ in 0..200 {
            if !self.tactics.is_active(ComputerTurn) {
                return self.state();
            }
            self.wait(1);
        }
        panic!("the computer's turn does not end");
    }

    fn board(&self) -> Board {
        self.world.board.clone()
    }

    fn health(&self, square: Square) -> Option<u32> {
        self.world.board.units.get(&square).map(|unit| unit.health)
    }

    fn set_health(&mut self, square: Square, health: u32) {
        self.world.board.units.get_mut(&square).unwrap().health = health;
    }
}

const KNIGHT: Square = Square(2, 2);
const FRIEND: Square = Square(1, 2);
/// On the northern bridge, four steps from the knight.
const NEAR_ENEMY: Square = Square(6, 2);
const BESIDE_ENEMY: Square = Square(5, 2);
const FAR_ENEMY: Square = Square(11, 6);

fn skirmish() -> App {
    App::with(&[
        (KNIGHT, Blue, Knight),
        (FRIEND, Blue, Archer),
        (NEAR_ENEMY, Red, Knight),
        (FAR_ENEMY, Red, Archer),
    ])
}

/// A game in each innermost state, reached by playing.
fn in_state(state: TacticsState) -> App {
    let mut app = skirmish();
    match state {
        ShowingMovement => app = app.after_clicks(&[KNIGHT]),
        SelectingTarget => app = app.after_clicks(&[KNIGHT, BESIDE_ENEMY]),
        Won => {
            app = App::with(&[(KNIGHT, Blue, Knight), (NEAR_ENEMY, Red, Knight)]);
            app.set_health(NEAR_ENEMY, 1);
            app = app.after_clicks(&[KNIGHT, NEAR_ENEMY, NEAR_ENEMY]);
        }
        _ => {
            for _ in 0..5000 {
                if app.state() == state {
                    break;
                }
                app.update(&Input::press(Key::E), FRAME);
            }
        }
    }
    assert_eq!(app.state(), state);
    app
}

const STATES: [TacticsState; 8] =
    [Idle, ShowingMovement, SelectingTarget, Thinking, Pointing, Advancing, Won, Lost];
