//! The ground: squares, their terrain, and what it costs to walk between them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

const MAP: [&[u8; COLUMNS as usize]; ROWS as usize] = [
    b"ff....~..fhh",
    b"f...f.~...fh",
    b"......=.....",
    b"...f.~~.f...",
    b".h...~....h.",
    b"...f.~.f....",
    b".....=......",
    b"hf...~~f...f",
    b"hhf...~...ff",
];
pub(super) const COLUMNS: i32 = 12;
pub(super) const ROWS: i32 = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Terrain {
    Grass,
    Bridge,
    Forest,
    Hill,
    Water,
}

impl Terrain {
    /// The movement cost of entering it, if it can be entered.
    pub(super) fn cost(self) -> Option<u32> {
        match self {
            Self::Grass | Self::Bridge => Some(1),
            Self::Forest => Some(2),
            Self::Hill => Some(3),
            Self::Water => None,
        }
    }

    /// How much it takes off each blow to a unit that stands there.
    pub(super) fn cover(self) -> u32 {
        match self {
            Self::Forest => 1,
            Self::Hill => 2,
            Self::Grass | Self::Bridge | Self::Water => 0,
        }
    }
}

/// A column and a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Square(pub(super) i32, pub(super) i32);

impl Square {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| Self(column, row)))
    }

    pub(super) fn is_on_map(self) -> bool {
        (0..COLUMNS).contains(&self.0) && (0..ROWS).contains(&self.1)
    }

    pub(super) fn terrain(self) -> Terrain {
        match MAP[self.1 as usize][self.0 as usize] {
            b'=' => Terrain::Bridge,
            b'f' => Terrain::Forest,
            b'h' => Terrain::Hill,
            b'~' => Terrain::Water,
            _ => Terrain::Grass,
        }
    }

    pub(super) fn distance(self, other: Self) -> u32 {
        self.0.abs_diff(other.0) + self.1.abs_diff(other.1)
    }

    pub(super) fn neighbours(self) -> impl Iterator<Item = Self> {
        [(0, -1), (-1, 0), (1, 0), (0, 1)]
            .into_iter()
            .map(move |(right, down)| Self(self.0 + right, self.1 + down))
            .filter(|square| square.is_on_map())
    }
}

/// The cost of the cheapest walk from any of `starts` to each square that has one.
pub(super) fn walks(
    starts: impl IntoIterator<Item = Square>,
    is_blocked: impl Fn(Square) -> bool,
) -> BTreeMap<Square, u32> {
    let mut costs = BTreeMap::new();
    let mut frontier: BinaryHeap<_> = starts.into_iter().map(|start| Reverse((0, start))).collect();
    while let Some(Reverse((cost, square))) = frontier.pop() {
        if costs.contains_key(&square) {
            continue;
        }
        costs.insert(square, cost);
        for next in square.neighbours().filter(|&next| !is_blocked(next)) {
            frontier.extend(next.terrain().cost().map(|step| Reverse((cost + step, next))));
        }
    }
    costs
}
