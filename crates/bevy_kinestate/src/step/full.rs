//! A step of one machine, with access to the world.

use bevy_ecs::prelude::*;

use super::host::{Answers, DeferredEvent, WorldHost};
use super::{PendingWork, sync};
use crate::bind::{SyncCause, apply_writes};
use crate::engine::{self, CallKind, Micros};
use crate::kind::SharedEvent;
use crate::queue::QueuedCall;
use crate::runtime::MachineRuntime;
use crate::seeds::SeedSource;
use crate::{Kind, StateMachine};

/// Runs the machine's queued calls and then its update. Returns the events to trigger.
pub(super) fn step<K: Kind>(
    world: &mut World,
    entity: Entity,
    dt: Option<Micros>,
    work: &mut PendingWork,
) -> Vec<DeferredEvent> {
    step_again::<K>(world, entity, (dt, &mut work.seeds), Answers::new(), Reading::World)
}

/// What a step reads before it makes its calls.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    /// Held values, and the components that paths may have come to reach.
    World,
    /// Nothing, like a quick step.
    Nothing,
}

/// As [`step`], but the guards of its update that have `answers` are not asked again.
pub(super) fn step_again<K: Kind>(
    world: &mut World,
    entity: Entity,
    (dt, seeds): (Option<Micros>, &mut SeedSource),
    answers: Answers,
    reading: Reading,
) -> Vec<DeferredEvent> {
    let runtime = world.get::<MachineRuntime<K>>(entity).filter(|_| reading == Reading::World);
    if runtime.is_some_and(|runtime| runtime.bindings.may_reach_more(world, entity)) {
        sync::sync_now::<K>(world, entity, SyncCause::Rebound);
    }
    // An earlier machine's action may have removed it.
    let Some(mut machine) = world.get_mut::<StateMachine<K>>(entity) else { return Vec::new() };
    let machine = machine.bypass_change_detection();
    // A copy is stepped, so that the component stays in the world for guards and actions to read.
    let Some(mut instance) = machine.instance.clone() else { return Vec::new() };
    seeds.seed(&mut instance, &mut machine.seeding);
    let (revision, queue) = (machine.revision, &mut machine.queue);
    let mut calls = if dt.is_some() { queue.take_one_step() } else { queue.take_while_frozen() };
    let overflowed = std::mem::take(&mut queue.overflowed);
    #[cfg(feature = "why")]
    let trace = machine.trace.take();

    if reading == Reading::World
        && let Some(runtime) = world.get::<MachineRuntime<K>>(entity)
    {
        runtime.bindings.read_held_values(&mut instance, world);
    }
    let mut host = WorldHost::<K>::new(world, entity, revision, instance.clone());
    #[cfg(feature = "why")]
    if let Some(trace) = trace {
        host.trace.insert(trace).begin_step();
    }
    if overflowed {
        host.warn("so many calls waited for its next step that the rest were dropped");
    }
    let is_starting = revision.steps == 0 && !engine::read(&instance).is_running();
    if is_starting {
        while let Some(call) = calls.pop_front_if(|call| call.only_writes_inputs()) {
            run_queued(&mut instance, call, &mut host);
        }
        run(&mut instance, CallKind::Start, None, &mut host);
    }
    for call in calls {
        run_queued(&mut instance, call, &mut host);
    }
    if let Some(dt) = dt {
        host.answers = answers;
        // The frame's time passed before a new machine existed.
        run(&mut instance, CallKind::Update(if is_starting { 0 } else { dt }), None, &mut host);
    }

    // An action may have removed or replaced the component.
    let is_present = host.component().is_some();
    #[cfg(feature = "why")]
    if let Some((trace, mut machine)) = host.trace.take().zip(host.component()) {
        machine.bypass_change_detection().trace = Some(trace);
    }
    let events = host.events;
    if is_present {
        commit::<K>(world, entity, instance);
    }
    events
}

fn run_queued<K: Kind>(
    instance: &mut K::Instance,
    call: QueuedCall<K>,
    host: &mut WorldHost<'_, K>,
) {
    let call = match call {
        QueuedCall::Pointer(pointer) => return engine::edit(instance).pointer(pointer),
        QueuedCall::CatchUp(catch_up) => {
            host.begin_call(instance, CallKind::Start, None);
            return catch_up.run(instance, host);
        }
        QueuedCall::Named(call) => call,
    };
    match call.resolve(instance).map(|call| engine::apply(instance, call)) {
        Ok(Some(kind)) => run(instance, kind, call.into_event(), host),
        Ok(None) => {}
        Err(problem) => host.warn(&problem),
    }
}

fn run<K: Kind>(
    instance: &mut K::Instance,
    kind: CallKind,
    cause: Option<SharedEvent<K>>,
    host: &mut WorldHost<'_, K>,
) {
    host.begin_call(instance, kind, cause);
    #[cfg(feature = "link")]
    if let Some(watched_call) = crate::link::begin::<K>(host.world, host.entity, instance) {
        watched_call.make(instance, kind, host);
        return;
    }
    engine::call(instance, kind, host);
}

/// Puts the stepped instance into the component, and its values and markers into the world.
fn commit<K: Kind>(world: &mut World, entity: Entity, mut instance: K::Instance) {
    let Some(mut machine) = world.get_mut::<StateMachine<K>>(entity) else { return };
    let machine = machine.bypass_change_detection();
    machine.revision.steps += 1;
    let (revision, effects) = (machine.revision, machine.effects.clone());

    let mut writes = Vec::new();
    if let Some(mut runtime) = world.get_mut::<MachineRuntime<K>>(entity) {
        runtime.synced = Some(revision);
        let stamp = ((revision.serial, runtime.serial), revision.steps);
        runtime.bindings.collect_changes(&mut instance, stamp, &mut writes);
    }
    if let Some(mut machine) = world.get_mut::<StateMachine<K>>(entity) {
        let states = engine::state_bytes(&instance);
        if machine.stepped_states != states {
            states.clone_into(&mut machine.stepped_states);
        }
        machine.bypass_change_detection().put_back(&instance);
    }
    apply_writes(&mut writes, world);
    MachineRuntime::<K>::scope(
        world,
        entity,
        |runtime| &mut runtime.effects,
        |world, applied| applied.update(&effects, &instance, (world, entity), false),
    );
}
