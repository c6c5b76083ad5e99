//! One bundle of a shard's packed instances: its fades, its played values, and what is unreported.
//!
//! A value that is neither fading nor played follows from the instance's mode, and takes no room.

use kinestate_core::tables::{Fade, FadeIndex, TableIndex};
use kinestate_core::time::Micros;
use prefetch_index::prefetch_index;

use super::bits::{Lanes, ones, reach};
use super::modes::{ModeId, Modes, Shared};
use super::quad::{Quad, QuadMask};
use super::shard::LaneHeader;

/// How many fades ahead are fetched. A shard's list is too short for the processor to learn that in time.
const AHEAD: usize = 32;

/// The index of a lane's fade or, if it has none, which of its values are unreported.
#[derive(Clone, Copy)]
struct Status(u16);

impl Status {
    /// Not fading, and with no unreported change.
    const QUIET: Self = Self(1 << 15);

    #[inline(always)]
    fn place(self) -> Option<usize> {
        (self.0 < Self::QUIET.0).then_some(self.0.into())
    }

    /// The lane must not be fading.
    #[inline(always)]
    fn mark(&mut self, mask: QuadMask) {
        self.0 |= u16::from(mask);
    }

    /// Takes its mask, which is empty if it is fading.
    #[inline(always)]
    fn take_mask(&mut self) -> QuadMask {
        if self.place().is_some() { 0 } else { std::mem::replace(self, Self::QUIET).0 as QuadMask }
    }
}

/// A fade of all of a bundle's numbers. It has all that a frame needs, so that one reads nothing else.
#[derive(Clone, Copy)]
pub(super) struct Fading {
    pub(super) from: Quad,
    pub(super) shown: Quad,
    pub(super) elapsed: u32,
    pub(super) generation: u32,
    pub(super) lane: u16,
    /// A mode that has its goals.
    pub(super) mode: ModeId,
    pub(super) fade: FadeIndex,
    pub(super) unreported: QuadMask,
}

impl Fading {
    /// Whether `elapsed` can hold the times of `fade`.
    pub(super) fn can_time(fade: Fade) -> bool {
        fade.duration <= u32::MAX.into()
    }

    /// Starts to fetch a later fade of its list. A prefetch may reach past the end of its slice.
    #[inline(always)]
    fn prefetch_ahead(&self) {
        prefetch_index(std::slice::from_ref(self), AHEAD);
    }

    /// Moves what it shows towards `goals`. Returns true instead if it is over.
    #[inline(always)]
    fn advance(&mut self, fade: Fade, goals: Quad, dt: Micros) -> bool {
        // The cast loses nothing, and tells the optimiser so.
        let fade = Fade { duration: (fade.duration as u32).into(), ..fade };
        let elapsed = Micros::from(self.elapsed) + dt;
        if fade.is_over(elapsed) {
            return true;
        }
        let shown = Quad::of_numbers(fade.at(self.from.numbers(), goals.numbers(), elapsed));
        self.elapsed = elapsed as u32;
        self.unreported |= self.shown.replace(shown);
        false
    }
}

reused! {
    pub(super) struct BundleValues {
        pub(super) fades: Vec<Fading>,
        /// By lane.
        statuses: Vec<Status>,
        /// By lane. It reaches only as far as has been needed.
        pub(super) played: Vec<Quad>,
        /// The lanes whose mask may not be empty.
        unreported: Lanes,
    }
}

impl BundleValues {
    pub(super) const EMPTY: Self = Self {
        fades: Vec::new(),
        statuses: Vec::new(),
        played: Vec::new(),
        unreported: Lanes::NONE,
    };

    pub(super) fn reach(&mut self, lane: usize) {
        reach(&mut self.statuses, lane, 1, Status::QUIET);
    }

    #[inline(always)]
    fn place(&self, lane: usize) -> Option<usize> {
        self.statuses[lane].place()
    }

    #[inline]
    pub(super) fn fading(&self, lane: usize) -> Option<&Fading> {
        self.place(lane).map(|place| &self.fades[place])
    }

    /// The values of a lane in `mode` that is not fading. `index` is this bundle's.
    #[inline(always)]
    pub(super) fn resting(&self, lane: usize, modes: &Modes, mode: ModeId, index: usize) -> Quad {
        resting(&self.played, lane, modes, mode, index)
    }

    /// Takes the unreported values: those that rest, in lane order, and the fading ones.
    #[inline(always)]
    pub(super) fn take_unreported<'s>(
        &'s mut self,
        index: usize,
        heads: &'s [LaneHeader],
        modes: &'s Modes,
    ) -> (Rested<'s>, impl Iterator<Item = Unreported>) {
        let Self { fades, statuses, played, unreported } = self;
        let rested =
            Rested { lanes: unreported, word: (0, 0), statuses, played, heads, modes, index };
        let fading = fades.iter_mut().map(|fading| {
            fading.prefetch_ahead();
            let (lane, mask) = (fading.lane.into(), std::mem::take(&mut fading.unreported));
            Unreported { lane, generation: fading.generation, values: fading.shown, mask }
        });
        (rested, fading)
    }

    /// Starts to fetch what a step will read.
    #[inline(always)]
    pub(super) fn prefetch(&self, lane: usize) {
        prefetch_index(&self.statuses, lane);
    }

    /// Starts to fetch the first fades, and the last ones, which fill the gaps of those that end.
    #[inline(always)]
    pub(super) fn prefetch_fades(&self) {
        let len = self.fades.len();
        for place in 0..AHEAD.min(len / 2) {
            prefetch_index(&self.fades, place);
            prefetch_index(&self.fades, len - 1 - place);
        }
    }

    /// Notes that these values of `lane` have not been reported.
    #[inline(always)]
    pub(super) fn mark(&mut self, lane: usize, mask: QuadMask) {
        match self.place(lane) {
            Some(place) => self.fades[place].unreported |= mask,
            None => self.mark_resting(lane, mask),
        }
    }

    #[inline(always)]
    fn mark_resting(&mut self, lane: usize, mask: QuadMask) {
        self.statuses[lane].mark(mask);
        self.unreported.insert_if(lane, mask != 0);
    }

    /// Forgets the fade of `lane`, and returns which of its values were unreported.
    #[inline]
    pub(super) fn take(&mut self, lane: usize) -> QuadMask {
        match self.place(lane) {
            Some(place) => self.remove(place).unreported,
            None => self.statuses[lane].take_mask(),
        }
    }

    /// Adds the fade of a lane that has none.
    #[inline(always)]
    pub(super) fn add(&mut self, mut fading: Fading) {
        let status = &mut self.statuses[usize::from(fading.lane)];
        fading.unreported |= status.take_mask();
        *status = Status(self.fades.len() as u16);
        self.fades.push(fading);
    }

    #[inline(always)]
    fn remove(&mut self, place: usize) -> Fading {
        let fading = self.fades.swap_remove(place);
        if let Some(moved) = self.fades.get(place) {
            self.statuses[usize::from(moved.lane)] = Status(place as u16);
        }
        self.statuses[usize::from(fading.lane)] = Status::QUIET;
        fading
    }

    /// Starts `fading`. If its lane is fading already, it starts from what that shows.
    #[inline(always)]
    pub(super) fn start_fade(&mut self, mut fading: Fading, fade: Fade, goals: Quad) {
        let place = self.place(fading.lane.into());
        if let Some(running) = place.map(|place| &self.fades[place]) {
            (fading.from, fading.unreported) = (running.shown, running.unreported);
        }
        fading.shown = fading.from;
        // At time zero a fade equals its origin, except that a negative zero may lose its sign.
        if fading.from.differences(Quad::of_numbers([-0.0; Quad::LEN])) != Quad::WHOLE {
            std::hint::cold_path();
            let shown = fade.at(fading.from.numbers(), goals.numbers(), 0);
            fading.unreported |= fading.shown.replace(Quad::of_numbers(shown));
        }
        match place {
            Some(place) => self.fades[place] = fading,
            None => self.add(fading),
        }
    }

    /// Switches `lane` to the goals `to`, from `from` or from what its fade shows.
    #[inline(always)]
    pub(super) fn switch(&mut self, lane: usize, from: Quad, to: Quad) {
        let fading = self.place(lane).map(|place| self.remove(place));
        let (shown, unreported) = fading.map_or((from, 0), |it| (it.shown, it.unreported));
        self.mark_resting(lane, unreported | shown.differences(to));
    }

    /// Gives `lanes`, which are not fading, the values that `play` gives for each.
    #[inline(always)]
    pub(super) fn show_played(&mut self, lanes: &Lanes, play: impl Fn(usize) -> Quad) {
        for word in lanes.words() {
            self.show_word(word, &play);
        }
    }

    /// The same for the lanes of one word.
    #[inline(always)]
    pub(super) fn show_word(&mut self, (first, word): (usize, u64), play: impl Fn(usize) -> Quad) {
        let (played, statuses) = (&mut self.played[..], &mut self.statuses[..]);
        for lane in ones(word).map(|bit| first + bit) {
            statuses[lane].mark(played[lane].replace(play(lane)));
        }
        self.unreported.insert_mask(first, word);
    }

    /// Advances the fades, and ends those that are over. `index` is this bundle's.
    pub(super) fn advance_fades(
        &mut self,
        (index, heads): (usize, &[LaneHeader]),
        (plan, modes): Shared<'_>,
        dt: Micros,
    ) {
        if self.fades.is_empty() {
            return;
        }
        let (table, goals) = (&*plan.tables().animation.fades, modes.goals_of(index));
        let mut place = 0;
        let ends = |fading: &mut Fading| {
            fading.prefetch_ahead();
            fading.advance(table[fading.fade.index()], goals(fading.mode), dt)
        };
        // The last fade fills the gap of one that ends, and so comes next.
        while let Some(skipped) = self.fades[place..].iter_mut().position(ends) {
            place += skipped;
            let Fading { lane, mode, shown, unreported, .. } = self.remove(place);
            // Reporting its last values reads this.
            prefetch_index(heads, lane.into());
            self.mark_resting(lane.into(), unreported | shown.differences(goals(mode)));
        }
    }
}

/// Takes the unreported values of the lanes that are not fading. It is written out, so that it is inlined.
pub(super) struct Rested<'s> {
    lanes: &'s mut Lanes,
    /// What is left of the word that was taken last.
    word: (usize, u64),
    statuses: &'s mut [Status],
    played: &'s [Quad],
    heads: &'s [LaneHeader],
    modes: &'s Modes,
    index: usize,
}

impl Iterator for Rested<'_> {
    type Item = Unreported;

    #[inline(always)]
    fn next(&mut self) -> Option<Unreported> {
        loop {
            if self.word.1 == 0 {
                self.word = self.lanes.take_word()?;
            }
            let lane = self.word.0 + self.word.1.trailing_zeros() as usize;
            self.word.1 &= self.word.1 - 1;
            // A lane that is no longer packed has an empty mask, and its mode means nothing.
            if let mask @ 1.. = self.statuses[lane].take_mask() {
                let LaneHeader { generation, mode, .. } = self.heads[lane];
                let values = resting(self.played, lane, self.modes, mode, self.index);
                return Some(Unreported { lane: lane as u32, generation, values, mask });
            }
        }
    }
}

/// The values of one lane, of which those in `mask` are new.
#[derive(Clone, Copy)]
pub(super) struct Unreported {
    pub(super) lane: u32,
    pub(super) generation: u32,
    pub(super) values: Quad,
    pub(super) mask: QuadMask,
}

impl Unreported {
    pub(super) const NONE: Self = Self { lane: 0, generation: 0, values: Quad::ZERO, mask: 0 };
}

#[inline(always)]
fn resting(played: &[Quad], lane: usize, modes: &Modes, mode: ModeId, index: usize) -> Quad {
    modes.fixed_goals(mode, index).unwrap_or_else(|| played[lane])
}
