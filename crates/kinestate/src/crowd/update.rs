//! An update of one shard.
//!
//! Only the engine decides what an update does. A shard remembers what it saw the engine do in each
//! case of a mode, and does the same again when that case comes up in any of its instances.

use kinestate_core::time::Micros;
use kinestate_core::{CallKind, Report};

use super::InstanceId;
use super::bits::Lanes;
use super::host::{CallEffects, CrowdHooks, CrowdHost};
use super::modes::Case;
use super::plan::CrowdPlan;
use super::shard::{Shard, WATCH, of_lane};
use crate::Instance;
use crate::any::KnownStorage;

reused! {
    /// Where the engine works on one instance at a time.
    pub(super) struct Scratch {
        pub(super) instance: Instance,
        effects: CallEffects,
    }
}

impl Scratch {
    pub(super) fn new(plan: &CrowdPlan) -> Self {
        Self { instance: Instance::new(&plan.chart), effects: CallEffects::default() }
    }
}

/// The times of one update, on the crowd's clock, which wraps.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) dt: Micros,
    /// When it ends.
    pub(super) now: Micros,
    /// Whether a time may saturate, which only the engine handles.
    pub(super) saturating: bool,
}

impl Shard {
    #[inline]
    pub(super) fn id(&self, lane: usize) -> InstanceId {
        InstanceId { slot: self.base + lane as u32, generation: self.heads[lane].generation }
    }

    /// The clock time before which an update has nothing to do in this shard.
    pub(super) fn due(&self) -> Micros {
        let moving =
            self.values.iter().any(|values| values.is_fading()) || self.modes.any_playing();
        let busy = moving || !self.awake.is_empty() || !self.events.is_empty();
        if busy { 0 } else { self.soonest.into_iter().min().unwrap_or(Micros::MAX) }
    }

    /// Makes a call on the instance in `lane`. `times` are the clock times before and after it.
    pub(super) fn call<H: CrowdHost + ?Sized>(
        &mut self,
        lane: usize,
        (plan, scratch): (&CrowdPlan, &mut Scratch),
        kind: CallKind,
        times: [Micros; 2],
        host: &mut H,
    ) -> Report {
        let Scratch { instance, effects } = scratch;
        self.gather(lane, plan, times[0], instance);
        effects.clear();
        let mut hooks =
            CrowdHooks { plan, host, instance: self.id(lane), events: &mut self.events, effects };
        let report = KnownStorage::call(plan.chart.tables(), &mut instance.store, &mut hooks, kind);
        self.scatter(lane, plan, times[1], instance);
        report
    }

    pub(super) fn update<H: CrowdHost + ?Sized>(
        &mut self,
        plan: &CrowdPlan,
        scratch: &mut Scratch,
        frame: Frame,
        host: &mut H,
    ) {
        self.visited = 0;
        if frame.now < self.due() && !frame.saturating {
            return;
        }
        self.forget_unused_modes(plan);
        self.events.begin_update();
        self.wake_those_due(frame);
        let (due, mut visited) = (std::mem::replace(&mut self.awake, Lanes::NONE), Lanes::NONE);
        for lane in due.iter() {
            self.visited += 1;
            let case = self.case(lane, plan, frame.now).filter(|_| !frame.saturating);
            match case.map(|case| self.modes.cases[case]) {
                Some(Case::Step(step)) if !host.has_state_hooks() => {
                    self.take_step(lane, plan, step, frame.now)
                }
                Some(Case::Rest) => {
                    self.drop_triggers(lane, plan);
                    self.settle(lane, plan, self.case(lane, plan, frame.now), frame.now);
                }
                _ => {
                    visited.insert(lane);
                    self.visit(lane, (plan, scratch), frame, case, host);
                }
            }
        }
        self.play(plan, frame.dt, frame.now, &visited);
        for values in self.values.iter_mut().filter(|_| !plan.stays_awake) {
            values.show_fades(&plan.chart.tables().animation.fades, frame.now);
        }
        self.start_fades(plan, frame.now);
        self.events.end_update();
        self.revision += 1;
    }

    fn wake_those_due(&mut self, Frame { now, saturating, .. }: Frame) {
        for (word, (soonest, heads)) in
            self.soonest.iter_mut().zip(self.heads.chunks(WATCH)).enumerate()
        {
            if *soonest > now && !saturating {
                continue;
            }
            *soonest = Micros::MAX;
            for (lane, head) in (word * WATCH..).zip(heads) {
                let is_due = head.deadline <= now || saturating;
                self.awake.insert_if(lane, is_due && head.generation % 2 == 1);
                *soonest = (*soonest).min(if is_due { Micros::MAX } else { head.deadline });
            }
        }
    }

    /// The index of the instance's case at `now`, if its update can be cached.
    #[inline(always)]
    pub(super) fn case(&self, lane: usize, plan: &CrowdPlan, now: Micros) -> Option<usize> {
        let (mode, flags) =
            (self.modes.get(self.heads[lane].mode), of_lane(&self.flags, lane, plan.flags));
        let facts = &*mode.facts;
        if facts.cases == 0 || plan.buffered.iter().any(|&trigger| flags[trigger] != 0) {
            return None;
        }
        let mut case = 0;
        for (cuts, numbers) in facts.cuts.iter().zip(&self.numbers) {
            let (bands, band) = cuts.place(numbers.values[lane]);
            case = case * bands + band;
        }
        case =
            facts.flags.iter().fold(case, |case, &flag| case * 2 + usize::from(flags[flag] != 0));
        for (region, deadlines) in &facts.deadlines {
            let time = now.wrapping_sub(self.since[lane * plan.regions + region]);
            case = case * (deadlines.len() + 1)
                + deadlines.iter().filter(|&&deadline| deadline <= time).count();
        }
        Some(mode.first_case + case)
    }

    /// Updates the instance through the engine, and caches what happened if it can.
    #[inline(never)]
    fn visit<H: CrowdHost + ?Sized>(
        &mut self,
        lane: usize,
        (plan, scratch): (&CrowdPlan, &mut Scratch),
        frame: Frame,
        case: Option<usize>,
        host: &mut H,
    ) {
        let had_triggers = self.has_triggers(lane, plan);
        let (before, known_modes, moves) =
            (self.heads[lane].mode, self.modes.len(), self.events.moves.len());
        self.call(
            lane,
            (plan, scratch),
            CallKind::Update(frame.dt),
            [frame.now.wrapping_sub(frame.dt), frame.now],
            host,
        );
        self.awake.remove(lane);

        // If the number of modes has fallen, they were renumbered and `case` is stale.
        let effects = &scratch.effects;
        if let Some(case) = case.filter(|_| self.modes.len() >= known_modes)
            && self.modes.cases[case] == Case::Unknown
            && !(host.has_state_hooks() && effects.had_effect)
        {
            self.modes.cases[case] = if effects.had_effect {
                self.learn_step(lane, plan, (before, moves), effects, frame.now)
            } else {
                self.learn_rest(lane, case)
            };
        }
        if !scratch.instance.is_running() || !(effects.had_effect || had_triggers) {
            self.sleep(lane, plan, frame.now, effects.wake_in);
        } else {
            self.settle(
                lane,
                plan,
                self.case(lane, plan, frame.now).filter(|_| !self.has_triggers(lane, plan)),
                frame.now,
            );
        }
    }

    fn has_triggers(&self, lane: usize, plan: &CrowdPlan) -> bool {
        plan.triggers.iter().any(|&trigger| self.flags[lane * plan.flags + trigger] != 0)
    }

    /// Lets the instance sleep if its `case` is a known [`Case::Rest`], and otherwise keeps it awake.
    #[inline(always)]
    pub(super) fn settle(
        &mut self,
        lane: usize,
        plan: &CrowdPlan,
        case: Option<usize>,
        now: Micros,
    ) {
        let Some(case) = case.filter(|&case| self.modes.cases[case] == Case::Rest) else {
            return self.awake.insert(lane);
        };
        let bands = of_lane(&self.modes.bands, case, self.numbers.len());
        for (numbers, &band) in self.numbers.iter_mut().zip(bands) {
            numbers.set_band(lane, band);
        }
        self.set_deadline(lane, plan, now);
    }

    /// Lets an instance whose update did nothing sleep until an input or a deadline can change that.
    fn sleep(&mut self, lane: usize, plan: &CrowdPlan, now: Micros, wake_in: Option<Micros>) {
        let facts = &*self.modes.get(self.heads[lane].mode).facts;
        if plan.stays_awake
            || facts.awake_until.iter().any(|&(region, until)| {
                now.wrapping_sub(self.since[lane * plan.regions + region]) < until
            })
        {
            return self.awake.insert(lane);
        }
        for (cuts, numbers) in facts.cuts.iter().zip(&mut self.numbers) {
            numbers.set_band(lane, cuts.band(numbers.values[lane]));
        }
        self.set_deadline(lane, plan, now);
        if let Some(wake_in) = wake_in {
            let deadline = &mut self.heads[lane].deadline;
            *deadline = now.saturating_add(wake_in).min(*deadline);
            self.soonest[lane / WATCH] = self.soonest[lane / WATCH].min(*deadline);
        }
    }

    #[inline(always)]
    fn set_deadline(&mut self, lane: usize, plan: &CrowdPlan, now: Micros) {
        let head = &mut self.heads[lane];
        head.deadline = Micros::MAX;
        for (region, deadlines) in &self.modes.get(head.mode).facts.deadlines {
            let time = now.wrapping_sub(self.since[lane * plan.regions + region]);
            if let Some(next) = deadlines.iter().find(|&&deadline| deadline > time) {
                head.deadline = head.deadline.min(now.saturating_add(next - time));
                self.soonest[lane / WATCH] = self.soonest[lane / WATCH].min(head.deadline);
            }
        }
    }
}
