//! Plays the game by scripted buttons.

use std::time::Duration;

use kinestate_actor::{ActorState, Buttons, Game};

pub(crate) const RIGHT: Buttons = Buttons { right: true, ..Buttons::NONE };
pub(crate) const SPACE: Buttons = Buttons { attack: true, ..Buttons::NONE };
pub(crate) const ENTER: Buttons = Buttons { hurt: true, ..Buttons::NONE };
pub(crate) const ENTER_AND_SPACE: Buttons = Buttons { attack: true, ..ENTER };

/// Each call is one frame, and gives the state that it ends in.
pub(crate) trait Play {
    fn hold(&mut self, buttons: Buttons, millis: u64) -> ActorState;

    fn press(&mut self, buttons: Buttons) -> ActorState {
        self.hold(buttons, 0)
    }

    fn wait(&mut self, millis: u64) -> ActorState {
        self.hold(Buttons::NONE, millis)
    }
}

impl Play for Game {
    fn hold(&mut self, buttons: Buttons, millis: u64) -> ActorState {
        self.update(buttons, Duration::from_millis(millis));
        self.actor().active().unwrap()
    }
}
