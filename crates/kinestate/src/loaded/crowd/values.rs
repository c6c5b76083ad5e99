//! One property of a shard's instances: the values shown, and the fades under way.

use kinestate_core::Easing;
use kinestate_core::tables::{Fade, FadeId, Id, TextId, Value};
use kinestate_core::time::Micros;
use wide::{f32x8, i32x8};

use super::bits::{Lanes, ones};
use super::simd::{self, WIDTH};

/// A value in 32 bits. A number is finite, so the other kinds fit where the NaNs would be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Packed(u32);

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

/// A fade under way.
#[derive(Clone, Copy)]
pub(super) struct Fading {
    pub(super) fade: FadeId,
    /// By the crowd's clock.
    pub(super) started: Micros,
    pub(super) from: f32,
    /// If it is no number, it is shown at once while the fade runs on.
    pub(super) goal: Packed,
}

/// Eight fades, field by field.
#[derive(Clone, Copy, Default)]
struct Group {
    started: [Micros; WIDTH],
    from: [f32; WIDTH],
    goal: [u32; WIDTH],
    lane: [u16; WIDTH],
    fade: [u16; WIDTH],
}

/// The place of a lane that is not fading.
const NOWHERE: u16 = u16::MAX;

reused! {
    pub(super) struct Values {
        pub(super) shown: Vec<Packed>,
        /// The lanes whose value has changed since the game was last told.
        pub(super) changed: Lanes,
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

    pub(super) fn is_fading(&self) -> bool {
        self.fading > 0
    }

    #[inline]
    pub(super) fn show(&mut self, lane: usize, value: Packed) {
        self.changed.insert_if(lane, std::mem::replace(&mut self.shown[lane], value) != value);
    }

    /// Shows `goal`, or has the lane's fade go towards it.
    #[inline]
    pub(super) fn aim(&mut self, lane: usize, goal: Packed) {
        match self.place(lane) {
            Some(place) => self.groups[place / WIDTH].goal[place % WIDTH] = goal.0,
            None => self.show(lane, goal),
        }
    }

    #[inline]
    pub(super) fn fade(&self, lane: usize) -> Option<Fading> {
        self.place(lane).map(|place| self.at(place))
    }

    #[inline]
    pub(super) fn set_fade(&mut self, lane: usize, fading: Option<Fading>) {
        let place = match (self.place(lane), fading) {
            (place, None) => return place.into_iter().for_each(|place| self.remove(place)),
            (Some(place), _) => place,
            (None, _) => {
                self.groups.extend((self.fading == self.groups.len() * WIDTH).then(Group::default));
                self.fading += 1;
                self.fading - 1
            }
        };
        fading.into_iter().for_each(|fading| self.put(place, lane, fading));
    }

    /// Shows every fade as it is at `now`, and ends those that are over.
    pub(super) fn show_fades(&mut self, fades: &[Fade], now: Micros) {
        // Backwards, so that the fade which fills the place of one that ends has been shown already.
        for index in (0..self.fading.div_ceil(WIDTH)).rev() {
            let (group, len) = (self.groups[index], (self.fading - index * WIDTH).min(WIDTH));
            let (shown, over) = group
                .show_together(fades, now)
                .filter(|_| len == WIDTH)
                .unwrap_or_else(|| group.show_each(fades, now, len));
            for (&lane, shown) in group.lane.iter().zip(shown).take(len) {
                self.show(lane.into(), shown);
            }
            ones(over.reverse_bits().into())
                .for_each(|bit| self.remove(index * WIDTH + WIDTH - 1 - bit));
        }
    }

    #[inline]
    fn place(&self, lane: usize) -> Option<usize> {
        Some(self.places[lane]).filter(|&place| place != NOWHERE).map(usize::from)
    }

    #[inline]
    fn at(&self, place: usize) -> Fading {
        self.groups[place / WIDTH].at(place % WIDTH)
    }

    #[inline]
    fn put(&mut self, place: usize, lane: usize, Fading { fade, started, from, goal }: Fading) {
        let (group, at) = (&mut self.groups[place / WIDTH], place % WIDTH);
        (group.lane[at], group.fade[at], group.started[at], group.from[at], group.goal[at]) =
            (lane as u16, fade.0, started, from, goal.0);
        self.places[lane] = place as u16;
    }

    #[inline]
    fn remove(&mut self, place: usize) {
        self.fading -= 1;
        let [leaving, last] = [place, self.fading]
            .map(|place| usize::from(self.groups[place / WIDTH].lane[place % WIDTH]));
        self.put(place, last, self.at(self.fading));
        self.places[leaving] = NOWHERE;
    }
}

impl Fading {
    /// What it shows at `now`, and whether it is over.
    #[inline]
    pub(super) fn shown(self, fades: &[Fade], now: Micros) -> (Packed, bool) {
        let (fade, elapsed) = (fades[self.fade.index()], now.wrapping_sub(self.started));
        let between = self
            .goal
            .number()
            .filter(|_| elapsed < fade.duration)
            .map(|goal| fade.at(self.from, goal, elapsed).into());
        (between.unwrap_or(self.goal), elapsed >= fade.duration)
    }
}

impl Group {
    #[inline]
    fn at(&self, at: usize) -> Fading {
        Fading {
            fade: FadeId(self.fade[at]),
            started: self.started[at],
            from: self.from[at],
            goal: Packed(self.goal[at]),
        }
    }

    /// The values of its first `len` fades, and a bit for each that is over.
    fn show_each(&self, fades: &[Fade], now: Micros, len: usize) -> ([Packed; WIDTH], u8) {
        let (mut shown, mut over) = ([Packed(0); WIDTH], 0);
        for (at, shown) in shown.iter_mut().enumerate().take(len) {
            let (value, is_over) = self.at(at).shown(fades, now);
            (*shown, over) = (value, over | u8::from(is_over) << at);
        }
        (shown, over)
    }

    /// The same for all eight at once. `None` unless they are alike, and their times fit 31 bits.
    #[inline]
    fn show_together(&self, fades: &[Fade], now: Micros) -> Option<([Packed; WIDTH], u8)> {
        let Fade { duration, easing } = fades[usize::from(self.fade[0])];
        let (goal, short) = (self.goal.map(f32::from_bits), i32::try_from(duration).ok()?);
        if self.fade != [self.fade[0]; WIDTH] || !f32x8::from_array(goal).is_finite().all() {
            return None;
        }
        let elapsed = i32x8::from_array(
            self.started.map(|started| now.wrapping_sub(started).min(duration) as i32),
        );
        let progress = (elapsed.round_float() / f32x8::splat(short as f32)).to_array();
        let eased = if easing == Easing::Linear {
            progress
        } else {
            progress.map(|progress| easing.at(progress))
        };
        let (mixed, over) = (
            simd::mix(self.from, goal, eased),
            elapsed.simd_eq(i32x8::splat(short)).to_bitmask() as u8,
        );
        Some((
            std::array::from_fn(|at| if over >> at & 1 == 0 { mixed[at] } else { goal[at] }.into()),
            over,
        ))
    }
}
