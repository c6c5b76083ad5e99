//! The character that every subject implements, as numbers.
//!
//! One layer shows a pose of three properties, by `speed`. The other attacks on a trigger, and
//! shows a fourth. Times are microseconds.

/// The names of the properties, in the order of their indices.
pub(super) const PROPERTIES: [&str; 4] = ["Body.bob", "Body.lean", "Body.stride", "Weapon.glow"];
pub(super) const GLOW: usize = 3;

/// The indices of the weapon's states, which follow those of the three gaits.
pub(super) const NO_ACTION: usize = 3;
pub(super) const ATTACKING: usize = 4;

pub(super) type Pose = [f32; 3];

/// A frame at 60 Hz, rounded up as Kinestate rounds it.
pub(super) const DT: u32 = 16_667;
pub(super) const FADE: u32 = 200_000;
pub(super) const ATTACK: u32 = 400_000;

pub(super) const WALK_SPEED: f32 = 0.5;
pub(super) const RUN_SPEED: f32 = 3.0;
pub(super) const TOP_SPEED: f32 = 5.0;

pub(super) const IDLE: Pose = [0.02, 0.0, 0.1];
pub(super) const WALK: Pose = [0.1, 0.15, 0.7];
pub(super) const RUN: Pose = [0.25, 0.4, 1.3];

pub(super) const RESTING_GLOW: f32 = 0.0;
pub(super) const ATTACK_GLOW: f32 = 1.0;

/// A looping timeline with linear keys, which has full weight at `threshold`.
pub(super) struct Clip {
    pub(super) name: &'static str,
    pub(super) threshold: f32,
    pub(super) times: [u32; 5],
    pub(super) poses: [Pose; 5],
}

impl Clip {
    pub(super) fn duration(&self) -> u32 {
        self.times[4]
    }

    /// The time of its footstep marker.
    pub(super) fn footstep(&self) -> u32 {
        self.times[1]
    }
}

/// The blend that is the first layer of `crowd-clips`.
pub(super) static CLIPS: [Clip; 3] = [
    Clip {
        name: "idle",
        threshold: 0.0,
        times: [0, 600_000, 1_000_000, 1_500_000, 2_000_000],
        poses: [IDLE, [0.04, 0.01, 0.12], [0.05, 0.03, 0.09], [0.03, 0.02, 0.08], IDLE],
    },
    Clip {
        name: "walk",
        threshold: TOP_SPEED / 2.0,
        times: [0, 200_000, 500_000, 700_000, 1_000_000],
        poses: [WALK, [0.16, 0.12, 0.05], [0.09, 0.17, -0.7], [0.15, 0.13, -0.05], WALK],
    },
    Clip {
        name: "run",
        threshold: TOP_SPEED,
        times: [0, 100_000, 300_000, 400_000, 600_000],
        poses: [RUN, [0.45, 0.33, 0.2], [0.24, 0.42, -1.3], [0.44, 0.35, -0.2], RUN],
    },
];
