//! One property of a shard's instances: the values shown, and the fades under way.

use kinestate_core::tables::{Fade, TableIndex};
use kinestate_core::time::Micros;

use super::bits::{Lanes, WIDTH, ones};
use super::fades::{FadeGroup, Fading};
use super::packed::PackedValue;

/// The entry in `places` of a lane that is not fading.
const NOWHERE: u16 = u16::MAX;

reused! {
    /// A fading lane's value and changed bit are stored with its fade, so that a frame touches only fades.
    pub(super) struct Values {
        shown: Vec<PackedValue>,
        /// The lanes with an unreported change.
        changed: Lanes,
        /// By lane: the index of its fade, counted across the groups.
        places: Vec<u16>,
        groups: Vec<FadeGroup>,
        fading: usize,
    }
}

impl Values {
    pub(super) fn new() -> Self {
        Self {
            shown: Vec::new(),
            changed: Lanes::NONE,
            places: Vec::new(),
            groups: Vec::new(),
            fading: 0,
        }
    }

    pub(super) fn push(&mut self) {
        self.shown.push(PackedValue::new(None));
        self.places.push(NOWHERE);
    }

    /// Leaves `lane` with no value, and nothing to report.
    pub(super) fn clear(&mut self, lane: usize) {
        self.set_fade(lane, None);
        self.shown[lane] = PackedValue::new(None);
        self.changed.remove(lane);
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.groups.shrink_to_fit();
    }

    pub(super) fn is_fading(&self) -> bool {
        self.fading > 0
    }

    #[inline]
    pub(super) fn shown(&self, lane: usize) -> PackedValue {
        self.place(lane).map_or_else(
            || self.shown[lane],
            |place| PackedValue(self.groups[place / WIDTH].shown[place % WIDTH]),
        )
    }

    /// Fills `numbers` by lane, with NaN where the value is not a number.
    pub(super) fn copy_numbers(&self, numbers: &mut [f32]) {
        let number = |value: PackedValue| value.number().unwrap_or(f32::NAN);
        for (place, &shown) in numbers.iter_mut().zip(&self.shown) {
            *place = number(shown);
        }
        for (lane, shown) in self
            .groups
            .iter()
            .flat_map(|group| group.lane.into_iter().zip(group.shown))
            .take(self.fading)
        {
            numbers[usize::from(lane)] = number(PackedValue(shown));
        }
    }

    #[inline]
    pub(super) fn show(&mut self, lane: usize, value: PackedValue) {
        match self.place(lane) {
            Some(place) => self.groups[place / WIDTH].show(place % WIDTH, value),
            None => self
                .changed
                .insert_if(lane, std::mem::replace(&mut self.shown[lane], value) != value),
        }
    }

    /// Marks the lane's value as changed, so that it is reported again.
    pub(super) fn mark(&mut self, lane: usize) {
        match self.place(lane) {
            Some(place) => self.groups[place / WIDTH].changed |= 1 << (place % WIDTH),
            None => self.changed.insert(lane),
        }
    }

    /// Takes the changed lanes with their values: those not fading in lane order, and then the fading ones.
    #[inline]
    pub(super) fn take_changes(&mut self) -> impl Iterator<Item = (usize, PackedValue)> {
        let resting = self.changed.drain().map(|lane| (lane, self.shown[lane]));
        resting.chain(self.groups.iter_mut().flat_map(|group| {
            ones(std::mem::take(&mut group.changed).into())
                .map(|at| (group.lane[at % WIDTH].into(), PackedValue(group.shown[at % WIDTH])))
        }))
    }

    /// Shows `goal`, or retargets the lane's fade to it.
    #[inline]
    pub(super) fn aim(&mut self, lane: usize, goal: PackedValue) {
        match self.is_fading().then(|| self.place(lane)).flatten() {
            Some(place) => self.groups[place / WIDTH].goal[place % WIDTH] = goal.0,
            None => {
                self.changed.insert_if(lane, std::mem::replace(&mut self.shown[lane], goal) != goal)
            }
        }
    }

    #[inline]
    pub(super) fn fade(&self, lane: usize) -> Option<Fading> {
        self.place(lane).map(|place| self.groups[place / WIDTH].fading(place % WIDTH))
    }

    #[inline]
    pub(super) fn set_fade(&mut self, lane: usize, fading: Option<Fading>) {
        match (self.place(lane), fading) {
            (None, None) => {}
            (Some(place), None) => self.remove(place),
            (place, Some(fading)) => {
                let place = place.unwrap_or_else(|| self.add(lane, self.shown[lane]));
                self.groups[place / WIDTH].set_fading(place % WIDTH, fading);
            }
        }
    }

    /// Starts `fading` from the number shown, which is its `from` unless the lane is fading already.
    #[inline]
    pub(super) fn start_fade(&mut self, lane: usize, fading: Fading, fades: &[Fade]) {
        let place = self.place(lane).unwrap_or_else(|| self.add(lane, fading.from.into()));
        let (group, at) = (&mut self.groups[place / WIDTH], place % WIDTH);
        let from = f32::from_bits(group.shown[at]);
        group.set_fading(at, Fading { from, ..fading });
        // At time zero a fade equals its origin, except that the sign of a zero may differ.
        if from == 0.0 {
            let [shown] =
                fades[fading.fade.index()].at([from], [f32::from_bits(fading.goal.0)], [0]);
            group.show(at, shown.into());
        }
    }

    /// Shows every fade as it is at `now`, and ends those that are over.
    pub(super) fn show_fades(&mut self, fades: &[Fade], now: Micros) {
        // Backwards, so that the fade which is moved into an ended one's place is already evaluated.
        for index in (0..self.groups.len()).rev() {
            let over =
                self.groups[index].show_all(fades, now, (self.fading - index * WIDTH).min(WIDTH));
            for bit in ones(over.reverse_bits().into()) {
                self.remove(index * WIDTH + WIDTH - 1 - bit);
            }
        }
    }

    #[inline]
    fn place(&self, lane: usize) -> Option<usize> {
        Some(self.places[lane]).filter(|&place| place != NOWHERE).map(usize::from)
    }

    /// Adds a fade for `lane`, which shows `shown`, and returns its index.
    #[inline]
    fn add(&mut self, lane: usize, shown: PackedValue) -> usize {
        let place = self.fading;
        if place == self.groups.len() * WIDTH {
            self.groups.push(FadeGroup::default());
        }
        self.groups[place / WIDTH].occupy(place % WIDTH, (lane, shown, self.changed.has(lane)));
        self.changed.remove(lane);
        (self.places[lane], self.fading) = (place as u16, place + 1);
        place
    }

    #[inline]
    fn remove(&mut self, place: usize) {
        self.fading -= 1;
        let (lane, shown, changed) = self.groups[place / WIDTH].vacate(place % WIDTH);
        (self.shown[lane], self.places[lane]) = (shown, NOWHERE);
        self.changed.insert_if(lane, changed);
        if place != self.fading {
            let (last, at) = (&mut self.groups[self.fading / WIDTH], self.fading % WIDTH);
            let (fading, occupant) = (last.fading(at), last.vacate(at));
            let group = &mut self.groups[place / WIDTH];
            group.occupy(place % WIDTH, occupant);
            group.set_fading(place % WIDTH, fading);
            self.places[occupant.0] = place as u16;
        }
        self.groups.truncate(self.fading.div_ceil(WIDTH));
    }
}
