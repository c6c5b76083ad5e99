//! Calling a game's hooks for a step.
//!
//! A hook sees only logic, and most hooks change nothing. So the step's transitions are made on a copy of the
//! logic alone, and the step does the rest. If a hook did set or ask for something, the engine makes the whole
//! update, with a host that repeats what the game did.

use kinestate_core::tables::{RegionIndex, StateIndex, TransitionIndex};
use kinestate_core::{Call, PlainMove, RawMachine, TraceEvent};

use super::effects::InstanceHost;
use super::host::CrowdHost;
use super::modes::Shared;
use super::shard::Shard;
use super::steps::Step;
use super::update::{FrameTimes, Scratch};
use crate::chart::LoadedTables;
use crate::instance::host::HostHooks;

/// One transition of a step, as the engine took it.
pub(super) struct StepTransition {
    transition: TransitionIndex,
    target: StateIndex,
    exits: Vec<(StateIndex, RegionIndex)>,
    entries: Vec<(StateIndex, RegionIndex)>,
}

impl StepTransition {
    /// The transitions in the `trace` of an update. `None` if one has no target state.
    pub(super) fn all(trace: &[TraceEvent], tables: &LoadedTables) -> Option<Box<[Self]>> {
        let mut transitions = Vec::new();
        for &event in trace {
            if let TraceEvent::Moving { transition, target, .. } = event {
                let (exits, entries) = Default::default();
                transitions.push(Self { transition: transition?, target: target?, exits, entries });
            } else if let TraceEvent::Deactivated(state) = event {
                transitions.last_mut()?.exits.push((state, tables.state(state).region));
            } else if let TraceEvent::Activated(state) = event {
                transitions.last_mut()?.entries.push((state, tables.state(state).region));
            }
        }
        Some(transitions.into())
    }

    #[inline(always)]
    fn plain_move(&self) -> PlainMove<'_> {
        let Self { transition, target, ref exits, ref entries } = *self;
        PlainMove { transition, guard: None, target, exits, entries }
    }
}

impl Shard {
    /// Calls the hooks of `step`. If they change anything, it makes the whole update, and returns false.
    #[inline(never)]
    pub(super) fn rehearse<H: CrowdHost + ?Sized>(
        &mut self,
        (lane, step): (usize, &Step),
        (plan, modes): Shared<'_>,
        scratch: &mut Scratch,
        frame: FrameTimes,
        host: &mut H,
    ) -> bool {
        self.copy_logic(lane, (plan, modes), frame.now, &mut scratch.instance);
        let (chart, store) = scratch.instance.disturb();
        for player in modes.get(self.heads[lane].mode).players.iter().map(|&it| &modes.players[it])
        {
            let travel = player.travel(&self.playing[player.column], lane, frame.dt);
            RawMachine::new(chart.tables(), &mut *store).set_playback(travel.to);
        }
        let game = &mut scratch.transcript.record(host);
        let recorded = &mut InstanceHost::new(plan, game, self.id(lane), None);
        Call::new(chart.tables(), store, &mut HostHooks::new(chart, recorded))
            .rehearse(step.transitions.iter().map(StepTransition::plain_move));
        if !scratch.transcript.has_calls() {
            return true;
        }
        let place = self.unpack(lane, (plan, modes), frame.start(), &mut scratch.instance);
        self.update_slowly(lane, place, plan, frame, &mut scratch.transcript.replay(host), None);
        self.rest(lane, (plan, modes), scratch, frame.now);
        false
    }
}
