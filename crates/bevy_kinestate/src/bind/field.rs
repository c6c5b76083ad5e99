//! A place on an entity that a property is read from and written to.

use bevy_camera::visibility::Visibility;
use bevy_ecs::change_detection::Tick;
use bevy_ecs::component::ComponentId;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::reflect::ReflectComponent;
use bevy_reflect::{Access, OffsetAccess, ParsedPath, PartialReflect, ReflectPath, ReflectRef};
use kinestate::view::PropertyView;

use super::frame::FrameTarget;
use super::leaf::{AssetName, ReflectedField};
use super::value::FieldValue;
use crate::disabling::{DisabledBy, set_enabled};
use crate::engine::{RawValue, quote};

pub(super) struct EntityField {
    /// The property's whole path.
    pub(super) path: Box<str>,
    access: FieldAccess,
}

enum FieldAccess {
    /// `enabled`, on an entity that can be hidden.
    Visibility,
    /// `enabled`, on an entity that cannot.
    Disabled(DisabledBy),
    /// One of the numbers that together say which frame of a sheet is shown.
    Frame(FrameTarget),
    Reflected {
        id: ComponentId,
        component: ReflectComponent,
        path: ParsedPath,
        leaf: ReflectedField,
    },
}

impl EntityField {
    pub(super) fn enabled(property: PropertyView<'_>, has_visibility: bool) -> Self {
        let is_own = property.path().child_path.is_empty();
        let by = if is_own { DisabledBy::OwnMachine } else { DisabledBy::Ancestor };
        Self {
            path: property.name().into(),
            access: if has_visibility {
                FieldAccess::Visibility
            } else {
                FieldAccess::Disabled(by)
            },
        }
    }

    pub(super) fn frame(property: PropertyView<'_>, target: FrameTarget) -> Self {
        Self { path: property.name().into(), access: FieldAccess::Frame(target) }
    }

    pub(super) fn is_frame(&self) -> bool {
        matches!(self.access, FieldAccess::Frame(_))
    }

    /// Looks `fields` up in `component` once, and keeps their indices.
    pub(super) fn reflected(
        world: &World,
        entity: Entity,
        property: &str,
        (id, component): (ComponentId, ReflectComponent),
        fields: &str,
        texts: &[AssetName<'_>],
    ) -> Result<Self, String> {
        let mut value = component
            .reflect(world.entity(entity))
            .ok_or("its component has gone")?
            .as_partial_reflect();
        let (mut names, mut path) =
            (fields.split('.').filter(|name| !name.is_empty()).peekable(), Vec::new());
        let leaf = loop {
            if let Some(leaf) = ReflectedField::of(
                value,
                names.clone().collect::<Vec<_>>().as_slice(),
                world,
                texts,
            ) {
                break leaf?;
            }
            let kind = quote(value.reflect_short_type_path());
            let Some((access, inner, is_named)) = descend(value, names.peek().copied()) else {
                return Err(names
                    .peek()
                    .map_or(format!("a {kind} is not a number, bool or string"), |name| {
                        format!("this {kind} has no field {}", quote(name))
                    }));
            };
            names.next_if(|_| is_named);
            path.push(OffsetAccess { access, offset: None });
            value = inner;
        };
        Ok(Self {
            path: property.into(),
            access: FieldAccess::Reflected { id, component, path: ParsedPath(path), leaf },
        })
    }

    /// If it is a part of a quaternion: its index, and the quaternion's original parts.
    pub(super) fn quaternion_part(&self) -> Option<(usize, [f32; 4])> {
        if let FieldAccess::Reflected {
            leaf: ReflectedField::QuaternionPart(part, original), ..
        } = self.access
        {
            Some((part, original))
        } else {
            None
        }
    }

    /// True if the two paths differ only in their last name.
    pub(super) fn is_sibling(&self, other: &Self) -> bool {
        self.path.rsplit_once('.').map(|parts| parts.0)
            == other.path.rsplit_once('.').map(|parts| parts.0)
    }

    /// True if the field's component has been changed or inserted after `tick`.
    pub(super) fn has_changed_since(&self, world: &World, entity: Entity, tick: Tick) -> bool {
        let ticks = world.get_entity(entity).ok().and_then(|entity| match self.access {
            FieldAccess::Visibility => entity.get_change_ticks::<Visibility>(),
            FieldAccess::Disabled(_) | FieldAccess::Frame(_) => None,
            FieldAccess::Reflected { id, .. } => entity.get_change_ticks_by_id(id),
        });
        ticks.is_some_and(|ticks| ticks.is_changed(tick, world.read_change_tick()))
    }

    pub(super) fn read(&self, world: &World, entity: Entity) -> Option<RawValue> {
        let entity = world.get_entity(entity).ok()?;
        match &self.access {
            FieldAccess::Visibility => {
                Some(RawValue::Bool(entity.get::<Visibility>()? != Visibility::Hidden))
            }
            FieldAccess::Disabled(_) => Some(RawValue::Bool(!entity.contains::<Disabled>())),
            FieldAccess::Frame(_) => None,
            FieldAccess::Reflected { component, path, leaf, .. } => leaf
                .read(path.reflect_element(component.reflect(entity)?.as_partial_reflect()).ok()?),
        }
    }

    /// Writes `value` unless the field has it already. Returns false if its type does not fit.
    pub(super) fn write(&self, world: &mut World, entity: Entity, value: &FieldValue) -> bool {
        let Ok(mut entity) = world.get_entity_mut(entity) else { return true };
        match (&self.access, value) {
            (FieldAccess::Visibility, &FieldValue::Bool(shown)) => {
                if let Some(mut visibility) = entity.get_mut::<Visibility>()
                    && (*visibility != Visibility::Hidden) != shown
                {
                    *visibility = if shown { Visibility::Inherited } else { Visibility::Hidden };
                }
            }
            (&FieldAccess::Disabled(by), &FieldValue::Bool(enabled)) => {
                set_enabled(&mut entity, enabled, by)
            }
            (FieldAccess::Frame(target), &FieldValue::Frame(frame)) => {
                target.show(&mut entity, frame)
            }
            (FieldAccess::Reflected { component, path, leaf, .. }, _) => {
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

/// Goes into the field `name` of `value`, or else into the contents of a `Some` or a newtype. The
/// bool is true if `name` was used.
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
