//! Errors and warnings, each with its file, place and cause.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::{Code, Inclusions, Place, Source};

/// Whether a diagnostic stops a file from loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The file does not load.
    Error,
    /// The file loads, but may not do what was meant.
    Warning,
}

impl Severity {
    /// `error` or `warning`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

/// One error or warning. It prints like rustc's, and with `{:#}` in colour.
#[derive(Clone)]
pub struct Diagnostic(pub(crate) Box<Details>);

#[derive(Clone)]
pub(crate) struct Details {
    pub(crate) severity: Severity,
    pub(crate) code: Code,
    pub(crate) message: String,
    pub(crate) source: Arc<Source>,
    /// `None` if it is about the file as a whole.
    pub(crate) place: Option<Place>,
    pub(crate) help: Option<String>,
    pub(crate) related: Option<RelatedPlace>,
    /// Each `include` that leads to its file, innermost first.
    pub(crate) includers: Vec<RelatedPlace>,
    pub(crate) scenario: Option<String>,
}

/// Another place that a diagnostic shows, with a few words about it.
#[derive(Clone)]
pub(crate) struct RelatedPlace {
    pub(crate) source: Arc<Source>,
    pub(crate) place: Place,
    pub(crate) text: String,
}

impl Diagnostic {
    #[doc(hidden)]
    pub fn error(
        source: &Arc<Source>,
        code: Code,
        place: Place,
        message: impl Into<String>,
    ) -> Self {
        Self(Box::new(Details {
            severity: Severity::Error,
            code,
            message: message.into(),
            source: source.clone(),
            place: Some(place),
            help: None,
            related: None,
            includers: Vec::new(),
            scenario: None,
        }))
    }

    #[doc(hidden)]
    pub fn about_file(path: &Path, code: Code, message: impl Into<String>) -> Self {
        let mut error = Self::error(&Source::empty(path), code, Place::default(), message);
        error.0.place = None;
        error
    }

    /// Whether it stops the file from loading.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// Its kind.
    pub fn code(&self) -> Code {
        self.0.code
    }

    /// The cause, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to do about it, such as "did you mean `hover`?".
    pub fn advice(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The lines of a scenario that reproduces it, if a search found one.
    pub fn scenario(&self) -> Option<&str> {
        self.0.scenario.as_deref()
    }

    /// The file that it is about.
    pub fn file(&self) -> &Path {
        self.0.source.path()
    }

    /// Its line, from 1.
    pub fn line(&self) -> usize {
        self.0.source.line_and_column(self.place().start).0
    }

    /// Its column in characters, from 1.
    pub fn column(&self) -> usize {
        self.0.source.line_and_column(self.place().start).1
    }

    #[doc(hidden)]
    pub fn place(&self) -> Place {
        self.0.place.unwrap_or_default()
    }

    /// Its place in `file`, or that of the `include` there that leads to it.
    #[doc(hidden)]
    pub fn place_in(&self, file: &Path) -> Option<Place> {
        let own = (&self.0.source, self.place());
        let includers = self.0.includers.iter().map(|label| (&label.source, label.place));
        let mut places = [own].into_iter().chain(includers);
        places.rfind(|(source, _)| source.path() == file).map(|(_, place)| place)
    }

    /// Each `include` that leads to its file, innermost first: `boss.fsm.json:12: included here`.
    #[doc(hidden)]
    pub fn includers(&self) -> impl Iterator<Item = String> {
        self.0.includers.iter().map(|RelatedPlace { source, place, text }| {
            format!("{}:{}: {text}", source.path().display(), source.line_and_column(place.start).0)
        })
    }

    /// Turns its places in the whole machine into places in the files that have them.
    pub(super) fn locate(&mut self, inclusions: &Inclusions) {
        let (place, details) = (self.place(), &mut *self.0);
        let label = |place, text| {
            let (source, place) = inclusions.locate(place);
            RelatedPlace { source: source.clone(), place, text }
        };
        details.related = details.related.take().map(|related| label(related.place, related.text));
        let includers = inclusions.around(place);
        details.includers =
            includers.map(|it| label(it.site, format!("included here{}", it.values))).collect();
        let (source, place) = inclusions.locate(place);
        (details.source, details.place) = (source.clone(), Some(place));
    }

    #[doc(hidden)]
    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.0.help = Some(help.into());
        self
    }

    #[doc(hidden)]
    pub fn related(&mut self, place: Place, label: impl Into<String>) -> &mut Self {
        self.0.related =
            Some(RelatedPlace { source: self.0.source.clone(), place, text: label.into() });
        self
    }

    #[doc(hidden)]
    pub fn with_scenario(&mut self, scenario: String) -> &mut Self {
        self.0.scenario = Some(scenario);
        self
    }

    #[doc(hidden)]
    pub fn demote(&mut self) -> &mut Self {
        self.0.severity = Severity::Warning;
        self
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}
