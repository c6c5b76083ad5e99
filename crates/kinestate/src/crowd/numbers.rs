//! Comparing whole columns of numbers, several lanes at a time.

use wide::{f32x8, u32x8};

use super::bits::WIDTH;
use crate::chart::wakers::Thresholds;

/// A mask of the lanes in which [`Thresholds::are_crossed`] is true.
#[inline(always)]
pub(super) fn crossings(thresholds: &Thresholds, old: [f32; WIDTH], new: [f32; WIDTH]) -> u32 {
    let Some(thresholds) = &thresholds.0 else {
        let [old, new] = [old, new].map(|group| u32x8::from_array(group.map(f32::to_bits)));
        return (!old.simd_eq(new)).to_bitmask();
    };
    let [old, new] = [old, new].map(f32x8::from_array);
    let crossed = |any, &threshold| {
        let threshold = f32x8::splat(threshold);
        any | (threshold.simd_le(old) ^ threshold.simd_le(new))
    };
    thresholds.iter().fold(f32x8::ZERO, crossed).to_bitmask()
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
