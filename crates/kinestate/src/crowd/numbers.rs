//! One number input of a shard's instances, and the band within which each can sleep through a change.

use wide::{f32x8, u32x8};

use super::bits::{Lanes, WIDTH};

/// The least and the greatest value of a band.
pub(super) type Band = [f32; 2];

pub(super) const EVERYTHING: Band = [f32::NEG_INFINITY, f32::INFINITY];
pub(super) const NOTHING: Band = [f32::INFINITY, f32::NEG_INFINITY];

reused! {
    #[derive(Default)]
    pub(super) struct Numbers {
        pub(super) values: Vec<f32>,
        low: Vec<f32>,
        high: Vec<f32>,
    }
}

impl Numbers {
    pub(super) fn push(&mut self) {
        self.values.push(0.0);
        self.low.push(EVERYTHING[0]);
        self.high.push(EVERYTHING[1]);
    }

    #[inline]
    pub(super) fn set_band(&mut self, lane: usize, [low, high]: Band) {
        (self.low[lane], self.high[lane]) = (low, high);
    }

    /// Sets one lane. Returns true if that wakes the instance.
    #[inline]
    pub(super) fn set(&mut self, lane: usize, value: f32) -> bool {
        let before = std::mem::replace(&mut self.values[lane], value);
        (value.to_bits() != before.to_bits())
            & ((value < self.low[lane]) | (value > self.high[lane]))
    }

    /// Sets every lane, and adds those that it wakes to `awake`.
    pub(super) fn set_all(&mut self, column: &[f32], awake: &mut Lanes) {
        let (groups, rest) = column.as_chunks::<WIDTH>();
        let bands = self.low.as_chunks().0.iter().zip(self.high.as_chunks().0);
        for (index, ((&new, old), (&low, &high))) in
            groups.iter().zip(self.values.as_chunks_mut().0).zip(bands).enumerate()
        {
            let [new_bits, old_bits] = [new, std::mem::replace(old, new)]
                .map(|group| u32x8::from_array(group.map(f32::to_bits)));
            let outside = f32x8::from_array(new).simd_lt(f32x8::from_array(low))
                | f32x8::from_array(new).simd_gt(f32x8::from_array(high));
            awake.insert_mask(
                index * WIDTH,
                outside.to_bitmask() & !new_bits.simd_eq(old_bits).to_bitmask(),
            );
        }
        for (lane, &value) in (groups.len() * WIDTH..).zip(rest) {
            awake.insert_if(lane, self.set(lane, value));
        }
    }
}

/// Whether no number of `column` is NaN or an infinity.
pub(super) fn all_finite(column: &[f32]) -> bool {
    let (groups, rest) = column.as_chunks::<WIDTH>();
    // A finite number times zero is ±0, and any other gives NaN, whose bits survive the ORs.
    let sum = groups
        .iter()
        .fold(f32x8::ZERO, |sum, &group| sum | (f32x8::from_array(group) * f32x8::ZERO));
    sum.is_finite().all() && rest.iter().all(|value| value.is_finite())
}
