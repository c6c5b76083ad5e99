//! Which part of which entity each of a machine's properties goes to.

mod field;
mod leaf;
mod resolve;

use std::sync::Arc;

use bevy_ecs::archetype::ArchetypeId;
use bevy_ecs::prelude::*;
use bevy_picking::Pickable;
use bevy_picking::pointer::PointerId;
use field::{Field, Given};
use kinestate::__private::{Inspect, Table, value};
use kinestate_compiler::text::quote;
use kinestate_core::Machine;
use kinestate_core::tables::{self, Id, PropertyId};

use crate::Kind;
use crate::complaints::complain;
use crate::effects::InForce;

/// What the plugin keeps beside a machine. It is no part of a rollback, so it can notice one.
#[derive(Component)]
pub(crate) struct Bindings<K: Kind> {
    /// The identity of the chart that they are for.
    chart: Option<u64>,
    /// By property. `None` where its path leads nowhere.
    targets: Vec<Option<Target>>,
    /// Whether some path goes to a child, or nowhere.
    reaches_out: bool,
    /// Whether the paths are to be followed again.
    pub(crate) retry: bool,
    /// The entity's when they last were.
    archetype: Option<ArchetypeId>,
    /// The machine's steps, and the bytes of its states, after its last step here.
    steps: u64,
    states: Vec<u8>,
    pub(crate) effects: InForce<K>,
    pub(crate) pressed_by: Option<PointerId>,
}

impl<K: Kind> Default for Bindings<K> {
    fn default() -> Self {
        Self {
            chart: None,
            targets: Vec::new(),
            reaches_out: false,
            retry: false,
            archetype: None,
            steps: 0,
            states: Vec::new(),
            effects: InForce::NONE,
            pressed_by: None,
        }
    }
}

struct Target {
    entity: Entity,
    field: Arc<Field>,
}

/// A value on its way to a component.
pub(crate) struct Write {
    entity: Entity,
    field: Arc<Field>,
    value: Given,
}

impl Write {
    pub(crate) fn apply(self, world: &mut World) {
        if !self.field.write(world, self.entity, &self.value) {
            complain(
                world,
                format!(
                    "the property {} has a value that its field cannot take",
                    quote(&self.field.property)
                ),
            );
        }
    }
}

/// A machine, as a warning calls it.
pub(crate) fn title(instance: &impl Inspect) -> String {
    let names = instance.__parts().1;
    let file = names.path().map(|path| path.to_string_lossy());
    format!("the state machine {}", quote(file.as_deref().or(names.machine()).unwrap_or_default()))
}

impl<K: Kind> Bindings<K> {
    /// Whether a change elsewhere in the hierarchy can matter to it.
    pub(crate) fn depends_on_others(&self) -> bool {
        self.reaches_out
    }

    /// Whether `instance` is as the last step here left it, but for its inputs.
    pub(crate) fn is_in_step(&self, instance: &K::Instance, steps: u64) -> bool {
        let (tables, names, store) = instance.__parts();
        !self.retry
            && self.steps == steps
            && self.chart == Some(names.identity())
            && store[tables.layout.areas().states] == self.states
    }

    /// Answers whether the states are other than they were.
    pub(crate) fn note_states(&mut self, instance: &K::Instance) -> bool {
        let (tables, _, store) = instance.__parts();
        let states = &store[tables.layout.areas().states];
        let moved = self.states != states;
        states.clone_into(&mut self.states);
        moved
    }

    /// Follows the paths if that is due, and takes the components' own values as the held ones.
    pub(crate) fn prepare(
        &mut self,
        instance: &mut K::Instance,
        steps: u64,
        world: &mut World,
        entity: Entity,
    ) {
        let identity = Some(instance.__parts().1.identity());
        if self.chart != identity {
            (self.chart, self.archetype) = (identity, None);
            self.targets.clear();
        }
        let is_incomplete =
            self.targets.iter().any(Option::is_none) && self.archetype != archetype(world, entity);
        let fresh = if self.archetype.is_none() || self.retry || is_incomplete {
            self.follow_paths(instance, world, entity)
        } else {
            Vec::new()
        };
        let jumped = self.steps != steps;
        if jumped {
            self.effects.doubt();
        }

        let (tables, store) = instance.__parts_mut();
        let mut machine = Machine::new(tables, store);
        for (index, target) in self
            .targets
            .iter()
            .enumerate()
            .filter_map(|(index, target)| Some((index, target.as_ref()?)))
        {
            let (property, is_fresh) = (PropertyId::new(index), fresh.contains(&index));
            let is_driven = machine.is_running() && machine.is_driven(property);
            // What the machine shows is on the component, unless the game has put something else there.
            let own = target.field.read(world, target.entity);
            let takes = if is_driven {
                is_fresh && machine.held(property).is_none()
            } else {
                !is_near(own, machine.shown(property))
            };
            if let Some(own) = own.filter(|_| takes) {
                _ = machine.hold(property, own);
            }
            if is_fresh || (jumped && is_driven) {
                machine.forget_reported(property);
            }
        }
    }

    /// Answers the properties that have found a new target.
    fn follow_paths(
        &mut self,
        instance: &K::Instance,
        world: &mut World,
        entity: Entity,
    ) -> Vec<usize> {
        let (tables, names, _) = instance.__parts();
        if !tables.listeners.is_empty() {
            // A sprite without it is never picked.
            _ = world
                .get_entity_mut(entity)
                .map(|mut entity| _ = entity.insert_if_new(Pickable::default()));
        }
        self.targets.resize_with(tables.animation.properties.len(), || None);
        let mut fresh = Vec::new();
        for (index, target) in self.targets.iter_mut().enumerate() {
            let path = names.name(Table::Properties, index);
            let found = resolve::entity(world, entity, path).and_then(|(found, field)| {
                if target.as_ref().is_none_or(|known| known.entity != found) {
                    let texts = resolve::texts(tables, PropertyId::new(index));
                    *target = Some(Target {
                        entity: found,
                        field: resolve::field(world, found, (path, field), texts)?.into(),
                    });
                    fresh.push(index);
                }
                Ok(())
            });
            if let Err(problem) = found {
                *target = None;
                complain(
                    world,
                    format!(
                        "{}: the property {} reaches nothing: {problem}",
                        title(instance),
                        quote(path)
                    ),
                );
            }
        }
        self.reaches_out = self
            .targets
            .iter()
            .any(|target| target.as_ref().is_none_or(|target| target.entity != entity));
        (self.retry, self.archetype) = (false, archetype(world, entity));
        fresh
    }

    /// Adds a write for each value that has changed in the step that made `steps`.
    pub(crate) fn collect(
        &mut self,
        instance: &mut K::Instance,
        steps: u64,
        writes: &mut Vec<Write>,
    ) {
        self.steps = steps;
        let mut next = 0;
        while let Some((property, shown)) = next_change(instance, next) {
            next = property.index() + 1;
            let Some(target @ Target { entity, field }) = &self.targets[property.index()] else {
                continue;
            };
            let (tables, _, store) = instance.__parts();
            let value = match field.part_of_a_rotation() {
                Some((_, rest)) => Given::rotation(self.rotation(target, rest, |property| {
                    Machine::new(tables, store).shown(property)
                })),
                None => value(tables, |place| instance.__text(place), shown).into(),
            };
            writes.push(Write { entity: *entity, field: field.clone(), value });
        }
    }

    /// The quaternion of which `one` is a part, with every part that the machine has.
    fn rotation(
        &self,
        one: &Target,
        mut parts: [f32; 4],
        shown: impl Fn(PropertyId) -> Option<tables::Value>,
    ) -> [f32; 4] {
        for (index, other) in self.targets.iter().enumerate() {
            let sibling = other
                .as_ref()
                .filter(|other| other.entity == one.entity && other.field.is_beside(&one.field));
            if let (Some((part, _)), Some(tables::Value::Number(number))) =
                (sibling.and_then(|other| other.field.part_of_a_rotation()), shown(Id::new(index)))
            {
                parts[part] = number;
            }
        }
        parts
    }

    pub(crate) fn store(self, world: &mut World, entity: Entity) {
        let Ok(mut entity) = world.get_entity_mut(entity) else { return };
        match entity.get_mut::<Self>() {
            Some(mut place) => *place = self,
            None => _ = entity.insert(self),
        }
    }
}

fn next_change(instance: &mut impl Inspect, start: usize) -> Option<(PropertyId, tables::Value)> {
    let (tables, store) = instance.__parts_mut();
    Machine::new(tables, store).next_change(start)
}

fn archetype(world: &World, entity: Entity) -> Option<ArchetypeId> {
    Some(world.get_entity(entity).ok()?.archetype().id())
}

/// An angle or a colour does not come back from its component bit for bit.
fn is_near(own: Option<tables::Value>, shown: Option<tables::Value>) -> bool {
    match (own, shown) {
        (Some(tables::Value::Number(own)), Some(tables::Value::Number(shown))) => {
            (own - shown).abs() <= 1e-5 * shown.abs().max(1.0)
        }
        _ => own == shown,
    }
}
