//! Routes that avoid nothing but each other, for when a search would take too long.

use std::collections::HashMap;

use super::rounded;
use crate::graph::layout::geometry::{Point, Rect, Size};
use crate::graph::layout::sketch::{ArrowPath, Sketch, SketchEdge};

const GAP: f64 = 24.0;

/// A route for each edge. The first between two boxes is straight, and the others bow around it.
pub(super) fn routes(sketch: &Sketch, frames: &[Rect]) -> impl Iterator<Item = ArrowPath> {
    let mut counts = HashMap::new();
    sketch.edges.iter().map(move |&SketchEdge { from, to, label }| {
        let count = counts.entry((from.min(to), from.max(to))).or_insert(0_u32);
        let (turn, size) = (std::mem::replace(count, *count + 1), label.unwrap_or_default());
        let (turns, middle) = match frames[from].grown(1.0).overlaps(frames[to]) {
            true => looped([from, to].map(|end| frames[end]), size, turn),
            false => bowed([from, to].map(|end| frames[end]), size, turn, from < to),
        };
        ArrowPath { curves: rounded(&turns), label: label.map(|size| size.around(middle)) }
    })
}

/// The corners of a loop over the tops of two boxes, and the place of its label.
fn looped([from, to]: [Rect; 2], label: Size, turn: u32) -> (Vec<Point>, Point) {
    let y = from.y.min(to.y) - f64::from(turn + 1) * (label.height + GAP / 2.0).max(GAP);
    let x = if from.width < to.width { from.centre().x } else { to.centre().x };
    let [left, right] = [x - GAP / 2.0, x + GAP / 2.0];
    let corners = [(left, from.y), (left, y), (right, y), (right, to.y)];
    (corners.map(|(x, y)| Point { x, y }).into(), Point { x, y })
}

/// The same for a line between two boxes that lie apart.
fn bowed([from, to]: [Rect; 2], label: Size, turn: u32, is_forwards: bool) -> (Vec<Point>, Point) {
    let start = from.nearest(to.centre());
    let end = to.nearest(start);
    let middle = start.towards(end, 0.5);
    if turn == 0 {
        return (vec![start, end], middle);
    }
    let length = start.distance(end);
    let left = Point { x: (end.y - start.y) / length, y: (start.x - end.x) / length };
    let room = (left.x * label.width).abs() + (left.y * label.height).abs() + GAP;
    let side = if turn.is_multiple_of(2) == is_forwards { 1.0 } else { -1.0 };
    let aside = side * f64::from(turn.div_ceil(2)) * room;
    let middle = middle.moved(Point { x: left.x * aside, y: left.y * aside });
    (vec![start, middle, end], middle)
}
