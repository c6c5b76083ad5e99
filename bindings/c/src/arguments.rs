//! Checking the pointers that C passes, and giving it text to keep.

use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;

use crate::status::kinestate_status::KinestateNullArgument;
use crate::status::{CallResult, Failure};

/// The name of a state, an input and so on. One that the library gave is also an id.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct kinestate_name(pub(crate) *const c_char);

impl kinestate_name {
    pub(crate) const NULL: Self = Self(std::ptr::null());
}

pub(crate) fn required<T>(argument: Option<T>) -> CallResult<T> {
    argument.ok_or_else(|| Failure::new(KinestateNullArgument, "an argument is null"))
}

/// Writes what `work` gives to `output`, which is checked before anything is done.
pub(crate) fn output<T>(
    output: Option<&mut MaybeUninit<T>>,
    work: impl FnOnce() -> CallResult<T>,
) -> CallResult {
    required(output)?.write(work()?);
    Ok(())
}

/// As [`output`], for one that may be null.
pub(crate) fn optional_output<T>(output: Option<&mut MaybeUninit<T>>, value: T) {
    if let Some(output) = output {
        output.write(value);
    }
}

/// `None` for null.
pub(crate) unsafe fn optional_text<'a>(text: *const c_char) -> CallResult<Option<&'a str>> {
    // SAFETY: The caller of the exported function promises text that ends with a zero byte.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_str());
    text.transpose().map_err(|_| Failure::bad_value("the text is not UTF-8"))
}

pub(crate) unsafe fn text<'a>(text: *const c_char) -> CallResult<&'a str> {
    // SAFETY: As for this function.
    required(unsafe { optional_text(text) }?)
}

/// An array, which may be null if it is empty.
pub(crate) unsafe fn array<'a, T>(start: *const T, length: usize) -> CallResult<&'a [T]> {
    if length == 0 {
        return Ok(&[]);
    }
    // SAFETY: The caller of the exported function promises that many elements.
    Ok(unsafe {
        std::slice::from_raw_parts(required((!start.is_null()).then_some(start))?, length)
    })
}

/// A buffer for a list.
pub(crate) struct ListBuffer<'a, T> {
    slots: &'a mut [MaybeUninit<T>],
    /// How many elements were offered, which may be more than fit.
    pub(crate) count: usize,
}

impl<T> ListBuffer<'_, T> {
    /// It may be null if it has no room.
    pub(crate) unsafe fn new(start: *mut T, capacity: usize) -> CallResult<Self> {
        if capacity == 0 {
            return Ok(Self { slots: &mut [], count: 0 });
        }
        let start = required((!start.is_null()).then_some(start))?;
        Ok(Self {
            // SAFETY: The caller of the exported function promises that much room.
            slots: unsafe { std::slice::from_raw_parts_mut(start.cast(), capacity) },
            count: 0,
        })
    }

    pub(crate) fn push(&mut self, element: T) {
        optional_output(self.slots.get_mut(self.count), element);
        self.count += 1;
    }
}

/// Text for C. A zero byte inside it is shown as an escape, since it would end the text.
pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

/// Text that the caller frees.
pub(crate) fn owned_text(text: impl ToString) -> *mut c_char {
    c_string(&text.to_string()).into_raw()
}

/// Frees text that a function gave as `char **`. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinestate_text_free(text: *mut c_char) {
    if !text.is_null() {
        // SAFETY: It came from `owned_text`, as the caller promises.
        drop(unsafe { CString::from_raw(text) });
    }
}
