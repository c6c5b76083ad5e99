//! The types at which a path can end, and how a number, a bool or a string becomes one.

use std::collections::HashMap;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use bevy_asset::{AssetPath, AssetServer, ReflectAsset, ReflectHandle, UntypedHandle};
use bevy_color::{Color, ColorToComponents, Srgba};
use bevy_ecs::prelude::*;
use bevy_ecs::reflect::AppTypeRegistry;
use bevy_math::{Quat, Rot2, Vec2, Vec3};
use bevy_reflect::enums::{DynamicEnum, DynamicVariant};
use bevy_reflect::tuple::DynamicTuple;
use bevy_reflect::{PartialReflect, ReflectRef};

use super::value::FieldValue;
use crate::engine::{RawValue, plain_path};

pub(super) enum ReflectedField {
    /// A number, a bool, a string, or a vector whose parts all take one number.
    Plain,
    /// Red, green, blue or alpha of a `Color`, in sRGB.
    ColorChannel(usize),
    /// A `Quat` or a `Rot2`, as radians about Z.
    Angle,
    /// One part of a `Quat`, with the quaternion's original parts.
    QuaternionPart(usize, [f32; 4]),
    /// A length of the UI. It keeps its unit, and becomes pixels if it has none.
    Length,
    /// A `Handle`, by the path of its asset.
    Asset(Box<AssetField>),
}

/// A string that a machine can give a field, with the path of the asset if that is another.
pub(super) type AssetName<'a> = (&'a str, Option<AssetPath<'static>>);

pub(super) struct AssetField {
    handle: ReflectHandle,
    server: AssetServer,
    /// Every asset that the machine names, so that none loads in the middle of an animation.
    preloaded: HashMap<Box<str>, UntypedHandle>,
}

impl AssetField {
    fn load(&self, path: &str) -> Option<UntypedHandle> {
        let path = plain_path(path);
        let path = AssetPath::try_parse(path.trim_start_matches('/')).ok()?;
        Some(self.load_path(path.into_owned()))
    }

    fn load_path(&self, path: AssetPath<'static>) -> UntypedHandle {
        self.server.load_builder().load_erased(self.handle.asset_type_id(), path)
    }
}

/// Calls `$with!` with the number types that a field can have.
macro_rules! numbers {
    ($with:ident) => {
        $with!(f32, f64, usize, u8, u16, u32, u64, isize, i8, i16, i32, i64)
    };
}

fn number(field: &dyn PartialReflect) -> Option<f32> {
    macro_rules! read {
        ($($type:ty),*) => { None$(.or_else(|| field.try_downcast_ref::<$type>().map(|&number| number as f32)))* };
    }
    let part = || {
        field
            .try_downcast_ref::<Vec3>()
            .map(|vector| vector.x)
            .or(field.try_downcast_ref::<Vec2>().map(|vector| vector.x))
    };
    numbers!(read).or_else(part)
}

/// Replaces a `T` with the result of `make`. Returns whether it changed, or `None` for another type.
fn replace<T: PartialEq + 'static>(
    field: &mut dyn PartialReflect,
    make: impl FnOnce(&T) -> T,
) -> Option<bool> {
    let field = field.try_downcast_mut::<T>()?;
    let new = make(field);
    let differs = new != *field;
    *field = new;
    Some(differs)
}

/// The last of the Euler angles X, Y, Z. Of the two ways to split a rotation so, this takes the one
/// that turns less about X, so that a half turn about Y has an angle of zero.
fn angle_about_z(rotation: Quat) -> f32 {
    let right = (rotation * Vec3::X).truncate();
    let right_by_up = -(rotation * Vec3::Y).truncate().perp();
    if right.length_squared() < 1e-6 {
        right_by_up.to_angle()
    } else if right.dot(right_by_up) < -1e-4 {
        (-right).to_angle()
    } else {
        right.to_angle()
    }
}

fn with_angle_about_z(rotation: Quat, angle: f32) -> Quat {
    if rotation.x == 0.0 && rotation.y == 0.0 {
        return Quat::from_rotation_z(angle);
    }
    (Quat::from_rotation_z(angle - angle_about_z(rotation)) * rotation).normalize()
}

impl ReflectedField {
    /// The kind of `field`, if a path can end there. `rest` is what is left of the path, such as `r`.
    pub(super) fn of(
        field: &dyn PartialReflect,
        rest: &[&str],
        world: &World,
        texts: &[AssetName<'_>],
    ) -> Option<Result<Self, String>> {
        let part_index = |names: [[&str; 2]; 4]| {
            names.iter().position(|names| matches!(rest, [name] if names.contains(name)))
        };
        let (quaternion, is_rotation) =
            (field.try_downcast_ref::<Quat>(), field.try_downcast_ref::<Rot2>().is_some());
        Some(Ok(match rest {
            [_] if field.try_downcast_ref::<Color>().is_some() => {
                Self::ColorChannel(part_index([
                    ["r", "red"],
                    ["g", "green"],
                    ["b", "blue"],
                    ["a", "alpha"],
                ])?)
            }
            [] | ["angle"] if quaternion.is_some() || is_rotation => Self::Angle,
            [_] => Self::QuaternionPart(
                part_index(["x", "y", "z", "w"].map(|name| [name; 2]))?,
                quaternion?.to_array(),
            ),
            [] if field.reflect_type_path() == "bevy_ui::geometry::Val" => Self::Length,
            [] if number(field).is_some()
                || field.try_downcast_ref::<bool>().is_some()
                || field.try_downcast_ref::<String>().is_some() =>
            {
                Self::Plain
            }
            [] if field.reflect_type_path().starts_with("bevy_asset::handle::Handle<") => {
                return Some(Self::asset(field, world, texts));
            }
            _ => return None,
        }))
    }

    fn asset(
        field: &dyn PartialReflect,
        world: &World,
        texts: &[AssetName<'_>],
    ) -> Result<Self, String> {
        let registry = world.resource::<AppTypeRegistry>().read();
        let handle = field
            .get_represented_type_info()
            .and_then(|info| registry.get_type_data::<ReflectHandle>(info.type_id()));
        let (Some(handle), Some(server)) =
            (handle.cloned(), world.get_resource::<AssetServer>().cloned())
        else {
            return Err("its type of asset needs `register_asset_reflect`".into());
        };
        // Bevy panics on loading a type that the app lacks, as a server may lack images.
        let has_no_loader = {
            let loader = pin!(server.get_asset_loader_with_asset_type_id(handle.asset_type_id()));
            matches!(loader.poll(&mut Context::from_waker(Waker::noop())), Poll::Ready(Err(_)))
        };
        if has_no_loader && registry.get_type_data::<ReflectAsset>(handle.asset_type_id()).is_none()
        {
            return Err("the app has no loader for its type of asset".into());
        }
        let mut assets = AssetField { handle, server, preloaded: HashMap::new() };
        assets.preloaded = texts
            .iter()
            .filter(|(text, _)| !text.is_empty())
            .filter_map(|(text, path)| {
                let handle =
                    path.clone().map(|path| assets.load_path(path)).or_else(|| assets.load(text));
                Some(((*text).into(), handle?))
            })
            .collect();
        Ok(Self::Asset(assets.into()))
    }

    /// A string is not read, because only a number fades from its held value.
    pub(super) fn read(&self, field: &dyn PartialReflect) -> Option<RawValue> {
        Some(RawValue::Number(match self {
            Self::Plain => {
                return field
                    .try_downcast_ref()
                    .copied()
                    .map(RawValue::Bool)
                    .or(number(field).map(RawValue::Number));
            }
            Self::ColorChannel(channel) => {
                field.try_downcast_ref::<Color>()?.to_srgba().to_f32_array()[*channel]
            }
            Self::Angle => match field.try_downcast_ref::<Quat>() {
                Some(rotation) => angle_about_z(*rotation),
                None => field.try_downcast_ref::<Rot2>()?.as_radians(),
            },
            Self::QuaternionPart(part, _) => field.try_downcast_ref::<Quat>()?.to_array()[*part],
            Self::Length => number(field.reflect_ref().as_enum().ok()?.field_at(0)?)?,
            Self::Asset(_) => return None,
        }))
    }

    /// Returns whether the field has changed, or `None` if `value` does not fit it.
    pub(super) fn write(&self, field: &mut dyn PartialReflect, value: &FieldValue) -> Option<bool> {
        match (self, value) {
            (Self::Plain, &FieldValue::Number(number)) => {
                macro_rules! write {
                    ($($type:ty),*) => { None$(.or_else(|| replace(field, |_| number as $type)))* };
                }
                numbers!(write)
                    .or_else(|| replace(field, |_| Vec3::splat(number)))
                    .or_else(|| replace(field, |_| Vec2::splat(number)))
            }
            (Self::Plain, &FieldValue::Bool(flag)) => replace(field, |_| flag),
            (Self::Plain, FieldValue::Text(text)) => replace(field, |_| String::from(&**text)),
            (&Self::ColorChannel(channel), &FieldValue::Number(number)) => {
                replace(field, |color: &Color| {
                    let mut channels = color.to_srgba().to_f32_array();
                    let before = std::mem::replace(&mut channels[channel], number);
                    if before == number { *color } else { Srgba::from_f32_array(channels).into() }
                })
            }
            (Self::Angle, &FieldValue::Number(angle)) => {
                replace(field, |&rotation| with_angle_about_z(rotation, angle))
                    .or_else(|| replace(field, |_| Rot2::radians(angle)))
            }
            (Self::QuaternionPart(..), &FieldValue::Rotation(rotation)) => {
                replace(field, |_| rotation)
            }
            (Self::Length, &FieldValue::Number(length)) => write_length(field, length),
            (Self::Asset(_), FieldValue::Text(path)) if path.is_empty() => Some(false),
            (Self::Asset(assets), FieldValue::Text(path)) => {
                let (handle, field) = (
                    assets.preloaded.get(path).cloned().or_else(|| assets.load(path))?,
                    field.try_as_reflect_mut()?,
                );
                let differs =
                    assets.handle.downcast_handle_untyped(field.as_any()).as_ref() != Some(&handle);
                field.set(assets.handle.typed(handle)).ok().map(|()| differs)
            }
            _ => None,
        }
    }
}

/// Writes a `Val` by reflection, so that the plugin need not depend on `bevy_ui`.
fn write_length(field: &mut dyn PartialReflect, length: f32) -> Option<bool> {
    if matches!(field.reflect_ref(), ReflectRef::Enum(unit) if unit.field_len() == 1) {
        return replace(field.reflect_mut().as_enum().ok()?.field_at_mut(0)?, |_| length);
    }
    let mut pixels = DynamicTuple::default();
    pixels.insert(length);
    field.try_apply(&DynamicEnum::new("Px", DynamicVariant::Tuple(pixels))).ok().map(|()| true)
}
