//! Counting the pointers on an entity.

use bevy_picking::pointer::PointerId;
use kinestate::Pointer::{self, Down, Enter, Up};

/// The pointers on one entity. Its machine hears of the first to arrive and the last to leave.
#[derive(Default)]
pub(crate) struct Pointers {
    hovering: Vec<PointerId>,
    pressing: Vec<PointerId>,
}

impl Pointers {
    /// Records `event`, and returns true if the machine should hear of it.
    pub(crate) fn record(&mut self, pointer: PointerId, event: Pointer) -> bool {
        let pointers =
            if matches!(event, Down | Up) { &mut self.pressing } else { &mut self.hovering };
        let was_empty = pointers.is_empty();
        pointers.retain(|&other| other != pointer);
        if matches!(event, Enter | Down) {
            pointers.push(pointer);
        }
        was_empty != pointers.is_empty()
    }
}
