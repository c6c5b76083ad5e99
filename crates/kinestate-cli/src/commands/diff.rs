use std::io::Write;
use std::path::PathBuf;

use kinestate_compiler::text::{self, printable};
use kinestate_scenario::{Divergence, diff};

use crate::files::{self, Entity};
use crate::status::{BAD, Ending, ExitStatus, GOOD, output, shown};

/// Show the first frame of a scenario at which two versions of a machine part, and why
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kinestate diff old.fsm.json hero.fsm.json bug.scenario

Exit status: 0 they agree; 1 they part.")]
pub(crate) struct DiffArgs {
    /// The machine as it was
    old: PathBuf,
    /// The machine as it is
    new: PathBuf,
    /// What to play on both, such as a recording. Its `expect` lines are not checked
    scenario: PathBuf,
    #[command(flatten)]
    entity: Entity,
}

impl DiffArgs {
    pub(crate) fn run(self) -> Ending {
        let (old, new) = (self.entity.load(&self.old)?, self.entity.load(&self.new)?);
        let source = files::read(&self.scenario)?;
        let mut out = output();
        let Some(Divergence { line, place, frame, time, differences, sessions }) =
            diff([&old, &new], &source)?
        else {
            writeln!(
                out,
                "{GOOD}no difference{GOOD:#}: both do the same all through {}",
                shown(source.path())
            )?;
            for (version, chart, other) in [("old", &old, &new), ("new", &new, &old)] {
                for property in chart.properties().filter(|it| other.property(it.name()).is_err()) {
                    let name = text::quote(property.name());
                    writeln!(
                        out,
                        "  only {version} has the property {name}, which never got a value"
                    )?;
                }
            }
            out.flush()?;
            return Ok(ExitStatus::Fine);
        };
        let words = if line == 0 { "start" } else { &source.text()[place.start..place.end] };
        writeln!(out, "{BAD}they part{BAD:#} in frame {frame}, at {}", text::time(time))?;
        writeln!(out, "  {}:{line}  {}", shown(source.path()), printable(words))?;
        for (what, [old, new]) in differences {
            writeln!(out, "\n{}\n  old: {old}\n  new: {new}", printable(&what))?;
        }
        let versions = [("old", &self.old), ("new", &self.new)];
        for ((version, file), session) in versions.into_iter().zip(&sessions) {
            for round in session.why(None) {
                writeln!(out, "\nwhy, in {version} ({}): {}", shown(file), round.title)?;
                for explained in round.transitions {
                    let name = explained.transition.to_string();
                    writeln!(out, "  {}  {}", printable(&name), explained.reason)?;
                }
            }
        }
        out.flush()?;
        Ok(ExitStatus::Failed)
    }
}
