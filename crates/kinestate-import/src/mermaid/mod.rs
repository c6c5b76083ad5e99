//! Turning Mermaid state diagrams into machine files.
//!
//! Each diagram of a file is parsed into states and arrows with their places, and then lowered to
//! JSON. Whatever a machine cannot express is a warning at its place in the file.

mod cursor;
mod diagram;
mod forks;
mod label;
mod logic;
mod lower;
mod markdown;
mod nesting;
mod parse;
mod preamble;
mod prose;
mod starts;
mod transitions;

use std::io;
use std::path::Path;
use std::sync::Arc;

use kinestate_compiler::{Code, Diagnostic, Place, Reporter, Severity, Source, compile, limits};
use markdown::Block;
use preamble::Preamble;

/// A heading names every diagram below it, so its length must not multiply.
const NAME_BYTES: usize = 200;

/// The machine of one diagram.
#[derive(Debug)]
pub struct Machine {
    /// The diagram's title, or else the nearest heading above it, or else the file's name.
    pub name: String,
    /// Its text as a machine file, which loads.
    pub text: String,
}

/// What the diagrams of a file come to.
#[derive(Debug)]
pub struct Imported {
    /// At least one, in file order.
    pub machines: Vec<Machine>,
    /// What was left out or may surprise, in file order.
    pub warnings: Vec<Diagnostic>,
}

/// Whether `source` is a state diagram, or Markdown with one in it.
pub fn holds_diagram(source: &Source) -> bool {
    markdown::blocks(source.text()).iter().any(|block| preamble::read(block).is_some())
}

/// The machine of each state diagram in `source`, or of those with the `wanted` name.
pub fn import(source: &Arc<Source>, wanted: Option<&str>) -> Result<Imported, Vec<Diagnostic>> {
    let blocks = markdown::blocks(source.text());
    let named = |block| {
        let preamble = preamble::read(block)?;
        Some((name(&preamble, block, source.path()), preamble))
    };
    let mut diagrams: Vec<_> = blocks.iter().filter_map(named).collect();
    let Some((_, first)) = diagrams.first() else { return Err(vec![no_diagram(source)]) };
    let mut report = Reporter::new(source.clone());
    if let Some(wanted) = wanted {
        if diagrams.iter().all(|(name, _)| name != wanted) {
            let names = diagrams.iter().map(|(name, _)| name.as_str());
            report.unknown("state diagram named", wanted, first.header, names);
        }
        diagrams.retain(|(name, _)| name == wanted);
    }
    let machine = |(name, preamble): (String, Preamble<'_>)| {
        Some(Machine { text: convert(&name, preamble, &mut report)?, name })
    };
    let machines = diagrams.into_iter().filter_map(machine).collect();
    let failed = report.has_errors();
    let mut findings = report.finish();
    if failed {
        findings.retain(|finding| finding.severity() == Severity::Error);
        return Err(findings);
    }
    if findings.len() == limits::DIAGNOSTICS {
        let message = format!("only the first {} warnings are shown", limits::DIAGNOSTICS);
        findings.push_mut(Diagnostic::about_file(source.path(), Code::Limit, message)).demote();
    }
    Ok(Imported { machines, warnings: findings })
}

fn convert(name: &str, preamble: Preamble<'_>, report: &mut Reporter) -> Option<String> {
    let header = preamble.header;
    let mut diagram = parse::diagram(preamble, report)?;
    diagram.break_rings(report);
    diagram.check_depth(report)?;
    diagram.fold_forks(report);
    diagram.check_depth(report)?;
    let text = lower::machine(&diagram, name, report)?.to_file();
    if let Some(error) = load_error(&text) {
        let message = format!("the machine for this diagram would not load: {}", error.message());
        report.error(error.code(), header, message);
    }
    Some(text)
}

/// The first reason why the text of a machine file does not load.
fn load_error(text: &str) -> Option<Diagnostic> {
    let mut no_files = |_: &Path| Err(io::ErrorKind::NotFound.into());
    match Source::new("", text) {
        Ok(source) => compile(source, None, &mut no_files).err()?.into_iter().next(),
        Err(error) => Some(error),
    }
}

fn name(preamble: &Preamble<'_>, block: &Block<'_>, path: &Path) -> String {
    let stem = path.file_stem().and_then(|stem| stem.to_str()).filter(|&stem| stem != "<stdin>");
    let given = [preamble.title, block.heading, stem].into_iter().flatten();
    let mut names = given.map(|name| prose::line(&name[..name.floor_char_boundary(NAME_BYTES)]));
    names.find(|name| !name.is_empty()).unwrap_or_else(|| "machine".into())
}

fn no_diagram(source: &Source) -> Diagnostic {
    let message = "this file holds no state diagram";
    let mut error = Diagnostic::about_file(source.path(), Code::BadValue, message);
    error.help("one starts with `stateDiagram-v2`, at the top of the file or of a `mermaid` block");
    error
}

fn report_appearance(what: &str, place: Place, report: &mut Reporter) {
    let message = format!("{what} is left out: it only affects how the diagram is shown");
    report.warning(Code::NotImported, place, message);
}

fn report_limit<T>(limit: &str, place: Place, report: &mut Reporter) -> Option<T> {
    report.error(Code::Limit, place, format!("this is past the limit of {limit}"));
    None
}
