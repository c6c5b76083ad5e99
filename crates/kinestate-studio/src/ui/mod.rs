//! The look of the editor, and the pieces that its panels share.

mod command;
mod desk;
mod icon;
mod theme;
pub(crate) mod widgets;

pub(crate) use command::Command;
pub(crate) use desk::{Desk, FIELD_MARGIN, select_all};
pub(crate) use icon::Icon;
pub(crate) use theme::{Palette, bold, install};
