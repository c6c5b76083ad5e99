//! How the computer chooses. It looks at one unit at a time, and never at the player's reply.

use std::cmp::Reverse;

use super::board::Board;
use super::map::{self, Square};

/// The health that `enemy` would have left after a blow from `unit`.
fn health_left(board: &Board, unit: Square, enemy: Square) -> u32 {
    board.units[&enemy].health.saturating_sub(board.units[&unit].damage_to(enemy))
}

/// Where `unit` moves: into range of the enemy that it can leave weakest, or else towards the nearest.
pub(super) fn destination(board: &Board, unit: Square) -> Square {
    board
        .enemies_of(unit)
        .filter_map(|enemy| Some((health_left(board, unit, enemy), board.approach(unit, enemy)?)))
        .min()
        .map_or_else(|| march(board, unit), |(_, square)| square)
}

fn march(board: &Board, unit: Square) -> Square {
    // Walking distance, or an army would stand at the river and never look for a bridge.
    let to_enemy = map::walks(board.enemies_of(unit), |_| false);
    board
        .destinations(unit)
        .into_keys()
        .min_by_key(|square| (to_enemy.get(square), Reverse(square.terrain().cover())))
        .unwrap_or(unit)
}

pub(super) fn target(board: &Board, unit: Square) -> Option<Square> {
    board.targets(unit).min_by_key(|&enemy| health_left(board, unit, enemy))
}
