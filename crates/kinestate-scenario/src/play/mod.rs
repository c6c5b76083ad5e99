//! Running a scenario: it is checked whole into a [`Script`], which a [`Session`] then plays.

mod changes;
mod completion;
mod diff;
mod expect;
mod journal;
mod resolve;
mod saves;
mod script;
mod session;

pub use changes::ChangeTracker;
pub use completion::completions;
pub use diff::{Divergence, diff};
pub use expect::ExpectFailure;
pub use journal::{Entry, LogEntry, ScriptedHook};
pub use kinestate_core::Order as Call;
pub use script::{Check, Operation, Script, ScriptStep};
pub use session::{Happening, Session};
