//! One module for each subcommand: its arguments, and what it does with them.

pub(crate) mod check;
pub(crate) mod completions;
pub(crate) mod diff;
pub(crate) mod edit;
pub(crate) mod graph;
pub(crate) mod import;
pub(crate) mod new;
pub(crate) mod plot;
pub(crate) mod reach;
pub(crate) mod run;
pub(crate) mod schema;
pub(crate) mod test;
