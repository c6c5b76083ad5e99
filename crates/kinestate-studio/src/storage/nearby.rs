//! Finding the files that a machine could name.

use std::path::Path;

/// Limits on the search, so that a menu opens quickly in any folder.
const MAX_FILES: usize = 2_000;
const FOLDER_DEPTH: usize = 3;

/// The paths from `folder` of the files whose names have this `ending`, sorted.
pub(crate) fn files_in(folder: &Path, ending: &str) -> Vec<String> {
    let entries =
        walkdir::WalkDir::new(folder).max_depth(FOLDER_DEPTH).into_iter().flatten().take(MAX_FILES);
    let files = entries.filter(|entry| entry.file_name().to_string_lossy().ends_with(ending));
    let relative = |entry: walkdir::DirEntry| {
        Some(entry.path().strip_prefix(folder).ok()?.to_str()?.replace('\\', "/"))
    };
    let mut paths: Vec<_> = files.filter_map(relative).collect();
    paths.sort();
    paths
}
