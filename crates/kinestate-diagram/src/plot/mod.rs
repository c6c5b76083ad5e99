//! A picture of a scenario: each property over time, above the states of each layer.

mod canvas;
mod draw;
mod flags;
mod palette;
mod record;

pub use canvas::DrawError;
pub use record::{MAX_LANES, PlotData};
