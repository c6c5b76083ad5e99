//! The transitions and cues of a shard that the game has not read yet.

use kinestate_core::tables::{CueId, StateId};

use super::InstanceId;

reused! {
    #[derive(Default)]
    pub(super) struct News {
        pub(super) moves: Vec<(InstanceId, [Option<StateId>; 2])>,
        pub(super) cues: Vec<(InstanceId, CueId, StateId)>,
        /// How many of each were there when the last update ended.
        old_moves: usize,
        old_cues: usize,
    }
}

impl News {
    pub(super) fn is_empty(&self) -> bool {
        self.moves.is_empty() && self.cues.is_empty()
    }

    /// Drops what the game has had a whole frame to read, so that one which never does loses no memory.
    pub(super) fn begin_update(&mut self) {
        self.moves.drain(..self.old_moves);
        self.cues.drain(..self.old_cues);
    }

    pub(super) fn end_update(&mut self) {
        (self.old_moves, self.old_cues) = (self.moves.len(), self.cues.len());
    }

    pub(super) fn take_moves(
        &mut self,
    ) -> impl Iterator<Item = (InstanceId, [Option<StateId>; 2])> {
        self.old_moves = 0;
        self.moves.drain(..)
    }

    pub(super) fn take_cues(&mut self) -> impl Iterator<Item = (InstanceId, CueId, StateId)> {
        self.old_cues = 0;
        self.cues.drain(..)
    }
}
