//! A few rows of the screen in memory, for a board that has no room for all of them.

use core::convert::Infallible;

use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;

use super::SCREEN;

pub(super) const ROWS: usize = 16;

/// Keeps what is drawn on the rows from `top` down, and drops the rest.
pub(super) struct Strip {
    pub(super) top: i32,
    rows: [[Rgb565; SCREEN.width as usize]; ROWS],
}

impl Strip {
    pub(super) fn new() -> Self {
        Self { top: 0, rows: [[Rgb565::BLACK; _]; _] }
    }

    pub(super) fn pixels(&self) -> impl Iterator<Item = Rgb565> {
        self.rows.as_flattened().iter().copied()
    }
}

impl Dimensions for Strip {
    fn bounding_box(&self) -> Rectangle {
        Rectangle::new(Point::new(0, self.top), Size::new(SCREEN.width, ROWS as u32))
    }
}

impl DrawTarget for Strip {
    type Color = Rgb565;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb565>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for Pixel(point, colour) in pixels {
            // A negative coordinate wraps to an index that is out of range too.
            let row = self.rows.get_mut((point.y - self.top) as usize);
            if let Some(pixel) = row.and_then(|row| row.get_mut(point.x as usize)) {
                *pixel = colour;
            }
        }
        Ok(())
    }
}
