//! The component that plays a machine.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use bevy_asset::Handle;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_state::state::FreelyMutableState;
use kinestate::__private::{Inspect, Scalar, Table, text};
use kinestate::{Chart, InputValue, Instance, Pointer};
use kinestate_core::tables::Id;
use kinestate_core::{Digest, Fired, Machine, Reading};

use crate::bind::Bindings;
use crate::effects::Effects;
use crate::kind::Cause;
use crate::orders::{Order, Orders};
use crate::{Kind, Label, Loaded, MachineAsset};

/// Plays a state machine on its entity.
///
/// It starts at its first step, once its asset has loaded. Whatever is asked of it before then waits,
/// in order. Events and requests always wait for the next step. A name that the machine lacks is
/// logged as a warning, once.
///
/// It counts as changed when the game writes to it and when a state changes, but not as time goes by.
#[derive(Component, Clone)]
#[component(on_remove = Self::on_remove)]
pub struct StateMachine<K: Kind = Loaded> {
    pub(crate) asset: Option<Handle<MachineAsset>>,
    pub(crate) instance: Option<K::Instance>,
    pub(crate) orders: Orders<K>,
    pub(crate) effects: Effects<K>,
    /// The event that a guard is being asked for.
    pub(crate) cause: Option<Cause<K>>,
    /// How many steps it has made. A count that jumps shows that it was rolled back or replaced.
    pub(crate) steps: u64,
}

/// Has the entity's machine run on real time, so that it goes on while the game is paused or slowed.
///
/// It then steps in `Update`, whatever schedule the plugin was given.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct RealTime;

impl StateMachine {
    /// Plays a machine file.
    pub fn new(asset: Handle<MachineAsset>) -> Self {
        Self { asset: Some(asset), ..Self::playing(None) }
    }

    /// Plays a chart that is no asset.
    pub fn from_chart(chart: &Chart) -> Self {
        Self::playing(Some(Instance::new(chart)))
    }

    /// Sets an input to an `f32` or a `bool`.
    pub fn set(&mut self, input: &str, value: impl InputValue) {
        let reading = match value.scalar() {
            Scalar::Flag(flag) => Reading::Bool(flag),
            Scalar::Number(number) => Reading::Number(number),
        };
        self.write(input, reading);
    }

    /// Fires a trigger. It stays true until a step has seen it, however many frames that takes.
    pub fn fire(&mut self, trigger: &str) {
        self.write(trigger, Reading::Trigger(Some(Fired::default())));
    }

    /// Whether the state with this path is active. Before the machine has started, none is.
    pub fn is_active(&self, path: &str) -> bool {
        self.instance.as_ref().is_some_and(|instance| instance.is_active(path) == Ok(true))
    }

    /// The instance, once the asset has loaded: its states, times, inputs and values.
    pub fn instance(&self) -> Option<&Instance> {
        self.instance.as_ref()
    }

    /// The instance, to hold a value or restore a save. Calls made on it here raise no events.
    pub fn instance_mut(&mut self) -> Option<&mut Instance> {
        self.instance.as_mut()
    }

    fn write(&mut self, name: &str, reading: Reading) {
        let at_once = self.instance.as_mut().filter(|_| self.orders.is_empty());
        // One that is refused waits too, for the step to report it.
        if !at_once.is_some_and(|instance| write_input(instance, name, reading)) {
            self.orders.push(Order::Set(name.into(), reading));
        }
    }
}

/// False if the machine has no input of that name and type, or the number is not finite.
pub(crate) fn write_input(instance: &mut impl Inspect, name: &str, reading: Reading) -> bool {
    let Some(input) = instance.__parts().1.find(Table::Inputs, name).map(Id::new) else {
        return false;
    };
    let (tables, store) = instance.__parts_mut();
    let mut machine = Machine::new(tables, store);
    match (machine.reading(input), reading) {
        (Reading::Trigger(_), Reading::Bool(fired)) => {
            machine.put_reading(input, Reading::Trigger(fired.then(Fired::default)))
        }
        _ => machine.put_reading(input, reading),
    }
}

impl<M: Kind<Instance = M>> StateMachine<M> {
    /// Plays a machine from `machine!` or `include_machine!`, which the component derefs to for its
    /// inputs and states. The app needs [`add_state_machine`](crate::KinestateApp::add_state_machine).
    ///
    /// Its own setters act at once, so an event that waits for the next step sees what was set after it.
    pub fn typed(machine: M) -> Self {
        Self::playing(Some(machine))
    }
}

impl<K: Kind> StateMachine<K> {
    fn playing(instance: Option<K::Instance>) -> Self {
        Self {
            asset: None,
            instance,
            orders: Orders::default(),
            effects: Effects::default(),
            cause: None,
            steps: 0,
        }
    }

    /// Has the entity carry `marker` while `state` is active, so that queries can filter on it.
    /// Several states can share one.
    #[must_use]
    pub fn with_marker(mut self, state: impl Into<K::State>, marker: impl Bundle + Clone) -> Self {
        self.effects.add_marker(state.into(), marker);
        self
    }

    /// Has Bevy's state `S` go to `value` when `state` becomes active. Of several that are active,
    /// the one given last wins.
    #[must_use]
    pub fn with_state<S: FreelyMutableState>(
        mut self,
        state: impl Into<K::State>,
        value: S,
    ) -> Self {
        self.effects.add_state(state.into(), value);
        self
    }

    /// Sends an event at the next step.
    pub fn send(&mut self, event: impl Into<K::Event>) {
        self.orders.push(Order::Send(Arc::new(event.into())));
    }

    /// Goes to `state` at the next step, whatever the table says.
    pub fn request(&mut self, state: impl Into<K::State>) {
        self.orders.push(Order::Request(state.into()));
    }

    /// Exits and re-enters `state` at the next step, if it is active.
    pub fn restart(&mut self, state: impl Into<K::State>) {
        self.orders.push(Order::Restart(state.into()));
    }

    /// Runs the listeners of a pointer event at the next step. Picking does this by itself.
    pub fn pointer(&mut self, pointer: Pointer) {
        self.orders.push(Order::Pointer(pointer));
    }

    /// For a guard's system: the event that it is being asked for, with its data.
    pub fn cause(&self) -> Option<&K::Event> {
        self.cause.as_deref()
    }

    /// A hash of its instance and of how much waits, which is the same on every platform.
    pub fn checksum(&self) -> u64 {
        let mut digest = Digest::EMPTY;
        digest.number(self.orders.len() as u64);
        digest.each(&self.instance, |digest, instance| {
            let (tables, _, store) = instance.__parts();
            digest.number(
                Machine::new(tables, store)
                    .checksum(|id| text(tables, |place| instance.__text(place), id.index())),
            );
        });
        digest.0
    }

    fn on_remove(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
        let effects =
            world.get::<Self>(entity).map(|machine| machine.effects.clone()).unwrap_or_default();
        world.commands().queue(move |world: &mut World| {
            if world.get::<Self>(entity).is_none() {
                effects.withdraw(world, entity);
                _ = world
                    .get_entity_mut(entity)
                    .map(|mut entity| _ = entity.remove::<Bindings<K>>());
            }
        });
    }
}

impl<M: Kind<Instance = M>> Deref for StateMachine<M> {
    type Target = M;

    fn deref(&self) -> &M {
        self.instance.as_ref().expect("a typed machine has its instance from the start")
    }
}

impl<M: Kind<Instance = M>> DerefMut for StateMachine<M> {
    fn deref_mut(&mut self) -> &mut M {
        self.instance.as_mut().expect("a typed machine has its instance from the start")
    }
}

/// Hashes the [checksum](StateMachine::checksum), which is what bevy_ggrs asks for.
impl<K: Kind> Hash for StateMachine<K> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.checksum());
    }
}

impl<K: Kind> fmt::Debug for StateMachine<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let active = self.instance.iter().flat_map(|instance| {
            let (tables, names, store) = instance.__parts();
            Machine::new(tables, store)
                .active_states()
                .map(|state| Label::from(names.name(Table::States, state.index())))
        });
        f.write_str("StateMachine ")?;
        f.debug_list().entries(active).finish()
    }
}
