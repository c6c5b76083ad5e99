//! What the plugin keeps beside each machine.

use bevy_ecs::prelude::*;

use crate::bind::Bindings;
use crate::effects::AppliedEffects;
use crate::pointers::Pointers;
use crate::{Kind, StateMachine};

/// A machine at one step. It tells whether the game has restored or replaced the component.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Revision {
    /// Counts up in the order in which machines are first inserted. It is zero before that.
    pub(crate) serial: u64,
    pub(crate) steps: u64,
}

/// Caches, and a record of what has been done to the world. It is not rolled back, so nothing in it
/// may change what a step does to the machine.
#[derive(Component)]
pub(crate) struct MachineRuntime<K: Kind> {
    /// The revision that the markers and values in the world belong to.
    pub(crate) synced: Option<Revision>,
    /// The serial that a machine gets if it has none. It also orders clones, which share theirs.
    pub(crate) serial: u64,
    pub(crate) bindings: Bindings,
    pub(crate) effects: AppliedEffects<K>,
    pub(crate) pointers: Pointers,
}

impl<K: Kind> Default for MachineRuntime<K> {
    fn default() -> Self {
        Self {
            synced: None,
            serial: 0,
            bindings: Bindings::default(),
            effects: AppliedEffects::default(),
            pointers: Pointers::default(),
        }
    }
}

/// Machines act in the order of these keys. Entity ids and the order of a query would not do: they
/// differ between peers, and after a rollback.
pub(crate) type StepOrder = (u64, u64);

impl<K: Kind> MachineRuntime<K> {
    pub(crate) fn order(&self, machine: &StateMachine<K>) -> StepOrder {
        (machine.revision.serial, self.serial)
    }

    /// Lends `change` one part of the entity's runtime together with the world.
    pub(crate) fn scope<Part: Default>(
        world: &mut World,
        entity: Entity,
        part: fn(&mut Self) -> &mut Part,
        change: impl FnOnce(&mut World, &mut Part),
    ) {
        let Some(mut runtime) = world.get_mut::<Self>(entity) else { return };
        let mut taken = std::mem::take(part(&mut runtime));
        change(world, &mut taken);
        if let Some(mut runtime) = world.get_mut::<Self>(entity) {
            *part(&mut runtime) = taken;
        }
    }
}
