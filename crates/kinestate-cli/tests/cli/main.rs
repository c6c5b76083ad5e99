//! The `kinestate` command as people and scripts run it.

mod check;
mod edit;
mod graph;
mod insight;
mod mermaid;
mod new;
mod plot;
mod saves;
mod scenes;
mod schema;
mod support;
mod terminal;
mod test;
mod trace;
mod watch;
