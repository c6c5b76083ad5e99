//! Validating a game's messages about the watched machine, so that the editor can play them.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use kinestate::{Chart, Loader};
use kinestate_compiler::{Diagnostic, Files, Source, route};

use super::LinkEvent;
use crate::{Operation, Script};

/// The path that the game's machine has in messages.
const OWN_PATH: &str = "attached.fsm.json";

pub(super) struct WatchValidator {
    pub(super) generation: u64,
    pub(super) machine: u64,
    chart: Option<Chart>,
    has_save: bool,
}

impl WatchValidator {
    pub(super) fn new(generation: u64, machine: u64) -> Self {
        Self { generation, machine, chart: None, has_save: false }
    }

    pub(super) fn chart(&mut self, text: &str, files: Vec<(&str, &str)>) -> LinkEvent {
        let mut loader = Loader::new().through(Sent(files.into_iter().collect()));
        match loader.parse(OWN_PATH, text) {
            Ok(chart) => {
                (self.chart, self.has_save) = (Some(chart.clone()), false);
                LinkEvent::Chart { source: chart.compiled().source.clone(), chart }
            }
            Err(error) => LinkEvent::Gone(format!(
                "the game's machine does not load: {}",
                first(error.diagnostics())
            )),
        }
    }

    /// `None` for lines that come before the chart, which are left over from an earlier watch.
    pub(super) fn lines(&mut self, lines: &str) -> Option<LinkEvent> {
        let chart = self.chart.as_ref()?;
        let has_save = std::mem::replace(&mut self.has_save, true) || lines.starts_with("load ");
        let script = Source::new("attached.scenario", lines)
            .map_err(|error| vec![error])
            .and_then(|source| Script::new(source, chart));
        let problem = match &script {
            Err(errors) => first(errors),
            Ok(_) if !has_save => "they do not begin with a save",
            Ok(_) if !lines.ends_with('\n') => "the last is cut short",
            Ok(script) if script.steps.iter().all(|step| is_sent_by_games(&step.operation)) => {
                return Some(LinkEvent::Lines(lines.into()));
            }
            Ok(_) => "one is not a call of a game",
        };
        Some(LinkEvent::Gone(format!("the game sent lines that cannot be played: {problem}")))
    }
}

/// True for what a game sends. Repeats and `save` could make a short message very expensive.
fn is_sent_by_games(operation: &Operation) -> bool {
    use Operation::{Call, Guard, Hold, Hook, Load, Seed, Set, SetEnum};

    matches!(
        operation,
        Call(_, 1) | Set(..) | SetEnum(..) | Seed(_) | Guard(..) | Hook(_) | Load(_) | Hold(..)
    )
}

fn first(diagnostics: &[Diagnostic]) -> &str {
    let mut errors =
        diagnostics.iter().filter(|each| each.severity() == kinestate::Severity::Error);
    errors.next().map_or("", Diagnostic::message)
}

/// The timelines and included files that came with a chart, by route. No path that a game names is ever opened.
struct Sent<'a>(HashMap<&'a str, &'a str>);

impl Files for Sent<'_> {
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let text = path.to_str().and_then(|path| self.0.get(path));
        text.map(|text| text.as_bytes().into()).ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn candidates(&self, from: &Path, named: &Path) -> Vec<PathBuf> {
        let from = if from == Path::new(OWN_PATH) { "".into() } else { from.to_string_lossy() };
        vec![route(&from, &named.to_string_lossy()).into()]
    }
}
