//! How a command ends, and where it prints.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use kinestate::{Diagnostic, LoadError};
use kinestate_compiler::text::printable;

pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const WARY: Style = AnsiColor::Yellow.on_default().bold();

/// The exit status. Later variants are worse.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ExitStatus {
    Fine = 0,
    Failed = 1,
    CouldNotRun = 2,
    /// What shells report for a program that Ctrl-C has ended.
    Interrupted = 130,
}

/// Why a command could not run.
pub(crate) enum Stop {
    Diagnostics(Vec<Diagnostic>),
    Message(String),
    Output(io::Error),
}

pub(crate) type Ending = Result<ExitStatus, Stop>;

impl From<Vec<Diagnostic>> for Stop {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self::Diagnostics(diagnostics)
    }
}

impl From<Diagnostic> for Stop {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Diagnostics(vec![diagnostic])
    }
}

impl From<LoadError> for Stop {
    fn from(error: LoadError) -> Self {
        Self::Diagnostics(error.diagnostics().to_vec())
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

pub(crate) fn conclude(ending: Ending) -> ExitCode {
    ExitCode::from(report(ending) as u8)
}

/// Says why a command could not run, if it could not.
pub(crate) fn report(ending: Ending) -> ExitStatus {
    ending.unwrap_or_else(|stop| {
        let message = match stop {
            Stop::Output(error) if error.kind() == ErrorKind::BrokenPipe => {
                return ExitStatus::Fine;
            }
            Stop::Diagnostics(diagnostics) => {
                warn(&diagnostics);
                return ExitStatus::CouldNotRun;
            }
            Stop::Output(error) => format!("cannot write the output: {error}"),
            Stop::Message(message) => message,
        };
        _ = writeln!(anstream::stderr(), "{BAD}error{BAD:#}: {message}");
        ExitStatus::CouldNotRun
    })
}

/// Standard output, which drops colours unless it is a terminal that wants them.
pub(crate) fn output() -> Output {
    Output::new(anstream::stdout())
}

/// Prints to standard error. A failure is ignored, since there is nowhere left to report it.
pub(crate) fn warn(diagnostics: &[Diagnostic]) {
    _ = write_diagnostics(&mut BufWriter::new(anstream::stderr()), diagnostics);
}

pub(crate) fn write_diagnostics(
    out: &mut impl Write,
    diagnostics: &[Diagnostic],
) -> io::Result<()> {
    diagnostics.iter().try_for_each(|diagnostic| writeln!(out, "{diagnostic:#}\n"))
}

/// A path that is safe to print.
pub(crate) fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy()).into_owned()
}

/// A buffered stream that discards what is written after its reader has gone, so that a closed
/// pipe changes neither a command's exit status nor the files that it writes.
pub(crate) struct Output {
    stream: BufWriter<Box<dyn Write + Send>>,
    is_closed: bool,
}

impl Output {
    pub(crate) fn new(stream: impl Write + Send + 'static) -> Self {
        Self { stream: BufWriter::new(Box::new(stream)), is_closed: false }
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.is_closed
    }

    fn unless_closed(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        if !self.is_closed {
            match write(&mut self.stream) {
                Err(error) if error.kind() == ErrorKind::BrokenPipe => self.is_closed = true,
                result => result?,
            }
        }
        Ok(())
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unless_closed(|stream| stream.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unless_closed(|stream| stream.flush())
    }
}
