//! All that an instance keeps between calls, part by part: for checksums, and for saves that go by names.

use core::ops::{Deref, DerefMut};

use super::{FADING, Machine};
use crate::tables::{
    Blend, FadeId, Id, InputId, InputKind, PropertyId, RegionId, Source, StateId, TextId, Value,
};
use crate::time::Micros;
use crate::{Digest, Store};

/// A state that is active or suspended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occupant {
    /// The state.
    pub state: StateId,
    /// Its time.
    pub time: Micros,
    /// The phase of its timelines if it is a 1D blend, in billionths of a lap.
    pub phase: u32,
}

/// The value of an input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// A bool's.
    Bool(bool),
    /// A number's.
    Number(f32),
    /// A trigger's, which is `None` while it is false.
    Trigger(Option<Fired>),
}

/// A trigger that is true.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fired {
    /// The time since it was fired, if it has a buffer.
    pub age: Micros,
    /// Whether it has had its one update pass, so that only a buffer keeps it.
    pub had_pass: bool,
}

/// What is kept for a property.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kept {
    /// Its held value.
    pub held: Option<Value>,
    /// Where its fade started or, while the machine is not running, the value that stays shown.
    pub origin: Option<Value>,
    /// Its fade, and how long that has run.
    pub fade: Option<(FadeId, Micros)>,
}

impl<T: Source, P: Deref<Target: Store>> Machine<T, P> {
    /// The suspended states of `region`, bottom first, and then its active one.
    pub fn occupants(&self, region: RegionId) -> impl Iterator<Item = Occupant> {
        let active = self.active(region).map(|state| Occupant {
            state,
            time: self.time(region),
            phase: self.phase(region),
        });
        self.slots(region).filter_map(|slot| self.slot(slot)).chain(active)
    }

    /// The value of any input.
    pub fn reading(&self, input: InputId) -> Reading {
        match self.tables().inputs[input.index()].kind {
            InputKind::Bool(_) => Reading::Bool(self.flag(input)),
            InputKind::Number(_) => Reading::Number(self.number(input)),
            InputKind::Trigger(_) => Reading::Trigger(self.fired(input)),
        }
    }

    /// What is kept for `property`.
    pub fn kept(&self, property: PropertyId) -> Kept {
        Kept { held: self.held(property), origin: self.origin(property), fade: self.fade(property) }
    }

    /// A hash of every part, which does not depend on the layout. `text` looks a string up.
    pub fn checksum<'t>(&self, text: impl Fn(TextId) -> &'t str) -> u64 {
        let (tables, mut digest) = (self.tables(), Digest::EMPTY);
        digest.number(self.is_running());
        digest.number(self.overflows());
        for region in (0..tables.regions.len()).map(RegionId::new) {
            digest.each(self.occupants(region), |digest, Occupant { state, time, phase }| {
                [state.0.into(), time, phase.into()]
                    .into_iter()
                    .for_each(|number| digest.number(number));
            });
            for state in [self.active(region), self.previous(region), self.history(region)] {
                digest.each(state, |digest, state| digest.number(state.0));
            }
        }
        for input in (0..tables.inputs.len()).map(InputId::new) {
            match self.reading(input) {
                Reading::Bool(flag) => digest.number(flag),
                Reading::Number(number) => digest.number(number.to_bits()),
                Reading::Trigger(fired) => digest.each(fired, |digest, fired| {
                    digest.number(fired.age);
                    digest.number(fired.had_pass);
                }),
            }
        }
        for Kept { held, origin, fade } in self.properties().map(|property| self.kept(property)) {
            for value in [held, origin] {
                digest.each(value, |digest, value| match value {
                    Value::Number(number) => digest.number(number.to_bits()),
                    Value::Bool(flag) => digest.number(u64::from(flag) | 1 << 32),
                    Value::Text(id) => digest.text(text(id)),
                });
            }
            digest.each(fade, |digest, (fade, elapsed)| {
                digest.number(fade.0);
                digest.number(elapsed);
            });
        }
        digest.0
    }
}

/// These build an instance up from a new one. What they are given must be something that rounds could lead to.
impl<T: Source, P: DerefMut<Target: Store>> Machine<T, P> {
    /// Sets whether it is running, and the overflow counter.
    pub fn put_status(&mut self, running: bool, overflows: u8) {
        self.set_running(running);
        self.put(self.layout().overflows, 0, overflows);
    }

    /// Puts a state on top of those that its region has, none of which may be active.
    pub fn put_occupant(&mut self, Occupant { state, time, phase }: Occupant, suspended: bool) {
        let region = self.tables().state(state).region;
        self.occupy(region, state);
        self.set_time(region, time);
        if let Blend::Axis(_) = self.pose(state).blend {
            self.set_phase(region, phase);
        }
        if suspended {
            self.shelve(region);
        }
    }

    /// Sets what `region` remembers. Its occupants, put afterwards, overrule the history.
    pub fn put_memory(
        &mut self,
        region: RegionId,
        previous: Option<StateId>,
        history: Option<StateId>,
    ) {
        self.set_previous(region, previous);
        self.set_history(region, history);
    }

    /// Sets an input. False if it has another type, or the number is not finite.
    pub fn put_reading(&mut self, input: InputId, reading: Reading) -> bool {
        match (self.tables().inputs[input.index()].kind, reading) {
            (InputKind::Bool(_), Reading::Bool(flag)) => self.set_flag(input, flag),
            (InputKind::Trigger(_), Reading::Trigger(fired)) => self.set_fired(input, fired),
            (InputKind::Number(_), Reading::Number(number)) => {
                return self.set_number(input, number).is_ok();
            }
            _ => return false,
        }
        true
    }

    /// Sets what is kept for `property`.
    pub fn put_kept(&mut self, property: PropertyId, Kept { held, origin, fade }: Kept) {
        self.set_held(property, held);
        self.set_fade(property, fade.map(|(fade, _)| fade), origin);
        if let Some((_, elapsed)) = fade {
            self.set_fade_elapsed(property, elapsed);
            self.set_status(FADING, true);
        }
    }

    /// Has [`next_change`](Self::next_change) return every known value again.
    pub fn forget_all_reported(&mut self) {
        self.properties().for_each(|property| self.forget_reported(property));
    }
}
