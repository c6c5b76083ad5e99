//! A place on an entity that a property is read from and written to.

use bevy_camera::visibility::Visibility;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::reflect::ReflectComponent;
use bevy_math::Quat;
use bevy_reflect::{Access, OffsetAccess, ParsedPath, PartialReflect, ReflectPath, ReflectRef};
use kinestate::Value;
use kinestate_compiler::text::quote;
use kinestate_core::tables;

use super::leaf::Leaf;

/// A value that does not borrow its machine.
pub(super) enum Given {
    Number(f32),
    Bool(bool),
    Text(Box<str>),
    Rotation(Quat),
}

impl Given {
    /// The parts of a quaternion move one by one, so together they need not have unit length.
    pub(super) fn rotation(parts: [f32; 4]) -> Self {
        Self::Rotation(
            bevy_math::Vec4::from(parts).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4),
        )
    }
}

impl From<Value<'_>> for Given {
    fn from(value: Value<'_>) -> Self {
        match (value.as_number(), value.as_bool()) {
            (Some(number), _) => Self::Number(number),
            (_, Some(flag)) => Self::Bool(flag),
            _ => Self::Text(value.as_text().unwrap_or_default().into()),
        }
    }
}

pub(super) struct Field {
    /// The whole path, for warnings.
    pub(super) property: Box<str>,
    place: Place,
}

enum Place {
    /// `enabled`, on an entity that can be hidden.
    Visibility,
    /// `enabled`, on any other.
    Disabled,
    Reflected {
        component: ReflectComponent,
        path: ParsedPath,
        leaf: Leaf,
    },
}

impl Field {
    pub(super) fn enabled(property: &str, has_visibility: bool) -> Self {
        Self {
            property: property.into(),
            place: if has_visibility { Place::Visibility } else { Place::Disabled },
        }
    }

    /// Looks `fields` up in `component` once, and keeps their indices.
    pub(super) fn reflected(
        world: &World,
        entity: Entity,
        property: &str,
        (component, fields): (ReflectComponent, &str),
        texts: &[&str],
    ) -> Result<Self, String> {
        let mut value = component
            .reflect(world.entity(entity))
            .ok_or("its component has gone")?
            .as_partial_reflect();
        let (mut names, mut path) =
            (fields.split('.').filter(|name| !name.is_empty()).peekable(), Vec::new());
        let leaf = loop {
            if let Some(leaf) =
                Leaf::of(value, names.clone().collect::<Vec<_>>().as_slice(), world, texts)
            {
                break leaf?;
            }
            let kind = quote(value.reflect_short_type_path());
            let Some((access, inner, is_named)) = descend(value, names.peek().copied()) else {
                return Err(names
                    .peek()
                    .map_or(format!("a {kind} is no number, bool or string"), |name| {
                        format!("this {kind} has no field {}", quote(name))
                    }));
            };
            names.next_if(|_| is_named);
            path.push(OffsetAccess { access, offset: None });
            value = inner;
        };
        Ok(Self {
            property: property.into(),
            place: Place::Reflected { component, path: ParsedPath(path), leaf },
        })
    }

    /// Which part of a quaternion it is, and the parts that the quaternion had at first.
    pub(super) fn part_of_a_rotation(&self) -> Option<(usize, [f32; 4])> {
        if let Place::Reflected { leaf: Leaf::Part(part, rest), .. } = self.place {
            Some((part, rest))
        } else {
            None
        }
    }

    /// Whether the two paths differ only in their last name.
    pub(super) fn is_beside(&self, other: &Self) -> bool {
        self.property.rsplit_once('.').map(|parts| parts.0)
            == other.property.rsplit_once('.').map(|parts| parts.0)
    }

    pub(super) fn read(&self, world: &World, entity: Entity) -> Option<tables::Value> {
        let entity = world.get_entity(entity).ok()?;
        match &self.place {
            Place::Visibility => {
                Some(tables::Value::Bool(entity.get::<Visibility>()? != Visibility::Hidden))
            }
            Place::Disabled => Some(tables::Value::Bool(!entity.contains::<Disabled>())),
            Place::Reflected { component, path, leaf } => leaf
                .read(path.reflect_element(component.reflect(entity)?.as_partial_reflect()).ok()?),
        }
    }

    /// Writes `value` unless it is there already. False if it is of a type that does not fit.
    pub(super) fn write(&self, world: &mut World, entity: Entity, value: &Given) -> bool {
        let Ok(mut entity) = world.get_entity_mut(entity) else { return true };
        match (&self.place, value) {
            (Place::Visibility, &Given::Bool(shown)) => {
                let visibility = entity
                    .get_mut::<Visibility>()
                    .filter(|visibility| (**visibility != Visibility::Hidden) != shown);
                visibility.into_iter().for_each(|mut visibility| {
                    *visibility = if shown { Visibility::Inherited } else { Visibility::Hidden }
                });
            }
            (Place::Disabled, &Given::Bool(true)) => _ = entity.remove::<Disabled>(),
            (Place::Disabled, &Given::Bool(false)) => _ = entity.insert_if_new(Disabled),
            (Place::Reflected { component, path, leaf }, _) => {
                let Some(mut component) = component.reflect_mut(&mut entity) else { return true };
                let Ok(field) = path.reflect_element_mut(
                    component.bypass_change_detection().as_partial_reflect_mut(),
                ) else {
                    return true;
                };
                let Some(changed) = leaf.write(field, value) else { return false };
                if changed {
                    component.set_changed();
                }
            }
            _ => return false,
        }
        true
    }
}

/// The field of `value` called `name`, or else the one thing that it wraps, as a `Some` or a newtype
/// does. The bool says which.
fn descend<'v>(
    value: &'v dyn PartialReflect,
    name: Option<&str>,
) -> Option<(Access<'static>, &'v dyn PartialReflect, bool)> {
    let number = name.and_then(|name| name.parse().ok());
    let unnamed = |fields: usize| number.or((fields == 1).then_some(0));
    let (access, inner) = match value.reflect_ref() {
        ReflectRef::Struct(fields) => {
            let index = fields.index_of_name(name?)?;
            return Some((Access::FieldIndex(index), fields.field_at(index)?, true));
        }
        ReflectRef::Enum(variant) => match name.and_then(|name| variant.index_of(name)) {
            Some(index) => {
                return Some((
                    Access::Field(name?.to_owned().into()),
                    variant.field_at(index)?,
                    true,
                ));
            }
            None => unnamed(variant.field_len())
                .and_then(|index| Some((Access::TupleIndex(index), variant.field_at(index)?)))?,
        },
        ReflectRef::TupleStruct(fields) => unnamed(fields.field_len())
            .and_then(|index| Some((Access::TupleIndex(index), fields.field(index)?)))?,
        ReflectRef::Tuple(fields) => (Access::TupleIndex(number?), fields.field(number?)?),
        ReflectRef::List(items) => (Access::ListIndex(number?), items.get(number?)?),
        ReflectRef::Array(items) => (Access::ListIndex(number?), items.get(number?)?),
        _ => return None,
    };
    Some((access, inner, number.is_some()))
}
