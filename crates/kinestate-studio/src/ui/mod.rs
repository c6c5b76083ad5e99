//! The look of the editor, and the pieces that its panels share.

mod desk;
mod icon;
mod theme;
pub(crate) mod widgets;

pub(crate) use desk::Desk;
pub(crate) use icon::Icon;
pub(crate) use theme::{Palette, bold, install};
