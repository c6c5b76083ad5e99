//! Playing steps, and printing their trace.

use std::io::{self, BufWriter, Write};

use kinestate::{Chart, Dropped, Outcome, Save};
use kinestate_compiler::Source;
use kinestate_scenario::trace::{Story, write_json};
use kinestate_scenario::{Call, Happening, Operation, Script, Session, Step};

use crate::status::{Ending, GOOD, Status, WARY, output, warn};

/// A session, and the trace that it prints.
pub(crate) struct Player {
    pub(crate) session: Session,
    pub(crate) out: BufWriter<anstream::Stdout>,
    /// `None` for the JSON trace.
    pub(crate) story: Option<Story>,
    /// Whether calls are followed by their `why`.
    explains: bool,
    status: Status,
}

impl Player {
    pub(crate) fn new(chart: &Chart, json: bool, explains: bool) -> Self {
        Self {
            session: Session::new(chart),
            out: output(),
            story: (!json).then(Story::default),
            explains,
            status: Status::Fine,
        }
    }

    /// Plays a whole scenario, from `save` or else from the start.
    pub(crate) fn play(&mut self, save: Option<&Save>, script: &Script) -> Ending {
        let played = self.start(save).and_then(|()| {
            script.steps.iter().try_for_each(|step| {
                let is_check = matches!(step.operation, Operation::Expect(_));
                self.step(
                    &step.operation,
                    step.line,
                    (!is_check).then(|| script.text(step)),
                    Some((script, step)),
                )
            })
        });
        match played {
            // A reader that has gone does not undo an `expect` that failed.
            Err(_) if self.status == Status::Failed => Ok(Status::Failed),
            played => played.map_err(Into::into).and_then(|()| self.finish()),
        }
    }

    pub(crate) fn start(&mut self, save: Option<&Save>) -> io::Result<()> {
        match save {
            Some(save) => {
                self.step(&Operation::Load(Box::new(save.clone())), 0, Some("restore"), None)
            }
            None => self.step(&Session::START, 0, Some("start"), None),
        }
    }

    /// Plays line `number` as it comes. One that is wrong is reported, and changes nothing.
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
            let before = std::mem::replace(&mut self.status, Status::Fine);
            self.step(
                &step.operation,
                number,
                (!typed).then(|| script.text(step)),
                Some((script, step)),
            )?;
            if self.story.is_some()
                && self.status == Status::Fine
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
        Ok(self.status)
    }

    fn step(
        &mut self,
        operation: &Operation,
        line: usize,
        text: Option<&str>,
        origin: Option<(&Script, &Step)>,
    ) -> io::Result<()> {
        let Self { session, out, story, explains, status } = self;
        let mut calls_left = if let Operation::Call(_, repeats) = *operation { repeats } else { 0 };
        if let Some(story) = story {
            story.begin(out, session, text)?;
        }
        session.play(operation, &mut |session, happening| {
            if let (Happening::Checked(Err(failure)), Some((script, step))) = (happening, origin) {
                *status = Status::Failed;
                out.flush()?;
                _ = writeln!(anstream::stderr(), "{:#}\n", failure.at(script, step));
            }
            if let (Happening::Restored(dropped), None) = (happening, &story) {
                _ = write!(anstream::stderr(), "{}", losses(dropped));
            }
            let Some(story) = story else {
                return write_json(out, line, session, happening, *explains);
            };
            story.tell(out, session, happening)?;
            if let Happening::Called { call: Call::Send(_) | Call::Update(_), outcome, .. } =
                happening
            {
                calls_left -= 1;
                // Of many updates, those that take something and the last are enough.
                if *explains && (calls_left == 0 || outcome == Outcome::Taken) {
                    story.tell_why(out, session, None)?;
                }
            }
            Ok(())
        })?;
        story.as_mut().map_or(Ok(()), |story| story.tell_values(out, session))
    }
}

/// A warning for each thing that a machine had no place for.
pub(crate) fn losses(dropped: &[Dropped]) -> String {
    dropped.iter().map(|dropped| format!("{WARY}warning{WARY:#}: {dropped}\n")).collect()
}
