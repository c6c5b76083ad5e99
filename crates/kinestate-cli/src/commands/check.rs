use std::io::Write;
use std::path::{Path, PathBuf};

use kinestate::{Chart, Diagnostic, Instance, Severity};
use kinestate_compiler::text::{printable, printable_json};
use kinestate_verify::{check, sleep};
use serde_json::json;

use crate::files::{Entity, TrackedFiles};
use crate::status::{BAD, Ending, ExitStatus, GOOD, output, shown, write_diagnostics};

/// Report the errors and warnings of machine files
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kinestate check machines/*.fsm.json
  kinestate check hero.fsm.json --stats --deny-warnings
  kinestate check level.esscene --entity Door --json")]
pub(crate) struct CheckArgs {
    /// Machine files, Unity controllers, or ESEngine's machines, scenes and prefabs
    #[arg(required = true, value_name = "MACHINE")]
    machines: Vec<PathBuf>,
    /// Print one JSON object for each finding
    #[arg(long)]
    json: bool,
    /// Fail on a warning too
    #[arg(long)]
    deny_warnings: bool,
    /// Also print the bytes of an instance, and the most transitions that a round inspects
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    entity: Entity,
}

impl CheckArgs {
    pub(crate) fn run(self) -> Ending {
        let mut out = output();
        let (mut errors, mut warnings) = (0, 0);
        for machine in &self.machines {
            let loaded = self.entity.open(machine, &mut TrackedFiles::default());
            let findings = &match &loaded {
                Ok((chart, changes)) => [changes.clone(), check::warnings(chart)].concat(),
                Err(errors) => errors.clone(),
            };
            let count =
                findings.iter().filter(|finding| finding.severity() == Severity::Error).count();
            errors += count;
            warnings += findings.len() - count;
            if self.json {
                for finding in findings {
                    writeln!(out, "{}", printable_json(&to_json(finding).to_string()))?;
                }
            } else {
                write_diagnostics(&mut out, findings)?;
            }
            if let Some((chart, _)) = loaded.ok().filter(|_| self.stats) {
                writeln!(out, "{}", self.stats(machine, &chart))?;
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
        Ok(if failed { ExitStatus::Failed } else { ExitStatus::Fine })
    }

    fn stats(&self, file: &Path, chart: &Chart) -> String {
        let compiled = chart.compiled();
        let (states, transitions) =
            (compiled.tables.states.len(), compiled.tables.transitions.len());
        let (bytes, inspected) =
            (Instance::heap_bytes(chart), compiled.most_transitions_per_round());
        let awake = sleep::what_keeps_awake(chart);
        if self.json {
            let awake =
                awake.iter().map(|(subject, cause)| json!({"subject": subject, "cause": cause}));
            let file = file.to_string_lossy();
            let stats = json!({
                "file": file,
                "states": states,
                "transitions": transitions,
                "bytesPerInstance": bytes,
                "rowsPerRound": inspected,
                "keepsAwake": awake.collect::<Vec<_>>(),
            });
            return printable_json(&stats.to_string()).into_owned();
        }
        let [states, transitions, inspected] =
            [(states, "state"), (transitions, "transition"), (inspected, "transition")]
                .map(counted);
        let line =
            |(subject, cause): &(String, _)| format!("\n  awake: {} {cause}", printable(subject));
        format!(
            "{}: {states}, {transitions}, {bytes} bytes per instance, at most {inspected} inspected in a round{}",
            shown(file),
            awake.iter().map(line).collect::<String>()
        )
    }
}

fn counted((count, noun): (usize, &str)) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn to_json(finding: &Diagnostic) -> serde_json::Value {
    // A script shows the message alone, so the advice and the includers go with it.
    let advice = finding.advice().map(|advice| format!("; {advice}")).unwrap_or_default();
    let includers = finding.includers().map(|includer| format!("; {includer}")).collect::<String>();
    let mut object = json!({
        "severity": finding.severity().as_str(),
        "code": finding.code().as_str(),
        "message": format!("{}{advice}{includers}", finding.message()),
        "file": finding.file().to_string_lossy(),
        "line": finding.line(),
        "column": finding.column(),
    });
    if let Some(scenario) = finding.scenario() {
        object["scenario"] = scenario.into();
    }
    object
}
