//! Where the boxes and arrows of a diagram go, as plain data that anything can draw.
//!
//! Dagre places one region at a time, innermost first, so a state with states inside is just a large
//! box to the region around it. An edge between regions is cut into one leg for each region that it
//! passes through, and its legs meet on the tops and bottoms of the boxes between.

mod arrange;
mod assemble;
mod caption;
mod flow;
mod geometry;
mod grid;
mod level;
mod limits;
mod measure;
mod placed;
mod plan;
mod ports;
mod untangle;

pub use arrange::{ASPECT, Arrow, arrange};
pub use caption::{PlacedLabel, TextBlock};
pub use geometry::{Bezier, Point, Rect, Size};
pub use limits::{MAX_SPAN, MAX_STATES, MAX_TRANSITIONS, TooLarge};
pub use placed::{DiagramLayout, EdgeRoute, PlacedNode, PlacedRegion};

use super::model::{Diagram, NodeKind};

impl DiagramLayout {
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
