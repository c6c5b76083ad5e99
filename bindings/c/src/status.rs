//! Statuses and their messages. Every function goes through [`guarded`], so that no panic reaches C.

use std::cell::RefCell;
use std::ffi::c_char;
use std::fmt::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use kinestate_binding::{Error, ErrorKind};

/// What came of a function.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum kinestate_status {
    /// It did what was asked.
    KinestateOk,
    /// The machine has nothing with that name.
    KinestateUnknownName,
    /// The input or property has another type.
    KinestateWrongType,
    /// No call takes that value: NaN, a negative delta, text that is not UTF-8, an index past the end.
    KinestateBadValue,
    /// The call cannot be made now, such as on an instance from its own hook.
    KinestateWrongMoment,
    /// A pointer that must not be null is.
    KinestateNullArgument,
    /// A handle is zero, has been freed, or is of another kind.
    KinestateStaleHandle,
    /// The machine does not load. `kinestate_load_diagnostic` has each reason.
    KinestateLoadFailed,
    /// The text is not a whole, sound save.
    KinestateBadSave,
    /// A bug in Kinestate. Free the instance that the call was for.
    KinestateInternalError,
}

use kinestate_status::*;

/// A status other than OK, whose message has been kept.
pub(crate) struct Failure(kinestate_status);
pub(crate) type CallResult<T = ()> = Result<T, Failure>;

thread_local! {
    /// It ends with a zero byte, and keeps its room from one failure to the next.
    static MESSAGE: RefCell<String> = const { RefCell::new(String::new()) };
}

impl Failure {
    pub(crate) fn new(status: kinestate_status, message: impl fmt::Display) -> Self {
        _ = MESSAGE.try_with(|kept| {
            let mut kept = kept.borrow_mut();
            kept.clear();
            _ = write!(kept, "{message}\0");
        });
        Self(status)
    }

    pub(crate) fn bad_value(message: &str) -> Self {
        Self::new(KinestateBadValue, message)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            _ if error == Error::StaleContext => KinestateStaleHandle,
            ErrorKind::UnknownName => KinestateUnknownName,
            ErrorKind::WrongType => KinestateWrongType,
            ErrorKind::BadValue => KinestateBadValue,
            ErrorKind::WrongMoment => KinestateWrongMoment,
        };
        Self::new(status, error)
    }
}

pub(crate) fn guarded(work: impl FnOnce() -> CallResult) -> kinestate_status {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => KinestateOk,
        Ok(Err(failure)) => failure.0,
        Err(_) => Failure::new(KinestateInternalError, "a bug in Kinestate has stopped the call").0,
    }
}

/// Why the last function that failed on this thread did. It lasts until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn kinestate_error_message() -> *const c_char {
    let kept = MESSAGE.try_with(|kept| {
        Some(kept.borrow()).filter(|it| !it.is_empty()).map(|it| it.as_ptr().cast())
    });
    kept.ok().flatten().unwrap_or(c"".as_ptr())
}
