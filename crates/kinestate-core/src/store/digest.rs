//! A hash that is the same on every platform and in every release.

/// 64-bit FNV-1a. It detects accidental changes, and is no defence against tampering.
#[derive(Clone, Copy, Debug)]
pub struct Digest(pub u64);

impl Digest {
    /// The hash of no data.
    pub const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);

    /// Hashes a number of any width.
    pub fn number(&mut self, number: impl Into<u64>) {
        self.bytes(&number.into().to_le_bytes());
    }

    /// Hashes a string, with its length so that two cannot run together.
    pub fn text(&mut self, text: &str) {
        self.number(text.len() as u64);
        self.bytes(text.as_bytes());
    }

    /// Hashes a list, or an `Option`, with its length.
    pub fn each<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut add: impl FnMut(&mut Self, T),
    ) {
        let count = items.into_iter().map(|item| add(self, item)).count();
        self.number(count as u64);
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.0 = bytes
            .iter()
            .fold(self.0, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3));
    }
}
