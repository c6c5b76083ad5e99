//! An update that needs the world only to answer guards. It allocates nothing, and reads no held values.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;

use bevy_ecs::prelude::*;

use super::full::{self, Reading};
use super::host::{self, Answers, DeferredEvent};
use super::needs::WorldNeeds;
use super::{PendingWork, quick};
use crate::bind::apply_writes;
use crate::engine::{
    self, ActionIndex, CueIndex, GuardIndex, Handle, Hooks, Micros, NameKind, StateIndex,
    TableIndex, TableSource, TraceEvent,
};
use crate::runtime::{MachineRuntime, Revision};
use crate::{Kind, StateMachine, handlers};

/// The space that all polled steps use.
#[derive(Default)]
pub(super) struct Polling {
    /// By kind: room for an instance as it was before its update.
    backups: BTreeMap<TypeId, Box<dyn Any + Send + Sync>>,
    /// The engine works on this, so that the component stays in the world for guards to read.
    store: Vec<u8>,
    answers: Answers,
}

/// Updates the machine. If that turns out to need more than guards, it is undone and made as a full step.
pub(super) fn step<K: Kind>(
    world: &mut World,
    entity: Entity,
    dt: Option<Micros>,
    work: &mut PendingWork,
) -> Vec<DeferredEvent> {
    // An earlier machine's action may have removed it, or made a call on it.
    let Some(mut machine) = world.get_mut::<StateMachine<K>>(entity) else { return Vec::new() };
    let machine = machine.bypass_change_detection();
    let (true, Some(instance), Some(micros)) = (machine.is_settled(), &machine.instance, dt) else {
        return full::step::<K>(world, entity, dt, work);
    };
    let Polling { backups, store, answers } = &mut work.polling;
    let backup = backups.entry(TypeId::of::<K>()).or_insert_with(|| Box::new(instance.clone()));
    let backup: &mut K::Instance = backup.downcast_mut().expect("each is kept under its kind");
    backup.clone_from(instance);
    engine::store(backup).clone_into(store);
    answers.clear();
    let (before, is_observed) = ((machine.revision, &*backup), machine.is_traced());
    #[cfg(feature = "link")]
    let is_observed = is_observed || crate::link::is_watched::<K>(world, entity);

    let mut host = GuardHost::<K> { world, entity, before, answers, needs: WorldNeeds::default() };
    engine::update::<K>((engine::read(backup).tables(), store), micros, &mut host);
    let reading = if host.needs.full_step { Reading::World } else { Reading::Nothing };
    let is_final = reading == Reading::Nothing && !is_observed;

    let Some(mut machine) = host::component::<K>(world, entity, before) else { return Vec::new() };
    let machine = machine.bypass_change_detection();
    machine.asks_guards = !answers.is_empty();
    if let Some(instance) = &mut machine.instance {
        let kept = if is_final { store } else { engine::store(backup) };
        engine::store_mut(instance).copy_from_slice(kept);
    }
    if !is_final {
        // Tracing and the debug link need a full step.
        return full::step_again::<K>(
            world,
            entity,
            (dt, &mut work.seeds),
            answers.clone(),
            reading,
        );
    }
    if let Ok(mut entity) = world.get_entity_mut(entity)
        && let Ok((mut machine, mut runtime)) =
            entity.get_components_mut::<(&mut StateMachine<K>, &mut MachineRuntime<K>)>()
    {
        let parts = (machine.bypass_change_detection(), runtime.bypass_change_detection());
        quick::commit(parts, &mut work.writes);
    }
    apply_writes(&mut work.writes, world);
    Vec::new()
}

/// Answers guards, until the update needs a full step.
struct GuardHost<'a, K: Kind> {
    world: &'a mut World,
    entity: Entity,
    before: (Revision, &'a K::Instance),
    answers: &'a mut Answers,
    needs: WorldNeeds,
}

impl<K: Kind, T: TableSource> Hooks<T, [u8]> for GuardHost<'_, K> {
    fn guard(&mut self, guard: GuardIndex, handle: Handle<'_, T, [u8]>) -> bool {
        if self.needs.full_step {
            return false;
        }
        if let Some(mut machine) = host::component::<K>(self.world, self.entity, self.before)
            && let Some(instance) = &mut machine.bypass_change_detection().instance
        {
            engine::store_mut(instance).copy_from_slice(handle.store());
        }
        let name = engine::names(self.before.1).name(NameKind::Guards, guard.index());
        let answer = handlers::run_guard(self.world, name, self.entity);
        self.answers.push_back((guard, answer));
        answer
    }

    fn action(&mut self, action: ActionIndex, handle: Handle<'_, T, [u8]>) {
        Hooks::action(&mut self.needs, action, handle);
    }

    fn cue(&mut self, cue: CueIndex, state: StateIndex, handle: Handle<'_, T, [u8]>) {
        Hooks::cue(&mut self.needs, cue, state, handle);
    }

    #[inline(always)]
    fn observe(&mut self, event: TraceEvent) {
        self.needs.note(event);
    }
}
