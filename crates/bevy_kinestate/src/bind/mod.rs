//! Which field of which entity each of a machine's properties drives.

mod field;
mod frame;
mod hierarchy;
mod leaf;
mod resolve;
mod value;

use std::sync::Arc;

use bevy_ecs::archetype::ArchetypeId;
use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;
use bevy_math::{Rect, Vec2};
use bevy_picking::Pickable;
use field::EntityField;
use frame::FrameRect;
pub(crate) use frame::follow_flips;
pub(crate) use hierarchy::{HierarchyChanges, watch_removals};
use kinestate::view::{MachineView, PropertyMeaning, PropertyPath};
use value::FieldValue;

use crate::StateMachine;
use crate::engine::{self, Inspect, PropertyIndex, RawValue, TableIndex, quote};
use crate::runtime::StepOrder;
use crate::warnings::{about, warn_once};

#[derive(Default)]
pub(crate) struct Bindings {
    /// The identity of the chart that they were resolved for.
    chart: Option<u64>,
    /// One for each property. It is `None` if the path reaches nothing.
    targets: Vec<Option<Binding>>,
    /// True if some path goes to a child, or reaches nothing.
    pub(crate) depend_on_hierarchy: bool,
    /// True if the paths must be resolved again.
    pub(crate) are_stale: bool,
    /// The entity's archetype when the paths were resolved.
    archetype: Option<ArchetypeId>,
}

struct Binding {
    entity: Entity,
    field: Arc<EntityField>,
    /// What the property's path means, with the letter of its part.
    meaning: (Option<PropertyMeaning>, Option<char>),
    /// The field's value before the machine first wrote to it.
    original: Option<RawValue>,
    /// The step that last wrote to it.
    written_at: u64,
    /// True until the field has been given the machine's value for the first time.
    is_new: bool,
}

/// A value on its way to a component.
pub(crate) struct PropertyWrite {
    pub(crate) order: StepOrder,
    entity: Entity,
    field: Arc<EntityField>,
    value: FieldValue,
    /// Set for a held value. It is not written to a field that already reads as it, because one
    /// number can stand for a whole vector or rotation, whose other parts would be lost.
    held: Option<RawValue>,
}

/// Applies and empties `writes`. If two machines drive one field, the later machine wins.
pub(crate) fn apply_writes(writes: &mut Vec<PropertyWrite>, world: &mut World) {
    if !writes.is_sorted_by_key(|write| write.order) {
        writes.sort_by_key(|write| write.order);
    }
    for PropertyWrite { entity, field, value, held, .. } in writes.drain(..) {
        let is_there = held.is_some() && held == field.read(world, entity);
        if !is_there && !field.write(world, entity, &value) {
            let path = quote(&field.path);
            warn_once(world, format!("the property {path} has a value that its field cannot take"));
        }
    }
}

/// Why a machine's values are being written outside of a step.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SyncCause {
    /// Its chart or its hierarchy has changed.
    Rebound,
    /// The game has inserted or overwritten the component.
    Replaced,
    /// A rollback library has restored it, along with every component that changed after this tick.
    RolledBack(Tick),
}

impl Bindings {
    #[inline]
    pub(crate) fn are_current(&self, instance: &impl Inspect) -> bool {
        !self.are_stale && self.chart == Some(engine::names(instance).identity())
    }

    /// True if some path reached nothing, and the entity has gained or lost a component since.
    pub(crate) fn may_reach_more(&self, world: &World, entity: Entity) -> bool {
        self.targets.iter().any(Option::is_none) && self.archetype != archetype(world, entity)
    }

    /// Finds the entity and field of each property. A target that is still right is kept.
    pub(crate) fn resolve(&mut self, instance: &impl Inspect, world: &mut World, root: Entity) {
        log::debug!("resolving the property paths of {root}");
        let (chart, identity) =
            (MachineView::of(instance).chart(), engine::names(instance).identity());
        if self.chart.replace(identity) != Some(identity) {
            self.targets.clear();
        }
        if chart.has_listeners()
            && let Ok(mut root) = world.get_entity_mut(root)
        {
            // A sprite without it is never picked.
            root.insert_if_new(Pickable::default());
        }
        let source =
            world.get::<StateMachine>(root).map(StateMachine::asset_source).unwrap_or_default();
        self.targets.resize_with(chart.properties().len(), || None);
        for (property, target) in chart.properties().zip(&mut self.targets) {
            let found = resolve::entity(world, root, property.path()).and_then(|entity| {
                if let Some(known) = target.take().filter(|known| known.entity == entity) {
                    return Ok(known);
                }
                let field = Arc::new(resolve::field(world, entity, (chart, property), &source)?);
                let original = field.read(world, entity);
                let PropertyPath { meaning, part, .. } = property.path();
                let meaning = (meaning, part.chars().next());
                Ok(Binding { entity, field, meaning, original, written_at: 0, is_new: true })
            });
            if let Err(problem) = &found {
                let problem =
                    format!("the property {} reaches nothing: {problem}", quote(property.name()));
                warn_once(world, about(instance, &problem));
            }
            *target = found.ok();
        }
        self.depend_on_hierarchy = (self.targets.iter())
            .any(|target| target.as_ref().is_none_or(|target| target.entity != root));
        (self.are_stale, self.archetype) = (false, archetype(world, root));
    }

    /// Takes each field's value as the held value of a property that nothing drives, so that a
    /// fade starts from wherever the game has put it.
    pub(crate) fn read_held_values(&self, instance: &mut impl Inspect, world: &World) {
        let mut machine = engine::edit(instance);
        for (property, target) in self.targets() {
            if machine.is_running() && machine.is_driven(property) {
                continue;
            }
            let Some(current) = target.field.read(world, target.entity) else { continue };
            if !is_near(current, machine.shown(property)) {
                // A field that is not finite keeps the earlier held value.
                _ = machine.hold(property, current);
            }
            // A state may set the same number, and that must still reach the whole field.
            machine.forget_reported(property);
        }
    }

    /// Adds the writes that bring the fields up to date with a machine that has made `steps`.
    pub(crate) fn sync(
        &mut self,
        instance: &mut impl Inspect,
        world: &World,
        (cause, order, steps): (SyncCause, StepOrder, u64),
        writes: &mut Vec<PropertyWrite>,
    ) {
        for index in 0..self.targets.len() {
            let Some(target) = &mut self.targets[index] else { continue };
            let (property, mut machine) = (PropertyIndex::new(index), engine::edit(instance));
            let is_new = std::mem::take(&mut target.is_new);
            if is_new
                && machine.is_running()
                && let (None, Some(original)) = (machine.held(property), target.original)
            {
                _ = machine.hold(property, original);
            }
            let is_driven = machine.is_running() && machine.is_driven(property);
            let is_outdated = match cause {
                SyncCause::Rebound => is_driven && is_new,
                SyncCause::Replaced => is_driven,
                SyncCause::RolledBack(began) => {
                    (is_driven || target.written_at > steps)
                        && !target.field.has_changed_since(world, target.entity, began)
                }
            };
            if is_outdated && let Some(value) = machine.shown(property) {
                self.add_write(instance, (property, value), (order, steps), writes);
            }
        }
    }

    /// Adds the writes that undo all of the machine's, except in components restored after `began`.
    pub(crate) fn undo_writes(
        &mut self,
        world: &World,
        (began, order): (Tick, StepOrder),
        writes: &mut Vec<PropertyWrite>,
    ) {
        for Binding { entity, field, original, written_at, .. } in self.targets.iter_mut().flatten()
        {
            if std::mem::take(written_at) == 0 || field.has_changed_since(world, *entity, began) {
                continue;
            }
            let value = match (field.quaternion_part(), *original) {
                (Some((_, parts)), _) => FieldValue::rotation(parts),
                (None, Some(RawValue::Number(number))) => FieldValue::Number(number),
                (None, Some(RawValue::Bool(flag))) => FieldValue::Bool(flag),
                (None, Some(RawValue::Text(_)) | None) => continue,
            };
            let (entity, field, held) = (*entity, field.clone(), *original);
            writes.push(PropertyWrite { order, entity, field, value, held });
        }
    }

    /// Adds a write for each value that has changed in the step that made `steps`.
    #[inline(always)]
    pub(crate) fn collect_changes(
        &mut self,
        instance: &mut impl Inspect,
        stamp: (StepOrder, u64),
        writes: &mut Vec<PropertyWrite>,
    ) {
        if engine::read(instance).is_stale() {
            self.collect_stale(instance, stamp, writes);
        }
    }

    #[inline(never)]
    fn collect_stale(
        &mut self,
        instance: &mut impl Inspect,
        stamp: (StepOrder, u64),
        writes: &mut Vec<PropertyWrite>,
    ) {
        let mut next = 0;
        while let Some(change) = instance.__next_change(next) {
            next = change.0.index() + 1;
            self.add_write(instance, change, stamp, writes);
        }
    }

    /// A write is large, so it is pushed here and not returned.
    #[inline(always)]
    fn add_write(
        &mut self,
        instance: &impl Inspect,
        (property, value): (PropertyIndex, RawValue),
        (order, steps): (StepOrder, u64),
        writes: &mut Vec<PropertyWrite>,
    ) {
        let Some(Some(target)) = self.targets.get_mut(property.index()) else { return };
        let (entity, field) = (target.entity, target.field.clone());
        target.written_at = steps;
        let machine = engine::read(instance);
        let held = (!machine.is_running() || !machine.is_driven(property)).then_some(value);
        let value = match (field.quaternion_part(), value) {
            (Some((_, original)), _) => self.quaternion(instance, &field, original),
            (None, _) if field.is_frame() => {
                let Some(frame) = self.frame(instance, entity) else { return };
                FieldValue::Frame(frame)
            }
            (None, RawValue::Number(number)) => FieldValue::Number(number),
            (None, RawValue::Bool(_) | RawValue::Text(_)) => {
                engine::public_value(instance, value).into()
            }
        };
        writes.push(PropertyWrite { order, entity, field, value, held });
    }

    /// The frame that `entity` shows, if all of its rectangle is known.
    #[inline(never)]
    fn frame(&self, instance: &impl Inspect, entity: Entity) -> Option<FrameRect> {
        let (machine, chart) = (engine::read(instance), MachineView::of(instance).chart());
        let shown = |meaning, part| {
            let mut own = self.targets().filter(|(_, target)| target.entity == entity);
            let (property, _) = own.find(|(_, target)| target.meaning == (Some(meaning), part))?;
            Some(engine::public_value(instance, machine.shown(property)?))
        };
        let pair = |meaning, [x, y]: [_; 2]| {
            Some(Vec2::new(
                shown(meaning, Some(x))?.as_number()?,
                shown(meaning, Some(y))?.as_number()?,
            ))
        };
        let corner = pair(PropertyMeaning::FrameRect, ['x', 'y'])?;
        let size = pair(PropertyMeaning::FrameRect, ['w', 'h'])?;
        let trim = pair(PropertyMeaning::FrameTrim, ['x', 'y']).unwrap_or_default();
        let canvas = || {
            let sheet = chart.sheet(shown(PropertyMeaning::Texture, None)?.as_text()?)?;
            let [width, height] =
                sheet.canvas(shown(PropertyMeaning::Frame, None)?.as_number()? as usize)?;
            Some(Vec2::new(width as f32, height as f32))
        };
        Some(FrameRect {
            rect: Rect { min: corner, max: corner + size },
            trim,
            canvas: canvas().unwrap_or(size),
        })
    }

    /// The quaternion that `field` is a part of. Parts that the machine lacks keep their `original`.
    #[inline(never)]
    fn quaternion(
        &self,
        instance: &impl Inspect,
        field: &EntityField,
        original: [f32; 4],
    ) -> FieldValue {
        let mut parts = original;
        for (property, sibling) in self.targets().filter(|(_, other)| other.field.is_sibling(field))
        {
            if let Some((part, _)) = sibling.field.quaternion_part()
                && let Some(RawValue::Number(number)) = engine::read(instance).shown(property)
            {
                parts[part] = number;
            }
        }
        FieldValue::rotation(parts)
    }

    fn targets(&self) -> impl Iterator<Item = (PropertyIndex, &Binding)> {
        (self.targets.iter().enumerate())
            .filter_map(|(index, target)| Some((PropertyIndex::new(index), target.as_ref()?)))
    }
}

fn archetype(world: &World, entity: Entity) -> Option<ArchetypeId> {
    Some(world.get_entity(entity).ok()?.archetype().id())
}

/// An angle or a colour that is written to a component does not read back bit for bit.
fn is_near(current: RawValue, shown: Option<RawValue>) -> bool {
    match (current, shown) {
        (RawValue::Number(current), Some(RawValue::Number(shown))) => {
            (current - shown).abs() <= 1e-5 * shown.abs().max(1.0)
        }
        _ => Some(current) == shown,
    }
}
