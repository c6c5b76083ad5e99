//! Unity's curves of numbers, which are Hermite splines as a timeline's are.

use kinestate_compiler::Json;

use super::asset::UnityField;
use crate::json::{object, optional, unless};
use crate::timelines::seconds;

/// The most that an angle turns between two keys of the quaternion that is made from it.
const DEGREES_PER_KEY: f32 = 10.0;
/// The most keys that one stretch between Euler keys becomes.
const KEYS_PER_STRETCH: f32 = 72.0;

#[derive(Clone, Copy)]
struct CurveKey {
    time: f64,
    value: f32,
    /// Coming in, and going out. An infinite one makes a step.
    slopes: [f32; 2],
}

/// Its keys, in order of time.
pub(super) struct UnityCurve(Vec<CurveKey>);

impl UnityCurve {
    /// Reads a curve, or one `part` of a curve of vectors. Its times count from `start`.
    pub(super) fn read(curve: &UnityField, part: Option<&str>, start: f64) -> Self {
        let key = |key: UnityField| {
            let field = |name| part.map_or_else(|| key.get(name), |part| key.get(name).get(part));
            let time = f64::from(key.get("time").number()) - start;
            CurveKey {
                time,
                value: field("value").number(),
                slopes: ["inSlope", "outSlope"].map(|it| field(it).slope()),
            }
        };
        let mut keys: Vec<_> =
            curve.get("curve").get("m_Curve").items().into_iter().map(key).collect();
        keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        Self(keys)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn is_constant(&self) -> bool {
        let is_flat = |slope: &f32| *slope == 0.0 || !slope.is_finite();
        self.0.iter().all(|key| key.value == self.0[0].value && key.slopes.iter().all(is_flat))
    }

    pub(super) fn is_zero(&self) -> bool {
        self.is_constant() && self.0.first().is_none_or(|key| key.value == 0.0)
    }

    pub(super) fn scaled(mut self, factor: f32) -> Self {
        for key in &mut self.0 {
            (key.value, key.slopes) = (key.value * factor, key.slopes.map(|slope| slope * factor));
        }
        self
    }

    fn at(&self, time: f64) -> f32 {
        let next = self.0.partition_point(|key| key.time <= time);
        match (self.0.get(next.wrapping_sub(1)), self.0.get(next)) {
            (Some(a), Some(b)) if !steps(a, b) => {
                let (h, u) =
                    ((b.time - a.time) as f32, ((time - a.time) / (b.time - a.time)) as f32);
                let ends = a.value + (b.value - a.value) * u * u * (3.0 - 2.0 * u);
                ends + h * u * (1.0 - u) * (a.slopes[1] * (1.0 - u) - b.slopes[0] * u)
            }
            (before, after) => before.or(after).map_or(0.0, |key| key.value),
        }
    }

    /// The `keyframes` of a channel, with only the tangents that count.
    pub(super) fn keyframes(&self) -> Vec<Json> {
        let keys = if self.is_constant() { &self.0[..self.0.len().min(1)] } else { &self.0[..] };
        let stretch =
            |from: usize| Some(interpolation(keys.get(from)?, keys.get(from.wrapping_add(1))?));
        let written = |(index, key): (usize, &CurveKey)| {
            let tangent = |from, slope| {
                if stretch(from) == Some(None) { unless(0.0, slope) } else { "".into() }
            };
            object([
                ("time", seconds(key.time)),
                ("value", key.value.into()),
                ("inTangent", tangent(index.wrapping_sub(1), key.slopes[0])),
                ("outTangent", tangent(index, key.slopes[1])),
                ("interpolation", optional(stretch(index).flatten())),
            ])
        };
        keys.iter().enumerate().map(written).collect()
    }

    /// The `ranges` in which a curve of a bool is on. The last outlasts a clip of this `length`.
    pub(super) fn ranges(&self, length: f64) -> Vec<Json> {
        let mut changes: Vec<_> = self.0.iter().map(|key| (key.time, key.value >= 0.5)).collect();
        changes.dedup_by_key(|(_, is_on)| *is_on);
        let range = |(index, &(time, _)): (usize, &(f64, bool))| {
            let end = changes.get(index + 1).map_or(length.max(time) + 1.0, |(time, _)| *time);
            object([("start", seconds(if index == 0 { 0.0 } else { time })), ("end", seconds(end))])
        };
        changes.iter().enumerate().filter(|(_, (_, is_on))| *is_on).map(range).collect()
    }
}

fn steps(a: &CurveKey, b: &CurveKey) -> bool {
    !(a.slopes[1].is_finite() && b.slopes[0].is_finite())
}

/// The word for the stretch between two keys, unless it is a Hermite curve.
fn interpolation(a: &CurveKey, b: &CurveKey) -> Option<&'static str> {
    let straight = (b.value - a.value) / (b.time - a.time) as f32;
    let is_straight = |slope: f32| (slope - straight).abs() <= straight.abs() * 1e-5;
    match steps(a, b) {
        true => Some("step"),
        false => (straight != 0.0 && is_straight(a.slopes[1]) && is_straight(b.slopes[0]))
            .then_some("linear"),
    }
}

/// The `x`, `y`, `z` and `w` of the rotation that Euler angles in degrees make.
pub(super) fn quaternion_curves(angles: &[UnityCurve; 3]) -> [UnityCurve; 4] {
    let mut samples = Vec::new();
    for (index, a) in angles[0].0.iter().enumerate() {
        let Some(b) = angles[0].0.get(index + 1) else {
            samples.push((a.time, true));
            break;
        };
        let turn = |curve: &UnityCurve| match (curve.0.get(index), curve.0.get(index + 1)) {
            (Some(a), Some(b)) if !steps(a, b) => (b.value - a.value).abs(),
            _ => 0.0,
        };
        let turn = angles.iter().map(turn).fold(0.0, f32::max);
        // Even a small turn needs a few keys to keep its easing, unless its own are a frame apart.
        let least = if turn > 0.0 && b.time - a.time > 0.05 { 4.0 } else { 1.0 };
        let count = (turn / DEGREES_PER_KEY).ceil().clamp(least, KEYS_PER_STRETCH) as u32;
        let time = |step| a.time + (b.time - a.time) * f64::from(step) / f64::from(count);
        samples.extend((0..count).map(|step| (time(step), turn == 0.0)));
    }
    let rotation =
        |&(time, _): &(f64, bool)| quaternion(angles.each_ref().map(|curve| curve.at(time)));
    let rotations: Vec<_> = samples.iter().map(rotation).collect();
    [0, 1, 2, 3].map(|part| {
        let slope = |from: usize| match (samples.get(from), samples.get(from.wrapping_add(1))) {
            (Some(&(start, false)), Some(&(end, _))) => {
                (rotations[from + 1][part] - rotations[from][part]) / (end - start) as f32
            }
            _ => f32::INFINITY,
        };
        let key = |(index, &(time, _)): (usize, &(f64, bool))| CurveKey {
            time,
            value: rotations[index][part],
            slopes: [slope(index.wrapping_sub(1)), slope(index)],
        };
        UnityCurve(samples.iter().enumerate().map(key).collect())
    })
}

/// Unity turns about Z, then X, then Y.
fn quaternion(degrees: [f32; 3]) -> [f32; 4] {
    let [(sx, cx), (sy, cy), (sz, cz)] =
        degrees.map(|angle| (f64::from(angle).to_radians() / 2.0).sin_cos());
    let parts = [
        cy * sx * cz + sy * cx * sz,
        sy * cx * cz - cy * sx * sz,
        cy * cx * sz - sy * sx * cz,
        cy * cx * cz + sy * sx * sz,
    ];
    parts.map(|part| if part.is_finite() { ((part * 1e6).round() / 1e6) as f32 + 0.0 } else { 0.0 })
}
