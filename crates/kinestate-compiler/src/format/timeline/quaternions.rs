//! Aligning quaternion keys. `q` and `-q` are the same rotation and exporters store either, but
//! interpolating between keys of opposite sign turns the long way round.

use indexmap::IndexMap;
use kinestate_core::tables::Keyframe;

use super::TrackCurve;

/// Keys half a turn apart have a dot product of zero, give or take rounding, and keep their signs.
const HALF_TURN: f64 = -1e-6;

/// Aligns the channels `x`, `y`, `z` and `w` of every rotation.
pub(super) fn align(curves: &mut IndexMap<String, TrackCurve>) {
    let mut rotations = IndexMap::<&str, Vec<(&str, &mut Vec<Keyframe>)>>::new();
    for (path, curve) in curves {
        if let TrackCurve::Numbers(keys) = curve
            && let Some((field, part @ ("x" | "y" | "z" | "w"))) = path.rsplit_once('.')
            && field.to_ascii_lowercase().ends_with("rotation")
        {
            rotations.entry(field).or_default().push((part, keys));
        }
    }
    // Without a `w` they are Euler angles.
    let quaternions = rotations.into_values().filter(|parts| parts.iter().any(|p| p.0 == "w"));
    for parts in quaternions {
        // Exporters cut a channel that stays at zero down to one key, or leave it out.
        let moving = parts.into_iter().filter(|(_, keys)| keys.iter().any(|key| key.value != 0.0));
        align_channels(moving.map(|(_, keys)| &mut keys[..]).collect());
    }
}

/// Walks the channels together in time order. The sign can change only between two consecutive
/// times at which every channel has a key.
fn align_channels(mut channels: Vec<&mut [Keyframe]>) {
    let (mut previous, mut negated) = (None::<Vec<f32>>, false);
    while let Some(time) = channels.iter().filter_map(|keys| Some(keys.first()?.time)).min() {
        let at_time = channels.iter_mut().filter_map(|keys| {
            if keys.first()?.time == time { keys.split_off_first_mut() } else { None }
        });
        let keys: Vec<&mut Keyframe> = at_time.collect();
        let values: Vec<_> = keys.iter().map(|key| key.value).collect();
        let current = Some(values).filter(|values| values.len() == channels.len());
        if let (Some(previous), Some(current)) = (&previous, &current) {
            let products = previous.iter().zip(current).map(|(&a, &b)| f64::from(a) * f64::from(b));
            negated ^= products.sum::<f64>() < HALF_TURN;
        }
        previous = current;
        if negated {
            for key in keys {
                // Subtracting keeps a zero positive.
                for number in [&mut key.value, &mut key.in_tangent, &mut key.out_tangent] {
                    *number = 0.0 - *number;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Source;
    use crate::format::art::{self, AnimationFile};

    /// Loads channels whose keys are a second apart with a slope of 1, and returns their keys.
    fn load(field: &str, channels: &[(&str, &[f32])]) -> Vec<Vec<Keyframe>> {
        let track = |(part, values): &(&str, &[f32])| {
            let key = |(time, value)| format!("{{time: {time}, value: {value}, inTangent: 1}}");
            let keys = values.iter().enumerate().map(key).collect::<Vec<_>>().join(",");
            format!(
                "{{type: 'property', component: 'Transform',
                   channels: [{{property: '{field}.{part}', keyframes: [{keys}]}}]}}"
            )
        };
        let tracks = channels.iter().map(track).collect::<Vec<_>>().join(",");
        let text = format!("{{version: '1.2', duration: 9, tracks: [{tracks}]}}");
        let file = art::read(&Source::new("", text).unwrap(), None).0;
        let Some(AnimationFile::Timeline(timeline)) = file else { panic!("it is a timeline") };
        let keys = |curve| if let TrackCurve::Numbers(keys) = curve { keys } else { Vec::new() };
        timeline.curves.into_values().map(keys).collect()
    }

    fn values(keys: &[Keyframe]) -> Vec<f32> {
        keys.iter().map(|key| key.value).collect()
    }

    #[test]
    fn each_key_takes_the_sign_nearest_to_the_previous_key() {
        let (z, w) = ([0.0, -0.6, -0.8, 1.0], [1.0, -0.8, -0.6, 0.0]);
        let loaded = load("rotation", &[("x", &[0.0]), ("z", &z), ("w", &w)]);
        assert_eq!(values(&loaded[1]), [0.0, 0.6, 0.8, 1.0]);
        assert_eq!(values(&loaded[2]), [1.0, 0.8, 0.6, 0.0]);
        let slopes: Vec<_> = loaded[1].iter().map(|key| key.in_tangent).collect();
        assert_eq!(slopes, [1.0, -1.0, -1.0, 1.0]);
    }

    #[test]
    fn half_turns_euler_angles_and_other_vectors_are_left_alone() {
        for (field, last, first) in [
            ("rotation", ("w", &[1.0, -4e-8, -1.0][..]), ("z", &[0.0, 1.0, 0.0][..])),
            ("rotation", ("z", &[1.0, -1.0]), ("y", &[1.0, -1.0])),
            ("padding", ("w", &[1.0, -1.0]), ("z", &[1.0, -1.0])),
        ] {
            assert_eq!(values(&load(field, &[first, last])[1]), last.1);
        }
    }
}
