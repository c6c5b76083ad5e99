//! The loop that updates machines without access to the world.

use std::time::Duration;

use bevy_asset::{AssetServer, Assets};
use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{QueryData, QueryFilter};
use bevy_ecs::system::SystemState;

use super::needs::WorldNeeds;
use super::{PendingStep, PendingWork, Stepper, full, polled, sync};
use crate::bind::{HierarchyChanges, PropertyWrite, SyncCause};
use crate::disabling::DisabledBy;
use crate::engine::{self, Inspect, Micros};
use crate::runtime::MachineRuntime;
use crate::{Kind, MachineAsset, MachineTimeScale, StateMachine};

#[derive(QueryData)]
#[query_data(mutable)]
struct MachineEntity<K: Kind> {
    entity: Entity,
    machine: &'static mut StateMachine<K>,
    runtime: &'static mut MachineRuntime<K>,
    time_scale: Option<&'static MachineTimeScale>,
    is_disabled: Has<Disabled>,
    disabled_by: Option<&'static DisabledBy>,
}

type StepParams<K, Filter> = (
    Query<'static, 'static, MachineEntity<K>, Filter>,
    Option<Res<'static, Assets<MachineAsset>>>,
    Option<Res<'static, AssetServer>>,
    HierarchyChanges<'static, 'static>,
);

pub(super) struct KindStepper<K: Kind, Filter: QueryFilter + 'static> {
    params: SystemState<StepParams<K, Filter>>,
    /// Using `params` again would reset its change detection.
    machines: QueryState<MachineEntity<K>, Filter>,
    /// Space for a copy of one instance.
    backup: Vec<u8>,
}

impl<K: Kind, Filter: QueryFilter> KindStepper<K, Filter> {
    pub(super) fn new(world: &mut World) -> Self {
        Self {
            params: SystemState::new(world),
            machines: QueryState::new(world),
            backup: Vec::new(),
        }
    }
}

impl<K: Kind, Filter: QueryFilter> Stepper for KindStepper<K, Filter> {
    fn step_quickly(&mut self, world: &mut World, delta: Duration, work: &mut PendingWork) {
        let mut frame = QuickStep {
            delta,
            dt: engine::micros(delta),
            backup: &mut self.backup,
            work,
            #[cfg(feature = "link")]
            watched: crate::link::watched::<K>(world),
        };
        let Ok((mut machines, assets, server, hierarchy)) = self.params.get_mut(world) else {
            return;
        };
        let (mut unsynced, mut rearranged) = (Vec::new(), None);
        for mut item in &mut machines {
            let machine = item.machine.bypass_change_detection();
            let runtime = item.runtime.bypass_change_detection();
            if runtime.bindings.depend_on_hierarchy {
                let rearranged = rearranged.get_or_insert_with(|| hierarchy.affected_entities());
                runtime.bindings.are_stale |= rearranged.contains(&item.entity);
            }
            if item.is_disabled && item.disabled_by != Some(&DisabledBy::OwnMachine) {
                continue;
            }
            machine.follow_asset(assets.as_deref(), server.as_deref());
            let Some(instance) = &machine.instance else { continue };
            if runtime.synced != Some(machine.revision) {
                unsynced.push((runtime.order(machine), item.entity, SyncCause::Replaced));
            } else if !runtime.bindings.are_current(instance) {
                unsynced.push((runtime.order(machine), item.entity, SyncCause::Rebound));
            } else {
                frame.step(item);
            }
        }

        unsynced.sort_unstable_by_key(|&(order, ..)| order);
        for (_, entity, cause) in unsynced {
            sync::sync_now::<K>(world, entity, cause);
            if let Ok(item) = self.machines.get_mut(world, entity) {
                frame.step(item);
            }
        }
    }

    fn sync_restored(&mut self, world: &mut World, began: Tick, writes: &mut Vec<PropertyWrite>) {
        let mut restored = Vec::new();
        for item in self.machines.iter(world) {
            if item.runtime.synced != Some(item.machine.revision) {
                restored.push((
                    item.runtime.order(item.machine),
                    item.entity,
                    item.machine.revision,
                ));
            }
        }
        restored.sort_unstable_by_key(|&(order, ..)| order);
        for (_, entity, revision) in restored {
            if revision.steps == 0 {
                sync::undo_start::<K>(world, entity, (revision.serial, began), writes);
            } else {
                sync::sync::<K>(world, entity, SyncCause::RolledBack(began), writes);
            }
        }
    }
}

struct QuickStep<'a> {
    delta: Duration,
    /// `delta`, for the machines that have no time scale.
    dt: Micros,
    backup: &'a mut Vec<u8>,
    work: &'a mut PendingWork,
    #[cfg(feature = "link")]
    watched: crate::link::WatchedEntities,
}

impl QuickStep<'_> {
    /// Steps one machine, or lists it for a step with the world.
    #[inline(always)]
    fn step<K: Kind>(&mut self, mut item: MachineEntityItem<'_, '_, K>) {
        let machine = item.machine.bypass_change_detection();
        let runtime = item.runtime.bypass_change_detection();
        let dt = item.time_scale.map_or(Some(self.dt), |scale| scale.apply(self.delta));
        let needs = match (machine.is_settled(), dt) {
            (false, _) => WorldNeeds { full_step: true, answers: false },
            (true, None) => WorldNeeds::default(),
            (true, Some(_)) if machine.asks_guards => {
                WorldNeeds { full_step: false, answers: true }
            }
            (true, Some(dt)) => self.try_update(item.entity, machine, dt),
        };
        if needs == WorldNeeds::default() {
            #[cfg(feature = "why")]
            if let (Some(trace), Some(instance)) = (&mut machine.trace, &machine.instance) {
                trace.replay(instance, self.backup, dt);
            }
            return commit((machine, runtime), &mut self.work.writes);
        }
        // What followed a guard may depend on its answer.
        let run = if needs.answers { polled::step::<K> } else { full::step::<K> };
        let (order, entity) = (runtime.order(machine), item.entity);
        self.work.steps.push(PendingStep { order, entity, dt, run });
    }

    /// Updates `machine`. If that needed the world, it undoes the update.
    #[inline(always)]
    fn try_update<K: Kind>(
        &mut self,
        _entity: Entity,
        machine: &mut StateMachine<K>,
        dt: Micros,
    ) -> WorldNeeds {
        let (is_traced, mut needs) = (machine.is_traced(), WorldNeeds::default());
        let Some(instance) = &mut machine.instance else { return needs };
        #[cfg(feature = "link")]
        let watched_call = self.watched.begin(_entity, instance);
        if is_traced || !instance.__sleep_through(dt) {
            engine::store(instance).clone_into(self.backup);
            match instance.__as_instance() {
                Some(loaded) => _ = loaded.update(Duration::from_micros(dt), &mut needs),
                None => engine::update::<K>(instance.__parts_mut(), dt, &mut needs),
            }
            if needs != WorldNeeds::default() {
                engine::store_mut(instance).copy_from_slice(self.backup);
                return needs;
            }
        }
        #[cfg(feature = "link")]
        if let Some(call) = watched_call {
            call.end_without_hooks(instance, engine::CallKind::Update(dt));
        }
        needs
    }
}

/// Counts a step in which no state changed, and adds the values that did to `writes`.
#[inline(always)]
pub(super) fn commit<K: Kind>(
    (machine, runtime): (&mut StateMachine<K>, &mut MachineRuntime<K>),
    writes: &mut Vec<PropertyWrite>,
) {
    machine.revision.steps += 1;
    runtime.synced = Some(machine.revision);
    let stamp = (runtime.order(machine), machine.revision.steps);
    if let Some(instance) = &mut machine.instance {
        runtime.bindings.collect_changes(instance, stamp, writes);
    }
}
