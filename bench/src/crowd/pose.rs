//! Hand-written fades and blends, for the subjects that have none of their own.
//!
//! The arithmetic is in the order that Kinestate's rules give, so the bits are the same.

use std::hint::select_unpredictable;

use super::character::{CLIPS, Clip, FADE, IDLE, Pose};
use super::subject::Checksum;

#[inline]
fn mix(from: &Pose, to: &Pose, amount: f32) -> Pose {
    std::array::from_fn(|property| from[property] + (to[property] - from[property]) * amount)
}

pub(super) struct Fade {
    from: Pose,
    pub(super) shown: Pose,
    elapsed: u32,
}

impl Fade {
    pub(super) const AT_REST: Self = Self { from: IDLE, shown: IDLE, elapsed: FADE };

    /// Starts from the pose shown, so that an interrupted fade does not jump.
    #[inline]
    pub(super) fn restart_if(&mut self, has_new_goal: bool) {
        // In `crowd-chaos` a branch here would be unpredictable.
        self.from = *select_unpredictable(has_new_goal, &self.shown, &self.from);
        self.elapsed = select_unpredictable(has_new_goal, 0, self.elapsed);
    }

    #[inline]
    pub(super) fn is_under_way(&self) -> bool {
        self.elapsed < FADE
    }

    #[inline(always)]
    pub(super) fn advance(&mut self, goal: &Pose, slot: usize, dt: u32, changes: &mut Checksum) {
        self.elapsed += dt;
        let amount = self.elapsed as f32 / FADE as f32;
        let pose = if self.is_under_way() { mix(&self.from, goal, amount) } else { *goal };
        changes.show(slot, &mut self.shown, pose);
    }
}

/// One lap of a blend's phase.
const LAP: u64 = 1_000_000_000;

/// The two clips around a speed, sharing one phase. It caches what depends only on the speed.
pub(super) struct Blend {
    shown: Pose,
    phase: u32,
    /// How long a lap takes.
    cycle: u32,
    /// The phase of the heavier clip's footstep.
    footstep: u32,
    weight: f32,
    lower: u8,
    upper: u8,
}

impl Blend {
    pub(super) fn new() -> Self {
        let mut blend =
            Self { shown: IDLE, phase: 0, cycle: 0, footstep: 0, weight: 0.0, lower: 0, upper: 0 };
        blend.set_speed(0.0);
        blend
    }

    #[inline]
    pub(super) fn set_speed(&mut self, speed: f32) {
        let reached = CLIPS.iter().filter(|clip| clip.threshold <= speed).count();
        let (lower, upper) = (reached.saturating_sub(1), reached.min(CLIPS.len() - 1));
        (self.lower, self.upper) = (lower as u8, upper as u8);
        let (lower, upper) = (&CLIPS[lower], &CLIPS[upper]);
        let span = upper.threshold - lower.threshold;
        self.weight = if span > 0.0 { (speed - lower.threshold) / span } else { 0.0 };
        let (first, second) = (f64::from(lower.duration()), f64::from(upper.duration()));
        self.cycle = (first + (second - first) * f64::from(self.weight) + 0.5) as u32;
        let heavier = if self.weight > 1.0 - self.weight { upper } else { lower };
        self.footstep =
            (u64::from(heavier.footstep()) * LAP).div_ceil(heavier.duration().into()) as u32;
    }

    #[inline(always)]
    pub(super) fn advance(&mut self, slot: usize, dt: u32, changes: &mut Checksum) {
        let step = (u64::from(dt) * LAP).div_ceil(self.cycle.into());
        let phase = (u64::from(self.phase) + step) % LAP;
        // Counted from the footstep, the phase wraps as it passes it.
        let since_footstep = |phase: u32| phase.wrapping_sub(self.footstep);
        if since_footstep(phase as u32) < since_footstep(self.phase) {
            changes.add_footstep(slot);
        }
        self.phase = phase as u32;
        let lower = sample(&CLIPS[usize::from(self.lower)], phase);
        let upper = sample(&CLIPS[usize::from(self.upper)], phase);
        changes.show(slot, &mut self.shown, mix(&lower, &upper, self.weight));
    }
}

/// The properties of a clip share their key times, so one search serves all three.
#[inline(always)]
fn sample(clip: &Clip, phase: u64) -> Pose {
    let time = (u64::from(clip.duration()) * phase / LAP) as u32;
    let key = clip.times[1..4].iter().map(|&start| usize::from(start <= time)).sum::<usize>();
    let (start, end) = (clip.times[key], clip.times[key + 1]);
    mix(&clip.poses[key], &clip.poses[key + 1], (time - start) as f32 / (end - start) as f32)
}
