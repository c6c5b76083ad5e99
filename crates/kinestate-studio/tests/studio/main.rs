//! The editor, driven by clicks and keys as a user drives it.

mod attach;
mod canvas;
mod files;
mod panels;
mod play;
mod schema;
mod support;
mod tutorial;
