//! Playing, pausing and stepping a run, and what the canvas shows of it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use kinestate::Chart;
use kinestate::view::MachineView;
use kinestate::why::ExplainedTransition;
use kinestate_compiler::Source;
use kinestate_compiler::scenario::spell;
use kinestate_core::time::{self, Micros};
use kinestate_scenario::{Operation, Script, Session, SessionEvent};

use super::record::arrow_of;
use super::run::{MAX_FRAMES, Run};
use crate::model::ItemPath;
use crate::stage::StagePose;

/// One frame at the machine's `frameRate`, so that `12f` is twelve steps.
const STEP: &str = "update 1f";
/// The most steps that are played in one frame of the editor.
const MAX_STEPS: f32 = 240.0;
/// The longest frame that is played, in seconds. After a stall, the rest is dropped.
const LONGEST_FRAME: f32 = 0.25;
/// How long a transition that was taken glows.
const GLOW: Micros = 600_000;

pub(crate) struct RunPlayer {
    pub(crate) run: Run,
    /// True if a running game drives it. Pausing then only freezes the view.
    pub(crate) is_attached: bool,
    pub(crate) is_paused: bool,
    /// The paths of the states that pause playback when they are entered.
    pub(crate) breakpoints: HashSet<String>,
    /// How many seconds are played in a real one. The steps stay as long, so the run is the same.
    pub(crate) speed: f32,
    /// Real time that has not yet been played as fixed steps, in frames.
    unplayed: f32,
}

/// What lights up on the canvas.
#[derive(Default)]
pub(crate) struct Highlights {
    /// The active states, each with its time in state.
    pub(crate) active: HashMap<String, Micros>,
    pub(crate) suspended: HashSet<String>,
    /// How brightly each recently taken transition glows, fading from 1 to 0.
    pub(crate) glow: HashMap<ItemPath, f32>,
}

impl RunPlayer {
    fn new(chart: &Chart, is_attached: bool) -> Self {
        let run = Run::new(chart);
        Self {
            run,
            is_attached,
            is_paused: false,
            breakpoints: HashSet::new(),
            speed: 1.0,
            unplayed: 0.0,
        }
    }

    pub(crate) fn started(chart: &Chart, seed: u32) -> Self {
        let mut player = Self::new(chart, false);
        if seed != 0 {
            player.play_lines(&format!("seed {seed}"));
        }
        player.play_lines("start");
        player.supply_held_values();
        player
    }

    /// Starts again, with the same breakpoints and speed.
    pub(crate) fn restart(&mut self, seed: u32) {
        let breakpoints = std::mem::take(&mut self.breakpoints);
        *self = Self { breakpoints, speed: self.speed, ..Self::started(self.run.chart(), seed) };
    }

    pub(crate) fn attached(chart: &Chart) -> Self {
        Self::new(chart, true)
    }

    /// Plays a scenario, and pauses at its first failure or its end. Also returns a message for
    /// each failure.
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
        if calls.sum::<usize>() >= MAX_FRAMES {
            return Err(format!("it is longer than a run's limit of {MAX_FRAMES} frames"));
        }
        let (mut session, mut failures) = (Session::new(chart), Vec::new());
        let mut frames_until_failure = 0;
        let steps = script.steps.iter().map(|step| (step.line, &step.operation));
        for (line, operation) in [(0, &Session::START)].into_iter().chain(steps) {
            _ = session.play(operation, &mut |_, session_event| {
                match session_event {
                    SessionEvent::Called { .. } if failures.is_empty() => frames_until_failure += 1,
                    SessionEvent::Checked(Err(failure)) => {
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
        player.play_lines("start");
        player.run.play(script, &HashSet::new());
        player.seek(frames_until_failure - 1);
        Ok((player, failures))
    }

    /// Plays a scenario line from a control, continuing from the frame being viewed.
    pub(crate) fn play_lines(&mut self, line: &str) {
        if !self.is_attached {
            self.run.continue_from_here();
            // On an old frame, a control may use a name that has since changed. That error is
            // ignored.
            self.is_paused |= matches!(self.run.play_lines(line, &self.breakpoints), Ok(Some(_)));
        }
    }

    /// Plays lines that the game sent.
    pub(crate) fn receive(&mut self, lines: &str) -> Result<(), String> {
        if let Some(frame) =
            self.run.play_lines(lines, &self.breakpoints)?.filter(|_| !self.is_paused)
        {
            self.seek(frame);
        }
        Ok(())
    }

    /// The stage stands in for the game, so it gives each property that it shows a starting value.
    pub(crate) fn supply_held_values(&mut self) {
        let instance = self.run.session().instance();
        let (pose, machine) = (StagePose::of(instance), MachineView::of(instance));
        let unknown = machine.chart().properties().filter(|&it| machine.value(it).is_none());
        let lines: String = unknown
            .filter_map(|it| {
                Some(format!("property {} {}\n", spell(it.name(), false), pose.number(it.path())?))
            })
            .collect();
        if !self.run.is_in_the_past() {
            self.play_lines(&lines);
        }
    }

    /// Plays the steps that fit in `seconds` of real time, at `rate` frames a second.
    pub(crate) fn advance(&mut self, seconds: f32, rate: f32) {
        self.unplayed =
            (self.unplayed + seconds.min(LONGEST_FRAME) * self.speed * rate).min(MAX_STEPS);
        while self.unplayed >= 1.0 {
            self.unplayed -= 1.0;
            if !self.is_paused {
                self.play_lines(STEP);
            }
        }
    }

    pub(crate) fn toggle_pause(&mut self) {
        if self.is_paused {
            self.is_paused = false;
            if self.is_attached {
                self.run.seek_the_present()
            } else {
                self.run.continue_from_here()
            }
        } else {
            self.seek(self.run.frame());
        }
    }

    pub(crate) fn step(&mut self) {
        if self.run.is_in_the_past() || self.is_attached {
            self.seek(self.run.frame() + 1);
        } else {
            self.is_paused = true;
            self.play_lines(STEP);
        }
    }

    pub(crate) fn seek(&mut self, frame: usize) {
        self.is_paused = true;
        self.run.seek(frame);
        // The live session also includes inputs that were set after the last frame's call.
        if !self.is_attached && !self.run.is_in_the_past() {
            self.run.seek_the_present();
        }
    }

    pub(crate) fn live(&self) -> Highlights {
        let (instance, clock) = (MachineView::of(self.run.session().instance()), self.run.clock());
        let time = |state| instance.time_in(state).map_or(0, time::delta);
        let history = self.run.record().history(self.run.frame());
        let recent = &history[history.partition_point(|entry| clock - entry.clock >= GLOW)..];
        let glow = recent.iter().filter_map(|entry| {
            Some((entry.arrow.clone()?, 1.0 - (clock - entry.clock) as f32 / GLOW as f32))
        });
        Highlights {
            active: instance.active_states().map(|it| (it.name().into(), time(it))).collect(),
            suspended: instance.suspended_states().map(|state| state.name().into()).collect(),
            glow: glow.collect(),
        }
    }

    /// The verdict on `arrow` in each round of the frame. `state` is its source or its target.
    pub(crate) fn why(
        &self,
        arrow: &ItemPath,
        state: Option<&str>,
    ) -> Vec<(String, ExplainedTransition<'_>)> {
        let session = self.run.session();
        let state = state.and_then(|path| session.instance().chart().view().state(path));
        let why = state.map_or(session.explain(), |state| session.explain().about(state));
        let rounds = why.rounds().into_iter().filter_map(|round| {
            let mut transitions = round.transitions.into_iter();
            let answer = transitions.find(|it| arrow_of(it.transition) == *arrow)?;
            Some((round.title, answer))
        });
        rounds.collect()
    }
}
