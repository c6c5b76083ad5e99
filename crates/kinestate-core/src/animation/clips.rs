//! What plays, for a host that animates a skeleton itself.

use core::iter::from_fn;
use core::ops::Deref;

use super::lap::Playhead;
use super::weights::Weights;
use crate::tables::{
    Animation, Features, ListIndex, RegionIndex, Span, StateIndex, TableIndex, TableSource,
    TableStorage,
};
use crate::time::Micros;
use crate::{Playback, RawMachine, Store};

/// A timeline that has weight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlayingClip {
    /// Its state, which is active or outgoing.
    pub state: StateIndex,
    /// Its entry of the state's pose.
    pub entry: ListIndex,
    /// The play position within the timeline.
    pub position: Micros,
    /// Its weight in its blend, times that of its playback in a cross-fading layer.
    pub weight: f32,
}

impl<L: TableStorage> Animation<L> {
    /// The clip that `entry` of `state` plays, unless it has no timeline or no weight.
    #[inline(always)]
    pub fn playing_clip(
        &self,
        state: StateIndex,
        entry: ListIndex,
        playhead: Playhead,
        weight: f32,
    ) -> Option<PlayingClip> {
        let clip = self.entries[entry.index()].clip.filter(|_| weight > 0.0)?;
        Some(PlayingClip { state, entry, position: self.position(clip, playhead), weight })
    }
}

/// A place in the list of an instance's clips. The default is the start.
#[derive(Clone, Debug, Default)]
pub struct ClipCursor {
    /// How many of the root's regions are done.
    regions_done: usize,
    /// The playbacks already visited in the current region, if it is a cross-fading layer.
    playbacks_done: usize,
    /// The last state visited in the current region, if it does not cross-fade.
    last_state: Option<StateIndex>,
    open: Option<OpenPlayback>,
}

#[derive(Clone, Debug)]
struct OpenPlayback {
    playback: Playback,
    weight: f32,
    weights: Weights,
    /// The entries that are still to come.
    entries: Span<ListIndex>,
}

impl<T: TableSource, P: Deref<Target: Store>> RawMachine<T, P> {
    /// Every timeline that has weight, in entry order, with a layer's outgoing ones first.
    pub fn clips(self) -> impl Iterator<Item = PlayingClip> {
        let mut cursor = ClipCursor::default();
        from_fn(move || self.next_clip(&mut cursor))
    }

    /// The clip at `cursor`, which then moves on.
    pub fn next_clip(&self, cursor: &mut ClipCursor) -> Option<PlayingClip> {
        if !self.uses(Features::TIMELINES) {
            return None;
        }
        loop {
            if let Some(clip) = cursor.open.as_mut().and_then(|open| self.next_entry(open)) {
                return Some(clip);
            }
            let (playback, weight) = self.next_playback(cursor)?;
            let weights = self.weights(self.pose(playback.state));
            cursor.open =
                Some(OpenPlayback { playback, weight, entries: weights.entries, weights });
        }
    }

    #[inline]
    fn next_entry(&self, open: &mut OpenPlayback) -> Option<PlayingClip> {
        let (animation, Playback { state, played, .. }) = (&self.tables().animation, open.playback);
        open.entries.ids().find_map(|entry| {
            open.entries.start += 1;
            let weight = self.weight(&open.weights, entry) * open.weight;
            animation.playing_clip(state, entry, self.pose(state).playhead(played), weight)
        })
    }

    fn next_playback(&self, cursor: &mut ClipCursor) -> Option<(Playback, f32)> {
        loop {
            let region = self.tables().roots.ids().nth(cursor.regions_done)?;
            if let Some(layer) = self.layer_of(region) {
                for (playback, weight) in self.playbacks(layer).skip(cursor.playbacks_done) {
                    cursor.playbacks_done += 1;
                    if let Some(playback) = playback.filter(|_| weight > 0.0) {
                        return Some((playback, weight));
                    }
                }
            } else if let Some(state) = self.next_active_in(region, cursor.last_state) {
                cursor.last_state = Some(state);
                return Some((self.playback(state), 1.0));
            }
            (cursor.playbacks_done, cursor.last_state) = (0, None);
            cursor.regions_done += 1;
        }
    }

    /// The active state in or inside `region` that follows `last` in entry order, or the first.
    #[inline]
    pub(crate) fn next_active_in(
        &self,
        region: RegionIndex,
        last: Option<StateIndex>,
    ) -> Option<StateIndex> {
        let next = if last.is_some() { self.next_active(last) } else { self.active(region) };
        next.filter(|&state| state <= self.tables().region(region).last_inside)
    }
}
