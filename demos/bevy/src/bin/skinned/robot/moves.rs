//! The robot's animations, each a function from its progress to a pose.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;

use super::BONES;

const SPINE: usize = 1;
const HEAD: usize = 2;
/// The upper bone of the left limb and of the right. The lower bone follows each.
const ARMS: [usize; 2] = [3, 5];
const LEGS: [usize; 2] = [7, 9];

#[derive(Default)]
pub struct Pose {
    /// How far the hips are raised.
    pub lift: f32,
    /// The rotation of each bone, as an axis scaled by its angle.
    pub turns: [Vec3; BONES.len()],
}

/// A name, a duration in seconds, and the pose at each progress.
pub type Move = (&'static str, f32, fn(f32) -> Pose);

pub const ALL: [Move; 9] = [
    ("Idle", 2.0, idle),
    ("Walk", 1.0, |progress| gait(progress, Vec2::Y * 0.5)),
    ("Run", 0.6, |progress| gait(progress, Vec2::Y)),
    ("Back", 1.1, |progress| gait(progress, Vec2::Y * -0.4)),
    ("Left", 0.9, |progress| gait(progress, Vec2::X * -0.3)),
    ("Right", 0.9, |progress| gait(progress, Vec2::X * 0.3)),
    ("Jump", 0.9, jump),
    ("Attack", 0.7, attack),
    ("Hit", 0.45, hit),
];

impl Pose {
    /// Swings the limb whose upper bone is `upper` forwards, and bends it.
    fn limb(&mut self, upper: usize, swing: f32, bend: f32) {
        (self.turns[upper].x, self.turns[upper + 1].x) = (-swing, bend);
    }
}

fn idle(progress: f32) -> Pose {
    let (mut pose, breath) = (Pose::default(), (progress * TAU).sin());
    (pose.turns[SPINE].x, pose.turns[HEAD].y) = (0.03 * breath, 0.2 * breath);
    ARMS.into_iter().for_each(|arm| pose.limb(arm, 0.05 * breath, -0.25));
    pose
}

/// Every gait starts on the same foot, so that any two can share a phase.
fn gait(progress: f32, stride: Vec2) -> Pose {
    let mut pose =
        Pose { lift: -0.12 * stride.length() * (progress * TAU).sin().powi(2), ..default() };
    pose.turns[SPINE] = vec3(0.3 * stride.y * stride.y.abs(), 0.0, 0.4 * stride.x);
    for (side, sign) in [1.0, -1.0].into_iter().enumerate() {
        let (swing, rising) = ((progress * TAU).sin() * sign, (progress * TAU).cos() * sign);
        pose.limb(LEGS[side], swing * stride.y, 1.6 * stride.length() * rising.max(0.0));
        pose.turns[LEGS[side]].z = -swing * stride.x + sign * stride.x.abs() * 0.6;
        pose.limb(ARMS[side], -swing * stride.y, -0.25 - stride.y * stride.y);
    }
    pose
}

fn jump(progress: f32) -> Pose {
    let arc = (progress * PI).sin();
    let mut pose = Pose { lift: 0.55 * arc, ..default() };
    for (side, sign) in [1.0, -1.0].into_iter().enumerate() {
        pose.limb(LEGS[side], (0.9 + 0.3 * sign) * arc, 1.6 * arc);
        pose.turns[ARMS[side]].z = 1.9 * sign * arc;
    }
    pose
}

fn attack(progress: f32) -> Pose {
    let ramp =
        |from, to| EaseFunction::SmoothStep.sample_clamped(f32::inverse_lerp(from, to, progress));
    let (mut pose, raised, struck) = (Pose::default(), ramp(0.0, 0.35), ramp(0.4, 0.6));
    pose.limb(ARMS[1], 2.7 * raised - 2.2 * struck, -0.6 * raised + 0.6 * struck);
    pose.limb(ARMS[0], 0.5 * raised - struck, -0.8);
    pose.turns[SPINE] = vec3(0.35 * struck - 0.15 * raised, 0.9 * struck - 0.5 * raised, 0.0);
    pose
}

fn hit(progress: f32) -> Pose {
    let (mut pose, recoil) = (Pose::default(), (progress.sqrt() * PI).sin());
    (pose.turns[SPINE].x, pose.turns[HEAD].x) = (-0.5 * recoil, -0.4 * recoil);
    pose
}
