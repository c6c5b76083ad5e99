use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use kinestate::Chart;
use kinestate_compiler::scene::{self, Embedded};

use crate::files::{self, Entity};
use crate::status::{Ending, Status, Stop, Unheard, output, shown, warn};

/// Write each machine of an ESEngine scene or prefab out as a machine file
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kinestate import level.esscene                     ENTITY.fsm.json for each, beside the scene
  kinestate import level.esscene -o machines/
  kinestate import level.esscene --entity Door -o door.fsm.json")]
pub(crate) struct Args {
    /// An .esscene or .esprefab
    file: PathBuf,
    /// The folder to write to or, for one machine, a .json file. By default, the scene's folder
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    entity: Entity,
}

impl Args {
    pub(crate) fn run(self) -> Ending {
        let machines = scene::extract(&files::read(&self.file)?, self.entity.entity.as_deref())?;
        let paths = self.paths(&machines)?;
        if !self.force {
            files::require_free(paths.iter().map(PathBuf::as_path), "`--force` replaces it")?;
        }
        let mut out = Unheard(output());
        let mut status = Status::Fine;
        for (machine, path) in machines.iter().zip(&paths) {
            files::write(path, machine.text.as_bytes(), self.force)?;
            writeln!(out, "wrote {}", shown(path))?;
            out.flush()?;
            // It may have had errors in the scene too, or now lie where its timelines are out of reach.
            if let Err(error) = Chart::load(path) {
                warn(error.diagnostics());
                status = Status::Failed;
            }
        }
        Ok(status)
    }

    fn paths(&self, machines: &[Embedded]) -> Result<Vec<PathBuf>, Stop> {
        let output = self.output.as_deref().or(self.file.parent()).unwrap_or(Path::new(""));
        if self.output.is_some()
            && output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
        {
            return match machines.len() {
                1 => Ok(vec![output.to_owned()]),
                count => Err(Stop::Message(format!(
                    "{count} machines need a folder to go to; or choose one with `--entity`"
                ))),
            };
        }
        // Some file systems ignore letter case, so names must differ by more than that.
        let mut taken = HashSet::new();
        let path = |(index, machine): (usize, &Embedded)| {
            let mut name = file_stem(&machine.entity);
            while !taken.insert(name.to_lowercase()) {
                name = format!("{name}-{}", index + 1);
            }
            output.join(name + ".fsm.json")
        };
        Ok(machines.iter().enumerate().map(path).collect())
    }
}

/// An entity's name with nothing in it that a path would act on.
fn file_stem(entity: &str) -> String {
    let is_safe = |c: char| {
        c.is_ascii_alphanumeric()
            || c == '_'
            || !(c.is_ascii() || c.is_control() || c.is_whitespace())
    };
    let words: Vec<_> = entity[..entity.floor_char_boundary(120)]
        .split(|c| !is_safe(c))
        .filter(|word| !word.is_empty())
        .collect();
    if words.is_empty() { "machine".into() } else { words.join("-") }
}
