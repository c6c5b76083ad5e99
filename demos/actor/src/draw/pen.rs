//! Rectangles, sprites and formatted text on any target, with no heap.

use core::fmt::{self, Write};

use embedded_graphics::mono_font::{MonoFont, MonoTextStyle};
use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use embedded_graphics::text::{Baseline, Text};

/// A colour from `0xRRGGBB`.
pub(super) const fn rgb(hex: u32) -> Rgb565 {
    Rgb565::new((hex >> 16) as u8 >> 3, (hex >> 8) as u8 >> 2, hex as u8 >> 3)
}

/// Draws on a target, skipping what lies outside it. For a strip, that is most of the frame.
pub(super) struct Pen<'a, D>(pub(super) &'a mut D);

impl<D: DrawTarget<Color = Rgb565>> Pen<'_, D> {
    pub(super) fn rectangle(
        &mut self,
        top_left: impl Into<Point>,
        size: (u32, u32),
        colour: Rgb565,
    ) -> Result<(), D::Error> {
        let area = Rectangle::new(top_left.into(), size.into());
        self.0.fill_solid(&area.intersection(&self.0.bounding_box()), colour)
    }

    /// Draws `rows` around `middle`. A digit picks from `palette`, and anything else is clear.
    pub(super) fn sprite(
        &mut self,
        middle: Point,
        rows: &[&str],
        palette: &[Rgb565],
    ) -> Result<(), D::Error> {
        let visible = self.0.bounding_box().rows();
        for (row, y) in rows.iter().zip(middle.y - rows.len() as i32 / 2..) {
            if visible.contains(&y) {
                let cells = row.bytes().zip(middle.x - row.len() as i32 / 2..);
                self.0.draw_iter(cells.filter_map(|(cell, x)| {
                    let colour = palette.get(usize::from(cell.checked_sub(b'0')?))?;
                    Some(Pixel(Point::new(x, y), *colour))
                }))?;
            }
        }
        Ok(())
    }

    /// Writes one line, of which `anchor` gives the left or right end.
    pub(super) fn text(
        &mut self,
        (anchor, top): (Anchor, i32),
        font: &MonoFont<'_>,
        colour: Rgb565,
        text: impl fmt::Display,
    ) -> Result<(), D::Error> {
        let visible = self.0.bounding_box().rows();
        if top >= visible.end || top + font.character_size.height as i32 <= visible.start {
            return Ok(());
        }
        let mut line = Line { bytes: [0; _], length: 0 };
        // What does not fit the line would not fit the screen either.
        _ = write!(line, "{text}");
        let left = match anchor {
            Anchor::Left(left) => left,
            Anchor::Right(right) => right - line.length as i32 * font.character_size.width as i32,
        };
        let style = MonoTextStyle::new(font, colour);
        Text::with_baseline(line.as_str(), Point::new(left, top), style, Baseline::Top)
            .draw(self.0)?;
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Left(i32),
    Right(i32),
}

struct Line {
    bytes: [u8; 32],
    length: usize,
}

impl Line {
    fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..self.length]).unwrap_or_default()
    }
}

impl Write for Line {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let end = self.length + text.len();
        self.bytes.get_mut(self.length..end).ok_or(fmt::Error)?.copy_from_slice(text.as_bytes());
        self.length = end;
        Ok(())
    }
}
