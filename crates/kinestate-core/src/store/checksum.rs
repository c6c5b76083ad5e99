//! The checksum of an instance.

use core::ops::Deref;

use super::parts::{InputState, Playback, PropertyState, StackEntry};
use crate::tables::{
    Features, InputIndex, RawValue, RegionIndex, TableIndex, TableSource, TextIndex,
};
use crate::{Crossfade, Digest, Outgoing, RawMachine, SmoothingState, Store};

impl<T: TableSource, P: Deref<Target: Store>> RawMachine<T, P> {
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
