//! The result of a layout.

use super::caption::{PlacedLabel, TextBlock};
use super::geometry::{Bezier, Rect, Size};

/// The geometry of a diagram. Its lists have the same indices as the diagram's.
///
/// A route crosses only its own label, and only the boxes of its ends and their ancestors.
#[derive(Clone, Debug)]
pub struct DiagramLayout {
    /// The whole page.
    pub size: Size,
    /// The machine's name.
    pub title: TextBlock,
    /// By node.
    pub nodes: Vec<PlacedNode>,
    /// By region.
    pub regions: Vec<PlacedRegion>,
    /// By edge.
    pub routes: Vec<EdgeRoute>,
}

/// The box of a state or a pseudostate.
#[derive(Clone, Debug, Default)]
pub struct PlacedNode {
    /// Its outline.
    pub frame: Rect,
    /// Its name.
    pub name: TextBlock,
    /// Its notes.
    pub notes: TextBlock,
    /// The y of the line under its heading, if it has notes or states inside.
    pub divider: Option<f64>,
}

/// The area of a region.
#[derive(Clone, Debug, Default)]
pub struct PlacedRegion {
    /// Its outline.
    pub frame: Rect,
    /// Its name, if it is a layer.
    pub name: TextBlock,
}

/// The path of an edge.
#[derive(Clone, Debug)]
pub struct EdgeRoute {
    /// From its source to its target, each starting where the last one ends.
    pub curves: Vec<Bezier>,
    /// Its label, which it runs through or touches.
    pub label: Option<PlacedLabel>,
}
