//! Running fades, stored and evaluated eight at a time.

use kinestate_core::tables::{Fade, FadeIndex, TableIndex};
use kinestate_core::time::Micros;
use wide::{f32x8, u32x8};

use super::bits::WIDTH;
use super::packed::PackedValue;

#[derive(Clone, Copy)]
pub(super) struct Fading {
    pub(super) fade: FadeIndex,
    /// The start time, on the crowd's clock.
    pub(super) started: Micros,
    pub(super) from: f32,
    /// A goal that is not a number is shown at once, although the fade keeps running.
    pub(super) goal: PackedValue,
}

/// A lane, its shown value, and whether that value is an unreported change.
type FadingLane = (usize, PackedValue, bool);

/// Eight fades, as a struct of arrays.
#[derive(Clone, Copy, Default)]
pub(super) struct FadeGroup {
    started: [Micros; WIDTH],
    from: [f32; WIDTH],
    pub(super) goal: [u32; WIDTH],
    pub(super) shown: [u32; WIDTH],
    pub(super) lane: [u16; WIDTH],
    fade: [u16; WIDTH],
    /// One bit for each fade with an unreported change.
    pub(super) changed: u8,
}

impl FadeGroup {
    #[inline]
    pub(super) fn fading(&self, at: usize) -> Fading {
        Fading {
            fade: FadeIndex(self.fade[at]),
            started: self.started[at],
            from: self.from[at],
            goal: PackedValue(self.goal[at]),
        }
    }

    #[inline]
    pub(super) fn set_fading(&mut self, at: usize, Fading { fade, started, from, goal }: Fading) {
        (self.fade[at], self.started[at], self.from[at], self.goal[at]) =
            (fade.0, started, from, goal.0);
    }

    #[inline]
    pub(super) fn occupy(&mut self, at: usize, (lane, shown, changed): FadingLane) {
        (self.lane[at], self.shown[at]) = (lane as u16, shown.0);
        self.changed |= u8::from(changed) << at;
    }

    #[inline]
    pub(super) fn vacate(&mut self, at: usize) -> FadingLane {
        let changed = self.changed >> at & 1 != 0;
        self.changed &= !(1 << at);
        (self.lane[at].into(), PackedValue(self.shown[at]), changed)
    }

    #[inline]
    pub(super) fn show(&mut self, at: usize, value: PackedValue) {
        self.changed |= u8::from(std::mem::replace(&mut self.shown[at], value.0) != value.0) << at;
    }

    /// Evaluates the first `len` fades at `now`. Returns a mask of those that have ended.
    #[inline]
    pub(super) fn show_all(&mut self, fades: &[Fade], now: Micros, len: usize) -> u8 {
        let (fade, goal) =
            (fades[usize::from(self.fade[0])], f32x8::from_array(self.goal.map(f32::from_bits)));
        let alike = len == WIDTH && self.fade == [self.fade[0]; WIDTH] && goal.is_finite().all();
        if !alike {
            return self.show_each(fades, now, len);
        }
        let elapsed = self.started.map(|started| now.wrapping_sub(started));
        let fading = fade.at(self.from, goal.to_array(), elapsed);
        let over = elapsed.map(|elapsed| if fade.is_over(elapsed) { u32::MAX } else { 0 });
        let over = u32x8::from_array(over);
        let fading = u32x8::from_array(fading.map(f32::to_bits));
        let shown = over & u32x8::from_array(self.goal) | !over & fading;
        self.changed |= !shown.simd_eq(u32x8::from_array(self.shown)).to_bitmask() as u8;
        self.shown = shown.to_array();
        over.to_bitmask() as u8
    }

    /// The scalar fallback, for a partial group or fades that differ.
    #[inline(never)]
    fn show_each(&mut self, fades: &[Fade], now: Micros, len: usize) -> u8 {
        (0..len).fold(0, |over, at| {
            let Fading { fade, started, from, goal } = self.fading(at);
            let (fade, elapsed) = (fades[fade.index()], now.wrapping_sub(started));
            let between = goal
                .number()
                .filter(|_| !fade.is_over(elapsed))
                .map(|goal| fade.at([from], [goal], [elapsed])[0].into());
            self.show(at, between.unwrap_or(goal));
            over | u8::from(fade.is_over(elapsed)) << at
        })
    }
}
