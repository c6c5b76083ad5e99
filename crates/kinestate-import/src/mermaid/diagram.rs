//! A diagram as it was drawn: states, and the arrows between them.

use kinestate_compiler::{Place, PlacedText};

/// An index into [`StateDiagram::states`].
pub(super) type StateIndex = usize;

#[derive(Default)]
pub(super) struct StateDiagram {
    pub(super) header: Place,
    pub(super) descriptions: Vec<String>,
    /// In the order of their first mention.
    pub(super) states: Vec<DiagramState>,
    pub(super) arrows: Vec<DiagramArrow>,
}

/// The top level or the inside of a state, or one part of it between `--` lines.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct DiagramRegion {
    pub(super) owner: Option<StateIndex>,
    pub(super) part: usize,
}

#[derive(Default)]
pub(super) struct DiagramState {
    pub(super) id: String,
    /// The place of its `<<mark>>` declaration, or else of its first mention.
    pub(super) place: Place,
    pub(super) kind: Stereotype,
    pub(super) region: DiagramRegion,
    pub(super) descriptions: Vec<String>,
    pub(super) entry_actions: Vec<PlacedText>,
    pub(super) exit_actions: Vec<PlacedText>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Stereotype {
    #[default]
    Plain,
    Choice,
    Fork,
    Join,
    /// A join that was merged into its fork, so the machine has no state for it.
    Folded,
}

pub(super) struct DiagramArrow {
    /// `None` for the initial `[*]` of `region`.
    pub(super) from: Option<StateIndex>,
    /// `None` for the final `[*]` of `region`.
    pub(super) to: Option<StateIndex>,
    /// `shallow` or `deep`.
    pub(super) history: Option<&'static str>,
    pub(super) label: Option<PlacedText>,
    /// The region that it is written in. Its states may belong to others.
    pub(super) region: DiagramRegion,
    pub(super) place: Place,
}

impl StateDiagram {
    /// `state`, and then its ancestors.
    pub(super) fn outwards(&self, state: StateIndex) -> impl Iterator<Item = StateIndex> {
        std::iter::successors(Some(state), |&state| self.states[state].region.owner)
    }

    /// `state` or its ancestor that lies directly in `region`.
    pub(super) fn holder(&self, state: StateIndex, region: DiagramRegion) -> Option<StateIndex> {
        self.outwards(state).find(|&state| self.states[state].region == region)
    }

    /// For each state, the indices of the arrows whose `end` it is.
    pub(super) fn arrows_by(
        &self,
        end: fn(&DiagramArrow) -> Option<StateIndex>,
    ) -> Vec<Vec<usize>> {
        let mut lists = vec![Vec::new(); self.states.len()];
        for (index, arrow) in self.arrows.iter().enumerate() {
            if let Some(state) = end(arrow) {
                lists[state].push(index);
            }
        }
        lists
    }
}
