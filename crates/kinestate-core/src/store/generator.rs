//! Each instance's random number generator, which is SplitMix64.

use core::ops::{Deref, DerefMut};

use super::machine::RawMachine;
use crate::Store;
use crate::tables::{Features, TableSource};

/// What each output adds to the state: 2⁶⁴ over the golden ratio.
const STEP: u64 = 0x9e37_79b9_7f4a_7c15;

/// The output of the generator whose state is `state`.
#[inline]
const fn output(state: u64) -> u64 {
    let bits = state.wrapping_add(STEP);
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// The next draw of the generator whose state is `state`: at least 0, and below 1.
#[inline]
pub const fn next_draw(state: u64) -> f32 {
    (output(state) >> 40) as u32 as f32 / (1 << 24) as f32
}

/// A seed for the instance that `key` identifies. Nearby keys give unrelated sequences.
pub const fn derive_seed(base: u64, key: u64) -> u64 {
    output(output(base) ^ key)
}

impl<T: TableSource, P: Deref<Target: Store>> RawMachine<T, P> {
    /// The state of the generator. `None` if the chart never draws, and so has none.
    #[inline]
    pub fn generator(&self) -> Option<u64> {
        self.uses(Features::RANDOM).then(|| self.get(self.layout().generator, 0))
    }
}

impl<T: TableSource, P: DerefMut<Target: Store>> RawMachine<T, P> {
    /// Sets the state of the generator, if the chart has one.
    #[inline]
    pub fn seed(&mut self, seed: u64) {
        if self.uses(Features::RANDOM) {
            self.put(self.layout().generator, 0, seed);
        }
    }

    /// Makes a draw.
    #[inline]
    pub(crate) fn draw(&mut self) -> f32 {
        let state = self.generator().unwrap_or(0);
        self.seed(state.wrapping_add(STEP));
        next_draw(state)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_outputs_are_those_of_splitmix64() {
        assert_eq!([output(0), output(STEP)], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
        assert_eq!(next_draw(0), 0xe2_20a8 as f32 / 16_777_216.0);
    }
}
