//! Lines, boxes and text as SVG, at fractions of a pixel.

use kinestate_compiler::text::printable;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// The plotting library could not draw.
pub type DrawError = DrawingAreaErrorKind<std::io::Error>;
pub(super) type Drawn = Result<(), DrawError>;
/// Pixels from the left, and from the top.
pub(super) type Point = (f64, f64);

/// About how wide a character of a label is.
pub(super) const GLYPH: f64 = 7.0;
/// Plotters has only whole coordinates, which make a slope wobble. So it gets this many to a pixel.
const FINE: f64 = 16.0;

/// How text looks, and which part of it lies at its point.
#[derive(Clone, Copy)]
pub(super) struct Lettering {
    pub(super) size: f64,
    pub(super) colour: RGBColor,
    pub(super) side: HPos,
}

pub(super) struct Canvas<'a>(DrawingArea<SVGBackend<'a>, Shift>);

/// The SVG of what `paint` draws on white.
pub(super) fn picture(
    (width, height): Point,
    paint: impl FnOnce(&Canvas<'_>) -> Drawn,
) -> Result<String, DrawError> {
    let size = (fine(width) as u32, fine(height) as u32);
    let mut svg = String::new();
    {
        let canvas = Canvas(SVGBackend::with_string(&mut svg, size).into_drawing_area());
        canvas.0.fill(&WHITE)?;
        paint(&canvas)?;
        canvas.0.present()?;
    }
    // The `viewBox` keeps the fine size, so this scales the drawing back to pixels.
    Ok(svg.replacen(
        &format!(r#"width="{}" height="{}""#, size.0, size.1),
        &format!(r#"width="{width}" height="{height}""#),
        1,
    ))
}

impl Canvas<'_> {
    pub(super) fn line(
        &self,
        points: impl IntoIterator<Item = Point>,
        colour: RGBColor,
        width: f64,
    ) -> Drawn {
        let mut points: Vec<_> = points.into_iter().map(place).collect();
        points.dedup();
        self.0.draw(&PathElement::new(points, colour.stroke_width(fine(width) as u32)))
    }

    pub(super) fn fill(&self, corners: [Point; 2], colour: RGBColor) -> Drawn {
        self.0.draw(&Rectangle::new(corners.map(place), colour.filled()))
    }

    pub(super) fn dot(&self, centre: Point, colour: RGBColor) -> Drawn {
        self.0.draw(&Circle::new(place(centre), fine(3.0), colour.filled()))
    }

    /// Draws as much of `text` as fits in `width`.
    pub(super) fn text(&self, text: &str, at: Point, width: f64, look: Lettering) -> Drawn {
        let Some(shown) = shorten(&printable(text), (width / GLYPH) as usize) else {
            return Ok(());
        };
        let font = ("sans-serif", look.size * FINE).into_font();
        let style = font.color(&look.colour).pos(Pos::new(look.side, VPos::Center));
        self.0.draw_text(&shown, &style, place(at))
    }
}

fn fine(pixels: f64) -> i32 {
    (pixels * FINE).round() as i32
}

fn place((x, y): Point) -> (i32, i32) {
    (fine(x), fine(y))
}

/// `text` in `room` characters. Of a path it keeps the last name, which says the most.
fn shorten(text: &str, room: usize) -> Option<String> {
    let leaf = text.rsplit('/').next().unwrap_or_default();
    match [text, leaf].into_iter().find(|text| text.chars().count() <= room) {
        Some(whole) => Some(whole.to_owned()),
        None => (room >= 3).then(|| leaf.chars().take(room - 1).chain(['…']).collect()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_has_its_size_in_pixels_and_finer_coordinates() {
        let svg = picture((10.0, 5.0), |canvas| canvas.line([(0.0, 0.0), (1.5, 0.25)], RED, 1.0));
        let svg = svg.unwrap();
        assert!(svg.starts_with(r#"<svg width="10" height="5" viewBox="0 0 160 80""#), "{svg}");
        assert!(svg.contains("0,0 24,4"), "{svg}");
    }
}
