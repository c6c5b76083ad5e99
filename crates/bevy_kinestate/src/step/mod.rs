//! Stepping machines.
//!
//! Most steps only let time go by, and are made in one loop over a query. A step that turns out to
//! need the world, for a guard, an event or a held value, is undone and made again with it at hand.

mod eventful;
mod host;

use std::time::Duration;

use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryFilter;
use bevy_ecs::system::SystemState;
use bevy_time::Time;
use kinestate::__private::Inspect;
use kinestate_core::tables::{ActionId, CueId, GuardId, StateId};
use kinestate_core::time::{self, Micros};
use kinestate_core::{Call, Handle, Hooks, Note};

use crate::bind::{Bindings, Write};
#[cfg(feature = "link")]
use crate::link;
use crate::{Kind, MachineAsset, StateMachine};

type Machines<K, Filter> = Query<
    'static,
    'static,
    (Entity, &'static mut StateMachine<K>, Option<&'static mut Bindings<K>>),
    Filter,
>;
/// What can make a path lead somewhere else, or somewhere at last.
type Rearranged = Query<'static, 'static, (), Or<(Changed<Children>, Changed<Name>)>>;
type Params<K, Filter> =
    (Machines<K, Filter>, Option<Res<'static, Assets<MachineAsset>>>, Rearranged);

/// Steps the machines that `Filter` picks by the delta of `Time<Clock>`.
pub(crate) fn step<
    K: Kind,
    Filter: QueryFilter + 'static,
    Clock: Default + Send + Sync + 'static,
>(
    world: &mut World,
    params: &mut SystemState<Params<K, Filter>>,
    mut writes: Local<'_, Vec<Write>>,
    mut backup: Local<'_, Vec<u8>>,
) {
    let dt = time::delta(world.get_resource::<Time<Clock>>().map_or(Duration::ZERO, Time::delta));
    #[cfg(feature = "link")]
    let watched = link::watched::<K>(world);
    let Ok((mut machines, assets, rearranged)) = params.get_mut(world) else { return };
    let (mut eventful, mut any_rearranged) = (Vec::new(), None);
    for (entity, mut machine, bindings) in &mut machines {
        let machine = machine.bypass_change_detection();
        let asset = machine
            .asset
            .as_ref()
            .zip(assets.as_ref())
            .and_then(|(handle, assets)| assets.get(handle));
        let outdated = asset.filter(|asset| {
            machine.instance.as_ref().is_none_or(|instance| !K::is_current(instance, asset))
        });
        outdated.into_iter().for_each(|asset| K::adopt(&mut machine.instance, asset));
        let Some(instance) = &mut machine.instance else { continue };

        let Some(bindings) = bindings.map(|bindings| bindings.into_inner()) else {
            eventful.push(entity);
            continue;
        };
        bindings.retry |= bindings.depends_on_others()
            && *any_rearranged.get_or_insert_with(|| !rearranged.is_empty());
        #[cfg(feature = "link")]
        let call = link::begin(&watched, entity, instance);
        if machine.orders.is_empty()
            && bindings.is_in_step(instance, machine.steps)
            && update_quietly(instance, dt, &mut backup)
        {
            #[cfg(feature = "link")]
            if let Some(call) = call {
                call.end_quietly(instance, kinestate_core::Order::Update(dt));
            }
            machine.steps += 1;
            bindings.collect(instance, machine.steps, &mut writes);
        } else {
            eventful.push(entity);
        }
    }
    writes.drain(..).for_each(|write| write.apply(world));
    // A query's order can differ between two runs of the same frame, and a rollback needs one order.
    eventful.sort_unstable_by_key(|entity| entity.index_u32());
    eventful.into_iter().for_each(|entity| eventful::step::<K>(world, entity, dt));
}

/// Updates `instance` if nothing comes of that but new values. Otherwise it leaves it as it was.
fn update_quietly(instance: &mut impl Inspect, dt: Micros, backup: &mut Vec<u8>) -> bool {
    let (tables, store) = instance.__parts_mut();
    store[..].clone_into(backup);
    let mut alarm = Alarm(false);
    Call::new(tables, store, &mut alarm).update(dt);
    if alarm.0 {
        store.copy_from_slice(backup);
    }
    !alarm.0
}

/// Notices whatever the world has a part in.
struct Alarm(bool);

impl<T> Hooks<T, [u8]> for Alarm {
    fn guard(&mut self, _: GuardId, _: Handle<'_, T, [u8]>) -> bool {
        self.0 = true;
        false
    }

    fn action(&mut self, _: ActionId, _: Handle<'_, T, [u8]>) {
        self.0 = true;
    }

    fn cue(&mut self, _: CueId, _: StateId, _: Handle<'_, T, [u8]>) {
        self.0 = true;
    }

    #[inline(always)]
    fn observe(&mut self, note: Note) {
        self.0 |= matches!(note, Note::Moving { .. } | Note::Overflow);
    }
}
