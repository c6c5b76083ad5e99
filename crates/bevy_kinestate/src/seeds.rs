//! The seeds of machines that were given none.

use std::time::Duration;

use crate::engine::{self, Inspect, derive_seed, micros};

/// Where a machine's seed is to come from.
#[derive(Clone, Copy)]
pub(crate) enum Seeding {
    Automatic,
    Chosen(u64),
    Done,
}

/// Hands out seeds in step order. A replayed frame has the same clock, and so the same seeds.
#[derive(Default)]
pub(crate) struct SeedSource {
    elapsed: u64,
    is_real_time: bool,
    /// How many seeds have been given since the clock last moved.
    given: u64,
}

impl SeedSource {
    pub(crate) fn begin_frame(&mut self, elapsed: Duration, delta: Duration, is_real_time: bool) {
        let given = if delta.is_zero() { self.given } else { 0 };
        *self = Self { elapsed: micros(elapsed), is_real_time, given };
    }

    /// Seeds `instance` once its chart draws, which an edit may bring about. A generator that is not
    /// at zero came from the game or from a save, and stays.
    pub(crate) fn seed(&mut self, instance: &mut impl Inspect, seeding: &mut Seeding) {
        let Some(generator) = engine::read(instance).generator() else { return };
        match (std::mem::replace(seeding, Seeding::Done), generator) {
            (Seeding::Automatic, 0) => engine::edit(instance).seed(self.next()),
            (Seeding::Chosen(seed), 0) => engine::edit(instance).seed(seed),
            _ => {}
        }
    }

    fn next(&mut self) -> u64 {
        self.given += 1;
        derive_seed(derive_seed(self.elapsed, self.is_real_time.into()), self.given)
    }
}
