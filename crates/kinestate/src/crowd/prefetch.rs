//! Fetching what an update of a few scattered instances will need.

use super::bits::{LANES, Lanes};
use super::modes::Shared;
use super::shard::Shard;

/// Of a kind of column, only so many are fetched ahead, because a visit seldom needs all of many.
const FETCHED_COLUMNS: usize = 4;

impl Shard {
    /// Reads what visits to a few scattered `lanes` will need. In these short loops the cache misses
    /// overlap, which they cannot in a visit.
    #[inline(never)]
    pub(super) fn prefetch(&self, lanes: &Lanes, (plan, modes): Shared<'_>) {
        let (mut list, mut len) = ([0_u16; LANES / 16], 0);
        for lane in lanes.iter() {
            let Some(place) = list.get_mut(len) else { return };
            (*place, len) = (lane as u16, len + 1);
        }
        let lanes = || list[..len].iter().map(|&lane| usize::from(lane));
        let mut sum = 0;
        for lane in lanes() {
            sum ^= u64::from(self.heads[lane].generation) ^ self.timers.touch(lane);
            sum ^= self.since.get(lane * plan.regions).unwrap_or(&0)
                ^ u64::from(*self.flags.get(lane * plan.flags).unwrap_or(&0));
        }
        for numbers in self.numbers.iter().take(FETCHED_COLUMNS) {
            sum = lanes().fold(sum, |sum, lane| sum ^ u64::from(numbers[lane].to_bits()));
        }
        for values in self.bundles.iter().take(FETCHED_COLUMNS) {
            sum = lanes().fold(sum, |sum, lane| sum ^ values.touch(lane));
        }
        for player in modes.players.iter().take(FETCHED_COLUMNS) {
            sum = lanes()
                .fold(sum, |sum, lane| sum ^ player.touch(&self.playing[player.region], lane));
        }
        std::hint::black_box(sum);
    }
}
