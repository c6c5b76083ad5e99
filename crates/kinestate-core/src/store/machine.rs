//! Access to an instance's store, using its chart's tables.

use core::ops::{Deref, DerefMut};

use super::layout::Array;
use crate::tables::{Features, TableSource, Tables};
use crate::{Layout, Store};

/// The machine has been started.
const RUNNING: u8 = 1;
/// Some property is fading.
pub(crate) const FADING: u8 = 2;

/// A chart's tables and a reference to one instance's store.
///
/// Everything that runs no round is done here: reading states, setting inputs, reading properties.
#[derive(Clone, Copy, Debug)]
pub struct RawMachine<T, P> {
    pub(crate) source: T,
    pub(crate) store: P,
}

/// An integer that a store holds.
pub(crate) trait Cell: Copy {
    fn read(store: &(impl Store + ?Sized), at: usize) -> Self;
    fn write(self, store: &mut (impl Store + ?Sized), at: usize);
}

macro_rules! cells {
    ($($int:ty),*) => {$(
        impl Cell for $int {
            #[inline(always)]
            fn read(store: &(impl Store + ?Sized), at: usize) -> Self {
                Self::from_le_bytes(store.read(at))
            }

            #[inline(always)]
            fn write(self, store: &mut (impl Store + ?Sized), at: usize) {
                store.write(at, self.to_le_bytes());
            }
        }
    )*};
}

cells!(u8, u16, u32, u64);

impl<T: TableSource, P: Deref<Target: Store>> RawMachine<T, P> {
    /// Views `store`, which must have been made for this chart.
    #[inline(always)]
    pub const fn new(source: T, store: P) -> Self {
        Self { source, store }
    }

    /// Whether it has been started, and not stopped or reset since.
    #[inline(always)]
    pub fn is_running(&self) -> bool {
        self.status(RUNNING)
    }

    /// How many chains have overflowed, up to 255.
    #[inline]
    pub fn overflows(&self) -> u8 {
        self.get(self.layout().overflows, 0)
    }

    /// The chart's tables.
    #[inline(always)]
    pub fn tables<'t>(&self) -> &'t Tables<T::Storage>
    where
        T: 't,
    {
        self.source.tables()
    }

    #[inline(always)]
    pub(crate) fn layout(&self) -> &Layout {
        &self.tables().layout
    }

    #[inline(always)]
    pub(crate) fn uses(&self, features: Features) -> bool {
        self.source.uses(features)
    }

    #[inline(always)]
    pub(crate) fn get<V: Cell>(&self, array: Array<V>, index: usize) -> V {
        V::read(&*self.store, array.at(index))
    }

    #[inline(always)]
    pub(crate) fn status(&self, flag: u8) -> bool {
        self.get(self.layout().status, 0) & flag != 0
    }
}

impl<T: TableSource, P: DerefMut<Target: Store>> RawMachine<T, P> {
    /// Resets without running hooks. The overflow counter, the generator, and held and shown values stay.
    ///
    /// On a store of zeros this makes a new instance.
    pub fn reset(&mut self) {
        self.freeze_properties();
        self.clear();
    }

    /// The part of a reset that follows the freezing of properties.
    pub(crate) fn clear(&mut self) {
        self.clear_regions();
        self.clear_cooldowns();
        self.clear_smoothing();
        self.clear_crossfades();
        self.reset_inputs();
        self.set_running(false);
    }

    #[inline(always)]
    pub(crate) fn put<V: Cell>(&mut self, array: Array<V>, index: usize, value: V) {
        value.write(&mut *self.store, array.at(index));
    }

    #[inline(always)]
    pub(crate) fn set_status(&mut self, flag: u8, on: bool) {
        let status = self.layout().status;
        let others = self.get(status, 0) & !flag;
        self.put(status, 0, if on { others | flag } else { others });
    }

    #[inline]
    pub(crate) fn set_running(&mut self, running: bool) {
        self.set_status(RUNNING, running);
    }

    pub(crate) fn count_overflow(&mut self) {
        self.put(self.layout().overflows, 0, self.overflows().saturating_add(1));
    }
}
