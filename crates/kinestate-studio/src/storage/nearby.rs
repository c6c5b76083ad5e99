//! Finding the files that a machine could name.

use std::path::Path;

use kinestate_compiler::{Disk, Files, art, plain_path, split_part};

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

/// `FILE#PART` for each tag or animation of the sheet or model that `written` names in `machine`.
pub(crate) fn parts_beside(machine: &Path, written: &str) -> Vec<String> {
    let file = split_part(written).map_or(written, |(file, _)| file);
    let path = Disk.candidates(machine, plain_path(file).as_ref()).into_iter().next();
    let parts =
        path.and_then(|path| art::parts(&Disk.source(&path).ok()?).ok()).unwrap_or_default();
    parts.list.iter().take(MAX_FILES).map(|part| format!("{file}#{}", part.name)).collect()
}
