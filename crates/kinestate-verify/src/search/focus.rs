//! Which layers can affect a given layer. A search ignores the inputs and states of the others.

use std::collections::{BTreeSet, HashMap, HashSet};

use kinestate_compiler::Owned;
use kinestate_core::Machine;
use kinestate_core::tables::{
    Blend, Command, CommandId, History, Id, InputId, Operand, RegionId, RowId, Span, StateId,
    StepId, Tables, Target, Test,
};

use crate::analysis::Analysis;

/// What a layer reads and does, as far as that can involve other layers.
#[derive(Default)]
struct LayerEffects {
    regions: Vec<RegionId>,
    reads: HashSet<Operand>,
    /// True if it can queue an event or a request. Any layer may react to that, or overflow the queue.
    chains: bool,
}

pub(crate) struct LayerDependencies<'m> {
    analysis: &'m Analysis<'m>,
    effects: HashMap<RegionId, LayerEffects>,
    /// The layers that can change each input during a call.
    writers: HashMap<InputId, BTreeSet<RegionId>>,
    /// For each region, true if a transition with `history` can enter it.
    recalled: Vec<bool>,
}

/// A layer, and every layer that can affect it.
pub(crate) struct Focus {
    pub(crate) layers: BTreeSet<RegionId>,
    regions: BTreeSet<RegionId>,
    reads: HashSet<Operand>,
    recalled: Vec<RegionId>,
}

impl<'m> LayerDependencies<'m> {
    pub(crate) fn new(analysis: &'m Analysis<'m>) -> Self {
        let tables = analysis.tables;
        let mut this = Self {
            analysis,
            effects: HashMap::new(),
            writers: HashMap::new(),
            recalled: Vec::new(),
        };
        let routes = analysis.transitions().filter_map(|transition| analysis.route(transition));
        let history_targets: HashSet<_> = routes
            .filter(|route| route.history != History::None)
            .map(|route| route.target)
            .collect();
        for region in analysis.regions() {
            let around =
                tables.region(region).owner.map_or(&[][..], |owner| analysis.lineage(owner));
            this.recalled.push(around.iter().any(|state| history_targets.contains(state)));
            this.of(this.layer(region)).regions.push(region);
        }
        for id in analysis.states() {
            let (layer, state) = (analysis.layer(id), tables.state(id));
            this.add_commands(layer, state.on_enter);
            this.add_commands(layer, state.on_exit);
            match tables.animation.poses.get(id.index()).map(|pose| pose.blend) {
                // The input sets the speed of the blend's timelines, and so when `exitTime` opens.
                Some(Blend::Axis(input)) => _ = this.of(layer).reads.insert(Operand::Number(input)),
                Some(Blend::Standard | Blend::Direct) | None => {}
            }
        }
        for transition in analysis.transitions() {
            this.add_transition(transition);
        }
        // A trigger that a transition uses is gone for the later rounds of the chain.
        if this.any_chains() {
            for transition in analysis.transitions() {
                let layer = this.layer(analysis.origin(transition).region);
                for &trigger in analysis.transition(transition).triggers.of(&tables.trigger_lists) {
                    this.writers.entry(trigger).or_default().insert(layer);
                }
            }
        }
        this
    }

    /// Whether any call can be more than one round.
    pub(crate) fn any_chains(&self) -> bool {
        self.effects.values().any(|effects| effects.chains)
    }

    /// The root's region that is `region` or lies around it.
    pub(crate) fn layer(&self, region: RegionId) -> RegionId {
        self.analysis.layer(self.analysis.tables.region(region).initial)
    }

    pub(crate) fn focus_on(&self, layer: RegionId) -> Focus {
        let mut focus = Focus {
            layers: BTreeSet::new(),
            regions: BTreeSet::new(),
            reads: HashSet::new(),
            recalled: Vec::new(),
        };
        let chaining =
            self.effects.iter().filter(|(_, effects)| effects.chains).map(|(&layer, _)| layer);
        let mut waiting: Vec<_> = chaining.chain([layer]).collect();
        while let Some(layer) = waiting.pop() {
            if !focus.layers.insert(layer) {
                continue;
            }
            let effects = &self.effects[&layer];
            focus.regions.extend(&effects.regions);
            focus
                .recalled
                .extend(effects.regions.iter().filter(|region| self.recalled[region.index()]));
            for &operand in effects.reads.iter().filter(|&&operand| focus.reads.insert(operand)) {
                match operand {
                    Operand::Flag(input) | Operand::Number(input) => {
                        waiting.extend(self.writers.get(&input).into_iter().flatten())
                    }
                    Operand::In(state) => waiting.push(self.analysis.layer(state)),
                    Operand::Constant(_) | Operand::Guard(_) | Operand::Group(_) => {}
                }
            }
        }
        focus
    }

    fn add_transition(&mut self, id: RowId) {
        let (analysis, transition, region) =
            (self.analysis, self.analysis.transition(id), self.analysis.origin(id).region);
        let layer = self.layer(region);
        self.of(layer).chains |= transition.target == Target::Exit && region != layer;
        self.add_commands(layer, transition.actions);
        let triggers = transition.triggers.of(&analysis.tables.trigger_lists);
        self.of(layer).reads.extend(triggers.iter().map(|&trigger| Operand::Flag(trigger)));
        for test in transition.tests.of(&analysis.tables.tests) {
            match *test {
                Test::Holds(steps) => self.add_steps(layer, steps),
                Test::After(_) | Test::Reaches(_) | Test::Before(_) | Test::ExitTime(_) => {}
            }
        }
    }

    fn add_commands(&mut self, layer: RegionId, commands: Span<CommandId>) {
        for &command in self.analysis.commands(commands) {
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
        for step in steps.of(&self.analysis.tables.steps) {
            match step.operand {
                Operand::Group(inner) => self.add_steps(layer, inner),
                Operand::Constant(_) => {}
                operand @ (Operand::Flag(_)
                | Operand::Number(_)
                | Operand::In(_)
                | Operand::Guard(_)) => _ = self.of(layer).reads.insert(operand),
            }
        }
    }

    fn of(&mut self, layer: RegionId) -> &mut LayerEffects {
        self.effects.entry(layer).or_default()
    }
}

impl Focus {
    pub(crate) fn has(&self, region: RegionId) -> bool {
        self.regions.contains(&region)
    }

    pub(crate) fn regions(&self) -> impl Iterator<Item = RegionId> {
        self.regions.iter().copied()
    }

    pub(super) fn reads(&self, operand: Operand) -> bool {
        self.reads.contains(&operand)
    }

    /// The remembered state of each region in focus that `history` can enter.
    pub(crate) fn history(&self, machine: &Machine<&Tables<Owned>, &[u8]>) -> Vec<Option<StateId>> {
        self.recalled.iter().map(|&region| machine.history(region)).collect()
    }
}
