//! One frame's input, as plain data that a keyboard, a board or a test can supply.

use embedded_graphics::prelude::Point;

/// The buttons that are down. The game works out for itself which have just been pressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Buttons {
    /// Walks up while held.
    pub up: bool,
    /// Walks down while held.
    pub down: bool,
    /// Walks left while held.
    pub left: bool,
    /// Walks right while held.
    pub right: bool,
    /// Attacks when pressed: Space on a keyboard.
    pub attack: bool,
    /// Hurts when pressed: Enter on a keyboard.
    pub hurt: bool,
}

impl Buttons {
    /// No button is down.
    pub const NONE: Self =
        Self { up: false, down: false, left: false, right: false, attack: false, hurt: false };

    /// Where the arrows point, as -1, 0 or 1 on each axis. Opposite arrows cancel.
    pub(crate) fn heading(self) -> Point {
        Point::new(
            i32::from(self.right) - i32::from(self.left),
            i32::from(self.down) - i32::from(self.up),
        )
    }
}
