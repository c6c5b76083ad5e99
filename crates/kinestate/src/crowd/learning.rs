//! Adding to the modes what the engine is seen to do.

use kinestate_core::time::Micros;

use super::effects::CallEffects;
use super::host::CrowdHost;
use super::modes::{Case, Modes};
use super::packing::Obstacle;
use super::plan::CrowdPlan;
use super::shard::Shard;
use super::steps::Step;
use super::update::{FrameTimes, Scratch};

impl Shard {
    /// Updates a packed instance through the engine, and remembers what that does in its case.
    pub(super) fn learn_case<H: CrowdHost + ?Sized>(
        &mut self,
        lane: usize,
        case: usize,
        (plan, modes): (&CrowdPlan, &mut Modes),
        scratch: &mut Scratch,
        frame: FrameTimes,
        host: &mut H,
    ) {
        if modes.cases[case] != Case::Unknown {
            // An earlier shard has just learned it.
            return scratch.due.insert(lane);
        }
        let before = self.heads[lane].mode;
        scratch.effects.clear();
        let place = self.unpack(lane, (plan, modes), frame.start(), &mut scratch.instance);
        self.update_slowly(
            lane,
            place,
            plan,
            frame,
            &mut scratch.transcript.record(host),
            Some(&mut scratch.effects),
        );
        if scratch.transcript.has_calls() {
            // The game had a part in it, so it says nothing about the case.
            return self.rest(lane, (plan, modes), scratch, frame.now);
        }
        let CallEffects { is_instance_specific, guards, moves, .. } = &scratch.effects;
        let (polls, is_still) =
            (!guards.is_empty(), moves.is_empty() && modes.get(before).players.is_empty());
        if *is_instance_specific
            || (polls && !is_still)
            || !self.pack_learning(place, (plan, modes), frame.now, scratch)
        {
            modes.cases[case] = Case::Engine;
            return self.rest(lane, (plan, modes), scratch, frame.now);
        }
        modes.cases[case] =
            match Step::learn((self, lane, frame.now), before, &scratch.effects, (plan, modes)) {
                Some(_) if polls => {
                    modes.polls.push(scratch.effects.guards[..].into());
                    Case::Poll(modes.polls.len() as u32 - 1)
                }
                Some(_) if scratch.effects.moves.is_empty() => Case::Rest,
                Some(step) => {
                    modes.steps.push(step.into());
                    Case::Step(modes.steps.len() as u32 - 1)
                }
                None => Case::Engine,
            };
        scratch.advanced.insert(lane);
        self.stay_awake_unless_resting(lane, self.case(lane, (plan, modes), frame.now), modes);
        self.set_timer(lane, (plan, modes), frame.now, Micros::MAX);
    }

    /// Packs a resident if that can be done, and adds its mode if that is new.
    pub(super) fn pack_learning(
        &mut self,
        place: usize,
        (plan, modes): (&CrowdPlan, &mut Modes),
        now: Micros,
        scratch: &mut Scratch,
    ) -> bool {
        loop {
            match self.pack(place, (plan, modes), now, (&mut scratch.instance, &mut scratch.key)) {
                Err(Obstacle::NewMode) => modes.add(&scratch.key, plan),
                result => return result.is_ok(),
            }
        }
    }
}
