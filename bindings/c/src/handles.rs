//! Handles: an index into a table whose slots are never freed, and the generation of that slot.
//! So a stale handle is found out without reading freed memory.

use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};

use kinestate_binding::Error;

use crate::status::kinestate_status::KinestateStaleHandle;
use crate::status::{CallResult, Failure};

/// The top bits of a handle say which table it is for.
pub(crate) const TAG_SHIFT: u32 = 62;
const GENERATION_BITS: u32 = 30;

pub(crate) struct Table<T> {
    tag: u64,
    /// What messages call an element.
    noun: &'static str,
    slots: boxcar::Vec<Mutex<HandleSlot<T>>>,
    free: Mutex<Vec<usize>>,
}

struct HandleSlot<T> {
    /// The only handle that leads here.
    handle: u64,
    element: Option<T>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T> Table<T> {
    /// `tag` is from 1 to 3.
    pub(crate) const fn new(tag: u64, noun: &'static str) -> Self {
        Self { tag, noun, slots: boxcar::Vec::new(), free: Mutex::new(Vec::new()) }
    }

    pub(crate) fn insert(&self, element: T) -> u64 {
        let reused = locked(&self.free).pop();
        let blank = |index: usize| {
            Mutex::new(HandleSlot { handle: self.tag << TAG_SHIFT | index as u64, element: None })
        };
        let mut slot = locked(&self.slots[reused.unwrap_or_else(|| self.slots.push_with(blank))]);
        slot.element = Some(element);
        slot.handle
    }

    /// Waits for other threads. It is for elements that are never locked while C code runs.
    pub(crate) fn with<R>(
        &self,
        handle: u64,
        work: impl FnOnce(&mut T) -> CallResult<R>,
    ) -> CallResult<R> {
        work(self.element(&mut locked(self.slot(handle)?), handle)?)
    }

    /// Refuses an element that is in use, which a hook of its own would wait for in vain.
    pub(crate) fn with_unless_busy<R>(
        &self,
        handle: u64,
        work: impl FnOnce(&mut T) -> CallResult<R>,
    ) -> CallResult<R> {
        work(self.element(&mut *self.try_lock(handle)?, handle)?)
    }

    /// A zero handle is ignored, as `free` ignores null.
    pub(crate) fn remove(&self, handle: u64, waits: bool) -> CallResult {
        if handle == 0 {
            return Ok(());
        }
        let mut slot = if waits { locked(self.slot(handle)?) } else { self.try_lock(handle)? };
        self.element(&mut slot, handle)?;
        slot.element = None;
        // A slot whose generations are used up is not used again.
        if (!handle >> 32) & ((1 << GENERATION_BITS) - 1) != 0 {
            slot.handle += 1 << 32;
            locked(&self.free).push(handle as u32 as usize);
        }
        Ok(())
    }

    fn try_lock(&self, handle: u64) -> CallResult<MutexGuard<'_, HandleSlot<T>>> {
        match self.slot(handle)?.try_lock() {
            Ok(slot) => Ok(slot),
            Err(TryLockError::Poisoned(poisoned)) => Ok(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => Err(Error::Busy.into()),
        }
    }

    fn slot(&self, handle: u64) -> CallResult<&Mutex<HandleSlot<T>>> {
        let slot =
            self.slots.get(handle as u32 as usize).filter(|_| handle >> TAG_SHIFT == self.tag);
        slot.ok_or_else(|| self.stale())
    }

    fn element<'s>(&self, slot: &'s mut HandleSlot<T>, handle: u64) -> CallResult<&'s mut T> {
        slot.element.as_mut().filter(|_| slot.handle == handle).ok_or_else(|| self.stale())
    }

    fn stale(&self) -> Failure {
        Failure::new(
            KinestateStaleHandle,
            format_args!("this is not the handle of {}, or that has been freed", self.noun),
        )
    }
}
