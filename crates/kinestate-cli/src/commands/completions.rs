use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;

use crate::status::{Ending, ExitStatus};

/// Print a script that has a shell complete this command
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  source <(kinestate completions bash)
  kinestate completions fish > ~/.config/fish/completions/kinestate.fish")]
pub(crate) struct CompletionsArgs {
    /// The shell
    shell: Shell,
}

impl CompletionsArgs {
    pub(crate) fn run(self) -> Ending {
        // The generator panics if its writer fails, so it is given one that cannot.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Cli::command(), "kinestate", &mut script);
        io::stdout().write_all(&script)?;
        Ok(ExitStatus::Fine)
    }
}
