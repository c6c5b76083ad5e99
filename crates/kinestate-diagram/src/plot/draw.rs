//! Laying a recording out as lanes over one time axis.

use std::ops::Range;

use kinestate_compiler::text::time;
use kinestate_core::time::Micros;
use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;
use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;

use super::canvas::{self, DrawError, DrawResult, GLYPH, LabelStyle, PlotCanvas};
use super::flags::{self, CueFlag};
use super::palette::{self, CUE, FAINT, INK, LINES, PANEL, RULE};
use super::record::{PlotData, PlotSample, TimeSeries};

const WIDTH: f64 = 1100.0;
const LEFT: f64 = 76.0;
const RIGHT: f64 = WIDTH - 32.0;
const TITLE: f64 = 48.0;
const HEADING: f64 = 26.0;
const CURVE: f64 = 110.0;
const BAND: f64 = 24.0;
const CLIP_ROW: f64 = 30.0;
const GAP: f64 = 10.0;
const CUE_ROW: f64 = 16.0;
/// The space on either side of a cue's label.
const CUE_PAD: f64 = 7.0;
const AXIS: f64 = 40.0;

const LABEL: LabelStyle = LabelStyle { size: 14.0, colour: INK, side: HPos::Left };
const SCALE: LabelStyle = LabelStyle { colour: FAINT, side: HPos::Right, ..LABEL };

impl TimeSeries<PlotSample> {
    /// The least and the greatest number, if it is ever more than one.
    fn extent(&self) -> Option<Range<f64>> {
        let numbers = self.points.iter().filter_map(|(_, sample)| sample.number());
        let (least, greatest) = numbers
            .fold((f64::MAX, f64::MIN), |(low, high), number| (low.min(number), high.max(number)));
        (least < greatest).then_some(least..greatest)
    }

    /// Its values as labels, with one entry for each change.
    fn labels(&self) -> Vec<(Micros, String)> {
        let label = |sample: &PlotSample| match sample {
            PlotSample::Unknown => String::new(),
            PlotSample::Number(number) => kinestate::Value::from(*number).spelled(),
            PlotSample::Other(text) => text.clone(),
        };
        let mut labels: Vec<_> =
            self.points.iter().map(|(time, sample)| (*time, label(sample))).collect();
        labels.dedup_by(|later, earlier| later.1 == earlier.1);
        labels
    }
}

impl PlotData {
    /// The picture.
    pub fn to_svg(&self) -> Result<String, DrawError> {
        let width = |name: &str| GLYPH * name.chars().count().min(24) as f64 + 2.0 * CUE_PAD;
        let flags =
            flags::place(self.cues.iter().map(|(time, name)| (self.x(*time), width(name))), WIDTH);
        let properties =
            self.properties.iter().map(|lane| self.curve_extent(lane).map_or(BAND, |_| CURVE));
        let clips =
            self.clips.iter().filter(|it| !it.is_empty()).map(|it| it.len() as f64 * CLIP_ROW);
        let lanes = properties
            .chain(self.layers.iter().map(|_| BAND))
            .chain(clips)
            .chain(cue_height(&flags));
        let height = TITLE + lanes.map(|lane| HEADING + lane + GAP).sum::<f64>() + AXIS;
        canvas::picture((WIDTH, height), |canvas| {
            PlotPage { canvas, recording: self, top: TITLE }.draw(&flags)
        })
    }

    /// The range of a lane's curve, or `None` if the lane is drawn as a band of labels.
    fn curve_extent(&self, lane: &TimeSeries<PlotSample>) -> Option<Range<f64>> {
        lane.extent().filter(|_| self.duration > 0)
    }

    fn x(&self, time: Micros) -> f64 {
        LEFT + time as f64 / self.duration.max(1) as f64 * (RIGHT - LEFT)
    }
}

/// The height of the cues' lane, if there is one.
fn cue_height(flags: &[CueFlag]) -> Option<f64> {
    flags.iter().filter_map(|flag| flag.row).max().map(|last| (last + 1) as f64 * CUE_ROW)
}

fn spell(number: f64) -> String {
    // Adding zero turns -0 into 0.
    kinestate::Value::from(number as f32 + 0.0).spelled()
}

struct PlotPage<'a, 'svg> {
    canvas: &'a PlotCanvas<'svg>,
    recording: &'a PlotData,
    /// Where the next lane starts.
    top: f64,
}

impl PlotPage<'_, '_> {
    fn draw(mut self, flags: &[CueFlag]) -> DrawResult {
        let recording = self.recording;
        let title = LabelStyle { size: 22.0, ..LABEL };
        self.canvas.text(&recording.title, (LEFT, 28.0), RIGHT - LEFT, title)?;
        let mut colours = LINES.into_iter().cycle();
        for lane in &recording.properties {
            match recording.curve_extent(lane) {
                Some(extent) => self.curve(lane, extent, colours.next().unwrap_or(INK))?,
                None => self.band(&lane.name, &lane.labels(), palette::value_fill)?,
            }
        }
        for (lane, clips) in recording.layers.iter().zip(&recording.clips) {
            let of = if lane.name.is_empty() { "" } else { " of " };
            let states: Vec<_> = lane.points.iter().map(|(_, label)| label.as_str()).collect();
            let fills = palette::state_fills(&states);
            self.band(&format!("states{of}{}", lane.name), &lane.points, |label| fills[label])?;
            self.clip_weights(&format!("clip weights{of}{}", lane.name), clips)?;
        }
        self.cues(flags)?;
        self.axis()
    }

    /// Draws the heading of the next lane, and returns the lane's top and bottom.
    fn lane(&mut self, name: &str, height: f64) -> Result<(f64, f64), DrawError> {
        let top = self.top + HEADING;
        self.top = top + height + GAP;
        let heading = LabelStyle { size: 16.0, ..LABEL };
        self.canvas.text(name, (LEFT, top - 11.0), (RIGHT - LEFT) * 0.7, heading)?;
        Ok((top, top + height))
    }

    fn curve(
        &mut self,
        lane: &TimeSeries<PlotSample>,
        extent: Range<f64>,
        colour: RGBColor,
    ) -> DrawResult {
        let (top, bottom) = self.lane(&lane.name, CURVE)?;
        let Self { canvas, recording, .. } = *self;
        // The extremes are sampled, so only about three digits of their distance mean anything.
        let step = 10f64.powf((extent.end - extent.start).log10().floor() - 2.0);
        let [min, max] = [extent.start, extent.end].map(|end| spell((end / step).round() * step));
        let range = format!("min {min}, max {max}");
        canvas.text(&range, (RIGHT, top - 11.0), RIGHT - LEFT, SCALE)?;
        canvas.fill([(LEFT, top), (RIGHT, bottom)], PANEL)?;
        let margin = (extent.end - extent.start) * 0.12;
        let (low, high) = (extent.start - margin, extent.end + margin);
        let y = |value: f64| bottom - (value - low) / (high - low) * CURVE;
        for tick in RangedCoordf64::from(low..high).key_points(6usize) {
            canvas.line([(LEFT, y(tick)), (RIGHT, y(tick))], RULE, 1.0)?;
            canvas.text(&spell(tick), (LEFT - 8.0, y(tick)), LEFT - 8.0, SCALE)?;
        }
        let moves = recording.layers.iter().flat_map(|layer| &layer.points);
        let mut moves: Vec<_> = moves.map(|(time, _)| recording.x(*time)).collect();
        moves.sort_by(f64::total_cmp);
        moves.dedup_by(|later, earlier| *later - *earlier < 1.0);
        for x in moves {
            canvas.line([(x, top), (x, bottom)], RULE, 1.0)?;
        }
        let stretches = lane.points.split(|(_, sample)| sample.number().is_none());
        for stretch in stretches.filter(|stretch| !stretch.is_empty()) {
            let points = stretch
                .iter()
                .filter_map(|(time, sample)| Some((recording.x(*time), y(sample.number()?))));
            canvas.line(points, colour, 2.0)?;
        }
        Ok(())
    }

    /// One row for each clip, filled to the top where its weight is 1.
    fn clip_weights(&mut self, name: &str, clips: &[TimeSeries<PlotSample>]) -> DrawResult {
        if clips.is_empty() {
            return Ok(());
        }
        let (top, _) = self.lane(name, clips.len() as f64 * CLIP_ROW)?;
        let Self { canvas, recording, .. } = *self;
        let names: Vec<_> = clips.iter().map(|clip| clip.name.as_str()).collect();
        let fills = palette::state_fills(&names);
        for (row, clip) in clips.iter().enumerate() {
            let (bottom, height) = (top + (row + 1) as f64 * CLIP_ROW, CLIP_ROW - 3.0);
            let point = |(time, weight): &(Micros, PlotSample)| {
                Some((recording.x(*time), bottom - weight.number()?.min(1.0) * height))
            };
            let mut outline: Vec<_> = clip.points.iter().filter_map(point).collect();
            outline.extend(outline.last().map(|&(_, y)| (RIGHT, y)));
            canvas.fill([(LEFT, bottom - height), (RIGHT, bottom)], PANEL)?;
            canvas.area(
                outline.iter().copied().chain([(RIGHT, bottom), (LEFT, bottom)]),
                fills[&*clip.name],
            )?;
            canvas.line(outline, FAINT, 1.0)?;
            canvas.text(&clip.name, (LEFT + 5.0, bottom - height / 2.0), RIGHT - LEFT, LABEL)?;
        }
        Ok(())
    }

    /// One box for each label, up to the next. An empty label is a gap.
    fn band(
        &mut self,
        name: &str,
        labels: &[(Micros, String)],
        fill: impl Fn(&str) -> RGBColor,
    ) -> DrawResult {
        let (top, bottom) = self.lane(name, BAND)?;
        let ends = labels.iter().skip(1).map(|(time, _)| self.recording.x(*time)).chain([RIGHT]);
        let boxes = labels.iter().zip(ends).filter(|((_, label), _)| !label.is_empty());
        for ((start, label), right) in boxes {
            let left = self.recording.x(*start);
            self.canvas
                .fill([(left, top), ((right - 1.0).max(left + 1.0), bottom)], fill(label))?;
            self.canvas.text(label, (left + 5.0, top + BAND / 2.0), right - left - 8.0, LABEL)?;
        }
        Ok(())
    }

    fn cues(&mut self, flags: &[CueFlag]) -> DrawResult {
        let Some(height) = cue_height(flags) else { return Ok(()) };
        let (top, _) = self.lane("cues", height)?;
        for (&CueFlag { x, width, flipped, row }, (_, name)) in
            flags.iter().zip(&self.recording.cues)
        {
            let y = row.map_or(top + 1.0, |row| top + (row as f64 + 0.5) * CUE_ROW);
            self.canvas.line([(x, top - 3.0), (x, y)], CUE, 1.0)?;
            if row.is_some() {
                self.canvas.dot((x, y), CUE)?;
                let room = width - 2.0 * CUE_PAD;
                let (at, room, side) = if flipped {
                    (x - CUE_PAD, room.min(x - CUE_PAD), HPos::Right)
                } else {
                    (x + CUE_PAD, room, HPos::Left)
                };
                self.canvas.text(name, (at, y), room, LabelStyle { colour: CUE, side, ..LABEL })?;
            }
        }
        Ok(())
    }

    fn axis(&self) -> DrawResult {
        let Self { canvas, recording, top } = *self;
        let look = LabelStyle { side: HPos::Center, ..SCALE };
        canvas.line([(LEFT, top), (RIGHT, top)], FAINT, 1.0)?;
        if recording.duration == 0 {
            let note = "no time passes in this scenario, so this is how it ends";
            return canvas.text(note, (LEFT.midpoint(RIGHT), top + 17.0), RIGHT - LEFT, look);
        }
        let ticks = RangedCoordf64::from(0.0..recording.duration as f64).key_points(16usize);
        for tick in ticks.into_iter().map(|tick| tick.round() as Micros) {
            let x = recording.x(tick);
            canvas.line([(x, top), (x, top + 5.0)], FAINT, 1.0)?;
            canvas.text(&time(tick), (x, top + 17.0), 140.0, look)?;
        }
        Ok(())
    }
}
