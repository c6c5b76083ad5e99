//! The systems that run before and after a rollback library saves or loads the world.

use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;

use crate::disabling::DisabledBy;
use crate::step;

#[derive(Resource, Default)]
pub(crate) struct SnapshotInProgress {
    /// A component that has changed since this tick was restored by the library.
    began: Tick,
    /// The entities to disable again afterwards.
    revealed: Vec<(Entity, DisabledBy)>,
}

/// Enables the entities that machines have disabled. The library's queries would miss them, and it
/// would despawn or duplicate them.
pub(crate) fn before_snapshot(
    world: &mut World,
    disabled: &mut QueryState<(Entity, &DisabledBy), With<Disabled>>,
) {
    let revealed: Vec<_> = disabled.iter(world).map(|(entity, &by)| (entity, by)).collect();
    for &(entity, _) in &revealed {
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity.remove::<(Disabled, DisabledBy)>();
        }
    }
    let began = world.change_tick();
    *world.resource_mut() = SnapshotInProgress { began, revealed };
}

/// Disables those entities again, and updates the markers and values of machines that were restored.
pub(crate) fn after_snapshot(world: &mut World) {
    let SnapshotInProgress { began, revealed } = std::mem::take(&mut *world.resource_mut());
    for (entity, by) in revealed {
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity.insert((Disabled, by));
        }
    }
    step::sync_restored_machines(world, began);
}
