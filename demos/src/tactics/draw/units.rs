//! A soldier and its health.

use super::{At, BLUE, NIGHT, RED, TEXT};
use crate::stage::{Canvas, Colour, Font, rgb};
use crate::tactics::unit::{Kind, Side, Unit};

/// Facing right: `a` and `A` are the army's colours, `s` and `S` steel, `f` face and `w` wood.
type Sprite = [&'static [u8; 13]; 12];

const KNIGHT: Sprite = [
    b"...aaa.....s.",
    b"..aSsss....s.",
    b"...Sssss...s.",
    b"...Ss###...s.",
    b"...Sssss...s.",
    b"AAAAAaaaa..s.",
    b"AasaAaaaa.www",
    b"AsssAaaaaaaf.",
    b"AasaAwwww..w.",
    b".AaAaaaaa....",
    b"..ASS..SS....",
    b"...SS..SS....",
];
const ARCHER: Sprite = [
    b"........ww...",
    b"....aaa...w..",
    b"..aaaaaa...w.",
    b"...Aff#f...w.",
    b".s.Affff....w",
    b".w.AAaa.....w",
    b".wAaaaaaaaaff",
    b".wAaaaa.....w",
    b"..Awwww....w.",
    b"..Aaaaaa...w.",
    b"...w..w...w..",
    b"...ww.w.ww...",
];

fn paint(letter: u8, unit: Unit) -> Colour {
    match (letter, unit.side) {
        (b'a', _) if unit.spent => rgb(0x80_8698),
        (b'A', _) if unit.spent => rgb(0x58_5E70),
        (b'a', Side::Blue) => rgb(0x4D_94FF),
        (b'A', Side::Blue) => rgb(0x22_52BC),
        (b'a', Side::Red) => rgb(0xF5_5348),
        (b'A', Side::Red) => rgb(0xA8_2430),
        (b's' | b'f', _) if unit.spent => rgb(0xB0_B4C0),
        (b's', _) => rgb(0xEC_F0F6),
        (b'S', _) => rgb(0x9C_A6BA),
        (b'f', _) => rgb(0xF7_CBA0),
        (b'w', _) => rgb(0xB9_8040),
        _ => NIGHT,
    }
}

pub(super) fn draw_figure(unit: Unit, (x, y): At, canvas: &mut Canvas) {
    let sprite = if unit.kind == Kind::Knight { &KNIGHT } else { &ARCHER };
    let dots = (0..).zip(sprite).flat_map(|(row, letters)| {
        (0..).zip(*letters).filter(|(_, letter)| **letter != b'.').map(move |(column, &letter)| {
            let column = if unit.side == Side::Red { 12 - column } else { column };
            ((x + 3 + column * 2, y + 2 + row * 2), letter)
        })
    });
    if unit.kind == Kind::Archer {
        // The bowstring is thinner than a dot, or it would pass for a sword.
        let string = if unit.side == Side::Red { 10 } else { 21 };
        canvas.rectangle((x + string, y + 4), (1, 20), TEXT);
    }
    // The outline keeps a blue unit visible on a blue square.
    for ((x, y), _) in dots.clone() {
        canvas.rectangle((x - 1, y - 1), (4, 4), NIGHT);
    }
    for (at, letter) in dots {
        canvas.rectangle(at, (2, 2), paint(letter, unit));
    }
}

pub(super) fn draw(unit: Unit, (x, y): At, canvas: &mut Canvas) {
    draw_figure(unit, (x, y), canvas);
    let (health, colour) =
        (unit.health.to_string(), if unit.side == Side::Blue { BLUE } else { RED });
    let badge = Font::Small.width_of(&health) + 3;
    let bar = 28 - badge;
    canvas.rectangle((x + 1, y + 27), (30, 4), NIGHT);
    let filled = (bar as u32 * unit.health).div_ceil(unit.kind.stats().health) as i32;
    canvas.rectangle((x + 2, y + 28), (filled, 2), rgb(0x7C_F08C));
    canvas.rounded((x + 31 - badge, y + 22), (badge, 9), 2, colour);
    canvas.text((x + 33 - badge, y + 22), &health, Font::Small, TEXT);
}
