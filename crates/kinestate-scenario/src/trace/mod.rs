//! What a scenario did, for scripts and for people.

mod json;
mod story;

pub use json::write_json;
pub use story::Story;
