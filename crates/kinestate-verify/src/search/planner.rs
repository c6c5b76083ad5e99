//! A goal-directed search, for machines that are too large to explore.
//!
//! It finds a path of transitions backwards from the goal, and then takes them one by one on a single
//! instance. Its cost follows the length of that path, not the number of combinations of states. It is
//! greedy, so it can miss a scenario, but it really plays the one that it finds.

use std::collections::{HashMap, HashSet, VecDeque};

use kinestate_core::tables::{EventIndex, StateIndex, TableIndex, Target, TransitionIndex};
use kinestate_core::{Eligibility, TraceEvent};
use kinestate_scenario::CallKind;

use super::budget::Budget;
use super::draws::Draw;
use super::focus::Focus;
use super::simulation::{Simulation, Stimulus};
use super::solver::InputSolver;
use super::space::SearchSpace;
use super::trail::Trail;

/// How often the planner works on one transition before it plans a way around it.
const TRIES: usize = 6;

/// What the planner still has to bring about.
#[derive(Clone, Copy)]
enum Subgoal {
    Enter(StateIndex),
    Leave(StateIndex),
    /// The transition must be taken after the trail had this length.
    Take(TransitionIndex, usize),
}

pub(crate) struct Planner<'s> {
    space: &'s SearchSpace<'s>,
    focus: &'s Focus,
    /// For each state, the transitions that lead to it or to a state inside it, with that target.
    incoming: Vec<Vec<(TransitionIndex, StateIndex)>>,
    /// The transitions that an earlier attempt failed to take.
    avoided: HashSet<TransitionIndex>,
}

/// One run of the planner, from a new instance.
struct PlanAttempt<'s> {
    simulation: Simulation<'s>,
    played: Vec<Stimulus>,
    /// A stack: the last is worked on first.
    subgoals: Vec<Subgoal>,
    /// The length of `played` when each transition was last taken.
    taken_at: HashMap<TransitionIndex, usize>,
    tries: HashMap<TransitionIndex, usize>,
}

impl<'s> Planner<'s> {
    pub(crate) fn new(space: &'s SearchSpace<'s>, focus: &'s Focus) -> Self {
        let (analysis, tables) = (space.analysis, space.analysis.tables);
        let mut incoming = vec![Vec::new(); tables.states.len()];
        for transition in analysis.transitions().filter(|&id| analysis.dead(id).is_none()) {
            let mut add = |target: StateIndex, depth: usize| {
                for state in &analysis.lineage(target)[depth..] {
                    incoming[state.index()].push((transition, target));
                }
            };
            if let Some(route) = analysis.route(transition) {
                add(route.target, analysis.lineage(route.top).len() - 1);
                for requested in analysis.requests(tables.state(route.target).on_enter) {
                    add(requested, 0);
                }
            }
            for requested in analysis.requests(analysis.transition(transition).actions) {
                add(requested, 0);
            }
        }
        Self { space, focus, incoming, avoided: HashSet::new() }
    }

    /// A trail that ends with `goal` active, if one is found within the budget.
    pub(crate) fn plan(&mut self, goal: StateIndex, budget: &mut Budget<'_>) -> Option<Trail> {
        while !budget.is_spent() {
            let mut attempt = PlanAttempt {
                simulation: Simulation::new(&self.space.logic),
                played: Vec::new(),
                subgoals: vec![Subgoal::Enter(goal)],
                taken_at: HashMap::new(),
                tries: HashMap::new(),
            };
            budget.spend(attempt.simulation.cost());
            attempt.play(Stimulus::Call(CallKind::Start), budget);
            let mut last_tried = None;
            while !attempt.simulation.machine().is_active(goal) && !budget.is_spent() {
                let Some(subgoal) = attempt.subgoals.pop() else { break };
                if let Subgoal::Take(transition, _) = subgoal {
                    last_tried = Some(transition);
                }
                if self.work_on(subgoal, &mut attempt, budget).is_none() {
                    break;
                }
            }
            if attempt.simulation.machine().is_active(goal) {
                return Some(Trail::from_new_instance(
                    attempt.played.into_iter(),
                    &attempt.simulation,
                ));
            }
            // A call cannot be undone, so start again and avoid the transition that went wrong.
            if !self.avoided.insert(last_tried?) {
                break;
            }
        }
        None
    }

    /// Makes a call towards `subgoal`, or pushes the subgoals that it needs. `None` if it is stuck.
    fn work_on(
        &self,
        subgoal: Subgoal,
        attempt: &mut PlanAttempt<'_>,
        budget: &mut Budget<'_>,
    ) -> Option<()> {
        let (analysis, machine) = (self.space.analysis, attempt.simulation.machine());
        let now = attempt.played.len();
        budget.spend(1);
        match subgoal {
            Subgoal::Enter(state) if machine.is_active(state) => {}
            Subgoal::Enter(state) => {
                let path = self.path_to(state, &attempt.simulation, budget)?;
                attempt.subgoals.extend(path.into_iter().rev().map(|id| Subgoal::Take(id, now)));
            }
            Subgoal::Leave(state) if !machine.is_active(state) => {}
            Subgoal::Leave(state) => {
                let leaves = |id| match analysis.transition(id).target {
                    Target::State(route, _) => !analysis.tables.holds(state, route.target),
                    Target::Exit | Target::Pop => true,
                    Target::None => false,
                };
                let mut candidates = analysis.transitions_for(state).inspect(|_| budget.spend(1));
                let transition = candidates.find(|&id| self.is_usable(id) && leaves(id))?;
                attempt.subgoals.push(Subgoal::Take(transition, now));
            }
            Subgoal::Take(transition, since)
                if attempt.taken_at.get(&transition) > Some(&since) =>
            {
                attempt.tries.remove(&transition);
            }
            Subgoal::Take(transition, _) => {
                let tries = attempt.tries.entry(transition).or_default();
                *tries += 1;
                if *tries > TRIES {
                    return None;
                }
                attempt.subgoals.push(subgoal);
                self.try_to_take(transition, attempt, budget)?;
            }
        }
        Some(())
    }

    fn try_to_take(
        &self,
        transition: TransitionIndex,
        attempt: &mut PlanAttempt<'_>,
        budget: &mut Budget<'_>,
    ) -> Option<()> {
        let (analysis, machine) = (self.space.analysis, attempt.simulation.machine());
        let (origin, event) = (analysis.origin(transition), analysis.transition(transition).event);
        let Some(source) = self.active_source(transition, &attempt.simulation) else {
            let needed = origin.state.or(analysis.tables.region(origin.region).owner)?;
            attempt.subgoals.push(Subgoal::Enter(needed));
            return Some(());
        };

        let mut solver = InputSolver::new(analysis, &attempt.simulation);
        solver.enable(transition, source)?;
        let states = solver.states_to_change();
        if !states.is_empty() {
            let subgoal = |(state, active)| {
                if active { Subgoal::Enter(state) } else { Subgoal::Leave(state) }
            };
            attempt.subgoals.extend(states.into_iter().rev().map(subgoal));
            return Some(());
        }
        if event == EventIndex::DONE {
            let mut regions = analysis.tables.state(source).regions.ids();
            let running = regions.find(|&region| machine.active(region).is_some())?;
            let all =
                analysis.members(running).iter().flat_map(|&state| analysis.transitions_for(state));
            let exit = all
                .inspect(|_| budget.spend(1))
                .find(|&id| self.is_usable(id) && analysis.transition(id).target == Target::Exit)?;
            attempt.subgoals.push(Subgoal::Take(exit, attempt.played.len()));
            return Some(());
        }

        // A transition on an event needs an update first if its time has not come.
        let round = if solver.needs_time() { EventIndex::UPDATE } else { event };
        if round != EventIndex::UPDATE {
            solver.freeze_time();
        }
        // Keep the other transitions shut: they could win the round, or undo an earlier subgoal.
        for state in machine.active_states() {
            budget.spend(1);
            if self.focus.has(analysis.tables.state(state).region) {
                let asked = analysis.transitions_for(state);
                for rival in asked.take_while(|&id| id != transition || round != event) {
                    budget.spend(1);
                    if analysis.transition(rival).event == round {
                        solver.try_to_disable(rival, state);
                    }
                }
            }
        }
        let call = if round == EventIndex::UPDATE {
            CallKind::Update(solver.delta())
        } else {
            CallKind::Send(round, solver.fields())
        };
        budget.spend(solver.steps());
        for stimulus in solver.stimuli() {
            attempt.play(stimulus, budget);
        }
        if analysis.transition(transition).has_chance {
            attempt.seed_for(transition, call, budget);
        }
        attempt.play(Stimulus::Call(call), budget);
        Some(())
    }

    /// The fewest transitions that lead from an active state to `goal`, ignoring their tests.
    fn path_to(
        &self,
        goal: StateIndex,
        simulation: &Simulation<'_>,
        budget: &mut Budget<'_>,
    ) -> Option<Vec<TransitionIndex>> {
        let analysis = self.space.analysis;
        // For each state found, the transition to take from it and the state that this enters.
        let mut next = HashMap::from([(goal, None)]);
        let mut queue = VecDeque::from([goal]);
        while !budget.is_spent()
            && let Some(state) = queue.pop_front()
        {
            for transition in
                self.entering(state).inspect(|_| budget.spend(1)).filter(|&id| self.is_usable(id))
            {
                if self.active_source(transition, simulation).is_some() {
                    let path =
                        std::iter::successors(Some((transition, state)), |(_, state)| next[state]);
                    return Some(path.map(|(transition, _)| transition).collect());
                }
                let origin = analysis.origin(transition);
                if let Some(source) = origin.state.or(analysis.tables.region(origin.region).owner) {
                    next.entry(source).or_insert_with(|| {
                        queue.push_back(source);
                        Some((transition, state))
                    });
                }
            }
        }
        None
    }

    /// The transitions that enter `state`: as their target, on the way to it, or as an initial state.
    fn entering(&self, state: StateIndex) -> impl Iterator<Item = TransitionIndex> {
        let tables = self.space.analysis.tables;
        let initial_states = std::iter::successors(Some(state), |&inner| tables.parent(inner))
            .take_while(|&inner| tables.region(tables.state(inner).region).initial == inner);
        let by_default = initial_states
            .filter_map(|inner| Some((tables.parent(inner)?, tables.state(inner).region)))
            .flat_map(move |(parent, region)| {
                self.incoming[parent.index()]
                    .iter()
                    .filter(move |&&(_, target)| tables.holder(region, target).is_none())
            });
        self.incoming[state.index()].iter().chain(by_default).map(|&(transition, _)| transition)
    }

    /// The active state for which the engine asks `transition` now.
    fn active_source(
        &self,
        transition: TransitionIndex,
        simulation: &Simulation<'_>,
    ) -> Option<StateIndex> {
        let origin = self.space.analysis.origin(transition);
        let active = simulation.machine().active(origin.region)?;
        origin.state.is_none_or(|source| source == active).then_some(active)
    }

    fn is_usable(&self, transition: TransitionIndex) -> bool {
        !self.avoided.contains(&transition) && self.space.analysis.dead(transition).is_none()
    }
}

impl PlanAttempt<'_> {
    /// Seeds the generator, if `transition` would lose the draw that `call` makes.
    fn seed_for(&mut self, transition: TransitionIndex, call: CallKind, budget: &mut Budget<'_>) {
        let mut trace = Vec::new();
        self.simulation.clone().play(Stimulus::Call(call), &mut trace);
        budget.spend(self.simulation.cost() + trace.len());
        if let Some(draw) = Draw::first_in(&trace, self.simulation.machine().tables())
            && draw.losers().any(|loser| loser == transition)
            && let Some(seed) = draw.seed_for(transition, budget)
        {
            self.play(Stimulus::Seed(seed), budget);
        }
    }

    fn play(&mut self, stimulus: Stimulus, budget: &mut Budget<'_>) {
        let mut trace = Vec::new();
        self.simulation.play(stimulus, &mut trace);
        self.played.push(stimulus);
        budget.spend(1 + trace.len());
        for event in trace {
            if let TraceEvent::Asked { transition, eligibility: Eligibility::Enabled, .. } = event {
                self.taken_at.insert(transition, self.played.len());
            }
        }
    }
}
