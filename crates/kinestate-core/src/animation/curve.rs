//! Sampling one channel of a timeline, by binary search.

use super::{mix, ratio};
use crate::Easing;
use crate::tables::{Animation, Curve, Interpolation, Key, Lists, Value};
use crate::time::Micros;

impl<L: Lists> Animation<L> {
    /// The value of `curve` at `time`.
    pub fn sample(&self, curve: Curve, time: Micros) -> Value {
        match curve {
            Curve::Keys(keys) => Value::Number(Segment::of(keys.of(&self.keys), time).value()),
            Curve::Switches(switches) => {
                let switches = switches.of(&self.switches);
                let reached = switches.partition_point(|switch| switch.time <= time);
                switches[reached.saturating_sub(1)].value
            }
        }
    }
}

/// What is left to work out of a sample, once its keys have been found.
#[derive(Clone, Copy, Debug)]
pub enum Segment {
    /// Nothing: this is the value.
    Exact(f32),
    /// A [`mix`] of two values.
    Mix(f32, f32, f32),
}

impl Segment {
    /// Of `keys`, which are at least one, at `time`.
    #[inline]
    pub fn of(keys: &[Key], time: Micros) -> Self {
        if time <= keys[0].time {
            return Self::Exact(keys[0].value);
        }
        let reached = keys.partition_point(|key| key.time <= time);
        let from = &keys[reached - 1];
        let Some(to) = keys.get(reached) else { return Self::Exact(from.value) };
        let progress = ratio(time - from.time, to.time - from.time);
        let amount = match from.interpolation {
            Interpolation::Step => return Self::Exact(from.value),
            Interpolation::Hermite => return Self::Exact(hermite(from, to, progress)),
            Interpolation::Linear => Easing::Linear.at(progress),
            Interpolation::EaseIn => Easing::InQuad.at(progress),
            Interpolation::EaseOut => Easing::OutQuad.at(progress),
            Interpolation::EaseInOut => Easing::InOutQuad.at(progress),
        };
        Self::Mix(from.value, to.value, amount)
    }

    #[inline]
    fn value(self) -> f32 {
        match self {
            Self::Exact(value) => value,
            Self::Mix(from, to, amount) => mix(from, to, amount),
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
