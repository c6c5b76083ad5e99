//! Where the agents are. Each has a home in a turning spiral, and knows nothing of modes.

use std::f32::consts::TAU;

pub(super) type Point = (f32, f32);

pub(super) const CENTRE: Point = (480.0, 260.0);
const RADIUS: f32 = 450.0;
/// The spiral is seen at a slant, to fill a wide window.
const SLANT: f32 = 0.54;
const ARMS: u8 = 3;
/// In radians a second.
const SPIN: f32 = 0.04;

/// Columns, by the agents' slots in the crowd.
pub(super) struct Bodies {
    pub(super) x: Vec<f32>,
    pub(super) y: Vec<f32>,
    /// From the centre, before the spiral is turned and slanted.
    homes: Vec<Point>,
    /// About 1. A lively agent notices from further away, and moves faster.
    liveliness: Vec<f32>,
    angle: f32,
}

impl Bodies {
    pub(super) fn new(count: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        let homes: Vec<_> = (0..count).map(|_| home(&mut random)).collect();
        let liveliness = (0..count).map(|_| 1.0 + 0.4 * bell(&mut random)).collect();
        let (x, y) = homes.iter().map(|&home| on_screen(home, (0.0, 1.0))).unzip();
        Self { x, y, homes, liveliness, angle: 0.0 }
    }

    pub(super) fn distances(&self, (from_x, from_y): Point) -> impl Iterator<Item = f32> {
        let distance = move |(x, y): (&f32, &f32)| length((x - from_x, y - from_y));
        self.x.iter().zip(&self.y).map(distance)
    }

    /// Each agent's distance from `point`, scaled by its liveliness.
    pub(super) fn felt_distances(&self, point: Point) -> impl Iterator<Item = f32> {
        self.distances(point).zip(&self.liveliness).map(|(distance, lively)| distance / lively)
    }

    /// Moves each agent towards `focus` by its `pull`, in pixels a second, and homewards by its `homing`.
    pub(super) fn advance(&mut self, focus: Point, pull: &[f32], homing: &[f32], seconds: f32) {
        self.angle = (self.angle + SPIN * seconds) % TAU;
        let turn = self.angle.sin_cos();
        let places = self.x.iter_mut().zip(&mut self.y);
        let natures = self.homes.iter().zip(&self.liveliness);
        for (((x, y), (&home, lively)), (pull, homing)) in
            places.zip(natures).zip(pull.iter().zip(homing))
        {
            let (home, to_focus) = (on_screen(home, turn), (focus.0 - *x, focus.1 - *y));
            let approach = pull * lively * seconds / (length(to_focus) + 1.0);
            let settle = 1.5 * homing * lively * seconds;
            // A little sideways, so that they swirl and do not pile up on one line.
            *x += (to_focus.0 - 0.4 * to_focus.1) * approach + (home.0 - *x) * settle;
            *y += (to_focus.1 + 0.4 * to_focus.0) * approach + (home.1 - *y) * settle;
        }
    }
}

#[inline]
fn length((x, y): Point) -> f32 {
    (x * x + y * y).sqrt()
}

/// From -1 to 1, and mostly near 0.
fn bell(random: &mut fastrand::Rng) -> f32 {
    (random.f32() + random.f32() + random.f32()) / 1.5 - 1.0
}

fn home(random: &mut fastrand::Rng) -> Point {
    let reach = random.f32().powf(0.7) * (1.0 + 0.12 * bell(random));
    let arm = f32::from(random.u8(..ARMS)) * TAU / f32::from(ARMS);
    let scatter = if random.u8(..4) == 0 { TAU } else { 0.8 };
    let (sin, cos) = (arm - 5.0 * reach + scatter * bell(random)).sin_cos();
    (RADIUS * reach * cos, RADIUS * reach * sin)
}

#[inline]
fn on_screen((x, y): Point, (sin, cos): (f32, f32)) -> Point {
    (CENTRE.0 + x * cos - y * sin, CENTRE.1 + (x * sin + y * cos) * SLANT)
}
