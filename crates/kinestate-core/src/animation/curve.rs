//! Sampling one channel of a timeline, by binary search.

use super::{mix, ratio};
use crate::Easing;
use crate::tables::{Animation, Curve, Interpolation, Key, Lists, Value};
use crate::time::Micros;

impl<L: Lists> Animation<L> {
    /// The value of `curve` at `time`.
    pub fn sample(&self, curve: Curve, time: Micros) -> Value {
        match curve {
            Curve::Keys(keys) => Value::Number(sample_keys(keys.of(&self.keys), time)),
            Curve::Switches(switches) => {
                let switches = switches.of(&self.switches);
                let reached = switches.partition_point(|switch| switch.time <= time);
                switches[reached.saturating_sub(1)].value
            }
        }
    }
}

fn sample_keys(keys: &[Key], time: Micros) -> f32 {
    if time <= keys[0].time {
        return keys[0].value;
    }
    let reached = keys.partition_point(|key| key.time <= time);
    let from = &keys[reached - 1];
    let Some(to) = keys.get(reached) else { return from.value };
    let progress = ratio(time - from.time, to.time - from.time);
    let easing = match from.interpolation {
        Interpolation::Step => return from.value,
        Interpolation::Hermite => return hermite(from, to, progress),
        Interpolation::Linear => Easing::Linear,
        Interpolation::EaseIn => Easing::InQuad,
        Interpolation::EaseOut => Easing::OutQuad,
        Interpolation::EaseInOut => Easing::InOutQuad,
    };
    mix(from.value, to.value, easing.at(progress))
}

fn hermite(from: &Key, to: &Key, u: f32) -> f32 {
    let seconds = ratio(to.time - from.time, 1_000_000);
    let rest = 1.0 - u;
    // Each weight is at most 4/27, so their sum is finite and the result cannot be NaN.
    let slopes = u * rest * rest * from.out_tangent - u * u * rest * to.in_tangent;
    let level = mix(from.value, to.value, u * u * (3.0 - 2.0 * u));
    (level + slopes * seconds).clamp(f32::MIN, f32::MAX)
}
