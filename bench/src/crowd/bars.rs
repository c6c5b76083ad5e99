//! The results as an SVG bar chart, with a panel for each workload.

use std::error::Error;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::measure::Figure;
use crate::report::digits;

const COLUMNS: usize = 3;
const PANEL_WIDTH: i32 = 290;
const HEADING: i32 = 30;
const ROW: i32 = 18;
const BARS_LEFT: i32 = 66;
const LONGEST_BAR: i32 = 150;
/// A bar longer than this multiple of `hand`'s is cut, or it would flatten the others. A crowd's
/// bar is never cut.
const MAX_TIMES_HAND: f64 = 6.0;

const INK: RGBColor = RGBColor(0x24, 0x29, 0x2F);
const OURS: RGBColor = RGBColor(0x1F, 0x6F, 0xD0);
const PEERS: RGBColor = RGBColor(0xA0, 0xA8, 0xB4);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

pub(crate) fn svg(
    results: &[(String, Vec<Figure>)],
    instances: usize,
) -> Result<String, Box<dyn Error>> {
    let bars = results.iter().map(|(_, figures)| figures.len()).max();
    let bars = bars.ok_or("no crowd workload was run")? as i32;
    let (rows, columns) = (results.len().div_ceil(COLUMNS), results.len().clamp(2, COLUMNS));
    let size = (columns as i32 * PANEL_WIDTH, HEADING + rows as i32 * (HEADING + bars * ROW + 8));
    let mut svg = String::new();
    {
        let page =
            SVGBackend::with_string(&mut svg, (size.0 as u32, size.1 as u32)).into_drawing_area();
        page.fill(&WHITE)?;
        let (title, body) = page.split_vertically(HEADING);
        let text = format!("Nanoseconds per instance and frame, at {instances} instances");
        title.draw_text(&text, &font(17, FontStyle::Normal, HPos::Left), (10, HEADING / 2))?;
        for (area, (name, figures)) in body.split_evenly((rows, columns)).iter().zip(results) {
            panel(area, name, figures)?;
        }
        page.present()?;
    }
    Ok(svg)
}

fn font(size: u32, style: FontStyle, anchor: HPos) -> TextStyle<'static> {
    ("sans-serif", size, style).into_font().color(&INK).pos(Pos::new(anchor, VPos::Center))
}

fn is_crowd(subject: &str) -> bool {
    subject.starts_with("crowd")
}

fn panel(area: &Area<'_>, name: &str, figures: &[Figure]) -> Result<(), Box<dyn Error>> {
    area.draw_text(name, &font(15, FontStyle::Bold, HPos::Left), (10, HEADING / 2))?;
    let hand = figures.iter().find(|figure| figure.subject == "hand");
    let limit = hand.map_or(f64::INFINITY, |hand| hand.ns * MAX_TIMES_HAND);
    let crowds = figures.iter().filter(|figure| is_crowd(figure.subject));
    let limit = crowds.map(|figure| figure.ns).fold(limit, f64::max);
    let scale =
        figures.iter().map(|figure| figure.ns).filter(|&ns| ns <= limit).fold(0.0, f64::max);
    for (row, &Figure { subject, ns, .. }) in (0..).zip(figures) {
        let middle = HEADING + row * ROW + ROW / 2;
        let bar = |left, right, colour: RGBColor| {
            area.draw(&Rectangle::new([(left, middle - 6), (right, middle + 6)], colour.filled()))
        };
        let is_cut = ns > limit;
        let length =
            if is_cut { LONGEST_BAR + 24 } else { (ns / scale * f64::from(LONGEST_BAR)) as i32 };
        let end = BARS_LEFT + length.max(1);
        bar(BARS_LEFT, end, if is_crowd(subject) { OURS } else { PEERS })?;
        if is_cut {
            bar(end - 18, end - 15, WHITE)?;
            bar(end - 12, end - 9, WHITE)?;
        }
        let label = |anchor| font(14, FontStyle::Normal, anchor);
        area.draw_text(subject, &label(HPos::Right), (BARS_LEFT - 6, middle))?;
        area.draw_text(&digits(ns), &label(HPos::Left), (end + 5, middle))?;
    }
    Ok(())
}

#[test]
fn bars_are_to_scale_but_for_one_that_would_flatten_the_rest() {
    let figures = [("hand", 2.0), ("crowd", 1.0), ("loaded", 90.0)].map(|(subject, ns)| Figure {
        subject,
        ns,
        bytes: 0,
        frame_ns: None,
    });
    let svg = svg(&[("crowd-sparse".into(), figures.into())], 1_000).unwrap();
    for length in [LONGEST_BAR, LONGEST_BAR / 2, LONGEST_BAR + 24] {
        assert!(svg.contains(&format!("width=\"{length}\"")), "no bar of {length} in {svg}");
    }
    assert!(svg.contains("90.0"));
}
