//! The syntax of scenario files. The runner checks that their names exist.

mod line;
mod words;
mod write;

use kinestate_core::{Outcome, Pointer};
pub use line::{COMMANDS, EXPECTATIONS, Expecting, HOOK_COMMANDS, HOOKS, LOG_KINDS, Verb};
pub use words::spell;
#[cfg(feature = "write")]
pub use write::write_file;
pub use write::{call_line, machine_line, send_line};

use crate::document::Literal;
use crate::{Code, Place, Placed, PlacedText, Reporter, WrittenTime};

/// A scenario: a script, a test and a recording at once.
#[derive(Debug, Default)]
pub struct Scenario {
    /// The path on its `machine` line.
    pub machine: Option<PlacedText>,
    /// Its other lines, without those that are empty or could not be read.
    pub lines: Vec<Line>,
}

/// One command with its position in the file.
#[derive(Debug)]
pub struct Line {
    /// Its line number, from 1.
    pub number: usize,
    /// The place of its words.
    pub place: Place,
    /// The parsed command.
    pub command: ScenarioCommand,
}

/// A line of a scenario.
#[derive(Debug)]
#[expect(missing_docs, reason = "these are the commands that docs/scenarios.md describes")]
pub enum ScenarioCommand {
    Set(PlacedText, Placed<Literal>),
    Add(PlacedText, Placed<Literal>),
    Fire(PlacedText),
    Send(PlacedText, Vec<(PlacedText, f32)>),
    Seed(u64),
    Request(PlacedText),
    Restart(PlacedText),
    Start,
    Stop,
    Reset,
    Pointer(Pointer),
    Guard(PlacedText, Vec<bool>),
    Hook(HookLine),
    Save(PlacedText),
    Restore(PlacedText),
    Load(PlacedText),
    Property(PlacedText, Placed<Literal>),
    Update { dt: WrittenTime, repeats: u32 },
    Why(Option<PlacedText>),
    Expect(Expectation),
}

/// A `hook` line: a command that the host runs from inside a hook.
#[derive(Debug)]
pub struct HookLine {
    /// Which invocation of the hook within one call, from 1.
    pub turn: usize,
    /// Which hook. `None` is `update`, which is never logged.
    pub kind: Option<LogKind>,
    /// Its state, action or cue.
    pub name: PlacedText,
    /// A `set`, `fire`, `send`, `request` or `restart`.
    pub command: Box<ScenarioCommand>,
}

/// What follows `expect`.
#[derive(Debug)]
#[expect(missing_docs, reason = "these are the commands that docs/scenarios.md describes")]
pub enum Expectation {
    State { path: PlacedText, active: bool },
    Time(PlacedText, WrittenTime),
    Input(PlacedText, Placed<Literal>),
    Property(PlacedText, Placed<Literal>),
    Outcome(Outcome),
    Log(Vec<(LogKind, PlacedText)>),
    Overflows(u8),
    ClipWeight(PlacedText, f32),
    ClipPosition(PlacedText, WrittenTime),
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
                Some((place, line::ParsedLine::Command(command))) => {
                    scenario.lines.push(Line { number: index + 1, place, command })
                }
                Some((_, line::ParsedLine::Machine(path))) => match &scenario.machine {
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
