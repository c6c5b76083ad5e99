//! Finding each arrow a way that keeps clear of boxes and labels, and its label a place on it.

use std::collections::HashMap;

use egui::{Pos2, Rect, Vec2};

use super::boxes::Boxes;
use super::captions::Captions;
use super::curve::{self, Course};
use crate::model::{Outline, Target};

/// How much further out an arrow may go to pass something.
const DETOURS: [f32; 8] = [0.0, 22.0, 45.0, 75.0, 115.0, 170.0, 240.0, 330.0];
pub(super) const LABEL_PLACES: [f32; 9] = [0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82];
/// Past this many arrows nothing is avoided, so that an edit stays quick.
const MOST_ROUTED: usize = 400;
const CELL: f32 = 128.0;
/// An arrow is tested at points this far apart, unless it is very long.
const STRIDE: f32 = 14.0;

#[derive(Clone)]
pub(super) struct Arrow {
    /// `None` for the one from Entry.
    pub(super) row: Option<usize>,
    pub(super) ends: [usize; 2],
    pub(super) points: Vec<Pos2>,
    pub(super) label: Rect,
    /// Where its label is drawn at the present zoom. `None` if that is folded up.
    pub(super) chip: Option<Rect>,
    /// Around its points and its label.
    pub(super) bounds: Rect,
    course: Course,
    label_place: f32,
}

impl Arrow {
    /// It between boxes that have moved.
    pub(super) fn retraced(&self, [tail, head]: [Rect; 2]) -> Self {
        let points = self.course.trace(tail, head);
        let mut centre = curve::along(&points, self.label_place);
        if let Course::Around { side, .. } = self.course {
            centre += side * self.label.size() / 2.0;
        }
        let label = Rect::from_center_size(centre, self.label.size());
        let chip = self.chip.map(|chip| chip.translate(centre - self.label.center()));
        Self { bounds: Rect::from_points(&points).union(label), points, label, chip, ..*self }
    }
}

/// The arrows that start in the root's region `root`.
pub(super) fn route(
    outline: &Outline,
    captions: &Captions,
    boxes: &Boxes,
    root: usize,
) -> Vec<Arrow> {
    let regions = outline.regions.iter().filter(|region| region.root == root);
    let entries = regions.filter_map(|region| Some((None, [region.nodes[0], region.initial?])));
    let rows = outline.rows.iter().enumerate().filter_map(|(index, row)| {
        let Target::Node(target) = row.target else { return None };
        let ends = [row.source, target];
        ends.iter().all(|&end| outline.root_of(end) == root).then_some((Some(index), ends))
    });
    let mut wanted: Vec<_> = entries.chain(rows).collect();
    let pair = |[tail, head]: [usize; 2]| (tail.min(head), tail.max(head));
    let length = |[tail, head]: [usize; 2]| {
        let (start, end) = curve::facing(boxes.frames[tail], boxes.frames[head]);
        start.distance(end) as u32
    };
    // Short arrows have the least choice, so they choose first.
    wanted.sort_by_cached_key(|&(_, ends)| (length(pair(ends).into()), pair(ends), ends));

    let mut router =
        Router { outline, boxes, cells: HashMap::new(), is_hasty: wanted.len() > MOST_ROUTED };
    for node in (0..outline.nodes.len()).filter(|&node| outline.root_of(node) == root) {
        let mut frame = boxes.frames[node];
        if !outline.nodes[node].regions.is_empty() {
            router.occupy(frame, Obstacle::Inside(node));
            frame.set_height(captions.nodes[node].size.y);
            frame.set_width(captions.nodes[node].size.x);
        }
        router.occupy(frame.expand(5.0), Obstacle::Box(node));
    }
    let mut arrows = Vec::new();
    for group in wanted.chunk_by(|one, other| pair(one.1) == pair(other.1)) {
        let size = |row: Option<usize>| row.map_or(Vec2::ZERO, |row| captions.rows[row].size);
        let widest = group.iter().fold(Vec2::ZERO, |widest, &(row, _)| widest.max(size(row)));
        for (index, &(row, ends)) in group.iter().enumerate() {
            let courses = router.courses(ends, (index, group.len()), widest);
            arrows.push(router.choose(row, ends, size(row), &courses));
        }
    }
    arrows
}

#[derive(Clone, Copy)]
enum Obstacle {
    /// A state with nothing inside, or the heading of one that has.
    Box(usize),
    Inside(usize),
    Label,
    Line,
}

struct Router<'a> {
    outline: &'a Outline,
    boxes: &'a Boxes,
    cells: HashMap<(i32, i32), Vec<(Rect, Obstacle)>>,
    is_hasty: bool,
}

fn cells(area: Rect) -> impl Iterator<Item = (i32, i32)> {
    // A box that is far larger than a window is only known near its corner.
    let span = |axis: usize| {
        let first = (area.min[axis] / CELL).floor() as i32;
        first..=((area.max[axis] / CELL).floor() as i32).min(first + 64)
    };
    let rows = span(1);
    span(0).flat_map(move |x| rows.clone().map(move |y| (x, y)))
}

fn spots(points: &[Pos2]) -> impl Iterator<Item = Rect> {
    let length: f32 = points.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
    let count = ((length / STRIDE) as usize).clamp(2, 64);
    (1..count).map(move |step| {
        Rect::from_center_size(curve::along(points, step as f32 / count as f32), Vec2::splat(4.0))
    })
}

impl Router<'_> {
    fn occupy(&mut self, area: Rect, obstacle: Obstacle) {
        if !self.is_hasty {
            cells(area).for_each(|cell| self.cells.entry(cell).or_default().push((area, obstacle)));
        }
    }

    fn obstacles(&self, area: Rect) -> impl Iterator<Item = &(Rect, Obstacle)> {
        let near = cells(area).filter_map(|cell| self.cells.get(&cell)).flatten();
        near.filter(move |(other, _)| other.intersects(area))
    }

    /// The ways open to one of several arrows between two boxes, each with what it costs to look at.
    fn courses(
        &self,
        [tail, head]: [usize; 2],
        (index, count): (usize, usize),
        label: Vec2,
    ) -> Vec<(Course, f32)> {
        if self.outline.holds(tail, head) || self.outline.holds(head, tail) {
            let reach = |side: Vec2| 26.0 + index as f32 * ((label * side).length() + 22.0);
            let [inner, outer] = [tail.max(head), tail.min(head)].map(|end| self.boxes.frames[end]);
            let way_out = |side: Vec2| {
                (outer.clamp(inner.center() + side * 1e7)
                    - inner.clamp(inner.center() + side * 1e7))
                .length()
            };
            let sides = [Vec2::UP, Vec2::DOWN, Vec2::RIGHT, Vec2::LEFT];
            return sides
                .map(|side| (Course::Around { side, reach: reach(side) }, way_out(side) / 40.0))
                .into();
        }
        let (start, end) = curve::facing(self.boxes.frames[tail], self.boxes.frames[head]);
        let spacing = (label * (end - start).normalized().rot90())
            .abs()
            .dot(Vec2::splat(1.0))
            .min(label.x.max(label.y))
            + 8.0;
        // An arrow the other way has its left on the other side.
        let lane = (index as f32 - (count - 1) as f32 / 2.0) * if tail < head { 1.0 } else { -1.0 };
        let bends = DETOURS.into_iter().flat_map(|detour| [detour, -detour]).skip(1);
        let outwards = bends.filter(|detour| detour * lane >= 0.0);
        let course = |detour: f32| {
            let bend = lane * (spacing - 14.0).max(0.0) + detour;
            (Course::Across { lane, bend }, detour.abs() / 25.0)
        };
        outwards.map(course).collect()
    }

    fn choose(
        &mut self,
        row: Option<usize>,
        ends: [usize; 2],
        size: Vec2,
        courses: &[(Course, f32)],
    ) -> Arrow {
        let (frames, label) =
            (ends.map(|end| self.boxes.frames[end]), Rect::from_min_size(Pos2::ZERO, size));
        let mut best = Arrow {
            row,
            ends,
            points: Vec::new(),
            label,
            chip: None,
            bounds: label,
            course: courses[0].0,
            label_place: 0.5,
        }
        .retraced(frames);
        let mut least = f32::INFINITY;
        for &(course, cost) in courses.iter().filter(|_| !self.is_hasty) {
            if cost >= least {
                continue;
            }
            let arrow =
                Arrow { course, label_place: 0.5, points: Vec::new(), ..best }.retraced(frames);
            let cost =
                cost + spots(&arrow.points).map(|spot| self.line_cost(spot, ends)).sum::<f32>();
            let is_fixed = row.is_none() || matches!(course, Course::Around { .. });
            for &place in &LABEL_PLACES[..if is_fixed { 1 } else { LABEL_PLACES.len() }] {
                let cost = cost + (place - 0.5).abs() * 3.0;
                if cost >= least {
                    break;
                }
                let label = arrow.label.translate(
                    curve::along(&arrow.points, place) - curve::along(&arrow.points, 0.5),
                );
                let cost = cost
                    + row.map_or(0.0, |_| {
                        self.label_cost(label, arrow.points[arrow.points.len() - 1])
                    });
                if cost < least {
                    (least, best.course, best.label_place) = (cost, course, place);
                }
            }
        }
        let best = best.retraced(frames);
        spots(&best.points).for_each(|spot| self.occupy(spot, Obstacle::Line));
        row.into_iter().for_each(|_| self.occupy(best.label.expand(2.0), Obstacle::Label));
        best
    }

    fn line_cost(&self, spot: Rect, ends: [usize; 2]) -> f32 {
        let cost = |&(_, obstacle): &(Rect, Obstacle)| match obstacle {
            Obstacle::Box(node) if ends.contains(&node) => 0.0,
            Obstacle::Box(_) => 8.0,
            Obstacle::Inside(node) if ends.iter().any(|&end| self.outline.holds(node, end)) => 0.0,
            Obstacle::Inside(_) => 4.0,
            Obstacle::Label => 3.0,
            Obstacle::Line => 0.7,
        };
        self.obstacles(spot).map(cost).sum()
    }

    fn label_cost(&self, label: Rect, tip: Pos2) -> f32 {
        let cost = |&(area, obstacle): &(Rect, Obstacle)| match obstacle {
            Obstacle::Box(_) | Obstacle::Label => {
                10.0 + 40.0 * area.intersect(label).area() / label.area()
            }
            Obstacle::Inside(_) if area.contains_rect(label) => 0.0,
            Obstacle::Inside(_) => 1.5,
            Obstacle::Line => 1.5,
        };
        let hides_its_head = label.expand(10.0).contains(tip);
        self.obstacles(label).map(cost).sum::<f32>() + if hides_its_head { 6.0 } else { 0.0 }
    }
}
