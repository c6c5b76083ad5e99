//! Steps: updates learned from the engine, which can be replayed on any instance in the same case.

use kinestate_core::Flag;
use kinestate_core::tables::TableIndex;
use kinestate_core::time::Micros;

use super::facts::ModeFacts;
use super::fades::Fading;
use super::host::CallEffects;
use super::modes::{Case, LearnedUpdate, ModeId};
use super::plan::CrowdPlan;
use super::shard::{Shard, of_lane_mut};

impl Shard {
    /// Records that an update does nothing in `case`, which `lane` was in.
    pub(super) fn learn_rest(&mut self, lane: usize, case: usize) -> Case {
        let facts = self.modes.get(self.heads[lane].mode).facts.clone();
        let bands = of_lane_mut(&mut self.modes.bands, case, self.numbers.len());
        for (band, (cuts, numbers)) in bands.iter_mut().zip(facts.cuts.iter().zip(&self.numbers)) {
            *band = cuts.band(numbers.values[lane]);
        }
        Case::Rest
    }

    /// Learns the update that `lane` has just had as a step, if it can be replayed. It began in
    /// `mode`, with `moves` transitions in the event log.
    pub(super) fn learn_step(
        &mut self,
        lane: usize,
        plan: &CrowdPlan,
        (mode, moves): (ModeId, usize),
        effects: &CallEffects,
        now: Micros,
    ) -> Case {
        let [before, after] = [mode, self.heads[lane].mode].map(|mode| self.modes.get(mode));
        if effects.instance_specific || before.players != after.players {
            return Case::Engine;
        }
        let (mut switches, mut fades) = (Vec::new(), Vec::new());
        for (index, &(property, fade)) in effects.refades.iter().enumerate() {
            let is_first = effects.refades[..index].iter().all(|&(other, _)| other != property);
            let goals = before.facts.fixed[property.index()]
                .zip(after.facts.fixed[property.index()])
                .filter(|_| is_first);
            match (fade, goals, goals.and_then(|(from, to)| from.number().zip(to.number()))) {
                (None, Some((_, goal)), _) => switches.push((property, goal)),
                (Some(fade), _, Some(ends)) => fades.push((property, fade, ends.into())),
                _ => return Case::Engine,
            }
        }
        let mut restarted = effects.restarted.clone();
        restarted.sort_unstable();
        restarted.dedup();
        let step = LearnedUpdate {
            mode: self.heads[lane].mode,
            next: self
                .case(lane, plan, now)
                .filter(|_| follows_from(&after.facts, &before.facts, &restarted, plan)),
            restarted: restarted.into(),
            moves: self.events.moves[moves..].iter().map(|&(_, ends)| ends).collect(),
            switches: switches.into(),
            fades: fades.into(),
        };
        self.modes.steps.push(step.into());
        Case::Step(self.modes.steps.len() as u32 - 1)
    }

    /// Replays a step, except for its fades, which `start_fades` starts.
    #[inline(always)]
    pub(super) fn take_step(&mut self, lane: usize, plan: &CrowdPlan, index: u32, now: Micros) {
        self.drop_triggers(lane, plan);
        let (id, step) = (self.id(lane), &*self.modes.steps[index as usize]);
        self.heads[lane].mode = step.mode;
        for &region in &step.restarted {
            self.since[lane * plan.regions + region] = now;
        }
        for &ends in &step.moves {
            self.events.moves.push((id, ends));
        }
        for &(property, goal) in &step.switches {
            self.values[property.index()].set_fade(lane, None);
            self.values[property.index()].show(lane, goal);
        }
        if !step.fades.is_empty() {
            self.stepped.push((lane as u16, index));
        }
        let next = if step.next.is_some() { step.next } else { self.case(lane, plan, now) };
        self.settle(lane, plan, next, now);
    }

    /// Starts the fades of this update's steps. They start from shown values, so call `show_fades` first.
    pub(super) fn start_fades(&mut self, plan: &CrowdPlan, now: Micros) {
        let table = &plan.chart.tables().animation.fades;
        for (lane, step) in self.stepped.drain(..) {
            for &(property, fade, [from, goal]) in &self.modes.steps[step as usize].fades {
                self.values[property.index()].start_fade(
                    lane.into(),
                    Fading { fade, started: now, from, goal: goal.into() },
                    table,
                );
            }
        }
    }

    /// Drops the triggers, as an update pass does. A lane that has a case has no buffered trigger set.
    #[inline(always)]
    pub(super) fn drop_triggers(&mut self, lane: usize, plan: &CrowdPlan) {
        for &trigger in &plan.triggers {
            let cell = &mut self.flags[lane * plan.flags + trigger];
            *cell = Flag(*cell).after_round(true, || false).0;
        }
    }
}

/// Whether the case `after` a step is the same for all instances that shared the case `before` it.
fn follows_from(
    after: &ModeFacts,
    before: &ModeFacts,
    restarted: &[usize],
    plan: &CrowdPlan,
) -> bool {
    after.cuts.iter().zip(&before.cuts).all(|(after, before)| after.are_among(before))
        && after
            .flags
            .iter()
            .all(|flag| before.flags.contains(flag) || plan.triggers.contains(flag))
        && after
            .deadlines
            .iter()
            .all(|timed| restarted.contains(&timed.0) || before.deadlines.contains(timed))
}
