//! The debug link: the game's end, and what both ends agree on. It may change in any release.
//!
//! A watched machine writes each call as the lines of a scenario, and an editor plays those.

mod connection;
mod feed;
mod ports;
mod server;
mod share;
mod socket;
pub mod wire;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use ports::{MOST_PORTS, ports};
pub use server::Server;
pub use share::{Share, WatchedCall};
pub use socket::{Disconnect, Socket};

/// Locks even after a panic elsewhere, which must not spread from the link to the game.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn warn(problem: &str) {
    use std::io::Write;

    _ = writeln!(std::io::stderr(), "warning: {problem}");
}
