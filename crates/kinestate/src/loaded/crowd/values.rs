//! One property of a shard's instances: the values shown, and the fades under way.

use kinestate_core::tables::{Fade, TextId, Value};
use kinestate_core::time::Micros;

use super::bits::{Lanes, ones};
use super::fades::{Fading, Group};
use super::simd::WIDTH;

/// A value in 32 bits. A number is finite, so the other kinds fit where the NaNs would be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Packed(pub(super) u32);

impl Packed {
    const UNKNOWN: u32 = f32::INFINITY.to_bits();
    const FALSE: u32 = Self::UNKNOWN + 1;
    const TRUE: u32 = Self::UNKNOWN + 2;
    const FIRST_TEXT: u32 = Self::UNKNOWN + 3;

    #[inline]
    pub(super) fn new(value: Option<Value>) -> Self {
        Self(match value {
            None => Self::UNKNOWN,
            Some(Value::Number(number)) => number.to_bits(),
            Some(Value::Bool(flag)) => Self::FALSE + u32::from(flag),
            Some(Value::Text(text)) => Self::FIRST_TEXT + text.0,
        })
    }

    #[inline]
    pub(super) fn number(self) -> Option<f32> {
        Some(f32::from_bits(self.0)).filter(|number| number.is_finite())
    }

    #[inline]
    pub(super) fn value(self) -> Option<Value> {
        self.number().map(Value::Number).or_else(|| match self.0 {
            Self::UNKNOWN => None,
            Self::FALSE | Self::TRUE => Some(Value::Bool(self.0 == Self::TRUE)),
            text => Some(Value::Text(TextId(text - Self::FIRST_TEXT))),
        })
    }
}

impl From<f32> for Packed {
    #[inline]
    fn from(number: f32) -> Self {
        Self(number.to_bits())
    }
}

/// The place of a lane that is not fading.
const NOWHERE: u16 = u16::MAX;

reused! {
    /// While a lane fades, its value and its mark are kept with the fade, so that a frame touches only those.
    pub(super) struct Values {
        shown: Vec<Packed>,
        /// The lanes whose value has changed since the game was last told.
        changed: Lanes,
        /// By lane: where its fade is among the groups.
        places: Vec<u16>,
        groups: Vec<Group>,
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
        self.shown.push(Packed::new(None));
        self.places.push(NOWHERE);
    }

    /// Leaves `lane` with no value, and nothing to report.
    pub(super) fn clear(&mut self, lane: usize) {
        self.set_fade(lane, None);
        self.shown[lane] = Packed::new(None);
        self.changed.remove(lane);
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.groups.shrink_to_fit();
    }

    pub(super) fn is_fading(&self) -> bool {
        self.fading > 0
    }

    #[inline]
    pub(super) fn shown(&self, lane: usize) -> Packed {
        self.place(lane).map_or_else(
            || self.shown[lane],
            |place| Packed(self.groups[place / WIDTH].shown[place % WIDTH]),
        )
    }

    /// Fills `numbers` by lane, with NaN for what is no number.
    pub(super) fn copy_numbers(&self, numbers: &mut [f32]) {
        let number = |value: Packed| value.number().unwrap_or(f32::NAN);
        numbers.iter_mut().zip(&self.shown).for_each(|(place, &shown)| *place = number(shown));
        for (lane, shown) in self
            .groups
            .iter()
            .flat_map(|group| group.lane.into_iter().zip(group.shown))
            .take(self.fading)
        {
            numbers[usize::from(lane)] = number(Packed(shown));
        }
    }

    #[inline]
    pub(super) fn show(&mut self, lane: usize, value: Packed) {
        match self.place(lane) {
            Some(place) => self.groups[place / WIDTH].show(place % WIDTH, value),
            None => self
                .changed
                .insert_if(lane, std::mem::replace(&mut self.shown[lane], value) != value),
        }
    }

    /// Has the game told the lane's value again.
    pub(super) fn mark(&mut self, lane: usize) {
        match self.place(lane) {
            Some(place) => self.groups[place / WIDTH].changed |= 1 << (place % WIDTH),
            None => self.changed.insert(lane),
        }
    }

    /// The lanes that have changed, with their values: those at rest in order, and then those that fade.
    #[inline]
    pub(super) fn take_changes(&mut self) -> impl Iterator<Item = (usize, Packed)> {
        let resting = self.changed.drain().map(|lane| (lane, self.shown[lane]));
        resting.chain(self.groups.iter_mut().flat_map(|group| {
            ones(std::mem::take(&mut group.changed).into())
                .map(|at| (group.lane[at % WIDTH].into(), Packed(group.shown[at % WIDTH])))
        }))
    }

    /// Shows `goal`, or has the lane's fade go towards it.
    #[inline]
    pub(super) fn aim(&mut self, lane: usize, goal: Packed) {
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
            (place, None) => place.into_iter().for_each(|place| self.remove(place)),
            (place, Some(fading)) => {
                let place = place.unwrap_or_else(|| self.add(lane, self.shown[lane]));
                self.groups[place / WIDTH].set_fading(place % WIDTH, fading);
            }
        }
    }

    /// Starts `fading` from the number shown, which is its `from` unless the lane is fading already.
    #[inline]
    pub(super) fn fade_on(&mut self, lane: usize, fading: Fading) {
        let place = self.place(lane).unwrap_or_else(|| self.add(lane, fading.from.into()));
        let (group, at) = (&mut self.groups[place / WIDTH], place % WIDTH);
        let from = f32::from_bits(group.shown[at]);
        group.set_fading(at, Fading { from, ..fading });
        // A fade starts at its origin, but for the sign of a zero.
        if from == 0.0 {
            group.show(at, kinestate_core::mix(from, f32::from_bits(fading.goal.0), 0.0).into());
        }
    }

    /// Shows every fade as it is at `now`, and ends those that are over.
    pub(super) fn show_fades(&mut self, fades: &[Fade], now: Micros) {
        // Backwards, so that the fade which fills the place of one that ends has been shown already.
        for index in (0..self.groups.len()).rev() {
            let over =
                self.groups[index].show_all(fades, now, (self.fading - index * WIDTH).min(WIDTH));
            ones(over.reverse_bits().into())
                .for_each(|bit| self.remove(index * WIDTH + WIDTH - 1 - bit));
        }
    }

    #[inline]
    fn place(&self, lane: usize) -> Option<usize> {
        Some(self.places[lane]).filter(|&place| place != NOWHERE).map(usize::from)
    }

    /// Gives `lane`, which shows `shown`, a place among the fades.
    #[inline]
    fn add(&mut self, lane: usize, shown: Packed) -> usize {
        let place = self.fading;
        if place == self.groups.len() * WIDTH {
            self.groups.push(Group::default());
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
