//! Warnings that would otherwise come on every frame, or for every entity.

use std::collections::HashSet;

use bevy_ecs::prelude::*;

/// More different warnings than anyone reads. A game that makes names up must not fill memory with them.
const MOST: usize = 1000;

#[derive(Resource, Default)]
struct Complaints(HashSet<String>);

/// Logs `complaint`, unless this world has had it already.
pub(crate) fn complain(world: &mut World, complaint: String) {
    let Complaints(made) = &mut *world.get_resource_or_init();
    if made.len() < MOST && !made.contains(&complaint) {
        log::warn!("{complaint}");
        made.insert(complaint);
    }
}
