//! Finding the timeline files that a machine could play.

use std::path::Path;

/// Limits on the search, so that a menu opens quickly in any folder.
const MAX_FILES: usize = 2_000;
const FOLDER_DEPTH: usize = 3;

/// Their paths from `folder`, sorted.
pub(crate) fn timelines_in(folder: &Path) -> Vec<String> {
    let entries =
        walkdir::WalkDir::new(folder).max_depth(FOLDER_DEPTH).into_iter().flatten().take(MAX_FILES);
    let files = entries.filter(|entry| entry.path().extension().is_some_and(|end| end == "estl"));
    let relative = |entry: walkdir::DirEntry| {
        Some(entry.path().strip_prefix(folder).ok()?.to_str()?.replace('\\', "/"))
    };
    let mut paths: Vec<_> = files.filter_map(relative).collect();
    paths.sort();
    paths
}
