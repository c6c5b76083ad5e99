//! The project's own files, for inputs to refer to by file name.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use kinestate::{Chart, Loader};

const FOLDERS: [&str; 3] = ["conformance", "machines", "compatibility/formats"];

static PATHS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut paths: Vec<_> =
        FOLDERS.iter().flat_map(|folder| files_in(project.join(folder))).collect();
    paths.sort();
    paths
});

static FILES: LazyLock<BTreeMap<OsString, Vec<u8>>> =
    LazyLock::new(|| by_name("", |path| fs::read(path).ok()));

static CHARTS: LazyLock<BTreeMap<OsString, Chart>> =
    LazyLock::new(|| by_name(".fsm.json", |path| Chart::load(path).ok()));

pub fn paths(ending: &str) -> impl Iterator<Item = &'static PathBuf> {
    PATHS.iter().filter(move |path| path.to_string_lossy().ends_with(ending))
}

/// A loader that finds every example file in any folder, and opens no path that an input names.
pub fn loader() -> Loader<'static> {
    Loader::new().files(|path| FILES.get(path.file_name()?).cloned())
}

pub fn chart(path: &Path) -> Option<&'static Chart> {
    CHARTS.get(path.file_name()?)
}

fn by_name<T>(ending: &str, read: impl Fn(&Path) -> Option<T>) -> BTreeMap<OsString, T> {
    paths(ending).filter_map(|path| Some((path.file_name()?.into(), read(path)?))).collect()
}

fn files_in(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flatten().flat_map(|entry| files_in(entry.path())).collect(),
        Err(_) => vec![path],
    }
}
