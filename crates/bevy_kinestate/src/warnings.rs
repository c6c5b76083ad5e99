//! Warnings that would otherwise repeat on every frame, or for every entity.

use std::collections::HashSet;

use bevy_ecs::prelude::*;

use crate::engine::{Inspect, names, quote};

/// Keeps a game that generates names from filling memory with warnings.
const MAX_WARNINGS: usize = 1000;

#[derive(Resource, Default)]
struct LoggedWarnings(HashSet<String>);

/// Logs `warning`, unless this world has logged it already.
pub(crate) fn warn_once(world: &mut World, warning: String) {
    let LoggedWarnings(logged) = &mut *world.get_resource_or_init();
    if logged.len() < MAX_WARNINGS && !logged.contains(&warning) {
        log::warn!("{warning}");
        logged.insert(warning);
    }
}

/// `problem`, after the file or name of the machine that has it.
pub(crate) fn about(instance: &impl Inspect, problem: &str) -> String {
    let names = names(instance);
    let file = names.path().map(|path| path.to_string_lossy());
    let title = file.as_deref().or(names.machine()).unwrap_or_default();
    format!("the state machine {}: {problem}", quote(title))
}
