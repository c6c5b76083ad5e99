//! Ctrl-C, for a run that has a session to keep.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::status::{ExitStatus, Stop};

static IS_CAUGHT: AtomicBool = AtomicBool::new(false);
static IS_PENDING: AtomicBool = AtomicBool::new(false);

/// While this lives, Ctrl-C sets [`is_pending`] and does not end the program.
pub(crate) struct InterruptCatcher(());

pub(crate) fn catch() -> Result<InterruptCatcher, Stop> {
    static INSTALLED: OnceLock<Result<(), ctrlc::Error>> = OnceLock::new();
    // The handler cannot be removed, so it ends the program itself when there is no catcher.
    let handler = || {
        if !IS_CAUGHT.load(Ordering::Relaxed) {
            std::process::exit(ExitStatus::Interrupted as i32);
        }
        IS_PENDING.store(true, Ordering::Relaxed);
    };
    IS_CAUGHT.store(true, Ordering::Relaxed);
    match INSTALLED.get_or_init(|| ctrlc::set_handler(handler)) {
        Ok(()) => Ok(InterruptCatcher(())),
        Err(error) => Err(Stop::Message(format!("cannot handle Ctrl-C: {error}"))),
    }
}

impl Drop for InterruptCatcher {
    fn drop(&mut self) {
        IS_CAUGHT.store(false, Ordering::Relaxed);
    }
}

/// True if Ctrl-C has been pressed since the last [`clear`].
pub(crate) fn is_pending() -> bool {
    IS_PENDING.load(Ordering::Relaxed)
}

pub(crate) fn clear() {
    IS_PENDING.store(false, Ordering::Relaxed);
}
