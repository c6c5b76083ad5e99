//! The figures above and below the field: what the machine is doing, and what it has done.

use core::fmt;
use core::time::Duration;

use embedded_graphics::mono_font::ascii::{FONT_5X7, FONT_6X10};
use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::*;

use super::pen::Anchor::{self, Left, Right};
use super::pen::{Pen, rgb};
use super::{Pose, SCREEN, colour, scenery};
use crate::{ActorState, Journal, Transition};

const PANEL: Rgb565 = rgb(0x1B_2030);
const TRACK: Rgb565 = rgb(0x3B_4560);
const TEXT: Rgb565 = rgb(0xF2_F4F8);
const FAINT: Rgb565 = rgb(0x8E_98B0);
const WARNING: Rgb565 = rgb(0xF5_D276);
const LEFT: Anchor = Left(2);
const RIGHT: Anchor = Right(127);

pub(super) fn header<D: DrawTarget<Color = Rgb565>>(
    pen: &mut Pen<'_, D>,
    pose: Pose,
    previous: Option<ActorState>,
) -> Result<(), D::Error> {
    pen.rectangle((0, 0), (SCREEN.width, 11), PANEL)?;
    pen.text((LEFT, 1), &FONT_6X10, colour(pose.state), name(pose.state))?;
    if let Some(previous) = previous {
        pen.text((Left(43), 3), &FONT_5X7, FAINT, format_args!("WAS {}", name(previous)))?;
    }
    pen.text((RIGHT, 1), &FONT_6X10, TEXT, short(pose.time))?;

    let remaining = pose.progress(SCREEN.width).map_or(0, |gone| SCREEN.width - gone);
    pen.rectangle((0, 11), (SCREEN.width, 3), TRACK)?;
    pen.rectangle((0, 11), (remaining, 3), colour(pose.state))
}

pub(super) fn score<D: DrawTarget<Color = Rgb565>>(
    pen: &mut Pen<'_, D>,
    score: u16,
) -> Result<(), D::Error> {
    let digits = score.max(1).ilog10() + 1;
    pen.rectangle((0, 14), (12 + 5 * digits, 9), PANEL)?;
    scenery::sprout(pen, Point::new(5, 18))?;
    pen.text((Left(11), 15), &FONT_5X7, TEXT, score)
}

pub(super) fn footer<D: DrawTarget<Color = Rgb565>>(
    pen: &mut Pen<'_, D>,
    journal: &Journal,
    overflows: u8,
) -> Result<(), D::Error> {
    let top = scenery::BOTTOM;
    pen.rectangle((0, top), (SCREEN.width, SCREEN.height - top as u32), PANEL)?;
    pen.text((LEFT, top + 2), &FONT_5X7, FAINT, format_args!("COUNT {}", journal.count()))?;
    let ink = if overflows > 0 { WARNING } else { FAINT };
    pen.text((RIGHT, top + 2), &FONT_5X7, ink, format_args!("OVERFLOWS {overflows}"))?;
    pen.rectangle((0, top + 10), (SCREEN.width, 1), TRACK)?;

    for (Transition { from, to, dwell }, y) in journal.latest().zip((top + 13..).step_by(9)) {
        let line = format_args!("{}>{} {}", name(from), name(to), short(dwell));
        pen.rectangle((2, y), (3, 7), colour(to))?;
        pen.text((Left(8), y - 1), &FONT_6X10, TEXT, line)?;
    }
    Ok(())
}

fn name(state: ActorState) -> &'static str {
    match state {
        ActorState::Idle => "IDLE",
        ActorState::Walk => "WALK",
        ActorState::Attack => "ATTACK",
        ActorState::Hurt => "HURT",
    }
}

/// A time in the finest unit that fits it in five characters.
fn short(time: Duration) -> impl fmt::Display {
    fmt::from_fn(move |f| match time.as_secs() {
        0 => write!(f, "{}ms", time.subsec_millis()),
        seconds @ ..100 => write!(f, "{seconds}.{}s", time.subsec_millis() / 100),
        seconds @ ..10_000 => write!(f, "{seconds}s"),
        seconds => write!(f, "{}h", seconds / 3_600),
    })
}
