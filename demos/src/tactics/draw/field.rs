//! The battlefield, from the ground up: terrain, ranges, units, damage and the result.

use std::f32::consts::PI;

use super::{At, BLUE, FAINT, FIELD, FIELD_SIZE, GOLD, NIGHT, RED, TEXT, TILE};
use super::{corner, ranges, terrain, units};
use crate::stage::{Canvas, Colour, Font, rgb};
use crate::tactics::App;
use crate::tactics::TacticsState::{Advancing, Ordering, Over, Pointing, SelectingTarget, Won};
use crate::tactics::hint::Hint;
use crate::tactics::map::Square;

const HOP_SECONDS: f32 = 0.2;
const WOUND_SECONDS: f32 = 0.9;

pub(super) fn draw(app: &App, hint: Option<Hint>, canvas: &mut Canvas) {
    for square @ Square(column, row) in Square::all() {
        terrain::draw_ground(square.terrain(), corner(square), column * 7 + row * 13, canvas);
    }
    let ranges = ranges::of(app);
    for (squares, colour) in [(ranges.blue, BLUE), (ranges.red, RED)] {
        for (x, y) in squares.into_iter().map(corner) {
            canvas.tint((x + 1, y + 1), (TILE - 2, TILE - 2), colour, 0.66);
            outline((x + 1, y + 1), TILE - 2, colour, canvas);
        }
    }
    for square in Square::all() {
        terrain::draw_scenery(square.terrain(), corner(square), canvas);
    }
    armies(app, canvas);
    if let Some(Hint::Approach { to }) = hint {
        brackets(to, GOLD, canvas);
    }
    if let Some(square) = app.hovered() {
        outline(corner(square), TILE, if hint.is_some() { TEXT } else { FAINT }, canvas);
    }
    wounds(app, canvas);
    if let Some(time) = app.tactics.time_in(Over) {
        result(app, time.as_secs_f32(), canvas);
    }
}

fn armies(app: &App, canvas: &mut Canvas) {
    let App { tactics, world, .. } = app;
    let is_ordering = [Ordering, Pointing, Advancing].into_iter().any(|s| tactics.is_active(s));
    let selected = is_ordering.then_some(world.order.to);
    for (&square, &unit) in world.board.units.iter().filter(|(at, _)| Some(**at) != selected) {
        units::draw(unit, corner(square), canvas);
    }
    if let Some(square) = selected {
        canvas.tint(corner(square), (TILE, TILE), GOLD, 0.75);
        units::draw(world.board.units[&square], hop(app), canvas);
    }
}

/// Where the selected unit is drawn. The time in the state that its move entered drives the animation.
fn hop(App { tactics, world, .. }: &App) -> At {
    let (from, to) = (corner(world.order.from), corner(world.order.to));
    let time = tactics.time_in(SelectingTarget).or(tactics.time_in(Advancing));
    let done = (time.unwrap_or_default().as_secs_f32() / HOP_SECONDS).min(1.0);
    let between = |from: i32, to: i32| from + ((to - from) as f32 * done) as i32;
    (between(from.0, to.0), between(from.1, to.1) - ((done * PI).sin() * 6.0) as i32)
}

fn wounds(App { world, .. }: &App, canvas: &mut Canvas) {
    let age = world.wounds_age.as_secs_f32() / WOUND_SECONDS;
    for blow in world.wounds.iter().filter(|_| age < 1.0) {
        let (x, y) = corner(blow.square);
        canvas.tint((x, y), (TILE, TILE), rgb(0xFF_FFFF), (0.8 - age * 2.5).max(0.0));
        let top = y + 2 - (age * 12.0) as i32;
        canvas.rounded((x + 5, top), (22, 13), 5, NIGHT);
        canvas.centred((x + TILE / 2, top), &format!("-{}", blow.damage), Font::Bold, GOLD);
    }
}

fn result(app: &App, seconds: f32, canvas: &mut Canvas) {
    let (title, line, colour) = if app.tactics.is_active(Won) {
        ("VICTORY", "The red army is beaten", GOLD)
    } else {
        ("DEFEAT", "Your army has fallen", rgb(0xFF_8A80))
    };
    canvas.tint(FIELD, FIELD_SIZE, NIGHT, seconds.min(1.0) * 0.55);
    if seconds < 1.0 {
        return;
    }
    let (x, y) = (FIELD.0 + FIELD_SIZE.0 / 2, FIELD.1 + FIELD_SIZE.1 / 2);
    canvas.rounded((x - 110, y - 45), (220, 90), 8, colour);
    canvas.rounded((x - 109, y - 44), (218, 88), 7, NIGHT);
    canvas.centred((x, y - 32), title, Font::Title, colour);
    canvas.centred((x, y - 4), line, Font::Bold, TEXT);
    canvas.centred((x, y + 22), "Click the field to play again", Font::Small, FAINT);
}

fn outline((x, y): At, side: i32, colour: Colour, canvas: &mut Canvas) {
    for offset in [0, side - 1] {
        canvas.rectangle((x, y + offset), (side, 1), colour);
        canvas.rectangle((x + offset, y), (1, side), colour);
    }
}

fn brackets(square: Square, colour: Colour, canvas: &mut Canvas) {
    let (x, y) = corner(square);
    for (along, edge) in [(0, 0), (0, TILE - 2), (TILE - 8, 0), (TILE - 8, TILE - 2)] {
        canvas.rectangle((x + along, y + edge), (8, 2), colour);
        canvas.rectangle((x + edge, y + along), (2, 8), colour);
    }
}
