use std::io::Write;
use std::path::PathBuf;

use kinestate_compiler::Json;

use crate::files;
use crate::status::{Ending, Status, Stop, output, shown};

const MACHINE: &str = include_str!("../../templates/starter.fsm.json");
const SCENARIO: &str = include_str!("../../templates/starter.scenario");

/// Write a starter machine, NAME.fsm.json, and a scenario for it, NAME.scenario
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  kinestate new hero\n  kinestate new assets/machines/door")]
pub(crate) struct Args {
    /// What to call them. It may start with a folder
    name: PathBuf,
}

impl Args {
    pub(crate) fn run(self) -> Ending {
        let name = self.name.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let name = name.strip_suffix(".fsm.json").unwrap_or(name);
        if name.is_empty() || name.contains(|c: char| c.is_control() || "\"\\".contains(c)) {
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
        let spelled = kinestate_compiler::scenario::spell(&file, false);
        files::write(&scenario, SCENARIO.replace("MACHINE", &spelled).as_bytes(), false)?;
        let [machine, scenario] = [machine, scenario].map(|path| shown(&path));
        let mut out = output();
        writeln!(
            out,
            "wrote {machine} and {scenario}. Next:\n  kinestate run {machine} {scenario}\n  kinestate test {scenario}"
        )?;
        out.flush()?;
        Ok(Status::Fine)
    }
}
