//! Properties: their goals, their fades, and the timelines that move them.
//!
//! A shown value is a pure function of the store, worked out when it is read. So logic runs the same
//! whether or not anybody reads one.

mod cells;
pub(crate) mod curve;
pub(crate) mod easing;
mod fade;
pub(crate) mod goal;
pub(crate) mod playback;

/// `from + (to − from) × amount`, kept finite where the difference or the result overflows.
#[inline]
pub fn mix(from: f32, to: f32, amount: f32) -> f32 {
    let mixed = from + (to - from) * amount;
    if mixed.is_finite() {
        return mixed;
    }
    (from * (1.0 - amount) + to * amount).clamp(f32::MIN, f32::MAX)
}

/// `part / whole` for two times.
#[inline]
fn ratio(part: u64, whole: u64) -> f32 {
    part as f32 / whole as f32
}

#[cfg(test)]
mod tests {
    use super::mix;

    #[test]
    fn mixing_the_largest_numbers_stays_finite() {
        assert_eq!(mix(f32::MIN, f32::MAX, 0.5), 0.0);
        assert_eq!(mix(f32::MIN, f32::MAX, 0.0), f32::MIN);
        assert_eq!(mix(f32::MIN, f32::MAX, 1.3), f32::MAX);
        assert_eq!(mix(f32::MIN, f32::MAX, -0.3), f32::MIN);
    }
}
