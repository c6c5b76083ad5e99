use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use kinestate::Chart;
use kinestate_compiler::Compiled;
use kinestate_scenario::coverage::{Coverage, CoverageGap};
use kinestate_scenario::{Script, Session, SessionEvent};
use walkdir::WalkDir;

use crate::files::{Entity, ScriptLoader, TrackedFiles};
use crate::status::{
    BAD, Ending, ExitStatus, GOOD, Stop, output, report, shown, write_diagnostics,
};
use crate::watch::{Watcher, announce_waiting};

/// Run scenario files, and check their `expect` lines
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kinestate test hero.scenario
  kinestate test machines/                           every .scenario file in it, at any depth
  kinestate test machines/ --coverage                and what they leave untested
  kinestate test hero.scenario --machine new.fsm.json")]
pub(crate) struct TestArgs {
    /// Scenario files, and folders of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Run them on this machine, whatever their `machine` lines say
    #[arg(long, value_name = "FILE")]
    machine: Option<PathBuf>,
    /// Also list the states and transitions that no scenario exercised
    #[arg(long)]
    coverage: bool,
    /// Run them again whenever a scenario, a machine or a timeline changes
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    entity: Entity,
}

impl TestArgs {
    pub(crate) fn run(self) -> Ending {
        if !self.watch {
            return self.run_once(&mut TrackedFiles::default());
        }
        let mut watcher = Watcher::new()?;
        loop {
            let (mut tracked, scenarios) = (TrackedFiles::default(), self.scenarios().ok());
            report(self.run_once(&mut tracked));
            announce_waiting()?;
            let folders = || {
                let listed =
                    self.paths.iter().flat_map(|path| visible(path)).filter_map(Result::ok);
                let listed = listed
                    .filter(|entry| entry.file_type().is_dir())
                    .map(walkdir::DirEntry::into_path);
                listed.chain(tracked.folders()).collect()
            };
            watcher.wait(folders, || tracked.has_changed() || self.scenarios().ok() != scenarios);
        }
    }

    fn scenarios(&self) -> Result<Vec<PathBuf>, Stop> {
        Ok(self
            .paths
            .iter()
            .map(|path| scenarios_in(path))
            .collect::<Result<Vec<_>, _>>()?
            .concat())
    }

    fn run_once(&self, tracked: &mut TrackedFiles) -> Ending {
        let scenarios = self.scenarios()?;
        let chart = self
            .machine
            .as_ref()
            .map(|machine| self.entity.load_tracked(machine, tracked))
            .transpose()?;
        let mut out = output();
        let (mut worst, mut failed) = (ExitStatus::Fine, 0);
        let mut coverage = BTreeMap::new();
        let mut loader = ScriptLoader::new(&self.entity, chart, tracked);
        for path in &scenarios {
            let mut details = Vec::new();
            let status = match loader.load(path) {
                Ok(script) => play(
                    &script,
                    self.coverage.then(|| of_machine(&mut coverage, &script.chart)),
                    &mut details,
                )?,
                Err(errors) => {
                    write_diagnostics(&mut details, &errors).map(|()| ExitStatus::CouldNotRun)?
                }
            };
            let (style, word) =
                if status == ExitStatus::Fine { (GOOD, "ok  ") } else { (BAD, "FAIL") };
            writeln!(out, "{style}{word}{style:#} {}", shown(path))?;
            out.write_all(&details)?;
            out.flush()?;
            failed += usize::from(status != ExitStatus::Fine);
            worst = worst.max(status);
        }
        coverage.values().try_for_each(|machine| write_coverage(&mut out, machine))?;
        let style = if failed == 0 { GOOD } else { BAD };
        writeln!(out, "{style}{} passed, {failed} failed{style:#}", scenarios.len() - failed)?;
        out.flush()?;
        Ok(worst)
    }
}

/// The coverage of `chart`'s file, however its path was spelled.
fn of_machine<'a>(all: &'a mut BTreeMap<PathBuf, Coverage>, chart: &Chart) -> &'a mut Coverage {
    let source = &chart.compiled().source;
    let known =
        all.entry(source.path().canonicalize().unwrap_or_else(|_| source.path().to_owned()));
    let coverage = known.or_insert_with(|| Coverage::new(chart));
    // Start again if a file was edited while the scenarios ran.
    let texts = |chart| {
        let Compiled { source, named_sources, .. } = Chart::compiled(chart);
        named_sources.values().chain([source]).map(|source| source.text())
    };
    if !coverage.chart().is(chart) && !texts(coverage.chart()).eq(texts(chart)) {
        *coverage = Coverage::new(chart);
    }
    coverage
}

fn write_coverage(out: &mut impl Write, coverage: &Coverage) -> io::Result<()> {
    let file = shown(coverage.chart().compiled().source.path());
    let [(entered, states), (taken, transitions)] = [coverage.states(), coverage.transitions()];
    writeln!(
        out,
        "{file}: {entered} of {states} states entered, {taken} of {transitions} transitions taken"
    )?;
    coverage.gaps().iter().try_for_each(|CoverageGap { file, line, column, what }| {
        writeln!(out, "  {}:{line}:{column}  {what}", shown(file))
    })
}

fn play(
    script: &Script,
    mut coverage: Option<&mut Coverage>,
    out: &mut impl Write,
) -> io::Result<ExitStatus> {
    let mut session = Session::new(&script.chart);
    let mut status = ExitStatus::Fine;
    let mut cover = |session_event: SessionEvent<'_>| {
        if let Some(coverage) = &mut coverage {
            coverage.watch(session_event);
        }
    };
    session.play(&Session::START, &mut |_, session_event| {
        cover(session_event);
        Ok(())
    })?;
    for step in &script.steps {
        session.play(&step.operation, &mut |_, session_event| {
            cover(session_event);
            let SessionEvent::Checked(Err(failure)) = session_event else { return Ok(()) };
            status = ExitStatus::Failed;
            writeln!(out, "{:#}\n", failure.at(script, step))
        })?;
    }
    Ok(status)
}

fn visible(folder: &Path) -> impl Iterator<Item = walkdir::Result<walkdir::DirEntry>> {
    let is_visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_visible)
}

/// `path` itself, or the scenarios in it if it is a folder.
fn scenarios_in(path: &Path) -> Result<Vec<PathBuf>, Stop> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut scenarios = Vec::new();
    for entry in visible(path) {
        let file = entry
            .map_err(|error| Stop::Message(format!("cannot list {}: {error}", shown(path))))?
            .into_path();
        if file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("scenario"))
            && file.is_file()
        {
            scenarios.push(file);
        }
    }
    if scenarios.is_empty() {
        return Err(Stop::Message(format!("there is no .scenario file in {}", shown(path))));
    }
    Ok(scenarios)
}
