//! Converts other tools' state machines, sheets and models to machine files.
//!
//! This crate is internal: games depend on `kinestate`, and only that crate's API is stable.

pub mod art;
pub mod esengine;
mod inputs;
mod json;
mod layout;
mod machine;
pub mod mermaid;
mod names;
mod timelines;
mod unity;
mod warnings;

use std::path::Path;
use std::sync::Arc;

use kinestate_compiler::{Diagnostic, Files, Source};
pub use machine::{Imported, ImportedMachine};
pub use names::file_stem;
pub use timelines::ImportedTimeline;

/// What an asset does not say for itself.
#[derive(Clone, Copy, Debug)]
pub struct AssetOptions {
    /// The frames in a second of the clips inside Unity's models. By default 30.
    pub model_frame_rate: f32,
}

impl Default for AssetOptions {
    fn default() -> Self {
        Self { model_frame_rate: 30.0 }
    }
}

/// Whether `path` has the ending of a file that [`import_asset`] converts.
pub fn is_asset(path: &Path) -> bool {
    let ending = names::ending(path);
    unity::ENDINGS.contains(&&*ending) || esengine::assets::ENDINGS.contains(&&*ending)
}

/// Converts one of Unity's controllers, or ESEngine's `.esfsm`, `.esanimator` or `.esanim`, to exactly
/// one machine. Its clips are looked for in the project around it, through `files`.
///
/// ```
/// use std::path::Path;
///
/// use kinestate_import::{AssetOptions, import_asset};
///
/// let mut files = |_: &Path| Ok(br#"{"initial": "Shut", "states": [{"name": "Shut"}]}"#.to_vec());
/// let imported = import_asset("door.esfsm".as_ref(), &mut files, AssetOptions::default()).unwrap();
/// assert!(imported.machines[0].text.contains(r#""states": {"Shut": {}}"#));
/// ```
pub fn import_asset(
    path: &Path,
    files: &mut dyn Files,
    options: AssetOptions,
) -> Result<Imported, Vec<Diagnostic>> {
    if esengine::assets::ENDINGS.contains(&&*names::ending(path)) {
        esengine::assets::import(path, files)
    } else {
        unity::import(path, files, options)
    }
}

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
