//! A diagram of a machine: what it shows, where that goes, and a writer for each format.

mod dot;
pub mod layout;
mod mermaid;
mod model;
mod palette;
mod read;
mod svg;
mod text;

pub use model::{Diagram, DiagramArea, DiagramNode, Edge, NodeKind, TransitionLabel};
pub use palette::DiagramTheme;
pub use text::{TextLine, TextRole};
