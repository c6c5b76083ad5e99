//! The trace for people: each transition with its cause, each refusal with its reason.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use kinestate::view::TransitionTarget;
use kinestate::why::{Describer, Evidence, Verdict};
use kinestate::{Outcome, Value};
use kinestate_compiler::scenario::{LOG_KINDS, LogKind};
use kinestate_compiler::text::{self, printable};
use kinestate_compiler::words::EXIT;
use kinestate_core::tables::{StateIndex, TableIndex, TransitionIndex};
use kinestate_core::time::Micros;
use kinestate_core::{Eligibility, MAX_ROUNDS, MAX_WAITING, Round, TraceEvent};

use crate::play::{CallKind, ChangeTracker, JournalEntry, LogEntry, Session, SessionEvent};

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
        session_event: SessionEvent<'_>,
    ) -> io::Result<()> {
        self.changes.observe(session.instance(), session_event);
        let lines = match session_event {
            SessionEvent::Called { call, outcome: Outcome::Refused, .. } if !self.refused => {
                self.refused = true;
                let state = if call == CallKind::Start { "running already" } else { "not running" };
                vec![refusal(Outcome::Refused, format_args!("the machine is {state}"))]
            }
            SessionEvent::Called { call, outcome, entries } => {
                CallFormatter::new(session).tell(call, outcome, entries)
            }
            SessionEvent::Asked(subject) => return self.tell_why(out, session, subject),
            SessionEvent::Restored(dropped) => {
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
            SessionEvent::Given(Err(error)) => vec![refusal(Outcome::Refused, error)],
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
        subject: Option<StateIndex>,
    ) -> io::Result<()> {
        let rounds = session.why(subject);
        if rounds.is_empty() {
            return self.write_line(
                out,
                session,
                "the last call made no round, so no transition was asked",
            );
        }
        for round in rounds {
            self.write_line(out, session, &round.title)?;
            let names = round.transitions.iter().map(|it| it.transition.to_string());
            let names: Vec<_> = names.map(|name| printable(&name).into_owned()).collect();
            let width = names.iter().map(|it| it.chars().count()).max().unwrap_or(0).min(48);
            for (name, explained) in names.iter().zip(round.transitions) {
                let style = if explained.verdict == Verdict::Fired { MOVE } else { Style::new() };
                let reason = explained.reason;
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
    describe: Describer<'s>,
    lines: Vec<String>,
    round: Option<Round>,
    evidence: Evidence,
    /// How the transition that is about to be taken won a draw.
    draw: Option<String>,
    /// Why each transition of an event's round was not enabled.
    refusals: Vec<String>,
    /// The two ends of the transition under way, whose own exit and entry are not printed.
    ends: [Option<StateIndex>; 2],
}

impl<'s> CallFormatter<'s> {
    fn new(session: &'s Session) -> Self {
        let describe = Describer::of(session.instance().chart());
        Self {
            session,
            describe,
            lines: Vec::new(),
            round: None,
            evidence: Evidence::default(),
            draw: None,
            refusals: Vec::new(),
            ends: [None; 2],
        }
    }

    fn tell(mut self, call: CallKind, outcome: Outcome, entries: &[JournalEntry]) -> Vec<String> {
        for entry in entries {
            match *entry {
                JournalEntry::Log(entry) => self.log(entry),
                JournalEntry::Trace(event) => self.trace_event(event),
            }
        }
        let why = match (call, outcome) {
            (CallKind::Request(state), Outcome::Unchanged) => {
                format!("{} is active already", self.describe.state(state))
            }
            (CallKind::Restart(state), Outcome::Unchanged) => {
                format!("{} is not active", self.describe.state(state))
            }
            _ => return self.lines,
        };
        vec![refusal(outcome, why)]
    }

    fn log(&mut self, entry: LogEntry) {
        let state = Some(StateIndex::new(entry.index as usize));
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

    fn trace_event(&mut self, event: TraceEvent) {
        self.evidence.observe(event);
        let describe = &self.describe;
        match event {
            TraceEvent::Round(round) => self.round = Some(round),
            TraceEvent::RoundEnded(outcome) => self.end_round(outcome),
            TraceEvent::Drew { winner, total } => self.draw = Some(format!("won a draw with {}", describe.odds(winner, total))),
            TraceEvent::Carried(time) => self.lines.push(format!("  {QUIET}carries {}{QUIET:#}", text::time(time))),
            TraceEvent::Asked { transition, state, time, eligibility } => {
                self.ends = [None; 2];
                if self.round != Some(Round::Update) {
                    self.asked(transition, (state, time), eligibility);
                }
            }
            TraceEvent::Moving { transition, left, time, target, .. } => self.moving(transition, left, time, target),
            TraceEvent::Dropped(transition) => {
                self.draw = None;
                let why = format!("{} would leave a state inside which this round has moved", describe.transition(transition));
                self.lines.push(refusal("dropped", why));
            }
            TraceEvent::NotFinite(input) => {
                let name = describe.quoted_input(input);
                self.lines.push(refusal(Outcome::Refused, format_args!("{name} cannot be NaN or an infinity")));
            }
            TraceEvent::Overflow => self.lines.push(format!(
                "{OVERFLOW}overflow{OVERFLOW:#}: a chain holds {MAX_ROUNDS} rounds and {MAX_WAITING} that wait, and the rest was discarded"
            )),
            TraceEvent::Fields(_) | TraceEvent::Read { .. } | TraceEvent::DataTime { .. } | TraceEvent::Cooling { .. } | TraceEvent::Travelled { .. } | TraceEvent::Activated(_) | TraceEvent::Deactivated(_) | TraceEvent::TriggerDropped { .. } | TraceEvent::FadeChanged(..) | TraceEvent::Held(_) => {}
        }
    }

    fn asked(
        &mut self,
        transition: TransitionIndex,
        source: (StateIndex, Micros),
        eligibility: Eligibility,
    ) {
        let describe = &self.describe;
        if !matches!(eligibility, Eligibility::Enabled | Eligibility::InTheDraw) {
            self.refusals.push(format!(
                "  {}  {}",
                describe.transition(transition),
                describe.refusal(eligibility, source, &self.evidence)
            ));
        } else if describe.view(transition).target() == TransitionTarget::None {
            self.lines.push(format!(
                "{MOVE}{}{MOVE:#}  {}",
                describe.transition(transition),
                describe.label(transition)
            ));
        }
    }

    fn moving(
        &mut self,
        transition: Option<TransitionIndex>,
        left: Option<StateIndex>,
        time: Micros,
        target: Option<StateIndex>,
    ) {
        let describe = &self.describe;
        self.ends = [left, target];
        let [from, to] =
            self.ends.map(|end| end.map_or(EXIT.into(), |state| describe.state(state)));
        let cause = match (transition, self.round) {
            (Some(transition), _) => describe.label(transition),
            (None, Some(Round::Restart(_))) => "on restart".into(),
            (None, _) => "on request".into(),
        };
        let lasted = left.map(|_| format!("{from} lasted {}", text::time(time)));
        let details: Vec<_> = lasted
            .into_iter()
            .chain(self.draw.take())
            .chain(transition.and_then(|transition| describe.fade(transition)))
            .collect();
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
            Some(Round::Event(event)) => self.describe.event(event),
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
