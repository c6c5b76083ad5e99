//! The loop that updates machines without access to the world.

use std::time::Duration;

use bevy_asset::{AssetServer, Assets};
use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{QueryData, QueryFilter};
use bevy_ecs::system::SystemState;
use kinestate::{Action, Context, Guard, Host};

use super::{PendingStep, PendingWork, Stepper, full, sync};
use crate::bind::{HierarchyChanges, PropertyWrite, SyncCause};
use crate::disabling::DisabledBy;
use crate::engine::{
    self, ActionIndex, CueIndex, GuardIndex, Handle, Hooks, Inspect, Micros, StateIndex, TraceEvent,
};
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
    /// Steps one machine, or lists it for a full step.
    #[inline(always)]
    fn step<K: Kind>(&mut self, mut item: MachineEntityItem<'_, '_, K>) {
        let machine = item.machine.bypass_change_detection();
        let runtime = item.runtime.bypass_change_detection();
        let (entity, order) = (item.entity, runtime.order(machine));
        let dt = item.time_scale.map_or(Some(self.dt), |scale| scale.apply(self.delta));
        #[cfg(feature = "why")]
        let is_traced = machine.trace.is_some();
        #[cfg(not(feature = "why"))]
        let is_traced = false;
        if machine.is_settled()
            && let Some(instance) = &mut machine.instance
            && dt.is_none_or(|dt| self.try_update(entity, instance, dt, is_traced))
        {
            #[cfg(feature = "why")]
            if let Some(trace) = &mut machine.trace {
                trace.replay(instance, self.backup, dt);
            }
            machine.revision.steps += 1;
            runtime.synced = Some(machine.revision);
            let stamp = (order, machine.revision.steps);
            runtime.bindings.collect_changes(instance, stamp, &mut self.work.writes);
        } else {
            self.work.steps.push(PendingStep { order, entity, dt, run: full::step::<K> });
        }
    }

    /// Updates `instance`. If that needed the world, it undoes the update and returns false.
    #[inline(always)]
    fn try_update(
        &mut self,
        _entity: Entity,
        instance: &mut impl Inspect,
        dt: Micros,
        is_traced: bool,
    ) -> bool {
        #[cfg(feature = "link")]
        let watched_call = self.watched.begin(_entity, instance);
        // Only a cue can make a sleeping instance need the world.
        let is_asleep = instance.__as_instance().is_some_and(|it| dt < it.wake_in());
        if is_traced || !is_asleep || !engine::read(instance).tables().animation.cues.is_empty() {
            engine::store(instance).clone_into(self.backup);
        }
        let mut needs_world = NeedsWorld(false);
        match instance.__as_instance() {
            Some(loaded) => _ = loaded.update(Duration::from_micros(dt), &mut needs_world),
            None => engine::update(instance, dt, &mut needs_world),
        }
        if needs_world.0 {
            engine::store_mut(instance).copy_from_slice(self.backup);
            return false;
        }
        #[cfg(feature = "link")]
        if let Some(call) = watched_call {
            call.end_without_hooks(instance, engine::CallKind::Update(dt));
        }
        true
    }
}

/// Hooks that only record whether there was a guard, an action, a cue or a transition.
struct NeedsWorld(bool);

impl<T> Hooks<T, [u8]> for NeedsWorld {
    fn guard(&mut self, _: GuardIndex, _: Handle<'_, T, [u8]>) -> bool {
        self.0 = true;
        false
    }

    fn action(&mut self, _: ActionIndex, _: Handle<'_, T, [u8]>) {
        self.0 = true;
    }

    fn cue(&mut self, _: CueIndex, _: StateIndex, _: Handle<'_, T, [u8]>) {
        self.0 = true;
    }

    #[inline(always)]
    fn observe(&mut self, event: TraceEvent) {
        self.0 |= matches!(event, TraceEvent::Moving { .. } | TraceEvent::Overflow);
    }
}

impl Host for NeedsWorld {
    fn guard(&mut self, _: Guard<'_>, _: &Context<'_>) -> bool {
        self.0 = true;
        false
    }

    fn action(&mut self, _: Action<'_>, _: &mut Context<'_>) {
        self.0 = true;
    }

    fn observe_cue(&mut self, _: CueIndex, _: StateIndex) {
        self.0 = true;
    }

    #[inline(always)]
    fn observe(&mut self, event: TraceEvent) {
        Hooks::<(), [u8]>::observe(self, event);
    }
}
