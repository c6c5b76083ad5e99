//! The actor in a window. The game itself is the crate in `demos/actor`, which firmware runs too.

#[cfg(test)]
mod tests;

use std::convert::Infallible;
use std::path::Path;
use std::time::Duration;

use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::*;
use kinestate_actor::{Buttons, SCREEN};

use crate::stage::{self, Canvas, Game, Input, Key, rgb};

/// Canvas pixels per display pixel.
const ZOOM: i32 = 2;
/// Where the display lies on the canvas.
const CORNER: Point = Point::new(12, 12);

impl Game for kinestate_actor::Game {
    const TITLE: &'static str = "Kinestate: actor";
    const SIZE: (usize, usize) = (280, 316);
    const SCALE: usize = 2;

    fn update(&mut self, input: &Input, dt: Duration) {
        // A tap that is over within a frame still counts as down for that frame.
        let is_down = |key| input.is_held(key) || input.was_pressed(key);
        let buttons = Buttons {
            up: is_down(Key::Up),
            down: is_down(Key::Down),
            left: is_down(Key::Left),
            right: is_down(Key::Right),
            attack: is_down(Key::Space),
            hurt: is_down(Key::Enter),
        };
        kinestate_actor::Game::update(self, buttons, dt);
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.rectangle((0, 0), (280, 316), rgb(0x10_131E));
        canvas.rounded((8, 8), (264, 264), 5, rgb(0x3B_4560));
        let Ok(()) = kinestate_actor::Game::draw(self, &mut Display(canvas));
        canvas.keys((12, 281), &[("Arrows", "walk"), ("Space", "attack"), ("Enter", "hurt")]);
        canvas.keys((12, 299), &[("hold Enter + Space", "overflow a chain")]);
    }
}

/// The part of the canvas that stands in for a board's display.
struct Display<'a>(&'a mut Canvas);

impl OriginDimensions for Display<'_> {
    fn size(&self) -> Size {
        SCREEN
    }
}

impl DrawTarget for Display<'_> {
    type Color = Rgb565;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb565>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        let bounds = self.bounding_box();
        for Pixel(point, colour) in pixels.into_iter().filter(|pixel| bounds.contains(pixel.0)) {
            self.0.rectangle((CORNER + point * ZOOM).into(), (ZOOM, ZOOM), colour.into());
        }
        Ok(())
    }
}

pub(crate) fn play(recording: Option<&Path>, link: bool) -> minifb::Result<()> {
    let game = recording.map_or_else(kinestate_actor::Game::new, kinestate_actor::Game::recorded);
    stage::play(if link { game.shared() } else { game })
}
