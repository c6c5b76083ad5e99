//! Reading what a command is given, and writing files whole or not at all.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use kinestate::{Chart, Code, Diagnostic, Loader};
use kinestate_compiler::{Disk, Files, Source};

use crate::status::{Stop, shown, warn};

/// The option of every command that takes a machine.
#[derive(clap::Args)]
pub(crate) struct Entity {
    /// Which entity's machine to take from an .esscene or .esprefab that holds several
    #[arg(long, value_name = "NAME")]
    pub(crate) entity: Option<String>,
}

impl Entity {
    pub(crate) fn loader(&self) -> Loader<'static> {
        self.entity.iter().fold(Loader::new(), |loader, entity| loader.entity(entity))
    }

    /// Loads a machine, and prints its warnings.
    pub(crate) fn load(&self, machine: &Path) -> Result<Chart, Stop> {
        let chart = self.loader().load(machine)?;
        warn(chart.warnings());
        Ok(chart)
    }
}

/// The text of a file, or of standard input for `-`.
pub(crate) fn read(path: &Path) -> Result<Arc<Source>, Diagnostic> {
    if path != "-" {
        return Disk.source(path);
    }
    let name = Path::new("<stdin>");
    let unreadable = |error| {
        Diagnostic::about_file(
            name,
            Code::MissingFile,
            format!("cannot read standard input: {error}"),
        )
    };
    Source::decode(name, Disk::read_bounded(io::stdin()).map_err(unreadable)?)
}

/// Writes beside `path` and then renames, so that nobody ever sees half a file.
pub(crate) fn write(path: &Path, contents: &[u8], replace: bool) -> Result<(), Stop> {
    let attempt = || -> io::Result<()> {
        // A link stays a link: the file that it leads to is the one replaced.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let existing = path.metadata().ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Err(io::Error::other("it is not a plain file"));
        }
        let folder =
            path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let mut file =
            tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        file.write_all(contents)?;
        if let Some(existing) = existing {
            file.as_file().set_permissions(existing.permissions())?;
        }
        file.as_file().sync_all()?;
        if replace { file.persist(&path) } else { file.persist_noclobber(&path) }?;
        Ok(())
    };
    attempt().map_err(|error| Stop::Message(format!("cannot write {}: {error}", shown(path))))
}

/// Refuses before anything is written, if one of `paths` exists.
pub(crate) fn require_free<'p>(
    paths: impl IntoIterator<Item = &'p Path>,
    advice: &str,
) -> Result<(), Stop> {
    match paths.into_iter().find(|path| path.symlink_metadata().is_ok()) {
        Some(taken) => Err(Stop::Message(format!("{} exists already; {advice}", shown(taken)))),
        None => Ok(()),
    }
}
