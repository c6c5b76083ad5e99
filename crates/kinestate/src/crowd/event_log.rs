//! The transitions and cues of a shard that the game has not read yet.

use kinestate_core::tables::{CueIndex, StateIndex};

use super::InstanceId;

reused! {
    #[derive(Default)]
    pub(super) struct EventLog {
        pub(super) moves: Vec<(InstanceId, [Option<StateIndex>; 2])>,
        pub(super) cues: Vec<(InstanceId, CueIndex, StateIndex)>,
        /// The lengths of the two lists when the last update ended.
        old_moves: usize,
        old_cues: usize,
    }
}

impl EventLog {
    pub(super) fn is_empty(&self) -> bool {
        self.moves.is_empty() && self.cues.is_empty()
    }

    /// Drops entries that are a whole frame old, so that the log stays bounded if the game never reads it.
    pub(super) fn begin_update(&mut self) {
        self.moves.drain(..self.old_moves);
        self.cues.drain(..self.old_cues);
    }

    pub(super) fn end_update(&mut self) {
        (self.old_moves, self.old_cues) = (self.moves.len(), self.cues.len());
    }

    pub(super) fn take_moves(
        &mut self,
    ) -> impl Iterator<Item = (InstanceId, [Option<StateIndex>; 2])> {
        self.old_moves = 0;
        self.moves.drain(..)
    }

    pub(super) fn take_cues(&mut self) -> impl Iterator<Item = (InstanceId, CueIndex, StateIndex)> {
        self.old_cues = 0;
        self.cues.drain(..)
    }
}
