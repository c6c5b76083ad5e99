//! A buffer of pixels that embedded-graphics draws on, with short names for the usual shapes.

use std::convert::Infallible;

use embedded_graphics::mono_font::{MonoFont, MonoTextStyle, iso_8859_1};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{
    Ellipse, Line, PrimitiveStyle, Rectangle, RoundedRectangle, Triangle,
};
use embedded_graphics::text::{Baseline, Text};

pub(crate) type Colour = Rgb888;
type At = (i32, i32);

/// A colour from `0xRRGGBB`.
pub(crate) const fn rgb(hex: u32) -> Colour {
    Colour::new((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

#[derive(Clone, Copy)]
pub(crate) enum Font {
    /// 6 by 10 pixels.
    Small,
    /// 7 by 13 pixels.
    Bold,
    /// 10 by 20 pixels.
    Title,
}

impl Font {
    fn glyphs(self) -> &'static MonoFont<'static> {
        match self {
            Self::Small => &iso_8859_1::FONT_6X10,
            Self::Bold => &iso_8859_1::FONT_7X13_BOLD,
            Self::Title => &iso_8859_1::FONT_10X20,
        }
    }

    pub(crate) fn width_of(self, text: &str) -> i32 {
        text.chars().count() as i32 * self.glyphs().character_size.width as i32
    }
}

pub(crate) struct Canvas {
    width: usize,
    pixels: Vec<u32>,
}

fn area((x, y): At, (width, height): At) -> Rectangle {
    Rectangle::new(Point::new(x, y), Size::new(width.max(0) as u32, height.max(0) as u32))
}

impl Canvas {
    pub(crate) fn new((width, height): (usize, usize)) -> Self {
        Self { width, pixels: vec![0; width * height] }
    }

    /// Row by row, as `0xRRGGBB`.
    pub(crate) fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    pub(crate) fn put(&mut self, shape: &impl Drawable<Color = Colour>) {
        let Ok(_) = shape.draw(self);
    }

    pub(crate) fn rectangle(&mut self, top_left: At, size: At, colour: Colour) {
        self.put(&area(top_left, size).into_styled(PrimitiveStyle::with_fill(colour)));
    }

    pub(crate) fn rounded(&mut self, top_left: At, size: At, radius: u32, colour: Colour) {
        let shape =
            RoundedRectangle::with_equal_corners(area(top_left, size), Size::new_equal(radius));
        self.put(&shape.into_styled(PrimitiveStyle::with_fill(colour)));
    }

    pub(crate) fn ellipse(&mut self, centre: At, size: At, colour: Colour) {
        self.put(
            &Ellipse::with_center(centre.into(), area(centre, size).size)
                .into_styled(PrimitiveStyle::with_fill(colour)),
        );
    }

    pub(crate) fn triangle(&mut self, [a, b, c]: [At; 3], colour: Colour) {
        self.put(
            &Triangle::new(a.into(), b.into(), c.into())
                .into_styled(PrimitiveStyle::with_fill(colour)),
        );
    }

    pub(crate) fn line(&mut self, from: At, to: At, width: u32, colour: Colour) {
        self.put(
            &Line::new(from.into(), to.into())
                .into_styled(PrimitiveStyle::with_stroke(colour, width)),
        );
    }

    pub(crate) fn text(&mut self, top_left: At, text: &str, font: Font, colour: Colour) {
        self.put(&Text::with_baseline(
            text,
            top_left.into(),
            MonoTextStyle::new(font.glyphs(), colour),
            Baseline::Top,
        ));
    }

    pub(crate) fn centred(&mut self, (middle, top): At, text: &str, font: Font, colour: Colour) {
        self.text((middle - font.width_of(text) / 2, top), text, font, colour);
    }

    /// Lays `colour` over an area, from clear at 0 to opaque at 1.
    pub(crate) fn tint(&mut self, top_left: At, size: At, colour: Colour, opacity: f32) {
        let over = colour.into_storage().to_le_bytes();
        for point in area(top_left, size).intersection(&self.bounding_box()).points() {
            let pixel = &mut self.pixels[point.y as usize * self.width + point.x as usize];
            let under = pixel.to_le_bytes();
            let mixed = |channel: usize| {
                (f32::from(under[channel]) * (1.0 - opacity) + f32::from(over[channel]) * opacity)
                    as u8
            };
            *pixel = u32::from_le_bytes(std::array::from_fn(mixed));
        }
    }

    /// Blends `colour` into one pixel additively.
    #[inline]
    pub(crate) fn lighten(&mut self, (x, y): At, colour: Colour) {
        if (0..self.width as i32).contains(&x)
            && y >= 0
            && let Some(pixel) = self.pixels.get_mut(y as usize * self.width + x as usize)
        {
            let [blue, green, red, _] = pixel.to_le_bytes();
            *pixel = u32::from_le_bytes([
                blue.saturating_add(colour.b()),
                green.saturating_add(colour.g()),
                red.saturating_add(colour.r()),
                0,
            ]);
        }
    }

    /// A row of keys, each with what it does.
    pub(crate) fn keys(&mut self, (mut x, y): At, keys: &[(&str, &str)]) {
        for (key, action) in keys {
            let width = Font::Small.width_of(key) + 6;
            self.rounded((x, y - 2), (width, 13), 3, rgb(0x3B_4560));
            self.text((x + 3, y), key, Font::Small, rgb(0xF2_F4F8));
            self.text((x + width + 4, y), action, Font::Small, rgb(0xA9_B2C7));
            x += width + Font::Small.width_of(action) + 14;
        }
    }
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        Size::new(self.width as u32, (self.pixels.len() / self.width) as u32)
    }
}

impl DrawTarget for Canvas {
    type Color = Colour;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Colour>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        let bounds = self.bounding_box();
        for Pixel(point, colour) in pixels.into_iter().filter(|pixel| bounds.contains(pixel.0)) {
            self.pixels[point.y as usize * self.width + point.x as usize] = colour.into_storage();
        }
        Ok(())
    }

    // Most of a frame is rectangles, and the default fills them one pixel at a time.
    fn fill_solid(&mut self, area: &Rectangle, colour: Colour) -> Result<(), Infallible> {
        let area = area.intersection(&self.bounding_box());
        for y in area.rows().filter(|_| !area.is_zero_sized()) {
            let start = y as usize * self.width + area.top_left.x as usize;
            self.pixels[start..start + area.size.width as usize].fill(colour.into_storage());
        }
        Ok(())
    }
}
