//! Putting the parts of a saved instance into a new one.

use core::ops::DerefMut;

use super::machine::{FADING, RawMachine};
use super::parts::{InputState, PropertyState, StackEntry};
use crate::Store;
use crate::tables::{
    InputIndex, InputKind, PropertyIndex, RegionIndex, StateIndex, TableIndex, TableSource,
};

/// These rebuild an instance, starting from a new one. The result must have no
/// [invalid field](Self::invalid_field).
impl<T: TableSource, P: DerefMut<Target: Store>> RawMachine<T, P> {
    /// Sets whether it is running, and the overflow counter.
    pub fn put_status(&mut self, running: bool, overflows: u8) {
        self.set_running(running);
        self.put(self.layout().overflows, 0, overflows);
    }

    /// Pushes a state onto its region, which must have no active state. Its playhead is
    /// [fitted](crate::tables::Animation::fitted) to its timelines.
    pub fn push_entry(&mut self, entry: StackEntry, suspended: bool) {
        let region = self.tables().state(entry.state).region;
        self.occupy(region, entry.state);
        self.set_time(region, entry.time);
        self.set_carried(region, entry.carried && entry.time > 0);
        let animation = &self.tables().animation;
        self.set_playback(animation.fitted(animation.playback_of(entry)));
        if suspended {
            self.suspend_active(region);
        }
    }

    /// Sets the previous state and history of `region`. A later `push_entry` overrides the history.
    pub fn set_previous_and_history(
        &mut self,
        region: RegionIndex,
        previous: Option<StateIndex>,
        history: Option<StateIndex>,
    ) {
        self.set_previous(region, previous);
        self.set_history(region, history);
    }

    /// Sets an input. False if it has another type, or cannot hold the value.
    pub fn set_input_state(&mut self, input: InputIndex, reading: InputState) -> bool {
        match (self.tables().inputs[input.index()].kind, reading) {
            (InputKind::Bool(_), InputState::Bool(flag)) => self.set_flag(input, flag),
            (InputKind::Trigger(_), InputState::Trigger(fired)) => self.set_fired(input, fired),
            (InputKind::Number(_), InputState::Number(number)) => {
                return self.set_number(input, number).is_ok();
            }
            (InputKind::Enum { len, .. }, InputState::Enum(position)) if position < len => {
                self.set_enum(input, position);
            }
            (
                InputKind::Bool(_)
                | InputKind::Trigger(_)
                | InputKind::Number(_)
                | InputKind::Enum { .. },
                _,
            ) => return false,
        }
        true
    }

    /// Sets the stored state of `property`.
    pub fn set_property_state(
        &mut self,
        property: PropertyIndex,
        PropertyState { held, origin, fade }: PropertyState,
    ) {
        self.set_held(property, held);
        self.set_fade(property, fade.map(|(fade, _)| fade), origin);
        if let Some((_, elapsed)) = fade {
            self.set_fade_elapsed(property, elapsed);
            self.set_status(FADING, true);
        }
    }

    /// Makes [`next_change`](Self::next_change) return every known value again.
    pub fn forget_all_reported(&mut self) {
        for property in self.properties() {
            self.forget_reported(property);
        }
    }
}
