//! One bundle of a shard's packed instances: its fades, its played values, and what is unreported.
//!
//! A value that is neither fading nor played follows from the instance's mode, and takes no room.

use kinestate_core::tables::{Fade, FadeIndex, TableIndex};
use kinestate_core::time::Micros;

use super::bits::{Lanes, ones, reach};
use super::modes::{ModeId, Modes};
use super::quad::{Quad, QuadMask};
use super::shard::LaneHeader;

/// The entry in `places` of a lane that is not fading.
const NOWHERE: u16 = u16::MAX;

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
}

reused! {
    pub(super) struct BundleValues {
        pub(super) fades: Vec<Fading>,
        /// By lane: the index of its fade. Like `played`, it reaches only as far as has been needed.
        places: Vec<u16>,
        /// By lane.
        pub(super) played: Vec<Quad>,
        /// By lane, for those that are not fading.
        pub(super) masks: Vec<QuadMask>,
        /// The lanes whose mask may not be empty.
        unreported: Lanes,
    }
}

impl BundleValues {
    pub(super) const EMPTY: Self = Self {
        fades: Vec::new(),
        places: Vec::new(),
        played: Vec::new(),
        masks: Vec::new(),
        unreported: Lanes::NONE,
    };

    #[inline(always)]
    fn place(&self, lane: usize) -> Option<usize> {
        self.places.get(lane).filter(|&&place| place != NOWHERE).map(|&place| place.into())
    }

    #[inline]
    pub(super) fn fading(&self, lane: usize) -> Option<&Fading> {
        self.place(lane).map(|place| &self.fades[place])
    }

    /// What `lane`, which is in `mode` and is not fading, shows for this, the bundle at `index`.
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
    ) -> (impl Iterator<Item = Unreported>, impl Iterator<Item = Unreported>) {
        let Self { fades, played, masks, unreported, .. } = self;
        let rested = unreported.drain().map(
            #[inline(always)]
            move |lane| {
                let (mask, head) = (std::mem::take(&mut masks[lane]), heads[lane]);
                // A lane that is no longer packed has an empty mask, and its mode means nothing.
                let values = if mask == 0 {
                    Quad::ZERO
                } else {
                    resting(played, lane, modes, head.mode, index)
                };
                Unreported { lane: lane as u32, generation: head.generation, values, mask }
            },
        );
        let fading = fades.iter_mut().map(|fading| Unreported {
            lane: fading.lane.into(),
            generation: fading.generation,
            values: fading.shown,
            mask: std::mem::take(&mut fading.unreported),
        });
        (rested, fading)
    }

    /// Starts to fetch what a step will read.
    #[inline(always)]
    pub(super) fn touch(&self, lane: usize) -> u64 {
        u64::from(self.masks[lane]) ^ self.places.get(lane).map_or(0, |&it| it.into())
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
        self.masks[lane] |= mask;
        self.unreported.insert_if(lane, mask != 0);
    }

    /// Forgets the fade of `lane`, and returns which of its values were unreported.
    #[inline]
    pub(super) fn take(&mut self, lane: usize) -> QuadMask {
        match self.place(lane) {
            Some(place) => self.remove(place).unreported,
            None => self.take_mask(lane),
        }
    }

    #[inline(always)]
    fn take_mask(&mut self, lane: usize) -> QuadMask {
        if self.unreported.has(lane) { std::mem::take(&mut self.masks[lane]) } else { 0 }
    }

    /// Adds the fade of a lane that has none.
    #[inline(always)]
    pub(super) fn add(&mut self, mut fading: Fading) {
        let lane = fading.lane.into();
        fading.unreported |= self.take_mask(lane);
        reach(&mut self.places, lane, 1, NOWHERE);
        self.places[lane] = self.fades.len() as u16;
        self.fades.push(fading);
    }

    #[inline(always)]
    fn remove(&mut self, place: usize) -> Fading {
        let fading = self.fades.swap_remove(place);
        if let Some(moved) = self.fades.get(place) {
            self.places[usize::from(moved.lane)] = place as u16;
        }
        self.places[usize::from(fading.lane)] = NOWHERE;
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
        for (first, word) in lanes.words() {
            self.show_word(first, word, &play);
        }
    }

    /// The same for the lanes of one word.
    #[inline(always)]
    pub(super) fn show_word(&mut self, first: usize, word: u64, play: impl Fn(usize) -> Quad) {
        let (played, masks) = (&mut self.played[..], &mut self.masks[..]);
        for bit in ones(word) {
            masks[first + bit] |= played[first + bit].replace(play(first + bit));
        }
        self.unreported.insert_mask(first, word);
    }

    /// Advances the fades of this, which is the bundle at `index`, and ends those that are over.
    pub(super) fn advance_fades(
        &mut self,
        index: usize,
        modes: &Modes,
        table: &[Fade],
        dt: Micros,
    ) {
        let (goals, mut ended) = (modes.goals_of(index), Lanes::NONE);
        for (place, fading) in self.fades.iter_mut().enumerate() {
            let (fade, goals) = (table[fading.fade.index()], goals(fading.mode));
            let elapsed = Micros::from(fading.elapsed) + dt;
            let shown = if fade.is_over(elapsed) {
                ended.insert(place);
                goals
            } else {
                fading.elapsed = elapsed as u32;
                Quad::of_numbers(fade.at(
                    fading.from.numbers(),
                    goals.numbers(),
                    fading.elapsed.into(),
                ))
            };
            fading.unreported |= fading.shown.replace(shown);
        }
        // From the back, so that the fade which fills a gap has not ended.
        while let Some(place) = ended.pop_last() {
            let Fading { lane, unreported, .. } = self.remove(place);
            self.mark_resting(lane.into(), unreported);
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
