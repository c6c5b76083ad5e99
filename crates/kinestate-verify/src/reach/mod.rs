//! Finding a scenario that gets to a state, or proving that there is none.

mod oracle;
mod proof;
mod zone;

use std::ops::ControlFlow;

use kinestate::Chart;
use kinestate_compiler::scenario::spell;
use kinestate_core::tables::{Id, StateId, Target};
use proof::Proof;

use crate::analysis::Model;
use crate::search::{Arrival, Effort, Ground, Layers, News, Search};
use kinestate_scenario::explain::Explainer;

/// The steps that a search may take by default, which is some seconds' worth.
pub const BOUND: u64 = 100_000_000;

/// Whether a game can get a machine to a state, with no `request` of its own.
#[derive(Debug, PartialEq, Eq)]
pub enum Reach {
    /// The lines of a scenario that does, the last of which expects the state.
    Scenario(String),
    /// Nothing can, for this reason.
    Never(String),
    /// Neither a way nor a proof was found within the bound.
    Undecided,
}

/// Searches for `goal` for about `bound` steps. `progress` is told the steps so far, now and then.
pub fn reach(chart: &Chart, goal: StateId, bound: u64, progress: &mut dyn FnMut(u64)) -> Reach {
    let model = &Model::new(chart.compiled());
    if !model.entered(|_| false)[goal.index()] {
        return Reach::Never(why_never_entered(model, goal));
    }
    let (ground, focus) = (&Ground::new(model), &Layers::new(model).focus_on(model.layer(goal)));
    let (mut search, mut effort) = (Search::new(ground, focus), Effort::new(progress));
    let arrived = |arrival: &Arrival<'_>, _: &mut Effort<'_>| match arrival
        .position
        .machine(ground)
        .is_active(goal)
    {
        true => ControlFlow::Break(arrival.route()),
        false => ControlFlow::Continue(()),
    };
    // Exact times may never run out, so the proof has its turn before they are searched.
    let mut route = search.run(News::Combination, effort.allow_until(bound / 4), arrived);
    if route.is_none() {
        match proof::prove(model, focus, goal, effort.allow_until(bound / 4 * 3)) {
            Some(Proof::NeverEntered) => {
                return Reach::Never("no order of inputs, events, times and guard answers takes a transition into it".into());
            }
            Some(Proof::NeverStays) => {
                return Reach::Never(
                    "whenever it is entered, the same call leaves it again".into(),
                );
            }
            None => route = search.run(News::Times, effort.allow_until(bound), arrived),
        }
    }
    let Some(route) = route else { return Reach::Undecided };
    let route = route.shortened(ground, |position, _| position.machine(ground).is_active(goal));
    let path = spell(model.compiled.names.states.name(goal.index()), false);
    Reach::Scenario(format!("{}expect state {path}\n", route.spelled(ground)))
}

fn why_never_entered(model: &Model<'_>, goal: StateId) -> String {
    let explain = Explainer(model.compiled);
    let leads_there = |&row: &_| matches!(model.row(row).target, Target::State(route, _) if model.tables.holds(goal, route.target));
    match model.rows().find(leads_there) {
        Some(row) if model.dead(row).is_some() => {
            format!("{} is never taken, as `kinestate check` explains", explain.row(row))
        }
        Some(row) => format!("{} starts where nothing leads", explain.row(row)),
        None => "no transition that can be taken leads there".into(),
    }
}
