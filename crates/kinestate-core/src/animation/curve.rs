//! Sampling one channel of a timeline, by binary search.

use super::{mix, ratio};
use crate::Easing;
use crate::tables::{Animation, Curve, Interpolation, Key, Lists, Value};
use crate::time::Micros;

impl<L: Lists> Animation<L> {
    /// The value of `curve` at `time`.
    pub fn sample(&self, curve: Curve, time: Micros) -> Value {
        match curve {
            Curve::Keys(keys) => {
                let keys = keys.of(&self.keys);
                Value::Number(Segment::of(keys, time).value(keys))
            }
            Curve::Switches(switches) => {
                let switches = switches.of(&self.switches);
                let reached = switches.partition_point(|switch| switch.time <= time);
                switches[reached.saturating_sub(1)].value
            }
        }
    }
}

/// Where a time lies among some keys. It is the same for all keys with their times and interpolations.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    /// The last key that has been reached, or else the first.
    pub key: usize,
    /// The way from there.
    pub way: Way,
}

/// How far a [`Segment`] is from its key towards the next.
#[derive(Clone, Copy, Debug)]
pub enum Way {
    /// The key's own value holds.
    Hold,
    /// This much of a [`mix`] of the two.
    Mix(f32),
    /// This far along the cubic through their tangents.
    Hermite(f32),
}

impl Segment {
    /// Of `keys`, which are at least one, at `time`.
    #[inline(always)]
    pub fn of(keys: &[Key], time: Micros) -> Self {
        if time <= keys[0].time {
            return Self { key: 0, way: Way::Hold };
        }
        let key = keys.partition_point(|key| key.time <= time) - 1;
        let (from, Some(to)) = (&keys[key], keys.get(key + 1)) else {
            return Self { key, way: Way::Hold };
        };
        let progress = ratio(time - from.time, to.time - from.time);
        let way = match from.interpolation {
            Interpolation::Linear => Way::Mix(progress),
            Interpolation::Step => Way::Hold,
            Interpolation::Hermite => Way::Hermite(progress),
            Interpolation::EaseIn => Way::Mix(Easing::InQuad.at(progress)),
            Interpolation::EaseOut => Way::Mix(Easing::OutQuad.at(progress)),
            Interpolation::EaseInOut => Way::Mix(Easing::InOutQuad.at(progress)),
        };
        Self { key, way }
    }

    /// The value of `keys` there.
    pub fn value(self, keys: &[Key]) -> f32 {
        let from = &keys[self.key];
        match self.way {
            Way::Hold => from.value,
            Way::Mix(amount) => mix(from.value, keys[self.key + 1].value, amount),
            Way::Hermite(progress) => hermite(from, &keys[self.key + 1], progress),
        }
    }
}

fn hermite(from: &Key, to: &Key, u: f32) -> f32 {
    let seconds = ratio(to.time - from.time, 1_000_000);
    let rest = 1.0 - u;
    // Each weight is at most 4/27, so their sum is finite and the result cannot be NaN.
    let slopes = u * rest * rest * from.out_tangent - u * u * rest * to.in_tangent;
    let level = mix(from.value, to.value, u * u * (3.0 - 2.0 * u));
    (level + slopes * seconds).clamp(f32::MIN, f32::MAX)
}
