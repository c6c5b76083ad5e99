//! The file formats. Reading checks shapes, and leaves names and types to the compiler.

pub mod art;
pub(crate) mod machine;
pub mod scenario;
pub mod scene;
pub(crate) mod sheet;
pub(crate) mod timeline;
#[cfg(feature = "write")]
pub mod tree;
mod values;
pub mod words;
