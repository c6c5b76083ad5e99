//! Running a scenario: it is checked whole into a [`Script`], which a [`Session`] then plays.

mod completion;
mod expect;
mod journal;
mod script;
mod session;

pub use completion::completions;
pub use expect::Failure;
pub use journal::{Entry, LogEntry};
pub use kinestate_core::Order as Call;
pub use script::{Check, Operation, Script, Step};
pub use session::{Happening, Session};
