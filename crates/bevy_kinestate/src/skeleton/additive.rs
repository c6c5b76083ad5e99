//! Clips for additive layers. glTF has only whole poses, and Bevy adds the values of a clip as they are.

use std::ops::Sub;

use bevy_animation::animatable::Animatable;
use bevy_animation::animation_curves::{
    AnimatableCurve, AnimatableKeyframeCurve, AnimatableProperty, AnimatedField,
};
use bevy_animation::{AnimationClip, AnimationTargetId, animated_field};
use bevy_reflect::{FromReflect, Reflectable};
use bevy_transform::components::Transform;

const KEYS_A_SECOND: f32 = 60.0;
const MOST_KEYS: f32 = 4096.0;

/// How each bone of `clip` has moved since its first frame.
pub(super) fn difference(clip: &AnimationClip) -> AnimationClip {
    let mut difference = AnimationClip::default();
    for &bone in clip.curves().keys() {
        let mut add = Differences { from: clip, to: &mut difference, bone };
        add.of(animated_field!(Transform::translation), Sub::sub);
        add.of(animated_field!(Transform::rotation), |now, first| now * first.inverse());
        add.of(animated_field!(Transform::scale), Sub::sub);
    }
    difference
}

struct Differences<'a> {
    from: &'a AnimationClip,
    to: &'a mut AnimationClip,
    bone: AnimationTargetId,
}

impl Differences<'_> {
    fn of<P>(&mut self, field: P, minus: impl Fn(P::Property, P::Property) -> P::Property)
    where
        P: AnimatableProperty<
                Property: Animatable + Reflectable + FromReflect + Copy + std::fmt::Debug,
            > + Clone,
    {
        let duration = self.from.duration().max(1.0 / KEYS_A_SECOND);
        let steps = (duration * KEYS_A_SECOND).ceil().min(MOST_KEYS);
        let at = |time| self.from.sample_clamped(field.clone(), self.bone, time);
        let Some(first) = at(0.0) else { return };
        let times = (0..=steps as u32).map(|step| step as f32 / steps * duration);
        if let Ok(curve) = AnimatableKeyframeCurve::new(
            times.filter_map(|time| Some((time, minus(at(time)?, first)))),
        ) {
            self.to.add_curve_to_target(self.bone, AnimatableCurve::new(field, curve));
        }
    }
}
