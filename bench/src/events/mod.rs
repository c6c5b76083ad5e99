//! The workloads `flat` and `nested`: one small machine under a random stream of events.
//!
//! `flat` has Idle, Walk, Attack and Hurt. `nested` has Idle and Walk inside Moving, and Moving and
//! Attack inside Alive. The host guards Attack, and counts every entry and exit.

mod hand;
mod ours;
mod smlang;
mod statig;

use crate::measure::Subject;

#[derive(Clone, Copy)]
enum Event {
    Move,
    Stop,
    Attack,
    Hit,
    Done,
}

// Indices of the counters.
const IDLE: usize = 0;
const WALK: usize = 1;
const ATTACK: usize = 2;
const HURT: usize = 3;
const MOVING: usize = 4;
const ALIVE: usize = 5;

#[derive(Clone, Default)]
struct Counters {
    entered: [u32; 6],
    exited: [u32; 6],
}

impl Counters {
    #[inline]
    fn count_entry(&mut self, state: usize) {
        self.entered[state] += 1;
    }

    #[inline]
    fn count_exit(&mut self, state: usize) {
        self.exited[state] += 1;
    }

    #[inline]
    fn has_stamina(&self) -> bool {
        self.entered[HURT] % 4 != 3
    }

    fn checksum(&self) -> u64 {
        self.entered
            .iter()
            .chain(&self.exited)
            .fold(0, |sum: u64, &count| sum.wrapping_mul(1_000_003) ^ u64::from(count))
    }
}

/// The same stream for every subject, in its own type for the five events.
fn stream<E: Clone>(events: [E; 5], len: usize) -> Vec<E> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..len).map(|_| events[usize::from(random.u8(..5))].clone()).collect()
}

impl Event {
    const ALL: [Self; 5] = [Self::Move, Self::Stop, Self::Attack, Self::Hit, Self::Done];
}

pub(crate) fn flat(len: usize) -> Vec<Subject> {
    [hand::flat, statig::flat, smlang::flat, ours::flat_macro, ours::flat_loaded]
        .map(|subject| subject(len))
        .into()
}

pub(crate) fn nested(len: usize) -> Vec<Subject> {
    [hand::nested, statig::nested, smlang::nested, ours::nested_macro, ours::nested_loaded]
        .map(|subject| subject(len))
        .into()
}
