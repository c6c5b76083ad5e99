//! Converts Mermaid state diagrams to machine files.
//!
//! Each diagram is parsed into states and arrows, and then written as JSON. Whatever a machine
//! cannot express gets a warning at its place in the file.

mod actions;
mod cursor;
mod diagram;
mod expression;
mod forks;
mod inputs;
mod label;
mod lower;
mod markdown;
mod nesting;
mod parse;
mod preamble;
mod prose;
mod starts;
mod time;

use std::path::Path;
use std::sync::Arc;

use kinestate_compiler::{Code, Diagnostic, Reporter, Source};
use markdown::MarkdownBlock;
use preamble::Preamble;

use crate::machine::{Imported, load_errors};

/// A heading is copied into every diagram below it, so a huge one must be cut short.
const NAME_BYTES: usize = 200;

/// Whether `source` is a state diagram, or Markdown with one in it.
pub fn holds_diagram(source: &Source) -> bool {
    markdown::scan(source.text()).blocks.iter().any(|block| block.preamble().is_some())
}

/// Converts each state diagram in `source`, or only those with the `wanted` name.
pub fn import(source: &Arc<Source>, wanted: Option<&str>) -> Result<Imported, Vec<Diagnostic>> {
    let document = markdown::scan(source.text());
    let mut diagrams = Vec::new();
    for block in &document.blocks {
        if let Some(preamble) = block.preamble() {
            diagrams.push((name(&preamble, block, source.path()), preamble));
        }
    }
    let mut imported = Imported::default();
    for &place in document.stray_headers.iter().filter(|_| wanted.is_none() || diagrams.is_empty())
    {
        let message = "this diagram is left out: it does not start a file or a fenced block";
        let warning = Diagnostic::error(source, Code::NotImported, place, message);
        imported.warnings.push_mut(warning).demote();
    }
    let Some((_, first)) = diagrams.first() else {
        return Err([imported.warnings, vec![no_diagram(source)]].concat());
    };
    if let Some(wanted) = wanted {
        if diagrams.iter().all(|(name, _)| name != wanted) {
            let mut report = Reporter::new(source.clone());
            let names = diagrams.iter().map(|(name, _)| name.as_str());
            report.unknown("state diagram named", wanted, first.header, names);
            return Err(report.finish());
        }
        diagrams.retain(|(name, _)| name == wanted);
    }
    for (name, preamble) in diagrams {
        let mut report = Reporter::new(source.clone());
        let text = convert(&name, preamble, &mut report);
        imported.add(name, text, report);
    }
    imported.finish()
}

/// Returns `None` after reporting an error.
fn convert(name: &str, preamble: Preamble<'_>, report: &mut Reporter) -> Option<String> {
    let header = preamble.header;
    let mut diagram = parse::diagram(preamble, report)?;
    diagram.break_cycles(report);
    diagram.check_depth(report)?;
    diagram.fold_forks(report);
    diagram.check_depth(report)?;
    diagram.split_unconnected_parts(report);
    let text = lower::machine(&diagram, name, report)?.to_file();
    if let Some(error) = load_errors(&text).first() {
        let message = format!("the machine for this diagram would not load: {}", error.message());
        report.error(error.code(), header, message);
    }
    Some(text)
}

/// The diagram's title, or else the nearest heading above it, or else the file's name.
fn name(preamble: &Preamble<'_>, block: &MarkdownBlock<'_>, path: &Path) -> String {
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
