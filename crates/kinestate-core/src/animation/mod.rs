//! Properties: their goals, their fades, and the timelines that move them.
//!
//! A shown value is a pure function of the store, worked out when it is read. So logic runs the same
//! whether or not anybody reads one.

pub(crate) mod clips;
mod crossfade;
pub(crate) mod cues;
pub(crate) mod curve;
pub(crate) mod exit_time;
mod expression;
mod fade;
pub(crate) mod goal;
pub(crate) mod lap;
pub(crate) mod mixing;
pub(crate) mod playback;
mod rest;
mod tree;
pub(crate) mod weights;

/// Weights that differ by no more than this count as equal, wherever rounding could decide a tie.
const TIE: f32 = 0.0001;

/// `from + (to − from) × amount`, kept finite where the difference or the result overflows.
#[inline]
pub(crate) fn mix(from: f32, to: f32, amount: f32) -> f32 {
    mix_each([from], [to], amount)[0]
}

/// [`mix`] for `N` numbers at once. It has one branch, so the optimiser can use SIMD.
#[inline(always)]
fn mix_each<const N: usize>(from: [f32; N], to: [f32; N], amount: f32) -> [f32; N] {
    let (mut mixed, mut all_finite) = (from, true);
    for at in 0..N {
        mixed[at] = from[at] + (to[at] - from[at]) * amount;
        all_finite &= mixed[at].is_finite();
    }
    if !all_finite {
        core::hint::cold_path();
        for at in 0..N {
            let apart = (from[at] * (1.0 - amount) + to[at] * amount).clamp(f32::MIN, f32::MAX);
            mixed[at] = if mixed[at].is_finite() { mixed[at] } else { apart };
        }
    }
    mixed
}

/// `part / whole` for two times.
#[inline]
pub(crate) fn ratio(part: u64, whole: u64) -> f32 {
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
