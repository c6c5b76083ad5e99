//! Zones, as for timed automata: a set of clock values, kept as a difference bound matrix.

use kinestate_core::time::Micros;

/// Stands for no bound. It is small enough that sums do not overflow.
const FREE: i128 = i128::MAX / 4;

/// The clock that always reads zero, against which the others have their own bounds.
pub(super) const ZERO: usize = 0;

/// For each pair of clocks, the most by which the first can exceed the second. Bounds stay tight.
#[derive(Clone)]
pub(super) struct Zone {
    clocks: usize,
    bounds: Vec<i128>,
}

impl Zone {
    /// Every reading of `clocks` clocks, [`ZERO`] among them.
    pub(super) fn new(clocks: usize) -> Self {
        let mut zone = Self { clocks, bounds: vec![FREE; clocks * clocks] };
        for clock in 0..clocks {
            zone.set(clock, clock, 0);
            zone.set(ZERO, clock, 0);
        }
        zone
    }

    /// The steps that an operation on it takes.
    pub(super) fn cost(&self) -> usize {
        self.bounds.len().div_ceil(16)
    }

    /// Whether `first − second` can be `most` or less.
    pub(super) fn allows(&self, first: usize, second: usize, most: i128) -> bool {
        self.get(second, first) + most >= 0
    }

    /// Keeps the readings in which `first − second` is `most` or less, which it must allow.
    pub(super) fn restrict(&mut self, first: usize, second: usize, most: i128) {
        for (from, to) in self.pairs() {
            self.tighten(from, to, [self.get(from, first), most, self.get(second, to)]);
        }
    }

    /// Lets any time go by.
    pub(super) fn wait(&mut self) {
        for clock in 1..self.clocks {
            self.set(clock, ZERO, FREE);
        }
    }

    /// Puts `clock` back to zero.
    pub(super) fn reset(&mut self, clock: usize) {
        for other in (0..self.clocks).filter(|&other| other != clock) {
            self.set(clock, other, self.get(ZERO, other));
            self.set(other, clock, self.get(other, ZERO));
        }
    }

    /// Lets `clock` read anything.
    pub(super) fn release(&mut self, clock: usize) {
        for other in (0..self.clocks).filter(|&other| other != clock) {
            self.set(clock, other, FREE);
            self.set(other, clock, self.get(other, ZERO));
        }
    }

    /// Forgets what lies beyond each clock's last deadline, so that the number of zones is finite.
    pub(super) fn widen(&mut self, last_deadlines: &[Micros]) {
        for (first, second) in self.pairs().filter(|(first, second)| first != second) {
            let floor = -i128::from(last_deadlines[second]) - 1;
            let bound = self.get(first, second);
            self.set(
                first,
                second,
                if bound > last_deadlines[first].into() { FREE } else { bound.max(floor) },
            );
        }
        for via in 0..self.clocks {
            for (from, to) in self.pairs() {
                self.tighten(from, to, [self.get(from, via), self.get(via, to), 0]);
            }
        }
    }

    pub(super) fn includes(&self, other: &Self) -> bool {
        self.bounds.iter().zip(&other.bounds).all(|(ours, theirs)| ours >= theirs)
    }

    fn tighten(&mut self, first: usize, second: usize, way: [i128; 3]) {
        if !way.contains(&FREE) {
            self.set(first, second, self.get(first, second).min(way.iter().sum()));
        }
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let clocks = self.clocks;
        (0..clocks).flat_map(move |first| (0..clocks).map(move |second| (first, second)))
    }

    fn get(&self, first: usize, second: usize) -> i128 {
        self.bounds[first * self.clocks + second]
    }

    fn set(&mut self, first: usize, second: usize, bound: i128) {
        self.bounds[first * self.clocks + second] = bound;
    }
}
