//! What a track of an animation moves.

use glam::Vec4;
use godot::classes::animation::TrackType;
use godot::classes::{Animation, Skeleton3D};
use godot::prelude::*;

use super::mix::{self, MixValue};

pub(super) enum TrackTarget {
    Bone { skeleton: Gd<Skeleton3D>, bone: i32, kind: TrackType },
    Property { node: Gd<Node>, path: NodePath, holds: VariantType },
}

impl TrackTarget {
    /// What the `path` of a track leads to from `root`.
    pub(super) fn find(root: &Gd<Node>, path: &NodePath, kind: TrackType) -> Option<Self> {
        let node = root.get_node_or_null(path)?;
        let within = path.to_string().split_once(':').map_or(String::new(), |it| it.1.into());
        let property = match kind {
            TrackType::VALUE | TrackType::BEZIER => within,
            TrackType::BLEND_SHAPE => format!("blend_shapes/{within}"),
            _ if !within.is_empty() => {
                let skeleton = node.try_cast::<Skeleton3D>().ok()?;
                let bone = skeleton.find_bone(&within);
                return (bone >= 0).then_some(Self::Bone { skeleton, bone, kind });
            }
            TrackType::POSITION_3D => "position".into(),
            TrackType::ROTATION_3D => "quaternion".into(),
            _ => "scale".into(),
        };
        let path = NodePath::from(&format!(":{property}"));
        let holds = node.get_indexed(&path).get_type();
        Some(Self::Property { node, path, holds })
    }

    pub(super) fn node(&self) -> Gd<Node> {
        match self {
            Self::Bone { skeleton, .. } => skeleton.clone().upcast(),
            Self::Property { node, .. } => node.clone(),
        }
    }

    /// The names by which a mask can take it in: those of its bone and node, and of those above, up to `root`.
    pub(super) fn lineage(&self, root: &Gd<Node>) -> Vec<String> {
        let nodes = std::iter::successors(Some(self.node()), |node| {
            node.get_parent().filter(|_| node != root)
        });
        let mut names: Vec<_> = nodes.map(|node| node.get_name().to_string()).collect();
        if let Self::Bone { skeleton, bone, .. } = self {
            let parent = |&bone: &i32| Some(skeleton.get_bone_parent(bone)).filter(|&it| it >= 0);
            let bones = std::iter::successors(Some(*bone), parent);
            names.extend(bones.map(|bone| skeleton.get_bone_name(bone).to_string()));
        }
        names
    }

    /// A bone's rest pose, or a property's value now. `None` for a value that cannot be mixed.
    pub(super) fn rest(&self) -> Option<Vec4> {
        match *self {
            Self::Bone { ref skeleton, bone, kind } => {
                let rest = skeleton.get_bone_rest(bone);
                Some(match kind {
                    TrackType::POSITION_3D => rest.origin.parts(),
                    TrackType::ROTATION_3D => rest.basis.get_quaternion().parts(),
                    _ => rest.basis.get_scale().parts(),
                })
            }
            Self::Property { .. } => mix::of_variant(&self.value()),
        }
    }

    /// A property's value now.
    pub(super) fn value(&self) -> Variant {
        match self {
            Self::Bone { .. } => Variant::nil(),
            Self::Property { node, path, .. } => node.get_indexed(path),
        }
    }

    /// What a skeleton's positions are multiplied by, if it was imported with normalised tracks.
    pub(super) fn motion_scale(&self) -> f32 {
        match self {
            Self::Bone { skeleton, kind: TrackType::POSITION_3D, .. } => {
                skeleton.get_motion_scale()
            }
            _ => 1.0,
        }
    }

    pub(super) fn is_rotation(&self) -> bool {
        matches!(
            self,
            Self::Bone { kind: TrackType::ROTATION_3D, .. }
                | Self::Property { holds: VariantType::QUATERNION, .. }
        )
    }

    pub(super) fn write(&mut self, value: Vec4) {
        match *self {
            Self::Bone { ref mut skeleton, bone, kind } => match kind {
                TrackType::POSITION_3D => {
                    skeleton.set_bone_pose_position(bone, MixValue::from_parts(value))
                }
                TrackType::ROTATION_3D => {
                    skeleton.set_bone_pose_rotation(bone, MixValue::from_parts(value))
                }
                _ => skeleton.set_bone_pose_scale(bone, MixValue::from_parts(value)),
            },
            Self::Property { holds, .. } => self.write_variant(&mix::to_variant(value, holds)),
        }
    }

    pub(super) fn write_variant(&mut self, value: &Variant) {
        // The setter of an earlier track may have freed the node.
        if let Self::Property { node, path, .. } = self
            && node.is_instance_valid()
        {
            node.set_indexed(&*path, value);
        }
    }
}

/// One track of one animation.
#[derive(Clone, Copy)]
pub(super) struct Track {
    pub(super) index: i32,
    pub(super) kind: TrackType,
    /// The channel that it moves.
    pub(super) channel: usize,
}

impl Track {
    pub(super) fn sample(self, animation: &Gd<Animation>, time: f64) -> Option<Vec4> {
        let index = self.index;
        Some(match self.kind {
            TrackType::POSITION_3D => animation.position_track_interpolate(index, time).parts(),
            TrackType::ROTATION_3D => animation.rotation_track_interpolate(index, time).parts(),
            TrackType::SCALE_3D => animation.scale_track_interpolate(index, time).parts(),
            TrackType::BLEND_SHAPE => {
                Vec4::X * animation.blend_shape_track_interpolate(index, time)
            }
            TrackType::BEZIER => Vec4::X * animation.bezier_track_interpolate(index, time),
            _ => return mix::of_variant(&animation.value_track_interpolate(index, time)),
        })
    }
}
