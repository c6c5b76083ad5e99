//! Where the boxes and arrows of a diagram go, as plain data that anything can draw.
//!
//! Dagre places one region at a time, innermost first, so a state with states inside is just a large
//! box to the region around it. An edge that changes level is laid out in every region that it
//! passes through, and its legs meet on the tops and bottoms of the boxes between.

mod arrange;
mod assemble;
mod caption;
mod flow;
mod geometry;
mod grid;
mod level;
mod measure;
mod plan;
mod ports;
mod untangle;

use std::fmt;

pub use arrange::{ASPECT, Arrow, arrange};
pub use caption::{Caption, PlacedLabel};
pub use geometry::{Curve, Point, Rect, Size};

use super::model::{Diagram, NodeKind};

/// The most states that are laid out.
pub const MAX_STATES: usize = 500;
/// The most transitions with a target that are laid out.
pub const MAX_TRANSITIONS: usize = 1_000;
/// The most rows of boxes that the edges may span, summed over the edges.
pub const MAX_SPAN: usize = 4_000;

/// The geometry of a [`Diagram`], whose lists these follow.
///
/// No route crosses a label but its own, or a box that is not one of its ends or around one.
#[derive(Clone, Debug)]
pub struct Layout {
    /// The whole page.
    pub size: Size,
    /// The machine's name.
    pub title: Caption,
    /// By node.
    pub nodes: Vec<PlacedNode>,
    /// By region.
    pub regions: Vec<PlacedRegion>,
    /// By edge.
    pub routes: Vec<Route>,
}

/// The box of a state or a mark.
#[derive(Clone, Debug, Default)]
pub struct PlacedNode {
    /// Its outline.
    pub frame: Rect,
    /// Its name.
    pub name: Caption,
    /// Its notes.
    pub notes: Caption,
    /// The height of the line under its heading, if anything lies below that.
    pub divider: Option<f64>,
}

/// The area of a region.
#[derive(Clone, Debug, Default)]
pub struct PlacedRegion {
    /// Its outline.
    pub frame: Rect,
    /// Its name, if it is a layer.
    pub name: Caption,
}

/// The way of an edge.
#[derive(Clone, Debug)]
pub struct Route {
    /// From its tail to its head, each starting where the last one ends.
    pub curves: Vec<Curve>,
    /// Its label, which it runs through or touches.
    pub label: Option<PlacedLabel>,
}

/// Why a diagram would take too long to lay out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TooLarge {
    /// It has this many states, which is more than [`MAX_STATES`].
    States(usize),
    /// It has this many transitions, which is more than [`MAX_TRANSITIONS`].
    Transitions(usize),
    /// Its edges pass [`MAX_SPAN`].
    Tangled,
}

impl Layout {
    /// Lays `diagram` out. The same diagram always gets the same layout.
    pub fn of(diagram: &Diagram) -> Result<Self, TooLarge> {
        let states = diagram.nodes.iter().filter(|node| node.kind == NodeKind::State).count();
        let transitions = diagram.edges.iter().filter(|edge| edge.label.is_some()).count();
        if states > MAX_STATES {
            return Err(TooLarge::States(states));
        }
        if transitions > MAX_TRANSITIONS {
            return Err(TooLarge::Transitions(transitions));
        }
        untangle::best_layout(diagram)
    }
}

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::States(count) => {
                write!(f, "it has {count} states, and a picture is limited to {MAX_STATES}")
            }
            Self::Transitions(count) => {
                write!(
                    f,
                    "it has {count} transitions, and a picture is limited to {MAX_TRANSITIONS}"
                )
            }
            Self::Tangled => {
                write!(
                    f,
                    "its arrows span more rows of states than a picture's limit of {MAX_SPAN}"
                )
            }
        }
    }
}

impl std::error::Error for TooLarge {}
