//! A picture of a scenario: each property over time, above the states of each layer.

mod draw;
mod record;

pub use draw::{DrawError, MAX_LANES};
pub use record::Recording;
