//! Following references to other files of the project, which name them by guid.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use kinestate_compiler::text::quote;
use kinestate_compiler::{Code, Diagnostic, Files, normalise, plain_path};

use super::asset::{UnityAsset, UnityField};
use crate::names::ending;

/// The files and folders that a search looks at.
const ENTRIES: usize = 2_000_000;
/// The same for a file outside any project, which may lie in a home folder.
const LOOSE_ENTRIES: usize = 20_000;
/// Where a project keeps its assets, in the order of search.
const ASSET_FOLDERS: [&str; 3] = ["Assets", "Packages", "Library/PackageCache"];

pub(super) struct Project<'f> {
    pub(super) files: &'f mut dyn Files,
    root: PathBuf,
    /// The folders that are still to be searched, with the nearest to the controller last.
    unsearched: Vec<PathBuf>,
    searched: HashSet<PathBuf>,
    entries_left: usize,
    by_guid: HashMap<String, PathBuf>,
    assets: HashMap<PathBuf, Result<Rc<UnityAsset>, Diagnostic>>,
    metas: HashMap<PathBuf, Result<UnityField, Diagnostic>>,
}

impl<'f> Project<'f> {
    /// The project around `controller`. Nothing is searched until a guid is asked for.
    pub(super) fn around(controller: &Rc<UnityAsset>, files: &'f mut dyn Files) -> Self {
        let given = normalise(controller.path());
        let whole = std::path::absolute(&given).map_or(given.clone(), |path| normalise(&path));
        let found = [&given, &whole].into_iter().find_map(|it| Some((it, root_of(it, files)?)));
        let own_folder = given.parent().unwrap_or(&given).to_owned();
        let (file, root, unsearched, entries_left) = match found {
            Some((file, root)) => {
                let outward = file.ancestors().skip(1).take_while(|folder| *folder != root);
                let all = outward.map(Path::to_owned).chain(ASSET_FOLDERS.map(|it| root.join(it)));
                let mut all: Vec<_> = all.collect();
                all.reverse();
                (file.clone(), root, all, ENTRIES)
            }
            None => (given, own_folder.clone(), vec![own_folder], LOOSE_ENTRIES),
        };
        Self {
            files,
            root,
            unsearched,
            searched: HashSet::new(),
            entries_left,
            by_guid: HashMap::new(),
            assets: [(file, Ok(controller.clone()))].into(),
            metas: HashMap::new(),
        }
    }

    /// The file that has a guid. It may be missing, if only its `.meta` is there.
    fn find(&mut self, guid: &str) -> Option<PathBuf> {
        while !self.by_guid.contains_key(guid) && self.entries_left > 0 {
            let folder = self.unsearched.pop()?;
            if !self.searched.insert(folder.clone()) {
                continue;
            }
            let mut listing = self.files.list(&folder);
            let entries = listing.files.len() + listing.folders.len();
            self.entries_left = self.entries_left.saturating_sub(entries);
            listing.files.sort();
            for meta in listing.files.iter().filter(|file| ending(file) == "meta") {
                if let Some(guid) = self.files.read(meta).ok().and_then(|bytes| guid_in(&bytes)) {
                    self.by_guid.entry(guid).or_insert_with(|| meta.with_extension(""));
                }
            }
            listing.folders.retain(|folder| {
                !folder.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b".")
            });
            listing.folders.sort();
            self.unsearched.extend(listing.folders.into_iter().rev());
        }
        self.by_guid.get(guid).cloned()
    }

    /// The file that `reference` points into, or else why there is none.
    pub(super) fn file_of(&mut self, reference: &UnityField) -> Result<PathBuf, String> {
        let guid = reference.get("guid").text().to_ascii_lowercase();
        if guid.is_empty() {
            return Ok(reference.asset.path().to_owned());
        }
        self.find(&guid).ok_or_else(|| match self.entries_left {
            0 => format!("the search for the guid {} reached its limit", quote(&guid)),
            _ => format!("no `.meta` file in the project has the guid {}", quote(&guid)),
        })
    }

    /// The class and the fields of the object that `reference` names, or else why there is none.
    pub(super) fn object(&mut self, reference: &UnityField) -> Result<(u32, UnityField), String> {
        let id = reference.file_id().ok_or("it is not set")?;
        let asset = match reference.get("guid").text() {
            "" => reference.asset.clone(),
            _ => {
                let file = self.file_of(reference)?;
                let read = self.assets.entry(file);
                let read = read.or_insert_with_key(|file| UnityAsset::read(file, self.files));
                read.clone().map_err(|error| cause(&error))?
            }
        };
        asset.object(id).ok_or_else(|| format!("{} has no object {id}", file_name(asset.path())))
    }

    /// Like [`object`](Self::object), where only one class will do.
    pub(super) fn object_of(
        &mut self,
        class: u32,
        reference: &UnityField,
    ) -> Result<UnityField, String> {
        match self.object(reference)? {
            (found, object) if found == class => Ok(object),
            (found, _) => Err(format!("its class is {found}, and not {class}")),
        }
    }

    /// The import settings of `file`.
    pub(super) fn meta(&mut self, file: &Path) -> Result<UnityField, String> {
        let read = self.metas.entry(file.with_added_extension("meta"));
        let read = read.or_insert_with_key(|meta| UnityAsset::read_meta(meta, self.files));
        read.clone().map_err(|error| cause(&error))
    }

    /// The path of `file` from `Assets`, or else from the project's folder.
    pub(super) fn spelling(&self, file: &Path) -> String {
        let inside = file.strip_prefix(&self.root).unwrap_or(file);
        plain_path(&inside.strip_prefix("Assets").unwrap_or(inside).to_string_lossy())
    }

    /// What was wrong with the values that were read from any file, in order.
    pub(super) fn take_faults(&self) -> Vec<Diagnostic> {
        let metas = self.metas.values().flatten().map(|meta| &meta.asset);
        let assets = self.assets.values().flatten().chain(metas);
        let mut faults: Vec<_> = assets.flat_map(|asset| asset.take_faults()).collect();
        faults.sort_by(|a, b| (a.file(), a.place()).cmp(&(b.file(), b.place())));
        faults.dedup_by(|a, b| (a.file(), a.place()) == (b.file(), b.place()));
        faults
    }
}

/// The folder that holds `Assets` or `Packages`. Those names recur inside projects, so the nearest
/// with `ProjectSettings` beside it is best, and then the outermost.
fn root_of(file: &Path, files: &mut dyn Files) -> Option<PathBuf> {
    let tops = file.ancestors().filter(|it| it.ends_with("Assets") || it.ends_with("Packages"));
    let roots: Vec<_> = tops.filter_map(Path::parent).collect();
    let is_certain =
        |root: &&&Path| files.list(root).folders.contains(&root.join("ProjectSettings"));
    roots.iter().find(is_certain).or(roots.last()).map(|root| root.to_path_buf())
}

/// The guid of a `.meta` file, which is on one of its first lines.
fn guid_in(meta: &[u8]) -> Option<String> {
    let start = String::from_utf8_lossy(&meta[..meta.len().min(512)]);
    let mut lines = start.trim_start_matches('\u{FEFF}').split(['\n', '\r']);
    let guid = lines.find_map(|line| line.strip_prefix("guid:"))?;
    Some(guid.trim().trim_matches(['"', '\'']).to_ascii_lowercase())
}

pub(super) fn file_name(file: &Path) -> String {
    quote(&file.file_name().unwrap_or_default().to_string_lossy())
}

fn cause(error: &Diagnostic) -> String {
    if error.code() == Code::MissingFile {
        return format!("{} is missing or unreadable", file_name(error.file()));
    }
    let advice = error.advice().map(|advice| format!("; {advice}")).unwrap_or_default();
    format!("{}: {}{advice}", file_name(error.file()), error.message())
}
