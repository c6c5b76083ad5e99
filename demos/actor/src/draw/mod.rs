//! Turns the game into pixels. It reads the machine, and never changes it.

mod character;
mod panel;
mod pen;
mod scenery;
mod strip;

use core::time::Duration;

use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::*;

use crate::game::time_limit;
use crate::{Actor, ActorState, Game};
use pen::{Pen, rgb};
use strip::Strip;

/// The size of a frame.
pub const SCREEN: Size = Size::new(128, 128);

impl Game {
    /// Draws a frame in layers, back to front. On a display with no frame buffer that flickers, so
    /// use [`draw_in_strips`](Self::draw_in_strips) there.
    pub fn draw<D: DrawTarget<Color = Rgb565>>(&self, target: &mut D) -> Result<(), D::Error> {
        let (mut pen, pose) = (Pen(target), Pose::of(self.actor()));
        let field = self.field();
        let is_behind = |at: Point| at.y <= field.position().y;

        scenery::ground(&mut pen)?;
        for bush in field.bushes().filter(|bush| !bush.is_grown() || is_behind(bush.at)) {
            scenery::bush(&mut pen, bush)?;
        }
        character::draw(&mut pen, field, pose)?;
        for bush in field.bushes().filter(|bush| bush.is_grown() && !is_behind(bush.at)) {
            scenery::bush(&mut pen, bush)?;
        }
        panel::score(&mut pen, field.score())?;
        panel::header(&mut pen, pose, self.actor().previous())?;
        panel::footer(&mut pen, self.journal(), self.actor().overflows())
    }

    /// Draws the same frame through 4 KiB of stack, and sends each pixel once, from the top down.
    pub fn draw_in_strips<D: DrawTarget<Color = Rgb565>>(
        &self,
        display: &mut D,
    ) -> Result<(), D::Error> {
        let mut strip = Strip::new();
        for top in (0..SCREEN.height as i32).step_by(strip::ROWS) {
            strip.top = top;
            let Ok(()) = self.draw(&mut strip);
            display.fill_contiguous(&strip.bounding_box(), strip.pixels())?;
        }
        Ok(())
    }
}

/// The active state and its time, on which all of the character's animation depends.
#[derive(Clone, Copy)]
struct Pose {
    state: ActorState,
    time: Duration,
}

impl Pose {
    fn of(actor: &Actor) -> Self {
        let state = actor.active().unwrap_or(ActorState::Idle);
        Self { state, time: actor.time_in(state).unwrap_or_default() }
    }

    /// How much of a timed state has gone by, from 0 to `whole`.
    fn progress(self, whole: u32) -> Option<u32> {
        let limit = time_limit(self.state)?;
        Some(self.time.min(limit).as_millis() as u32 * whole / limit.as_millis() as u32)
    }

    /// True in the second half of a two-beat cycle.
    fn is_offbeat(self, beat_millis: u32) -> bool {
        self.time.as_millis() as u32 / beat_millis % 2 == 1
    }
}

fn colour(state: ActorState) -> Rgb565 {
    match state {
        ActorState::Idle => rgb(0x30_E0F0),
        ActorState::Walk => rgb(0x60_F060),
        ActorState::Attack => rgb(0xFF_9820),
        ActorState::Hurt => rgb(0xFF_3838),
    }
}
