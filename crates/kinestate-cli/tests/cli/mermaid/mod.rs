//! Importing Mermaid state diagrams.

mod bad_input;
mod behaviour;
mod files;
mod grammar;
mod labels;
mod reports;

use kinestate::Diagnostic;
use kinestate_compiler::Source;
use kinestate_import::{Imported, mermaid};
use serde_json::Value;

fn import(text: &str) -> Result<Imported, Vec<Diagnostic>> {
    mermaid::import(&Source::new("test.mmd", text).unwrap(), None)
}

/// Imports the statements of a diagram, whose first is on line 2.
fn import_body(body: &str) -> Result<Imported, Vec<Diagnostic>> {
    import(&format!("stateDiagram-v2\n{body}"))
}

#[track_caller]
fn machine(body: &str) -> Value {
    serde_json::from_str(&import_body(body).unwrap().machines[0].text).unwrap()
}

/// One of `findings` is at `line` and says `words`.
#[track_caller]
fn assert_reports(findings: &[Diagnostic], line: usize, words: &str) {
    let fits = |found: &Diagnostic| found.line() == line && found.message().contains(words);
    assert!(findings.iter().any(fits), "no `{words}` on line {line} in {findings:#?}");
}
