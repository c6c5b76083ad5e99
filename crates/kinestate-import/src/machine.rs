//! The result of an import, and checking that it loads.

use std::path::Path;

use kinestate_compiler::{
    Code, Diagnostic, Json, Place, Reporter, Severity, Source, compile, limits,
};

use crate::names::stem;
use crate::timelines::{ImportedTimeline, Timelines};
use crate::warnings::Warnings;

/// One converted machine.
#[derive(Debug)]
pub struct ImportedMachine {
    /// The name of its diagram or entity.
    pub name: String,
    /// The text of its machine file, which loads if its timelines can be found.
    pub text: String,
    /// The timeline files that were made for it.
    pub timelines: Vec<ImportedTimeline>,
}

/// The result of importing one file.
#[derive(Debug, Default)]
pub struct Imported {
    /// At least one machine, in file order.
    pub machines: Vec<ImportedMachine>,
    /// What was changed or left out of those machines.
    pub warnings: Vec<Diagnostic>,
    /// Why the file's other machines could not be converted.
    pub errors: Vec<Diagnostic>,
}

impl Imported {
    /// Adds a machine with its warnings or, if `report` has errors, only those.
    pub(crate) fn add(&mut self, name: String, text: Option<String>, report: Reporter) {
        let (text, source) = (text.filter(|_| !report.has_errors()), report.source().clone());
        let mut findings = report.finish();
        let Some(text) = text else {
            findings.retain(|finding| finding.severity() == Severity::Error);
            return self.errors.append(&mut findings);
        };
        if findings.len() == limits::DIAGNOSTICS {
            let message = format!("only the first {} warnings are shown", limits::DIAGNOSTICS);
            findings.push_mut(Diagnostic::about_file(source.path(), Code::Limit, message)).demote();
        }
        self.machines.push(ImportedMachine { name, text, timelines: Vec::new() });
        self.warnings.append(&mut findings);
    }

    /// The result for a file that holds one machine, unless that would not load.
    pub(crate) fn single(
        file: &Path,
        machine: &Json,
        timelines: Timelines,
        warnings: Warnings,
    ) -> Result<Self, Vec<Diagnostic>> {
        let text = machine.to_file();
        if let Some(first) = load_errors(&text).first() {
            let message = format!("its machine would not load: {}", first.message());
            return Err(vec![Diagnostic::about_file(file, first.code(), message)]);
        }
        let machine = ImportedMachine { name: stem(file), text, timelines: timelines.into_files() };
        Ok(Self { machines: vec![machine], warnings: warnings.finish(), errors: Vec::new() })
    }

    pub(crate) fn finish(self) -> Result<Self, Vec<Diagnostic>> {
        if self.machines.is_empty() { Err(self.errors) } else { Ok(self) }
    }
}

/// The compiler's errors for a machine file, in file order. Every timeline is taken to exist.
pub(crate) fn load_errors(text: &str) -> Vec<Diagnostic> {
    let mut empty_timelines = |_: &Path| Ok(br#"{"duration": 0}"#.to_vec());
    match Source::new("machine", text) {
        Ok(source) => compile(source, None, &mut empty_timelines).err().unwrap_or_default(),
        Err(error) => vec![error],
    }
}

/// Reports an error, and returns `None` for the caller to pass on.
pub(crate) fn report_limit<T>(limit: &str, place: Place, report: &mut Reporter) -> Option<T> {
    report.error(Code::Limit, place, format!("this is past the limit of {limit}"));
    None
}

pub(crate) fn report_file_limit<T>(place: Place, report: &mut Reporter) -> Option<T> {
    report_limit(&format!("{} MiB for a machine file", limits::FILE_BYTES >> 20), place, report)
}
