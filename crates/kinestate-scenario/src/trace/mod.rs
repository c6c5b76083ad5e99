//! What a scenario did, for scripts and for people.

mod json;
mod text;

pub use json::write_json;
pub use text::TextTrace;
