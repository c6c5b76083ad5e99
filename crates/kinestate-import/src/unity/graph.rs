//! The states and sub-state machines of one layer, with the names that they will have.

use std::collections::HashMap;

use kinestate_compiler::words::ANY;
use kinestate_compiler::{Diagnostic, limits};

use super::asset::UnityField;
use super::{UnityImporter, class};
use crate::warnings::Located;
use crate::{layout, names};

/// The index of the layer's own state machine.
pub(super) const ROOT: usize = 0;

/// A state or a state machine.
pub(super) struct GraphNode {
    pub(super) name: String,
    pub(super) object: UnityField,
    pub(super) is_machine: bool,
    pub(super) parent: usize,
    pub(super) children: Vec<usize>,
    /// References to the transitions that leave it.
    pub(super) transitions: Vec<UnityField>,
    /// A machine's default state, which may lie in another machine.
    pub(super) default: Option<usize>,
    position: [f32; 2],
}

pub(super) struct Graph {
    pub(super) nodes: Vec<GraphNode>,
    /// References to the Any State transitions of all its machines.
    pub(super) any_state: Vec<UnityField>,
    /// What comes before the paths of its states: the layer's name and a `/`, or nothing.
    pub(super) prefix: String,
    by_object: HashMap<usize, usize>,
    by_name: HashMap<(usize, String), usize>,
}

impl UnityImporter<'_> {
    pub(super) fn graph(
        &mut self,
        machine: UnityField,
        prefix: String,
    ) -> Result<Graph, Diagnostic> {
        let (nodes, any_state) = (Vec::new(), Vec::new());
        let mut graph =
            Graph { nodes, any_state, prefix, by_object: HashMap::new(), by_name: HashMap::new() };
        graph.add(machine, true, ROOT, [0.0; 2]);
        self.add_children(&mut graph, ROOT, 1)?;
        for index in 0..graph.nodes.len() {
            if graph.nodes[index].is_machine {
                self.connect(&mut graph, index);
            }
        }
        Ok(graph)
    }

    fn add_children(
        &mut self,
        graph: &mut Graph,
        machine: usize,
        depth: usize,
    ) -> Result<(), Diagnostic> {
        let object = graph.nodes[machine].object.clone();
        if depth > limits::STATE_DEPTH {
            return Err(object.past_limit(&format!("{} levels of states", limits::STATE_DEPTH)));
        }
        for (reference, class, position) in children_of(&object) {
            self.spend(&reference, 1)?;
            match self.project.object_of(class, &reference) {
                Ok(child) if !graph.by_object.contains_key(&child.identity()) => {
                    let position = position.unwrap_or_else(|| child.get("m_Position")).point();
                    let index = graph.add(child, class == class::MACHINE, machine, position);
                    graph.nodes[machine].children.push(index);
                }
                Ok(_) => self.warnings.add(
                    &reference,
                    "this state is listed twice",
                    "only its first place is kept",
                ),
                Err(cause) => {
                    let difference = format!("this state cannot be read ({cause})");
                    self.warnings.add(&reference, &difference, "it is left out");
                }
            }
        }
        let children = graph.nodes[machine].children.clone();
        let wanted: Vec<_> = children.iter().map(|&child| &*graph.nodes[child].name).collect();
        for (&child, name) in children.iter().zip(names::for_siblings(&wanted)) {
            let node = &mut graph.nodes[child];
            self.warnings.renamed(&node.object, "state", &node.name, &name);
            node.name.clone_from(&name);
            graph.by_name.insert((machine, name), child);
            if node.is_machine {
                self.add_children(graph, child, depth + 1)?;
            }
        }
        Ok(())
    }

    /// Reads what a machine says about other nodes: its default state, and their transitions.
    fn connect(&mut self, graph: &mut Graph, machine: usize) {
        let object = graph.nodes[machine].object.clone();
        graph.any_state.extend(object.get("m_AnyStateTransitions").items());
        // Unity 4 keeps every transition in the second list, with null for Any State.
        for list in ["m_StateMachineTransitions", "m_OrderedTransitions"] {
            for (source, transitions) in object.get(list).pairs() {
                match self.node_at(graph, &source) {
                    Some(source) => graph.nodes[source].transitions.extend(transitions.items()),
                    None if list == "m_OrderedTransitions" && source.file_id().is_none() => {
                        graph.any_state.extend(transitions.items());
                    }
                    // Unity leaves the entries of deleted machines behind.
                    None => {}
                }
            }
        }
        let is_state = |&node: &usize| !graph.nodes[node].is_machine;
        let default = self.node_at(graph, &object.get("m_DefaultState")).filter(is_state);
        graph.nodes[machine].default = default.or_else(|| graph.first_state(machine));
    }

    /// The node that `reference` names, if it is in this layer.
    pub(super) fn node_at(&mut self, graph: &Graph, reference: &UnityField) -> Option<usize> {
        graph.by_object.get(&self.project.object(reference).ok()?.1.identity()).copied()
    }
}

/// A reference to each child of a machine, with its class and, if the machine has it, its position.
fn children_of(machine: &UnityField) -> Vec<(UnityField, u32, Option<UnityField>)> {
    let listed = |list, key, class| {
        let entries = machine.get(list).items().into_iter();
        entries.map(move |entry| (entry.get(key), class, Some(entry.get("m_Position"))))
    };
    let mut old_positions = machine.get("m_ChildStateMachinePosition").items().into_iter();
    let old_states = machine.get("m_States").items().into_iter();
    let old_machines = machine.get("m_ChildStateMachine").items().into_iter();
    listed("m_ChildStates", "m_State", class::STATE)
        .chain(listed("m_ChildStateMachines", "m_StateMachine", class::MACHINE))
        .chain(old_states.map(|state| (state, class::STATE, None)))
        .chain(old_machines.map(|machine| (machine, class::MACHINE, old_positions.next())))
        .collect()
}

impl Graph {
    fn add(
        &mut self,
        object: UnityField,
        is_machine: bool,
        parent: usize,
        position: [f32; 2],
    ) -> usize {
        self.by_object.insert(object.identity(), self.nodes.len());
        self.nodes.push(GraphNode {
            name: object.get("m_Name").name().into(),
            transitions: object.get("m_Transitions").items(),
            object,
            is_machine,
            parent,
            children: Vec::new(),
            default: None,
            position,
        });
        self.nodes.len() - 1
    }

    fn first_state(&self, node: usize) -> Option<usize> {
        match &self.nodes[node] {
            GraphNode { is_machine: false, .. } => Some(node),
            machine => machine.children.iter().find_map(|&child| self.first_state(child)),
        }
    }

    /// `node` and the machines around it, innermost first, without the root.
    fn outwards(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| Some(self.nodes[node].parent))
            .take_while(|&node| node != ROOT)
    }

    /// Whether `node` is `machine`, or lies inside it.
    pub(super) fn holds(&self, machine: usize, node: usize) -> bool {
        machine == ROOT || self.outwards(node).any(|around| around == machine)
    }

    /// The `initialState` of a machine: the child that is or holds its default state.
    pub(super) fn initial_child(&self, machine: usize) -> Option<usize> {
        let GraphNode { default, children, .. } = &self.nodes[machine];
        let is_child = |&node: &usize| self.nodes[node].parent == machine;
        default.and_then(|state| self.outwards(state).find(is_child)).or(children.first().copied())
    }

    /// Whether the initial states from `machine` down lead to its default state.
    pub(super) fn starts_in_default(&self, machine: usize) -> bool {
        std::iter::successors(Some(machine), |&node| self.initial_child(node)).last()
            == self.nodes[machine].default
    }

    pub(super) fn has_child(&self, machine: usize, name: &str) -> bool {
        self.by_name.contains_key(&(machine, name.into()))
    }

    /// The shortest path by which a state in `machine` can name `target`.
    pub(super) fn path(&self, machine: usize, target: usize) -> String {
        let mut down: Vec<_> = self.outwards(target).collect();
        down.reverse();
        let joined = |nodes: &[usize]| {
            nodes.iter().map(|&node| &*self.nodes[node].name).collect::<Vec<_>>().join("/")
        };
        let resolves = |start: &usize| {
            let name = &self.nodes[down[*start]].name;
            let mut scopes = self.outwards(machine).chain([ROOT]);
            scopes.find_map(|scope| self.by_name.get(&(scope, name.clone()))) == Some(&down[*start])
        };
        match (0..down.len()).rev().find(resolves) {
            Some(start) => joined(&down[start..]),
            None => format!("/{}{}", self.prefix, joined(&down)),
        }
    }

    /// The children of `machine`, where Unity's editor has them.
    pub(super) fn positions(&self, machine: usize) -> Vec<layout::EditorNode> {
        let GraphNode { children, object, .. } = &self.nodes[machine];
        let placed = |&child: &usize| layout::EditorNode {
            name: self.nodes[child].name.clone(),
            position: self.nodes[child].position,
            inside: self.positions(child),
        };
        let any_state =
            (machine == ROOT && !self.any_state.is_empty()).then(|| layout::EditorNode {
                name: ANY.into(),
                position: object.get("m_AnyStatePosition").point(),
                inside: Vec::new(),
            });
        children.iter().map(placed).chain(any_state).collect()
    }
}
