//! Drawing a recording as SVG.

use std::collections::HashMap;
use std::ops::Range;

use kinestate_compiler::text::printable;
use kinestate_core::time::Micros;
use plotters::coord::Shift;
use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::record::{Lane, Recording, Sample};
use crate::trace::spell_value;

/// The most properties, and the most layers, that a picture has.
pub const MAX_LANES: usize = 48;

/// The plotting library could not draw.
pub type DrawError = DrawingAreaErrorKind<std::io::Error>;
type Drawn = Result<(), DrawError>;

const WIDTH: i32 = 1100;
const LEFT: i32 = 76;
const RIGHT: i32 = WIDTH - 32;
const TITLE: i32 = 48;
const HEADING: i32 = 26;
const CURVE: i32 = 84;
const BAND: i32 = 24;
const GAP: i32 = 10;
const CUE_ROWS: usize = 3;
const CUE_ROW: i32 = 16;
const AXIS: i32 = 40;
/// About how wide a character of a label is.
const GLYPH: i32 = 7;

const INK: RGBColor = RGBColor(32, 38, 48);
const FAINT: RGBColor = RGBColor(110, 118, 130);
const RULE: RGBColor = RGBColor(218, 222, 229);
const PANEL: RGBColor = RGBColor(247, 248, 250);
const PLAIN_BAND: RGBColor = RGBColor(228, 232, 238);
const CUE: RGBColor = RGBColor(190, 60, 140);
const LINES: [RGBColor; 5] = [
    RGBColor(37, 99, 235),
    RGBColor(217, 105, 14),
    RGBColor(13, 148, 112),
    RGBColor(124, 78, 220),
    RGBColor(210, 52, 70),
];
const FILLS: [RGBColor; 8] = [
    RGBColor(199, 220, 252),
    RGBColor(253, 220, 180),
    RGBColor(190, 234, 212),
    RGBColor(224, 210, 250),
    RGBColor(252, 205, 208),
    RGBColor(246, 234, 170),
    RGBColor(188, 230, 240),
    RGBColor(218, 232, 190),
];

impl Lane<Sample> {
    /// The least and the greatest number, if it is ever more than one.
    fn extent(&self) -> Option<Range<f64>> {
        let numbers = self.points.iter().filter_map(|(_, sample)| sample.number());
        let (least, greatest) = numbers
            .fold((f64::MAX, f64::MIN), |(low, high), number| (low.min(number), high.max(number)));
        (least < greatest).then_some(least..greatest)
    }

    /// Its values as labels, each from the time at which it first differs.
    fn labels(&self) -> Vec<(Micros, String)> {
        let label = |sample: &Sample| match sample {
            Sample::Unknown => String::new(),
            Sample::Number(number) => spell_value((*number).into()),
            Sample::Other(text) => text.clone(),
        };
        let mut labels: Vec<_> =
            self.points.iter().map(|(time, sample)| (*time, label(sample))).collect();
        labels.dedup_by(|later, earlier| later.1 == earlier.1);
        labels
    }
}

impl Sample {
    fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some((*number).into()) } else { None }
    }
}

impl Recording {
    /// The picture.
    pub fn to_svg(&self) -> Result<String, DrawError> {
        let properties =
            self.properties.iter().map(|lane| if lane.extent().is_some() { CURVE } else { BAND });
        let cues = (!self.cues.is_empty()).then_some(CUE_ROWS as i32 * CUE_ROW);
        let lanes = properties.chain(self.layers.iter().map(|_| BAND)).chain(cues);
        let height = TITLE + lanes.map(|lane| HEADING + lane + GAP).sum::<i32>() + AXIS;
        let mut svg = String::new();
        let area =
            SVGBackend::with_string(&mut svg, (WIDTH as u32, height as u32)).into_drawing_area();
        Canvas { area, recording: self, top: TITLE }.draw()?;
        Ok(svg)
    }
}

struct Canvas<'a> {
    area: DrawingArea<SVGBackend<'a>, Shift>,
    recording: &'a Recording,
    /// Where the next lane starts.
    top: i32,
}

impl Canvas<'_> {
    fn draw(mut self) -> Drawn {
        let recording = self.recording;
        self.area.fill(&WHITE)?;
        self.text(&recording.title, (LEFT, 28), RIGHT - LEFT, (22, INK, HPos::Left))?;
        let mut colours = LINES.into_iter().cycle();
        for lane in &recording.properties {
            self.heading(&lane.name)?;
            match lane.extent() {
                Some(extent) => self.curve(lane, extent, colours.next().unwrap_or(INK))?,
                None => {
                    self.band(
                        &lane.labels(),
                        |label| if label == "true" { FILLS[2] } else { PLAIN_BAND },
                    )?
                }
            }
        }
        let mut seen = HashMap::new();
        for lane in &recording.layers {
            self.heading(&if lane.name.is_empty() {
                "states".into()
            } else {
                format!("states of {}", lane.name)
            })?;
            self.band(&lane.points, |label| {
                let next = FILLS[seen.len() % FILLS.len()];
                *seen.entry((&lane.name, label.to_owned())).or_insert(next)
            })?;
        }
        if !recording.cues.is_empty() {
            self.heading("cues")?;
            self.cues()?;
        }
        self.axis()?;
        self.area.present()
    }

    fn heading(&mut self, name: &str) -> Drawn {
        self.top += HEADING;
        self.text(name, (LEFT, self.top - 11), RIGHT - LEFT, (16, INK, HPos::Left))
    }

    fn curve(&mut self, lane: &Lane<Sample>, extent: Range<f64>, colour: RGBColor) -> Drawn {
        let (top, bottom) = (self.top, self.top + CURVE);
        self.top = bottom + GAP;
        self.area.draw(&Rectangle::new([(LEFT, top), (RIGHT, bottom)], PANEL.filled()))?;
        let margin = (extent.end - extent.start) * 0.12;
        let scale = RangedCoordf64::from(extent.start - margin..extent.end + margin);
        let y = |value: f64| scale.map(&value, (bottom, top));
        for tick in scale.key_points(5usize) {
            self.line([(LEFT, y(tick)), (RIGHT, y(tick))], RULE)?;
            self.text(
                &spell_value((tick as f32 + 0.0).into()),
                (LEFT - 8, y(tick)),
                LEFT - 8,
                (14, FAINT, HPos::Right),
            )?;
        }
        let mut moves: Vec<_> = self
            .recording
            .layers
            .iter()
            .flat_map(|layer| &layer.points)
            .map(|(time, _)| self.x(*time))
            .collect();
        moves.sort_unstable();
        moves.dedup();
        for x in moves {
            self.line([(x, top), (x, bottom)], RULE)?;
        }
        for stretch in lane
            .points
            .split(|(_, sample)| sample.number().is_none())
            .filter(|stretch| !stretch.is_empty())
        {
            let mut points: Vec<_> = stretch
                .iter()
                .filter_map(|(time, sample)| Some((self.x(*time), y(sample.number()?))))
                .collect();
            // Coordinates are whole pixels. Keeping one point for each height avoids a staircase.
            points = points.chunk_by(|a, b| a.1 == b.1).flat_map(simplify_level_run).collect();
            self.area.draw(&PathElement::new(points, colour.stroke_width(2)))?;
        }
        Ok(())
    }

    /// One box for each label, up to the next. An empty label is a gap.
    fn band(
        &mut self,
        labels: &[(Micros, String)],
        mut fill: impl FnMut(&str) -> RGBColor,
    ) -> Drawn {
        let (top, bottom) = (self.top, self.top + BAND);
        self.top = bottom + GAP;
        let ends = labels.iter().skip(1).map(|(time, _)| self.x(*time)).chain([RIGHT]);
        for ((start, label), right) in
            labels.iter().zip(ends).filter(|((_, label), _)| !label.is_empty())
        {
            let left = self.x(*start);
            self.area.draw(&Rectangle::new(
                [(left, top), ((right - 1).max(left + 1), bottom)],
                fill(label).filled(),
            ))?;
            self.text(
                label,
                (left + 5, (top + bottom) / 2),
                right - left - 8,
                (14, INK, HPos::Left),
            )?;
        }
        Ok(())
    }

    /// A flag for each cue, with its name in the first row that has room.
    fn cues(&mut self) -> Drawn {
        let mut free_from = [0; CUE_ROWS];
        for (time, name) in &self.recording.cues {
            let (x, width) = (self.x(*time), GLYPH * name.chars().count().min(24) as i32);
            let flips = x + width + 8 > WIDTH;
            let left = if flips { x - width - 7 } else { x };
            let row = free_from.iter().position(|&free| free <= left);
            let y = self.top + row.unwrap_or(0) as i32 * CUE_ROW + CUE_ROW / 2;
            self.line([(x, self.top - 2), (x, if row.is_some() { y } else { self.top + 2 })], CUE)?;
            if let Some(row) = row {
                free_from[row] = left + width + 14;
                self.area.draw(&Circle::new((x, y), 3, CUE.filled()))?;
                let (anchor, side) = if flips { (x - 7, HPos::Right) } else { (x + 7, HPos::Left) };
                self.text(name, (anchor, y), width, (14, CUE, side))?;
            }
        }
        self.top += CUE_ROWS as i32 * CUE_ROW + GAP;
        Ok(())
    }

    fn axis(&self) -> Drawn {
        self.line([(LEFT, self.top), (RIGHT, self.top)], FAINT)?;
        let ticks =
            RangedCoordf64::from(0.0..self.recording.duration.max(1) as f64).key_points(12usize);
        for tick in ticks.into_iter().map(|tick| tick.round() as Micros) {
            let x = self.x(tick);
            self.line([(x, self.top), (x, self.top + 5)], FAINT)?;
            self.text(
                &kinestate_compiler::text::time(tick),
                (x, self.top + 17),
                140,
                (14, FAINT, HPos::Center),
            )?;
        }
        Ok(())
    }

    fn x(&self, time: Micros) -> i32 {
        LEFT + (time as f64 / self.recording.duration.max(1) as f64 * f64::from(RIGHT - LEFT))
            .round() as i32
    }

    fn line(&self, ends: [(i32, i32); 2], colour: RGBColor) -> Drawn {
        self.area.draw(&PathElement::new(ends, colour))
    }

    /// Draws as much of the end of `text` as fits in `width`, since a path's end says the most.
    fn text(
        &self,
        text: &str,
        at: (i32, i32),
        width: i32,
        (size, colour, side): (u32, RGBColor, HPos),
    ) -> Drawn {
        let text = printable(text);
        let (length, room) = (text.chars().count(), (width / GLYPH).max(0) as usize);
        let leaf = text.rsplit('/').next().unwrap_or_default();
        let shown = match room {
            _ if length <= room => text.to_string(),
            _ if leaf.chars().count() <= room => leaf.to_owned(),
            0..3 => return Ok(()),
            _ => leaf.chars().take(room - 1).chain(['…']).collect(),
        };
        self.area.draw_text(
            &shown,
            &("sans-serif", size).into_font().color(&colour).pos(Pos::new(side, VPos::Center)),
            at,
        )
    }
}

/// The ends of a level stretch that is really flat, or the middle of one that is a rounded slope.
fn simplify_level_run(run: &[(i32, i32)]) -> Vec<(i32, i32)> {
    let (first, last) = (run[0], run[run.len() - 1]);
    if last.0 - first.0 > 24 {
        vec![first, last]
    } else {
        vec![(i32::midpoint(first.0, last.0), first.1)]
    }
}
