//! The character, whose colour is its state and whose animation follows the time in that state.

use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Line;

use super::pen::{Pen, rgb};
use super::{Pose, colour, scenery};
use crate::{ActorState, Field};

const OUTLINE: Rgb565 = rgb(0x10_1420);
const SKIN: Rgb565 = rgb(0xFD_E3BE);
const STEEL: Rgb565 = rgb(0xF2_F4F8);
const GOLD: Rgb565 = rgb(0xF5_D276);

const BODY: &[&str] = &[
    "....00000....",
    "..001111100..",
    ".01111111110.",
    ".01111111110.",
    "0111111111110",
    "0111111111110",
    "0111111111110",
    ".01111111110.",
    "..011111110..",
    ".01100000110.",
    ".02111111120.",
    "..011111110..",
    "...0000000...",
];
const FACE: &[&str] = &[".22222.", "2202022", "2202022", ".22222."];
const WINCE: &[&str] = &[".22222.", "2002002", "2222222", ".22022."];
const STAR: &[&str] = &[".0.", "000", ".0."];

/// The sword's tip through a swing, as pixels ahead and to the side.
const SWING: [(i32, i32); 9] =
    [(6, -16), (9, -14), (13, -11), (16, -6), (17, 0), (16, 6), (13, 11), (9, 14), (6, 16)];

pub(super) fn draw<D: DrawTarget<Color = Rgb565>>(
    pen: &mut Pen<'_, D>,
    field: &Field,
    pose: Pose,
) -> Result<(), D::Error> {
    let (at, facing) = (field.position(), field.facing());
    let (lean, lifted_foot) = match pose.state {
        ActorState::Idle => (Point::new(0, pose.is_offbeat(600).into()), 0),
        ActorState::Walk if pose.is_offbeat(130) => (Point::new(0, -1), -1),
        ActorState::Walk => (Point::zero(), 1),
        ActorState::Attack => (facing, 0),
        ActorState::Hurt => (Point::new(if pose.is_offbeat(60) { 1 } else { -1 }, 0), 0),
    };
    pen.rectangle(at + Point::new(-6, 6), (13, 3), scenery::SHADOW)?;
    for side in [-1, 1] {
        let foot = Point::new(2 * side - 1, if side == lifted_foot { 5 } else { 7 });
        pen.rectangle(at + foot, (3, 2), OUTLINE)?;
    }

    let (body, palette) = (at + lean, [OUTLINE, colour(pose.state), SKIN]);
    if pose.state == ActorState::Attack {
        sword(pen, body, facing, pose)?;
    }
    pen.sprite(body, BODY, &palette)?;
    if pose.state == ActorState::Hurt {
        pen.sprite(body, WINCE, &palette)?;
        let turn = if pose.is_offbeat(150) { 1 } else { -1 };
        for (x, y) in [(-7, -8), (1, -11), (8, -6)] {
            pen.sprite(at + Point::new(x * turn, y), STAR, &[GOLD])?;
        }
    } else if facing.y >= 0 {
        pen.sprite(body + Point::new(2 * facing.x, 0), FACE, &palette)?;
    }
    Ok(())
}

fn sword<D: DrawTarget<Color = Rgb565>>(
    pen: &mut Pen<'_, D>,
    hand: Point,
    facing: Point,
    pose: Pose,
) -> Result<(), D::Error> {
    let aside = Point::new(facing.y.abs(), facing.x.abs());
    let tips = SWING.map(|(ahead, side)| facing * ahead + aside * side);
    let last = SWING.len() - 1;
    // The swing ends before the state does, which leaves a moment of follow-through.
    let step = last.min(pose.progress(SWING.len() as u32 + 3).unwrap_or_default() as usize);

    for &[from, to] in tips[step.saturating_sub(4)..=step].array_windows() {
        stroke(pen, hand + from, hand + to, 1, GOLD)?;
    }
    stroke(pen, hand, hand + tips[step], 2, STEEL)?;
    pen.sprite(hand + tips[step] / 2, STAR, &[GOLD])
}

fn stroke<D: DrawTarget<Color = Rgb565>>(
    pen: &mut Pen<'_, D>,
    from: Point,
    to: Point,
    width: u32,
    colour: Rgb565,
) -> Result<(), D::Error> {
    Line::new(from, to).points().try_for_each(|point| pen.rectangle(point, (width, width), colour))
}
