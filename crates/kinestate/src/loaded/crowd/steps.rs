//! Updates that the engine has been seen to make, and that do the same in every instance.

use kinestate_core::tables::{FadeId, Id, PropertyId, StateId};
use kinestate_core::time::Micros;

use super::facts::Facts;
use super::fades::Fading;
use super::host::Witness;
use super::modes::{Case, ModeId};
use super::plan::Plan;
use super::shard::{Shard, of_lane_mut};
use super::values::Packed;

pub(super) struct Step {
    mode: ModeId,
    /// The case that it leads to, if that follows from the one that it is for.
    next: Option<usize>,
    /// The regions whose time goes back to zero.
    restarted: Box<[usize]>,
    /// The two ends of each transition.
    moves: Box<[[Option<StateId>; 2]]>,
    /// The properties that switch, with their new values.
    switches: Box<[(PropertyId, Packed)]>,
    /// The properties that fade, with their goals before and after.
    fades: Box<[(PropertyId, FadeId, [f32; 2])]>,
}

impl Shard {
    /// Notes that an update does nothing in `case`, which `lane` was in.
    pub(super) fn learn_rest(&mut self, lane: usize, case: usize) -> Case {
        let facts = self.modes.get(self.heads[lane].mode).facts.clone();
        let bands = of_lane_mut(&mut self.modes.bands, case, self.numbers.len());
        for (band, (cuts, numbers)) in bands.iter_mut().zip(facts.cuts.iter().zip(&self.numbers)) {
            *band = cuts.band(numbers.values[lane]);
        }
        Case::Rest
    }

    /// The update that `lane` has just had, as a step if it can be one. It began in `mode`, with
    /// `moves` transitions in the news.
    pub(super) fn learn_step(
        &mut self,
        lane: usize,
        plan: &Plan,
        (mode, moves): (ModeId, usize),
        witness: &Witness,
        now: Micros,
    ) -> Case {
        let [before, after] = [mode, self.heads[lane].mode].map(|mode| self.modes.get(mode));
        if witness.particular || before.players != after.players {
            return Case::Engine;
        }
        let (mut switches, mut fades) = (Vec::new(), Vec::new());
        for (index, &(property, fade)) in witness.refades.iter().enumerate() {
            let is_first = witness.refades[..index].iter().all(|&(other, _)| other != property);
            let goals = before.facts.fixed[property.index()]
                .zip(after.facts.fixed[property.index()])
                .filter(|_| is_first);
            match (fade, goals, goals.and_then(|(from, to)| from.number().zip(to.number()))) {
                (None, Some((_, goal)), _) => switches.push((property, goal)),
                (Some(fade), _, Some(ends)) => fades.push((property, fade, ends.into())),
                _ => return Case::Engine,
            }
        }
        let mut restarted = witness.restarted.clone();
        restarted.sort_unstable();
        restarted.dedup();
        let step = Step {
            mode: self.heads[lane].mode,
            next: self
                .case(lane, plan, now)
                .filter(|_| follows_from(&after.facts, &before.facts, &restarted, plan)),
            restarted: restarted.into(),
            moves: self.news.moves[moves..].iter().map(|&(_, ends)| ends).collect(),
            switches: switches.into(),
            fades: fades.into(),
        };
        self.modes.steps.push(step.into());
        Case::Step(self.modes.steps.len() as u32 - 1)
    }

    /// Does all of a step but start its fades.
    #[inline(always)]
    pub(super) fn take_step(&mut self, lane: usize, plan: &Plan, index: u32, now: Micros) {
        self.drop_triggers(lane, plan);
        let (id, step) = (self.id(lane), &*self.modes.steps[index as usize]);
        self.heads[lane].mode = step.mode;
        step.restarted.iter().for_each(|&region| self.since[lane * plan.regions + region] = now);
        step.moves.iter().for_each(|&ends| self.news.moves.push((id, ends)));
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

    /// Starts the fades of this update's steps. The older fades, from whose values they start, have been shown.
    pub(super) fn start_fades(&mut self, now: Micros) {
        for (lane, step) in self.stepped.drain(..) {
            for &(property, fade, [from, goal]) in &self.modes.steps[step as usize].fades {
                self.values[property.index()]
                    .fade_on(lane.into(), Fading { fade, started: now, from, goal: goal.into() });
            }
        }
    }

    /// An update's pass drops every trigger that has no buffer, and no case has one that does.
    #[inline(always)]
    pub(super) fn drop_triggers(&mut self, lane: usize, plan: &Plan) {
        plan.triggers.iter().for_each(|&trigger| self.flags[lane * plan.flags + trigger] = 0);
    }
}

/// Whether the case `after` a step is the same for all instances that shared the case `before` it.
fn follows_from(after: &Facts, before: &Facts, restarted: &[usize], plan: &Plan) -> bool {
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
