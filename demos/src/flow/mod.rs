//! A game's screens as states. Pause and settings are pushed, so what lies beneath them waits.

mod journal;
mod panel;
mod run;
mod screens;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::time::Duration;

use journal::{Journal, Tone};
use kinestate::Recorder;
use run::Run;

use crate::stage::{self, Canvas, Game, Input, Key};

kinestate::machine! {
    Flow {
        inputs { has_save: bool, score: f32 }
        events { Loaded, Start, Options, Pause, Back, Crash, Retry, Menu, Quit }
        properties { Curtain.opacity: 0 }

        Loading { on Loaded => MainMenu; }
        MainMenu {
            on Start if has_save => Playing;
            on Options => push Settings over 150ms;
            on Quit => exit;
        }
        Settings {
            properties { Curtain.opacity: 0.7 }
            on Back => pop over 150ms;
        }
        Playing {
            enter set score 0, do lay_out_track;
            exit do log_score;
            on Pause => push Paused over 150ms;
            on Crash => GameOver over 400ms;
        }
        Paused {
            properties { Curtain.opacity: 0.55 }
            on Pause => pop over 150ms;
            on Options => push Settings over 150ms;
            on Menu => MainMenu;
        }
        GameOver {
            properties { Curtain.opacity: 0.55 }
            on Retry => Playing;
            on Menu => MainMenu;
        }
    }
}

/// All of the game but its mode. It is the machine's host.
#[derive(Default)]
struct World {
    /// How much has been loaded, up to 1.
    loaded: f32,
    /// An index into [`run::PACES`].
    pace: usize,
    run: Run,
    best: u32,
    journal: Journal,
}

impl FlowHost for World {
    fn enter(&mut self, state: FlowState, _: &mut FlowContext<'_>) {
        self.journal.arrive("enter", state);
    }

    fn resume(&mut self, state: FlowState, _: &mut FlowContext<'_>) {
        self.journal.arrive("resume", state);
    }

    fn exit(&mut self, state: FlowState, _: &mut FlowContext<'_>) {
        self.journal.log(Tone::Plain, format!("exit {state}"));
    }

    fn suspend(&mut self, state: FlowState, _: &mut FlowContext<'_>) {
        self.journal.log(Tone::Plain, format!("suspend {state}"));
    }

    // A suspended state gets no update, so nothing here has to ask whether the game is paused.
    fn update(&mut self, state: FlowState, dt: Duration, flow: &mut FlowContext<'_>) {
        screens::of(state).update(self, dt.as_secs_f32(), flow);
    }

    fn lay_out_track(&mut self, _: &mut FlowContext<'_>) {
        self.run = Run::default();
    }

    fn log_score(&mut self, flow: &mut FlowContext<'_>) {
        let score = flow.score() as u32;
        self.best = self.best.max(score);
        self.journal.log(Tone::Score, format!("final score {score}"));
    }
}

struct App {
    flow: Recorder<Flow>,
    world: World,
}

impl App {
    fn new(recording: Option<&Path>) -> Self {
        let mut flow = match recording {
            Some(path) => Recorder::new(Flow::new()).write_on_drop(path),
            None => Recorder::off(Flow::new()),
        };
        let mut world = World::default();
        flow.start(&mut world);
        Self { flow, world }
    }

    fn press(&mut self, key: Key) {
        let Self { flow, world } = self;
        let event = match key {
            Key::D => {
                let had_save = flow.has_save();
                return flow.set_has_save(!had_save);
            }
            // This key is sent from every screen, and the table decides where it has an effect.
            Key::P => Some(FlowEvent::Pause),
            _ => flow.active().and_then(|state| screens::of(state).input(world, key)),
        };
        if let Some(event) = event {
            let outcome = flow.send(event, world).outcome;
            world.journal.answer(event, outcome);
        }
    }
}

impl Game for App {
    const TITLE: &'static str = "Kinestate: flow";
    const SIZE: (usize, usize) = (520, 290);
    const SCALE: usize = 2;

    fn update(&mut self, input: &Input, dt: Duration) {
        for &key in &input.pressed {
            self.press(key);
        }
        self.flow.update(dt, &mut self.world);
    }

    fn draw(&self, canvas: &mut Canvas) {
        screens::draw(self, canvas);
        panel::draw(self, canvas);
    }

    fn has_quit(&self) -> bool {
        self.flow.is_finished()
    }
}

pub(crate) fn play(recording: Option<&Path>, link: bool) -> minifb::Result<()> {
    let app = App::new(recording);
    stage::play(if link { App { flow: app.flow.share("flow"), ..app } } else { app })
}
