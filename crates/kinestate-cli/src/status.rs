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

/// The exit status. A later one is worse.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Fine = 0,
    Failed = 1,
    CouldNotRun = 2,
}

/// Why a command could not run.
pub(crate) enum Stop {
    Diagnostics(Vec<Diagnostic>),
    Message(String),
    Output(io::Error),
}

pub(crate) type Ending = Result<Status, Stop>;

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
pub(crate) fn report(ending: Ending) -> Status {
    ending.unwrap_or_else(|stop| {
        let message = match stop {
            Stop::Output(error) if error.kind() == ErrorKind::BrokenPipe => return Status::Fine,
            Stop::Diagnostics(diagnostics) => {
                warn(&diagnostics);
                return Status::CouldNotRun;
            }
            Stop::Output(error) => format!("cannot write the output: {error}"),
            Stop::Message(message) => message,
        };
        _ = writeln!(anstream::stderr(), "{BAD}error{BAD:#}: {message}");
        Status::CouldNotRun
    })
}

/// Standard output, which drops colours unless it is a terminal that wants them.
pub(crate) fn output() -> BufWriter<anstream::Stdout> {
    BufWriter::new(anstream::stdout())
}

/// Prints to standard error. If that is closed there is nobody left to tell.
pub(crate) fn warn(diagnostics: &[Diagnostic]) {
    _ = write_diagnostics(&mut BufWriter::new(anstream::stderr()), diagnostics);
}

pub(crate) fn write_diagnostics(
    out: &mut impl Write,
    diagnostics: &[Diagnostic],
) -> io::Result<()> {
    diagnostics.iter().try_for_each(|diagnostic| writeln!(out, "{diagnostic:#}\n"))
}

pub(crate) fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy()).into_owned()
}

/// Lets a command finish, for the sake of its exit status, after its reader has gone.
pub(crate) struct Unheard<W>(pub(crate) W);

impl<W: Write> Write for Unheard<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).or_else(|error| {
            if error.kind() == ErrorKind::BrokenPipe { Ok(bytes.len()) } else { Err(error) }
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().or_else(|error| {
            if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) }
        })
    }
}
