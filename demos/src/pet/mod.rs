//! A pet whose activity and expression are two regions, each with a timer of its own.

mod draw;
mod shared;
#[cfg(test)]
mod tests;

use std::time::Duration;

use kinestate::{Outcome, Recorder};
use shared::PetMachine;

use crate::stage::{self, Canvas, Game, Input, Key};

kinestate::machine! {
    Pet {
        events { Greet, Feed }
        layer Activity {
            Idle      { on Greet => Attentive; after 10s => Curious; }
            Curious   { on Greet => Attentive; }
            Attentive { after 5s => Idle; }
        }
        layer Expression {
            Neutral { on Greet => Happy; }
            Happy   { after 8s => Neutral; }
        }
    }
}

const HOUR: Duration = Duration::from_secs(3_600);

/// The keys that send an action code, as a radio or a serial line might. No action has code 9.
const CODES: [(Key, u8); 4] = [(Key::Key0, 0), (Key::Key1, 1), (Key::Key2, 2), (Key::Key9, 9)];

/// The result of an action code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Answer {
    /// The code 0.
    NoAction,
    Accepted(PetEvent, Outcome),
    Refused(u8),
}

/// Everything that the game keeps.
#[derive(Clone, Copy, Debug, PartialEq)]
struct World<P = Pet> {
    pet: P,
    clock: Duration,
    answer: Option<Answer>,
}

impl World {
    fn new() -> Self {
        let mut pet = Pet::new();
        pet.start(&mut ());
        Self { pet, clock: 9 * HOUR, answer: None }
    }
}

impl<P: PetMachine> World<P> {
    fn with<Q>(&self, pet: Q) -> World<Q> {
        World { pet, clock: self.clock, answer: self.answer }
    }

    /// An unknown code never becomes an event, so it is refused before any transition is tested.
    fn act(&mut self, code: u8) -> Answer {
        let event = match code {
            0 => return Answer::NoAction,
            1 => PetEvent::Greet,
            2 => PetEvent::Feed,
            _ => return Answer::Refused(code),
        };
        Answer::Accepted(event, self.pet.tell(event))
    }
}

impl<P: PetMachine> Game for World<P> {
    const TITLE: &'static str = "Kinestate: pet";
    const SIZE: (usize, usize) = (400, 270);
    const SCALE: usize = 2;

    fn update(&mut self, input: &Input, dt: Duration) {
        let dt = if input.was_pressed(Key::H) { dt + HOUR } else { dt };
        self.clock += dt;
        self.pet.pass(dt);
        for (key, code) in CODES {
            if input.was_pressed(key) {
                self.answer = Some(self.act(code));
            }
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        draw::world(&self.with(self.pet.pet()), canvas);
    }
}

pub(crate) fn play(link: bool) -> minifb::Result<()> {
    let world = World::new();
    if link {
        stage::play(world.with(Recorder::off(world.pet).share("pet")))
    } else {
        stage::play(world)
    }
}
