//! Showing one frame of a sheet on a `Sprite` or an `ImageNode`.
//!
//! They are reached by reflection, so that the plugin need not depend on `bevy_sprite` or `bevy_ui`.

use bevy_ecs::prelude::*;
use bevy_ecs::reflect::ReflectComponent;
use bevy_math::{Rect, Vec2};
use bevy_reflect::GetPath;

/// A frame, in pixels from the top left.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct FrameRect {
    /// Its part of the texture.
    pub(super) rect: Rect,
    /// Where that lies on the canvas.
    pub(super) trim: Vec2,
    pub(super) canvas: Vec2,
}

impl FrameRect {
    fn is_trimmed(self) -> bool {
        (self.trim, self.canvas) != (Vec2::ZERO, self.rect.size())
    }

    /// The anchor of the trimmed rectangle that lies where `anchor` does on the whole canvas.
    fn anchor(self, anchor: Vec2, flips: [bool; 2]) -> Vec2 {
        let (size, up) = (self.rect.size().max(Vec2::ONE), Vec2::new(1.0, -1.0));
        // Bevy flips the picture within its rectangle, so the rectangle must cross the canvas too.
        let centre = (self.trim + (size - self.canvas) / 2.0) * up;
        (anchor * self.canvas - Vec2::select(flips.into(), -centre, centre)) / size
    }
}

/// The components that show a frame.
#[derive(Clone)]
pub(super) struct FrameTarget {
    /// `Sprite` or `ImageNode`.
    pub(super) image: ReflectComponent,
    /// `Anchor`, which only a sprite has.
    pub(super) anchor: Option<ReflectComponent>,
}

/// On a sprite that has shown a trimmed frame. From then on the plugin moves its `Anchor`.
#[derive(Component, Clone)]
pub(crate) struct TrimmedFrame {
    target: FrameTarget,
    frame: FrameRect,
    /// The anchor that the game gave the sprite, which counts on the whole canvas.
    own_anchor: Vec2,
}

impl FrameTarget {
    pub(super) fn show(&self, entity: &mut EntityWorldMut<'_>, frame: FrameRect) {
        set(entity, &self.image, "rect", Some(frame.rect));
        let Some(anchor) = &self.anchor else { return };
        if let Some(mut trimmed) = entity.get_mut::<TrimmedFrame>() {
            trimmed.frame = frame;
        } else if let Some(own_anchor) = get(entity, anchor, ".0").filter(|_| frame.is_trimmed()) {
            entity.insert(TrimmedFrame { target: self.clone(), frame, own_anchor });
        }
        place(entity);
    }
}

/// Moves the anchors of trimmed frames after the game has flipped their sprites.
pub(crate) fn follow_flips(
    world: &mut World,
    trimmed: &mut QueryState<Entity, With<TrimmedFrame>>,
    mut entities: Local<'_, Vec<Entity>>,
) {
    entities.extend(trimmed.iter(world));
    for entity in entities.drain(..) {
        place(&mut world.entity_mut(entity));
    }
}

fn place(entity: &mut EntityWorldMut<'_>) {
    let Some(TrimmedFrame { target, frame, own_anchor }) = entity.get().cloned() else { return };
    let flips = ["flip_x", "flip_y"].map(|flip| get(entity, &target.image, flip).unwrap_or(false));
    if let Some(anchor) = &target.anchor {
        set(entity, anchor, ".0", frame.anchor(own_anchor, flips));
    }
}

fn get<T: bevy_reflect::Reflect + Copy>(
    entity: &EntityWorldMut<'_>,
    component: &ReflectComponent,
    field: &str,
) -> Option<T> {
    component.reflect(entity)?.path(field).ok().copied()
}

/// Leaves the component unchanged if it has `value` already.
fn set<T: bevy_reflect::Reflect + Copy + PartialEq>(
    entity: &mut EntityWorldMut<'_>,
    component: &ReflectComponent,
    field: &str,
    value: T,
) {
    if get(entity, component, field) != Some(value)
        && let Some(mut component) = component.reflect_mut(entity)
        && let Ok(field) = component.path_mut(field)
    {
        *field = value;
    }
}
