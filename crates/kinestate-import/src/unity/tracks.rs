//! The tracks for a clip's curves, under the paths that hosts know.

use std::collections::{BTreeMap, HashSet};

use kinestate_compiler::Json;
use kinestate_compiler::text::quote;

use super::UnityImporter;
use super::asset::UnityField;
use super::curves::{UnityCurve, quaternion_curves};
use crate::json::optional;
use crate::timelines::{channel, property_path, property_track, track};

const GAME_OBJECT: i64 = 1;
const ANIMATOR: i64 = 95;
const SCRIPT: i64 = 114;

/// The names of the components that clips often animate, by class.
const COMPONENTS: [(i64, &str); 17] = [
    (4, "Transform"),
    (20, "Camera"),
    (23, "MeshRenderer"),
    (50, "Rigidbody2D"),
    (58, "CircleCollider2D"),
    (60, "PolygonCollider2D"),
    (61, "BoxCollider2D"),
    (65, "BoxCollider"),
    (70, "CapsuleCollider2D"),
    (82, "AudioSource"),
    (108, "Light"),
    (137, "SkinnedMeshRenderer"),
    (198, "ParticleSystem"),
    (212, "Sprite"),
    (223, "Canvas"),
    (224, "RectTransform"),
    (225, "CanvasGroup"),
];

/// The starts of Unity's attributes that have a well-known path, with its component and field.
const WELL_KNOWN: [(&str, &str, &str); 4] = [
    ("m_LocalPosition.", "Transform", "position."),
    ("m_LocalScale.", "Transform", "scale."),
    ("m_LocalRotation.", "Transform", "rotation."),
    ("m_SizeDelta.", "UIRect", "size."),
];

/// The channels of a clip, by child and component.
#[derive(Default)]
struct Channels(BTreeMap<(String, String), Vec<Json>>);

impl Channels {
    fn add(&mut self, curve_at: &UnityField, component: &str, field: &str, curve: &UnityCurve) {
        if !curve.is_empty() {
            let key = (curve_at.get("path").name().into(), component.into());
            self.0.entry(key).or_default().push(channel(field, curve.keyframes()));
        }
    }
}

impl UnityImporter<'_> {
    /// The tracks of a clip that plays for `length` from `start`.
    pub(super) fn tracks(&mut self, clip: &UnityField, start: f64, length: f64) -> Vec<Json> {
        let (mut tracks, mut channels) = (Vec::new(), Channels::default());
        for curve in clip.get("m_PPtrCurves").items() {
            let attribute = curve.get("attribute");
            if attribute.text() == "m_Sprite" {
                let frames = self.sprite_frames(clip, &curve, start);
                tracks.extend(self.timelines.sprite_tracks(
                    curve.get("path").name(),
                    &frames,
                    length,
                ));
            } else {
                let difference =
                    format!("this clip swaps the object in {}", quote(attribute.text()));
                self.warnings.add(clip, &difference, "that curve is left out");
            }
        }
        self.transform_channels(clip, start, &mut channels);
        for at in clip.get("m_FloatCurves").items() {
            let curve = UnityCurve::read(&at, None, start);
            if at.get("classID").integer() == GAME_OBJECT && !curve.is_empty() {
                tracks.push(self.activation(&at, curve.ranges(length)));
            } else if let Some((component, field)) = self.property(clip, &at) {
                channels.add(&at, &component, &field, &curve);
            }
        }
        self.report_curve_settings(clip);
        let written = channels.0.into_iter();
        tracks.extend(
            written.map(|((child, component), list)| property_track(&child, &component, list)),
        );
        tracks
    }

    fn transform_channels(&mut self, clip: &UnityField, start: f64, channels: &mut Channels) {
        let vectors = [
            ("m_PositionCurves", "position", &["x", "y", "z"][..]),
            ("m_ScaleCurves", "scale", &["x", "y", "z"]),
            ("m_RotationCurves", "rotation", &["x", "y", "z", "w"]),
        ];
        for (list, field, parts) in vectors {
            for at in clip.get(list).items() {
                for part in parts {
                    channels.add(
                        &at,
                        "Transform",
                        &format!("{field}.{part}"),
                        &UnityCurve::read(&at, Some(part), start),
                    );
                }
            }
        }
        let child = |at: &UnityField| at.get("path").name().to_owned();
        let rotated: HashSet<_> = clip.get("m_RotationCurves").items().iter().map(child).collect();
        for at in
            clip.get("m_EulerCurves").items().iter().filter(|at| !rotated.contains(&child(at)))
        {
            match ["x", "y", "z"].map(|part| UnityCurve::read(at, Some(part), start)) {
                [x, y, z] if x.is_zero() && y.is_zero() && !z.is_empty() => {
                    self.timelines.set_kind(&child(at), "Transform.rotation.angle", "radians");
                    channels.add(at, "Transform", "rotation.angle", &z.scaled(1_f32.to_radians()));
                }
                angles => {
                    for (part, curve) in ["x", "y", "z", "w"].iter().zip(quaternion_curves(&angles))
                    {
                        channels.add(at, "Transform", &format!("rotation.{part}"), &curve);
                    }
                }
            }
        }
    }

    fn activation(&mut self, curve: &UnityField, ranges: Vec<Json>) -> Json {
        let child = curve.get("path");
        let known = self.clips.activations.entry(property_path(child.name(), "enabled"));
        known.or_insert((child.clone(), false)).1 |= !ranges.is_empty();
        track("activation", child.name(), [("ranges", Json::List(ranges))])
    }

    /// The root's `properties`. Only the scene says whether an object is active when no clip
    /// animates it, but one that clips only ever turn off must be.
    pub(super) fn resting_values(&mut self) -> Json {
        let mut resting = Vec::new();
        for (path, (curve, is_turned_on)) in &self.clips.activations {
            let difference = format!("the scene decides {} where no clip does", quote(path));
            let instead = format!(
                "here it rests at {}, which the root's `properties` can change",
                !is_turned_on
            );
            self.warnings.add(curve, &difference, &instead);
            resting.extend((!is_turned_on).then(|| (path.clone(), true.into())));
        }
        optional((!resting.is_empty()).then_some(Json::Object(resting)))
    }

    /// The component and the field that a curve of numbers animates, unless it is left out.
    fn property(&mut self, clip: &UnityField, curve: &UnityField) -> Option<(String, String)> {
        let (class, attribute) = (curve.get("classID").integer(), curve.get("attribute"));
        let attribute = attribute.name();
        if class == ANIMATOR {
            return self.animator_property(clip, attribute);
        }
        let well_known = WELL_KNOWN.iter().find_map(|(start, component, field)| {
            Some((component.to_string(), format!("{field}{}", attribute.strip_prefix(start)?)))
        });
        let component = match COMPONENTS.iter().find(|(own, _)| *own == class) {
            _ if well_known.is_some() => return well_known,
            Some((_, name)) => name.to_string(),
            // The colour of an image or a text in Unity's UI.
            None if class == SCRIPT && attribute.starts_with("m_Color.") => "Sprite".into(),
            None if class == SCRIPT => {
                self.script_name(&curve.get("script")).unwrap_or("Script".into())
            }
            None => format!("Class{class}"),
        };
        let field = attribute.strip_prefix("m_").unwrap_or(attribute).replace('/', "_");
        let first = field.chars().next()?;
        let field = format!("{}{}", first.to_lowercase(), &field[first.len_utf8()..]);
        if ["enabled", "flipX", "flipY", "sortingOrder"].contains(&&*field) {
            self.timelines.set_kind(
                curve.get("path").name(),
                &format!("{component}.{field}"),
                "step",
            );
        }
        Some((component, field))
    }

    fn animator_property(
        &mut self,
        clip: &UnityField,
        attribute: &str,
    ) -> Option<(String, String)> {
        if self.inputs.get(attribute).is_none() || attribute.is_empty() {
            let difference =
                "this clip has curves for a humanoid, root motion or unknown parameters";
            self.warnings.add(clip, difference, "those are left out, so the game has to play them");
            return None;
        }
        let instead = "each becomes a property `Animator.NAME`, and does not write the input";
        self.warnings.add_once(
            clip,
            "curves of this clip, and maybe of others, drive parameters",
            instead,
        );
        Some(("Animator".into(), attribute.replace('/', "_")))
    }

    fn report_curve_settings(&mut self, clip: &UnityField) {
        if !clip.get("m_CompressedRotationCurves").items().is_empty() {
            self.warnings.add(clip, "this clip has compressed rotations", "they are left out");
        }
        let lists = [
            "m_FloatCurves",
            "m_PositionCurves",
            "m_ScaleCurves",
            "m_EulerCurves",
            "m_RotationCurves",
        ];
        let curves = lists.into_iter().flat_map(|list| clip.get(list).items());
        let mut keys = curves.flat_map(|curve| curve.get("curve").get("m_Curve").items());
        if keys.any(|key| key.get("weightedMode").flag()) {
            self.warnings.add(
                clip,
                "this clip has weighted tangents",
                "they keep their slopes, but not their weights",
            );
        }
    }
}
