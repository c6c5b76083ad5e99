//! Which layers can have an effect on a given one. A search need not vary or remember the others.

use std::collections::{BTreeSet, HashMap, HashSet};

use kinestate_compiler::Owned;
use kinestate_core::Machine;
use kinestate_core::tables::{
    Blend, Command, CommandId, History, Id, InputId, Operand, RegionId, RowId, Span, StateId,
    StepId, Tables, Target, Test,
};

use crate::analysis::Model;

/// How one of the root's regions is tied to the others.
#[derive(Default)]
struct Ties {
    regions: Vec<RegionId>,
    reads: HashSet<Operand>,
    /// Whether it can make something wait in a chain, which any layer may hear or be crowded out by.
    chains: bool,
}

pub(crate) struct Layers<'m> {
    model: &'m Model<'m>,
    ties: HashMap<RegionId, Ties>,
    /// The layers that can change each input during a call.
    writers: HashMap<InputId, BTreeSet<RegionId>>,
    /// By region: whether `history` can enter it.
    recalled: Vec<bool>,
}

/// Some layers, with all that can have an effect on them.
pub(crate) struct Focus {
    pub(crate) layers: BTreeSet<RegionId>,
    regions: HashSet<RegionId>,
    reads: HashSet<Operand>,
    recalled: Vec<RegionId>,
}

impl<'m> Layers<'m> {
    pub(crate) fn new(model: &'m Model<'m>) -> Self {
        let tables = model.tables;
        let mut this =
            Self { model, ties: HashMap::new(), writers: HashMap::new(), recalled: Vec::new() };
        let aimed_at: HashSet<_> = tables
            .rows
            .iter()
            .filter_map(|row| match row.target {
                Target::State(route, _) if route.history != History::None => Some(route.target),
                _ => None,
            })
            .collect();
        for region in model.regions() {
            let around = tables.region(region).owner.map_or(&[][..], |owner| model.lineage(owner));
            this.recalled.push(around.iter().any(|state| aimed_at.contains(state)));
            this.of(this.layer(region)).regions.push(region);
        }
        for id in model.states() {
            let (layer, state) = (model.layer(id), tables.state(id));
            [state.on_enter, state.on_exit]
                .into_iter()
                .for_each(|commands| this.add_commands(layer, commands));
            if let Some(Blend::Axis(input)) =
                tables.animation.poses.get(id.index()).map(|pose| pose.blend)
            {
                this.of(layer).reads.insert(Operand::Number(input));
            }
        }
        model.rows().for_each(|row| this.add_row(row));
        // A trigger that a row uses is gone for the later rounds of the chain.
        if this.any_chains() {
            for row in model.rows() {
                let layer = this.layer(model.origin(row).region);
                for &trigger in model.row(row).triggers.of(&tables.trigger_lists) {
                    this.writers.entry(trigger).or_default().insert(layer);
                }
            }
        }
        this
    }

    /// Whether any call can be more than one round.
    pub(crate) fn any_chains(&self) -> bool {
        self.ties.values().any(|ties| ties.chains)
    }

    /// The root's region that is `region` or lies around it.
    pub(crate) fn layer(&self, region: RegionId) -> RegionId {
        self.model.layer(self.model.tables.region(region).initial)
    }

    pub(crate) fn focus_on(&self, layer: RegionId) -> Focus {
        let mut focus = Focus {
            layers: BTreeSet::new(),
            regions: HashSet::new(),
            reads: HashSet::new(),
            recalled: Vec::new(),
        };
        let chaining = self.ties.iter().filter(|(_, ties)| ties.chains).map(|(&layer, _)| layer);
        let mut waiting: Vec<_> = chaining.chain([layer]).collect();
        while let Some(layer) = waiting.pop() {
            if !focus.layers.insert(layer) {
                continue;
            }
            let ties = &self.ties[&layer];
            focus.regions.extend(&ties.regions);
            focus
                .recalled
                .extend(ties.regions.iter().filter(|region| self.recalled[region.index()]));
            for &operand in ties.reads.iter().filter(|&&operand| focus.reads.insert(operand)) {
                match operand {
                    Operand::Flag(input) | Operand::Number(input) => {
                        waiting.extend(self.writers.get(&input).into_iter().flatten())
                    }
                    Operand::In(state) => waiting.push(self.model.layer(state)),
                    _ => {}
                }
            }
        }
        focus
    }

    fn add_row(&mut self, id: RowId) {
        let (model, row, region) = (self.model, self.model.row(id), self.model.origin(id).region);
        let layer = self.layer(region);
        self.of(layer).chains |= row.target == Target::Exit && region != layer;
        self.add_commands(layer, row.actions);
        let triggers = row.triggers.of(&model.tables.trigger_lists);
        self.of(layer).reads.extend(triggers.iter().map(|&trigger| Operand::Flag(trigger)));
        for test in row.tests.of(&model.tables.tests) {
            if let Test::Holds(steps) = *test {
                self.add_steps(layer, steps);
            }
        }
    }

    fn add_commands(&mut self, layer: RegionId, commands: Span<CommandId>) {
        for &command in self.model.commands(commands) {
            match command {
                Command::SetFlag(input, steps) | Command::SetNumber(input, steps) => {
                    self.writers.entry(input).or_default().insert(layer);
                    self.add_steps(layer, steps);
                }
                Command::Send(_) | Command::Request(_) => self.of(layer).chains = true,
                Command::Do(_) => {}
            }
        }
    }

    fn add_steps(&mut self, layer: RegionId, steps: Span<StepId>) {
        for step in steps.of(&self.model.tables.steps) {
            match step.operand {
                Operand::Group(inner) => self.add_steps(layer, inner),
                Operand::Constant(_) => {}
                operand => _ = self.of(layer).reads.insert(operand),
            }
        }
    }

    fn of(&mut self, layer: RegionId) -> &mut Ties {
        self.ties.entry(layer).or_default()
    }
}

impl Focus {
    pub(crate) fn has(&self, region: RegionId) -> bool {
        self.regions.contains(&region)
    }

    pub(super) fn reads(&self, operand: Operand) -> bool {
        self.reads.contains(&operand)
    }

    /// What `history` would enter, wherever that can matter.
    pub(crate) fn history(&self, machine: &Machine<&Tables<Owned>, &[u8]>) -> Vec<Option<StateId>> {
        self.recalled.iter().map(|&region| machine.history(region)).collect()
    }
}
