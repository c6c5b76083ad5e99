//! What a diagram shows, whatever its format. Every string in it is printable.

use kinestate_core::tables::{History, TransitionIndex};

use super::text::{TextLine, TextRole};

/// The boxes and arrows of a machine. They refer to each other by index.
#[derive(Clone, Debug, Default)]
pub struct Diagram {
    /// The machine's name.
    pub title: Option<String>,
    /// The states, in the order of their ids, and then the pseudostates.
    pub nodes: Vec<DiagramNode>,
    /// The regions, in the order of their ids.
    pub regions: Vec<DiagramArea>,
    /// The root's regions.
    pub roots: Vec<usize>,
    /// The arrows, grouped by source node and in priority order.
    pub edges: Vec<Edge>,
}

/// A state or a pseudostate.
#[derive(Clone, Debug)]
pub struct DiagramNode {
    /// What it stands for.
    pub kind: NodeKind,
    /// Its own name, not its path.
    pub name: String,
    /// Its `onEnter` and `onExit`, and its transitions with no target.
    pub notes: Vec<String>,
    /// The region that it lies in.
    pub region: usize,
    /// The regions inside it.
    pub regions: Vec<usize>,
}

/// What a [`DiagramNode`] stands for.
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
pub struct DiagramArea {
    /// Its name, if it is a layer.
    pub name: Option<String>,
    /// The node that it lies in, unless it is the root's.
    pub owner: Option<usize>,
    /// Its states in file order, and then its pseudostates.
    pub nodes: Vec<usize>,
}

/// An arrow.
#[derive(Clone, Debug)]
pub struct Edge {
    /// Its source node.
    pub from: usize,
    /// Its target node.
    pub to: usize,
    /// `None` for the arrow to an initial state.
    pub label: Option<TransitionLabel>,
}

/// A transition in words.
#[derive(Clone, Debug)]
pub struct TransitionLabel {
    /// The transition.
    pub transition: TransitionIndex,
    /// Its priority, from 1, if its source has several transitions.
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
    /// Its weight in a draw.
    pub chance: Option<f32>,
    /// Whether it keeps the time left over.
    pub carries: bool,
}

impl Diagram {
    /// The ancestors of `node`, outermost first, and then `node` itself.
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

impl TransitionLabel {
    /// Its options, if it has any, such as `interrupt, push`.
    pub(super) fn manner(&self) -> Option<String> {
        let chance = self.chance.map(|weight| format!("chance {weight}"));
        let words = [
            (chance.is_some(), chance.as_deref().unwrap_or_default()),
            (self.carries, "carry"),
            (self.interrupt, "interrupt"),
            (self.push, "push"),
            (self.history == History::Shallow, "shallow history"),
            (self.history == History::Deep, "deep history"),
        ];
        let words: Vec<_> =
            words.iter().filter(|(holds, _)| *holds).map(|(_, word)| *word).collect();
        (!words.is_empty()).then(|| words.join(", "))
    }

    /// One line for each part that it has, except its priority.
    pub(super) fn lines(&self) -> Vec<TextLine> {
        let always = self.event.is_none() && self.times.is_none() && self.condition.is_none();
        let parts = [
            (TextRole::Event, self.event.clone()),
            (TextRole::Test, self.times.clone()),
            (TextRole::Test, self.condition.as_ref().map(|condition| format!("[{condition}]"))),
            (TextRole::Test, always.then(|| "always".into())),
            (TextRole::Action, self.actions.as_ref().map(|actions| format!("/ {actions}"))),
            (TextRole::Manner, self.manner()),
        ];
        parts.into_iter().filter_map(|(role, text)| Some(TextLine { role, text: text? })).collect()
    }
}
