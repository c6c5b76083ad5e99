//! Laying a small diagram out several times, and keeping the layout whose edges cross least.
//!
//! A region is laid out before the routes outside it are known, so the first try can send
//! an edge out on the wrong side. The order in which dagre gets the links decides that.

use super::flow::SolvedLevels;
use super::geometry::Point;
use super::limits::TooLarge;
use super::measure::MeasuredSketch;
use super::sketch::{Arrangement, ArrowPath, Sketch};

/// What all tries may cost together, counting each row that an edge spans and each node.
const BUDGET: usize = 5_000;
const MAX_TRIES: usize = 60;
/// With fewer tries than this, the search is not worth its time.
const FEWEST_TRIES: usize = 10;
/// The range of a nudge, in pixels.
const NUDGE: f64 = 400.0;

pub(super) fn best_arrangement(sketch: &Sketch, corner: Point) -> Result<Arrangement, TooLarge> {
    let (mut nudges, mut solved) = (vec![0.0; sketch.edges.len()], SolvedLevels::default());
    let (mut best, span) = MeasuredSketch::new(sketch, &nudges, &mut solved).assemble(corner)?;
    let cost = span + sketch.nodes.len();
    let tries = (BUDGET / cost.max(1)).min(MAX_TRIES);
    let mut knots = if tries < FEWEST_TRIES { Vec::new() } else { crossings(&best.routes) };
    let mut random = fastrand::Rng::with_seed(0);
    for _ in 0..tries {
        if knots.is_empty() {
            break;
        }
        let mut tried = nudges.clone();
        for edge in knots[random.u32(..knots.len() as u32) as usize] {
            tried[edge] = (random.f64() - 0.5) * NUDGE;
        }
        let (layout, _) = MeasuredSketch::new(sketch, &tried, &mut solved).assemble(corner)?;
        let left = crossings(&layout.routes);
        // A tie is kept too, since the next step from it may be better.
        if left.len() <= knots.len() {
            (best, nudges, knots) = (layout, tried, left);
        }
    }
    Ok(best)
}

/// The two edges of each crossing.
fn crossings(routes: &[ArrowPath]) -> Vec<[usize; 2]> {
    let mut crossings = Vec::new();
    for (first, route) in routes.iter().enumerate() {
        for (second, other) in routes[..first].iter().enumerate() {
            // Curves bend between the same heights, so they cross where their chords do.
            for &[a, .., b] in &route.curves {
                let crossed = other
                    .curves
                    .iter()
                    .filter(|&&[c, .., d]| separates([a, b], [c, d]) && separates([c, d], [a, b]));
                crossings.extend(crossed.map(|_| [first, second]));
            }
        }
    }
    crossings
}

/// Whether the two `points` lie on opposite sides of the line through `from` and `to`.
fn separates([from, to]: [Point; 2], points: [Point; 2]) -> bool {
    let [one, other] =
        points.map(|at| (to.x - from.x) * (at.y - from.y) - (to.y - from.y) * (at.x - from.x));
    one * other < -0.01
}
