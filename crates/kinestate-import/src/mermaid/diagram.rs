//! A diagram as it was drawn: states, and the arrows between them.

use kinestate_compiler::{Place, Text};

/// An index into [`Diagram::states`].
pub(super) type StateId = usize;

#[derive(Default)]
pub(super) struct Diagram {
    pub(super) header: Place,
    pub(super) descriptions: Vec<String>,
    /// In the order of their first mention.
    pub(super) states: Vec<State>,
    pub(super) arrows: Vec<Arrow>,
}

/// The top level or the inside of a state, or one part of it between `--` lines.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Region {
    pub(super) owner: Option<StateId>,
    pub(super) part: usize,
}

#[derive(Default)]
pub(super) struct State {
    pub(super) id: String,
    /// Where it is marked with its kind, or else first mentioned.
    pub(super) place: Place,
    pub(super) kind: Kind,
    pub(super) region: Region,
    pub(super) descriptions: Vec<String>,
    pub(super) entry_actions: Vec<Text>,
    pub(super) exit_actions: Vec<Text>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Kind {
    #[default]
    Plain,
    Choice,
    Fork,
    Join,
    /// A join that has become the end of a fork's branches, and is no state of the machine.
    Folded,
}

pub(super) struct Arrow {
    /// `None` is the start of `region`.
    pub(super) from: Option<StateId>,
    /// `None` is the end of `region`.
    pub(super) to: Option<StateId>,
    /// `shallow` or `deep`.
    pub(super) history: Option<&'static str>,
    pub(super) label: Option<Text>,
    /// Where it is written, which need not be where its states lie.
    pub(super) region: Region,
    pub(super) place: Place,
}

impl Diagram {
    /// `state`, and then each state around it.
    pub(super) fn outwards(&self, state: StateId) -> impl Iterator<Item = StateId> {
        std::iter::successors(Some(state), |&state| self.states[state].region.owner)
    }

    /// The state of `region` that is or holds `state`.
    pub(super) fn holder(&self, state: StateId, region: Region) -> Option<StateId> {
        self.outwards(state).find(|&state| self.states[state].region == region)
    }

    /// For each state, the indices of the arrows whose `end` it is.
    pub(super) fn arrows_by(&self, end: fn(&Arrow) -> Option<StateId>) -> Vec<Vec<usize>> {
        let mut lists = vec![Vec::new(); self.states.len()];
        for (index, arrow) in self.arrows.iter().enumerate() {
            if let Some(state) = end(arrow) {
                lists[state].push(index);
            }
        }
        lists
    }
}
