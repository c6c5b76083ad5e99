//! The syntax of scenario files. Whether their names exist is for whoever runs them to check.

mod line;
mod words;
mod write;

use kinestate_core::time::Micros;
use kinestate_core::{Outcome, Pointer};
pub use line::{COMMANDS, EXPECTATIONS, Expecting, HOOK_COMMANDS, HOOKS, LOG_KINDS, Verb};
pub use words::spell;
#[cfg(feature = "write")]
pub use write::write_file;
pub use write::{call_line, machine_line};

use crate::document::Literal;
use crate::{Code, Place, Placed, Reporter, Text};

/// A scenario: a script, a test and a recording at once.
#[derive(Debug, Default)]
pub struct Scenario {
    /// The path on its `machine` line.
    pub machine: Option<Text>,
    /// Its other lines, without those that are empty or could not be read.
    pub lines: Vec<Line>,
}

/// One command and where it stands.
#[derive(Debug)]
pub struct Line {
    /// Its line number, from 1.
    pub number: usize,
    /// Its words.
    pub place: Place,
    /// What it says.
    pub command: Command,
}

/// A line of a scenario.
#[derive(Debug)]
#[expect(missing_docs, reason = "these are the commands that docs/scenarios.md describes")]
pub enum Command {
    Set(Text, Placed<Literal>),
    Add(Text, Placed<Literal>),
    Fire(Text),
    Send(Text),
    Request(Text),
    Restart(Text),
    Start,
    Stop,
    Reset,
    Pointer(Pointer),
    Guard(Text, Vec<bool>),
    Hook(Hook),
    Save(Text),
    Restore(Text),
    Load(Text),
    Property(Text, Placed<Literal>),
    Update { dt: Micros, repeats: u32 },
    Why(Option<Text>),
    Expect(Expectation),
}

/// A `hook` line: what the host does when it is called.
#[derive(Debug)]
pub struct Hook {
    /// Which time within a call, from 1.
    pub turn: usize,
    /// Which hook. `None` is `update`, which no log has.
    pub kind: Option<LogKind>,
    /// Its state, action or cue.
    pub name: Text,
    /// A `set`, `fire`, `send`, `request` or `restart`.
    pub command: Box<Command>,
}

/// What follows `expect`.
#[derive(Debug)]
#[expect(missing_docs, reason = "these are the commands that docs/scenarios.md describes")]
pub enum Expectation {
    State { path: Text, active: bool },
    Time(Text, Micros),
    Input(Text, Placed<Literal>),
    Property(Text, Placed<Literal>),
    Outcome(Outcome),
    Log(Vec<(LogKind, Text)>),
    Overflows(u8),
}

/// The first word of a log entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named by its word")]
pub enum LogKind {
    Enter,
    Exit,
    Suspend,
    Resume,
    Do,
    Cue,
}

impl Scenario {
    /// Reads the reporter's file, and reports every line that is wrong.
    pub fn read(report: &mut Reporter) -> Self {
        let source = report.source().clone();
        let mut scenario = Self::default();
        let whole = source.text().trim();
        if whole.starts_with(['{', '/']) && whole.ends_with('}') {
            report
                .error(
                    Code::Syntax,
                    Place::default(),
                    "this is JSON, but a scenario is needed here",
                )
                .help("a scenario has one command a line, such as `update 16ms`");
            return scenario;
        }
        let mut start = 0;
        for (index, text) in source.text().split('\n').enumerate() {
            match line::read(text, start, report) {
                Some((place, line::Said::Command(command))) => {
                    scenario.lines.push(Line { number: index + 1, place, command })
                }
                Some((_, line::Said::Machine(path))) => match &scenario.machine {
                    Some(first) => {
                        report
                            .error(Code::Duplicate, path.place, "a scenario has one `machine` line")
                            .related(first.place, "first given here");
                    }
                    None => scenario.machine = Some(path),
                },
                None => {}
            }
            start += text.len() + 1;
        }
        scenario
    }
}
