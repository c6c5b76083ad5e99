//! Finding the files that a machine names, and reading each once.

use std::collections::{BTreeMap, HashMap};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{decode, plain_path, route};
use crate::text::BACKSLASH_ADVICE;
use crate::text::quote;
use crate::{Code, Diagnostic, Files, Inclusions, Place, Reporter, Source};

type NamedFile = Result<Arc<Source>, Unreadable>;

/// Why a timeline or an included file cannot be used.
#[derive(Clone)]
pub(crate) enum Unreadable {
    Missing,
    Failed(String),
    /// It cannot be used in this way. The cause completes "the timeline `x` …", and advice may follow.
    Refused(Code, String, Option<String>),
    NotText(Diagnostic),
    /// Its errors, of which the first has this code, have been reported.
    HasErrors(Code),
}

impl Unreadable {
    /// Reports it at the `spelling` of the path. `what` is the kind of file.
    pub(crate) fn report(self, what: &str, spelling: &str, place: Place, report: &mut Reporter) {
        let mut advice = None;
        let (code, cause) = match self {
            Self::Refused(code, cause, help) => {
                advice = help;
                (code, cause)
            }
            Self::Missing => {
                (Code::MissingFile, "is neither in the machine's folder nor in one above it".into())
            }
            Self::Failed(error) => (Code::MissingFile, format!("cannot be read: {error}")),
            Self::HasErrors(code) => (code, "has errors".into()),
            Self::NotText(error) => {
                let code = error.code();
                report.adopt([error]);
                (code, "has errors".into())
            }
        };
        let error = report.error(code, place, format!("{what} {} {cause}", quote(spelling)));
        error.0.help = advice;
        // `anim\run.estl` contains a carriage return, which prints as `\r` and so looks right.
        if spelling.contains(char::is_control) {
            error.help(BACKSLASH_ADVICE);
        }
    }
}

/// The file that names another.
#[derive(Clone, Copy)]
pub(crate) struct Referrer<'a> {
    pub(crate) path: &'a Path,
    /// Its own [`route`].
    pub(crate) route: &'a str,
}

impl Inclusions {
    /// The file that has `place`.
    pub(crate) fn referrer(&self, place: Place) -> Referrer<'_> {
        let route = self.around(place).next().map_or("", |it| &it.route);
        Referrer { path: self.locate(place).0.path(), route }
    }
}

/// The timelines, sheets, models and included files of one machine.
pub(crate) struct NamedFiles<'f> {
    files: &'f mut dyn Files,
    /// By the file that has the spelling, and the spelling.
    by_spelling: HashMap<(PathBuf, String), NamedFile>,
    by_path: HashMap<PathBuf, NamedFile>,
    /// Every file that was read, by each [`route`] that led to it.
    pub(crate) by_route: BTreeMap<String, Arc<Source>>,
}

impl<'f> NamedFiles<'f> {
    pub(crate) fn new(files: &'f mut dyn Files) -> Self {
        Self {
            files,
            by_spelling: HashMap::new(),
            by_path: HashMap::new(),
            by_route: BTreeMap::new(),
        }
    }

    /// The route and the file that `spelling` leads to.
    pub(crate) fn find(&mut self, spelling: &str, from: Referrer<'_>) -> (String, NamedFile) {
        let key = (from.path.to_owned(), plain_path(spelling));
        let route = route(from.route, &key.1);
        let found = self.by_spelling.get(&key).cloned().unwrap_or_else(|| {
            let found = self.search(&key.0, key.1.as_ref());
            self.by_spelling.insert(key, repeated(&found));
            found
        });
        if let Ok(source) = &found {
            self.by_route.insert(route.clone(), source.clone());
        }
        (route, found)
    }

    fn search(&mut self, from: &Path, relative: &Path) -> NamedFile {
        for path in self.files.candidates(from, relative) {
            if let Some(known) = self.by_path.get(&path) {
                return known.clone();
            }
            let found = match self.files.read(&path) {
                Ok(bytes) => decode(&path, bytes).map_err(Unreadable::NotText),
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                Err(error) => Err(Unreadable::Failed(error.to_string())),
            };
            self.by_path.insert(path, repeated(&found));
            return found;
        }
        Err(Unreadable::Missing)
    }
}

/// What a later look-up of the same file gives. An error inside the file is shown only once.
fn repeated(found: &NamedFile) -> NamedFile {
    match found {
        Err(Unreadable::NotText(error)) => Err(Unreadable::HasErrors(error.code())),
        other => other.clone(),
    }
}
