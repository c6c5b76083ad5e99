//! Which layers can affect a given layer. A search ignores the inputs and states of the others.

use std::collections::{BTreeSet, HashMap, HashSet};

use kinestate_compiler::Owned;
use kinestate_core::RawMachine;
use kinestate_core::tables::{
    Command, CommandIndex, History, InputIndex, Operand, RegionIndex, Span, StateIndex, TableIndex,
    Tables, Target, TransitionIndex,
};

use crate::analysis::Analysis;

/// What a layer reads and does, as far as that can involve other layers.
#[derive(Default)]
struct LayerEffects {
    regions: Vec<RegionIndex>,
    reads: HashSet<Operand>,
    /// True if it can queue an event or a request. Any layer may react to that, or overflow the queue.
    chains: bool,
}

pub(crate) struct LayerDependencies<'m> {
    analysis: &'m Analysis<'m>,
    effects: HashMap<RegionIndex, LayerEffects>,
    /// The layers that can change each input during a call.
    writers: HashMap<InputIndex, BTreeSet<RegionIndex>>,
    /// For each region, true if a transition with `history` can enter it.
    recalled: Vec<bool>,
}

/// A layer, and every layer that can affect it.
pub(crate) struct Focus {
    pub(crate) layers: BTreeSet<RegionIndex>,
    regions: BTreeSet<RegionIndex>,
    reads: HashSet<Operand>,
    recalled: Vec<RegionIndex>,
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
            // These decide when `exitTime` opens.
            let reads = &mut this.of(layer).reads;
            tables.playback_reads(tables.animation.pose(id), &mut |it| reads.extend(it.operand()));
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
    pub(crate) fn layer(&self, region: RegionIndex) -> RegionIndex {
        self.analysis.layer(self.analysis.tables.region(region).initial)
    }

    pub(crate) fn focus_on(&self, layer: RegionIndex) -> Focus {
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
                    Operand::In(state) | Operand::Time(state) | Operand::Progress(state) => {
                        waiting.push(self.analysis.layer(state))
                    }
                    Operand::Constant(_)
                    | Operand::Guard(_)
                    | Operand::Group(_)
                    | Operand::Field(_)
                    | Operand::Dt => {}
                }
            }
        }
        focus
    }

    fn add_transition(&mut self, id: TransitionIndex) {
        let (analysis, transition, region) =
            (self.analysis, self.analysis.transition(id), self.analysis.origin(id).region);
        let layer = self.layer(region);
        self.of(layer).chains |= transition.target == Target::Exit && region != layer;
        self.add_commands(layer, transition.actions);
        let reads = &mut self.of(layer).reads;
        analysis.tables.transition_reads(transition, &mut |it| reads.extend(it.operand()));
    }

    fn add_commands(&mut self, layer: RegionIndex, commands: Span<CommandIndex>) {
        let analysis = self.analysis;
        for &command in analysis.commands(commands) {
            let reads = &mut self.of(layer).reads;
            analysis.tables.command_reads(command, &mut |it| reads.extend(it.operand()));
            match command {
                Command::SetFlag(input, _) | Command::SetNumber(input, _) => {
                    self.writers.entry(input).or_default().insert(layer);
                }
                Command::Send(..) | Command::Request(_) => self.of(layer).chains = true,
                Command::Do(_) => {}
            }
        }
    }

    fn of(&mut self, layer: RegionIndex) -> &mut LayerEffects {
        self.effects.entry(layer).or_default()
    }
}

impl Focus {
    pub(crate) fn has(&self, region: RegionIndex) -> bool {
        self.regions.contains(&region)
    }

    pub(crate) fn regions(&self) -> impl Iterator<Item = RegionIndex> {
        self.regions.iter().copied()
    }

    pub(super) fn reads(&self, operand: Operand) -> bool {
        self.reads.contains(&operand)
    }

    /// The remembered state of each region in focus that `history` can enter.
    pub(crate) fn history(
        &self,
        machine: &RawMachine<&Tables<Owned>, &[u8]>,
    ) -> Vec<Option<StateIndex>> {
        self.recalled.iter().map(|&region| machine.history(region)).collect()
    }
}
