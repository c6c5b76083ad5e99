//! The types at which a path can end, and how a number, a bool or a string becomes one.

use std::collections::HashMap;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use bevy_asset::{AssetPath, AssetServer, ReflectAsset, ReflectHandle, UntypedHandle};
use bevy_color::{Color, ColorToComponents, Srgba};
use bevy_ecs::prelude::*;
use bevy_ecs::reflect::AppTypeRegistry;
use bevy_math::{EulerRot, Quat, Rot2, Vec2, Vec3};
use bevy_reflect::enums::{DynamicEnum, DynamicVariant};
use bevy_reflect::tuple::DynamicTuple;
use bevy_reflect::{PartialReflect, ReflectRef};
use kinestate_core::tables::Value;

use super::field::Given;

pub(super) enum Leaf {
    /// A number, a bool, a string, or a vector whose parts all take one number.
    Plain,
    /// Red, green, blue or alpha of a `Color`, in sRGB.
    Channel(usize),
    /// A `Quat` or a `Rot2`, as radians about Z.
    Angle,
    /// One part of a `Quat`, with the parts that it had at first.
    Part(usize, [f32; 4]),
    /// A length of the UI. It keeps its unit, and becomes pixels if it has none.
    Length,
    /// A `Handle`, by the path of its asset.
    Asset(Box<Assets>),
}

pub(super) struct Assets {
    handle: ReflectHandle,
    server: AssetServer,
    /// All that the machine can ask for, which are loaded ahead and kept so.
    ahead: HashMap<Box<str>, UntypedHandle>,
}

impl Assets {
    fn load(&self, path: &str) -> Option<UntypedHandle> {
        let path = kinestate_compiler::plain_path(path);
        let path = AssetPath::try_parse(path.trim_start_matches('/')).ok()?;
        Some(self.server.load_builder().load_erased(self.handle.asset_type_id(), path.into_owned()))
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

/// Replaces a `T` with what `make` makes of it. Answers whether that differs, or `None` for another type.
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

impl Leaf {
    /// What `field` is if the path ends there, with `rest` as the name of a part.
    pub(super) fn of(
        field: &dyn PartialReflect,
        rest: &[&str],
        world: &World,
        texts: &[&str],
    ) -> Option<Result<Self, String>> {
        let place_among = |names: [[&str; 2]; 4]| {
            names.iter().position(|names| matches!(rest, [name] if names.contains(name)))
        };
        let (quaternion, is_rotation) =
            (field.try_downcast_ref::<Quat>(), field.try_downcast_ref::<Rot2>().is_some());
        Some(Ok(match rest {
            [_] if field.try_downcast_ref::<Color>().is_some() => Self::Channel(place_among([
                ["r", "red"],
                ["g", "green"],
                ["b", "blue"],
                ["a", "alpha"],
            ])?),
            [] | ["angle"] if quaternion.is_some() || is_rotation => Self::Angle,
            [_] => Self::Part(
                place_among(["x", "y", "z", "w"].map(|name| [name; 2]))?,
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

    fn asset(field: &dyn PartialReflect, world: &World, texts: &[&str]) -> Result<Self, String> {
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
        let mut assets = Assets { handle, server, ahead: HashMap::new() };
        assets.ahead = texts
            .iter()
            .filter(|path| !path.is_empty())
            .filter_map(|&path| Some((path.into(), assets.load(path)?)))
            .collect();
        Ok(Self::Asset(assets.into()))
    }

    /// A string is not read, because only a number fades from its held value.
    pub(super) fn read(&self, field: &dyn PartialReflect) -> Option<Value> {
        Some(Value::Number(match self {
            Self::Plain => {
                return field
                    .try_downcast_ref()
                    .copied()
                    .map(Value::Bool)
                    .or(number(field).map(Value::Number));
            }
            Self::Channel(channel) => {
                field.try_downcast_ref::<Color>()?.to_srgba().to_f32_array()[*channel]
            }
            Self::Angle => match field.try_downcast_ref::<Quat>() {
                Some(rotation) => rotation.to_euler(EulerRot::ZYX).0,
                None => field.try_downcast_ref::<Rot2>()?.as_radians(),
            },
            Self::Part(part, _) => field.try_downcast_ref::<Quat>()?.to_array()[*part],
            Self::Length => number(field.reflect_ref().as_enum().ok()?.field_at(0)?)?,
            Self::Asset(_) => return None,
        }))
    }

    /// Answers whether the field has changed, or `None` if `value` does not fit it.
    pub(super) fn write(&self, field: &mut dyn PartialReflect, value: &Given) -> Option<bool> {
        match (self, value) {
            (Self::Plain, &Given::Number(number)) => {
                macro_rules! write {
                    ($($type:ty),*) => { None$(.or_else(|| replace(field, |_| number as $type)))* };
                }
                numbers!(write)
                    .or_else(|| replace(field, |_| Vec3::splat(number)))
                    .or_else(|| replace(field, |_| Vec2::splat(number)))
            }
            (Self::Plain, &Given::Bool(flag)) => replace(field, |_| flag),
            (Self::Plain, Given::Text(text)) => replace(field, |_| String::from(&**text)),
            (&Self::Channel(channel), &Given::Number(number)) => replace(field, |color: &Color| {
                let mut channels = color.to_srgba().to_f32_array();
                let before = std::mem::replace(&mut channels[channel], number);
                if before == number { *color } else { Srgba::from_f32_array(channels).into() }
            }),
            (Self::Angle, &Given::Number(angle)) => {
                replace(field, |_| Quat::from_rotation_z(angle))
                    .or_else(|| replace(field, |_| Rot2::radians(angle)))
            }
            (Self::Part(..), &Given::Rotation(rotation)) => replace(field, |_| rotation),
            (Self::Length, &Given::Number(length)) => write_length(field, length),
            (Self::Asset(_), Given::Text(path)) if path.is_empty() => Some(false),
            (Self::Asset(assets), Given::Text(path)) => {
                let (handle, field) = (
                    assets.ahead.get(path).cloned().or_else(|| assets.load(path))?,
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

/// By reflection alone, so that the plugin need not depend on the UI.
fn write_length(field: &mut dyn PartialReflect, length: f32) -> Option<bool> {
    if matches!(field.reflect_ref(), ReflectRef::Enum(unit) if unit.field_len() == 1) {
        return replace(field.reflect_mut().as_enum().ok()?.field_at_mut(0)?, |_| length);
    }
    let mut pixels = DynamicTuple::default();
    pixels.insert(length);
    field.try_apply(&DynamicEnum::new("Px", DynamicVariant::Tuple(pixels))).ok().map(|()| true)
}
