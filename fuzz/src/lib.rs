//! What the targets share.

mod drive;
pub mod examples;
mod play;
mod seal;

use kinestate::{Chart, Diagnostic, LoadError};

pub use drive::{drive, drive_on};
pub use play::play;
use seal::value::Value;
pub use seal::{seal, seal_loads};

/// Prints what was found, and drives the machine if it loaded.
pub fn try_out(loaded: Result<Chart, LoadError>) -> Option<Chart> {
    match &loaded {
        Ok(chart) => {
            print(chart.warnings());
            drive(chart);
        }
        Err(error) => print_refusal(error.diagnostics()),
    }
    loaded.ok()
}

pub fn print_refusal(diagnostics: &[Diagnostic]) {
    let is_error = |found: &Diagnostic| found.severity() == kinestate::Severity::Error;
    assert!(diagnostics.iter().any(is_error), "refused without an error");
    print(diagnostics);
}

/// Prints only a few, because that takes longer than finding them.
pub fn print(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics.iter().take(2).chain(diagnostics.iter().skip(2).last()) {
        assert!(!diagnostic.to_string().is_empty());
    }
}
