//! Running a scenario: it is checked whole into a [`Script`], which a [`Session`] then plays.

mod completion;
mod diff;
mod expect;
mod journal;
mod resolve;
mod saves;
mod script;
mod session;

pub use completion::completions;
pub use diff::{Parting, diff};
pub use expect::Failure;
pub use journal::{Entry, Hook, LogEntry};
pub use kinestate_core::Order as Call;
pub use script::{Check, Operation, Script, Step};
pub use session::{Happening, Session};
