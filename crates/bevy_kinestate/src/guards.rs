//! The systems that answer guards.

use std::collections::HashMap;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemId;
use kinestate_compiler::text::quote;

use crate::complaints::complain;

#[derive(Resource, Default)]
pub(crate) struct Guards(pub(crate) HashMap<String, SystemId<In<Entity>, bool>>);

/// What the guard `name` answers for `entity`. One that cannot answer is false.
pub(crate) fn ask(world: &mut World, name: &str, entity: Entity) -> bool {
    let problem = match world
        .resource::<Guards>()
        .0
        .get(name)
        .copied()
        .map(|system| world.run_system_with(system, entity))
    {
        Some(Ok(answer)) => return answer,
        Some(Err(error)) => format!("its system cannot run: {error}"),
        None => "no system answers it; call `add_guard`".into(),
    };
    complain(world, format!("the guard {} is false, because {problem}", quote(name)));
    false
}
