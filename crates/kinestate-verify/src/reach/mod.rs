//! Finding a scenario that gets to a state, or proving that there is none.

mod abstract_chart;
mod oracle;
mod proof;
mod zone;

use std::ops::ControlFlow;

use kinestate::Chart;
use kinestate_compiler::scenario::spell;
use kinestate_core::tables::{StateIndex, TableIndex};
use proof::{Proof, ProofFailure};

use crate::analysis::Analysis;
use crate::search::{
    Budget, LayerDependencies, Novelty, Planner, Search, SearchSpace, SearchedCall,
};

/// The steps that a search may take by default, which is some seconds' worth.
pub const BOUND: u64 = 100_000_000;
/// The steps of exploring before the planner is tried. They settle a small machine, with a short scenario.
const FIRST_LOOK: u64 = 200_000;

/// Whether a game can get a machine to a state, with no `request` of its own.
#[derive(Debug, PartialEq, Eq)]
pub enum Reach {
    /// It can. This is the text of a scenario whose last line expects the state.
    Scenario(String),
    /// It cannot, for this reason.
    Never(String),
    /// The bound was reached with neither a scenario nor a proof.
    OutOfSteps,
    /// The search ended within its bound and found no scenario, but a proof fails for this reason.
    Unprovable(String),
}

/// Searches for `goal` for about `bound` steps. `progress` is called now and then with the steps so far.
pub fn reach(chart: &Chart, goal: StateIndex, bound: u64, progress: &mut dyn FnMut(u64)) -> Reach {
    let analysis = &Analysis::new(chart);
    if !analysis.entered(|_| false)[goal.index()] {
        return Reach::Never(why_never_entered(analysis, goal));
    }
    let (space, focus) = (
        &SearchSpace::new(analysis),
        &LayerDependencies::new(analysis).focus_on(analysis.layer(goal)),
    );
    let (mut search, mut budget) = (Search::new(space, focus), Budget::new(progress));
    let arrived = |searched: &SearchedCall<'_>, _: &mut Budget<'_>| {
        if searched.simulation.machine().is_active(goal) {
            ControlFlow::Break(searched.trail())
        } else {
            ControlFlow::Continue(())
        }
    };
    let found = search
        .run(Novelty::Combination, budget.allow_until(FIRST_LOOK.min(bound / 16)), arrived)
        .or_else(|| Planner::new(space, focus).plan(goal, budget.allow_until(bound / 4)))
        .or_else(|| search.run(Novelty::Combination, budget.allow_until(bound / 8 * 3), arrived));
    // The search over exact times may never end, so the proof is tried first.
    let trail = match found {
        Some(trail) => trail,
        None => match proof::prove(analysis, focus, goal, budget.allow_until(bound / 8 * 7)) {
            Ok(proof) => return Reach::Never(why_proved(&proof).into()),
            Err(failure) => {
                match (search.run(Novelty::Times, budget.allow_until(bound), arrived), failure) {
                    (Some(trail), _) => trail,
                    (None, ProofFailure::Imprecise(reason)) if !budget.is_spent() => {
                        return Reach::Unprovable(reason);
                    }
                    (None, _) => return Reach::OutOfSteps,
                }
            }
        },
    };
    let trail = trail.shortened(space, |simulation, _| simulation.machine().is_active(goal));
    let path = spell(analysis.compiled.names.states.name(goal.index()), false);
    Reach::Scenario(format!("{}expect state {path}\n", trail.spelled(space)))
}

fn why_proved(proof: &Proof) -> &'static str {
    match proof {
        Proof::NeverEntered => {
            "no order of inputs, events, times and guard answers takes a transition into it"
        }
        Proof::NeverStays => "whenever it is entered, the same call leaves it again",
    }
}

fn why_never_entered(analysis: &Analysis<'_>, goal: StateIndex) -> String {
    let leads_there = |&transition: &_| {
        analysis.route(transition).is_some_and(|route| analysis.tables.holds(goal, route.target))
    };
    match analysis.transitions().find(leads_there) {
        Some(transition) if analysis.dead(transition).is_some() => {
            format!(
                "{} is never taken, as `kinestate check` explains",
                analysis.describe.transition(transition)
            )
        }
        Some(transition) => {
            format!("{} starts where nothing leads", analysis.describe.transition(transition))
        }
        None => "no transition that can be taken leads there".into(),
    }
}
