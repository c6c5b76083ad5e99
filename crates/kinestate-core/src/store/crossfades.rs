//! A cross-fading layer's cells in the store: its cross-fade, and its outgoing playbacks.

use core::ops::{Deref, DerefMut};

use super::machine::RawMachine;
use crate::tables::{FadeIndex, Features, LayerIndex, TableIndex, TableSource};
use crate::time::Micros;
use crate::{Playback, Store};

/// The most playbacks that can be outgoing in one layer.
pub const MAX_OUTGOING: usize = 3;

/// A cross-fade that is under way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossfade {
    /// Its duration and easing.
    pub fade: FadeIndex,
    /// How long it has run.
    pub elapsed: Micros,
    /// At least one, oldest first, and then the free places.
    pub outgoing: [Option<Outgoing>; MAX_OUTGOING],
}

/// A playback that is fading out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outgoing {
    /// `None` if the layer had no active state.
    pub playback: Option<Playback>,
    /// Its weight when the cross-fade began: above zero.
    pub from: f32,
}

impl<T: TableSource, P: Deref<Target: Store>> RawMachine<T, P> {
    /// Every cross-fading layer.
    #[inline]
    pub fn layers(&self) -> impl Iterator<Item = LayerIndex> + use<T, P> {
        let len =
            if self.uses(Features::CROSSFADES) { self.tables().animation.layers.len() } else { 0 };
        (0..len).map(LayerIndex::new)
    }

    /// The cross-fade that `layer` is in.
    #[inline]
    pub fn crossfade(&self, layer: LayerIndex) -> Option<Crossfade> {
        let layout = self.layout();
        let fade = FadeIndex(self.get(layout.crossfade, layer.index()).checked_sub(1)?);
        let outgoing = core::array::from_fn(|place| {
            let cell = layer.index() * MAX_OUTGOING + place;
            let from = f32::from_bits(self.get(layout.outgoing_weight, cell));
            let playback = self.state_in(layout.outgoing_state, cell).map(|state| Playback {
                state,
                played: self.get(layout.outgoing_played, cell),
                backwards: self.get(layout.outgoing_backwards, cell) != 0,
            });
            (from > 0.0).then_some(Outgoing { playback, from })
        });
        Some(Crossfade {
            fade,
            elapsed: self.get(layout.crossfade_elapsed, layer.index()),
            outgoing,
        })
    }
}

impl<T: TableSource, P: DerefMut<Target: Store>> RawMachine<T, P> {
    /// Puts `layer` in a cross-fade or, with `None`, ends the one that it is in.
    pub fn set_crossfade(&mut self, layer: LayerIndex, crossfade: Option<Crossfade>) {
        let layout = &self.tables().layout;
        self.put(layout.crossfade, layer.index(), crossfade.map_or(0, |it| it.fade.0 + 1));
        self.put(layout.crossfade_elapsed, layer.index(), crossfade.map_or(0, |it| it.elapsed));
        for place in 0..MAX_OUTGOING {
            let cell = layer.index() * MAX_OUTGOING + place;
            let outgoing = crossfade.and_then(|it| it.outgoing[place]);
            let playback = outgoing.and_then(|it| it.playback);
            self.put(layout.outgoing_weight, cell, outgoing.map_or(0, |it| it.from.to_bits()));
            self.put_state(layout.outgoing_state, cell, playback.map(|it| it.state));
            self.put(layout.outgoing_played, cell, playback.map_or(0, |it| it.played));
            self.put(
                layout.outgoing_backwards,
                cell,
                playback.is_some_and(|it| it.backwards).into(),
            );
        }
    }

    #[inline(always)]
    pub(super) fn clear_crossfades(&mut self) {
        for layer in self.layers() {
            self.set_crossfade(layer, None);
        }
    }
}
