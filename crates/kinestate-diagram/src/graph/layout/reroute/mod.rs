//! Routing arrows between boxes that the user has placed.
//!
//! An arrow keeps the route that the layout gave it for as long as that fits. Any other is found by
//! a search along the lines of a `Lattice`, which places its label too. Where there are too many for
//! that, they go straight.

mod direct;
mod lattice;
mod search;

use std::collections::HashSet;

use lattice::Lattice;
use search::PathSearch;

use super::geometry::{Bezier, Point, Rect, line};
use super::sketch::{ArrowPath, Sketch, SketchEdge};

/// How far a box may be from where a route expects it. Positions are stored in whole pixels.
const SLACK: f64 = 2.0;
/// With no more new routes than this, each is looked for again once the others are known.
const FEW_ROUTES: usize = 150;
/// With more, none is looked for. The search would take seconds, and find little room.
const MAX_ROUTES: usize = 400;
const BEND_RADIUS: f64 = 16.0;
/// The straight end of a route, which leaves room for an arrowhead.
const HEAD_ROOM: f64 = 10.0;

/// A route, and the boxes that it was made for.
#[derive(Clone, Debug)]
pub struct KnownRoute {
    /// The frames of its source and its target.
    pub ends: [Rect; 2],
    /// The route.
    pub route: ArrowPath,
}

/// Finds the routes of a sketch whose boxes are in place.
pub struct Rerouter<'s> {
    sketch: &'s Sketch,
    frames: &'s [Rect],
    areas: &'s [Rect],
    /// Made when it is first needed. It is `None` if it would be too large.
    lattice: Option<Option<Lattice>>,
    routes: Vec<Option<ArrowPath>>,
}

impl<'s> Rerouter<'s> {
    /// `frames` are those of the sketch's nodes, and `areas` those of its regions.
    pub fn new(sketch: &'s Sketch, frames: &'s [Rect], areas: &'s [Rect]) -> Self {
        Self { sketch, frames, areas, lattice: None, routes: vec![None; sketch.edges.len()] }
    }

    /// Gives `edge` a route that it had before, unless it has one or that no longer fits.
    pub fn offer(&mut self, edge: usize, known: &KnownRoute) {
        if self.routes[edge].is_some() {
            return;
        }
        let lattice = || Lattice::new(self.sketch, self.frames, self.areas);
        let Some(lattice) = self.lattice.get_or_insert_with(lattice) else { return };
        let wanted = self.sketch.edges[edge];
        let route = known.fitted([wanted.from, wanted.to].map(|end| self.frames[end]), wanted);
        if let Some(route) = route.filter(|it| lattice.is_clear(it, &holders(self.sketch, wanted)))
        {
            lattice.add(edge, &route);
            self.routes[edge] = Some(route);
        }
    }

    /// A loop's old route always fits, but it must not keep the best side from its box's new routes.
    fn release_loops(&mut self) {
        let Some(Some(lattice)) = &mut self.lattice else { return };
        let edges = self.sketch.edges.iter().zip(&self.routes);
        let missing = edges.filter(|(_, route)| route.is_none());
        let disturbed: HashSet<_> = missing.flat_map(|(edge, _)| [edge.from, edge.to]).collect();
        for (index, edge) in self.sketch.edges.iter().enumerate() {
            let is_released = edge.from == edge.to && disturbed.contains(&edge.from);
            if let Some(route) = self.routes[index].take_if(|_| is_released) {
                lattice.remove(index, &route);
            }
        }
    }

    /// The route of every edge.
    pub fn finish(mut self) -> Vec<ArrowPath> {
        let (sketch, frames) = (self.sketch, self.frames);
        self.release_loops();
        let mut missing: Vec<_> =
            (0..sketch.edges.len()).filter(|&edge| self.routes[edge].is_none()).collect();
        if (1..=MAX_ROUTES).contains(&missing.len())
            && let Some(lattice) =
                self.lattice.get_or_insert_with(|| Lattice::new(sketch, frames, self.areas))
        {
            // Short arrows have the least choice, so they choose first. A loop can go on any side.
            missing.sort_by_cached_key(|&edge| {
                let SketchEdge { from, to, .. } = sketch.edges[edge];
                let start = frames[from].nearest(frames[to].centre());
                (from == to, start.distance(frames[to].nearest(start)) as u64)
            });
            let passes = if missing.len() <= FEW_ROUTES { 2 } else { 1 };
            let mut search = PathSearch::new(sketch, frames);
            for &edge in (0..passes).flat_map(|_| &missing) {
                let old = self.routes[edge].take();
                old.iter().for_each(|old| lattice.remove(edge, old));
                let found = search.route(lattice, sketch.edges[edge]);
                let found =
                    found.map(|(turns, label)| ArrowPath { curves: rounded(&turns), label });
                self.routes[edge] = found.or(old).inspect(|route| lattice.add(edge, route));
            }
        }
        let routes = self.routes.into_iter().zip(direct::routes(sketch, frames));
        routes.map(|(found, direct)| found.unwrap_or(direct)).collect()
    }
}

impl KnownRoute {
    /// The route for `edge`, if its `ends` have moved together and its label has not grown.
    fn fitted(&self, ends: [Rect; 2], edge: SketchEdge) -> Option<ArrowPath> {
        let by = Point { x: ends[0].x - self.ends[0].x, y: ends[0].y - self.ends[0].y };
        let sides = |frame: Rect| [frame.x, frame.y, frame.right(), frame.bottom()];
        let (old, new) = (self.ends.map(|end| sides(end.moved(by))), ends.map(sides));
        let mut pairs = old.as_flattened().iter().zip(new.as_flattened());
        if pairs.any(|(old, new)| (old - new).abs() > SLACK) {
            return None;
        }
        let label = match (self.route.label, edge.label) {
            (None, None) => None,
            (Some(old), Some(new)) => {
                let label = new.around(old.moved(by).centre());
                let meets_it = |ends: &[Point]| {
                    Rect::spanning(ends[0], ends[1]).moved(by).overlaps(label.grown(SLACK))
                };
                let fits = new.width <= old.width + SLACK && new.height <= old.height + SLACK;
                Some((fits && self.route.points().windows(2).any(meets_it)).then_some(label)?)
            }
            _ => return None,
        };
        let curves = self.route.curves.iter().map(|curve| curve.map(|point| point.moved(by)));
        Some(ArrowPath { curves: curves.collect(), label })
    }
}

/// The boxes that `edge` may run inside: those around either of its ends.
fn holders(sketch: &Sketch, edge: SketchEdge) -> Vec<usize> {
    let around = |end| sketch.lineage(end).into_iter().filter(move |&node| node != end);
    around(edge.from).chain(around(edge.to)).collect()
}

/// The lines between `turns`, with round corners.
fn rounded(turns: &[Point]) -> Vec<Bezier> {
    let (mut curves, mut at, last) = (Vec::new(), turns[0], turns.len() - 1);
    for index in 1..last {
        let [before, corner, after] = [turns[index - 1], turns[index], turns[index + 1]];
        let [inwards, outwards] = [corner.distance(before), corner.distance(after)];
        let room = if index + 1 == last { outwards - HEAD_ROOM } else { outwards / 2.0 };
        let start = corner.towards(before, BEND_RADIUS.min(inwards / 2.0) / inwards);
        let end = corner.towards(after, BEND_RADIUS.min(room).max(1.0) / outwards);
        curves.push(line(at, start));
        curves.push([start, start.towards(corner, 0.6), end.towards(corner, 0.6), end]);
        at = end;
    }
    curves.push(line(at, turns[last]));
    curves
}
