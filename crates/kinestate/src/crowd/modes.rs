//! The modes that a shard has seen, and what the engine's updates did in each.

use std::sync::Arc;

use indexmap::IndexMap;
use kinestate_core::tables::{FadeIndex, PropertyIndex, StateIndex};

use super::bits::Lanes;
use super::facts::{ModeFacts, PlayingState};
use super::numbers::{Band, NOTHING};
use super::packed::PackedValue;
use super::plan::CrowdPlan;
use super::tracks::{Track, tracks};
use crate::Instance;

/// Identifies a mode: one combination of active, suspended and remembered states.
pub(super) type ModeId = u16;

/// What an update does in one case of a mode. A case is a combination of number bands, flags and
/// deadlines passed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Case {
    /// Not seen yet.
    Unknown,
    /// Nothing.
    Rest,
    /// The step at this index of [`Modes::steps`].
    Step(u32),
    /// Something that only the engine can do.
    Engine,
}

/// An update that the engine was seen to make, which can be replayed.
pub(super) struct LearnedUpdate {
    pub(super) mode: ModeId,
    /// The case after the step, if the case before it determines that.
    pub(super) next: Option<usize>,
    /// The regions whose time goes back to zero.
    pub(super) restarted: Box<[usize]>,
    /// The source and target of each transition.
    pub(super) moves: Box<[[Option<StateIndex>; 2]]>,
    /// The properties that switch, with their new values.
    pub(super) switches: Box<[(PropertyIndex, PackedValue)]>,
    /// The properties that fade, with their goals before and after.
    pub(super) fades: Box<[(PropertyIndex, FadeIndex, [f32; 2])]>,
}

#[derive(Clone)]
pub(super) struct Mode {
    pub(super) facts: Arc<ModeFacts>,
    pub(super) first_case: usize,
    /// The states that it plays, as indices into [`Modes::players`].
    pub(super) players: Arc<[usize]>,
}

reused! {
    #[derive(Default)]
    pub(super) struct Modes {
        /// Keyed by the configuration bytes of a store.
        known: IndexMap<Arc<[u8]>, Mode>,
        pub(super) cases: Vec<Case>,
        /// For each [`Case::Rest`], the band of each number.
        pub(super) bands: Vec<Band>,
        pub(super) steps: Vec<Arc<LearnedUpdate>>,
        /// Each playing state, with its tracks and the lanes that it still plays in.
        pub(super) players: IndexMap<PlayingState, (Arc<[Track]>, Lanes)>,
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
    pub(super) fn of(&mut self, instance: &Instance, plan: &CrowdPlan) -> ModeId {
        let bytes = &instance.store[plan.chart.tables().layout.configuration()];
        let known = self.known.get_index_of(bytes).map(|index| index as ModeId);
        known.unwrap_or_else(|| {
            self.add(bytes.into(), ModeFacts::new(plan, instance.machine()).into(), plan)
        })
    }

    /// The id in `self` of a mode of `other`. A new one keeps its facts, but not its learned cases.
    pub(super) fn adopt(&mut self, other: &Self, mode: ModeId, plan: &CrowdPlan) -> ModeId {
        let known = self.known.get_index_of(other.bytes(mode)).map(|index| index as ModeId);
        known.unwrap_or_else(|| {
            self.add(other.bytes(mode).into(), other.get(mode).facts.clone(), plan)
        })
    }

    /// Starts or stops the playback of `mode`'s states in `lane`.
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

    fn add(&mut self, bytes: Arc<[u8]>, facts: Arc<ModeFacts>, plan: &CrowdPlan) -> ModeId {
        let first_case = self.cases.len();
        self.cases.resize(first_case + facts.cases, Case::Unknown);
        self.bands.resize(self.cases.len() * facts.cuts.len(), NOTHING);
        let index = |player: &PlayingState| {
            let known = self.players.get_index_of(player);
            known.unwrap_or_else(|| {
                let animation = &plan.chart.tables().animation;
                let entries = animation.pose(player.state).entries.of(&animation.entries);
                let tracks = tracks(plan, entries, &player.properties);
                self.players.insert_full(player.clone(), (tracks, Lanes::NONE)).0
            })
        };
        let players = facts.players.iter().map(index).collect();
        self.known.insert_full(bytes, Mode { facts, first_case, players }).0 as ModeId
    }
}
