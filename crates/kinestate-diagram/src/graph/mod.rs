//! A diagram of a machine: what it shows, where that goes, and a writer for each format.

mod dot;
pub mod layout;
mod mermaid;
mod model;
mod palette;
mod read;
mod svg;
mod text;

pub use model::{Diagram, Edge, Label, Node, NodeKind, Region};
pub use palette::Theme;
pub use text::{Line, Role};
