//! Comparing numbers with their thresholds, several at a time.

use prefetch_index::prefetch_index;
use wide::{f32x4, f32x8, u32x8};

use super::bits::WIDTH;
use crate::chart::wakers::Thresholds;

/// [`Thresholds`] that are few enough to compare with all at once.
#[derive(Clone, Copy)]
pub(super) struct FewThresholds(f32x4);

impl FewThresholds {
    pub(super) fn of(thresholds: &Thresholds) -> Option<Self> {
        let (given, mut all) = (thresholds.0.as_ref()?, [f32::INFINITY; 4]);
        all.get_mut(..given.len())?.copy_from_slice(given);
        Some(Self(f32x4::from_array(all)))
    }

    /// As [`Thresholds::are_crossed`].
    #[inline(always)]
    pub(super) fn are_crossed(self, old: f32, new: f32) -> bool {
        (self.0.simd_le(f32x4::splat(old)) ^ self.0.simd_le(f32x4::splat(new))).any()
    }
}

/// How many lanes [`replace_all`] reports at once.
pub(super) const RUN: usize = u32::BITS as usize;

/// How many numbers ahead [`replace_all`] fetches.
const AHEAD: usize = 512;

/// Writes `new` over `old`. For each run of lanes it visits the first, and a mask of those in which
/// [`Thresholds::are_crossed`] is true.
#[inline(always)]
pub(super) fn replace_all(
    thresholds: &Thresholds,
    columns: (&mut [f32], &[[f32; RUN]]),
    visit: impl FnMut(usize, u32),
) {
    // With a list of known length, the thresholds stay in registers.
    match thresholds.0.as_deref() {
        Some(&[only]) => replace_by(columns, |old, new| crossings(&[only], old, new), visit),
        Some(&[low, high]) => {
            replace_by(columns, |old, new| crossings(&[low, high], old, new), visit)
        }
        Some(all) => replace_by(columns, |old, new| crossings(all, old, new), visit),
        None => replace_by(columns, differences, visit),
    }
}

#[inline(always)]
fn replace_by(
    (old, new): (&mut [f32], &[[f32; RUN]]),
    compare: impl Fn([f32; WIDTH], [f32; WIDTH]) -> u32,
    mut visit: impl FnMut(usize, u32),
) {
    for (run, (old, new)) in old.as_chunks_mut::<RUN>().0.iter_mut().zip(new).enumerate() {
        // The processor's own prefetching stops at each page. A prefetch may reach past the end of its slice.
        for line in [AHEAD, AHEAD + RUN / 2] {
            prefetch_index(old.as_slice(), line);
            prefetch_index(new.as_slice(), line);
        }
        let groups = old.as_chunks_mut().0.iter_mut().zip(new.as_chunks().0);
        let masks = groups.map(|(old, &new)| compare(std::mem::replace(old, new), new));
        visit(run * RUN, masks.enumerate().fold(0, |all, (group, it)| all | it << (group * WIDTH)));
    }
}

#[inline(always)]
fn crossings(thresholds: &[f32], old: [f32; WIDTH], new: [f32; WIDTH]) -> u32 {
    let [old, new] = [old, new].map(f32x8::from_array);
    let crossed = |any, &threshold| {
        let threshold = f32x8::splat(threshold);
        any | (threshold.simd_le(old) ^ threshold.simd_le(new))
    };
    thresholds.iter().fold(f32x8::ZERO, crossed).to_bitmask()
}

#[inline(always)]
fn differences(old: [f32; WIDTH], new: [f32; WIDTH]) -> u32 {
    let [old, new] = [old, new].map(|group| u32x8::from_array(group.map(f32::to_bits)));
    (!old.simd_eq(new)).to_bitmask()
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
