//! Seeds that decide a draw.

use kinestate_compiler::Owned;
use kinestate_core::tables::{Tables, TransitionIndex};
use kinestate_core::{Eligibility, TraceEvent, next_draw};

use super::budget::Budget;

/// A draw has 24 bits, so these are very likely to give each value.
const SEEDS: u64 = 1 << 27;
/// The seeds that are tried for one step.
const SEEDS_PER_STEP: u64 = 32;

/// The first draw of a call.
pub(super) struct Draw {
    /// The transitions in it, with their chances.
    entrants: Vec<(TransitionIndex, f32)>,
    winner: TransitionIndex,
    total: f32,
}

impl Draw {
    pub(super) fn first_in(trace: &[TraceEvent], tables: &Tables<Owned>) -> Option<Self> {
        let mut entrants = Vec::new();
        trace.iter().find_map(|event| match *event {
            TraceEvent::Asked { transition, eligibility: Eligibility::InTheDraw, .. } => {
                entrants.extend(tables.chance_of(transition).map(|chance| (transition, chance)));
                None
            }
            TraceEvent::Drew { winner, total } => {
                Some(Self { entrants: std::mem::take(&mut entrants), winner, total })
            }
            _ => None,
        })
    }

    pub(super) fn losers(&self) -> impl Iterator<Item = TransitionIndex> {
        self.entrants.iter().map(|&(transition, _)| transition).filter(|&it| it != self.winner)
    }

    /// The least seed whose first draw `loser` would win.
    pub(super) fn seed_for(&self, loser: TransitionIndex, budget: &mut Budget<'_>) -> Option<u64> {
        let position = self.entrants.iter().position(|&(transition, _)| transition == loser)?;
        let before: f32 = self.entrants[..position].iter().map(|&(_, chance)| chance).sum();
        let share = before..before + self.entrants[position].1;
        let mut seeds = (0..SEEDS).take_while(|seed| {
            budget.spend(usize::from(seed % SEEDS_PER_STEP == 0));
            !budget.is_spent() && !share.is_empty()
        });
        seeds.find(|&seed| share.contains(&(next_draw(seed) * self.total)))
    }
}
