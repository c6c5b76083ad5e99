use std::io::Write;
use std::path::PathBuf;

use kinestate_compiler::Json;

use kinestate_compiler::text;

use crate::files;
use crate::status::{Ending, ExitStatus, Stop, output, shown};

const MACHINE: &str = include_str!("../../templates/starter.fsm.json");
const SCENARIO: &str = include_str!("../../templates/starter.scenario");

/// Write a starter machine, NAME.fsm.json, and a scenario for it, NAME.scenario
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  kinestate new hero\n  kinestate new assets/machines/door")]
pub(crate) struct NewArgs {
    /// What to call them. It may start with a folder
    name: PathBuf,
}

impl NewArgs {
    pub(crate) fn run(self) -> Ending {
        let name = self.name.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let endings = [".fsm.json", ".json", ".scenario"];
        let name = endings.iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name);
        let is_printable = self.name == *shown(&self.name);
        if name.is_empty() || name.contains(['"', '\\']) || !is_printable {
            return Err(Stop::Message(format!(
                "`{}` cannot name a machine; try a word such as `hero`",
                shown(&self.name)
            )));
        }
        let file = format!("{name}.fsm.json");
        let [machine, scenario] =
            [&file, &format!("{name}.scenario")].map(|file| self.name.with_file_name(file));
        files::require_free([&*machine, &*scenario], "choose another name")?;
        files::write(
            &machine,
            MACHINE.replace("\"NAME\"", &Json::from(name).to_string()).as_bytes(),
            false,
        )?;
        let line = kinestate_compiler::scenario::machine_line(file.as_ref());
        files::write(&scenario, SCENARIO.replace("machine MACHINE", &line).as_bytes(), false)?;
        let [machine, scenario] = [machine, scenario].map(|path| text::as_argument(shown(&path)));
        let mut out = output();
        writeln!(
            out,
            "wrote {machine} and {scenario}. Next:\n  kinestate run {machine} {scenario}\n  kinestate test {scenario}"
        )?;
        out.flush()?;
        Ok(ExitStatus::Fine)
    }
}
