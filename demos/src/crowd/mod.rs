//! 100,000 agents that react to the mouse. The game tells the crowd distances, and reads back colours
//! and urges: it never asks which state an agent is in.

mod bodies;
mod draw;
mod meter;
mod shown;
#[cfg(test)]
mod tests;

use std::time::Duration;

use bodies::{Bodies, CENTRE, Point};
use kinestate::{Chart, Crowd, InstanceId};
use meter::Meter;
use shown::Shown;

use crate::stage::{self, Canvas, Game, Input, Key};

const AGENTS: usize = 100_000;
const FIELD: (i32, i32) = (960, 520);
/// Where the pointer counts as being while it is off the field.
const FAR_AWAY: Point = (-1e4, -1e4);
/// A longer step would fling the agents past their homes.
const LONGEST_STEP: Duration = Duration::from_millis(100);
const NAMED: &str = "the agent's machine has this name";

/// The ring that spreads from a click, and startles those that it passes.
#[derive(Clone, Copy)]
struct Wave {
    centre: Point,
    radius: f32,
}

impl Wave {
    /// In pixels a second.
    const SPEED: f32 = 500.0;
    const REACH: f32 = 280.0;
}

#[derive(Default)]
struct Costs {
    kinestate: Meter,
    game: Meter,
    drawing: Meter,
}

struct World {
    crowd: Crowd,
    ids: Vec<InstanceId>,
    shown: Shown,
    bodies: Bodies,
    /// What agents approach and flee: where the pointer was last seen.
    focus: Point,
    wave: Option<Wave>,
    /// This frame's inputs. They are fields to reuse their allocations.
    distances: Vec<f32>,
    startled: Vec<InstanceId>,
    costs: Costs,
}

impl World {
    fn new(agents: usize) -> Self {
        let chart: Chart = include_str!("agent.fsm.json").parse().expect("the machine is valid");
        let mut crowd = Crowd::new(&chart);
        let ids = (0..agents).map(|_| crowd.spawn(&mut ())).collect();
        Self {
            crowd,
            ids,
            shown: Shown::new(&chart, agents),
            bodies: Bodies::new(agents),
            focus: CENTRE,
            wave: None,
            distances: Vec::new(),
            startled: Vec::new(),
            costs: Costs::default(),
        }
    }

    /// Works out what each agent notices.
    fn sense(&mut self, input: &Input, seconds: f32) {
        let pointer = input.pointer.filter(|at| at.1 < FIELD.1).map(|(x, y)| (x as f32, y as f32));
        self.focus = pointer.unwrap_or(self.focus);
        if let Some(centre) = pointer.filter(|_| input.clicked) {
            self.wave = Some(Wave { centre, radius: 0.0 });
        }
        self.costs.game.time(|| {
            self.distances.clear();
            self.distances.extend(self.bodies.felt_distances(pointer.unwrap_or(FAR_AWAY)));
            self.startled.clear();
            self.wave.take_if(|wave| wave.radius >= Wave::REACH);
            let Some(wave) = &mut self.wave else { return };
            let passed = wave.radius..wave.radius + Wave::SPEED * seconds;
            wave.radius = passed.end;
            let agents = self.ids.iter().zip(self.bodies.felt_distances(wave.centre));
            self.startled.extend(agents.filter(|(_, at)| passed.contains(at)).map(|(&id, _)| id));
        });
    }

    fn think(&mut self, input: &Input, dt: Duration) {
        self.costs.kinestate.time(|| {
            self.crowd.set_all("distance", &self.distances).expect(NAMED);
            for &id in &self.startled {
                self.crowd.fire(id, "startle").expect(NAMED);
            }
            if input.was_pressed(Key::Space) {
                self.crowd.send_all("Soothe", &mut ()).expect(NAMED);
            }
            self.crowd.update(dt, &mut ());
            self.shown.apply_changes(&mut self.crowd);
        });
    }

    fn act(&mut self, seconds: f32) {
        let [pull, homing] = ["Motion.pull", "Motion.homing"].map(|path| self.shown.column(path));
        self.costs.game.time(|| self.bodies.advance(self.focus, pull, homing, seconds));
    }
}

impl Game for World {
    const TITLE: &'static str = "Kinestate: crowd";
    const SIZE: (usize, usize) = (FIELD.0 as usize, FIELD.1 as usize + 80);
    const SCALE: usize = 1;

    fn update(&mut self, input: &Input, dt: Duration) {
        let Costs { kinestate, game, drawing } = &self.costs;
        for meter in [kinestate, game, drawing] {
            meter.end_frame();
        }
        let dt = dt.min(LONGEST_STEP);
        self.sense(input, dt.as_secs_f32());
        self.think(input, dt);
        self.act(dt.as_secs_f32());
    }

    fn draw(&self, canvas: &mut Canvas) {
        self.costs.drawing.time(|| draw::world(self, canvas));
    }
}

pub(crate) fn play() -> minifb::Result<()> {
    stage::play(World::new(AGENTS))
}
