//! Mixing the samples of one channel.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec4};
use godot::prelude::*;

/// How the values of a channel mix. Each is held in a `Vec4`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mix {
    Linear,
    /// Radians, by the shorter way round.
    Angle,
    Rotation,
}

impl Mix {
    pub(super) fn between(self, from: Vec4, to: Vec4, share: f32) -> Vec4 {
        match self {
            _ if share >= 1.0 => to,
            Self::Linear => from.lerp(to, share),
            Self::Angle => from + turn(from, to) * share,
            Self::Rotation => rotation(from).slerp(rotation(to), share).into(),
        }
    }

    /// `base`, and `weight` times the change from `first` to `now`.
    pub(super) fn add(self, base: Vec4, [first, now]: [Vec4; 2], weight: f32) -> Vec4 {
        match self {
            Self::Linear => base + (now - first) * weight,
            Self::Angle => base + turn(first, now) * weight,
            Self::Rotation => {
                let change = rotation(now) * rotation(first).inverse();
                (Quat::IDENTITY.slerp(change, weight) * rotation(base)).into()
            }
        }
    }
}

fn turn(from: Vec4, to: Vec4) -> Vec4 {
    (to - from + PI).rem_euclid(Vec4::splat(TAU)) - PI
}

fn rotation(parts: Vec4) -> Quat {
    Quat::from_vec4(parts.normalize_or(Vec4::W))
}

/// A value that can be mixed.
pub(super) trait MixValue {
    fn parts(self) -> Vec4;
    fn from_parts(parts: Vec4) -> Self;
}

macro_rules! parts {
    ($($type:ident = $tag:ident { $($field:ident: $part:ident),* })*) => {
        $(impl MixValue for $type {
            fn parts(self) -> Vec4 {
                let mut parts = Vec4::ZERO;
                $(parts.$part = self.$field;)*
                parts
            }

            fn from_parts(parts: Vec4) -> Self {
                Self { $($field: parts.$part),* }
            }
        })*

        /// `None` for a value that cannot be mixed, such as a texture.
        pub(super) fn of_variant(value: &Variant) -> Option<Vec4> {
            match value.get_type() {
                $(VariantType::$tag => Some(value.to::<$type>().parts()),)*
                _ => crate::convert::number(value).map(|number| Vec4::X * number),
            }
        }

        pub(super) fn to_variant(parts: Vec4, holds: VariantType) -> Variant {
            match holds {
                $(VariantType::$tag => $type::from_parts(parts).to_variant(),)*
                VariantType::INT => (parts.x.round() as i64).to_variant(),
                _ => parts.x.to_variant(),
            }
        }
    };
}

parts! {
    Vector2 = VECTOR2 { x: x, y: y }
    Vector3 = VECTOR3 { x: x, y: y, z: z }
    Vector4 = VECTOR4 { x: x, y: y, z: z, w: w }
    Quaternion = QUATERNION { x: x, y: y, z: z, w: w }
    Color = COLOR { r: x, g: y, b: z, a: w }
}
