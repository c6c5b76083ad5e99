//! The trace for people: each transition with its cause, each refusal with its reason.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use kinestate::{Outcome, Value};
use kinestate_compiler::scenario::{LOG_KINDS, LogKind};
use kinestate_compiler::text::{self, printable};
use kinestate_compiler::words::EXIT;
use kinestate_core::tables::{Id, Operand, RowId, StateId, Target};
use kinestate_core::time::Micros;
use kinestate_core::{MAX_ROUNDS, MAX_WAITING, Note, Round, Verdict};

use crate::explain::Explainer;
use crate::play::{Call, ChangeTracker, Entry, Happening, LogEntry, Session};
use crate::why::{Account, Answer};

const QUIET: Style = Style::new().dimmed();
const COMMAND: Style = Style::new().bold();
const MOVE: Style = AnsiColor::Green.on_default().bold();
const HOST: Style = AnsiColor::Magenta.on_default();
const VALUE: Style = AnsiColor::Cyan.on_default();
const REFUSAL: Style = AnsiColor::Yellow.on_default().bold();
const OVERFLOW: Style = AnsiColor::Red.on_default().bold();

/// Writes the readable trace of a session, with ANSI colours.
#[derive(Debug, Default)]
pub struct TextTrace {
    /// The value that was last printed for each property.
    printed: HashMap<String, String>,
    changes: ChangeTracker,
    /// The time in the margin of the line above.
    margin: Option<Micros>,
    /// Whether the current step has been refused already, so that its repeats need not say so.
    refused: bool,
}

impl TextTrace {
    /// Opens a step, whose `text` is left out at a prompt, where it has just been typed.
    pub fn begin(
        &mut self,
        out: &mut dyn Write,
        session: &Session,
        text: Option<&str>,
    ) -> io::Result<()> {
        self.refused = false;
        let Some(text) = text else { return Ok(()) };
        self.write_margin(out, session.time())?;
        writeln!(out, "{COMMAND}{}{COMMAND:#}", printable(&text.replace('\t', " ")))
    }

    /// Prints one event of the step.
    pub fn tell(
        &mut self,
        out: &mut dyn Write,
        session: &Session,
        happening: Happening<'_>,
    ) -> io::Result<()> {
        self.changes.observe(session.instance(), happening);
        let lines = match happening {
            Happening::Called { call, outcome: Outcome::Refused, .. } if !self.refused => {
                self.refused = true;
                let state = if call == Call::Start { "running already" } else { "not running" };
                vec![refusal(Outcome::Refused, format_args!("the machine is {state}"))]
            }
            Happening::Called { call, outcome, entries } => {
                CallFormatter::new(session).tell(call, outcome, entries)
            }
            Happening::Asked(subject) => return self.tell_why(out, session, subject),
            Happening::Restored(dropped) => {
                let states = session.innermost_states().join(", ");
                let now = if session.instance().is_running() {
                    printable(&states).into()
                } else {
                    String::from("not running")
                };
                let dropped =
                    dropped.iter().map(|dropped| format!("{REFUSAL}{dropped}{REFUSAL:#}"));
                dropped
                    .chain([format!(
                        "{MOVE}now{MOVE:#} {}",
                        if now.is_empty() { "finished" } else { &now }
                    )])
                    .collect()
            }
            Happening::Given(Err(error)) => vec![refusal(Outcome::Refused, error)],
            _ => Vec::new(),
        };
        for line in &lines {
            self.write_line(out, session, line)?;
        }
        // Print values only where something happened, or a long fade would flood the trace.
        if lines.is_empty() { Ok(()) } else { self.tell_values(out, session) }
    }

    /// Explains each transition that the last call asked.
    pub fn tell_why(
        &mut self,
        out: &mut dyn Write,
        session: &Session,
        subject: Option<StateId>,
    ) -> io::Result<()> {
        let accounts = session.why(subject);
        if accounts.is_empty() {
            return self.write_line(
                out,
                session,
                "the last call made no round, so no transition was asked",
            );
        }
        for Account { title, rows } in accounts {
            self.write_line(out, session, &title)?;
            let width =
                rows.iter().map(|row| row.name.chars().count()).max().unwrap_or_default().min(48);
            for Answer { name, fired, reason, .. } in rows {
                let style = if fired { MOVE } else { Style::new() };
                self.write_line(
                    out,
                    session,
                    &format!("  {style}{name:width$}{style:#}  {reason}"),
                )?;
            }
        }
        Ok(())
    }

    /// Closes a step with the properties that have changed.
    pub fn tell_values(&mut self, out: &mut dyn Write, session: &Session) -> io::Result<()> {
        let instance = session.instance();
        for property in self.changes.take_properties(instance) {
            let name = instance.chart().compiled().names.properties.name(property.index());
            let Ok(Some(value)) = instance.value(name) else { continue };
            let now = rounded(value).spelled();
            let before = self.printed.insert(name.into(), now.clone());
            if before.as_ref() != Some(&now) {
                let was = before
                    .map(|before| format!(" {QUIET}(was {before}){QUIET:#}"))
                    .unwrap_or_default();
                self.write_line(
                    out,
                    session,
                    &format!("{VALUE}{} = {now}{VALUE:#}{was}", printable(name)),
                )?;
            }
        }
        Ok(())
    }

    fn write_line(&mut self, out: &mut dyn Write, session: &Session, line: &str) -> io::Result<()> {
        self.write_margin(out, session.time())?;
        writeln!(out, "  {line}")
    }

    fn write_margin(&mut self, out: &mut dyn Write, time: Micros) -> io::Result<()> {
        if self.margin.replace(time) == Some(time) {
            return write!(out, "{:10}", "");
        }
        write!(out, "{QUIET}{:7.3}s{QUIET:#}  ", time as f64 / 1e6)
    }
}

/// Five significant digits, which is what `expect property` compares.
fn rounded(value: Value<'_>) -> Value<'_> {
    value
        .as_number()
        .and_then(|number| format!("{number:.4e}").parse().ok())
        .map_or(value, Value::Number)
}

fn refusal(what: impl Display, why: impl Display) -> String {
    format!("{REFUSAL}{what}{REFUSAL:#}: {why}")
}

/// Turns the entries of one call into lines.
struct CallFormatter<'s> {
    session: &'s Session,
    explain: Explainer<'s>,
    lines: Vec<String>,
    round: Option<Round>,
    /// What the transition being asked has read.
    reads: Vec<(Operand, u32)>,
    /// Why each transition of an event's round was not enabled.
    refusals: Vec<String>,
    /// The two ends of the transition under way, whose own exit and entry are not printed.
    ends: [Option<StateId>; 2],
}

impl<'s> CallFormatter<'s> {
    fn new(session: &'s Session) -> Self {
        let explain = Explainer(session.instance().chart().compiled());
        Self {
            session,
            explain,
            lines: Vec::new(),
            round: None,
            reads: Vec::new(),
            refusals: Vec::new(),
            ends: [None; 2],
        }
    }

    fn tell(mut self, call: Call, outcome: Outcome, entries: &[Entry]) -> Vec<String> {
        for entry in entries {
            match *entry {
                Entry::Log(entry) => self.log(entry),
                Entry::Note(note) => self.note(note),
            }
        }
        let why = match (call, outcome) {
            (Call::Request(state), Outcome::Unchanged) => {
                format!("{} is active already", self.explain.state(state))
            }
            (Call::Restart(state), Outcome::Unchanged) => {
                format!("{} is not active", self.explain.state(state))
            }
            _ => return self.lines,
        };
        vec![refusal(outcome, why)]
    }

    fn log(&mut self, entry: LogEntry) {
        let state = Some(StateId::new(entry.index as usize));
        let style = match entry.kind {
            LogKind::Exit if state == self.ends[0] => return,
            LogKind::Enter if state == self.ends[1] => return,
            LogKind::Do | LogKind::Cue => HOST,
            _ => Style::new(),
        };
        let indent = if self.ends == [None; 2] { "" } else { "  " };
        let name = printable(entry.name(self.session.instance().chart()));
        self.lines.push(format!("{indent}{style}{} {name}{style:#}", LOG_KINDS.word(entry.kind)));
    }

    fn note(&mut self, note: Note) {
        let explain = self.explain;
        match note {
            Note::Round(round) => self.round = Some(round),
            Note::RoundEnded(outcome) => self.end_round(outcome),
            Note::Read { operand, bits } => self.reads.push((operand, bits)),
            Note::Asked { row, state, time, verdict } => {
                self.ends = [None; 2];
                if self.round != Some(Round::Update) {
                    self.asked(row, (state, time), verdict);
                }
                self.reads.clear();
            }
            Note::Moving { row, left, time, target, .. } => self.moving(row, left, time, target),
            Note::Dropped(row) => {
                let why = format!("{} would leave a state inside which this round has moved", explain.row(row));
                self.lines.push(refusal("dropped", why));
            }
            Note::NotFinite(input) => {
                let name = text::quote(explain.0.names.inputs.name(input.index()));
                self.lines.push(refusal(Outcome::Refused, format_args!("{name} cannot be NaN or an infinity")));
            }
            Note::Overflow => self.lines.push(format!(
                "{OVERFLOW}overflow{OVERFLOW:#}: a chain holds {MAX_ROUNDS} rounds and {MAX_WAITING} that wait, and the rest was discarded"
            )),
            Note::TriggerDropped { .. } | Note::Refaded(..) | Note::Held(_) => {}
        }
    }

    fn asked(&mut self, row: RowId, source: (StateId, Micros), verdict: Verdict) {
        let explain = self.explain;
        if verdict != Verdict::Enabled {
            self.refusals.push(format!(
                "  {}  {}",
                explain.row(row),
                explain.refusal(verdict, source, &self.reads)
            ));
        } else if explain.0.tables.rows[row.index()].target == Target::None {
            self.lines.push(format!("{MOVE}{}{MOVE:#}  {}", explain.row(row), explain.cause(row)));
        }
    }

    fn moving(
        &mut self,
        row: Option<RowId>,
        left: Option<StateId>,
        time: Micros,
        target: Option<StateId>,
    ) {
        let explain = self.explain;
        self.ends = [left, target];
        let [from, to] = self.ends.map(|end| end.map_or(EXIT.into(), |state| explain.state(state)));
        let cause = match (row, self.round) {
            (Some(row), _) => explain.cause(row),
            (None, Some(Round::Restart(_))) => "on restart".into(),
            (None, _) => "on request".into(),
        };
        let lasted = left.map(|_| format!("{from} lasted {}", text::time(time)));
        let details: Vec<_> =
            lasted.into_iter().chain(row.and_then(|row| explain.fade(row))).collect();
        let details = if details.is_empty() {
            String::new()
        } else {
            format!("  {QUIET}({}){QUIET:#}", details.join(", "))
        };
        self.lines.push(format!("{MOVE}{from} → {to}{MOVE:#}  {cause}{details}"));
    }

    fn end_round(&mut self, outcome: Outcome) {
        self.ends = [None; 2];
        let refusals = std::mem::take(&mut self.refusals);
        let event = match self.round.take() {
            Some(Round::Event(event)) => self.explain.event(event),
            Some(Round::Done(_)) if outcome == Outcome::ConditionDenied => {
                kinestate_compiler::words::DONE.into()
            }
            _ => return,
        };
        match outcome {
            Outcome::NotInTable => self.lines.push(refusal(
                outcome,
                format_args!("no active state has a transition on {event}"),
            )),
            Outcome::ConditionDenied => {
                self.lines
                    .push(refusal(outcome, format_args!("no transition on {event} is enabled")));
                self.lines.extend(refusals);
            }
            _ => {}
        }
    }
}
