//! Programs as users write them. Add to these, and change nothing: see the README.

mod animation;
mod bevy;
mod bevy_steps;
mod builder;
mod catching_up;
mod crowd;
mod crowd_inputs;
mod gameplay;
mod loaded;
mod loading;
mod recording;
mod saves;
mod stored_names;
mod typed;
mod variants;
mod view;

use std::path::{Path, PathBuf};
use std::time::Duration;

use kinestate::{Chart, Instance};

fn formats(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("formats").join(path)
}

/// The machine with every key, started.
fn knight() -> Instance {
    let mut knight = Instance::new(&Chart::load(formats("machine-1/knight.fsm.json")).unwrap());
    knight.start(&mut ());
    knight
}

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

fn names(items: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}
