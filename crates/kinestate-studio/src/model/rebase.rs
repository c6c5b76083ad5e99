//! Keeping the paths of timelines and included files right when states go to another folder.
//!
//! Nothing here reads the disk: paths are compared as they are written.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use kinestate_compiler::keys::{ObjectKind, ValueType};
use kinestate_compiler::tree::{Address, AddressPart, Node};
use kinestate_compiler::{Json, normalise, plain_path, split_part};

use crate::storage::{FileSystem, relative};

/// The key under which copied states carry their origin.
pub(super) const ORIGIN: &str = "_origin";

/// Where a machine was when its paths were written.
#[derive(Clone, Debug)]
pub(crate) struct FormerLocation {
    folder: PathBuf,
    /// The files that it was found to name. Each lies in `folder` or in one above it.
    found: HashSet<PathBuf>,
    /// False for a machine that was never saved. A missing file is then meant for its future folder.
    is_saved: bool,
}

impl FormerLocation {
    /// `found` has the files that were read when the machine at `path` was compiled.
    pub(crate) fn new(path: &Path, found: &[PathBuf], is_saved: bool) -> Self {
        Self {
            folder: folder_of(path),
            found: found.iter().map(|it| whole(it)).collect(),
            is_saved,
        }
    }

    /// Reads what [`Self::to_json`] wrote.
    pub(super) fn read(written: &Node) -> Option<Self> {
        let found = written.list("files").map(|file| file.text().into()).collect();
        Some(Self { folder: written.get("folder")?.as_str()?.into(), found, is_saved: true })
    }

    /// As much of it as the paths in `machine` need. `None` if there are none.
    pub(super) fn to_json(&self, machine: &Node) -> Option<Json> {
        let text = |path: &Path| Json::String(path.to_string_lossy().into());
        let paths = paths_in(machine);
        let mut files: Vec<_> =
            paths.iter().filter_map(|(_, path)| Some(self.find(path)?.1)).collect();
        files.sort();
        files.dedup();
        let files = Json::List(files.iter().map(|file| text(file)).collect());
        let members = vec![("folder".into(), text(&self.folder)), ("files".into(), files)];
        (!paths.is_empty()).then_some(Json::Object(members))
    }

    /// Rewrites each path in `machine` to name the same file from a machine at `to`.
    pub(super) fn rebase(&self, machine: &mut Node, to: &Path) {
        let folder = folder_of(to);
        for (address, path) in paths_in(machine).into_iter().filter(|_| folder != self.folder) {
            if let Some((node, path)) = machine.at_mut(&address).zip(self.respell(&path, &folder)) {
                *node = Json::String(path).into();
            }
        }
    }

    /// The folder from which `written` leads to a file, and that file.
    fn find(&self, written: &str) -> Option<(&Path, PathBuf)> {
        let files = [Some(written), split_part(written).map(|(file, _)| file)];
        files.into_iter().flatten().map(plain_path).find_map(|file| {
            let mut places = self.folder.ancestors().map(|it| (it, normalise(&it.join(&file))));
            places.find(|(_, path)| self.found.contains(path))
        })
    }

    /// `None` if `written` can stay as it is in `folder`.
    fn respell(&self, written: &str, folder: &Path) -> Option<String> {
        let start = match self.find(written) {
            // A path from the top of a project works anywhere inside that.
            Some((start, _)) if start != self.folder && folder.starts_with(start) => return None,
            Some((start, _)) => start,
            None => self.is_saved.then_some(&self.folder)?,
        };
        let (file, part) =
            written.split_at(split_part(written).map_or(written.len(), |it| it.0.len()));
        let file = PathBuf::from(plain_path(file));
        file.is_relative().then(|| relative(folder, &normalise(&start.join(file))) + part)
    }
}

fn whole(path: &Path) -> PathBuf {
    normalise(&FileSystem::absolute(path).unwrap_or_else(|_| path.to_owned()))
}

fn folder_of(machine: &Path) -> PathBuf {
    whole(machine).parent().map(Path::to_owned).unwrap_or_default()
}

/// Each `timeline`, `base` and `include` of `machine`, with its address.
fn paths_in(machine: &Node) -> Vec<(Address, String)> {
    let mut found = Vec::new();
    collect(machine, ValueType::Object(ObjectKind::Machine), Address::default(), &mut found);
    found
}

fn collect(node: &Node, of: ValueType, address: Address, found: &mut Vec<(Address, String)>) {
    let (path, address) = match of {
        ValueType::Timeline if node.is_object() => (node.get("base"), address.join("base")),
        ValueType::Timeline | ValueType::MachineFile => (Some(node), address),
        _ => {
            let members = node.members().map(|(key, it)| (it, of.member(key), key.into()));
            let elements =
                node.elements().zip(0..).map(|(it, at)| (it, of.element(), AddressPart::Index(at)));
            for (inner, of, step) in members.chain(elements) {
                if let Some(of) = of {
                    collect(inner, of, address.join(step), found);
                }
            }
            return;
        }
    };
    let path = path.and_then(Node::as_str).filter(|path| !path.trim().is_empty());
    found.extend(path.map(|path| (address, path.to_owned())));
}
