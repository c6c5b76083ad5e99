use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use kinestate::Chart;
use kinestate_compiler::art::is_art;
use kinestate_compiler::{normalise, plain_path};
use kinestate_import::{Imported, ImportedMachine, art};

use crate::files;
use crate::status::{Ending, Status, Stop, output, shown, warn};

/// Write each machine of a Mermaid state diagram or an ESEngine scene out as a machine file, or
/// start a machine from an Aseprite sheet or a glTF model
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kinestate import door.mmd                          door.fsm.json, beside the diagram
  kinestate import design.md -o machines/            a machine for each state diagram in it
  kinestate import level.esscene                     ENTITY.fsm.json for each, beside the scene
  kinestate import level.esscene -o machines/
  kinestate import level.esscene --entity Door -o door.fsm.json
  kinestate import hero.json                         hero.fsm.json, with a state for each tag
  kinestate import hero.glb                          the same for each animation")]
pub(crate) struct ImportArgs {
    /// A Mermaid diagram, Markdown with diagrams in it, an .esscene, an .esprefab, a sheet's .json, a .gltf
    /// or a .glb; `-` for standard input
    file: PathBuf,
    /// The folder to write to or, for one machine, a .json file. By default, the folder of FILE
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
    /// Take only the machine of this entity, or the diagram of this name
    #[arg(long, value_name = "NAME")]
    entity: Option<String>,
}

impl ImportArgs {
    pub(crate) fn run(self) -> Ending {
        let source = files::read(&self.file)?;
        let Imported { machines, warnings, errors } = match is_art(&source) {
            true => art::import(&source, &self.spelling()?)?,
            false => kinestate_import::import(&source, self.entity.as_deref())?,
        };
        warn(&warnings);
        warn(&errors);
        let paths = self.paths(&machines)?;
        if !self.force {
            files::require_free(paths.iter().map(PathBuf::as_path), "`--force` replaces it")?;
        }
        let mut out = output();
        let mut status = if errors.is_empty() { Status::Fine } else { Status::CouldNotRun };
        for (machine, path) in machines.iter().zip(&paths) {
            files::write(path, machine.text.as_bytes(), self.force)?;
            writeln!(out, "wrote {}", shown(path))?;
            out.flush()?;
            // Its timelines may be missing, or out of reach from this folder.
            if let Err(error) = Chart::load(path) {
                warn(error.diagnostics());
                status = status.max(Status::Failed);
            }
        }
        Ok(status)
    }

    /// The one file to write, if `--output` names a file.
    fn output_file(&self) -> Option<&Path> {
        self.output
            .as_deref()
            .filter(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")))
    }

    fn output_folder(&self) -> &Path {
        let folder = self.output_file().map_or(self.output.as_deref(), Path::parent);
        folder.or(self.file.parent()).unwrap_or(Path::new(""))
    }

    /// The path of the input, as a machine in the output folder names it.
    fn spelling(&self) -> Result<String, Stop> {
        if self.file == Path::new("-") {
            return Err(Stop::Message(
                "a machine names its sheet by path, so give the file and not `-`".into(),
            ));
        }
        let absolute = |path: &Path| {
            std::path::absolute(Path::new(".").join(path)).map(|path| normalise(&path))
        };
        let (file, folder) = (absolute(&self.file)?, absolute(self.output_folder())?);
        Ok(plain_path(&pathdiff::diff_paths(&file, folder).unwrap_or(file).to_string_lossy()))
    }

    fn paths(&self, machines: &[ImportedMachine]) -> Result<Vec<PathBuf>, Stop> {
        if let Some(output) = self.output_file() {
            return match machines.len() {
                1 => Ok(vec![output.to_owned()]),
                count => Err(Stop::Message(format!(
                    "{count} machines need a folder to go to; or choose one with `--entity`"
                ))),
            };
        }
        // Some file systems ignore letter case, so names must differ by more than that.
        let mut taken = HashSet::new();
        let path = |(index, machine): (usize, &ImportedMachine)| {
            let mut name = file_stem(&machine.name);
            while !taken.insert(name.to_lowercase()) {
                name = format!("{name}-{}", index + 1);
            }
            self.output_folder().join(name + ".fsm.json")
        };
        Ok(machines.iter().enumerate().map(path).collect())
    }
}

/// A machine's name with nothing in it that a path would act on.
fn file_stem(name: &str) -> String {
    let is_safe = |c: char| {
        c.is_ascii_alphanumeric()
            || c == '_'
            || !(c.is_ascii() || c.is_control() || c.is_whitespace())
    };
    let words: Vec<_> = name[..name.floor_char_boundary(120)]
        .split(|c| !is_safe(c))
        .filter(|word| !word.is_empty())
        .collect();
    if words.is_empty() { "machine".into() } else { words.join("-") }
}
