//! Collecting the diagnostics of a file as it is read.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexSet;

use crate::text::{closest, nearest, one_of, quote};
use crate::{Code, Diagnostic, FrameLength, Inclusions, Place, Severity, Source, limits};

/// Collects the diagnostics of one file and those that it includes, so that they are all reported together.
#[derive(Debug)]
pub struct Reporter {
    pub(crate) inclusions: Inclusions,
    own: Vec<Diagnostic>,
    /// The last diagnostic past the limit. It is never shown, but the caller needs one to add help to.
    surplus: Option<Diagnostic>,
    /// Diagnostics of the files that this one refers to.
    others: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
    /// How many more names may be compared for "did you mean", which is quadratic otherwise.
    comparisons_left: usize,
    /// Each code that an `$allow` silences, with the place that it covers.
    pub(crate) allowances: Vec<(Code, Place)>,
    /// The frame of the file that is being read, if it or an includer gives a `frameRate`.
    pub(crate) frame: Option<FrameLength>,
    /// The bytes of the property paths that objects have stood for so far.
    pub(crate) path_bytes: usize,
}

impl Reporter {
    /// An empty reporter for `source`.
    pub fn new(source: Arc<Source>) -> Self {
        Self::with_inclusions(Inclusions::new(source))
    }

    /// An empty reporter for a machine that has been read.
    pub fn with_inclusions(inclusions: Inclusions) -> Self {
        let (own, others) = (Vec::new(), Vec::new());
        Self {
            inclusions,
            frame: None,
            path_bytes: 0,
            own,
            surplus: None,
            others,
            errors: 0,
            warnings: 0,
            comparisons_left: 200_000,
            allowances: Vec::new(),
        }
    }

    /// The file.
    pub fn source(&self) -> &Arc<Source> {
        self.inclusions.own()
    }

    /// Reports an error.
    pub fn error(
        &mut self,
        code: Code,
        place: Place,
        message: impl Into<String>,
    ) -> &mut Diagnostic {
        self.errors += 1;
        if self.errors == limits::DIAGNOSTICS + 1 {
            let message = format!("only the first {} errors are shown", limits::DIAGNOSTICS);
            self.others.push(Diagnostic::about_file(self.source().path(), Code::Limit, message));
        }
        self.keep(Diagnostic::error(self.source(), code, place, message), self.errors)
    }

    /// Reports a warning.
    pub fn warning(
        &mut self,
        code: Code,
        place: Place,
        message: impl Into<String>,
    ) -> &mut Diagnostic {
        self.warnings += 1;
        self.keep(Diagnostic::error(self.source(), code, place, message), self.warnings).demote()
    }

    fn keep(&mut self, diagnostic: Diagnostic, count: usize) -> &mut Diagnostic {
        if count > limits::DIAGNOSTICS {
            self.surplus.insert(diagnostic)
        } else {
            self.own.push_mut(diagnostic)
        }
    }

    /// Reports that no `kind` of thing is called `name`, with the nearest of `known` as advice.
    pub fn unknown<'a>(
        &mut self,
        kind: &str,
        name: &str,
        place: Place,
        known: impl IntoIterator<Item = &'a str>,
    ) {
        let advice = self.advise(name, known);
        self.error(Code::UnknownName, place, format!("there is no {kind} {}", quote(name)))
            .0
            .help = advice;
    }

    /// Reports that the enum `input` has no value called `name`.
    pub fn unknown_value<'a>(
        &mut self,
        input: &str,
        name: &str,
        place: Place,
        values: impl IntoIterator<Item = &'a str>,
    ) {
        let advice = self.advise(name, values);
        let message = format!("the enum {} has no value {}", quote(input), quote(name));
        self.error(Code::UnknownName, place, message).0.help = advice;
    }

    /// Reports that `event` has no field called `name`.
    pub fn unknown_field<'a>(
        &mut self,
        event: &str,
        name: &str,
        place: Place,
        fields: impl IntoIterator<Item = &'a str>,
    ) {
        let advice = self.advise(name, fields).unwrap_or_else(|| {
            "an event declares its fields in `events`, as in `{\"name\": \"HIT\", \"fields\": [\"damage\"]}`".into()
        });
        let message = format!("the event {} has no field {}", quote(event), quote(name));
        self.error(Code::UnknownName, place, message).help(advice);
    }

    /// Reports that no state has `path`. If a known path ends with it, that one is suggested.
    pub fn unknown_path<'a>(
        &mut self,
        path: &str,
        place: Place,
        known: impl Iterator<Item = &'a str> + Clone,
    ) {
        let ends_so =
            |whole: &&str| whole.strip_suffix(path).is_some_and(|start| start.ends_with('/'));
        let whole = known.clone().take(self.comparisons_left).find(ends_so);
        let advice = self.advise(whole.unwrap_or(path), known);
        self.error(Code::UnknownName, place, format!("there is no state {}", quote(path))).0.help =
            advice;
    }

    /// Reports that `what` is given a second time.
    pub fn duplicate(&mut self, what: &str, name: &str, place: Place, first: Place) {
        self.error(Code::Duplicate, place, format!("the {what} {} is given twice", quote(name)))
            .related(first, "first given here");
    }

    /// "Did you mean", or else the choices if they are few.
    pub(crate) fn advise<'a>(
        &mut self,
        word: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Option<String> {
        let known: Vec<_> = known.into_iter().take(self.comparisons_left).collect();
        self.comparisons_left -= known.len();
        if let Some(near) = closest(word, known.iter().copied()) {
            return Some(format!("did you mean {}?", quote(near)));
        }
        let known: IndexSet<_> = known.into_iter().collect();
        ((1..=16).contains(&known.len()) && self.comparisons_left > 0)
            .then(|| format!("expected {}", one_of(known)))
    }

    /// All of a few names, or the nearest of many.
    pub(crate) fn list_near<'a>(
        &mut self,
        word: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Option<String> {
        const SHOWN: usize = 6;
        let known: Vec<_> = known.into_iter().take(self.comparisons_left).collect();
        self.comparisons_left -= known.len();
        let near = one_of(nearest(word, known.iter().copied(), SHOWN));
        match known.len() {
            0 => None,
            1..=SHOWN => Some(format!("expected {near}")),
            all => Some(format!("of its {all}, the nearest are {near}")),
        }
    }

    /// Searches `items` for a suggestion, unless the budget of comparisons is spent.
    pub(crate) fn search<'a, T>(
        &mut self,
        items: &'a [T],
        wanted: impl Fn(&T) -> bool,
    ) -> Option<&'a T> {
        self.comparisons_left = self.comparisons_left.checked_sub(items.len() / 16)?;
        items.iter().find(|item| wanted(item))
    }

    /// Adds the diagnostics of another file.
    pub fn adopt(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        self.others.extend(diagnostics);
    }

    /// Whether an error has been reported.
    pub fn has_errors(&self) -> bool {
        self.errors > 0 || self.others.iter().any(|other| other.severity() == Severity::Error)
    }

    /// The diagnostics in file order, and then those of timelines. What is wrong with an included file
    /// stands at its `include`, and is given once however often the file is included.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        let inclusions = &self.inclusions;
        self.own
            .sort_by_cached_key(|it| (inclusions.outermost(it.place()).start, it.place().start));
        let mut seen = HashSet::new();
        self.own.retain_mut(|diagnostic| {
            diagnostic.locate(inclusions);
            diagnostic.0.includers.is_empty()
                || seen.insert((
                    diagnostic.file().to_owned(),
                    diagnostic.place(),
                    diagnostic.message().to_owned(),
                ))
        });
        self.own.append(&mut self.others);
        self.own
    }
}
