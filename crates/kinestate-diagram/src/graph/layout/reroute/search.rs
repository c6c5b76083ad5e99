//! An A* search for the cheapest route of one arrow.
//!
//! A step of the search is a cell, a heading, and whether the label has been put down yet. So an
//! arrow goes out of its way for a place where its label can be read.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::holders;
use super::lattice::Lattice;
use crate::graph::layout::geometry::{Point, Rect};
use crate::graph::layout::sketch::{Sketch, SketchEdge};

// Costs, in pixels of detour. All but the first three are for each cell.
const BEND: f64 = 44.0;
const LABEL_ON_SOLID: f64 = 900.0;
const LABEL_ON_HEAD: f64 = 110.0;
const LABEL_ON_ARROW: f64 = 450.0;
const THROUGH_SOLID: f64 = 700.0;
const CROSSING: f64 = 130.0;
const ALONG_ARROW: f64 = 160.0;
const ALONG_BORDER: f64 = 30.0;
/// For straying from the parent that holds both ends.
const OUTSIDE: f64 = 14.0;
/// For each pixel that a label is from the middle of its arrow.
const LABEL_OFF_CENTRE: f64 = 0.15;
/// For each pixel that a port is from the middle of its side, up to `PORT_RANGE`. It is more than
/// the way that is saved, or every arrow would leave from a corner.
const PORT_OFF_CENTRE: f64 = 1.3;
const PORT_RANGE: f64 = 50.0;
/// Overestimating what is left makes the search much quicker, and its routes a little worse.
const HASTE: f64 = 1.2;
/// How far an arrow runs straight from a box.
const STUB: f64 = 13.0;
/// Keeps ports off a box's rounded corners.
const CORNER: f64 = 6.0;
/// Some line always passes this near to the middle of a box.
const LEAST_HALF_SIDE: f64 = 8.5;
/// The most steps for one arrow, and for all, so that an edit stays quick.
const MAX_STEPS: usize = 150_000;
const MAX_TOTAL_STEPS: usize = 4_000_000;

/// Right, down, left or up. Its lowest bit is its axis.
type Heading = usize;

#[derive(Clone, Copy)]
struct PathStep {
    cell: usize,
    heading: Heading,
    is_labelled: bool,
}

/// A place where an arrow may meet a box.
#[derive(Clone, Copy)]
struct Port {
    /// On the box's side.
    at: Point,
    /// The first cell that is far enough from it to turn in.
    cell: usize,
    away: Heading,
    cost: f64,
}

pub(super) struct PathSearch<'s> {
    sketch: &'s Sketch,
    frames: &'s [Rect],
    /// By step: one more than the index in `reached` of the cheapest way there, or 0.
    best: Vec<u32>,
    reached: Vec<Reached>,
    /// Indices in `reached`, by their estimated total cost.
    queue: BinaryHeap<(Reverse<u32>, u32)>,
    steps_left: usize,
}

#[derive(Clone, Copy)]
struct Reached {
    step: PathStep,
    cost: f64,
    /// Its index in `reached`.
    before: Option<u32>,
}

/// What one search looks for.
struct Goal<'l> {
    lattice: &'l Lattice,
    edge: SketchEdge,
    /// The boxes that the arrow may run inside, and the innermost that holds both its ends.
    holders: Vec<usize>,
    common: Option<Rect>,
    /// Where it may end.
    ports: Vec<Port>,
    /// The target's box, with room around it for those ports.
    target: Rect,
}

impl PathStep {
    fn index(self) -> usize {
        self.cell * 8 + self.heading * 2 + usize::from(self.is_labelled)
    }
}

impl<'s> PathSearch<'s> {
    pub(super) fn new(sketch: &'s Sketch, frames: &'s [Rect]) -> Self {
        let (best, reached, queue) = Default::default();
        Self { sketch, frames, best, reached, queue, steps_left: MAX_TOTAL_STEPS }
    }

    /// The ends and corners of a route for `edge`, and its label. `None` if that takes too long.
    pub(super) fn route(
        &mut self,
        lattice: &Lattice,
        edge: SketchEdge,
    ) -> Option<(Vec<Point>, Option<Rect>)> {
        self.best.resize(lattice.cells.len() * 8, 0);
        self.reached.drain(..).for_each(|reached| self.best[reached.step.index()] = 0);
        self.queue.clear();
        let goal = self.goal(lattice, edge);
        let starts = self.ports(lattice, edge.from, &goal.holders);
        for port in &starts {
            let step =
                PathStep { cell: port.cell, heading: port.away, is_labelled: edge.label.is_none() };
            self.reach(
                &goal,
                Reached { step, cost: port.cost + goal.entering(step), before: None },
            );
        }
        let (last, end) = self.explore(&goal)?;

        let way = std::iter::successors(Some(self.reached[last as usize]), |reached| {
            Some(self.reached[reached.before? as usize])
        });
        let way: Vec<_> = way.map(|reached| reached.step).collect();
        let (mut turns, mut heading) = (vec![end.at], end.away ^ 2);
        for step in &way {
            if std::mem::replace(&mut heading, step.heading) != step.heading {
                turns.push(lattice.point(step.cell));
            }
        }
        let first = way.last()?;
        turns.push(starts.iter().find(|it| (it.cell, it.away) == (first.cell, first.heading))?.at);
        turns.reverse();
        // The search only makes sure that the label has a place. The best is near the middle.
        let middle = halfway(&turns);
        let cost = |step: &&PathStep| {
            (goal.labelling(**step) + lattice.point(step.cell).distance(middle) * LABEL_OFF_CENTRE)
                as u32
        };
        let place = edge
            .label
            .and_then(|size| Some(size.around(lattice.point(way.iter().min_by_key(cost)?.cell))));
        Some((turns, place))
    }

    fn goal<'l>(&self, lattice: &'l Lattice, edge: SketchEdge) -> Goal<'l> {
        let holders = holders(self.sketch, edge);
        let [tail, head] = [edge.from, edge.to].map(|end| self.sketch.lineage(end));
        let common = holders.iter().filter(|it| tail.contains(it) && head.contains(it)).max();
        Goal {
            lattice,
            edge,
            common: common.map(|&node| self.frames[node]),
            ports: self.ports(lattice, edge.to, &holders),
            holders,
            target: self.frames[edge.to].grown(2.0 * STUB),
        }
    }

    /// The ports of `node`. They face inwards if it is one of the arrow's `holders`.
    fn ports(&self, lattice: &Lattice, node: usize, holders: &[usize]) -> Vec<Port> {
        let (mut frame, is_inwards) = (self.frames[node], holders.contains(&node));
        if is_inwards {
            let heading = self.sketch.nodes[node].heading.height;
            frame = Rect { y: frame.y + heading, height: frame.height - heading, ..frame };
        }
        let (mut ports, width) = (Vec::new(), lattice.lines[0].len());
        for side in 0..4 {
            let (axis, away) = (side % 2, if is_inwards { side ^ 2 } else { side });
            // From here on, x is along the arrow.
            let frame = if axis == 0 { frame } else { frame.transposed() };
            let (x, middle) = (if side < 2 { frame.right() } else { frame.x }, frame.centre().y);
            let depth = match away < 2 {
                true => lattice.between(axis, x + STUB, f64::MAX).next(),
                false => lattice.between(axis, f64::MIN, x - STUB).next_back(),
            };
            let Some(depth) = depth else { continue };
            let half = (frame.height / 2.0 - CORNER).max(LEAST_HALF_SIDE);
            for lane in lattice.between(1 - axis, middle - half, middle + half) {
                let at = Point { x, y: lattice.lines[1 - axis][lane] };
                let cell = if axis == 0 { lane * width + depth } else { depth * width + lane };
                let inner = lattice.between(axis, x - STUB / 2.0, x + STUB / 2.0).next();
                let inner =
                    inner.map(|it| if axis == 0 { lane * width + it } else { it * width + lane });
                let is_taken =
                    inner.into_iter().chain([cell]).any(|it| lattice.cells[it].arrows[axis] != 0);
                let cost = (lattice.lines[axis][depth] - x).abs()
                    + (at.y - middle).abs().min(PORT_RANGE) * PORT_OFF_CENTRE
                    + if is_taken { 2.0 * ALONG_ARROW } else { 0.0 };
                ports.push(Port {
                    at: if axis == 0 { at } else { at.transposed() },
                    cell,
                    away,
                    cost,
                });
            }
        }
        ports.sort_by_key(|port| port.cell);
        ports
    }

    /// Returns the last step of the cheapest route, and the port at which it ends.
    fn explore(&mut self, goal: &Goal<'_>) -> Option<(u32, Port)> {
        let (mut found, mut least) = (None, f64::INFINITY);
        for _ in 0..MAX_STEPS.min(self.steps_left) {
            let Some((Reverse(estimate), index)) = self.queue.pop() else { break };
            let Reached { step, cost, .. } = self.reached[index as usize];
            if f64::from(estimate) >= least {
                break;
            }
            if self.best[step.index()] != index + 1 {
                continue;
            }
            self.steps_left -= 1;
            let before = Some(index);
            if !step.is_labelled {
                let (cost, step) =
                    (cost + goal.labelling(step), PathStep { is_labelled: true, ..step });
                self.reach(goal, Reached { step, cost, before });
            } else if let Some((port, rest)) = goal.ending(step).filter(|it| cost + it.1 < least) {
                (found, least) = (Some((index, port)), cost + rest);
            }
            for heading in (0..4).filter(|&heading| heading != step.heading ^ 2) {
                if let Some((step, more)) = goal.next(step, heading) {
                    self.reach(goal, Reached { step, cost: cost + more, before });
                }
            }
        }
        found
    }

    fn reach(&mut self, goal: &Goal<'_>, reached: Reached) {
        let best = &mut self.best[reached.step.index()];
        // A way that is only a little cheaper is not worth searching on from again.
        if *best == 0 || reached.cost + 2.0 < self.reached[*best as usize - 1].cost {
            let estimate = reached.cost + goal.estimate(reached.step);
            self.queue.push((Reverse(estimate as u32), self.reached.len() as u32));
            self.reached.push(reached);
            *best = self.reached.len() as u32;
        }
    }
}

impl Goal<'_> {
    /// The step to the next cell along `heading`, and its cost.
    fn next(&self, from: PathStep, heading: Heading) -> Option<(PathStep, f64)> {
        let (axis, width) = (heading % 2, self.lattice.lines[0].len());
        let (line, stride) =
            if axis == 0 { (from.cell % width, 1) } else { (from.cell / width, width) };
        let (next, cell) = match heading < 2 {
            true => (line + 1, from.cell + stride),
            false => (line.checked_sub(1)?, from.cell - stride),
        };
        let lines = &self.lattice.lines[axis];
        let length = (lines.get(next)? - lines[line]).abs();
        let step = PathStep { cell, heading, ..from };
        let bend = if heading == from.heading { 0.0 } else { BEND };
        Some((step, length + bend + self.entering(step)))
    }

    fn entering(&self, step: PathStep) -> f64 {
        let (cell, axis) = (self.lattice.cells[step.cell], step.heading % 2);
        let is_foreign = cell.owner.is_some_and(|it| !self.holders.contains(&(it as usize)));
        let is_outside = self.common.is_some_and(|common| {
            let at = self.lattice.point(step.cell);
            common.nearest(at) != at
        });
        let cost = |holds: bool, cost: f64| if holds { cost } else { 0.0 };
        cost(cell.covers > 0 || is_foreign, THROUGH_SOLID)
            + cost(cell.arrows[axis] != 0, ALONG_ARROW)
            + cost(cell.arrows[1 - axis] != 0, CROSSING)
            + cost(cell.borders[axis], ALONG_BORDER)
            + cost(is_outside, OUTSIDE)
    }

    fn labelling(&self, step: PathStep) -> f64 {
        let at = self.lattice.point(step.cell);
        let label = self.edge.label.unwrap_or_default().around(at);
        let hidden = self.lattice.hidden_by(label);
        let hides_its_head =
            label.overlaps(self.target.grown(-STUB)) && !self.holders.contains(&self.edge.to);
        hidden.map_or(LABEL_ON_SOLID, |cells| (cells as f64 * LABEL_ON_ARROW).min(LABEL_ON_SOLID))
            + if hides_its_head { LABEL_ON_HEAD } else { 0.0 }
    }

    /// The port at which the arrow can end after `step`, and the cost of that.
    fn ending(&self, step: PathStep) -> Option<(Port, f64)> {
        let here = &self.ports[self.ports.partition_point(|port| port.cell < step.cell)..];
        let mut here = here.iter().take_while(|port| port.cell == step.cell);
        let &port = here.find(|port| port.away != step.heading)?;
        Some((port, port.cost + if port.away ^ 2 == step.heading { 0.0 } else { BEND }))
    }

    fn estimate(&self, step: PathStep) -> f64 {
        let at = self.lattice.point(step.cell);
        let end = self.target.nearest(at);
        let (across, down) = ((end.x - at.x).abs(), (end.y - at.y).abs());
        (across + down) * HASTE + if across > 0.0 && down > 0.0 { BEND } else { 0.0 }
    }
}

/// The point that lies halfway along the lines between `turns`.
fn halfway(turns: &[Point]) -> Point {
    let length = |ends: &[Point]| ends[0].distance(ends[1]);
    let mut left = turns.windows(2).map(length).sum::<f64>() / 2.0;
    for ends in turns.windows(2) {
        if left < length(ends) {
            return ends[0].towards(ends[1], left / length(ends));
        }
        left -= length(ends);
    }
    turns[0]
}
