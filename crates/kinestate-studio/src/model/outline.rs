//! The states, layers and transitions of a machine, found also where it has errors.

use std::collections::HashMap;
use std::ops::Range;

use kinestate_compiler::tree::{self, Address};
use kinestate_compiler::words::{ANY, ENTRY, EXIT, POP};
use kinestate_compiler::{Scopes, limits};

use super::members::LAYOUT;

/// Something to select. It goes by path, so that it outlives an edit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Item {
    Node(String),
    /// A transition, by its source and its place in that one's list.
    Row(String, usize),
}

/// Its lists refer to each other by index. A node comes before those inside it.
#[derive(Debug, Default)]
pub(crate) struct Outline {
    pub(crate) nodes: Vec<Node>,
    pub(crate) regions: Vec<Region>,
    pub(crate) roots: Vec<usize>,
    pub(crate) rows: Vec<Row>,
    nodes_by_path: HashMap<String, usize>,
    regions_by_path: HashMap<String, usize>,
}

/// A state, or one of the marks that stand for the reserved names.
#[derive(Debug)]
pub(crate) struct Node {
    pub(crate) kind: Kind,
    pub(crate) name: String,
    pub(crate) path: String,
    /// Where it is written, or would be.
    pub(crate) address: Address,
    pub(crate) region: usize,
    pub(crate) regions: Vec<usize>,
    pub(crate) rows: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    State,
    Entry,
    Any,
    Exit,
    Pop,
}

#[derive(Debug)]
pub(crate) struct Region {
    /// Its name, if it is one of `layers`.
    pub(crate) layer: Option<String>,
    pub(crate) path: String,
    /// The object that has its `states`.
    pub(crate) address: Address,
    pub(crate) owner: Option<usize>,
    /// The root's region that it lies in.
    pub(crate) root: usize,
    pub(crate) nodes: Vec<usize>,
    pub(crate) initial: Option<usize>,
}

#[derive(Debug)]
pub(crate) struct Row {
    pub(crate) source: usize,
    pub(crate) index: usize,
    pub(crate) address: Address,
    pub(crate) target: Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    None,
    Node(usize),
    Unknown,
}

#[derive(Clone, Copy)]
pub(crate) enum Scope {
    Root,
    Region(usize),
    State(usize),
}

pub(crate) fn join(path: &str, name: &str) -> String {
    if path.is_empty() { name.to_owned() } else { format!("{path}/{name}") }
}

impl Kind {
    const MARKS: [Self; 4] = [Self::Entry, Self::Any, Self::Exit, Self::Pop];

    /// The reserved name that a mark stands for.
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::State => "",
            Self::Entry => ENTRY,
            Self::Any => ANY,
            Self::Exit => EXIT,
            Self::Pop => POP,
        }
    }

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::State => "State",
            Self::Entry => "Entry",
            Self::Any => "Any State",
            Self::Exit => "Exit",
            Self::Pop => "Pop",
        }
    }

    pub(crate) fn of(name: &str) -> Self {
        Self::MARKS.into_iter().find(|mark| mark.word() == name).unwrap_or(Self::State)
    }

    pub(crate) fn can_be_source(self) -> bool {
        matches!(self, Self::State | Self::Any | Self::Entry)
    }
}

impl Node {
    pub(crate) fn title(&self) -> &str {
        if self.kind == Kind::State { &self.name } else { self.kind.title() }
    }
}

impl Outline {
    pub(crate) fn of(machine: &tree::Node) -> Self {
        let placed = machine.get(LAYOUT).into_iter().flat_map(tree::Node::members);
        let marks: Vec<_> =
            placed.map(|(path, _)| path).filter(|path| path.ends_with("__")).collect();
        let mut outline = Self::default();
        outline.roots = outline.add_regions(machine, &Address::default(), None, &marks);
        for node in 0..outline.nodes.len() {
            outline.add_rows(machine, node);
        }
        outline
    }

    fn add_regions(
        &mut self,
        holder: &tree::Node,
        address: &Address,
        owner: Option<usize>,
        marks: &[&str],
    ) -> Vec<usize> {
        let path = owner.map_or(String::new(), |owner| self.nodes[owner].path.clone());
        let layers = holder.list("layers").enumerate().map(|(index, layer)| {
            (layer, address.join("layers").join(index), Some(layer.text_of("name").to_owned()))
        });
        let mut written: Vec<_> = layers.collect();
        let has_states = holder.get("states").is_some_and(|states| !states.items().is_empty());
        if written.is_empty() && (owner.is_none() || has_states) {
            written.push((holder, address.clone(), None));
        }
        let add = |(written, address, layer): (_, _, Option<String>)| {
            let region = self.regions.len();
            let path = layer.as_ref().map_or(path.clone(), |layer| join(&path, layer));
            let root = owner.map_or(region, |owner| self.regions[self.nodes[owner].region].root);
            self.regions_by_path.entry(path.clone()).or_insert(region);
            let (nodes, initial) = (Vec::new(), None);
            self.regions.push(Region { layer, path, address, owner, root, nodes, initial });
            self.fill_region(written, region, marks);
            region
        };
        written.into_iter().map(add).collect()
    }

    fn fill_region(&mut self, written: &tree::Node, region: usize, marks: &[&str]) {
        let states = || written.get("states").into_iter().flat_map(tree::Node::members);
        self.add_node(ENTRY, region);
        for (name, state) in states().filter(|(name, _)| Kind::of(name) == Kind::State) {
            let Some(node) = self.add_node(name, region) else { continue };
            if self.lineage(node).count() <= limits::STATE_DEPTH {
                let address = self.nodes[node].address.clone();
                self.nodes[node].regions = self.add_regions(state, &address, Some(node), marks);
            }
        }
        let rows = || states().flat_map(|(_, state)| state.list("transitions"));
        for mark in [Kind::Any, Kind::Exit, Kind::Pop] {
            let is_used = match mark {
                Kind::Any => states().any(|(name, _)| name == ANY),
                _ => rows().any(|row| row.text_of("target") == mark.word()),
            };
            let Region { owner, path, .. } = &self.regions[region];
            let is_offered = owner.is_none() && mark != Kind::Pop;
            if is_used || is_offered || marks.contains(&&*join(path, mark.word())) {
                self.add_node(mark.word(), region);
            }
        }
        let initial = written.text_of("initialState");
        let named = |&state: &usize| initial.is_empty() || self.nodes[state].name == initial;
        let initial = self.states_of(region).find(named);
        self.regions[region].initial = initial;
    }

    /// A name that is there already gets no second node.
    fn add_node(&mut self, name: &str, region: usize) -> Option<usize> {
        let (node, holder) = (self.nodes.len(), &mut self.regions[region]);
        let path = join(&holder.path, name);
        if *self.nodes_by_path.entry(path.clone()).or_insert(node) != node {
            return None;
        }
        holder.nodes.push(node);
        let (kind, address) = (Kind::of(name), holder.address.join("states").join(name));
        let (name, regions, rows) = (name.to_owned(), Vec::new(), 0..0);
        self.nodes.push(Node { kind, name, path, address, region, regions, rows });
        Some(node)
    }

    fn add_rows(&mut self, machine: &tree::Node, source: usize) {
        if !matches!(self.nodes[source].kind, Kind::State | Kind::Any) {
            return;
        }
        let (first, list) = (self.rows.len(), self.nodes[source].address.join("transitions"));
        for (index, row) in machine.at(&list).into_iter().flat_map(tree::Node::elements).enumerate()
        {
            let found = |node: Option<usize>| node.map_or(Target::Unknown, Target::Node);
            let target = match row.text_of("target") {
                "" => Target::None,
                mark @ (EXIT | POP) => found(self.in_region(self.nodes[source].region, mark)),
                reference => found(self.resolve(reference, source)),
            };
            self.rows.push(Row { source, index, address: list.join(index), target });
        }
        self.nodes[source].rows = first..self.rows.len();
    }

    pub(crate) fn node(&self, path: &str) -> Option<usize> {
        self.nodes_by_path.get(path).copied()
    }

    pub(crate) fn region(&self, path: &str) -> Option<usize> {
        self.regions_by_path.get(path).copied()
    }

    pub(crate) fn row(&self, source: &str, index: usize) -> Option<usize> {
        self.nodes[self.node(source)?].rows.clone().nth(index)
    }

    pub(crate) fn in_region(&self, region: usize, name: &str) -> Option<usize> {
        self.node(&join(&self.regions[region].path, name))
    }

    pub(crate) fn states_of(&self, region: usize) -> impl Iterator<Item = usize> {
        let nodes = self.regions[region].nodes.iter().copied();
        nodes.filter(|&node| self.nodes[node].kind == Kind::State)
    }

    /// `node`, and then each state around it.
    pub(crate) fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.regions[self.nodes[node].region].owner)
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub(crate) fn holds(&self, outer: usize, inner: usize) -> bool {
        self.lineage(inner).any(|node| node == outer)
    }

    /// The root's region that `node` lies in.
    pub(crate) fn root_of(&self, node: usize) -> usize {
        self.regions[self.nodes[node].region].root
    }

    /// The node that `item` is, or whose transition it is.
    pub(crate) fn node_of(&self, item: &Item) -> Option<usize> {
        match item {
            Item::Node(path) => self.node(path),
            Item::Row(source, index) => Some(self.rows[self.row(source, *index)?].source),
        }
    }

    /// How many other transitions lead into `selection` from outside it.
    pub(crate) fn rows_into(&self, selection: &[Item]) -> usize {
        let nodes = self.outermost(selection);
        let is_inside = |node| self.lineage(node).any(|outer| nodes.contains(&outer));
        let leads_in = |row: &Row| matches!(row.target, Target::Node(end) if is_inside(end) && !is_inside(row.source));
        let rows = self.rows.iter().enumerate();
        rows.filter(|&(index, row)| leads_in(row) && !selection.contains(&self.item_of(index)))
            .count()
    }

    pub(crate) fn item_of(&self, row: usize) -> Item {
        Item::Row(self.nodes[self.rows[row].source].path.clone(), self.rows[row].index)
    }

    /// The selected nodes that lie in no other selected one, in file order.
    pub(crate) fn outermost(&self, selection: &[Item]) -> Vec<usize> {
        let mut selected = vec![false; self.nodes.len()];
        let nodes = selection.iter().filter(|item| matches!(item, Item::Node(_)));
        nodes.filter_map(|item| self.node_of(item)).for_each(|node| selected[node] = true);
        let is_outermost = |node| self.lineage(node).skip(1).all(|outer| !selected[outer]);
        (0..self.nodes.len()).filter(|&node| selected[node] && is_outermost(node)).collect()
    }

    /// The state that `reference` means where `holder` says it.
    pub(crate) fn resolve(&self, reference: &str, holder: usize) -> Option<usize> {
        let regions = self.lineage(holder).map(|node| Scope::Region(self.nodes[node].region));
        let state = (self.nodes[holder].kind == Kind::State).then_some(Scope::State(holder));
        match self.look_up(reference, regions, state) {
            Ok(Scope::State(state)) => Some(state),
            _ => None,
        }
    }

    /// The shortest reference by which `holder` can name `target`.
    pub(crate) fn spell(&self, target: usize, holder: usize) -> String {
        let Node { kind, name, path, .. } = &self.nodes[target];
        if *kind != Kind::State {
            return name.clone();
        }
        let tails = path.rmatch_indices('/').map(|(at, _)| &path[at + 1..]).chain([&path[..]]);
        let tail = { tails }.find(|tail| self.resolve(tail, holder) == Some(target));
        tail.map_or_else(|| format!("/{path}"), str::to_owned)
    }
}

impl Scopes for Outline {
    type Node = Scope;

    fn root(&self) -> Scope {
        Scope::Root
    }

    fn child(&self, scope: Scope, name: &str) -> Option<Scope> {
        let regions = match scope {
            Scope::Root => &self.roots[..],
            Scope::State(state) => &self.nodes[state].regions,
            Scope::Region(region) => {
                let state = self.in_region(region, name).filter(|_| Kind::of(name) == Kind::State);
                return state.map(Scope::State);
            }
        };
        match *regions {
            [only] if self.regions[only].layer.is_none() => self.child(Scope::Region(only), name),
            _ => {
                // An idle layer is not compiled, so its name hides no other.
                let is_it = |&layer: &usize| {
                    self.regions[layer].layer.as_deref() == Some(name)
                        && self.states_of(layer).next().is_some()
                };
                regions.iter().copied().find(is_it).map(Scope::Region)
            }
        }
    }
}
