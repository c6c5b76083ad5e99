//! Playing the machine or watching one in a game, and the playback panel under the canvas.

mod controls;
mod history;
mod panel;
mod player;
mod plots;
mod record;
mod run;
mod stage;
mod stage_properties;

pub(crate) use panel::PlaybackPanel;
pub(crate) use player::{Highlights, RunPlayer};
pub(crate) use stage_properties::STAGE_PROPERTIES;
