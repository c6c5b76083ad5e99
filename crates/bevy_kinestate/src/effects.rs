//! What holds in the world while a state is active: marker components, and Bevy's states.

use std::any::{TypeId, type_name};
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_state::state::{FreelyMutableState, NextState, State};
use kinestate::__private::Inspect;
use kinestate_core::Machine;

use crate::Kind;
use crate::complaints::complain;

type Apply = dyn Fn(&mut World, Entity, bool) + Send + Sync;

#[derive(Clone)]
struct Effect<K: Kind> {
    state: K::State,
    /// Of the effects on one marker or one state type, one is in force at most.
    group: TypeId,
    /// Puts it in force, or with false withdraws it.
    apply: Arc<Apply>,
}

#[derive(Clone)]
pub(crate) struct Effects<K: Kind>(Arc<Vec<Effect<K>>>);

impl<K: Kind> Default for Effects<K> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

/// What has been done to the world.
pub(crate) struct InForce<K: Kind> {
    effects: Option<Effects<K>>,
    /// For each of those. It is empty if that is not known.
    flags: Vec<bool>,
}

impl<K: Kind> InForce<K> {
    pub(crate) const NONE: Self = Self { effects: None, flags: Vec::new() };

    /// After a rollback, the game may have put markers back too.
    pub(crate) fn doubt(&mut self) {
        self.flags.clear();
    }

    /// Withdraws the effects of a machine that has been replaced.
    fn hand_over(&mut self, heir: &Effects<K>, world: &mut World, entity: Entity) {
        if self.effects.as_ref().is_none_or(|effects| !Arc::ptr_eq(&effects.0, &heir.0)) {
            self.effects.replace(heir.clone()).inspect(|old| old.withdraw(world, entity));
            self.doubt();
        }
    }
}

impl<K: Kind> Effects<K> {
    pub(crate) fn add_marker<B: Bundle + Clone>(&mut self, state: K::State, marker: B) {
        self.add::<B>(state, move |world, entity, wanted| {
            let Ok(mut entity) = world.get_entity_mut(entity) else { return };
            _ = if wanted { entity.insert(marker.clone()) } else { entity.remove::<B>() };
        });
    }

    pub(crate) fn add_state<S: FreelyMutableState>(&mut self, state: K::State, value: S) {
        self.add::<State<S>>(state, move |world, _, wanted| match world.get_resource_mut::<NextState<S>>() {
            Some(mut next) if wanted => NextState::set_if_neq(&mut next, value.clone()),
            Some(_) => {}
            None => complain(world, format!("a state machine drives `{}`, but the app has no such state; call `init_state`", type_name::<S>())),
        });
    }

    fn add<Group: 'static>(
        &mut self,
        state: K::State,
        apply: impl Fn(&mut World, Entity, bool) + Send + Sync + 'static,
    ) {
        Arc::make_mut(&mut self.0).push(Effect {
            state,
            group: TypeId::of::<Group>(),
            apply: Arc::new(apply),
        });
    }

    /// Brings the world in line with the active states.
    pub(crate) fn apply(
        &self,
        instance: &K::Instance,
        in_force: &mut InForce<K>,
        world: &mut World,
        entity: Entity,
    ) {
        in_force.hand_over(self, world, entity);
        let (tables, _, store) = instance.__parts();
        let mut wanted = vec![false; self.0.len()];
        for (index, Effect { state, group, .. }) in self.0.iter().enumerate().rev() {
            let Some(id) = K::state_id(instance, state) else {
                complain(
                    world,
                    format!(
                        "a marker or a Bevy state waits for the state {state:?}, which its machine lacks"
                    ),
                );
                continue;
            };
            let overruled =
                self.0.iter().zip(&wanted).any(|(other, &wanted)| wanted && other.group == *group);
            wanted[index] = !overruled && Machine::new(tables, store).is_active(id);
        }
        for (index, effect) in self
            .0
            .iter()
            .enumerate()
            .filter(|&(index, _)| in_force.flags.get(index) != Some(&wanted[index]))
        {
            let replaced = !wanted[index]
                && self
                    .0
                    .iter()
                    .zip(&wanted)
                    .any(|(other, &wanted)| wanted && other.group == effect.group);
            if !replaced {
                (effect.apply)(world, entity, wanted[index]);
            }
        }
        in_force.flags = wanted;
    }

    pub(crate) fn withdraw(&self, world: &mut World, entity: Entity) {
        self.0.iter().for_each(|effect| (effect.apply)(world, entity, false));
    }
}
