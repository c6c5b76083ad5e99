//! What can be known of a chart without running it.
//!
//! Every answer errs on the side of "it can happen", so a "never" from here is true.

mod amount;
mod choices;
mod dead;
mod entered;
mod formula;
mod situation;

use std::cell::Cell;

pub(crate) use amount::{Amount, number_at, rank};
pub(crate) use choices::{Choices, Ranges};
pub(crate) use dead::Dead;
pub(crate) use formula::{Atom, Formula, Formulas, Variable};
use kinestate_compiler::{Compiled, Owned, RowOrigin};
use kinestate_core::tables::{
    Command, CommandId, Id, RegionId, Row, RowId, Span, StateId, Tables, Target,
};

/// A chart with its tests as formulas, and the rows that are known never to be taken.
pub(crate) struct Model<'c> {
    pub(crate) compiled: &'c Compiled,
    pub(crate) tables: &'c Tables<Owned>,
    pub(crate) formulas: Formulas,
    /// By region.
    members: Vec<Vec<StateId>>,
    /// By region: whether a row can `__exit__` it, and whether one pushes onto it.
    finishes: Vec<bool>,
    stacks: Vec<bool>,
    /// By row.
    dead: Vec<Option<Dead>>,
    /// How much more the solver may do for this chart.
    effort_left: Cell<usize>,
}

impl<'c> Model<'c> {
    pub(crate) fn new(compiled: &'c Compiled) -> Self {
        let tables = &compiled.tables;
        let mut model = Self {
            compiled,
            tables,
            formulas: Formulas::new(tables),
            members: vec![Vec::new(); tables.regions.len()],
            finishes: vec![false; tables.regions.len()],
            stacks: vec![false; tables.regions.len()],
            dead: Vec::new(),
            effort_left: Cell::new(situation::EFFORT_PER_CHART),
        };
        for state in model.states() {
            model.members[tables.state(state).region.index()].push(state);
        }
        for (row, origin) in tables.rows.iter().zip(&compiled.origins.rows) {
            match row.target {
                Target::Exit => model.finishes[origin.region.index()] = true,
                Target::State(route, _) if route.push => {
                    model.stacks[tables.state(route.top).region.index()] = true;
                }
                _ => {}
            }
        }
        model.dead = model.find_dead_rows();
        model
    }

    pub(crate) fn states(&self) -> impl Iterator<Item = StateId> + use<> {
        (0..self.tables.states.len()).map(StateId::new)
    }

    pub(crate) fn regions(&self) -> impl Iterator<Item = RegionId> + use<> {
        (0..self.tables.regions.len()).map(RegionId::new)
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = RowId> + use<> {
        (0..self.tables.rows.len()).map(RowId::new)
    }

    pub(crate) fn row(&self, row: RowId) -> &'c Row {
        &self.tables.rows[row.index()]
    }

    pub(crate) fn origin(&self, row: RowId) -> RowOrigin {
        self.compiled.origins.rows[row.index()]
    }

    /// The states of `region` itself, in file order.
    pub(crate) fn members(&self, region: RegionId) -> &[StateId] {
        &self.members[region.index()]
    }

    /// The states for which `row` is asked: its source, or for an `__any__` its region's.
    pub(crate) fn sources(&self, row: RowId) -> &[StateId] {
        let origin = &self.compiled.origins.rows[row.index()];
        origin.state.as_ref().map_or(self.members(origin.region), std::slice::from_ref)
    }

    /// The states from the outermost one around `state` down to itself.
    pub(crate) fn lineage(&self, state: StateId) -> &'c [StateId] {
        self.tables.state(state).lineage.of(&self.tables.lineages)
    }

    /// The root's region in which `state` lies.
    pub(crate) fn layer(&self, state: StateId) -> RegionId {
        self.tables.state(self.lineage(state)[0]).region
    }

    /// The rows that are asked while `state` is active: its own, and its region's `__any__`'s.
    pub(crate) fn rows_for(&self, state: StateId) -> impl Iterator<Item = RowId> + use<> {
        let state = self.tables.state(state);
        state.rows.ids().chain(self.tables.region(state.region).wildcards.ids())
    }

    pub(crate) fn commands(&self, commands: Span<CommandId>) -> &'c [Command] {
        commands.of(&self.tables.commands)
    }

    /// Why `row` can never be taken, if that is known.
    pub(crate) fn dead(&self, row: RowId) -> Option<&Dead> {
        self.dead[row.index()].as_ref()
    }
}
