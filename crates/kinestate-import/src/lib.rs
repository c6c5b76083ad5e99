//! Converts other tools' state machines, sheets and models to machine files.
//!
//! This crate is internal: games depend on `kinestate`, and only that crate's API is stable.

pub mod art;
pub mod esengine;
mod machine;
pub mod mermaid;
mod names;

use std::sync::Arc;

use kinestate_compiler::{Diagnostic, Source};
pub use machine::{Imported, ImportedMachine};

/// Converts every machine in `source`, or only those with the `wanted` name.
///
/// It is an error if no machine could be converted.
pub fn import(source: &Arc<Source>, wanted: Option<&str>) -> Result<Imported, Vec<Diagnostic>> {
    if is_esengine(source) {
        esengine::import(source, wanted)
    } else {
        mermaid::import(source, wanted)
    }
}

/// A diagram is recognised by its content. For a file that is neither, this picks the error.
fn is_esengine(source: &Source) -> bool {
    let extension = source.path().extension().unwrap_or_default().to_ascii_lowercase();
    let seems_so = match extension.to_str() {
        Some("esscene" | "esprefab" | "json") => true,
        Some("mmd" | "mermaid" | "md" | "markdown") => false,
        _ => source.text().trim_start().starts_with(['{', '/']),
    };
    seems_so && !mermaid::holds_diagram(source)
}
