//! A diagram reduced to sizes, and where a layout puts its parts.
//!
//! Pictures and the editor measure their own text, and share everything from here on.

use super::geometry::{Bezier, Point, Rect, Size};
use super::limits::{MAX_STATES, MAX_TRANSITIONS, TooLarge};
use super::untangle;
use crate::graph::model::NodeKind;

/// Boxes and arrows with no words. They refer to each other by index.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sketch {
    /// The boxes, each before those inside it.
    pub nodes: Vec<SketchNode>,
    /// The regions.
    pub regions: Vec<SketchRegion>,
    /// The outermost regions.
    pub roots: Vec<usize>,
    /// The arrows.
    pub edges: Vec<SketchEdge>,
    /// Between a region's frame and its content.
    pub padding: Point,
    /// The width of the page or window over its height. It decides which way small regions flow.
    pub aspect: f64,
}

/// A box.
#[derive(Clone, Debug, PartialEq)]
pub struct SketchNode {
    /// What it stands for.
    pub kind: NodeKind,
    /// The room for its name and notes. That is the whole box, unless it has regions.
    pub heading: Size,
    /// The region that it lies in.
    pub region: usize,
    /// The regions inside it.
    pub regions: Vec<usize>,
}

/// A layer, or the inside of a state.
#[derive(Clone, Debug, PartialEq)]
pub struct SketchRegion {
    /// The room for its name.
    pub title: Size,
    /// The node that it lies in, unless it is outermost.
    pub owner: Option<usize>,
    /// Its nodes.
    pub nodes: Vec<usize>,
}

/// An arrow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SketchEdge {
    /// Its source node.
    pub from: usize,
    /// Its target node.
    pub to: usize,
    /// The size of its label.
    pub label: Option<Size>,
}

/// Where the parts of a sketch go. Its lists have the same indices as the sketch's.
#[derive(Clone, Debug)]
pub struct Arrangement {
    /// The size of it all.
    pub size: Size,
    /// By node.
    pub frames: Vec<Rect>,
    /// By region.
    pub areas: Vec<Rect>,
    /// By edge.
    pub routes: Vec<ArrowPath>,
}

/// The path of an arrow.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ArrowPath {
    /// From its source to its target, each starting where the last one ends.
    pub curves: Vec<Bezier>,
    /// Its label, which it runs through or touches.
    pub label: Option<Rect>,
}

impl Sketch {
    /// Lays it out from `corner`. The same sketch always gets the same arrangement.
    pub fn arrange(&self, corner: Point) -> Result<Arrangement, TooLarge> {
        let states = self.nodes.iter().filter(|node| node.kind == NodeKind::State).count();
        let transitions = self.edges.iter().filter(|edge| edge.label.is_some()).count();
        if states > MAX_STATES {
            return Err(TooLarge::States(states));
        }
        if transitions > MAX_TRANSITIONS {
            return Err(TooLarge::Transitions(transitions));
        }
        untangle::best_arrangement(self, corner)
    }

    /// The ancestors of `node`, outermost first, and then `node` itself.
    pub(super) fn lineage(&self, node: usize) -> Vec<usize> {
        let parent = |&node: &usize| self.regions[self.nodes[node].region].owner;
        let mut lineage: Vec<_> = std::iter::successors(Some(node), parent).collect();
        lineage.reverse();
        lineage
    }
}

impl ArrowPath {
    /// Points along it, near enough to draw it with straight lines.
    pub fn points(&self) -> Vec<Point> {
        let mut points = Vec::from_iter(self.curves.first().map(|curve| curve[0]));
        for &[a, b, c, d] in &self.curves {
            let steps = if a == c { 1.0 } else { a.distance(d).sqrt().clamp(4.0, 20.0).ceil() };
            points.extend((1..=steps as u8).map(|step| {
                let t = f64::from(step) / steps;
                let middle = b.towards(c, t);
                a.towards(b, t).towards(middle, t).towards(middle.towards(c.towards(d, t), t), t)
            }));
        }
        points
    }
}
