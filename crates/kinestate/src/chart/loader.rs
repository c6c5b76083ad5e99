//! Loading a chart with options, and load errors.

use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use kinestate_compiler::{Diagnostic, Disk, Files, Source};

use super::Chart;

/// Loads charts from a scene with several machines, or from files that the game supplies.
///
/// ```
/// use kinestate::Loader;
///
/// let chart = Loader::new()
///     .files(|path| match path.to_str()? {
///         "hero/hero.fsm.json" => Some(r#"{"states": {"run": {"timeline": "run.estl"}}}"#.into()),
///         "run.estl" => Some(r#"{"version": "1.2", "duration": 0.6, "tracks": []}"#.into()),
///         _ => None,
///     })
///     .load("hero/hero.fsm.json")?;
/// assert_eq!(chart.states().len(), 1);
/// # Ok::<(), kinestate::LoadError>(())
/// ```
pub struct Loader<'a> {
    entity: Option<String>,
    files: Box<dyn Files + 'a>,
}

impl<'a> Loader<'a> {
    /// A loader that reads the file system.
    pub fn new() -> Self {
        Self { entity: None, files: Box::new(Disk) }
    }

    /// Takes the machine of this entity, where a scene or prefab holds several.
    #[must_use]
    pub fn entity(self, name: impl Into<String>) -> Self {
        Self { entity: Some(name.into()), ..self }
    }

    /// Reads every file through `read`, and never touches the file system.
    ///
    /// `None` means that there is no such file. A timeline or an included file is looked for in the
    /// folder of the file that names it, and then in each folder above it.
    #[must_use]
    pub fn files(self, mut read: impl FnMut(&Path) -> Option<Vec<u8>> + 'a) -> Self {
        let files = move |path: &Path| read(path).ok_or_else(|| io::ErrorKind::NotFound.into());
        Self { files: Box::new(files), ..self }
    }

    /// Reads through `files`. For Kinestate's own tools.
    #[doc(hidden)]
    #[must_use]
    pub fn through(self, files: impl Files + 'a) -> Self {
        Self { files: Box::new(files), ..self }
    }

    /// Loads the machine at `path`.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<Chart, LoadError> {
        let source = self.files.source(path.as_ref());
        self.compile(source)
    }

    /// Compiles `contents` as if they were the file at `path`, which locates their timelines.
    pub fn parse(
        &mut self,
        path: impl AsRef<Path>,
        contents: impl Into<Vec<u8>>,
    ) -> Result<Chart, LoadError> {
        self.compile(Source::decode(path.as_ref(), contents.into()))
    }

    fn compile(&mut self, source: Result<Arc<Source>, Diagnostic>) -> Result<Chart, LoadError> {
        let source = source.map_err(|error| LoadError(vec![error]))?;
        kinestate_compiler::compile(source, self.entity.as_deref(), &mut *self.files)
            .map(Chart::new)
            .map_err(LoadError)
    }
}

impl Default for Loader<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Loader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader").field("entity", &self.entity).finish_non_exhaustive()
    }
}

/// Everything that is wrong with a machine. It prints like rustc's errors, and with `{:#}` in colour.
#[derive(Clone)]
pub struct LoadError(Vec<Diagnostic>);

impl LoadError {
    /// The errors and warnings: the machine's in file order, and then its timelines'.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.0.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "\n\n" })?;
            fmt::Display::fmt(diagnostic, f)?;
        }
        Ok(())
    }
}

/// Prints the messages, so that an error that is unwrapped or returned from `main` is readable.
impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the machine does not load\n\n{self}")
    }
}

impl std::error::Error for LoadError {}
