//! A character who cuts bushes in a field, on a 128 by 128 display with six buttons.
//!
//! It needs no heap, no clock and no frame buffer, so a window and a microcontroller run the same
//! code. Start reading at `game.rs`, which holds the machine and all that drives it.
//!
//! ```
//! use core::time::Duration;
//! use kinestate_actor::{ActorState, Buttons, Game};
//!
//! let mut game = Game::new();
//! game.update(Buttons { attack: true, ..Buttons::NONE }, Duration::from_millis(16));
//! assert!(game.actor().is_active(ActorState::Attack));
//! ```

#![cfg_attr(not(feature = "record"), no_std)]

mod buttons;
mod draw;
mod field;
mod game;
mod journal;

pub use buttons::Buttons;
pub use draw::SCREEN;
pub use field::Field;
pub use game::{Actor, ActorEvent, ActorState, Game};
pub use journal::{Journal, Transition};
