//! Where the character stands, and the bushes that it cuts. It knows nothing of states.

use core::time::Duration;

use embedded_graphics::prelude::*;

/// Positions are in millionths of a pixel, so that a speed times microseconds is a whole number.
const PIXEL: i32 = 1_000_000;
/// Pixels a second.
const SPEED: i32 = 50;
/// The speed on each axis when moving diagonally: `SPEED` / √2.
const DIAGONAL_SPEED: i32 = 35;
/// The corners of the area that the character's middle stays in.
const BOUNDS: [Point; 2] = [Point::new(7, 26), Point::new(120, 70)];
const BUSHES: [(i32, i32); 6] = [(52, 31), (104, 36), (18, 42), (86, 52), (40, 68), (112, 68)];
/// A swing cuts within `SWEEP` pixels of the point that lies `REACH` ahead.
const REACH: i32 = 10;
const SWEEP: i32 = 13;
const REGROWTH: Duration = Duration::from_secs(6);

/// The character's position, and the bushes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    place: Point,
    facing: Point,
    bushes: [Bush; BUSHES.len()],
    score: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bush {
    pub(crate) at: Point,
    /// The time since it was cut.
    pub(crate) age: Duration,
}

impl Bush {
    pub(crate) fn is_grown(self) -> bool {
        self.age >= REGROWTH
    }

    pub(crate) fn is_half_grown(self) -> bool {
        self.age >= REGROWTH / 2
    }
}

impl Field {
    pub(crate) fn new() -> Self {
        Self {
            place: Point::new(64, 52) * PIXEL,
            facing: Point::new(1, 0),
            bushes: BUSHES.map(|at| Bush { at: at.into(), age: REGROWTH }),
            score: 0,
        }
    }

    /// The middle of the character, in the screen's pixels.
    pub fn position(&self) -> Point {
        self.place / PIXEL
    }

    /// Where the character looks: one step along one axis.
    pub fn facing(&self) -> Point {
        self.facing
    }

    /// How many bushes have been cut.
    pub fn score(&self) -> u16 {
        self.score
    }

    pub(crate) fn bushes(&self) -> impl Iterator<Item = Bush> {
        self.bushes.into_iter()
    }

    pub(crate) fn face(&mut self, heading: Point) {
        if heading.x != 0 {
            self.facing = heading.x_axis();
        } else if heading.y != 0 {
            self.facing = heading;
        }
    }

    pub(crate) fn walk(&mut self, heading: Point, dt: Duration) {
        self.face(heading);
        let speed = if heading.x != 0 && heading.y != 0 { DIAGONAL_SPEED } else { SPEED };
        // Ten seconds is enough to cross the field, and a much longer step would overflow.
        let distance = speed * dt.min(Duration::from_secs(10)).as_micros() as i32;
        let [least, most] = BOUNDS.map(|corner| corner * PIXEL);
        self.place = (self.place + heading * distance).component_max(least).component_min(most);
    }

    pub(crate) fn cut(&mut self) {
        let blade = self.position() + self.facing * REACH;
        for bush in &mut self.bushes {
            let gap = bush.at - blade;
            if bush.is_grown() && gap.x.pow(2) + gap.y.pow(2) <= SWEEP.pow(2) {
                bush.age = Duration::ZERO;
                self.score = self.score.saturating_add(1);
            }
        }
    }

    pub(crate) fn grow(&mut self, dt: Duration) {
        for bush in &mut self.bushes {
            bush.age = bush.age.saturating_add(dt);
        }
    }
}
