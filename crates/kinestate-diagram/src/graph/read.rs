//! Making a diagram from a chart's tables.

use kinestate::Chart;
use kinestate::why::Describer;
use kinestate_compiler::Compiled;
use kinestate_compiler::text::{self, printable};
use kinestate_core::tables::{
    CommandIndex, History, Span, StateIndex, TableIndex, Target, TransitionIndex, TransitionList,
};

use super::model::{Diagram, DiagramArea, DiagramNode, Edge, NodeKind, TransitionLabel};

impl Diagram {
    /// The diagram of `chart`.
    pub fn of(chart: &Chart) -> Self {
        let compiled = chart.compiled();
        let diagram = Self {
            title: chart.name().map(|name| printable(name).into_owned()),
            roots: compiled.tables.roots.ids().map(TableIndex::index).collect(),
            ..Self::default()
        };
        let exits = vec![None; compiled.tables.regions.len()];
        let mut reader =
            DiagramBuilder { compiled, describe: Describer::of(chart), diagram, exits };
        reader.add_regions();
        reader.add_states();
        reader.add_arrows();
        reader.diagram
    }
}

struct DiagramBuilder<'c> {
    compiled: &'c Compiled,
    describe: Describer<'c>,
    diagram: Diagram,
    /// The exit node of each region, created when a transition needs it.
    exits: Vec<Option<usize>>,
}

impl DiagramBuilder<'_> {
    fn add_regions(&mut self) {
        let Compiled { tables, names, .. } = self.compiled;
        for (region, path) in tables.regions.iter().zip(names.regions.iter()) {
            let owner = region.owner.map(TableIndex::index);
            let is_layer = path != owner.map_or("", |owner| names.states.name(owner));
            let name = is_layer.then(|| last_name(path));
            self.diagram.regions.push(DiagramArea { name, owner, nodes: Vec::new() });
        }
    }

    fn add_states(&mut self) {
        let Compiled { tables, names, .. } = self.compiled;
        for (state, path) in tables.states.iter().zip(names.states.iter()) {
            let node = self.add_node(NodeKind::State, &last_name(path), state.region.index());
            let notes =
                [("enter", state.on_enter), ("exit", state.on_exit)].into_iter().filter_map(
                    |(when, commands)| Some(format!("{when} / {}", self.commands(commands)?)),
                );
            let cooldown = tables
                .cooldown_of(StateIndex::new(node))
                .map(|it| tables.cooldowns[it.index()].time);
            let cooldown = cooldown.map(|time| format!("cooldown {}", text::time(time)));
            self.diagram.nodes[node].notes = cooldown.into_iter().chain(notes).collect();
            self.diagram.nodes[node].regions = state.regions.ids().map(TableIndex::index).collect();
        }
    }

    fn add_arrows(&mut self) {
        let tables = &self.compiled.tables;
        for (index, region) in tables.regions.iter().enumerate() {
            let from = self.add_node(NodeKind::Entry, "", index);
            self.diagram.edges.push(Edge { from, to: region.initial.index(), label: None });
        }
        for (index, state) in tables.states.iter().enumerate() {
            self.add_transitions(index, state.transitions);
        }
        for (index, region) in tables.regions.iter().enumerate() {
            if region.wildcards.ids().next().is_some() {
                let any = self.add_node(NodeKind::Any, "Any State", index);
                self.add_transitions(any, region.wildcards);
            }
        }
    }

    fn add_node(&mut self, kind: NodeKind, name: &str, region: usize) -> usize {
        let node = self.diagram.nodes.len();
        let name = name.to_owned();
        self.diagram.nodes.push(DiagramNode { kind, name, notes: vec![], region, regions: vec![] });
        self.diagram.regions[region].nodes.push(node);
        node
    }

    fn add_transitions(&mut self, from: usize, transitions: TransitionList) {
        let region = self.diagram.nodes[from].region;
        let several = transitions.ids().nth(1).is_some();
        let mut pop = None;
        for (transition, turn) in transitions.ids().zip(1..) {
            let label = self.label(
                transition,
                several.then_some(turn),
                transitions.interrupts.contains(transition),
            );
            let to = match self.compiled.tables.transitions[transition.index()].target {
                Target::State(route, _) => route.target.index(),
                Target::Pop => {
                    *pop.get_or_insert_with(|| self.add_node(NodeKind::Pop, "pop", region))
                }
                Target::Exit => {
                    let exit = self.exits[region]
                        .unwrap_or_else(|| self.add_node(NodeKind::Exit, "", region));
                    *self.exits[region].insert(exit)
                }
                Target::None => {
                    self.diagram.nodes[from].notes.push(note(&label));
                    continue;
                }
            };
            self.diagram.edges.push(Edge { from, to, label: Some(label) });
        }
    }

    fn label(&self, id: TransitionIndex, order: Option<usize>, interrupt: bool) -> TransitionLabel {
        let transition = &self.compiled.tables.transitions[id.index()];
        let view = self.describe.view(id);
        let (push, history) = match transition.target {
            Target::State(route, _) => (route.push, route.history),
            Target::Pop | Target::Exit | Target::None => (false, History::None),
        };
        TransitionLabel {
            transition: id,
            order,
            event: joined(view.event().into_iter(), ""),
            times: joined(view.time_conditions(), ", "),
            condition: joined(view.conditions(), " && "),
            actions: self.commands(transition.actions),
            interrupt,
            push,
            history,
            chance: view.chance(),
            carries: view.carries(),
        }
    }

    fn commands(&self, commands: Span<CommandIndex>) -> Option<String> {
        joined(commands.of(&self.compiled.origins.commands).iter().map(|text| &text.value), ", ")
    }
}

/// Text that is safe to print, or `None` if there are no parts.
fn joined(parts: impl Iterator<Item = impl ToString>, separator: &str) -> Option<String> {
    let parts: Vec<_> = parts.map(|part| printable(&part.to_string()).into_owned()).collect();
    (!parts.is_empty()).then(|| parts.join(separator))
}

fn last_name(path: &str) -> String {
    printable(path.rsplit('/').next().unwrap_or_default()).into_owned()
}

/// A transition with no target, as one line of text.
fn note(label: &TransitionLabel) -> String {
    let order = label.order.map(|order| format!("({order})"));
    let words = order.into_iter().chain(label.lines().into_iter().map(|line| line.text));
    words.collect::<Vec<_>>().join(" ")
}
