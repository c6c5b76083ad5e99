//! The tree of regions and states with their ids, and resolving references to states.

use std::collections::HashMap;

use kinestate_core::tables::{RegionIndex, Span, StateIndex, TableIndex, without_root};

use crate::document::{self, Document};
use crate::format::machine::expression::Name;
use crate::text::quote;
use crate::words::{ANY, EXIT};
use crate::{Code, Reporter, Scopes};

pub(super) struct Outline<'d> {
    pub(super) roots: Span<RegionIndex>,
    pub(super) regions: Vec<OutlineRegion<'d>>,
    pub(super) states: Vec<OutlineState<'d>>,
    by_name: HashMap<(RegionIndex, &'d str), StateIndex>,
    layers: HashMap<(Option<StateIndex>, &'d str), RegionIndex>,
}

pub(super) struct OutlineRegion<'d> {
    pub(super) written: &'d document::RegionDecl,
    pub(super) owner: Option<StateIndex>,
    /// The state that includes the file in which it is written.
    includer: Option<StateIndex>,
    pub(super) path: String,
    pub(super) states: Vec<StateIndex>,
}

pub(super) struct OutlineState<'d> {
    pub(super) written: &'d document::StateDecl,
    pub(super) region: RegionIndex,
    pub(super) regions: Span<RegionIndex>,
    pub(super) last_inside: StateIndex,
    pub(super) path: String,
}

/// Where a reference is written: in a state, or in the `__any__` of a region.
#[derive(Clone, Copy)]
pub(super) struct ReferenceScope {
    pub(super) region: RegionIndex,
    pub(super) state: Option<StateIndex>,
}

/// What a part of a path leads to.
#[derive(Clone, Copy)]
pub(super) enum PathTarget {
    Root,
    Layer(RegionIndex),
    State(StateIndex),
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
        regions: &'d [document::RegionDecl],
        owner: Option<StateIndex>,
        path: &str,
    ) -> Span<RegionIndex> {
        let around = owner.and_then(|owner| self.includer(self.state(owner).region));
        let added = regions.iter().map(|written| {
            let path =
                written.layer.as_ref().map_or(path.to_owned(), |layer| join(path, &layer.value));
            let includer = if written.is_included { owner } else { around };
            OutlineRegion { written, owner, includer, path, states: Vec::new() }
        });
        let span: Span<RegionIndex> = super::append(&mut self.regions, added);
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

    fn add_state(&mut self, written: &'d document::StateDecl, region: RegionIndex) {
        let id = StateIndex::new(self.states.len());
        let path = join(&self.region(region).path, &written.name.value);
        self.states.push(OutlineState {
            written,
            region,
            regions: Span::EMPTY,
            last_inside: id,
            path: path.clone(),
        });
        self.regions[region.index()].states.push(id);
        self.by_name.insert((region, &written.name.value), id);
        self.states[id.index()].regions = self.add_regions(&written.regions, Some(id), &path);
        self.states[id.index()].last_inside = StateIndex::new(self.states.len() - 1);
    }

    pub(super) fn state(&self, state: StateIndex) -> &OutlineState<'d> {
        &self.states[state.index()]
    }

    pub(super) fn region(&self, region: RegionIndex) -> &OutlineRegion<'d> {
        &self.regions[region.index()]
    }

    fn includer(&self, region: RegionIndex) -> Option<StateIndex> {
        self.region(region).includer
    }

    /// The whole path for `path`, which starts at the root of the file that has `region`.
    pub(super) fn whole_path(&self, region: RegionIndex, path: &str) -> String {
        join(self.includer(region).map_or("", |it| &self.state(it).path), without_root(path))
    }

    /// `state`, and then each of its ancestors.
    pub(super) fn outwards(&self, state: StateIndex) -> impl Iterator<Item = StateIndex> {
        std::iter::successors(Some(state), |&state| self.region(self.state(state).region).owner)
    }

    /// `region`, and then the region of each ancestor state.
    pub(super) fn regions_outwards(
        &self,
        region: RegionIndex,
    ) -> impl Iterator<Item = RegionIndex> {
        std::iter::successors(Some(region), |&region| {
            Some(self.state(self.region(region).owner?).region)
        })
    }

    /// The state that `region` enters by default.
    pub(super) fn initial(&self, region: RegionIndex, report: &mut Reporter) -> StateIndex {
        let named = self.region(region).written.initial.as_ref().and_then(|name| {
            let found = self.by_name.get(&(region, name.value.as_str())).copied();
            if found.is_none() {
                report.unknown(
                    "state",
                    &name.value,
                    name.place,
                    self.names_in(PathTarget::Layer(region)),
                );
            }
            found
        });
        named.unwrap_or(self.region(region).states[0])
    }

    /// Resolves `reference` in `scope`. `others` are extra words to suggest if it is unknown.
    pub(super) fn resolve(
        &self,
        reference: Name<'_>,
        scope: ReferenceScope,
        others: &[&str],
        report: &mut Reporter,
    ) -> Option<StateIndex> {
        let includer = self.includer(scope.region);
        let inside = |region: &RegionIndex| self.includer(*region) == includer;
        let regions = self.regions_outwards(scope.region).take_while(inside).map(PathTarget::Layer);
        let root = includer.map_or(PathTarget::Root, PathTarget::State);
        let node = match self.look_up(
            reference.value,
            root,
            regions,
            scope.state.map(PathTarget::State),
        ) {
            Ok(node) => node,
            Err((name, searched)) => {
                let is_first = reference.value.trim_start_matches('/').starts_with(name);
                let others = others.iter().copied().filter(|_| is_first);
                let near = searched.iter().flat_map(|&node| self.names_in(node)).chain(others);
                self.report_unknown(reference, name, includer, near, report);
                return None;
            }
        };
        if let PathTarget::State(state) = node {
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
        includer: Option<StateIndex>,
        near: impl Iterator<Item = &'n str>,
        report: &mut Reporter,
    ) {
        // The state may exist, but not be in scope here.
        let elsewhere =
            report.search(&self.states, |state| state.written.name.value == reference.value);
        let advice = match elsewhere {
            _ if name == ANY => {
                Some(format!("`{ANY}` only holds transitions, and is never entered"))
            }
            Some(state) => {
                let root = includer.map_or(String::new(), |it| format!("{}/", self.state(it).path));
                Some(match state.path.strip_prefix(&root) {
                    Some(path) => format!("did you mean {}?", quote(&format!("/{path}"))),
                    None => format!(
                        "an included file can name no state outside itself; to leave it, go to `{EXIT}`"
                    ),
                })
            }
            None => report.advise(name, near),
        };
        let message = format!("there is no state {}", quote(reference.value));
        report.error(Code::UnknownName, reference.place, message).0.help = advice;
    }

    fn names_in(&self, node: PathTarget) -> impl Iterator<Item = &'d str> {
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

    fn is_layered(&self, node: PathTarget) -> bool {
        let first = self.regions_in(node).ids().next();
        !matches!(node, PathTarget::Layer(_))
            && first.is_some_and(|region| self.region(region).written.layer.is_some())
    }

    fn regions_in(&self, node: PathTarget) -> Span<RegionIndex> {
        match node {
            PathTarget::Root => self.roots,
            PathTarget::Layer(region) => Span::new(region.0.into(), u32::from(region.0) + 1),
            PathTarget::State(state) => self.state(state).regions,
        }
    }
}

impl Scopes for Outline<'_> {
    type Node = PathTarget;

    fn child(&self, node: PathTarget, name: &str) -> Option<PathTarget> {
        let region = match node {
            PathTarget::Layer(region) => region,
            _ if self.is_layered(node) => {
                let owner = if let PathTarget::State(state) = node { Some(state) } else { None };
                return self.layers.get(&(owner, name)).copied().map(PathTarget::Layer);
            }
            _ => self.regions_in(node).ids().next()?,
        };
        self.by_name.get(&(region, name)).copied().map(PathTarget::State)
    }
}
