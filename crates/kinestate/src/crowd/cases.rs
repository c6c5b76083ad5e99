//! The cases of a mode: the combinations of inputs and times that its update transitions tell apart.

use kinestate_core::ExitWindow;
use kinestate_core::tables::{Dependency, StateIndex, TableIndex};
use kinestate_core::time::Micros;

use super::modes::Shared;
use super::plan::CrowdPlan;
use super::shard::Shard;
use crate::chart::wakers::{Wakers, reached, update_transitions};

/// If a mode would have more cases than this, its steps are not cached.
const MAX_CASES: usize = 256;

/// All that decides what an update does in a mode.
#[derive(Default)]
pub(super) struct Cases {
    /// The cell of each number that is tested, with its thresholds.
    numbers: Box<[(usize, Box<[f32]>)]>,
    /// The cells of the bools and triggers that are tested.
    flags: Box<[usize]>,
    /// The column of each time that is tested, with the sorted times at which a test changes its result.
    pub(super) deadlines: Box<[(usize, Box<[Micros]>)]>,
    /// How many cases there are. Zero if there are too many, or something else decides too.
    pub(super) len: usize,
}

impl Cases {
    pub(super) fn new(plan: &CrowdPlan, active: &[StateIndex]) -> Self {
        Self::try_new(plan, active).filter(|it| it.len <= MAX_CASES).unwrap_or_default()
    }

    fn try_new(plan: &CrowdPlan, active: &[StateIndex]) -> Option<Self> {
        let tables = plan.tables();
        let wakers =
            Wakers::of(tables, active.iter().flat_map(|&it| update_transitions(tables, it)));
        let numbers = wakers.numbers.into_iter().map(|it| it.0.map(Vec::into_boxed_slice));
        let numbers = numbers.collect::<Option<Vec<_>>>()?.into_iter().enumerate();
        let numbers: Box<[_]> = numbers.filter(|(_, thresholds)| !thresholds.is_empty()).collect();
        let flags: Box<[_]> = (0..plan.flags).filter(|&cell| wakers.flags[cell]).collect();
        let timed = |&state| Some((plan.times.of(state), deadlines(plan, state)?));
        let mut deadlines = active.iter().map(timed).collect::<Option<Vec<_>>>()?;
        deadlines.retain(|(_, times)| !times.is_empty());

        let sizes = (numbers.iter().map(|(_, thresholds)| thresholds.len() + 1))
            .chain(flags.iter().map(|_| 2))
            .chain(deadlines.iter().map(|(_, times)| times.len() + 1));
        let len = sizes.fold(1, usize::saturating_mul);
        Some(Self { numbers, flags, deadlines: deadlines.into(), len })
    }

    /// The case that `lane` is in at `now`, if an update can be repeated there.
    #[inline(always)]
    pub(super) fn of(
        &self,
        shard: &Shard,
        lane: usize,
        plan: &CrowdPlan,
        now: Micros,
    ) -> Option<usize> {
        if self.len == 0 || plan.buffered.iter().any(|&trigger| shard.flags.get(lane, trigger)) {
            return None;
        }
        let mut case = 0;
        for (cell, thresholds) in &self.numbers {
            let value = shard.numbers[*cell][lane];
            case = case * (thresholds.len() + 1) + reached(thresholds, value);
        }
        for &cell in &self.flags {
            case = case * 2 + usize::from(shard.flags.get(lane, cell));
        }
        for (column, times) in &self.deadlines {
            case = case * (times.len() + 1) + reached(times, shard.time(lane, plan, *column, now));
        }
        Some(case)
    }

    /// Whether all instances that shared a case `before` a step share one of these after it.
    pub(super) fn follow_from(&self, before: &Self, restarted: &[usize], plan: &CrowdPlan) -> bool {
        let was_known = |(cell, thresholds): &(usize, Box<[f32]>)| {
            let known = before.numbers.iter().find(|(other, _)| other == cell);
            known.is_some_and(|(_, known)| thresholds.iter().all(|it| known.contains(it)))
        };
        self.numbers.iter().all(was_known)
            && self.flags.iter().all(|it| before.flags.contains(it) || plan.triggers.contains(it))
            && self
                .deadlines
                .iter()
                .all(|it| restarted.contains(&it.0) || before.deadlines.contains(it))
    }
}

impl Shard {
    /// The index of a packed instance's case at `now`, if its update can be repeated.
    #[inline(always)]
    pub(super) fn case(
        &self,
        lane: usize,
        (plan, modes): Shared<'_>,
        now: Micros,
    ) -> Option<usize> {
        let mode = modes.get(self.heads[lane].mode);
        Some(mode.first_case + mode.cases.of(self, lane, plan, now)?)
    }
}

/// The sorted times in `state` at which a test changes its result. `None` if time matters in another way.
fn deadlines(plan: &CrowdPlan, state: StateIndex) -> Option<Box<[Micros]>> {
    let (tables, mut times) = (plan.tables(), Vec::new());
    let mut is_regular = !plan.is_carried_into[state.index()];
    for transition in update_transitions(tables, state) {
        tables.transition_reads(transition, &mut |dependency| match dependency {
            Dependency::Deadline(time) => times.push(time),
            Dependency::ExitTime(fraction) => match tables.animation.exit_window(state, fraction) {
                ExitWindow::Always => {}
                ExitWindow::From(time) => times.push(time),
                ExitWindow::EachLap { .. } | ExitWindow::Travelled(_) => is_regular = false,
            },
            Dependency::DataDeadline
            | Dependency::Cooldown(_)
            | Dependency::Crossing
            | Dependency::Time(_)
            | Dependency::Progress(_)
            | Dependency::Dt => is_regular = false,
            // The mode fixes the active states, guards are asked again, and no draw is repeated.
            Dependency::Active(_) | Dependency::Guard(_) | Dependency::Generator => {}
            Dependency::Flag(_)
            | Dependency::Number(_)
            | Dependency::Comparison(_)
            | Dependency::Field(_) => {}
        });
    }
    times.sort_unstable();
    times.dedup();
    is_regular.then(|| times.into())
}
