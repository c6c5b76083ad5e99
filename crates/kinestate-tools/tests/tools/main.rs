//! The tools, on machines made to try them, on the conformance cases, and on random ones.

mod attach;
mod check;
mod prefixes;
mod random;
mod reach;
mod record;
mod saves;
mod support;
mod whimsy;
mod why;
