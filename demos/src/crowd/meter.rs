//! What a part of the frame costs, smoothed so that it can be read.

use std::cell::Cell;
use std::time::Instant;

/// It uses `Cell`s, because drawing is timed too and only has a shared borrow of the game.
#[derive(Default)]
pub(super) struct Meter {
    this_frame: Cell<f32>,
    smoothed: Cell<f32>,
}

impl Meter {
    pub(super) fn time<T>(&self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.this_frame.update(|millis| millis + start.elapsed().as_secs_f32() * 1e3);
        result
    }

    pub(super) fn end_frame(&self) {
        self.smoothed.update(|millis| millis + (self.this_frame.take() - millis) * 0.1);
    }

    pub(super) fn millis(&self) -> f32 {
        self.smoothed.get()
    }
}
