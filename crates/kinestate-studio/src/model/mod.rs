//! The machine that is being edited, and every way to change it. Nothing here draws.

mod clipboard;
mod draft;
mod edit;
mod findings;
mod members;
mod outline;
mod positions;
mod references;
pub(crate) mod rows;
mod structure;
#[cfg(test)]
mod tests;

pub(crate) use clipboard::copy;
pub(crate) use draft::Draft;
pub(crate) use edit::{Edit, Outcome};
pub(crate) use findings::{Finding, Findings};
pub(crate) use members::kind_at;
pub(crate) use outline::{Item, Kind, Outline, Target, join};
pub(crate) use positions::Positions;
pub(crate) use references::{moved, unused_name};
