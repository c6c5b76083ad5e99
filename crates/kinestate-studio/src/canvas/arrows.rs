//! The arrows of the canvas, along the routes that the layout finds for them.

use egui::{Pos2, Rect, Vec2};
use kinestate_diagram::graph::layout::{self, ArrowPath, KnownRoute, Rerouter, Sketch};

use super::automatic::KnownRoutes;
use super::boxes::Boxes;
use super::excerpt::{OutlineExcerpt, frame, pos, rect};
use crate::model::DraftOutline;

/// Past this many arrows, an edit routes only those that it disturbs, so that it stays quick.
const MANY_ARROWS: usize = 60;

#[derive(Clone)]
pub(super) struct CanvasArrow {
    /// `None` for the arrow from Entry.
    pub(super) transition: Option<usize>,
    /// The boxes that it joins. One may be a collapsed state around its source or target.
    pub(super) ends: [usize; 2],
    pub(super) points: Vec<Pos2>,
    pub(super) label: Rect,
    /// Where its label is drawn at the current zoom. `None` if it is hidden.
    pub(super) chip: Option<Rect>,
    /// The bounds of its points and its label.
    pub(super) bounds: Rect,
}

impl CanvasArrow {
    /// The arrow while its boxes, at `frames`, are dragged by `shifts`. It is routed after the drop.
    pub(super) fn dragged(&self, [tail, head]: [Rect; 2], shifts: [Vec2; 2]) -> Self {
        let (points, by) = if shifts[0] == shifts[1] {
            (self.points.iter().map(|&point| point + shifts[0]).collect(), shifts[0])
        } else {
            let start = tail.clamp(head.center());
            let end = head.clamp(start);
            (vec![start, end], start.lerp(end, 0.5) - self.label.center())
        };
        let (label, chip) = (self.label.translate(by), self.chip.map(|chip| chip.translate(by)));
        Self { bounds: Rect::from_points(&points).union(label), points, label, chip, ..*self }
    }
}

/// The last routes, and what they were found for. Most edits change none of that.
#[derive(Default)]
pub(super) struct Routing {
    sketch: Sketch,
    frames: Vec<layout::Rect>,
    routes: Vec<ArrowPath>,
    by_ends: KnownRoutes,
}

impl Routing {
    /// The arrows of `excerpt`. Each keeps one of the `known` routes, if that still fits.
    pub(super) fn arrows(
        &mut self,
        outline: &DraftOutline,
        excerpt: &OutlineExcerpt,
        boxes: &Boxes,
        known: &[&KnownRoutes],
    ) -> Vec<CanvasArrow> {
        let frames: Vec<_> = excerpt.nodes.iter().map(|&node| frame(boxes.frames[node])).collect();
        if (&self.sketch, &self.frames) != (&excerpt.sketch, &frames) {
            (self.sketch, self.frames) = (excerpt.sketch.clone(), frames);
            self.route(outline, excerpt, boxes, known);
        }
        let arrow = |(edge, route): (usize, &ArrowPath)| {
            let points: Vec<_> = route.points().into_iter().map(pos).collect();
            let label = route.label.map_or(Rect::from_pos(points[0]), rect);
            let (transition, ends) = (excerpt.transitions[edge], excerpt.ends(edge));
            let bounds = Rect::from_points(&points).union(label);
            CanvasArrow { transition, ends, points, label, chip: None, bounds }
        };
        self.routes.iter().enumerate().map(arrow).collect()
    }

    fn route(
        &mut self,
        outline: &DraftOutline,
        excerpt: &OutlineExcerpt,
        boxes: &Boxes,
        known: &[&KnownRoutes],
    ) {
        let edges = &self.sketch.edges;
        let paths = |edge| excerpt.ends(edge).map(|end| outline.nodes[end].path.clone());
        let paths: Vec<_> = (0..edges.len()).map(paths).collect();
        let areas: Vec<_> =
            excerpt.regions.iter().map(|&region| frame(boxes.areas[region])).collect();
        let mut router = Rerouter::new(&self.sketch, &self.frames, &areas);
        for known in
            known.iter().copied().chain((edges.len() > MANY_ARROWS).then_some(&self.by_ends))
        {
            for (edge, ends) in paths.iter().enumerate() {
                known.get(ends).into_iter().flatten().for_each(|route| router.offer(edge, route));
            }
        }
        self.routes = router.finish();
        self.by_ends.clear();
        for ((edge, paths), route) in edges.iter().zip(paths).zip(&self.routes) {
            let ends = [edge.from, edge.to].map(|end| self.frames[end]);
            self.by_ends.entry(paths).or_default().push(KnownRoute { ends, route: route.clone() });
        }
    }
}
