//! Playing, recording and attaching, on machines made to try them, on the conformance cases, and on random ones.

mod attach;
mod changes;
mod prefixes;
mod record;
mod saves;
mod support;
mod whimsy;
mod why;
