//! Noticing changes beneath a machine that can make its paths reach other entities.

use std::iter::once;

use bevy_app::App;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::system::SystemParam;

use crate::Kind;
use crate::runtime::MachineRuntime;

type Parents<'w, 's> = Query<'w, 's, &'static ChildOf, Allow<Disabled>>;
type ChangedEntities<'w, 's, C> = Query<'w, 's, Entity, (Changed<C>, Allow<Disabled>)>;

#[derive(SystemParam)]
pub(crate) struct HierarchyChanges<'w, 's> {
    new_children: ChangedEntities<'w, 's, Children>,
    renamed: ChangedEntities<'w, 's, Name>,
    parents: Parents<'w, 's>,
}

impl HierarchyChanges<'_, '_> {
    /// The entities that have a new, moved or renamed descendant.
    pub(crate) fn affected_entities(&self) -> EntityHashSet {
        let parents_of_renamed = self.parents.iter_many(&self.renamed).map(ChildOf::parent);
        let mut affected = EntityHashSet::new();
        for parent in self.new_children.iter().chain(parents_of_renamed) {
            for entity in once(parent).chain(self.parents.iter_ancestors(parent)) {
                if !affected.insert(entity) {
                    break;
                }
            }
        }
        affected
    }
}

/// Change detection misses the removal of a `Name`, or of an entity's last child.
pub(crate) fn watch_removals<K: Kind>(app: &mut App) {
    app.add_observer(
        |removed: On<Remove, (Children, Name)>,
         parents: Parents<'_, '_>,
         mut runtimes: Query<'_, '_, &mut MachineRuntime<K>, Allow<Disabled>>| {
            for entity in once(removed.entity).chain(parents.iter_ancestors(removed.entity)) {
                if let Ok(mut runtime) = runtimes.get_mut(entity) {
                    runtime.bindings.are_stale |= runtime.bindings.depend_on_hierarchy;
                }
            }
        },
    );
}
