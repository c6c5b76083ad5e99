//! When each instance of a shard must next wake.

use std::hint::select_unpredictable;

use kinestate_core::time::Micros;

use super::bits::{LANES, Lanes, reach};

/// How many lanes share one entry of [`Timers::soonest`]: a cache line of deadlines.
const BLOCK: usize = 8;

reused! {
    pub(super) struct Timers {
        /// By lane, on the crowd's clock. It reaches only as far as has been needed.
        deadlines: Vec<Micros>,
        /// For each block of lanes, a lower bound on their deadlines.
        soonest: [Micros; LANES / BLOCK],
        /// A lower bound on all.
        pub(super) next: Micros,
    }
}

impl Timers {
    pub(super) const NONE: Self =
        Self { deadlines: Vec::new(), soonest: [Micros::MAX; LANES / BLOCK], next: Micros::MAX };

    #[inline(always)]
    pub(super) fn set(&mut self, lane: usize, deadline: Micros) {
        if deadline != Micros::MAX {
            reach(&mut self.deadlines, lane / BLOCK, BLOCK, Micros::MAX);
        }
        if let Some(place) = self.deadlines.get_mut(lane) {
            let soonest = &mut self.soonest[lane / BLOCK % (LANES / BLOCK)];
            (*place, *soonest, self.next) =
                (deadline, deadline.min(*soonest), deadline.min(self.next));
        }
    }

    /// Adds the lanes whose deadline has come to `awake`, and clears their deadlines.
    pub(super) fn wake(&mut self, now: Micros, awake: &mut Lanes) {
        if now < self.next {
            return;
        }
        // The blocks are listed first, so that no branch waits for their deadlines to be fetched.
        let mut blocks = Lanes::NONE;
        let used = &self.soonest[..self.deadlines.len().div_ceil(BLOCK).next_multiple_of(32)];
        for (index, some) in used.as_chunks::<32>().0.iter().enumerate() {
            blocks.insert_mask(
                index * 32,
                some.iter().rev().fold(0_u32, |mask, &it| mask * 2 + u32::from(it <= now)),
            );
        }
        if blocks.is_empty() {
            self.next = used.iter().copied().min().unwrap_or(Micros::MAX);
        }
        blocks.iter().for_each(|block| {
            let (mut due, mut soonest) = (0_u32, Micros::MAX);
            for (place, deadline) in
                self.deadlines.as_chunks_mut::<BLOCK>().0[block].iter_mut().enumerate()
            {
                due |= u32::from(*deadline <= now) << place;
                *deadline = select_unpredictable(*deadline <= now, Micros::MAX, *deadline);
                soonest = soonest.min(*deadline);
            }
            self.soonest[block] = soonest;
            awake.insert_mask(block * BLOCK, due);
        });
    }

    /// Starts to fetch what [`set`](Self::set) will write.
    #[inline(always)]
    pub(super) fn touch(&self, lane: usize) -> Micros {
        self.soonest[lane / BLOCK % (LANES / BLOCK)] ^ self.deadlines.get(lane).unwrap_or(&0)
    }
}
