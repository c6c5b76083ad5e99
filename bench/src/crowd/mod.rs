//! The `crowd-*` workloads: many copies of one animated character, at 60 Hz.

pub(crate) mod bars;
mod character;
mod features;
#[cfg(feature = "fyrox")]
mod fyrox;
mod hand;
mod machine;
mod ours;
mod pose;
mod runner;
mod script;
mod statig;
mod subject;

pub(crate) use features::FEATURES;
use runner::{Runner, Spawn};

use crate::measure::Figure;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Workload {
    /// No input.
    Idle,
    /// Each frame 1% get a random speed, and a quarter of those the trigger.
    Sparse,
    /// As `Sparse`, and every speed is also rewritten slightly.
    Jitter,
    /// Every instance gets a random speed.
    Chaos,
    /// As `Sparse`, but the first layer blends three looping timelines, each with a footstep.
    Clips,
    /// As `Sparse`, with `enter` and `exit` hooks.
    Hooks,
    /// As `Sparse`, for a soldier with 20 states whose clips are read. Only Kinestate plays it.
    Character,
    /// As `Sparse`, for the machine at this index of [`FEATURES`]. Only Kinestate plays it.
    Feature(usize),
}

/// The subject that shows what `set_each` gains. It plays only where inputs are most of the work.
const SET_SINGLY: &str = "crowd-set";

const EXACT_SUBJECTS: [(&str, Spawn); 6] = [
    ("hand", hand::spawn),
    ("statig", statig::spawn),
    ("loaded", ours::loaded),
    ("crowd", ours::crowd),
    ("crowd-2", ours::crowd_on_two_threads),
    (SET_SINGLY, ours::crowd_set_singly),
];

/// Times the subjects that are `wanted`. A figure is for one instance and one frame.
pub(crate) fn measure(
    workload: Workload,
    instances: usize,
    samples: usize,
    wanted: impl Fn(&str) -> bool,
) -> Result<Vec<Figure>, String> {
    let peers_sit_out = matches!(workload, Workload::Character | Workload::Feature(_));
    let runners = EXACT_SUBJECTS
        .into_iter()
        .skip(if peers_sit_out { 2 } else { 0 })
        .filter(|(name, _)| wanted(name))
        .filter(|&(name, _)| {
            name != SET_SINGLY || matches!(workload, Workload::Sparse | Workload::Hooks)
        })
        .map(|(name, spawn)| Runner::warmed_up(name, spawn, workload, instances));
    #[cfg(feature = "fyrox")]
    let runners =
        runners.chain(if wanted("fyrox") { fyrox_runner(workload, instances)? } else { None });
    runner::take_turns(runners.collect(), samples)
}

#[cfg(feature = "fyrox")]
fn fyrox_runner(workload: Workload, instances: usize) -> Result<Option<Runner>, String> {
    if !matches!(workload, Workload::Idle | Workload::Sparse | Workload::Jitter) {
        return Ok(None);
    }
    let instances = instances.min(fyrox::MAX_INSTANCES);
    fyrox::check(workload, instances)?;
    let mut runner = Runner::warmed_up("fyrox", fyrox::spawn, workload, instances);
    runner.is_exact = false;
    Ok(Some(runner))
}
