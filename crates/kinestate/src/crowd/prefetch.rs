//! Fetching what an update of a few scattered instances will need.

use prefetch_index::prefetch_index;

use super::plan::CrowdPlan;
use super::shard::Shard;

/// Of a kind of column, only so many are fetched ahead, because a visit seldom needs all of many.
const FETCHED_COLUMNS: usize = 4;

/// The processor fetches ahead by itself for lanes that lie closer together than this.
const SCATTERED: usize = 4;

impl Shard {
    /// Starts to fetch what setting the number in `cell` will need. For a flag, only the head is of use.
    #[inline(always)]
    pub(super) fn prefetch_input(&self, lane: usize, cell: usize) {
        prefetch_index(&self.heads, lane);
        if let Some(numbers) = self.numbers.get(cell) {
            prefetch_index(numbers, lane);
        }
    }

    /// Starts to fetch what visits to `lanes`, which are in order, will need. It does not wait.
    #[inline(never)]
    pub(super) fn prefetch(&self, lanes: &[u16], plan: &CrowdPlan) {
        let [first, .., last] = lanes else { return };
        if usize::from(last - first) < lanes.len() * SCATTERED {
            return;
        }
        let lanes = || lanes.iter().map(|&lane| usize::from(lane));
        for lane in lanes() {
            prefetch_index(&self.heads, lane);
            prefetch_index(&self.since, lane * plan.times.len);
            self.timers.prefetch(lane);
        }
        for numbers in self.numbers.iter().take(FETCHED_COLUMNS) {
            lanes().for_each(|lane| prefetch_index(numbers, lane));
        }
        for values in self.bundles.iter().take(FETCHED_COLUMNS) {
            lanes().for_each(|lane| values.prefetch(lane));
        }
        for columns in self.playing.iter().take(FETCHED_COLUMNS) {
            lanes().for_each(|lane| columns.prefetch(lane));
        }
    }
}
