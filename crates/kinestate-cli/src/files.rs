//! Reading what a command is given, and writing files whole or not at all.

use std::io;
use std::path::Path;
use std::sync::Arc;

use kinestate::{Chart, Code, Diagnostic, Loader, Save, SaveError};
use kinestate_compiler::{Disk, Files, Source};
use kinestate_scenario::Script;

use crate::seen::Seen;
use crate::status::{Stop, shown, warn};

/// The option of every command that takes a machine.
#[derive(Clone, clap::Args)]
pub(crate) struct Entity {
    /// Which entity's machine to take from an .esscene or .esprefab that holds several
    #[arg(long, value_name = "NAME")]
    pub(crate) entity: Option<String>,
}

impl Entity {
    pub(crate) fn loader<'a>(&self) -> Loader<'a> {
        self.entity.iter().fold(Loader::new(), |loader, entity| loader.entity(entity))
    }

    /// Loads a machine, and prints its warnings.
    pub(crate) fn load(&self, machine: &Path) -> Result<Chart, Stop> {
        self.load_seen(machine, &mut Seen::default())
    }

    /// The same, noting the files that it reads.
    pub(crate) fn load_seen(&self, machine: &Path, seen: &mut Seen) -> Result<Chart, Stop> {
        let chart = self.loader().through(seen).load(machine)?;
        warn(chart.warnings());
        Ok(chart)
    }

    /// Reads a scenario for `chart`, or else for the machine that it names.
    pub(crate) fn script(
        &self,
        path: &Path,
        chart: Option<&Chart>,
        mut seen: &mut Seen,
    ) -> Result<Script, Vec<Diagnostic>> {
        let source = if path == "-" { read(path) } else { seen.source(path) }
            .map_err(|error| vec![error])?;
        if let Some(chart) = chart {
            return Script::new(source, chart);
        }
        let script =
            Script::with_its_machine(source.clone(), &mut self.loader().through(&mut *seen));
        if script.is_err()
            && let Some(machine) = Script::machine_named_by(&source)
        {
            seen.missed(&machine);
        }
        script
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

pub(crate) fn read_save(path: &Path) -> Result<Save, Diagnostic> {
    let source = Disk.source(path)?;
    source.text().parse().map_err(|error| match error {
        SaveError::Unreadable { line, column, cause, .. } => {
            let start: usize =
                source.text().split_inclusive('\n').take(line - 1).map(str::len).sum();
            let at = source.text().floor_char_boundary(start + column - 1);
            Diagnostic::error(
                &source,
                Code::Syntax,
                (at..at).into(),
                format!("the save cannot be read: {cause}"),
            )
        }
        other => Diagnostic::about_file(path, Code::BadValue, other.to_string()),
    })
}

pub(crate) fn write(path: &Path, contents: &[u8], replace: bool) -> Result<(), Stop> {
    Disk::write(path, contents, replace)
        .map_err(|error| Stop::Message(format!("cannot write {}: {error}", shown(path))))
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
