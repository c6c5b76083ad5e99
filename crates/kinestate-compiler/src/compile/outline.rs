//! The tree of regions and states with its ids, and what a reference to a state means.

use std::collections::HashMap;

use kinestate_core::tables::{Id, RegionId, Span, StateId};

use crate::document::{self, Document};
use crate::expression::Name;
use crate::text::quote;
use crate::words::ANY;
use crate::{Code, Reporter, Scopes};

pub(super) struct Outline<'d> {
    pub(super) roots: Span<RegionId>,
    pub(super) regions: Vec<Region<'d>>,
    pub(super) states: Vec<State<'d>>,
    by_name: HashMap<(RegionId, &'d str), StateId>,
    layers: HashMap<(Option<StateId>, &'d str), RegionId>,
}

pub(super) struct Region<'d> {
    pub(super) written: &'d document::Region,
    pub(super) owner: Option<StateId>,
    pub(super) path: String,
    pub(super) states: Vec<StateId>,
}

pub(super) struct State<'d> {
    pub(super) written: &'d document::State,
    pub(super) region: RegionId,
    pub(super) regions: Span<RegionId>,
    pub(super) last_inside: StateId,
    pub(super) path: String,
}

/// Where a reference stands: in a state, or in the `__any__` of a region.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub(super) region: RegionId,
    pub(super) state: Option<StateId>,
}

/// What a part of a path leads to.
#[derive(Clone, Copy)]
pub(super) enum Node {
    Root,
    Layer(RegionId),
    State(StateId),
}

fn join(path: &str, name: &str) -> String {
    if path.is_empty() { name.to_owned() } else { format!("{path}/{name}") }
}

impl<'d> Outline<'d> {
    pub(super) fn new(document: &'d Document) -> Self {
        let (by_name, layers) = (HashMap::new(), HashMap::new());
        let mut outline =
            Self { roots: Span::EMPTY, regions: vec![], states: vec![], by_name, layers };
        outline.roots = outline.add_regions(&document.regions, None, "");
        outline
    }

    fn add_regions(
        &mut self,
        regions: &'d [document::Region],
        owner: Option<StateId>,
        path: &str,
    ) -> Span<RegionId> {
        let added = regions.iter().map(|written| {
            let path =
                written.layer.as_ref().map_or(path.to_owned(), |layer| join(path, &layer.value));
            Region { written, owner, path, states: Vec::new() }
        });
        let span: Span<RegionId> = super::append(&mut self.regions, added);
        for (region, written) in span.ids().zip(regions) {
            if let Some(layer) = &written.layer {
                self.layers.entry((owner, &layer.value)).or_insert(region);
            }
            for state in &written.states {
                self.add_state(state, region);
            }
        }
        span
    }

    fn add_state(&mut self, written: &'d document::State, region: RegionId) {
        let id = StateId::new(self.states.len());
        let path = join(&self.region(region).path, &written.name.value);
        self.states.push(State {
            written,
            region,
            regions: Span::EMPTY,
            last_inside: id,
            path: path.clone(),
        });
        self.regions[region.index()].states.push(id);
        self.by_name.insert((region, &written.name.value), id);
        self.states[id.index()].regions = self.add_regions(&written.regions, Some(id), &path);
        self.states[id.index()].last_inside = StateId::new(self.states.len() - 1);
    }

    pub(super) fn state(&self, state: StateId) -> &State<'d> {
        &self.states[state.index()]
    }

    pub(super) fn region(&self, region: RegionId) -> &Region<'d> {
        &self.regions[region.index()]
    }

    /// `state`, and then each state around it.
    pub(super) fn outwards(&self, state: StateId) -> impl Iterator<Item = StateId> {
        std::iter::successors(Some(state), |&state| self.region(self.state(state).region).owner)
    }

    /// `region`, and then the region of each state around it.
    pub(super) fn regions_outwards(&self, region: RegionId) -> impl Iterator<Item = RegionId> {
        std::iter::successors(Some(region), |&region| {
            Some(self.state(self.region(region).owner?).region)
        })
    }

    /// The state that `region` enters by default.
    pub(super) fn initial(&self, region: RegionId, report: &mut Reporter) -> StateId {
        let named = self.region(region).written.initial.as_ref().and_then(|name| {
            let found = self.by_name.get(&(region, name.value.as_str())).copied();
            if found.is_none() {
                report.unknown(
                    "state",
                    &name.value,
                    name.place,
                    self.names_in(Node::Layer(region)),
                );
            }
            found
        });
        named.unwrap_or(self.region(region).states[0])
    }

    /// The state that `reference` means in `scope`. `others` are more words that it could have been.
    pub(super) fn resolve(
        &self,
        reference: Name<'_>,
        scope: Scope,
        others: &[&str],
        report: &mut Reporter,
    ) -> Option<StateId> {
        let regions = self.regions_outwards(scope.region).map(Node::Layer);
        let node = match self.look_up(reference.value, regions, scope.state.map(Node::State)) {
            Ok(node) => node,
            Err((name, searched)) => {
                let is_first = reference.value.trim_start_matches('/').starts_with(name);
                let others = others.iter().copied().filter(|_| is_first);
                let near = searched.iter().flat_map(|&node| self.names_in(node)).chain(others);
                self.report_unknown(reference, name, near, report);
                return None;
            }
        };
        if let Node::State(state) = node {
            return Some(state);
        }
        let first = self.names_in(node).next().unwrap_or_default();
        report
            .error(
                Code::UnknownName,
                reference.place,
                format!("{} is a layer, not a state", quote(reference.value)),
            )
            .help(format!(
                "name one of its states, such as {}",
                quote(&join(reference.value, first))
            ));
        None
    }

    fn report_unknown<'n>(
        &self,
        reference: Name<'_>,
        name: &str,
        near: impl Iterator<Item = &'n str>,
        report: &mut Reporter,
    ) {
        // The name may be right, and only out of sight from here.
        let elsewhere =
            report.search(&self.states, |state| state.written.name.value == reference.value);
        let advice = match elsewhere {
            _ if name == ANY => {
                Some(format!("`{ANY}` only holds transitions, and is never entered"))
            }
            Some(state) => Some(format!("did you mean {}?", quote(&format!("/{}", state.path)))),
            None => report.advise(name, near),
        };
        let message = format!("there is no state {}", quote(reference.value));
        report.error(Code::UnknownName, reference.place, message).0.help = advice;
    }

    fn names_in(&self, node: Node) -> impl Iterator<Item = &'d str> {
        let layered = self.is_layered(node);
        self.regions_in(node).ids().flat_map(move |region| {
            let written = self.region(region).written;
            let layer = written.layer.as_ref().filter(|_| layered);
            let states = if layered { &[][..] } else { &written.states };
            layer
                .into_iter()
                .chain(states.iter().map(|state| &state.name))
                .map(|name| name.value.as_str())
        })
    }

    fn is_layered(&self, node: Node) -> bool {
        let first = self.regions_in(node).ids().next();
        !matches!(node, Node::Layer(_))
            && first.is_some_and(|region| self.region(region).written.layer.is_some())
    }

    fn regions_in(&self, node: Node) -> Span<RegionId> {
        match node {
            Node::Root => self.roots,
            Node::Layer(region) => Span::new(region.0.into(), u32::from(region.0) + 1),
            Node::State(state) => self.state(state).regions,
        }
    }
}

impl Scopes for Outline<'_> {
    type Node = Node;

    fn root(&self) -> Node {
        Node::Root
    }

    fn child(&self, node: Node, name: &str) -> Option<Node> {
        let region = match node {
            Node::Layer(region) => region,
            _ if self.is_layered(node) => {
                let owner = if let Node::State(state) = node { Some(state) } else { None };
                return self.layers.get(&(owner, name)).copied().map(Node::Layer);
            }
            _ => self.regions_in(node).ids().next()?,
        };
        self.by_name.get(&(region, name)).copied().map(Node::State)
    }
}
