use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::Command;

use crate::files::Entity;
use crate::status::{Ending, ExitStatus, Stop};

const STUDIO: &str = "kinestate-studio";

/// Open a machine in Kinestate Studio, the editor
#[derive(clap::Args)]
#[command(after_help = "\
The editor is a program of its own, `kinestate-studio`. It is looked for beside this one, and then on the PATH.

Example:
  kinestate edit hero.fsm.json")]
pub(crate) struct EditArgs {
    /// The machine to open, or where to save a new one
    machine: Option<PathBuf>,
    #[command(flatten)]
    entity: Entity,
}

impl EditArgs {
    pub(crate) fn run(self) -> Ending {
        let name = format!("{STUDIO}{}", std::env::consts::EXE_SUFFIX);
        let beside = std::env::current_exe().map(|program| program.with_file_name(&name));
        let mut studio = Command::new(beside.ok().filter(|it| it.is_file()).unwrap_or(name.into()));
        studio.args(self.entity.entity.map(|entity| format!("--entity={entity}")));
        match studio.arg("--").args(self.machine).status() {
            Ok(status) if status.success() => Ok(ExitStatus::Fine),
            Ok(_) => Ok(ExitStatus::CouldNotRun),
            Err(error) if error.kind() == ErrorKind::NotFound => Err(Stop::Message(format!(
                "the editor is not installed\n\
                 help: in Kinestate's source, run `cargo install --locked --path crates/{STUDIO}`"
            ))),
            Err(error) => Err(Stop::Message(format!("cannot start `{STUDIO}`: {error}"))),
        }
    }
}
