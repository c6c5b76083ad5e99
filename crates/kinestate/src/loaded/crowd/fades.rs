//! Fades under way, eight at a time.

use kinestate_core::Easing;
use kinestate_core::tables::{Fade, FadeId, Id};
use kinestate_core::time::Micros;
use wide::{f32x8, i32x8, u32x8};

use super::simd::{self, WIDTH};
use super::values::Packed;

#[derive(Clone, Copy)]
pub(super) struct Fading {
    pub(super) fade: FadeId,
    /// By the crowd's clock.
    pub(super) started: Micros,
    pub(super) from: f32,
    /// If it is no number, it is shown at once while the fade runs on.
    pub(super) goal: Packed,
}

/// A lane, its value, and whether the game has yet to be told that.
type Occupant = (usize, Packed, bool);

/// Eight fades, field by field.
#[derive(Clone, Copy, Default)]
pub(super) struct Group {
    started: [Micros; WIDTH],
    from: [f32; WIDTH],
    pub(super) goal: [u32; WIDTH],
    pub(super) shown: [u32; WIDTH],
    pub(super) lane: [u16; WIDTH],
    fade: [u16; WIDTH],
    /// A bit for each whose value the game has yet to be told.
    pub(super) changed: u8,
}

impl Group {
    #[inline]
    pub(super) fn fading(&self, at: usize) -> Fading {
        Fading {
            fade: FadeId(self.fade[at]),
            started: self.started[at],
            from: self.from[at],
            goal: Packed(self.goal[at]),
        }
    }

    #[inline]
    pub(super) fn set_fading(&mut self, at: usize, Fading { fade, started, from, goal }: Fading) {
        (self.fade[at], self.started[at], self.from[at], self.goal[at]) =
            (fade.0, started, from, goal.0);
    }

    #[inline]
    pub(super) fn occupy(&mut self, at: usize, (lane, shown, changed): Occupant) {
        (self.lane[at], self.shown[at]) = (lane as u16, shown.0);
        self.changed |= u8::from(changed) << at;
    }

    #[inline]
    pub(super) fn vacate(&mut self, at: usize) -> Occupant {
        let changed = self.changed >> at & 1 != 0;
        self.changed &= !(1 << at);
        (self.lane[at].into(), Packed(self.shown[at]), changed)
    }

    #[inline]
    pub(super) fn show(&mut self, at: usize, value: Packed) {
        self.changed |= u8::from(std::mem::replace(&mut self.shown[at], value.0) != value.0) << at;
    }

    /// Shows its first `len` fades as they are at `now`. Answers a bit for each that is over.
    #[inline]
    pub(super) fn show_all(&mut self, fades: &[Fade], now: Micros, len: usize) -> u8 {
        let (fade, goal) =
            (fades[usize::from(self.fade[0])], f32x8::from_array(self.goal.map(f32::from_bits)));
        let alike = len == WIDTH && self.fade == [self.fade[0]; WIDTH] && goal.is_finite().all();
        let Some(duration) = i32::try_from(fade.duration).ok().filter(|_| alike) else {
            return self.show_each(fades, now, len);
        };

        let elapsed = i32x8::from_array(
            self.started.map(|started| now.wrapping_sub(started).min(fade.duration) as i32),
        );
        let progress = (elapsed.round_float() / f32x8::splat(duration as f32)).to_array();
        let eased =
            if fade.easing == Easing::Linear { progress } else { ease(fade.easing, progress) };
        let mixed = f32x8::from_array(simd::mix(self.from, goal.to_array(), eased));
        let over = elapsed.simd_eq(i32x8::splat(duration));
        let shown = over
            .round_float()
            .simd_eq(f32x8::ZERO)
            .select(mixed, goal)
            .to_array()
            .map(f32::to_bits);
        self.changed |=
            !u32x8::from_array(shown).simd_eq(u32x8::from_array(self.shown)).to_bitmask() as u8;
        self.shown = shown;
        over.to_bitmask() as u8
    }

    /// The same one by one, for fades that differ or last longer than 31 bits can say.
    #[inline(never)]
    fn show_each(&mut self, fades: &[Fade], now: Micros, len: usize) -> u8 {
        (0..len).fold(0, |over, at| {
            let Fading { fade, started, from, goal } = self.fading(at);
            let (fade, elapsed) = (fades[fade.index()], now.wrapping_sub(started));
            let between = goal
                .number()
                .filter(|_| elapsed < fade.duration)
                .map(|goal| fade.at(from, goal, elapsed).into());
            self.show(at, between.unwrap_or(goal));
            over | u8::from(elapsed >= fade.duration) << at
        })
    }
}

#[inline(never)]
fn ease(easing: Easing, progress: [f32; WIDTH]) -> [f32; WIDTH] {
    progress.map(|progress| easing.at(progress))
}
