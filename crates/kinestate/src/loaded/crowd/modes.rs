//! The combinations of states that a shard has met, and what the engine has been seen to do in each.

use std::sync::Arc;

use indexmap::IndexMap;

use super::bits::Lanes;
use super::facts::Facts;
use super::numbers::{Band, NOTHING};
use super::plan::Plan;
use super::playback::Player;
use super::steps::Step;
use super::tracks::Tracks;
use crate::Instance;

/// An instance's active, suspended and remembered states, as an index.
pub(super) type ModeId = u16;

/// What an update does in one case of a mode.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Case {
    /// It has not come up yet.
    Unknown,
    /// Nothing.
    Rest,
    /// One of [`Modes::steps`].
    Step(u32),
    /// Something that only the engine can do.
    Engine,
}

#[derive(Clone)]
pub(super) struct Mode {
    pub(super) facts: Arc<Facts>,
    pub(super) first_case: usize,
    /// Its players, as indices into [`Modes::players`].
    pub(super) players: Arc<[usize]>,
}

reused! {
    #[derive(Default)]
    pub(super) struct Modes {
        /// By the bytes of a store that have its states.
        known: IndexMap<Arc<[u8]>, Mode>,
        pub(super) cases: Vec<Case>,
        /// For each case that is a rest, the band of each number.
        pub(super) bands: Vec<Band>,
        pub(super) steps: Vec<Arc<Step>>,
        /// With the lanes that each still plays in.
        pub(super) players: IndexMap<Player, (Tracks, Lanes)>,
    }
}

impl Modes {
    #[inline]
    pub(super) fn get(&self, mode: ModeId) -> &Mode {
        &self.known[usize::from(mode)]
    }

    pub(super) fn bytes(&self, mode: ModeId) -> &[u8] {
        self.known.get_index(mode.into()).map_or(&[], |(bytes, _)| bytes)
    }

    pub(super) fn len(&self) -> usize {
        self.known.len()
    }

    /// The mode of `instance`, which is added if it is new.
    pub(super) fn of(&mut self, instance: &Instance, plan: &Plan) -> ModeId {
        let bytes = &instance.store[plan.areas.states.clone()];
        let known = self.known.get_index_of(bytes).map(|index| index as ModeId);
        known.unwrap_or_else(|| {
            let active: Vec<_> = instance.machine().active_states().collect();
            self.add(bytes.into(), Facts::new(plan, &active).into(), plan)
        })
    }

    /// The id here of a mode of `other`, of which only the facts are taken over.
    pub(super) fn adopt(&mut self, other: &Self, mode: ModeId, plan: &Plan) -> ModeId {
        let known = self.known.get_index_of(other.bytes(mode)).map(|index| index as ModeId);
        known.unwrap_or_else(|| {
            self.add(other.bytes(mode).into(), other.get(mode).facts.clone(), plan)
        })
    }

    /// Has `lane` play what `mode` plays, or no longer.
    #[inline]
    pub(super) fn set_playing(&mut self, mode: ModeId, lane: usize, playing: bool) {
        for &player in self.known[usize::from(mode)].players.iter() {
            let (_, lanes) = &mut self.players[player];
            if playing { lanes.insert(lane) } else { lanes.remove(lane) }
        }
    }

    pub(super) fn any_playing(&self) -> bool {
        self.players.values().any(|(_, lanes)| !lanes.is_empty())
    }

    fn add(&mut self, bytes: Arc<[u8]>, facts: Arc<Facts>, plan: &Plan) -> ModeId {
        let first_case = self.cases.len();
        self.cases.resize(first_case + facts.cases, Case::Unknown);
        self.bands.resize(self.cases.len() * facts.cuts.len(), NOTHING);
        let index = |player: &Player| {
            let known = self.players.get_index_of(player);
            known.unwrap_or_else(|| {
                self.players.insert_full(player.clone(), (Tracks::of(player, plan), Lanes::NONE)).0
            })
        };
        let players = facts.players.iter().map(index).collect();
        self.known.insert_full(bytes, Mode { facts, first_case, players }).0 as ModeId
    }
}
