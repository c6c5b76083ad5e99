//! Stepping machines.
//!
//! A frame has three phases. First, every machine to which nothing happens but time is updated in a
//! loop over a query (`quick`). Then the others step one by one with access to the world: those that
//! only ask guards (`polled`), and the rest (`full`). Last, their events are triggered.
//!
//! Only a full step reads held values, so the choice between these must depend on the `StateMachine`
//! and its guards' answers alone, or a rollback would not replay exactly. Work that depends on anything
//! else is in `sync`.

mod full;
mod host;
mod needs;
mod polled;
mod quick;
mod sync;

use std::time::Duration;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;
use bevy_time::Real;

use self::host::DeferredEvent;
use self::polled::Polling;
use self::quick::KindStepper;
use crate::bind::{PropertyWrite, apply_writes};
use crate::engine::Micros;
use crate::runtime::StepOrder;
use crate::seeds::SeedSource;
use crate::{Kind, RealTime, time};

/// Steps the machines of one kind on one clock.
trait Stepper: Send + Sync {
    /// Updates the machines that do not need the world, and lists the others in `work`.
    fn step_quickly(&mut self, world: &mut World, delta: Duration, work: &mut PendingWork);

    fn sync_restored(&mut self, world: &mut World, began: Tick, writes: &mut Vec<PropertyWrite>);
}

#[derive(Default)]
pub(crate) struct PendingWork {
    writes: Vec<PropertyWrite>,
    steps: Vec<PendingStep>,
    seeds: SeedSource,
    polling: Polling,
}

struct PendingStep {
    order: StepOrder,
    entity: Entity,
    /// `None` for a frozen machine.
    dt: Option<Micros>,
    run: fn(&mut World, Entity, Option<Micros>, &mut PendingWork) -> Vec<DeferredEvent>,
}

/// One system steps all kinds, so that no schedule is ambiguous and all machines share one order.
#[derive(Resource, Default)]
pub(crate) struct Steppers {
    game_time: Vec<Box<dyn Stepper>>,
    real_time: Vec<Box<dyn Stepper>>,
}

pub(crate) fn add<K: Kind>(world: &mut World) {
    let game_time = KindStepper::<K, Without<RealTime>>::new(world);
    let real_time = KindStepper::<K, With<RealTime>>::new(world);
    let mut steppers = world.get_resource_or_init::<Steppers>();
    steppers.game_time.push(Box::new(game_time));
    steppers.real_time.push(Box::new(real_time));
}

pub(crate) fn step_game_time_machines(world: &mut World, mut work: Local<'_, PendingWork>) {
    if let Some(delta) = time::game_delta(world) {
        work.seeds.begin_frame(time::elapsed::<()>(world), delta, false);
        step(world, |steppers| &mut steppers.game_time, delta, &mut work);
    }
}

pub(crate) fn step_real_time_machines(world: &mut World, mut work: Local<'_, PendingWork>) {
    let delta = time::real_delta(world);
    work.seeds.begin_frame(time::elapsed::<Real>(world), delta, true);
    step(world, |steppers| &mut steppers.real_time, delta, &mut work);
}

fn step(
    world: &mut World,
    clock: fn(&mut Steppers) -> &mut [Box<dyn Stepper>],
    delta: Duration,
    work: &mut PendingWork,
) {
    world.resource_scope(|world, mut steppers: Mut<'_, Steppers>| {
        for stepper in clock(&mut steppers) {
            stepper.step_quickly(world, delta, work);
        }
    });
    apply_writes(&mut work.writes, world);

    let mut steps = std::mem::take(&mut work.steps);
    steps.sort_unstable_by_key(|step| step.order);
    let run = |PendingStep { entity, dt, run, .. }| (entity, run(world, entity, dt, work));
    let events: Vec<_> = steps.drain(..).map(run).filter(|(_, it)| !it.is_empty()).collect();
    work.steps = steps;

    for (entity, events) in events {
        // An observer of an earlier machine's event may have despawned it.
        if world.get_entity(entity).is_ok() {
            for trigger in events {
                trigger(world);
            }
            world.flush();
        }
    }
}

/// Updates the markers and values of the machines that a rollback has restored since `began`.
pub(crate) fn sync_restored_machines(world: &mut World, began: Tick) {
    let mut writes = Vec::new();
    world.resource_scope(|world, steppers: Mut<'_, Steppers>| {
        let Steppers { game_time, real_time } = steppers.into_inner();
        for stepper in game_time.iter_mut().chain(real_time) {
            stepper.sync_restored(world, began, &mut writes);
        }
    });
    // Only now, because a write makes its component look restored.
    apply_writes(&mut writes, world);
}
