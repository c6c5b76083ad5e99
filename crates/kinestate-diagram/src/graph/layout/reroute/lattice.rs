//! The lines along which arrows may run, and what lies at each of their crossings.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::graph::layout::geometry::{Point, Rect};
use crate::graph::layout::ports::PORT_GAP;
use crate::graph::layout::sketch::{ArrowPath, Sketch};

/// The least space between two lines.
const LEAST_GAP: i64 = 9;
/// How far from a box there are still lines.
const REACH: f64 = 200.0;
/// How near an arrow may pass to a box.
const CLEARANCE: f64 = 8.0;
const MAX_BOXES: usize = 1_000;
const MAX_CELLS: usize = 1 << 20;
/// Solids are listed by squares of this many lines.
const BUCKET: usize = 8;

/// Where two lines cross.
#[derive(Clone, Copy, Default)]
pub(super) struct LatticeCell {
    /// The innermost box around it.
    pub(super) owner: Option<u32>,
    /// How many labels, names and boxes with nothing inside cover it.
    pub(super) covers: i16,
    /// How many arrows run through it: across, and down.
    pub(super) arrows: [i16; 2],
    /// Whether the border of a parent runs by it: across, and down.
    pub(super) borders: [bool; 2],
}

/// Something that no label may cover.
#[derive(Clone, Copy, PartialEq)]
enum Solid {
    /// A box with nothing inside.
    Leaf,
    /// The name of a parent or a layer.
    Name,
    Border,
    Label(usize),
    Arrowhead(usize),
}

pub(super) struct Lattice {
    /// The x of each line that runs down, and the y of each that runs across.
    pub(super) lines: [Vec<f64>; 2],
    /// Row by row.
    pub(super) cells: Vec<LatticeCell>,
    buckets: Vec<Vec<(Rect, Solid)>>,
    parents: Vec<(usize, Rect)>,
}

impl Lattice {
    /// `None` if it would be too large.
    pub(super) fn new(sketch: &Sketch, frames: &[Rect], areas: &[Rect]) -> Option<Self> {
        if frames.len() > MAX_BOXES {
            return None;
        }
        let lines = [
            lines(frames.iter().map(|frame| (frame.x, frame.right()))),
            lines(frames.iter().map(|frame| (frame.y, frame.bottom()))),
        ];
        let count = lines[0].len().checked_mul(lines[1].len()).filter(|&it| it <= MAX_CELLS)?;
        let buckets = vec![Vec::new(); lines.iter().map(|it| it.len() / BUCKET + 1).product()];
        let cells = vec![LatticeCell::default(); count];
        let mut lattice = Self { lines, cells, buckets, parents: Vec::new() };
        for (index, (node, &frame)) in sketch.nodes.iter().zip(frames).enumerate() {
            if node.regions.is_empty() {
                lattice.list(frame, Solid::Leaf);
                lattice.mark(frame.grown(CLEARANCE), |cell| cell.covers += 1);
                continue;
            }
            lattice.mark(frame, |cell| cell.owner = Some(index as u32));
            lattice.parents.push((index, frame));
            lattice.add_borders(frame);
            lattice.add_name(node.heading.at(frame.corner()));
            let heading = Rect { height: node.heading.height, ..frame };
            lattice.mark(heading, |cell| cell.borders[0] = true);
            lattice.list(heading, Solid::Border);
            for &region in &node.regions {
                lattice.add_borders(areas[region]);
                lattice.add_name(sketch.regions[region].title.at(areas[region].corner()));
            }
        }
        Some(lattice)
    }

    fn add_borders(&mut self, frame: Rect) {
        let (across, down) = (Rect { height: 0.0, ..frame }, Rect { width: 0.0, ..frame });
        let far = [Rect { y: frame.bottom(), ..across }, Rect { x: frame.right(), ..down }];
        for (axis, side) in [(0, across), (0, far[0]), (1, down), (1, far[1])] {
            self.mark(side.grown(CLEARANCE - 1.0), |cell| cell.borders[axis] = true);
            self.list(side, Solid::Border);
        }
    }

    fn add_name(&mut self, name: Rect) {
        if name.height > 0.0 {
            self.mark(name, |cell| cell.covers += 1);
            self.list(name, Solid::Name);
        }
    }

    pub(super) fn add(&mut self, edge: usize, route: &ArrowPath) {
        self.count(route, 1);
        solids(edge, route).for_each(|(area, solid)| self.list(area, solid));
    }

    pub(super) fn remove(&mut self, edge: usize, route: &ArrowPath) {
        self.count(route, -1);
        for (area, solid) in solids(edge, route) {
            self.buckets_at(area).for_each(|it| self.buckets[it].retain(|other| other.1 != solid));
        }
    }

    fn count(&mut self, route: &ArrowPath, by: i16) {
        for ends in route.points().windows(2) {
            let piece = Rect::spanning(ends[0], ends[1]);
            let axis = usize::from(piece.height > piece.width);
            self.mark(piece.grown(PORT_GAP / 2.0), |cell| {
                cell.arrows[axis] = cell.arrows[axis].wrapping_add(by)
            });
        }
        if let Some(label) = route.label {
            self.mark(label.grown(4.0), |cell| cell.covers += by);
        }
    }

    /// Whether `route` misses every label and name, and every box but its `holders`.
    pub(super) fn is_clear(&self, route: &ArrowPath, holders: &[usize]) -> bool {
        let is_free = |area: Rect, stops: fn(Solid) -> bool| {
            let solids = self.solids_at(area).filter(|it| stops(it.1)).map(|it| it.0);
            let parents = self.parents.iter().filter(|it| !holders.contains(&it.0)).map(|it| it.1);
            // A route's ends lie on their boxes, give or take some rounding.
            !solids.chain(parents).any(|other| other.grown(-3.0).overlaps(area))
        };
        let stops_arrows = |solid| !matches!(solid, Solid::Border | Solid::Arrowhead(_));
        let stops_labels = |solid| !matches!(solid, Solid::Arrowhead(_));
        route.points().windows(2).all(|it| is_free(Rect::spanning(it[0], it[1]), stops_arrows))
            && route.label.is_none_or(|label| is_free(label, stops_labels))
    }

    /// How many cells of arrows `label` would hide, or `None` if it would hide something solid.
    pub(super) fn hidden_by(&self, label: Rect) -> Option<usize> {
        let padded = label.grown(3.0);
        let is_free = !self.solids_at(padded).any(|(other, _)| other.overlaps(padded));
        is_free.then(|| self.within(label).filter(|&it| self.cells[it].arrows != [0, 0]).count())
    }

    pub(super) fn point(&self, cell: usize) -> Point {
        let [xs, ys] = &self.lines;
        Point { x: xs[cell % xs.len()], y: ys[cell / xs.len()] }
    }

    /// The lines from `least` to `greatest` on an axis.
    pub(super) fn between(&self, axis: usize, least: f64, greatest: f64) -> Range<usize> {
        let lines = &self.lines[axis];
        lines.partition_point(|&at| at < least)..lines.partition_point(|&at| at <= greatest)
    }

    fn within(&self, area: Rect) -> impl Iterator<Item = usize> + use<> {
        let (columns, width) = (self.between(0, area.x, area.right()), self.lines[0].len());
        let rows = self.between(1, area.y, area.bottom());
        rows.flat_map(move |row| columns.clone().map(move |column| row * width + column))
    }

    fn mark(&mut self, area: Rect, change: impl Fn(&mut LatticeCell)) {
        self.within(area).for_each(|cell| change(&mut self.cells[cell]));
    }

    fn buckets_at(&self, area: Rect) -> impl Iterator<Item = usize> + use<> {
        let columns = self.between(0, area.x, area.right());
        let rows = self.between(1, area.y, area.bottom());
        let width = self.lines[0].len() / BUCKET + 1;
        (rows.start / BUCKET..=rows.end / BUCKET).flat_map(move |row| {
            (columns.start / BUCKET..=columns.end / BUCKET).map(move |column| row * width + column)
        })
    }

    fn list(&mut self, area: Rect, solid: Solid) {
        self.buckets_at(area).for_each(|bucket| self.buckets[bucket].push((area, solid)));
    }

    fn solids_at(&self, area: Rect) -> impl Iterator<Item = (Rect, Solid)> {
        self.buckets_at(area).flat_map(|bucket| &self.buckets[bucket]).copied()
    }
}

fn solids(edge: usize, route: &ArrowPath) -> impl Iterator<Item = (Rect, Solid)> + use<> {
    let tip = route.curves.last().map(|&[.., tip]| Rect::spanning(tip, tip).grown(CLEARANCE));
    let label = route.label.map(|label| (label, Solid::Label(edge)));
    label.into_iter().chain(tip.map(|tip| (tip, Solid::Arrowhead(edge))))
}

/// The lines of one axis: through the middle of each box, and then evenly out from its sides.
fn lines(extents: impl Iterator<Item = (f64, f64)>) -> Vec<f64> {
    let mut extents: Vec<_> =
        extents.map(|(from, to)| (from.midpoint(to), (to - from) / 2.0)).collect();
    // Small boxes come first, since they have the fewest ports.
    extents.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mut lines = BTreeSet::new();
    let mut add = |at: f64| {
        let at = at.round() as i64;
        if lines.range(at - LEAST_GAP + 1..at + LEAST_GAP).next().is_none() {
            lines.insert(at);
        }
    };
    extents.iter().for_each(|&(middle, _)| add(middle));
    for step in 1..=(2.0 * REACH / PORT_GAP) as u8 {
        for &(middle, half) in &extents {
            let skipped = (half - REACH).max(0.0);
            let offset = skipped + f64::from(step) * PORT_GAP;
            if offset <= half + REACH {
                add(middle - offset);
                add(middle + offset);
            }
        }
    }
    let mut lines: Vec<_> = lines.into_iter().map(|at| at as f64).collect();
    // A label goes halfway across a wide gap.
    let wide = lines.windows(2).filter(|pair| pair[1] - pair[0] > 4.0 * PORT_GAP);
    lines.extend(wide.map(|pair| pair[0].midpoint(pair[1])).collect::<Vec<_>>());
    lines.sort_by(f64::total_cmp);
    lines
}
