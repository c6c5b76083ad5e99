//! Restores play positions, smoothed values and cross-fades.

use kinestate_core::tables::{
    InputIndex, LayerIndex, RegionIndex, StateIndex, TableIndex, TableStorage,
};
use kinestate_core::{Crossfade, MAX_OUTGOING, Outgoing, SmoothingState, StackEntry};

use super::Restorer;
use super::former::current_path;
use crate::Dropped;
use crate::names::NameKind;
use crate::save::contents::{SavedCrossfade, SavedSmoothing, SavedState};

impl<L: TableStorage> Restorer<'_, L> {
    /// The clocks of `saved` as `state` can have them now. A playhead that has to move is reported.
    pub(super) fn fitted_entry(&mut self, state: StateIndex, saved: &SavedState) -> StackEntry {
        let animation = &self.tables.animation;
        let SavedState { micros: time, phase, carried, backwards, .. } = *saved;
        // A state that has gained a `speed` or an `offset` goes on from where its time had brought it.
        let position = saved.position.unwrap_or_else(|| animation.playback_at(state, time).played);
        let wanted = StackEntry { state, time, phase, position, backwards, carried };
        let fitted = animation.entry_of(animation.fitted(animation.playback_of(wanted)));

        let plays_at =
            if animation.pose(state).plays_at_its_time() { time } else { fitted.position };
        let path = || self.names.name(NameKind::States, state.index()).into();
        if fitted.phase != phase {
            self.report.dropped.push(Dropped::Phase(path()));
        } else if fitted.backwards != backwards || saved.position.is_some_and(|it| it != plays_at) {
            self.report.dropped.push(Dropped::Position(path()));
        }
        StackEntry { time, carried, ..fitted }
    }

    /// The inputs must have been restored.
    pub(super) fn restore_smoothing(&mut self) {
        if self.save.running {
            self.machine.settle_smoothing();
        }
        for (name, &SavedSmoothing { value, target, micros_left }) in &self.save.smoothing {
            let input = self.names.find(NameKind::Inputs, name).map(InputIndex::new);
            let left = input.and_then(|input| self.tables.smoothing_of(input)).map(|smoothing| {
                let left = micros_left.min(self.tables.smoothings[smoothing.index()].time);
                self.machine.set_smoothing_state(smoothing, SmoothingState { value, target, left });
                left
            });
            if left != Some(micros_left) {
                self.report.dropped.push(Dropped::Smoothing(name.clone()));
            }
        }
    }

    pub(super) fn restore_crossfades(&mut self) {
        for (path, saved) in &self.save.crossfades {
            let region = self.names.find(NameKind::Regions, path).map(RegionIndex::new);
            let layer = region.and_then(|region| self.tables.layer_of(region));
            match layer.and_then(|layer| Some((layer, self.crossfade(layer, saved)?))) {
                Some((layer, crossfade)) => self.machine.set_crossfade(layer, Some(crossfade)),
                None => self.report.dropped.push(Dropped::Crossfade(path.clone())),
            }
        }
    }

    fn crossfade(&mut self, layer: LayerIndex, saved: &SavedCrossfade) -> Option<Crossfade> {
        let fade = self.fade(saved.duration_micros, &saved.easing)?;
        let mut outgoing = [None; MAX_OUTGOING];
        for (place, saved) in outgoing.iter_mut().zip(&saved.outgoing) {
            let playback = match &saved.playback {
                Some(playback) => {
                    let entry = self.fitted_entry(self.state_in(layer, &playback.state)?, playback);
                    Some(self.tables.animation.playback_of(entry))
                }
                None => None,
            };
            *place = Some(Outgoing { playback, from: saved.weight });
        }
        Some(Crossfade { fade, elapsed: saved.micros, outgoing })
    }

    /// The state that has or once had `path`, if it lies in `layer`.
    fn state_in(&self, layer: LayerIndex, path: &str) -> Option<StateIndex> {
        let current = current_path(self.names, path);
        let state =
            StateIndex::new(self.names.find(NameKind::States, current.as_deref().unwrap_or(path))?);
        (self.tables.layer_of(self.tables.state(state).region) == Some(layer)).then_some(state)
    }
}
