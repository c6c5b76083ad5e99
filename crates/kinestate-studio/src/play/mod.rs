//! Playing the machine, or following one in a game, and the deck under the canvas that shows it.

mod controls;
mod deck;
mod history;
mod player;
mod plots;
mod record;
mod run;
mod stage;

pub(crate) use deck::Deck;
pub(crate) use player::{Live, Player};
pub(crate) use stage::STAGE_PROPERTIES;
