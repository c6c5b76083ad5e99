//! The two kinds of soldier, and the two sides.

use std::ops::RangeInclusive;

use super::map::Square;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    /// The player's.
    Blue,
    /// The computer's.
    Red,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Knight,
    Archer,
}

pub(super) struct Stats {
    pub(super) health: u32,
    pub(super) power: u32,
    pub(super) movement: u32,
    pub(super) range: RangeInclusive<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Unit {
    pub(super) side: Side,
    pub(super) kind: Kind,
    pub(super) health: u32,
    /// Whether it has acted in this turn.
    pub(super) spent: bool,
}

impl Kind {
    pub(super) fn stats(self) -> Stats {
        match self {
            Self::Knight => Stats { health: 10, power: 5, movement: 4, range: 1..=1 },
            Self::Archer => Stats { health: 7, power: 4, movement: 3, range: 2..=3 },
        }
    }
}

impl Unit {
    pub(super) fn new(side: Side, kind: Kind) -> Self {
        Self { side, kind, health: kind.stats().health, spent: false }
    }

    pub(super) fn can_hit(self, from: Square, target: Square) -> bool {
        self.kind.stats().range.contains(&from.distance(target))
    }

    pub(super) fn damage_to(self, target: Square) -> u32 {
        self.kind.stats().power.saturating_sub(target.terrain().cover())
    }
}
