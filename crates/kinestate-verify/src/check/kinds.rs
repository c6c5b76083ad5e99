//! Frame indices and angles that fade or blend as plain numbers.

use std::collections::{BTreeMap, HashSet};
use std::f32::consts::PI;

use kinestate_compiler::words::PROPERTY_KINDS;
use kinestate_compiler::{Code, Json, Place};
use kinestate_core::PropertyKind;
use kinestate_core::tables::{
    Curve, Interpolation, PropertyIndex, RawValue, SettingValue, TableIndex,
};

use super::Checker;

/// The last words of paths that hold the index of a frame.
const FRAME_WORDS: [&str; 5] = ["frame", "index", "cell", "frame_index", "frameindex"];
/// The last words of paths that hold an angle.
const ANGLE_WORDS: [&str; 10] = [
    "angle", "rotation", "heading", "bearing", "yaw", "facing", "deg", "degrees", "rad", "radians",
];

/// The numbers that states give one property.
struct Numbers {
    least: f32,
    greatest: f32,
    are_whole: bool,
    /// An entry whose value can be mixed with another.
    mixed_at: Option<Place>,
}

impl Numbers {
    const NONE: Self =
        Self { least: f32::MAX, greatest: f32::MIN, are_whole: true, mixed_at: None };

    fn add(&mut self, number: f32) {
        (self.least, self.greatest) = (self.least.min(number), self.greatest.max(number));
        self.are_whole &= number.fract() == 0.0;
    }

    /// The kind that a property with this path and these numbers seems to have.
    fn likely_kind(&self, path: &str) -> Option<PropertyKind> {
        let word = path.rsplit(['.', '/']).next()?.to_ascii_lowercase();
        let spread = self.greatest - self.least;
        if FRAME_WORDS.contains(&&*word) {
            return (self.are_whole && spread > 0.0).then_some(PropertyKind::Step);
        }
        let is_in_degrees = word.starts_with("deg")
            || (!word.starts_with("rad") && self.greatest.max(-self.least) > 4.0 * PI);
        let (kind, half_turn) = if is_in_degrees {
            (PropertyKind::Degrees, 180.0)
        } else {
            (PropertyKind::Radians, PI)
        };
        // Within half a turn, the plain way is the short way. A whole turn or more is a spin.
        let goes_the_long_way = spread > half_turn * 1.001 && spread < half_turn * 1.999;
        (ANGLE_WORDS.contains(&&*word) && goes_the_long_way).then_some(kind)
    }
}

impl Checker<'_> {
    pub(super) fn check_kinds(&mut self) {
        for (property, numbers) in self.numbers_of_plain_properties() {
            let path = self.analysis.compiled.names.properties.name(property.index());
            let Some((place, kind)) = numbers.mixed_at.zip(numbers.likely_kind(path)) else {
                continue;
            };
            let effect = match kind {
                PropertyKind::Step => {
                    "a frame index, but it fades and blends, and so shows the frames in between"
                }
                _ => {
                    "an angle, but it fades and blends as a plain number, and so can turn the long way round"
                }
            };
            let fix = format!(
                r#"add `"propertyKinds": {{{}: "{}"}}` to the root"#,
                Json::from(path),
                PROPERTY_KINDS.word(kind)
            );
            let cause = format!("{} looks like {effect}", self.property(property));
            self.warn(Code::MissingPropertyKind, place, cause, fix);
        }
    }

    fn numbers_of_plain_properties(&self) -> BTreeMap<PropertyIndex, Numbers> {
        let (analysis, tables) = (self.analysis, self.analysis.tables);
        let animation = &tables.animation;
        let mut all = BTreeMap::new();
        let fixed = animation.settings.iter().map(|it| (it.property, Some(it.value)));
        let of_root = self
            .origins
            .root_settings
            .iter()
            .map(|&(it, _)| (it, animation.properties[it.index()].root));
        for (property, value) in fixed.chain(of_root) {
            if let Some(RawValue::Number(number)) = value.and_then(SettingValue::fixed) {
                all.entry(property).or_insert(Numbers::NONE).add(number);
            }
        }
        for channel in &animation.channels {
            let Curve::Keys(keys) = channel.curve else { continue };
            let (numbers, keys) =
                (all.entry(channel.property).or_insert(Numbers::NONE), keys.of(&animation.keys));
            keys.iter().for_each(|key| numbers.add(key.value));
            numbers.are_whole &=
                keys.iter().rev().skip(1).all(|key| key.interpolation == Interpolation::Step);
        }
        all.retain(|property, _| {
            animation.properties[property.index()].kind == PropertyKind::Plain
        });

        let fading = analysis.transitions().filter(|&it| analysis.transition(it).fade.is_some());
        let fading_layers: HashSet<_> =
            fading.map(|it| tables.root_of(analysis.origin(it).region)).collect();
        let mut seen = HashSet::new();
        for (state, &pose) in analysis.states().zip(&animation.poses) {
            if !fading_layers.contains(&analysis.layer(state)) && !animation.interpolates(pose) {
                continue;
            }
            for id in pose.entries.ids() {
                let mut entry = animation.entries[id.index()];
                entry.clip = entry.clip.filter(|clip| seen.insert(clip.timeline));
                for property in animation.named_by(&entry) {
                    if let Some(numbers) = all.get_mut(&property) {
                        numbers.mixed_at.get_or_insert(self.origins.entries[id.index()].place);
                    }
                }
            }
        }
        all
    }
}
