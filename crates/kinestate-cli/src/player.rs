//! Playing steps, and printing their trace.

use std::io::{self, ErrorKind, Write};
use std::ops::ControlFlow;

use kinestate::{Chart, Dropped, Outcome, Save};
use kinestate_compiler::{Source, text};
use kinestate_scenario::trace::{TextTrace, write_json};
use kinestate_scenario::{CallKind, Operation, Script, ScriptStep, Session, SessionEvent};

use crate::interrupt;
use crate::status::{Ending, ExitStatus, GOOD, Output, WARY, warn};

/// A session, and the trace that it prints.
pub(crate) struct ScenarioPlayer {
    pub(crate) session: Session,
    pub(crate) out: Output,
    /// `None` for the JSON trace.
    pub(crate) trace: Option<TextTrace>,
    /// Whether calls are followed by their `why`.
    explains: bool,
    /// True once the rest of the run matters only for its trace, and so may stop if nobody reads it.
    is_only_traced: bool,
    status: ExitStatus,
}

impl ScenarioPlayer {
    pub(crate) fn new(chart: &Chart, out: Output, json: bool, explains: bool) -> Self {
        Self {
            session: Session::new(chart),
            out,
            trace: (!json).then(TextTrace::default),
            explains,
            is_only_traced: false,
            status: ExitStatus::Fine,
        }
    }

    /// Plays a whole scenario, from `save` or else from the start, until its end or Ctrl-C.
    pub(crate) fn play(
        &mut self,
        save: Option<&Save>,
        script: &Script,
        will_be_saved: bool,
    ) -> io::Result<()> {
        let is_check = |step: &ScriptStep| matches!(step.operation, Operation::Expect(_));
        let last_check = script.steps.iter().rposition(is_check);
        self.start(save)?;
        for (index, step) in script.steps.iter().enumerate() {
            self.is_only_traced = !will_be_saved && Some(index) > last_check;
            let text = (!is_check(step)).then(|| script.text(step));
            if self.step(&step.operation, step.line, text, Some((script, step)))?.is_break() {
                break;
            }
        }
        Ok(())
    }

    pub(crate) fn start(&mut self, save: Option<&Save>) -> io::Result<()> {
        match save {
            Some(save) => {
                self.step(&Operation::Load(Box::new(save.clone())), 0, Some("restore"), None)
            }
            None => self.step(&Session::START, 0, Some("start"), None),
        }
        .map(drop)
    }

    /// Plays line `number` as it comes. A line with an error is reported, and changes nothing.
    pub(crate) fn play_line(&mut self, line: String, number: usize, typed: bool) -> io::Result<()> {
        let source = Source::new(if typed { "<prompt>" } else { "<stdin>" }, line)
            .map_err(|error| vec![error]);
        let script = &match source.and_then(|line| Script::following(line, &self.session)) {
            Ok(script) => script,
            Err(errors) => {
                warn(&errors);
                return Ok(());
            }
        };
        for step in &script.steps {
            let before = std::mem::replace(&mut self.status, ExitStatus::Fine);
            _ = self.step(
                &step.operation,
                number,
                (!typed).then(|| script.text(step)),
                Some((script, step)),
            )?;
            if self.trace.is_some()
                && self.status == ExitStatus::Fine
                && matches!(step.operation, Operation::Expect(_))
            {
                writeln!(self.out, "{:12}{GOOD}holds{GOOD:#}", "")?;
            }
            self.status = self.status.max(before);
        }
        Ok(())
    }

    pub(crate) fn finish(&mut self) -> Ending {
        self.out.flush()?;
        Ok(if interrupt::is_pending() { ExitStatus::Interrupted } else { self.status })
    }

    /// Plays one step. Breaks if it was cut short, by Ctrl-C or because nobody reads its trace.
    fn step(
        &mut self,
        operation: &Operation,
        line: usize,
        text: Option<&str>,
        origin: Option<(&Script, &ScriptStep)>,
    ) -> io::Result<ControlFlow<()>> {
        let Self { session, out, trace, explains, is_only_traced, status } = self;
        let mut calls_left = if let Operation::Call(_, repeats) = *operation { repeats } else { 0 };
        if let Some(trace) = trace {
            trace.begin(out, session, text)?;
        }
        let played = session.play(operation, &mut |session, session_event| {
            // The first start always runs, so that there is a machine to save.
            let may_stop = origin.is_some() && matches!(session_event, SessionEvent::Calling(_));
            if may_stop && (interrupt::is_pending() || (*is_only_traced && out.is_closed())) {
                return Err(ErrorKind::Interrupted.into());
            }
            if let (SessionEvent::Checked(Err(failure)), Some((script, step))) =
                (session_event, origin)
            {
                *status = ExitStatus::Failed;
                out.flush()?;
                _ = writeln!(anstream::stderr(), "{:#}\n", failure.at(script, step));
            }
            if let (SessionEvent::Restored(dropped), None) = (session_event, &trace) {
                _ = write!(anstream::stderr(), "{}", drop_warnings(dropped));
            }
            if out.is_closed() {
                return Ok(());
            }
            let Some(trace) = trace else {
                return write_json(out, line, session, session_event, *explains);
            };
            trace.tell(out, session, session_event)?;
            if let SessionEvent::Called {
                call: CallKind::Send(..) | CallKind::Update(_),
                outcome,
                ..
            } = session_event
            {
                calls_left -= 1;
                // Of repeated updates, explain only the last and those that take a transition.
                if *explains && (calls_left == 0 || outcome == Outcome::Taken) {
                    trace.tell_why(out, session, None)?;
                }
            }
            Ok(())
        });
        let flow = match played {
            Err(error) if error.kind() == ErrorKind::Interrupted => ControlFlow::Break(()),
            played => ControlFlow::Continue(played?),
        };
        if let Some(trace) = trace {
            trace.tell_values(out, session)?;
        }
        if flow.is_break() && interrupt::is_pending() {
            out.flush()?;
            let time = text::time(session.time());
            _ = writeln!(anstream::stderr(), "{WARY}interrupted{WARY:#} at {time}");
        }
        Ok(flow)
    }
}

/// A warning for each thing that a restore or a reload has dropped.
pub(crate) fn drop_warnings(dropped: &[Dropped]) -> String {
    dropped.iter().map(|dropped| format!("{WARY}warning{WARY:#}: {dropped}\n")).collect()
}
