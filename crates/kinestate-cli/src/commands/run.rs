use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use kinestate::{Chart, Outcome};
use kinestate_tools::scenario::{Call, Happening, Operation, Script, Session, Step};
use kinestate_tools::trace::{Story, write_json};

use crate::files::{self, Entity};
use crate::prompt;
use crate::status::{Ending, GOOD, Status, output, warn};

/// Play a scenario on a machine, or drive the machine from a prompt
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kinestate run hero.fsm.json                        a prompt, with completion and history
  kinestate run hero.fsm.json jump.scenario          a readable trace
  kinestate run hero.fsm.json jump.scenario --why    also why each transition did or did not fire
  kinestate run jump.scenario                        the same, on the machine that it names
  echo 'update 1s' | kinestate run hero.fsm.json --json")]
pub(crate) struct Args {
    /// A machine file, or an ESEngine scene or prefab
    machine: PathBuf,
    /// The scenario to play. Without one, or with `-`, standard input
    scenario: Option<PathBuf>,
    /// Print one JSON object for each call, in place of the readable trace
    #[arg(long)]
    json: bool,
    /// Explain each transition that is asked: taken, or which test failed and with what values
    #[arg(long)]
    why: bool,
    #[command(flatten)]
    entity: Entity,
}

impl Args {
    pub(crate) fn run(self) -> Ending {
        if self.scenario.is_none()
            && self.machine.extension().is_some_and(|extension| extension == "scenario")
        {
            let script =
                Script::with_its_machine(files::read(&self.machine)?, &mut self.entity.loader())?;
            warn(script.chart.warnings());
            return Player::new(&script.chart, &self).play(&script);
        }
        let chart = self.entity.load(&self.machine)?;
        let player = Player::new(&chart, &self);
        let scenario = self.scenario.as_deref().unwrap_or(Path::new("-"));
        if scenario == "-" && io::stdin().is_terminal() {
            return prompt::converse(&chart, player);
        }
        player.play(&Script::new(files::read(scenario)?, &chart)?)
    }
}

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
    fn new(chart: &Chart, args: &Args) -> Self {
        Self {
            session: Session::new(chart),
            out: output(),
            story: (!args.json).then(Story::default),
            explains: args.why,
            status: Status::Fine,
        }
    }

    fn play(mut self, script: &Script) -> Ending {
        let played = self.start().and_then(|()| {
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

    pub(crate) fn start(&mut self) -> io::Result<()> {
        self.step(&Session::START, 0, Some("start"), None)
    }

    /// Plays the prompt's line `number`.
    pub(crate) fn play_typed(&mut self, script: &Script, number: usize) -> io::Result<()> {
        for step in &script.steps {
            let before = std::mem::replace(&mut self.status, Status::Fine);
            self.step(&step.operation, number, None, Some((script, step)))?;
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

    pub(crate) fn finish(mut self) -> Ending {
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
