//! The game inside the flow: a runner who jumps over rocks. It knows nothing of modes.

use super::screens::{HEIGHT, WIDTH};
use crate::stage::{Canvas, rgb};

/// Each setting with its speed in pixels a second.
pub(super) const PACES: [(&str, f32); 3] = [("easy", 120.0), ("brisk", 170.0), ("wild", 230.0)];

const GROUND: i32 = 214;
const RUNNER_X: i32 = 64;
const JUMP_SPEED: f32 = 300.0;
const GRAVITY: f32 = 860.0;
const ROCK_SPACING: f32 = 230.0;
const ROCK_REACH: f32 = 14.0;

#[derive(Default)]
pub(super) struct Run {
    distance: f32,
    height: f32,
    climb: f32,
}

/// Where the rock with this number lies: unevenly, but the same on every run.
fn rock(number: u32) -> f32 {
    (number + 2) as f32 * ROCK_SPACING + (number.wrapping_mul(2_654_435_761) >> 26) as f32
}

impl Run {
    pub(super) fn jump(&mut self) {
        if self.height == 0.0 {
            self.climb = JUMP_SPEED;
        }
    }

    pub(super) fn advance(&mut self, speed: f32, seconds: f32) {
        self.distance += speed * seconds;
        self.height = (self.height + self.climb * seconds).max(0.0);
        self.climb = if self.height > 0.0 { self.climb - GRAVITY * seconds } else { 0.0 };
    }

    pub(super) fn has_crashed(&self) -> bool {
        self.height < ROCK_REACH && self.rocks_ahead().any(|ahead| ahead.abs() < ROCK_REACH)
    }

    /// How far ahead of the runner each rock in sight is.
    pub(super) fn rocks_ahead(&self) -> impl Iterator<Item = f32> {
        let first = ((self.distance / ROCK_SPACING) as u32).saturating_sub(3);
        (first..first + 5).map(|number| rock(number) - self.distance)
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        landscape(self.distance, canvas);
        for x in self.rocks_ahead().map(|ahead| RUNNER_X + ahead as i32) {
            canvas.triangle(
                [(x - 11, GROUND), (x + 11, GROUND), (x - 1, GROUND - 21)],
                rgb(0x1E_1B33),
            );
            canvas.triangle(
                [(x + 3, GROUND), (x + 11, GROUND), (x - 1, GROUND - 21)],
                rgb(0x6A_5A85),
            );
        }
        let feet = GROUND - self.height as i32;
        let stride = if self.height > 0.0 { 4 } else { ((self.distance / 7.0).sin() * 5.0) as i32 };
        for side in [-1, 1] {
            canvas.line(
                (RUNNER_X + 2 * side, feet - 7),
                (RUNNER_X + stride * side, feet),
                3,
                rgb(0xD9_F5EC),
            );
        }
        canvas.rounded((RUNNER_X - 9, feet - 25), (18, 20), 7, rgb(0x5F_E0B7));
        canvas.rectangle((RUNNER_X + 3, feet - 20), (3, 4), rgb(0x14_1826));
    }
}

/// A sunset, with hills that pass more slowly the further off they are.
pub(super) fn landscape(distance: f32, canvas: &mut Canvas) {
    let sky =
        [0x2B_2A5E, 0x3F_326E, 0x5C_3B7A, 0x83_477F, 0xAE_567D, 0xD6_6E76, 0xF0_9270, 0xF9_B977];
    for (colour, y) in sky.into_iter().zip((0..).step_by(27)) {
        canvas.rectangle((0, y), (WIDTH, 27), rgb(colour));
    }
    canvas.ellipse((262, 160), (64, 64), rgb(0xFF_E6A8));
    for (colour, share, level, reach) in
        [(0x8A_5483, 0.15, 176.0, 17.0), (0x55_3C6E, 0.45, 196.0, 10.0)]
    {
        for x in 0..WIDTH {
            let along = (x as f32 + distance * share) / (reach * 2.6);
            let top = (level + (along.sin() + (along * 2.3).sin() * 0.35) * reach) as i32;
            canvas.rectangle((x, top), (1, GROUND - top), rgb(colour));
        }
    }
    canvas.rectangle((0, GROUND), (WIDTH, HEIGHT - GROUND), rgb(0x24_203D));
    for dash in 0..10 {
        canvas.rectangle((dash * 44 - distance as i32 % 44, GROUND + 10), (16, 2), rgb(0x3B_3460));
    }
}
