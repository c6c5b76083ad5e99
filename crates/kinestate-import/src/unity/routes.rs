//! Where a transition leads.
//!
//! Unity passes through Entry and Exit nodes within one frame, choosing by their transitions. A
//! machine file has no Entry node, so each way through one becomes a transition of its own.

use kinestate_compiler::Diagnostic;
use kinestate_compiler::text::quote;

use super::asset::UnityField;
use super::graph::{Graph, ROOT};
use super::{DEPTH, UnityImporter};
use crate::inputs::{ImportedInputKind, ImportedTest};
use crate::warnings::Located;

/// The mode of the condition in which Unity 4 keeps an exit time.
const OLD_EXIT_TIME: i64 = 5;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Destination {
    /// A state, or the Entry node of a machine.
    Node(usize),
    /// The Exit node of a machine.
    Exit(usize),
}

/// One of Unity's transitions, of any kind.
pub(super) struct Link {
    pub(super) object: UnityField,
    pub(super) tests: Vec<ImportedTest>,
    pub(super) exit_time: Option<f32>,
    pub(super) destination: Destination,
    /// Whether it is muted, or another in its list is solo.
    pub(super) is_muted: bool,
}

impl Link {
    /// Whether it is a state's transition that has nothing to wait for, which Unity never takes.
    pub(super) fn is_ignored(&self) -> bool {
        self.tests.is_empty() && self.exit_time.is_none()
    }
}

/// One way on, which is taken if its tests hold and no earlier one's do.
pub(super) struct OnwardRoute {
    pub(super) tests: Vec<ImportedTest>,
    pub(super) target: Destination,
}

/// The search for the routes of one transition.
pub(super) struct RouteSearch<'g> {
    graph: &'g Graph,
    /// The node that the transition leaves. `None` stands for anywhere in the layer.
    source: Option<usize>,
    /// Whether to go on through the Exit nodes of sub-state machines, or end at the first.
    passes_exits: bool,
    trail: Vec<Destination>,
}

impl<'g> RouteSearch<'g> {
    pub(super) fn new(graph: &'g Graph, source: Option<usize>, passes_exits: bool) -> Self {
        Self { graph, source, passes_exits, trail: Vec::new() }
    }
}

impl UnityImporter<'_> {
    /// Reads a list of transitions whose source lies in `machine`.
    pub(super) fn links(
        &mut self,
        graph: &Graph,
        machine: usize,
        references: &[UnityField],
    ) -> Result<Vec<Link>, Diagnostic> {
        let mut links = Vec::new();
        for reference in references {
            self.spend(reference, 1)?;
            let object = match self.project.object(reference) {
                Ok((_, object)) => object,
                Err(cause) => {
                    let difference = format!("this transition cannot be read ({cause})");
                    self.warnings.add(reference, &difference, "it is left out");
                    continue;
                }
            };
            let mut targets = ["m_DstState", "m_DstStateMachine"].into_iter();
            let node = targets.find_map(|key| self.node_at(graph, &object.get(key)));
            let exit = object.get("m_IsExit").flag().then_some(Destination::Exit(machine));
            let Some(destination) = exit.or(node.map(Destination::Node)) else {
                let difference = "this transition leads to no state of its layer";
                self.warnings.add(reference, difference, "it is left out");
                continue;
            };
            let conditions = object.get("m_Conditions").items();
            self.spend(&object, conditions.len())?;
            let (timers, conditions): (Vec<_>, Vec<_>) = conditions
                .iter()
                .partition(|it| it.get("m_ConditionMode").integer() == OLD_EXIT_TIME);
            let timer =
                object.get("m_HasExitTime").flag().then_some(&object).or(timers.first().copied());
            links.push(Link {
                tests: conditions.into_iter().map(|condition| self.test(condition)).collect(),
                exit_time: timer.map(|timer| timer.get("m_ExitTime").number()),
                destination,
                is_muted: object.get("m_Mute").flag(),
                object,
            });
        }
        let is_solo = |link: &Link| link.object.get("m_Solo").flag();
        if links.iter().any(is_solo) {
            links.iter_mut().for_each(|link| link.is_muted |= !is_solo(link));
        }
        Ok(links)
    }

    fn test(&mut self, condition: &UnityField) -> ImportedTest {
        let (name, mode) =
            (condition.get("m_ConditionEvent"), condition.get("m_ConditionMode").integer());
        let operator = match mode {
            1 | 2 => None,
            3 => Some(">"),
            4 => Some("<"),
            6 => Some("=="),
            7 => Some("!="),
            _ => {
                self.warnings.add(condition, "this kind of condition is unknown", "it never holds");
                return ImportedTest::constant(false);
            }
        };
        let kind =
            if operator.is_some() { ImportedInputKind::Number } else { ImportedInputKind::Bool };
        let input = self.inputs.used(&name, name.name(), kind, &mut self.warnings);
        if (input.kind == ImportedInputKind::Number) != operator.is_some() {
            let difference =
                format!("this condition does not suit the type of {}", quote(name.name()));
            self.warnings.add(&name, &difference, "false counts as 0, and true as 1");
        }
        match operator {
            Some(operator) => {
                ImportedTest::comparison(input, operator, condition.get("m_EventTreshold").number())
            }
            None => ImportedTest::truth(input, mode == 1),
        }
    }

    /// The ways from `destination` to where a transition of a machine file can end.
    pub(super) fn routes(
        &mut self,
        search: &mut RouteSearch<'_>,
        destination: Destination,
    ) -> Result<Vec<OnwardRoute>, Diagnostic> {
        let graph = search.graph;
        match destination {
            Destination::Node(node) if graph.nodes[node].is_machine => {}
            Destination::Exit(machine) if machine == ROOT || search.passes_exits => {}
            target => return Ok(vec![OnwardRoute { tests: Vec::new(), target }]),
        }
        self.ways_on(search, destination)
    }

    /// The ways on from an Entry or an Exit node.
    pub(super) fn ways_on(
        &mut self,
        search: &mut RouteSearch<'_>,
        from: Destination,
    ) -> Result<Vec<OnwardRoute>, Diagnostic> {
        let graph = search.graph;
        let (Destination::Node(index) | Destination::Exit(index)) = from;
        let node = &graph.nodes[index];
        if search.trail.len() == DEPTH {
            return Err(node.object.past_limit(&format!("{DEPTH} Entry and Exit nodes in a row")));
        }
        if search.trail.contains(&from) {
            let difference = format!("Entry and Exit nodes form a loop at {}", quote(&node.name));
            self.warnings.add(&node.object, &difference, "the way that closes it is left out");
            return Ok(Vec::new());
        }
        let (links, otherwise) = match from {
            Destination::Node(_) => {
                self.entered.insert(node.object.identity());
                let entries = node.object.get("m_EntryTransitions").items();
                (self.links(graph, index, &entries)?, None)
            }
            Destination::Exit(_) => (
                self.links(graph, node.parent, &node.transitions)?,
                Some(Destination::Node(node.parent)),
            ),
        };
        search.trail.push(from);
        let mut routes = Vec::new();
        for link in &links {
            if link.is_muted {
                self.warnings.add(
                    &link.object,
                    "this Entry or Exit transition is muted",
                    "it is left out",
                );
                continue;
            }
            // A machine that was never entered cannot finish, so the way out of it has to be followed.
            let passed_exits = search.passes_exits;
            search.passes_exits |= otherwise.is_none();
            let onward = self.routes(search, link.destination)?;
            search.passes_exits = passed_exits;
            for OnwardRoute { tests, target } in onward {
                self.spend(&link.object, 1 + link.tests.len() + tests.len())?;
                routes.push(OnwardRoute { tests: [link.tests.clone(), tests].concat(), target });
            }
        }
        match routes.iter().position(|route| route.tests.is_empty()) {
            Some(certain) => routes.truncate(certain + 1),
            None => routes.extend(match otherwise {
                Some(parent) => self.routes(search, parent)?,
                None => self.default_route(search, index).into_iter().collect(),
            }),
        }
        search.trail.pop();
        Ok(routes)
    }

    fn default_route(&mut self, search: &RouteSearch<'_>, machine: usize) -> Option<OnwardRoute> {
        let (graph, node) = (search.graph, &search.graph.nodes[machine]);
        // From outside, naming the machine is enough, and lets its `initialState` decide.
        let is_outside = search.source.is_some_and(|source| !graph.holds(machine, source));
        let target = match node.default {
            Some(_) if is_outside && graph.starts_in_default(machine) => machine,
            Some(state) => state,
            None => {
                let difference = format!("{} has no states", quote(&node.name));
                let instead = "transitions to it go to the layer's default state";
                self.warnings.add(&node.object, &difference, instead);
                graph.nodes[ROOT].default?
            }
        };
        Some(OnwardRoute { tests: Vec::new(), target: Destination::Node(target) })
    }
}
