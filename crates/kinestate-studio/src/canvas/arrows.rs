//! Routes each arrow clear of boxes and labels, and places its label.

use std::collections::HashMap;

use egui::{Pos2, Rect, Vec2};

use super::boxes::Boxes;
use super::captions::Captions;
use super::curve::{self, ArrowRoute};
use crate::model::{ArrowTarget, DraftOutline};

/// The sideways detours that an arrow tries, to pass an obstacle.
const DETOURS: [f32; 8] = [0.0, 22.0, 45.0, 75.0, 115.0, 170.0, 240.0, 330.0];
pub(super) const LABEL_PLACES: [f32; 9] = [0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82];
/// Past this many arrows nothing is avoided, so that an edit stays quick.
const MAX_ROUTED: usize = 400;
const CELL: f32 = 128.0;
/// An arrow is tested at points this far apart, unless it is very long.
const STRIDE: f32 = 14.0;

#[derive(Clone)]
pub(super) struct CanvasArrow {
    /// `None` for the arrow from Entry.
    pub(super) transition: Option<usize>,
    pub(super) ends: [usize; 2],
    pub(super) points: Vec<Pos2>,
    pub(super) label: Rect,
    /// Where its label is drawn at the current zoom. `None` if it is hidden.
    pub(super) chip: Option<Rect>,
    /// The bounds of its points and its label.
    pub(super) bounds: Rect,
    route: ArrowRoute,
    label_place: f32,
}

impl CanvasArrow {
    /// The same arrow between boxes that have moved.
    pub(super) fn retraced(&self, [tail, head]: [Rect; 2]) -> Self {
        let points = self.route.trace(tail, head);
        let mut centre = curve::along(&points, self.label_place);
        if let ArrowRoute::Around { side, .. } = self.route {
            centre += side * self.label.size() / 2.0;
        }
        let label = Rect::from_center_size(centre, self.label.size());
        let chip = self.chip.map(|chip| chip.translate(centre - self.label.center()));
        Self { bounds: Rect::from_points(&points).union(label), points, label, chip, ..*self }
    }
}

/// The arrows of the top-level region `root`.
pub(super) fn route(
    outline: &DraftOutline,
    captions: &Captions,
    boxes: &Boxes,
    root: usize,
) -> Vec<CanvasArrow> {
    let regions = outline.regions.iter().filter(|region| region.root == root);
    let entries = regions.filter_map(|region| Some((None, [region.nodes[0], region.initial?])));
    let transitions = outline.transitions.iter().enumerate().filter_map(|(index, transition)| {
        let ArrowTarget::Node(target) = transition.target else { return None };
        let ends = [transition.source, target];
        ends.iter().all(|&end| outline.root_of(end) == root).then_some((Some(index), ends))
    });
    let mut wanted: Vec<_> = entries.chain(transitions).collect();
    let pair = |[tail, head]: [usize; 2]| (tail.min(head), tail.max(head));
    let length = |[tail, head]: [usize; 2]| {
        let (start, end) = curve::facing(boxes.frames[tail], boxes.frames[head]);
        start.distance(end) as u32
    };
    // Short arrows have the least choice, so they choose first.
    wanted.sort_by_cached_key(|&(_, ends)| (length(pair(ends).into()), pair(ends), ends));

    let mut router =
        Router { outline, boxes, cells: HashMap::new(), skips_routing: wanted.len() > MAX_ROUTED };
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
        let size = |transition: Option<usize>| {
            transition.map_or(Vec2::ZERO, |transition| captions.transitions[transition].size)
        };
        let widest =
            group.iter().fold(Vec2::ZERO, |widest, &(transition, _)| widest.max(size(transition)));
        for (index, &(transition, ends)) in group.iter().enumerate() {
            let routes = router.routes(ends, (index, group.len()), widest);
            arrows.push(router.choose(transition, ends, size(transition), &routes));
        }
    }
    arrows
}

#[derive(Clone, Copy)]
enum Obstacle {
    /// A leaf's box, or a parent state's heading.
    Box(usize),
    Inside(usize),
    Label,
    Line,
}

struct Router<'a> {
    outline: &'a DraftOutline,
    boxes: &'a Boxes,
    cells: HashMap<(i32, i32), Vec<(Rect, Obstacle)>>,
    skips_routing: bool,
}

fn cells(area: Rect) -> impl Iterator<Item = (i32, i32)> {
    // Limit the cells of a huge box, so that it cannot stall routing.
    let span = |axis: usize| {
        let first = (area.min[axis] / CELL).floor() as i32;
        first..=((area.max[axis] / CELL).floor() as i32).min(first + 64)
    };
    let ys = span(1);
    span(0).flat_map(move |x| ys.clone().map(move |y| (x, y)))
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
        if !self.skips_routing {
            for cell in cells(area) {
                self.cells.entry(cell).or_default().push((area, obstacle));
            }
        }
    }

    fn obstacles(&self, area: Rect) -> impl Iterator<Item = &(Rect, Obstacle)> {
        let near = cells(area).filter_map(|cell| self.cells.get(&cell)).flatten();
        near.filter(move |(other, _)| other.intersects(area))
    }

    /// The candidate routes for arrow `index` of `count` between two boxes. Less direct ones cost
    /// more.
    fn routes(
        &self,
        [tail, head]: [usize; 2],
        (index, count): (usize, usize),
        label: Vec2,
    ) -> Vec<(ArrowRoute, f32)> {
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
                .map(|side| (ArrowRoute::Around { side, reach: reach(side) }, way_out(side) / 40.0))
                .into();
        }
        let (start, end) = curve::facing(self.boxes.frames[tail], self.boxes.frames[head]);
        let spacing = (label * (end - start).normalized().rot90())
            .abs()
            .dot(Vec2::splat(1.0))
            .min(label.x.max(label.y))
            + 8.0;
        // Left and right swap for an arrow in the opposite direction.
        let lane = (index as f32 - (count - 1) as f32 / 2.0) * if tail < head { 1.0 } else { -1.0 };
        let bends = DETOURS.into_iter().flat_map(|detour| [detour, -detour]).skip(1);
        let outwards = bends.filter(|detour| detour * lane >= 0.0);
        let route = |detour: f32| {
            let bend = lane * (spacing - 14.0).max(0.0) + detour;
            (ArrowRoute::Across { lane, bend }, detour.abs() / 25.0)
        };
        outwards.map(route).collect()
    }

    fn choose(
        &mut self,
        transition: Option<usize>,
        ends: [usize; 2],
        size: Vec2,
        routes: &[(ArrowRoute, f32)],
    ) -> CanvasArrow {
        let (frames, label) =
            (ends.map(|end| self.boxes.frames[end]), Rect::from_min_size(Pos2::ZERO, size));
        let mut best = CanvasArrow {
            transition,
            ends,
            points: Vec::new(),
            label,
            chip: None,
            bounds: label,
            route: routes[0].0,
            label_place: 0.5,
        }
        .retraced(frames);
        let mut least = f32::INFINITY;
        for &(route, cost) in routes.iter().filter(|_| !self.skips_routing) {
            if cost >= least {
                continue;
            }
            let arrow = CanvasArrow { route, label_place: 0.5, points: Vec::new(), ..best }
                .retraced(frames);
            let cost =
                cost + spots(&arrow.points).map(|spot| self.line_cost(spot, ends)).sum::<f32>();
            let is_fixed = transition.is_none() || matches!(route, ArrowRoute::Around { .. });
            for &place in &LABEL_PLACES[..if is_fixed { 1 } else { LABEL_PLACES.len() }] {
                let cost = cost + (place - 0.5).abs() * 3.0;
                if cost >= least {
                    break;
                }
                let label = arrow.label.translate(
                    curve::along(&arrow.points, place) - curve::along(&arrow.points, 0.5),
                );
                let cost = cost
                    + transition.map_or(0.0, |_| {
                        self.label_cost(label, arrow.points[arrow.points.len() - 1])
                    });
                if cost < least {
                    (least, best.route, best.label_place) = (cost, route, place);
                }
            }
        }
        let best = best.retraced(frames);
        for spot in spots(&best.points) {
            self.occupy(spot, Obstacle::Line);
        }
        if transition.is_some() {
            self.occupy(best.label.expand(2.0), Obstacle::Label);
        }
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
