//! A step of one machine, with the whole world at hand.

use bevy_ecs::prelude::*;
use kinestate::__private::Inspect;
use kinestate_compiler::text::quote;
use kinestate_core::time::Micros;
use kinestate_core::{Call, Hooks, Machine, Order as Calling, Reading, Report};

use super::host::{Announcement, Host};
use crate::bind::Bindings;
use crate::complaints::complain;
use crate::component::write_input;
use crate::kind::Cause;
use crate::orders::Order;
use crate::{Kind, StateMachine};

/// A copy of the instance is stepped, so that guards can read the component meanwhile.
struct Step<'w, K: Kind> {
    world: &'w mut World,
    entity: Entity,
    instance: K::Instance,
    before: K::Instance,
    announcements: Vec<Announcement>,
}

pub(super) fn step<K: Kind>(world: &mut World, entity: Entity, dt: Micros) {
    // An observer of an earlier entity's event may have removed it.
    let Some(mut machine) = world.get_mut::<StateMachine<K>>(entity) else { return };
    let machine = machine.bypass_change_detection();
    let Some(instance) = machine.instance.clone() else { return };
    let (mut orders, effects, steps) =
        (machine.orders.take_for_a_step(), machine.effects.clone(), machine.steps);
    let overflowed = std::mem::take(&mut machine.orders.overflowed);
    let mut bindings = world
        .get_mut::<Bindings<K>>(entity)
        .map(|mut bindings| std::mem::take(&mut *bindings))
        .unwrap_or_default();

    let mut step =
        Step::<K> { world, entity, before: instance.clone(), instance, announcements: Vec::new() };
    if overflowed {
        step.complain("so much was asked of it before it could step that the rest was dropped");
    }
    bindings.prepare(&mut step.instance, steps, step.world, entity);
    if steps == 0 {
        while let Some(order) = orders.pop_front_if(|order| !order.makes_rounds()) {
            step.obey(order);
        }
        step.call(Calling::Start, None);
    }
    orders.into_iter().for_each(|order| step.obey(order));
    // The frame went by before the machine was there.
    step.call(Calling::Update(if steps == 0 { 0 } else { dt }), None);

    let Step { world, mut instance, announcements, .. } = step;
    let mut writes = Vec::new();
    bindings.collect(&mut instance, steps + 1, &mut writes);
    let moved = bindings.note_states(&instance);
    let Some(mut machine) = world.get_mut::<StateMachine<K>>(entity) else { return };
    let stepped = machine.bypass_change_detection();
    (stepped.instance, stepped.steps) = (Some(instance.clone()), steps + 1);
    if moved {
        machine.set_changed();
    }
    writes.into_iter().for_each(|write| write.apply(world));
    effects.apply(&instance, &mut bindings.effects, world, entity);
    bindings.store(world, entity);
    announcements.into_iter().for_each(|announce| announce(world));
    world.flush();
}

impl<K: Kind> Step<'_, K> {
    fn obey(&mut self, order: Order<K>) {
        match order {
            Order::Set(name, reading) if !write_input(&mut self.instance, &name, reading) => self
                .complain(&match reading {
                    Reading::Number(number) if !number.is_finite() => {
                        format!("{} can be set only to a bool or a finite number", quote(&name))
                    }
                    Reading::Number(_) => format!("it has no number input {}", quote(&name)),
                    Reading::Bool(_) => format!("it has no bool input {}", quote(&name)),
                    Reading::Trigger(_) => format!("it has no trigger {}", quote(&name)),
                }),
            Order::Set(..) => {}
            Order::Pointer(pointer) => {
                let (tables, store) = self.instance.__parts_mut();
                Machine::new(tables, store).pointer(pointer);
            }
            Order::Send(event) => match K::event_id(&self.instance, &event) {
                Ok(id) => self.call(Calling::Send(id), Some(event)),
                Err(name) => self.complain(&format!("it has no event {}", quote(name))),
            },
            Order::Request(state) => self.go(&state, Calling::Request),
            Order::Restart(state) => self.go(&state, Calling::Restart),
        }
    }

    fn go(&mut self, state: &K::State, call: fn(kinestate_core::tables::StateId) -> Calling) {
        match K::state_id(&self.instance, state) {
            Some(id) => self.call(call(id), None),
            None => self.complain(&format!("it has no state {state:?}")),
        }
    }

    fn call(&mut self, call: Calling, cause: Option<Cause<K>>) {
        let Self { world, entity, instance, before, announcements } = self;
        let mut host = Host::<K> { world, entity: *entity, named: before, cause, announcements };
        if make(instance, call, &mut host).overflowed {
            self.complain(
                "a chain of its sends and requests overflowed; `kinestate check` can show where",
            );
        }
    }

    fn complain(&mut self, problem: &str) {
        complain(self.world, format!("{}: {problem}", crate::bind::title(&self.instance)));
    }
}

fn make<K: Kind>(instance: &mut K::Instance, call: Calling, host: &mut Host<'_, K>) -> Report {
    #[cfg(feature = "link")]
    if let Some(watched) =
        crate::link::share::<K>(host.world, host.entity).and_then(|share| share.begin(instance))
    {
        return watched.make(instance, call, host);
    }
    let (tables, store) = instance.__parts_mut();
    Call::new(tables, store, host as &mut dyn Hooks<_, [u8]>).make(call)
}
