//! The layout of the screen. Drawing reads the machine's state and times, and changes nothing.

mod field;
mod panel;
pub(super) mod ranges;
mod terrain;
mod units;

use super::map::{COLUMNS, ROWS, Square};
use super::{App, TacticsState, hint};
use crate::stage::{Canvas, Colour, Font, rgb};

type At = (i32, i32);

const TILE: i32 = 32;
const FIELD: At = (8, 30);
const FIELD_SIZE: At = (COLUMNS * TILE, ROWS * TILE);
const PANEL_LEFT: i32 = FIELD.0 + FIELD_SIZE.0 + 10;
const PANEL_WIDTH: i32 = 150;
pub(super) const WIDTH: i32 = PANEL_LEFT + PANEL_WIDTH + 8;
pub(super) const HEIGHT: i32 = FIELD.1 + FIELD_SIZE.1 + 26;
const END_TURN_SIZE: At = (PANEL_WIDTH, 24);
pub(super) const END_TURN: At = (PANEL_LEFT, FIELD.1 + FIELD_SIZE.1 - END_TURN_SIZE.1);

const NIGHT: Colour = rgb(0x14_1826);
const CARD: Colour = rgb(0x20_263A);
const TEXT: Colour = rgb(0xF2_F4F8);
const FAINT: Colour = rgb(0x8E_98B0);
const GOLD: Colour = rgb(0xFF_DD6B);
const BLUE: Colour = rgb(0x2F_74F0);
const RED: Colour = rgb(0xE2_3450);

pub(super) fn corner(Square(column, row): Square) -> At {
    (FIELD.0 + column * TILE, FIELD.1 + row * TILE)
}

pub(super) fn square_at((x, y): At) -> Option<Square> {
    let square = Square((x - FIELD.0).div_euclid(TILE), (y - FIELD.1).div_euclid(TILE));
    square.is_on_map().then_some(square)
}

pub(super) fn is_on_end_turn((x, y): At) -> bool {
    (0..END_TURN_SIZE.0).contains(&(x - END_TURN.0))
        && (0..END_TURN_SIZE.1).contains(&(y - END_TURN.1))
}

pub(super) fn everything(app: &App, canvas: &mut Canvas) {
    let hint = hint::of(app);
    canvas.rectangle((0, 0), (WIDTH, HEIGHT), NIGHT);
    heading(app, canvas);
    field::draw(app, hint, canvas);
    panel::draw(app, hint, canvas);
    let keys =
        [("Click", "select, move, attack"), ("Esc/Right click", "cancel"), ("E", "end turn")];
    canvas.keys((FIELD.0 - 2, HEIGHT - 17), &keys);
}

/// A frame around the field in the colour of whose turn it is, with what to do next.
fn heading(app: &App, canvas: &mut Canvas) {
    use TacticsState::{Idle, Lost, SelectingTarget, ShowingMovement, Won};
    let (colour, title, advice) = match app.state() {
        Idle => (BLUE, "YOUR TURN", "Choose a unit that has not acted"),
        ShowingMovement => (BLUE, "YOUR TURN", "Choose a blue square, or an enemy on a red one"),
        SelectingTarget => (BLUE, "YOUR TURN", "Choose an enemy, or the unit itself to wait"),
        Won | Lost => (rgb(0x3B_4560), "BATTLE OVER", ""),
        _ => (RED, "ENEMY TURN", "The red army is moving"),
    };
    canvas.rounded((FIELD.0 - 2, 6), (FIELD_SIZE.0 + 4, FIELD.1 + FIELD_SIZE.1 - 4), 4, colour);
    canvas.text((FIELD.0 + 5, 12), title, Font::Bold, TEXT);
    let right = FIELD.0 + FIELD_SIZE.0 - 5;
    canvas.text((right - Font::Small.width_of(advice), 14), advice, Font::Small, TEXT);
}
