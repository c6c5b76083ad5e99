use std::io::{self, Write};

use crate::status::{Ending, ExitStatus};

/// Print the JSON Schema of machine files, so that a text editor completes and checks them
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  kinestate schema > machine.schema.json
and then, at the top of a machine file:
  \"$schema\": \"machine.schema.json\"")]
pub(crate) struct SchemaArgs {}

impl SchemaArgs {
    pub(crate) fn run(self) -> Ending {
        io::stdout().write_all(kinestate_compiler::keys::schema().as_bytes())?;
        Ok(ExitStatus::Fine)
    }
}
