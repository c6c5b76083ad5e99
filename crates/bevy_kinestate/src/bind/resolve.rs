//! Following a property's path to an entity, and then to a field.

use bevy_camera::visibility::Visibility;
use bevy_ecs::prelude::*;
use bevy_ecs::reflect::{AppTypeRegistry, ReflectComponent};
use kinestate_compiler::text::quote;
use kinestate_core::tables::{Curve, Id, Lists, PropertyId, Tables, Value};

use super::field::Field;

/// ESEngine's spellings, each with what it can mean in Bevy. The first that the entity has wins.
const SPELLINGS: &[(&str, &[&str])] = &[
    ("Transform.position", &["Transform.translation", "UiTransform.translation"]),
    ("Transform.scale", &["Transform.scale", "UiTransform.scale"]),
    ("Transform.rotation", &["Transform.rotation", "UiTransform.rotation"]),
    ("Sprite.color", &["Sprite.color", "ImageNode.color", "TextColor", "BackgroundColor"]),
    ("Sprite.texture", &["Sprite.image", "ImageNode.image"]),
    ("Sprite.size", &["Sprite.custom_size"]),
    ("UIRect.size.x", &["Node.width", "Sprite.custom_size.x"]),
    ("UIRect.size.y", &["Node.height", "Sprite.custom_size.y"]),
];

/// The entity that `path` names below `root`, and what is left of the path.
pub(super) fn entity<'p>(
    world: &World,
    root: Entity,
    path: &'p str,
) -> Result<(Entity, &'p str), String> {
    let Some((names, field)) = path.rsplit_once('/') else { return Ok((root, path)) };
    let child = |parent, name| {
        let children = world.get::<Children>(parent).into_iter().flatten();
        let found = children
            .copied()
            .find(|&child| world.get::<Name>(child).is_some_and(|known| known.as_str() == name));
        found.ok_or_else(|| format!("no child has the `Name` {}", quote(name)))
    };
    Ok((names.split('/').try_fold(root, child)?, field))
}

/// The field of `entity` that `rest`, the end of `property`, names. `texts` are the strings that it can be.
pub(super) fn field(
    world: &World,
    entity: Entity,
    (property, rest): (&str, &str),
    texts: Vec<&str>,
) -> Result<Field, String> {
    if rest == "enabled" {
        return Ok(Field::enabled(property, world.get::<Visibility>(entity).is_some()));
    }
    let respelled = SPELLINGS.iter().find_map(|(spelling, meanings)| {
        let end =
            rest.strip_prefix(spelling).filter(|end| end.is_empty() || end.starts_with('.'))?;
        Some(meanings.iter().map(|meaning| format!("{meaning}{end}")).collect())
    });
    let mut missing = None;
    for path in respelled.unwrap_or_else(|| vec![rest.to_owned()]) {
        let (name, fields) = path.split_once('.').unwrap_or((&path, ""));
        match component(world, entity, name) {
            Ok(component) => {
                return Field::reflected(world, entity, property, (component, fields), &texts);
            }
            Err(problem) => _ = missing.get_or_insert(problem),
        }
    }
    Err(missing.unwrap_or_default())
}

fn component(world: &World, entity: Entity, name: &str) -> Result<ReflectComponent, String> {
    let registry = world.resource::<AppTypeRegistry>().read();
    let entity = world.get_entity(entity).map_err(|error| error.to_string())?;
    for info in
        entity.archetype().iter_components().filter_map(|id| world.components().get_info(id))
    {
        let registration = info.type_id().and_then(|id| registry.get(id));
        let Some(registration) =
            registration.filter(|known| known.type_info().type_path_table().short_path() == name)
        else {
            continue;
        };
        return match registration.data::<ReflectComponent>() {
            Some(_) if !info.mutable() => Err(format!("{} is an immutable component", quote(name))),
            Some(component) => Ok(component.clone()),
            None => Err(format!("{} needs `#[reflect(Component)]`", quote(name))),
        };
    }
    Err(format!("the entity has no component {} that is registered for reflection", quote(name)))
}

/// Every string that the machine can give `property`.
pub(super) fn texts<L: Lists>(tables: &Tables<L>, property: PropertyId) -> Vec<&str> {
    let animation = &tables.animation;
    if animation.text_properties.binary_search(&property).is_err() {
        return Vec::new();
    }
    let fixed = animation
        .settings
        .iter()
        .filter(|setting| setting.property == property)
        .map(|setting| setting.value);
    let switched =
        animation.channels.iter().filter(|channel| channel.property == property).flat_map(
            |channel| match channel.curve {
                Curve::Switches(switches) => switches.of(&animation.switches),
                Curve::Keys(_) => &[],
            },
        );
    let values = fixed
        .chain(switched.map(|switch| switch.value))
        .chain(animation.properties[property.index()].root);
    values
        .filter_map(|value| {
            if let Value::Text(text) = value { Some(&*animation.texts[text.index()]) } else { None }
        })
        .collect()
}
