//! What a diagram shows, whatever its format. Every string in it is printable.

use kinestate_core::tables::{History, RowId};

use super::text::{Line, Role};

/// The boxes and arrows of a machine. They refer to each other by their places in these lists.
#[derive(Clone, Debug, Default)]
pub struct Diagram {
    /// The machine's name.
    pub title: Option<String>,
    /// The states, in the order of their ids, and then the marks.
    pub nodes: Vec<Node>,
    /// The regions, in the order of their ids.
    pub regions: Vec<Region>,
    /// The root's regions.
    pub roots: Vec<usize>,
    /// The arrows. Those of one node lie together, in the order in which they are asked.
    pub edges: Vec<Edge>,
}

/// A state or a mark.
#[derive(Clone, Debug)]
pub struct Node {
    /// What it stands for.
    pub kind: NodeKind,
    /// Its own name, not its path.
    pub name: String,
    /// What it does without moving: `onEnter`, `onExit` and rows with no target.
    pub notes: Vec<String>,
    /// The region that it lies in.
    pub region: usize,
    /// The regions inside it.
    pub regions: Vec<usize>,
}

/// What a [`Node`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// A state.
    State,
    /// A region's `__any__`.
    Any,
    /// The start of the arrow to a region's initial state.
    Entry,
    /// A region's `__exit__`.
    Exit,
    /// `__pop__`. Each source has its own, which keeps the arrows short.
    Pop,
}

/// A layer, or the inside of a state.
#[derive(Clone, Debug)]
pub struct Region {
    /// Its name, if it is a layer.
    pub name: Option<String>,
    /// The node that it lies in, unless it is the root's.
    pub owner: Option<usize>,
    /// Its states in file order, and then its marks.
    pub nodes: Vec<usize>,
}

/// An arrow.
#[derive(Clone, Debug)]
pub struct Edge {
    /// The node at its tail.
    pub from: usize,
    /// The node at its head.
    pub to: usize,
    /// What it says. An entry arrow says nothing.
    pub label: Option<Label>,
}

/// A transition in words.
#[derive(Clone, Debug)]
pub struct Label {
    /// The transition.
    pub row: RowId,
    /// Its turn among its source's rows, from 1, if there are several.
    pub order: Option<usize>,
    /// Its event.
    pub event: Option<String>,
    /// Its `after`, `before` and `exitTime`.
    pub times: Option<String>,
    /// Its conditions and its `when`, as one expression.
    pub condition: Option<String>,
    /// Its commands.
    pub actions: Option<String>,
    /// Whether it is asked before the source's own regions.
    pub interrupt: bool,
    /// Whether it suspends the state that it leaves.
    pub push: bool,
    /// How its target's regions are entered.
    pub history: History,
}

impl Diagram {
    /// The nodes from the outermost one around `node` down to itself.
    pub fn lineage(&self, node: usize) -> Vec<usize> {
        let parent = |&node: &usize| self.regions[self.nodes[node].region].owner;
        let mut lineage: Vec<_> = std::iter::successors(Some(node), parent).collect();
        lineage.reverse();
        lineage
    }
}

impl Edge {
    /// Whether it suspends or resumes a state.
    pub(super) fn uses_stack(&self, diagram: &Diagram) -> bool {
        self.label.as_ref().is_some_and(|label| label.push)
            || diagram.nodes[self.to].kind == NodeKind::Pop
    }
}

impl Label {
    /// How it is taken, if not in the plain way: `interrupt, push`.
    pub(super) fn manner(&self) -> Option<String> {
        let words = [
            (self.interrupt, "interrupt"),
            (self.push, "push"),
            (self.history == History::Shallow, "shallow history"),
            (self.history == History::Deep, "deep history"),
        ];
        let words: Vec<_> =
            words.iter().filter(|(holds, _)| *holds).map(|(_, word)| *word).collect();
        (!words.is_empty()).then(|| words.join(", "))
    }

    /// A line for each part that it has, without its order.
    pub(super) fn lines(&self) -> Vec<Line> {
        let always = self.event.is_none() && self.times.is_none() && self.condition.is_none();
        let parts = [
            (Role::Event, self.event.clone()),
            (Role::Test, self.times.clone()),
            (Role::Test, self.condition.as_ref().map(|condition| format!("[{condition}]"))),
            (Role::Test, always.then(|| "always".into())),
            (Role::Action, self.actions.as_ref().map(|actions| format!("/ {actions}"))),
            (Role::Manner, self.manner()),
        ];
        parts.into_iter().filter_map(|(role, text)| Some(Line { role, text: text? })).collect()
    }
}
