//! Eight numbers at a time, with the bits that the core gives for each.

use wide::f32x8;

pub(super) const WIDTH: usize = 8;

/// [`kinestate_core::mix`] in each lane.
#[inline]
pub(super) fn mix(from: [f32; WIDTH], to: [f32; WIDTH], amount: [f32; WIDTH]) -> [f32; WIDTH] {
    let mixed = f32x8::from_array(from)
        + (f32x8::from_array(to) - f32x8::from_array(from)) * f32x8::from_array(amount);
    if mixed.is_finite().all() { mixed.to_array() } else { mix_each(from, to, amount) }
}

#[cold]
fn mix_each(from: [f32; WIDTH], to: [f32; WIDTH], amount: [f32; WIDTH]) -> [f32; WIDTH] {
    std::array::from_fn(|lane| kinestate_core::mix(from[lane], to[lane], amount[lane]))
}
