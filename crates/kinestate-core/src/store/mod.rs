//! One instance: its bytes, and reading and writing them through its chart.

mod checksum;
mod cooldowns;
pub(crate) mod crossfades;
pub(crate) mod digest;
pub(crate) mod flag;
pub(crate) mod generator;
pub(crate) mod inputs;
mod invariants;
pub(crate) mod layout;
pub(crate) mod machine;
pub(crate) mod parts;
pub(crate) mod properties;
mod rebuild;
pub(crate) mod regions;
pub(crate) mod smoothing;

/// The bytes of one instance, as cells that a [`Layout`](crate::Layout) places.
pub trait Store {
    /// The cell of `N` bytes at offset `at`.
    fn read<const N: usize>(&self, at: usize) -> [u8; N];

    /// Replaces the cell of `N` bytes at offset `at`.
    fn write<const N: usize>(&mut self, at: usize, cell: [u8; N]);
}

/// A store that is one contiguous slice of bytes.
pub trait Bytes: Store {
    /// The whole store.
    fn bytes(&mut self) -> &mut [u8];
}

impl Bytes for [u8] {
    #[inline(always)]
    fn bytes(&mut self) -> &mut [u8] {
        self
    }
}

impl<const SIZE: usize> Bytes for Block<SIZE> {
    #[inline(always)]
    fn bytes(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

impl Store for [u8] {
    #[inline(always)]
    fn read<const N: usize>(&self, at: usize) -> [u8; N] {
        let mut cell = [0; N];
        cell.copy_from_slice(&self[at..at + N]);
        cell
    }

    #[inline(always)]
    fn write<const N: usize>(&mut self, at: usize, cell: [u8; N]) {
        self[at..at + N].copy_from_slice(&cell);
    }
}

/// The `Copy` store of a constant chart, aligned so that a microcontroller loads whole words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(4))]
pub struct Block<const SIZE: usize>(pub [u8; SIZE]);

impl<const SIZE: usize> Store for Block<SIZE> {
    #[inline(always)]
    fn read<const N: usize>(&self, at: usize) -> [u8; N] {
        self.0.as_slice().read(at)
    }

    #[inline(always)]
    fn write<const N: usize>(&mut self, at: usize, cell: [u8; N]) {
        self.0.as_mut_slice().write(at, cell);
    }
}
