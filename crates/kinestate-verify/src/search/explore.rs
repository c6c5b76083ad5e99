//! A breadth-first search over everything that a game can do.
//!
//! A game can set any input between two calls, so two instances that differ only in their inputs
//! count as one node. Each call is made once for every way that its inputs and guards can decide it.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::ControlFlow;

use kinestate_core::tables::{StateIndex, TableIndex};
use kinestate_core::{EventFields, TraceEvent};
use kinestate_scenario::CallKind;

use super::budget::Budget;
use super::focus::Focus;
use super::simulation::{Simulation, Stimulus};
use super::space::SearchSpace;
use super::trail::Trail;
use super::values::{self, TriedCall};

/// The most input combinations tried for one call. Those that change the fewest inputs come first.
const COMBINATIONS: usize = 4096;
/// The most bytes that the queued nodes may take.
const MEMORY: usize = 256 << 20;

/// How much of a node has not been seen before. The most novel nodes are expanded first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Novelty {
    /// A state is active, or past one of its deadlines, for the first time.
    State,
    /// Each state has been seen, but not this combination of them.
    Combination,
    /// Only the exact times are new.
    Times,
}

/// How the search got to a node. A node has the index of this edge.
struct SearchEdge {
    parent: Option<usize>,
    stimuli: Vec<Stimulus>,
}

/// A call that the search has just made.
pub(crate) struct SearchedCall<'a> {
    pub(crate) call: CallKind,
    /// The instance after the call.
    pub(crate) simulation: &'a Simulation<'a>,
    pub(crate) trace: &'a [TraceEvent],
    last: &'a SearchEdge,
    edges: &'a [SearchEdge],
}

impl SearchedCall<'_> {
    /// Everything that led up to the call, and the call itself.
    pub(crate) fn trail(&self) -> Trail {
        let edges: Vec<_> =
            std::iter::successors(Some(self.last), |edge| Some(&self.edges[edge.parent?]))
                .collect();
        Trail::from_new_instance(
            edges.into_iter().rev().flat_map(|edge| edge.stimuli.iter().copied()),
            self.simulation,
        )
    }
}

/// A node whose calls are being tried.
struct OpenNode<'a, 's> {
    simulation: &'a Simulation<'s>,
    /// Its active states that are in focus.
    active: &'a [StateIndex],
    /// The steps to charge for a call, besides those for the transitions that it asks.
    call_cost: usize,
    index: Option<usize>,
    depth: usize,
}

pub(crate) struct Search<'s> {
    space: &'s SearchSpace<'s>,
    focus: &'s Focus,
    edges: Vec<SearchEdge>,
    /// The instance of each node, until that has been expanded.
    simulations: Vec<Option<Simulation<'s>>>,
    /// Novelty, depth and index of each node to expand. The instance before its start has no index.
    queue: BinaryHeap<Reverse<(Novelty, usize, Option<usize>)>>,
    seen: HashSet<u64>,
}

impl<'s> Search<'s> {
    pub(crate) fn new(space: &'s SearchSpace<'s>, focus: &'s Focus) -> Self {
        let queue = BinaryHeap::from([Reverse((Novelty::State, 0, None))]);
        Self {
            space,
            focus,
            edges: Vec::new(),
            simulations: Vec::new(),
            queue,
            seen: HashSet::new(),
        }
    }

    /// Passes each call to `visit`, until that breaks, the budget is spent, or every node left is
    /// less novel than `least`. Running it again continues the search.
    pub(crate) fn run<T>(
        &mut self,
        least: Novelty,
        budget: &mut Budget<'_>,
        mut visit: impl FnMut(&SearchedCall<'_>, &mut Budget<'_>) -> ControlFlow<T>,
    ) -> Option<T> {
        let (space, analysis) = (self.space, self.space.analysis);
        while !budget.is_spent() && self.queue.peek().is_some_and(|next| next.0.0 <= least) {
            let entry @ Reverse((_, depth, index)) = self.queue.pop()?;
            let stored = index.and_then(|index| self.simulations[index].take());
            let simulation = stored.unwrap_or_else(|| Simulation::new(&space.logic));
            let mut active: Vec<_> = simulation.machine().active_states().collect();
            // The engine scans the transitions on other events too, but does not report them.
            let scanned = active.iter().flat_map(|&state| analysis.transitions_for(state)).count();
            active.retain(|&state| self.focus.has(space.logic.state(state).region));
            let call_cost = simulation.cost() + scanned / 8;
            let node =
                OpenNode { simulation: &simulation, active: &active, call_cost, index, depth };
            for call in self.calls(&node) {
                if let ControlFlow::Break(answer) = self.try_inputs(&node, call, budget, &mut visit)
                {
                    return Some(answer);
                }
            }
            // The node may have been cut short, so the next run starts with it.
            if budget.is_spent() {
                self.queue.push(entry);
                if let Some(index) = index {
                    self.simulations[index] = Some(simulation);
                }
            }
        }
        None
    }

    fn calls(&self, node: &OpenNode<'_, 's>) -> Vec<CallKind> {
        if node.index.is_none() {
            return vec![CallKind::Start];
        }
        let sends = self
            .space
            .analysis
            .events_heard(node.active)
            .map(|event| CallKind::Send(event, EventFields::NONE));
        let deltas = self.space.deadlines.deltas(node.simulation, node.active);
        sends.chain(deltas.map(CallKind::Update)).collect()
    }

    /// Makes `call` with the inputs as they are, and again with other values for each that it read.
    fn try_inputs<T>(
        &mut self,
        node: &OpenNode<'_, 's>,
        call: CallKind,
        budget: &mut Budget<'_>,
        visit: &mut impl FnMut(&SearchedCall<'_>, &mut Budget<'_>) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        let space = self.space;
        // Each combination has the inputs to set, the call, and how many of its reads are varied already.
        let mut combinations = VecDeque::from([(Vec::new(), call, 0)]);
        let (mut trace, mut queued) = (Vec::new(), 1);
        while !budget.is_spent()
            && let Some((mut stimuli, call, varied)) = combinations.pop_front()
        {
            let mut before = node.simulation.clone();
            for &stimulus in &stimuli {
                before.play(stimulus, &mut trace);
            }
            let mut after = before.clone();
            after.play(Stimulus::Call(call), &mut trace);
            budget.spend(node.call_cost + trace.len());

            let has_drawn = before.machine().generator() != after.machine().generator();
            let tried = TriedCall { call, before: &before, active: node.active, trace: &trace };
            let reads = values::reads(space.analysis, self.focus, &tried, has_drawn);
            for (index, &read) in reads.iter().enumerate().skip(varied) {
                if queued >= COMBINATIONS || budget.is_spent() {
                    break;
                }
                for other in space.values.others(read, &tried, budget) {
                    queued += 1;
                    combinations.push_back(match other {
                        Stimulus::Call(with_other_fields) => {
                            (stimuli.clone(), with_other_fields, index + 1)
                        }
                        _ => ([&stimuli[..], &[other]].concat(), call, index + 1),
                    });
                }
            }

            stimuli.push(Stimulus::Call(call));
            let last = SearchEdge { parent: node.index, stimuli };
            let searched = SearchedCall {
                call,
                simulation: &after,
                trace: &trace,
                last: &last,
                edges: &self.edges,
            };
            visit(&searched, budget)?;
            self.enqueue(after, last, node.depth + 1);
        }
        ControlFlow::Continue(())
    }

    fn enqueue(&mut self, simulation: Simulation<'s>, edge: SearchEdge, depth: usize) {
        let Some(novelty) = self.novelty(&simulation) else { return };
        let room = if novelty == Novelty::Times { MEMORY / 2 } else { MEMORY };
        if self.edges.len() * (simulation.size() + 4 * size_of::<SearchEdge>()) < room {
            self.queue.push(Reverse((novelty, depth, Some(self.edges.len()))));
            self.edges.push(edge);
            self.simulations.push(Some(simulation));
        }
    }

    /// `None` if the node has been seen. Nodes are compared by hash: a collision only hides a node.
    fn novelty(&mut self, simulation: &Simulation<'_>) -> Option<Novelty> {
        let (machine, hasher) = (simulation.machine(), BuildHasherDefault::<DefaultHasher>::new());
        let stack_entries = self.focus.regions().flat_map(|region| machine.stack_entries(region));
        let (stages, times): (Vec<_>, Vec<_>) = stack_entries
            .map(|occupant| {
                let (stage, time) = self.space.deadlines.stage(simulation, occupant);
                ((occupant.state, machine.is_active(occupant.state), stage), time)
            })
            .unzip();
        let (cooling, left): (Vec<_>, Vec<_>) = (machine.cooldowns())
            .map(|id| (self.space.logic.cooldowns[id.index()].state, machine.cooldown_left(id)))
            .filter(|&(state, left)| {
                left > 0 && self.focus.has(self.space.logic.state(state).region)
            })
            .unzip();
        let combination = hasher.hash_one((&stages, cooling, self.focus.history(&machine)));
        if !self.seen.insert(hasher.hash_one((combination, times, left))) {
            return None;
        }
        if !self.seen.insert(combination) {
            return Some(Novelty::Times);
        }
        let new = stages.iter().filter(|stage| self.seen.insert(hasher.hash_one(stage))).count();
        Some(if new > 0 { Novelty::State } else { Novelty::Combination })
    }
}
