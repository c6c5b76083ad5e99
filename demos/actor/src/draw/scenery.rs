//! The grass, the fence, the flowers and the bushes.

use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::*;

use super::SCREEN;
use super::pen::{Pen, rgb};
use crate::field::Bush;

/// The field's first row, and the first row below it.
const TOP: i32 = 14;
pub(super) const BOTTOM: i32 = 79;

// The grass is dark, so that a green character stands out on it.
const GRASS: Rgb565 = rgb(0x2C_5C40);
pub(super) const SHADOW: Rgb565 = rgb(0x20_4434);
const WOOD: Rgb565 = rgb(0xB0_8454);
const DARK_WOOD: Rgb565 = rgb(0x74_5038);
const LEAF: Rgb565 = rgb(0x48_9848);
const LIT_LEAF: Rgb565 = rgb(0x84_C45C);
const PLANT: [Rgb565; 6] = [rgb(0x14_3028), LEAF, LIT_LEAF, rgb(0xF0_7C9C), DARK_WOOD, WOOD];

const BUSH: &[&str] = &[
    "....00000....",
    "..002222100..",
    ".02221211110.",
    ".02131111310.",
    "0221111211110",
    "0211211111110",
    "0111113112110",
    "0131111111110",
    ".01111111310.",
    "..000040000..",
    ".....040.....",
];
const STUMP: &[&str] = &[".555.", ".444.", "04440"];
const SPROUT: &[&str] = &["22...22", "122.221", ".11211.", "...1...", "...1..."];
const TUFT: &[&str] = &["0...0", ".0.0.", ".0.0."];
const FLOWER: &[&str] = &[".0.", "010", ".0."];

const TUFTS: [(i32, i32); 9] =
    [(8, 58), (33, 33), (74, 35), (121, 51), (58, 66), (92, 74), (36, 53), (12, 74), (88, 29)];
const FLOWERS: [(i32, i32); 5] = [(20, 63), (25, 67), (73, 73), (118, 29), (102, 58)];

pub(super) fn ground<D: DrawTarget<Color = Rgb565>>(pen: &mut Pen<'_, D>) -> Result<(), D::Error> {
    pen.rectangle((0, TOP), (SCREEN.width, (BOTTOM - TOP) as u32), GRASS)?;
    pen.rectangle((0, TOP), (SCREEN.width, 10), SHADOW)?;
    for rail in [TOP + 3, TOP + 6] {
        pen.rectangle((0, rail), (SCREEN.width, 1), DARK_WOOD)?;
    }
    for post in (3..SCREEN.width as i32).step_by(10) {
        pen.rectangle((post, TOP + 1), (2, 8), WOOD)?;
    }
    for at in TUFTS {
        pen.sprite(at.into(), TUFT, &[rgb(0x3C_784C)])?;
    }
    for at in FLOWERS {
        pen.sprite(at.into(), FLOWER, &[rgb(0xE0_E4F0), rgb(0xF5_C846)])?;
    }
    Ok(())
}

pub(super) fn bush<D: DrawTarget<Color = Rgb565>>(
    pen: &mut Pen<'_, D>,
    bush: Bush,
) -> Result<(), D::Error> {
    if bush.is_grown() {
        pen.rectangle(bush.at + Point::new(-5, 4), (11, 3), SHADOW)?;
        return pen.sprite(bush.at, BUSH, &PLANT);
    }
    pen.sprite(bush.at + Point::new(0, 4), STUMP, &PLANT)?;
    if bush.is_half_grown() {
        sprout(pen, bush.at)?;
    }
    flying_leaves(pen, bush)
}

pub(super) fn sprout<D: DrawTarget<Color = Rgb565>>(
    pen: &mut Pen<'_, D>,
    middle: Point,
) -> Result<(), D::Error> {
    pen.sprite(middle, SPROUT, &PLANT)
}

fn flying_leaves<D: DrawTarget<Color = Rgb565>>(
    pen: &mut Pen<'_, D>,
    bush: Bush,
) -> Result<(), D::Error> {
    let millis = bush.age.as_millis() as i32;
    if millis < 450 {
        for way in [(-3, -3), (0, -4), (3, -3), (4, 0), (2, 2), (-2, 3), (-4, 0)] {
            let at = bush.at + Point::from(way) * (100 + millis) / 130;
            pen.sprite(at, &[".22", "21."], &PLANT)?;
        }
    }
    Ok(())
}
