//! The machine, the calls that drive it, and the hooks through which it acts on the world.

use core::time::Duration;

use embedded_graphics::prelude::Point;

use crate::{Buttons, Field, Journal, Transition};

kinestate::machine! {
    /// What the character is doing.
    pub Actor {
        inputs {
            /// The arrow buttons give a direction.
            moving: bool,
            /// In this frame, attack was pressed while hurt was held.
            clashing: bool,
        }
        events { Strike, Hit }
        Idle   { when moving => Walk;  on Strike => Attack; }
        Walk   { when !moving => Idle; on Strike => Attack; }
        Attack { after 400ms => Idle;  on Strike => Attack; }
        Hurt   { after 600ms => Idle;  on Strike when clashing => Attack; }
        _      { on Hit => Hurt; }
    }
}

/// How long the table lets a state last, for the timer bar and the sword's swing.
pub(crate) fn time_limit(state: ActorState) -> Option<Duration> {
    match state {
        ActorState::Idle | ActorState::Walk => None,
        ActorState::Attack => Some(Duration::from_millis(400)),
        ActorState::Hurt => Some(Duration::from_millis(600)),
    }
}

#[cfg(not(feature = "record"))]
type Machine = Actor;
#[cfg(feature = "record")]
type Machine = kinestate::Recorder<Actor>;

/// The whole game. Call [`update`](Self::update) and [`draw`](Self::draw) once a frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    actor: Machine,
    world: World,
}

/// What the hooks act on. It is separate from the machine, so that a call can borrow both.
#[derive(Clone, Debug, PartialEq, Eq)]
struct World {
    buttons: Buttons,
    field: Field,
    journal: Journal,
}

impl Game {
    /// A game that has started, with the character idle in the middle of the field.
    pub fn new() -> Self {
        let actor = Actor::new();
        #[cfg(feature = "record")]
        let actor = Machine::off(actor);
        Self::start(actor)
    }

    /// A game that writes everything played to a scenario file when it is dropped.
    #[cfg(feature = "record")]
    pub fn recorded(path: &std::path::Path) -> Self {
        Self::start(Machine::new(Actor::new()).write_on_drop(path))
    }

    /// The same game, which Kinestate Studio can attach to.
    #[cfg(feature = "link")]
    #[must_use]
    pub fn shared(self) -> Self {
        Self { actor: self.actor.share("actor"), ..self }
    }

    fn start(mut actor: Machine) -> Self {
        let mut world =
            World { buttons: Buttons::NONE, field: Field::new(), journal: Journal::new() };
        actor.start(&mut world);
        Self { actor, world }
    }

    /// Plays a frame that took `dt`, and at whose end `buttons` are down.
    pub fn update(&mut self, buttons: Buttons, dt: Duration) {
        let Self { actor, world } = self;
        let before = core::mem::replace(&mut world.buttons, buttons);
        let attack_pressed = buttons.attack && !before.attack;
        let hurt_pressed = buttons.hurt && !before.hurt;
        world.field.grow(dt);

        actor.set_moving(buttons.heading() != Point::zero());
        actor.set_clashing(attack_pressed && buttons.hurt);
        // Update first, so that a state entered by a press does not count the time before the press.
        actor.update(dt, world);
        if attack_pressed {
            actor.send(ActorEvent::Strike, world);
        } else if hurt_pressed {
            actor.send(ActorEvent::Hit, world);
        }
    }

    /// The machine: the state, its time, the previous state and the overflow counter.
    pub fn actor(&self) -> &Actor {
        &self.actor
    }

    /// The character's position, and the bushes.
    pub fn field(&self) -> &Field {
        &self.world.field
    }

    /// The transitions so far.
    pub fn journal(&self) -> &Journal {
        &self.world.journal
    }
}

impl Default for Game {
    fn default() -> Self {
        Self::new()
    }
}

impl ActorHost for World {
    fn enter(&mut self, state: ActorState, actor: &mut ActorContext<'_>) {
        match state {
            // A deliberate bug: these two request each other for ever, but a chain stops at 8 rounds.
            ActorState::Attack if actor.clashing() => _ = actor.request(ActorState::Hurt),
            ActorState::Hurt if actor.clashing() => _ = actor.request(ActorState::Attack),
            ActorState::Attack => self.field.cut(),
            ActorState::Walk => self.field.face(self.buttons.heading()),
            ActorState::Idle | ActorState::Hurt => {}
        }
    }

    fn update(&mut self, state: ActorState, dt: Duration, _: &mut ActorContext<'_>) {
        if state == ActorState::Walk {
            self.field.walk(self.buttons.heading(), dt);
        }
    }

    fn exit(&mut self, from: ActorState, actor: &mut ActorContext<'_>) {
        if let (Some(to), Some(dwell)) = (actor.target(), actor.time_in(from)) {
            self.journal.record(Transition { from, to, dwell });
        }
    }
}
