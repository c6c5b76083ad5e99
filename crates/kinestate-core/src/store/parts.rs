//! An instance's state in a form that does not depend on the layout, for checksums and saves.

use core::ops::{Deref, DerefMut};

use super::machine::{FADING, RawMachine};
use crate::tables::{
    FadeIndex, Features, InputIndex, InputKind, PropertyIndex, RawValue, RegionIndex, StateIndex,
    TableIndex, TableSource, TextIndex,
};
use crate::time::Micros;
use crate::{Crossfade, Digest, Outgoing, Playback, SmoothingState, Store};

/// A state that is active or suspended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StackEntry {
    /// The state.
    pub state: StateIndex,
    /// Its time in state.
    pub time: Micros,
    /// The phase of its timelines if it is a 1D or 2D blend, in billionths of a lap.
    pub phase: u32,
    /// Its play position, if it has a timing and no phase.
    pub position: Micros,
    /// Whether it plays backwards.
    pub backwards: bool,
    /// Whether all its time was carried, with no update since.
    pub carried: bool,
}

impl StackEntry {
    /// `state`, with all its clocks at zero.
    pub const fn new(state: StateIndex) -> Self {
        Self { state, time: 0, phase: 0, position: 0, backwards: false, carried: false }
    }
}

/// The value of an input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InputState {
    /// A bool.
    Bool(bool),
    /// A number.
    Number(f32),
    /// A trigger. `None` while it is false.
    Trigger(Option<FiredTrigger>),
    /// An enum, as the position of its value.
    Enum(u16),
}

/// A trigger that is true.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FiredTrigger {
    /// The time since it was fired, if it has a buffer.
    pub age: Micros,
    /// Whether an update pass has seen it, so that only its buffer keeps it true.
    pub had_pass: bool,
}

/// The stored state of a property.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PropertyState {
    /// Its held value.
    pub held: Option<RawValue>,
    /// The start value of its fade or, while the machine is not running, the value still shown.
    pub origin: Option<RawValue>,
    /// Its fade, and how long that has run.
    pub fade: Option<(FadeIndex, Micros)>,
}

impl<T: TableSource, P: Deref<Target: Store>> RawMachine<T, P> {
    /// The suspended states of `region`, bottom first, and then its active one.
    pub fn stack_entries(&self, region: RegionIndex) -> impl Iterator<Item = StackEntry> {
        self.slots(region).filter_map(|slot| self.slot(slot)).chain(self.active_entry(region))
    }

    /// The value of any input.
    pub fn input_state(&self, input: InputIndex) -> InputState {
        match self.tables().inputs[input.index()].kind {
            InputKind::Bool(_) => InputState::Bool(self.flag(input)),
            InputKind::Number(_) => InputState::Number(self.number(input)),
            InputKind::Trigger(_) => InputState::Trigger(self.fired(input)),
            InputKind::Enum { .. } => InputState::Enum(self.enum_value(input)),
        }
    }

    /// The stored state of `property`.
    pub fn property_state(&self, property: PropertyIndex) -> PropertyState {
        PropertyState {
            held: self.held(property),
            origin: self.origin(property),
            fade: self.fade(property),
        }
    }

    /// A hash of the whole instance that does not depend on the layout. `text` looks up a string.
    pub fn checksum<'t>(&self, text: impl Fn(TextIndex) -> &'t str) -> u64 {
        let (tables, mut digest) = (self.tables(), Digest::EMPTY);
        digest.number(self.is_running());
        digest.number(self.overflows());
        for region in (0..tables.regions.len()).map(RegionIndex::new) {
            digest.each(self.stack_entries(region), |digest, entry| {
                let StackEntry { state, time, phase, position, backwards, carried } = entry;
                digest.number(state.0);
                digest.number(time);
                digest.number(phase);
                if self.uses(Features::CARRY) {
                    digest.number(carried);
                }
                if self.uses(Features::TIMING) {
                    digest.number(position);
                    digest.number(backwards);
                }
            });
            for state in [self.active(region), self.previous(region), self.history(region)] {
                digest.each(state, |digest, state| digest.number(state.0));
            }
        }
        for input in (0..tables.inputs.len()).map(InputIndex::new) {
            match self.input_state(input) {
                InputState::Bool(flag) => digest.number(flag),
                InputState::Number(number) => digest.number(number.to_bits()),
                InputState::Enum(position) => digest.number(position),
                InputState::Trigger(fired) => digest.each(fired, |digest, fired| {
                    digest.number(fired.age);
                    digest.number(fired.had_pass);
                }),
            }
        }
        for PropertyState { held, origin, fade } in
            self.properties().map(|property| self.property_state(property))
        {
            for value in [held, origin] {
                digest.each(value, |digest, value| match value {
                    RawValue::Number(number) => digest.number(number.to_bits()),
                    RawValue::Bool(flag) => digest.number(u64::from(flag) | 1 << 32),
                    RawValue::Text(id) => digest.text(text(id)),
                });
            }
            digest.each(fade, |digest, (fade, elapsed)| {
                digest.number(fade.0);
                digest.number(elapsed);
            });
        }
        for number in self.cooldowns().map(|it| self.cooldown_left(it)).chain(self.generator()) {
            digest.number(number);
        }
        for SmoothingState { value, target, left } in
            self.smoothings().map(|it| self.smoothing_state(it))
        {
            digest.each([value.to_bits().into(), target.to_bits().into(), left], Digest::number);
        }
        for layer in self.layers() {
            digest.each(self.crossfade(layer), add_crossfade);
        }
        digest.0
    }
}

fn add_crossfade(digest: &mut Digest, Crossfade { fade, elapsed, outgoing }: Crossfade) {
    digest.number(fade.0);
    digest.number(elapsed);
    digest.each(outgoing.into_iter().flatten(), |digest, Outgoing { playback, from }| {
        digest.number(from.to_bits());
        digest.each(playback, |digest, Playback { state, played, backwards }| {
            digest.each([state.0.into(), played, backwards.into()], Digest::number);
        });
    });
}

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
