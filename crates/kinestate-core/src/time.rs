//! Time is whole microseconds in 64 bits, and saturates.

use core::time::Duration;

/// A time or a delta, in microseconds.
pub type Micros = u64;

/// A frame's delta. It rounds up, so that three steps of 1/30 s reach 0.1 s.
#[inline]
pub const fn delta(dt: Duration) -> Micros {
    let fraction = dt.subsec_nanos().div_ceil(1_000) as u64;
    dt.as_secs().saturating_mul(1_000_000).saturating_add(fraction)
}

/// A time in seconds, as an expression reads it.
#[inline]
pub fn seconds(time: Micros) -> f32 {
    (time as f64 / 1e6) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_delta_rounds_up_and_saturates() {
        assert_eq!(delta(Duration::from_nanos(33_333_333)), 33_334);
        assert_eq!(delta(Duration::from_millis(16)), 16_000);
        assert_eq!(delta(Duration::MAX), Micros::MAX);
    }
}
