//! What a state puts into the world while it is active: marker components, and Bevy's states.

use std::any::{TypeId, type_name};
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_state::state::{FreelyMutableState, NextState, State};

use crate::warnings::warn_once;
use crate::{Kind, engine};

#[derive(Clone, Copy, PartialEq)]
enum EffectChange {
    Insert,
    /// After a rollback, which may have restored the marker with its data.
    InsertIfMissing,
    Remove,
}

type ApplyEffect = dyn Fn(&mut World, Entity, EffectChange) + Send + Sync;

#[derive(Clone)]
struct Effect<K: Kind> {
    state: K::State,
    apply: Arc<ApplyEffect>,
}

/// The effects on one marker type or one Bevy state type. At most one of them applies at a time.
#[derive(Clone)]
struct EffectGroup<K: Kind> {
    id: TypeId,
    /// True for a Bevy state, so that a save made beneath a pause menu brings the level back.
    includes_suspended: bool,
    effects: Vec<Effect<K>>,
}

impl<K: Kind> EffectGroup<K> {
    /// The index of the effect that applies now.
    fn choose(&self, instance: &K::Instance, world: &mut World) -> Option<usize> {
        let (mut active, mut suspended) = (None, None);
        for (index, Effect { state, .. }) in self.effects.iter().enumerate() {
            match K::state_id(instance, state) {
                Some(id) if engine::read(instance).is_active(id) => active = Some(index),
                Some(id) if engine::read(instance).time_in(id).is_some() => suspended = Some(index),
                Some(_) => {}
                None => warn_once(
                    world,
                    format!(
                        "a marker or a Bevy state waits for the state {state:?}, which its machine lacks"
                    ),
                ),
            }
        }
        active.or(suspended.filter(|_| self.includes_suspended))
    }
}

/// A machine's effects. Its clones share them.
#[derive(Clone)]
pub(crate) struct Effects<K: Kind>(Arc<Vec<EffectGroup<K>>>);

impl<K: Kind> Default for Effects<K> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<K: Kind> Effects<K> {
    pub(crate) fn add_marker<B: Bundle + Clone>(&mut self, state: K::State, marker: B) {
        self.add(TypeId::of::<B>(), false, state, move |world, entity, change| {
            let Ok(mut entity) = world.get_entity_mut(entity) else { return };
            match change {
                EffectChange::Insert => entity.insert(marker.clone()),
                EffectChange::InsertIfMissing => entity.insert_if_new(marker.clone()),
                EffectChange::Remove => entity.remove::<B>(),
            };
        });
    }

    pub(crate) fn add_state<S: FreelyMutableState>(&mut self, state: K::State, value: S) {
        self.add(TypeId::of::<State<S>>(), true, state, move |world, _, change| {
            let Some(mut next) = world.get_resource_mut::<NextState<S>>() else {
                let name = type_name::<S>();
                let warning = format!(
                    "a state machine drives `{name}`, but the app has no such state; call `init_state`"
                );
                return warn_once(world, warning);
            };
            if change != EffectChange::Remove {
                NextState::set_if_neq(&mut next, value.clone());
            }
        });
    }

    fn add(
        &mut self,
        id: TypeId,
        includes_suspended: bool,
        state: K::State,
        apply: impl Fn(&mut World, Entity, EffectChange) + Send + Sync + 'static,
    ) {
        let groups = Arc::make_mut(&mut self.0);
        let effect = Effect { state, apply: Arc::new(apply) };
        match groups.iter_mut().find(|group| group.id == id) {
            Some(group) => group.effects.push(effect),
            None => groups.push(EffectGroup { id, includes_suspended, effects: vec![effect] }),
        }
    }

    pub(crate) fn remove_all(&self, world: &mut World, entity: Entity) {
        for group in self.0.iter() {
            (group.effects[0].apply)(world, entity, EffectChange::Remove);
        }
    }
}

/// The effects that are in the world now.
pub(crate) struct AppliedEffects<K: Kind> {
    effects: Option<Effects<K>>,
    /// For each group, the index of its applied effect.
    chosen: Vec<Option<usize>>,
}

impl<K: Kind> Default for AppliedEffects<K> {
    fn default() -> Self {
        Self { effects: None, chosen: Vec::new() }
    }
}

impl<K: Kind> AppliedEffects<K> {
    pub(crate) fn remove_all(self, world: &mut World, entity: Entity) {
        if let Some(effects) = self.effects {
            effects.remove_all(world, entity);
        }
    }

    /// Makes the world match the states of `instance`. If it `was_restored`, the markers may have
    /// been restored too, so none is assumed to be present or absent.
    pub(crate) fn update(
        &mut self,
        effects: &Effects<K>,
        instance: &K::Instance,
        (world, entity): (&mut World, Entity),
        was_restored: bool,
    ) {
        if self.effects.as_ref().is_none_or(|old| !Arc::ptr_eq(&old.0, &effects.0)) {
            let new = Self { effects: Some(effects.clone()), chosen: vec![None; effects.0.len()] };
            std::mem::replace(self, new).remove_all(world, entity);
        }
        for (group, chosen) in effects.0.iter().zip(&mut self.chosen) {
            let new = group.choose(instance, world);
            let old = std::mem::replace(chosen, new);
            let change = match new {
                _ if old == new && !was_restored => continue,
                Some(_) if was_restored && (old.is_none() || old == new) => {
                    EffectChange::InsertIfMissing
                }
                Some(_) => EffectChange::Insert,
                None => EffectChange::Remove,
            };
            (group.effects[new.unwrap_or(0)].apply)(world, entity, change);
        }
    }
}
