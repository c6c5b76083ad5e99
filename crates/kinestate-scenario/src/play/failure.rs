//! What a failed `expect` reports.

use std::fmt;

use super::script::{Script, ScriptStep};

/// An `expect` that does not hold.
#[derive(Debug, PartialEq, Eq)]
pub struct ExpectFailure {
    /// What the line expects.
    pub expected: String,
    /// What was found instead.
    pub actual: String,
}

impl ExpectFailure {
    /// Formats the failure with its line, like a load error. `{:#}` adds colour.
    pub fn at<'a>(&'a self, script: &'a Script, step: &'a ScriptStep) -> impl fmt::Display + 'a {
        let notes = format!("expected: {}\n  actual: {}", self.expected, self.actual);
        fmt::from_fn(move |f| {
            fmt::Display::fmt(&script.source.excerpt(step.place, "this `expect` failed", &notes), f)
        })
    }
}
