//! Where the boxes and arrows of a diagram go, as plain data that anything can draw.
//!
//! Dagre places one region at a time, innermost first, so a state with states inside is just a large
//! box to the region around it. An edge between regions is cut into one leg for each region that it
//! passes through, and its legs meet on the tops and bottoms of the boxes between.
//!
//! In an editor the user then moves boxes. `reroute` keeps the routes that still fit, and finds new ones.

mod assemble;
mod caption;
mod flow;
mod geometry;
mod grid;
mod level;
mod limits;
mod measure;
mod pack;
mod picture;
mod placed;
mod plan;
mod ports;
mod reroute;
mod sketch;
mod untangle;

pub use caption::{PlacedLabel, TextBlock};
pub use geometry::{Bezier, Point, Rect, Size};
pub use limits::{MAX_SPAN, MAX_STATES, MAX_TRANSITIONS, TooLarge};
pub use pack::pack;
pub use placed::{DiagramLayout, EdgeRoute, PlacedNode, PlacedRegion};
pub use reroute::{KnownRoute, Rerouter};
pub use sketch::{Arrangement, ArrowPath, Sketch, SketchEdge, SketchNode, SketchRegion};
