//! Steps: updates learned from the engine, which can be repeated on any packed instance in the same case.

use kinestate_core::Flag;
use kinestate_core::tables::{Fade, FadeIndex, StateIndex, TableIndex};
use kinestate_core::time::Micros;

use super::bundle::Fading;
use super::effects::CallEffects;
use super::modes::{Case, ModeId, Shared};
use super::packing::can_fade;
use super::plan::CrowdPlan;
use super::quad::Quad;
use super::rehearsal::StepTransition;
use super::shard::Shard;

pub(super) struct Step {
    /// The mode that it ends in.
    mode: ModeId,
    /// The index of the case after it, if the case before it determines that.
    next: Option<usize>,
    /// Whether it can change when the instance must wake.
    is_timed: bool,
    /// The columns of the times that go back to zero.
    restarted: Box<[usize]>,
    /// The source and target of each transition.
    moves: Box<[[Option<StateIndex>; 2]]>,
    changes: Box<[BundleChange]>,
    /// The transitions again, for a host with hooks.
    pub(super) transitions: Box<[StepTransition]>,
}

/// What a step does to the values of one bundle.
struct BundleChange {
    bundle: usize,
    /// `None` if they switch.
    fade: Option<(FadeIndex, Fade)>,
    /// The goals before and after.
    from: Quad,
    to: Quad,
}

impl Step {
    /// The update that has just taken the packed instance in `lane` out of the mode `before`, unless
    /// only the engine can repeat it.
    pub(super) fn learn(
        (shard, lane, now): (&Shard, usize, Micros),
        before: ModeId,
        effects: &CallEffects,
        (plan, modes): Shared<'_>,
    ) -> Option<Self> {
        let mode = shard.heads[lane].mode;
        let (old, new) = (modes.get(before), modes.get(mode));
        if effects.is_instance_specific || old.players != new.players {
            return None;
        }
        let mut changes = Vec::new();
        for (index, bundle) in plan.bundles.iter().enumerate() {
            let own = effects
                .refades
                .iter()
                .filter(|(property, _)| plan.places[property.index()].0 == index);
            let (from, to) = (modes.fixed_goals(before, index), modes.fixed_goals(mode, index));
            let Some(&(_, fade)) = own.clone().next() else {
                if from == to { continue } else { return None }
            };
            // Each property must have changed once, and all alike.
            let changed_once =
                |property| own.clone().filter(|it| it.0 == property).eq([&(property, fade)]);
            let can_fade =
                |fade| [from, to].into_iter().all(|goals| can_fade(plan, bundle, fade, goals));
            if !bundle.properties().all(changed_once) || !fade.is_none_or(can_fade) {
                return None;
            }
            let fade = fade.map(|fade| (fade, plan.tables().animation.fades[fade.index()]));
            changes.push(BundleChange { bundle: index, fade, from: from?, to: to? });
        }
        let mut restarted = effects.restarted.clone();
        restarted.sort_unstable();
        restarted.dedup();
        let next = new.cases.of(shard, lane, plan, now).map(|case| new.first_case + case);
        Some(Self {
            mode,
            next: next.filter(|_| new.cases.follow_from(&old.cases, &restarted, plan)),
            is_timed: !(old.cases.deadlines.is_empty()
                && new.cases.deadlines.is_empty()
                && new.players.is_empty()),
            restarted: restarted.into(),
            moves: effects.moves.clone().into(),
            changes: changes.into(),
            transitions: StepTransition::all(&effects.trace, plan.tables())?,
        })
    }
}

impl Shard {
    /// The cached step that `lane` takes at `now`, if it is packed and plays no timeline.
    #[inline(always)]
    pub(super) fn plain_step<'m>(
        &self,
        lane: usize,
        (plan, modes): Shared<'m>,
        now: Micros,
    ) -> Option<&'m Step> {
        let head = self.heads[lane];
        if head.place().is_some() || !modes.get(head.mode).players.is_empty() {
            return None;
        }
        match modes.cases[self.case(lane, (plan, modes), now)?] {
            Case::Step(step) => Some(&modes.steps[step as usize]),
            Case::Unknown | Case::Rest | Case::Poll(_) | Case::Engine => None,
        }
    }

    #[inline(always)]
    pub(super) fn take_step(
        &mut self,
        lane: usize,
        step: &Step,
        (plan, modes): Shared<'_>,
        now: Micros,
    ) {
        self.drop_triggers(lane, plan);
        self.heads[lane].mode = step.mode;
        let id = self.id(lane);
        for &column in &step.restarted {
            self.since[lane * plan.times.len + column] = now;
        }
        for &ends in &step.moves {
            self.events.moves.push((id, ends));
        }
        for &BundleChange { bundle, fade, from, to } in &step.changes {
            let Some((index, fade)) = fade else {
                self.bundles[bundle].switch(lane, from, to);
                continue;
            };
            let (generation, lane, mode) = (id.generation, lane as u16, step.mode);
            let fading = Fading {
                from,
                shown: from,
                elapsed: 0,
                generation,
                lane,
                mode,
                fade: index,
                unreported: 0,
            };
            self.bundles[bundle].start_fade(fading, fade, to);
        }
        let next =
            if step.next.is_some() { step.next } else { self.case(lane, (plan, modes), now) };
        self.stay_awake_unless_resting(lane, next, modes);
        if step.is_timed {
            self.set_timer(lane, (plan, modes), now, Micros::MAX);
        }
    }

    /// Drops the triggers, as an update pass does. A lane that has a case has no buffered trigger set.
    #[inline(always)]
    pub(super) fn drop_triggers(&mut self, lane: usize, plan: &CrowdPlan) {
        for &trigger in &plan.triggers {
            let flag = Flag::new(self.flags.get(lane, trigger)).after_round(true, || false);
            self.flags.set(lane, trigger, flag.is_true());
        }
    }
}
