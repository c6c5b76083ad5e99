//! Playing, pausing and stepping a run, and what the canvas shows of it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use kinestate::Chart;
use kinestate_compiler::Source;
use kinestate_core::tables::{Id, StateId};
use kinestate_core::time::Micros;
use kinestate_scenario::why::Answer;
use kinestate_scenario::{Happening, Operation, Script, Session};

use super::record::arrow_of;
use super::run::{MOST_FRAMES, Run};
use super::stage;
use crate::model::Item;

const STEP_SECONDS: f32 = 0.016;
const STEP: &str = "update 16ms";
/// After a stall, time is dropped in place of catching up.
const LONGEST_FRAME: f32 = 0.25;
/// How long a transition that was taken glows.
const GLOW: Micros = 600_000;

pub(crate) struct Player {
    pub(crate) run: Run,
    /// Whether a game drives it. Then a pause only holds the view.
    pub(crate) is_attached: bool,
    pub(crate) is_paused: bool,
    /// The states at whose entry it pauses.
    pub(crate) breaks: HashSet<String>,
    /// Seconds that have passed and not been played.
    owed: f32,
}

/// What lights up on the canvas.
#[derive(Default)]
pub(crate) struct Live {
    /// With their times.
    pub(crate) active: HashMap<String, Micros>,
    pub(crate) suspended: HashSet<String>,
    /// The transitions that were just taken, from 1 down to 0.
    pub(crate) glow: HashMap<Item, f32>,
}

impl Player {
    fn new(chart: &Chart, is_attached: bool) -> Self {
        let run = Run::new(chart);
        Self { run, is_attached, is_paused: false, breaks: HashSet::new(), owed: 0.0 }
    }

    pub(crate) fn started(chart: &Chart) -> Self {
        let mut player = Self::new(chart, false);
        player.say("start");
        player.supply_held_values();
        player
    }

    pub(crate) fn attached(chart: &Chart) -> Self {
        Self::new(chart, true)
    }

    /// Paused at a scenario's first failure, or else at its end. It comes with each `expect` that failed.
    pub(crate) fn of_scenario(
        chart: &Chart,
        source: Arc<Source>,
    ) -> Result<(Self, Vec<String>), String> {
        let script = Script::new(source, chart)
            .map_err(|errors| format!("line {}: {}", errors[0].line(), errors[0].message()))?;
        let calls = script.steps.iter().map(|step| match step.operation {
            Operation::Call(_, repeats) => repeats as usize,
            _ => 0,
        });
        if calls.sum::<usize>() >= MOST_FRAMES {
            return Err(format!("it is longer than a run's limit of {MOST_FRAMES} frames"));
        }
        let (mut session, mut failures) = (Session::new(chart), Vec::new());
        let mut frames_until_failure = 0;
        let steps = script.steps.iter().map(|step| (step.line, &step.operation));
        for (line, operation) in [(0, &Session::START)].into_iter().chain(steps) {
            _ = session.play(operation, &mut |_, happening| {
                match happening {
                    Happening::Called { .. } if failures.is_empty() => frames_until_failure += 1,
                    Happening::Checked(Err(failure)) => {
                        let (expected, actual) = (&failure.expected, &failure.actual);
                        failures.push(format!(
                            "line {line} expects “{expected}”, and finds “{actual}”"
                        ));
                    }
                    _ => {}
                }
                Ok(())
            });
        }
        let mut player = Self { is_paused: true, ..Self::new(chart, false) };
        player.say("start");
        player.run.play(script, &HashSet::new());
        player.seek(frames_until_failure - 1);
        Ok((player, failures))
    }

    /// Plays a line that a control wrote, from the frame that is looked at.
    pub(crate) fn say(&mut self, line: &str) {
        if !self.is_attached {
            self.run.go_on_from_here();
            // A control in the past may name what has since been renamed, which does nothing.
            self.is_paused |= matches!(self.run.say(line, &self.breaks), Ok(Some(_)));
        }
    }

    /// Plays lines that the game sent.
    pub(crate) fn hear(&mut self, lines: &str) -> Result<(), String> {
        if let Some(frame) = self.run.say(lines, &self.breaks)?.filter(|_| !self.is_paused) {
            self.seek(frame);
        }
        Ok(())
    }

    /// The stage is the game here, so it tells the machine what its shape starts with.
    pub(crate) fn supply_held_values(&mut self) {
        if !self.run.is_in_the_past() {
            self.say(&stage::held_values(self.run.session()));
        }
    }

    pub(crate) fn advance(&mut self, seconds: f32) {
        self.owed += seconds.min(LONGEST_FRAME);
        while self.owed >= STEP_SECONDS {
            self.owed -= STEP_SECONDS;
            if !self.is_paused {
                self.say(STEP);
            }
        }
    }

    pub(crate) fn toggle_pause(&mut self) {
        if self.is_paused {
            self.is_paused = false;
            if self.is_attached { self.run.seek_the_present() } else { self.run.go_on_from_here() }
        } else {
            self.seek(self.run.frame());
        }
    }

    pub(crate) fn step(&mut self) {
        if self.run.is_in_the_past() || self.is_attached {
            self.seek(self.run.frame() + 1);
        } else {
            self.is_paused = true;
            self.say(STEP);
        }
    }

    pub(crate) fn seek(&mut self, frame: usize) {
        self.is_paused = true;
        self.run.seek(frame);
        // The present also has what was given since its call.
        if !self.is_attached && !self.run.is_in_the_past() {
            self.run.seek_the_present();
        }
    }

    pub(crate) fn live(&self) -> Live {
        let (instance, clock) = (self.run.session().instance(), self.run.clock());
        let time = |index| instance.machine().time_in(StateId::new(index)).unwrap_or(0);
        let moments = self.run.record().moments(self.run.frame());
        let recent = &moments[moments.partition_point(|moment| clock - moment.clock >= GLOW)..];
        let glow = recent.iter().filter_map(|moment| {
            Some((moment.arrow.clone()?, 1.0 - (clock - moment.clock) as f32 / GLOW as f32))
        });
        Live {
            active: instance
                .active_states()
                .map(|it| (it.name().into(), time(it.index())))
                .collect(),
            suspended: instance.suspended_states().map(|state| state.name().into()).collect(),
            glow: glow.collect(),
        }
    }

    /// What came of `arrow` in each round of the frame. `subject` is a state at one of its ends.
    pub(crate) fn why(&self, arrow: &Item, subject: Option<&str>) -> Vec<(String, Answer)> {
        let session = self.run.session();
        let chart = session.instance().chart();
        let subject = subject.and_then(|path| chart.compiled().names.states.find(path));
        let rounds = session.why(subject.map(StateId::new)).into_iter().filter_map(|round| {
            let answer = round.rows.into_iter().find(|it| arrow_of(chart, it.row) == *arrow)?;
            Some((round.title, answer))
        });
        rounds.collect()
    }
}
