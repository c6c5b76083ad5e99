//! Following a property's path to an entity, and then to a field.

use bevy_asset::AssetPath;
use bevy_asset::io::AssetSourceId;
use bevy_camera::visibility::Visibility;
use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;
use bevy_ecs::reflect::{AppTypeRegistry, ReflectComponent};
use kinestate::view::PropertyMeaning::{
    Color, Enabled, Frame, FrameRect, FrameTrim, Position, RectSize, Rotation, Scale, SpriteSize,
    Texture,
};
use kinestate::view::{ChartView, PropertyPath, PropertyView};

use super::field::EntityField;
use super::frame::FrameTarget;
use crate::engine::quote;

/// The Bevy paths that `path` can mean. The first whose component the entity has is used.
fn candidates(path: PropertyPath<'_>) -> Vec<String> {
    let fields: &[&str] = match (path.meaning, path.part) {
        (Some(Position), _) => &["Transform.translation", "UiTransform.translation"],
        (Some(Rotation), _) => &["Transform.rotation", "UiTransform.rotation"],
        (Some(Scale), _) => &["Transform.scale", "UiTransform.scale"],
        (Some(Color), _) => &["Sprite.color", "ImageNode.color", "TextColor", "BackgroundColor"],
        (Some(Texture), _) => &["Sprite.image", "ImageNode.image"],
        (Some(Frame), _) => &["Sprite.texture_atlas.index", "ImageNode.texture_atlas.index"],
        (Some(SpriteSize), _) => &["Sprite.custom_size"],
        (Some(RectSize), "x") => return vec!["Node.width".into(), "Sprite.custom_size.x".into()],
        (Some(RectSize), "y") => return vec!["Node.height".into(), "Sprite.custom_size.y".into()],
        _ => return vec![path.field.into()],
    };
    let dot = if path.part.is_empty() { "" } else { "." };
    fields.iter().map(|field| format!("{field}{dot}{}", path.part)).collect()
}

/// The entity that `path` names: `root`, or one of its descendants.
pub(super) fn entity(
    world: &World,
    root: Entity,
    path: PropertyPath<'_>,
) -> Result<Entity, String> {
    let child = |parent, name| {
        let children = world.get::<Children>(parent).into_iter().flatten();
        let found = children
            .copied()
            .find(|&child| world.get::<Name>(child).is_some_and(|known| known.as_str() == name));
        found.ok_or_else(|| format!("no child has the `Name` {}", quote(name)))
    };
    path.child_path.split_terminator('/').try_fold(root, child)
}

/// The field of `entity` that `property` ends at. The images of sheets are loaded from `source`.
pub(super) fn field(
    world: &World,
    entity: Entity,
    (chart, property): (ChartView<'_>, PropertyView<'_>),
    source: &AssetSourceId<'static>,
) -> Result<EntityField, String> {
    let (path, parts) = (property.name(), property.path());
    if (parts.meaning, parts.part) == (Some(Enabled), "") {
        return Ok(EntityField::enabled(property, world.get::<Visibility>(entity).is_some()));
    }
    let has_rect = |other: PropertyView<'_>| {
        (other.path().child_path, other.path().meaning) == (parts.child_path, Some(FrameRect))
    };
    if matches!(parts.meaning, Some(Frame | FrameRect | FrameTrim))
        && chart.properties().any(has_rect)
    {
        let find = |name| component(world, entity, name).map(|(_, component)| component);
        let image = find("Sprite").or_else(|problem| find("ImageNode").or(Err(problem)))?;
        return Ok(EntityField::frame(
            property,
            FrameTarget { image, anchor: find("Anchor").ok() },
        ));
    }
    let image = |text| {
        Some(AssetPath::from(chart.sheet(text)?.image().to_owned()).with_source(source.clone()))
    };
    let texts: Vec<_> = property.texts().map(|text| (text, image(text))).collect();
    let mut first_problem = None;
    for candidate in candidates(parts) {
        let (name, fields) = candidate.split_once('.').unwrap_or((&candidate, ""));
        match component(world, entity, name) {
            Ok(component) => {
                return EntityField::reflected(world, entity, path, component, fields, &texts);
            }
            Err(problem) => _ = first_problem.get_or_insert(problem),
        }
    }
    Err(first_problem.unwrap_or_default())
}

fn component(
    world: &World,
    entity: Entity,
    name: &str,
) -> Result<(ComponentId, ReflectComponent), String> {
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
            Some(component) => Ok((info.id(), component.clone())),
            None => Err(format!("{} needs `#[reflect(Component)]`", quote(name))),
        };
    }
    Err(format!("the entity has no component {} that is registered for reflection", quote(name)))
}
