//! The curves of a fade. They use `libm`, so every platform gives the same bits.

use core::f32::consts::TAU;

use libm::{exp2f, sinf};

/// The curve that a fade follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Easing {
    /// Constant speed.
    #[default]
    Linear,
    /// Starts slowly.
    InQuad,
    /// Ends slowly.
    OutQuad,
    /// Starts and ends slowly.
    InOutQuad,
    /// Starts very slowly.
    InCubic,
    /// Ends very slowly.
    OutCubic,
    /// Starts and ends very slowly.
    InOutCubic,
    /// Pulls back before it starts.
    InBack,
    /// Overshoots before it ends.
    OutBack,
    /// Pulls back at the start, and overshoots at the end.
    InOutBack,
    /// Oscillates ever wider around the start value.
    InElastic,
    /// Oscillates around the goal before it settles.
    OutElastic,
    /// Oscillates at both ends.
    InOutElastic,
    /// Bounces off the goal like a dropped ball.
    OutBounce,
}

impl Easing {
    /// The eased progress at `t` in 0..1. Back and elastic curves go outside that range.
    #[inline]
    pub fn at(self, t: f32) -> f32 {
        if t <= 0.0 {
            return 0.0;
        }
        if t >= 1.0 {
            return 1.0;
        }
        const BACK: f32 = 1.70158;
        const WIDE_BACK: f32 = 1.525 * BACK;
        let first_half = t < 0.5;
        let back = |t: f32, pull: f32| t * t * ((pull + 1.0) * t - pull);
        let cube = |t: f32| t * t * t;
        let swing = |t: f32| sinf((20.0 * t - 11.125) * (TAU / 4.5)) / 2.0;
        match self {
            Self::Linear => t,
            Self::InQuad => t * t,
            Self::OutQuad => t * (2.0 - t),
            Self::InOutQuad if first_half => 2.0 * t * t,
            Self::InOutQuad => (4.0 - 2.0 * t) * t - 1.0,
            Self::InCubic => cube(t),
            Self::OutCubic => 1.0 + cube(t - 1.0),
            Self::InOutCubic if first_half => 4.0 * cube(t),
            Self::InOutCubic => 1.0 + 4.0 * cube(t - 1.0),
            Self::InBack => back(t, BACK),
            Self::OutBack => 1.0 - back(1.0 - t, BACK),
            Self::InOutBack if first_half => back(2.0 * t, WIDE_BACK) / 2.0,
            Self::InOutBack => 1.0 - back(2.0 - 2.0 * t, WIDE_BACK) / 2.0,
            Self::InElastic => -exp2f(10.0 * t - 10.0) * sinf((10.0 * t - 10.75) * (TAU / 3.0)),
            Self::OutElastic => 1.0 + exp2f(-10.0 * t) * sinf((10.0 * t - 0.75) * (TAU / 3.0)),
            Self::InOutElastic if first_half => -exp2f(20.0 * t - 10.0) * swing(t),
            Self::InOutElastic => 1.0 + exp2f(10.0 - 20.0 * t) * swing(t),
            Self::OutBounce => bounce(t),
        }
    }
}

fn bounce(t: f32) -> f32 {
    let (centre, floor) = match t {
        _ if t < 1.0 / 2.75 => (0.0, 0.0),
        _ if t < 2.0 / 2.75 => (1.5, 0.75),
        _ if t < 2.5 / 2.75 => (2.25, 0.9375),
        _ => (2.625, 0.984375),
    };
    let offset = t - centre / 2.75;
    7.5625 * offset * offset + floor
}
