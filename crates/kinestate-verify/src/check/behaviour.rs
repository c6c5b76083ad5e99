//! Mistakes that show only when the machine runs. Each comes with the scenario that found it.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::ControlFlow;

use kinestate_compiler::scenario::spell;
use kinestate_compiler::{Code, Place, text};
use kinestate_core::tables::{
    EventIndex, Operand, RegionIndex, StateIndex, TableIndex, Target, TransitionIndex,
};
use kinestate_core::{Eligibility, MAX_ROUNDS, MAX_WAITING, TraceEvent};
use kinestate_scenario::CallKind;

use super::Checker;
use crate::search::{
    Budget, FRAME, LayerDependencies, Novelty, Search, SearchSpace, SearchedCall, Simulation,
    Stimulus,
};

/// The steps that the search may take, which is about a second's worth.
const BOUND: u64 = 12_000_000;
/// The fewest steps that one layer gets, as long as any are left.
const LEAST_SHARE: u64 = 200_000;
/// A layer flickers if it changes state on this many consecutive frames.
const FRAMES: usize = 60;
/// How many of those frames the scenario shows.
const FRAMES_SHOWN: usize = 4;

/// A transition that was taken, and the state that it went to.
#[derive(Clone, Copy)]
struct ObservedChange {
    transition: TransitionIndex,
    target: Option<StateIndex>,
}

impl Checker<'_> {
    pub(super) fn check_behaviour(&mut self) {
        let analysis = self.analysis;
        let layers = LayerDependencies::new(analysis);
        let moves_in_updates = analysis.transitions().filter(|&transition| {
            let moves = analysis.transition(transition).event == EventIndex::UPDATE
                && analysis.transition(transition).target != Target::None;
            moves && analysis.dead(transition).is_none()
        });
        let mut suspects: BTreeSet<_> = moves_in_updates
            .map(|transition| layers.layer(analysis.origin(transition).region))
            .collect();
        if layers.any_chains() {
            suspects.extend(analysis.tables.roots.ids());
        }
        let (space, mut quiet) = (&SearchSpace::new(analysis), |_| {});
        let (mut budget, mut searched, mut blamed) =
            (Budget::new(&mut quiet), HashSet::new(), HashSet::new());
        for (done, &layer) in suspects.iter().enumerate() {
            let Some(left @ 1..) = BOUND.checked_sub(budget.spent()) else { return };
            let share = (left / (suspects.len() - done) as u64).max(LEAST_SHARE);
            budget.allow_until(budget.spent() + share).spend(analysis.tables.regions.len());
            let focus = layers.focus_on(layer);
            if searched.insert(focus.layers.clone()) {
                Search::new(space, &focus).run(
                    Novelty::Combination,
                    &mut budget,
                    |searched, budget| {
                        self.check_overflow(space, searched, budget, &mut blamed);
                        self.check_flicker(space, searched, budget, &mut blamed);
                        ControlFlow::<()>::Continue(())
                    },
                );
            }
        }
    }

    /// Marks `places` as blamed. True if none was blamed before, and none has an `$allow` for `code`.
    fn should_report(
        &self,
        code: Code,
        places: &[Place],
        blamed: &mut HashSet<(Code, Place)>,
    ) -> bool {
        let new = places.iter().filter(|&&place| blamed.insert((code, place))).count();
        new == places.len()
            && !places.iter().any(|&place| self.analysis.compiled.allows(code, place))
    }

    fn check_overflow(
        &mut self,
        space: &SearchSpace<'_>,
        searched: &SearchedCall<'_>,
        budget: &mut Budget<'_>,
        blamed: &mut HashSet<(Code, Place)>,
    ) {
        if !searched.trace.contains(&TraceEvent::Overflow) {
            return;
        }
        let mut counts = BTreeMap::<Place, usize>::new();
        for event in searched.trace {
            let place = match *event {
                TraceEvent::Asked { transition, eligibility: Eligibility::Enabled, .. } => {
                    self.place(transition)
                }
                TraceEvent::Moving { transition: None, target: Some(state), .. } => {
                    self.origins.states[state.index()]
                }
                _ => continue,
            };
            *counts.entry(place).or_default() += 1;
        }
        // The transitions that repeat are the loop. If none repeats, the whole chain is blamed.
        let least = counts.values().copied().max().unwrap_or_default().min(2);
        let mut places: Vec<_> = counts
            .into_iter()
            .filter(|&(_, count)| count >= least)
            .map(|(place, _)| place)
            .collect();
        if places.is_empty() {
            places.extend(
                searched
                    .simulation
                    .machine()
                    .active_states()
                    .map(|state| self.origins.states[state.index()]),
            );
        }
        if !self.should_report(Code::ChainOverflow, &places, blamed) {
            return;
        }
        let trail = searched.trail();
        budget.spend(trail.cost(searched.simulation));
        let trail = trail.shortened(space, |_, trace| trace.contains(&TraceEvent::Overflow));
        let overflows = trail.replay(space).machine().overflows();
        let cause = format!(
            "a chain through here asks for more than {MAX_ROUNDS} rounds, or than {MAX_WAITING} at once, and the rest is discarded"
        );
        let fix = "end the loop of `send` and `request` with a condition, or let a step wait for the next update";
        if let Some(warning) =
            places.first().and_then(|&place| self.warn(Code::ChainOverflow, place, cause, fix))
        {
            warning
                .with_scenario(format!("{}expect overflows {overflows}\n", trail.spelled(space)));
        }
    }

    fn check_flicker(
        &mut self,
        space: &SearchSpace<'_>,
        searched: &SearchedCall<'_>,
        budget: &mut Budget<'_>,
        blamed: &mut HashSet<(Code, Place)>,
    ) {
        let is_unexplained = |(_, moved): (_, ObservedChange)| {
            !blamed.contains(&(Code::Flicker, self.place(moved.transition)))
        };
        if searched.call != CallKind::Update(FRAME)
            || !self.moves(searched.trace).any(is_unexplained)
        {
            return;
        }
        for (layer, moves) in self.flickering(searched.simulation, &mut |steps| budget.spend(steps))
        {
            let transitions: BTreeSet<_> =
                moves[FRAMES / 2..].iter().map(|moved| moved.transition).collect();
            let places: BTreeSet<_> =
                transitions.iter().map(|&transition| self.place(transition)).collect();
            let places: Vec<_> = places.into_iter().collect();
            if !self.should_report(Code::Flicker, &places, blamed) {
                continue;
            }
            let still_flickers = |simulation: &Simulation<'_>| {
                self.flickering(simulation, &mut |_| {}).remove(&layer)
            };
            let trail = searched.trail();
            budget.spend(trail.cost(searched.simulation) * 2);
            let trail = trail.shortened(space, |simulation, _| {
                still_flickers(simulation).is_some_and(|moves| {
                    moves[FRAMES / 2..].iter().all(|moved| transitions.contains(&moved.transition))
                })
            });
            let mut scenario = trail.spelled(space);
            let mut simulation = trail.replay(space);
            for _ in 0..FRAMES_SHOWN {
                simulation.play(Stimulus::Call(CallKind::Update(FRAME)), &mut Vec::new());
                scenario += &self.frame(&simulation, layer);
            }
            let states: BTreeSet<_> =
                moves[FRAMES / 2..].iter().filter_map(|moved| moved.target).collect();
            let states: Vec<_> =
                states.into_iter().take(6).map(|state| self.state(state)).collect();
            let cause =
                format!("{} can swap on every frame while no input changes", states.join(" and "));
            let fix = "make their conditions exclude each other, or give one of the transitions an `after`";
            if let Some(warning) = self.warn(Code::Flicker, places[0], cause, fix) {
                warning.with_scenario(scenario);
                if let Some(&other) = places.get(1) {
                    warning.related(other, "this leads back");
                }
            }
        }
    }

    /// The scenario lines for one frame: an update, and an `expect` for each innermost state of `layer`.
    fn frame(&self, simulation: &Simulation<'_>, layer: RegionIndex) -> String {
        let active: Vec<_> = simulation
            .machine()
            .active_states()
            .filter(|&state| self.analysis.layer(state) == layer)
            .collect();
        let innermost = active.iter().filter(|&&state| {
            !active.iter().any(|&other| self.analysis.tables.parent(other) == Some(state))
        });
        let expect = |state: &StateIndex| {
            format!(
                "expect state {}\n",
                spell(self.analysis.compiled.names.states.name(state.index()), false)
            )
        };
        format!("update {}\n{}", text::time(FRAME), innermost.map(expect).collect::<String>())
    }

    /// The layers that cycle if `simulation` runs on untouched, each with one state change per frame.
    fn flickering(
        &self,
        simulation: &Simulation<'_>,
        spend: &mut dyn FnMut(usize),
    ) -> BTreeMap<RegionIndex, Vec<ObservedChange>> {
        let (mut simulation, mut trace) = (simulation.clone(), Vec::new());
        let (mut layers, mut guards) = (BTreeMap::<_, Vec<ObservedChange>>::new(), HashSet::new());
        for frame in 0..FRAMES {
            simulation.play(Stimulus::Call(CallKind::Update(FRAME)), &mut trace);
            spend(simulation.cost() + trace.len());
            for (layer, moved) in self.moves(&trace) {
                let moves = layers.entry(layer).or_default();
                if moves.len() == frame {
                    moves.push(moved);
                }
            }
            guards.extend(trace.iter().filter_map(|event| match *event {
                TraceEvent::Read { operand: Operand::Guard(guard), bits: 1 } => Some(guard),
                _ => None,
            }));
            layers.retain(|_, moves| moves.len() > frame);
            // Only the game knows whether two of its guards can be true together.
            if layers.is_empty() || guards.len() > 1 {
                return BTreeMap::new();
            }
        }
        layers.retain(|_, moves| {
            let latest = &moves[FRAMES / 2..];
            latest.iter().map(|moved| moved.transition).collect::<HashSet<_>>().len() < latest.len()
        });
        layers
    }

    /// The transitions that took a region from one state to another, each with its layer.
    fn moves(&self, trace: &[TraceEvent]) -> impl Iterator<Item = (RegionIndex, ObservedChange)> {
        trace.iter().filter_map(|event| match *event {
            TraceEvent::Moving { transition: Some(transition), left, target, .. }
                if left != target =>
            {
                Some((self.analysis.layer(left.or(target)?), ObservedChange { transition, target }))
            }
            _ => None,
        })
    }
}
