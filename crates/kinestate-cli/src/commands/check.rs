use std::io::Write;
use std::path::PathBuf;

use kinestate::{Diagnostic, Severity};
use serde_json::json;

use crate::files::Entity;
use crate::status::{BAD, Ending, GOOD, Status, Unheard, output, write_diagnostics};

/// Report the errors and warnings of machine files
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kinestate check machines/*.fsm.json
  kinestate check level.esscene --entity Door --json")]
pub(crate) struct Args {
    /// Machine files, or ESEngine scenes and prefabs
    #[arg(required = true, value_name = "MACHINE")]
    machines: Vec<PathBuf>,
    /// Print one JSON object for each finding
    #[arg(long)]
    json: bool,
    /// Fail on a warning too
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    entity: Entity,
}

impl Args {
    pub(crate) fn run(self) -> Ending {
        let mut out = Unheard(output());
        let (mut errors, mut warnings) = (0, 0);
        for machine in &self.machines {
            let loaded = self.entity.loader().load(machine);
            let findings =
                loaded.as_ref().map_or_else(|error| error.diagnostics(), |chart| chart.warnings());
            let count =
                findings.iter().filter(|finding| finding.severity() == Severity::Error).count();
            errors += count;
            warnings += findings.len() - count;
            if self.json {
                findings.iter().try_for_each(|finding| writeln!(out, "{}", to_json(finding)))?;
            } else {
                write_diagnostics(&mut out, findings)?;
            }
        }
        let failed = errors > 0 || (self.deny_warnings && warnings > 0);
        if !self.json {
            let style = if failed { BAD } else { GOOD };
            let [machines, errors, warnings] =
                [(self.machines.len(), "machine"), (errors, "error"), (warnings, "warning")]
                    .map(counted);
            writeln!(out, "{style}checked {machines}: {errors}, {warnings}{style:#}")?;
        }
        out.flush()?;
        Ok(if failed { Status::Failed } else { Status::Fine })
    }
}

fn counted((count, noun): (usize, &str)) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn to_json(finding: &Diagnostic) -> serde_json::Value {
    // A script shows the message alone, so the advice goes with it.
    let advice = finding.advice().map(|advice| format!("; {advice}")).unwrap_or_default();
    json!({
        "severity": finding.severity().as_str(),
        "code": finding.code().as_str(),
        "message": format!("{}{advice}", finding.message()),
        "file": finding.file().to_string_lossy(),
        "line": finding.line(),
        "column": finding.column(),
    })
}
