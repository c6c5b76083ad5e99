//! Lines, boxes and text as SVG, at fractions of a pixel.

use kinestate_compiler::text::printable;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// The plotting library could not draw.
pub type DrawError = DrawingAreaErrorKind<std::io::Error>;
pub(super) type DrawResult = Result<(), DrawError>;
/// Pixels from the left, and from the top.
pub(super) type PixelPosition = (f64, f64);

/// About how wide a character of a label is.
pub(super) const GLYPH: f64 = 7.0;
/// Plotters has only whole coordinates, which make a slope wobble. So a pixel is this many units.
const FINE: f64 = 16.0;

/// The size, colour and alignment of text.
#[derive(Clone, Copy)]
pub(super) struct LabelStyle {
    pub(super) size: f64,
    pub(super) colour: RGBColor,
    pub(super) side: HPos,
}

pub(super) struct PlotCanvas<'a>(DrawingArea<SVGBackend<'a>, Shift>);

/// The SVG of what `paint` draws on white.
pub(super) fn picture(
    (width, height): PixelPosition,
    paint: impl FnOnce(&PlotCanvas<'_>) -> DrawResult,
) -> Result<String, DrawError> {
    let size = (fine(width) as u32, fine(height) as u32);
    let mut svg = String::new();
    {
        let canvas = PlotCanvas(SVGBackend::with_string(&mut svg, size).into_drawing_area());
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

impl PlotCanvas<'_> {
    pub(super) fn line(
        &self,
        points: impl IntoIterator<Item = PixelPosition>,
        colour: RGBColor,
        width: f64,
    ) -> DrawResult {
        let mut points: Vec<_> = points.into_iter().map(place).collect();
        points.dedup();
        self.0.draw(&PathElement::new(points, colour.stroke_width(fine(width) as u32)))
    }

    pub(super) fn fill(&self, corners: [PixelPosition; 2], colour: RGBColor) -> DrawResult {
        self.0.draw(&Rectangle::new(corners.map(place), colour.filled()))
    }

    pub(super) fn area(
        &self,
        outline: impl IntoIterator<Item = PixelPosition>,
        colour: RGBColor,
    ) -> DrawResult {
        let mut points: Vec<_> = outline.into_iter().map(place).collect();
        points.dedup();
        self.0.draw(&Polygon::new(points, colour.filled()))
    }

    pub(super) fn dot(&self, centre: PixelPosition, colour: RGBColor) -> DrawResult {
        self.0.draw(&Circle::new(place(centre), fine(3.0), colour.filled()))
    }

    /// Draws as much of `text` as fits in `width`.
    pub(super) fn text(
        &self,
        text: &str,
        at: PixelPosition,
        width: f64,
        look: LabelStyle,
    ) -> DrawResult {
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

fn place((x, y): PixelPosition) -> (i32, i32) {
    (fine(x), fine(y))
}

/// Shortens `text` to `room` characters. A path is cut down to its last name first.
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
