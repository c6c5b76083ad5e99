//! The rest pose, which lies beneath every layer.

use bevy_animation::animatable::Animatable;
use bevy_animation::animation_curves::{AnimatableCurve, AnimatableProperty, AnimatedField};
use bevy_animation::{AnimationClip, AnimationTargetId, animated_field};
use bevy_ecs::name::Name;
use bevy_math::curve::{ConstantCurve, Interval};
use bevy_reflect::{FromReflect, Reflectable};
use bevy_transform::components::Transform;

pub(super) struct Bone {
    pub(super) id: AnimationTargetId,
    pub(super) name: Name,
    /// The index of its parent among the bones.
    pub(super) parent: Option<usize>,
    pub(super) rest: Transform,
}

/// Makes `clip` hold at rest whatever it does not move, but one of `others` does.
///
/// Bevy leaves a clip out of the mean for a bone that it lacks, so that bone would not fade but snap.
pub(super) fn complete(clip: &mut AnimationClip, others: &[&AnimationClip], bones: &[Bone]) {
    for Bone { id, rest, .. } in bones {
        hold(clip, others, *id, animated_field!(Transform::translation), rest.translation);
        hold(clip, others, *id, animated_field!(Transform::rotation), rest.rotation);
        hold(clip, others, *id, animated_field!(Transform::scale), rest.scale);
    }
}

fn hold<P>(
    clip: &mut AnimationClip,
    others: &[&AnimationClip],
    bone: AnimationTargetId,
    field: P,
    value: P::Property,
) where
    P: AnimatableProperty<
            Property: Animatable + Reflectable + FromReflect + Clone + std::fmt::Debug,
        > + Clone,
{
    let moves = |clip: &AnimationClip| clip.sample_clamped(field.clone(), bone, 0.0).is_some();
    if !moves(clip) && others.iter().any(|other| moves(other)) {
        clip.add_curve_to_target(
            bone,
            AnimatableCurve::new(field, ConstantCurve::new(Interval::EVERYWHERE, value)),
        );
    }
}
