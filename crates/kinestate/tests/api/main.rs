//! The library as a game sees it: the public API, and nothing else.

mod allocation;
mod art;
mod calls;
mod crowd;
mod crowd_differential;
mod edits;
mod errors;
mod gameplay;
mod hooks;
mod includes;
mod invariants;
mod limits;
mod playback;
mod random_edits;
mod reading;
mod saves;
mod shortcuts;
mod sources;
mod store;
mod support;
mod timelines;
mod view;
mod why;
