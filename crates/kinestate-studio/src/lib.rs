//! Kinestate Studio: draw a machine, play it, and debug the running game.
//!
//! This library is internal: it is here for the `kinestate-studio` program and its tests.
//!
//! The file's text is the only truth. The canvas and the panels draw what `model` reads from it, and
//! ask for edits, which are made after the frame. Each gives a new text, so undo is going back to
//! the text before, and saving is writing it.

mod app;
mod canvas;
mod model;
mod panels;
mod play;
mod storage;
mod subject;
mod ui;

pub use app::{Options, Studio};
