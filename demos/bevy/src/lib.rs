//! What the examples share: a window, colours, text, and art drawn in code. None of it involves a machine.

mod canvas;
mod drawings;
mod keys;
pub mod palette;
mod text;
mod window;

pub use canvas::Canvas;
pub use drawings::DrawingsPlugin;
pub use keys::arrow_keys;
pub use text::{controls, label};
pub use window::{WINDOW_SIZE, asset_folder, default_plugins, made_folder};
