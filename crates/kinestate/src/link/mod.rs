//! The debug link: the game's end and the protocol. It may change in any release.
//!
//! A watched machine writes each call as scenario lines, and an editor replays those.

mod connection;
mod feed;
mod ports;
mod server;
mod share;
mod socket;
pub mod wire;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use ports::{MAX_PORTS, ports};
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
