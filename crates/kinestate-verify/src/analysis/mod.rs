//! Static analysis: what is known about a chart without running it.
//!
//! When in doubt the answer is "it can happen", so every "never" from here is true.

mod assumptions;
mod choices;
mod dead;
mod entered;
mod formula;
mod number;

use std::cell::Cell;

pub(crate) use choices::{Choices, VariableRanges};
pub(crate) use dead::DeadReason;
pub(crate) use formula::{Atom, Formula, Formulas, Variable};
use kinestate::Chart;
use kinestate::why::Describer;
use kinestate_compiler::{Compiled, Owned};
use kinestate_core::tables::{
    Command, CommandIndex, EventIndex, RegionIndex, Route, Span, StateIndex, TableIndex, Tables,
    Target, TestIndex, TestSubject, TransitionDef, TransitionIndex, TransitionSource,
};
pub(crate) use number::{NumberExpression, Readings, number_at, rank};

/// A chart with its tests as formulas, and the transitions that are known never to be taken.
pub(crate) struct Analysis<'c> {
    pub(crate) compiled: &'c Compiled,
    pub(crate) tables: &'c Tables<Owned>,
    pub(crate) describe: Describer<'c>,
    pub(crate) formulas: Formulas,
    /// The states of each region.
    members: Vec<Vec<StateIndex>>,
    /// For each region, true if it has a transition to `__exit__`.
    can_finish: Vec<bool>,
    /// For each region, true if a transition pushes a state onto it.
    has_pushes: Vec<bool>,
    /// For each transition, why it is never taken.
    dead: Vec<Option<DeadReason>>,
    /// The work that [`Self::may_hold`] may still do, over all questions about this chart.
    effort_left: Cell<usize>,
}

impl<'c> Analysis<'c> {
    pub(crate) fn new(chart: &'c Chart) -> Self {
        let compiled = chart.compiled();
        let tables = &compiled.tables;
        let mut analysis = Self {
            compiled,
            tables,
            describe: Describer::of(chart),
            formulas: Formulas::new(tables),
            members: vec![Vec::new(); tables.regions.len()],
            can_finish: vec![false; tables.regions.len()],
            has_pushes: vec![false; tables.regions.len()],
            dead: Vec::new(),
            effort_left: Cell::new(assumptions::EFFORT_PER_CHART),
        };
        for state in analysis.states() {
            analysis.members[tables.state(state).region.index()].push(state);
        }
        for (transition, origin) in tables.transitions.iter().zip(&compiled.origins.transitions) {
            match transition.target {
                Target::Exit => analysis.can_finish[origin.source.region.index()] = true,
                Target::State(route, _) if route.push => {
                    analysis.has_pushes[tables.state(route.top).region.index()] = true;
                }
                Target::State(..) | Target::Pop | Target::None => {}
            }
        }
        analysis.dead = analysis.find_dead_transitions();
        analysis
    }

    pub(crate) fn states(&self) -> impl Iterator<Item = StateIndex> + use<> {
        (0..self.tables.states.len()).map(StateIndex::new)
    }

    pub(crate) fn regions(&self) -> impl Iterator<Item = RegionIndex> + use<> {
        (0..self.tables.regions.len()).map(RegionIndex::new)
    }

    pub(crate) fn transitions(&self) -> impl Iterator<Item = TransitionIndex> + use<> {
        (0..self.tables.transitions.len()).map(TransitionIndex::new)
    }

    pub(crate) fn transition(&self, transition: TransitionIndex) -> &'c TransitionDef {
        &self.tables.transitions[transition.index()]
    }

    pub(crate) fn origin(&self, transition: TransitionIndex) -> TransitionSource {
        self.compiled.origins.transitions[transition.index()].source
    }

    /// True if the answer to `test` depends on the time in its source state.
    pub(crate) fn reads_time(&self, test: TestIndex) -> bool {
        self.tables.tests[test.index()].subject() == TestSubject::Time
    }

    /// The transitions with a `chance` that can be in one draw with `id`, and `id` itself if it has one.
    pub(crate) fn draw_of(&self, id: TransitionIndex) -> impl Iterator<Item = TransitionIndex> {
        let origin = self.origin(id);
        let own = origin.state.map_or(self.tables.region(origin.region).wildcards, |it| {
            self.tables.state(it).transitions
        });
        let list = if own.plain.contains(id) { own.plain } else { own.interrupts };
        let entrants = self.tables.chances_of(list).iter().map(|chance| chance.transition);
        entrants.filter(move |&other| self.transition(other).event == self.transition(id).event)
    }

    /// The way to the target of `transition`, if that is a state.
    pub(crate) fn route(&self, transition: TransitionIndex) -> Option<Route> {
        match self.transition(transition).target {
            Target::State(route, _) => Some(route),
            Target::None | Target::Exit | Target::Pop => None,
        }
    }

    /// The direct states of `region`, in file order.
    pub(crate) fn members(&self, region: RegionIndex) -> &[StateIndex] {
        &self.members[region.index()]
    }

    /// The source of `transition`, or every state of its region if it belongs to `__any__`.
    pub(crate) fn sources(&self, transition: TransitionIndex) -> &[StateIndex] {
        let origin = &self.compiled.origins.transitions[transition.index()].source;
        origin.state.as_ref().map_or(self.members(origin.region), std::slice::from_ref)
    }

    /// The states from the outermost one around `state` down to itself.
    pub(crate) fn lineage(&self, state: StateIndex) -> &'c [StateIndex] {
        self.tables.state(state).lineage.of(&self.tables.lineages)
    }

    /// The root's region in which `state` lies.
    pub(crate) fn layer(&self, state: StateIndex) -> RegionIndex {
        self.tables.state(self.lineage(state)[0]).region
    }

    /// The transitions of `state` and of its region's `__any__`, in the order that they are asked.
    pub(crate) fn transitions_for(
        &self,
        state: StateIndex,
    ) -> impl Iterator<Item = TransitionIndex> + use<> {
        let state = self.tables.state(state);
        let (own, any) = (state.transitions, self.tables.region(state.region).wildcards);
        [any.interrupts, own.interrupts, own.plain, any.plain].into_iter().flat_map(Span::ids)
    }

    /// The events that a game can send and that a transition of these states is on.
    pub(crate) fn events_heard(
        &self,
        active: &[StateIndex],
    ) -> impl Iterator<Item = EventIndex> + use<> {
        let transitions = active.iter().flat_map(|&state| self.transitions_for(state));
        let mut events: Vec<_> = transitions
            .map(|id| self.transition(id).event)
            .filter(|&event| event < EventIndex::DONE)
            .collect();
        events.sort_unstable();
        events.dedup();
        events.into_iter()
    }

    pub(crate) fn commands(&self, commands: Span<CommandIndex>) -> &'c [Command] {
        commands.of(&self.tables.commands)
    }

    /// The states that `commands` request.
    pub(crate) fn requests(
        &self,
        commands: Span<CommandIndex>,
    ) -> impl Iterator<Item = StateIndex> + use<'c> {
        self.commands(commands).iter().filter_map(|command| match *command {
            Command::Request(state) => Some(state),
            Command::SetFlag(..) | Command::SetNumber(..) | Command::Send(..) | Command::Do(_) => {
                None
            }
        })
    }

    /// Why `transition` can never be taken, if that is known.
    pub(crate) fn dead(&self, transition: TransitionIndex) -> Option<&DeadReason> {
        self.dead[transition.index()].as_ref()
    }
}
