//! The tools, on machines made to try them, on the conformance cases, and on random ones.

mod check;
mod random;
mod reach;
mod record;
mod saves;
mod support;
mod why;
