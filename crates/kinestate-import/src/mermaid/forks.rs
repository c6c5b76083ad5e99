//! Turning a fork, its branches and their join into one state with parallel regions.

use std::collections::HashSet;

use kinestate_compiler::text::quote;
use kinestate_compiler::{Code, Reporter};

use super::diagram::{DiagramArrow, DiagramRegion, StateDiagram, StateIndex, Stereotype};

/// The arrows out of and into each state, kept up to date as forks are folded.
struct ArrowIndex {
    outgoing: Vec<Vec<usize>>,
    incoming: Vec<Vec<usize>>,
    /// The region that each state would move to. No state is walked twice.
    branch_of: Vec<Option<DiagramRegion>>,
}

struct ForkBranches {
    members: Vec<StateIndex>,
    join: Option<StateIndex>,
}

impl StateDiagram {
    pub(super) fn fold_forks(&mut self, report: &mut Reporter) {
        let mut survey = ArrowIndex {
            outgoing: self.arrows_by(|arrow| arrow.from),
            incoming: self.arrows_by(|arrow| arrow.to),
            branch_of: vec![None; self.states.len()],
        };
        for owner in self.states.iter().filter_map(|state| state.region.owner).collect::<Vec<_>>() {
            let state = &mut self.states[owner];
            if std::mem::take(&mut state.kind) != Stereotype::Plain {
                let message = format!("{} holds states, so its mark is left out", quote(&state.id));
                report.warning(Code::NotImported, state.place, message);
            }
        }
        // A nested fork must be folded first, and is usually declared later.
        for fork in (0..self.states.len()).rev() {
            if self.states[fork].kind == Stereotype::Fork
                && let Some(branches) = self.branches(fork, &mut survey)
            {
                self.fold(fork, branches, &mut survey);
            }
        }
        for state in &self.states {
            let loss = match state.kind {
                Stereotype::Fork => "takes only one of its branches",
                Stereotype::Join => "does not wait for its other branches",
                _ => continue,
            };
            let message = format!("{} becomes a plain state, which {loss}", quote(&state.id));
            report.warning(Code::NotImported, state.place, message).help(
                "branches run in parallel if they lie in one block and meet only at one join; \
                 or write them as `--` regions",
            );
        }
    }

    /// Returns `None` if the branches touch each other or other states, or reach several joins.
    fn branches(&self, fork: StateIndex, survey: &mut ArrowIndex) -> Option<ForkBranches> {
        let (mut members, mut join, mut joining) = (Vec::new(), None, HashSet::new());
        for (part, &first) in survey.outgoing[fork].iter().enumerate() {
            let branch = Some(DiagramRegion { owner: Some(fork), part });
            let first =
                self.arrows[first].to.filter(|&to| self.states[to].kind != Stereotype::Join)?;
            let mut waiting = vec![first];
            while let Some(id) = waiting.pop() {
                let state = &self.states[id];
                match (state.kind, survey.branch_of[id]) {
                    (_, seen) if seen == branch => {}
                    _ if state.region != self.states[fork].region => return None,
                    (Stereotype::Join, _) if *join.get_or_insert(id) == id => {
                        _ = joining.insert(part)
                    }
                    (Stereotype::Plain | Stereotype::Choice, None) => {
                        survey.branch_of[id] = branch;
                        members.push(id);
                        let arrows = survey.outgoing[id].iter();
                        waiting.extend(arrows.filter_map(|&arrow| self.arrows[arrow].to));
                    }
                    _ => return None,
                }
            }
        }
        let is_inside = |id: StateIndex| {
            id == fork || survey.branch_of[id].is_some_and(|branch| branch.owner == Some(fork))
        };
        let mut entrances = members.iter().chain(&join).flat_map(|&id| &survey.incoming[id]);
        let is_closed = entrances.all(|&arrow| self.arrows[arrow].from.is_some_and(is_inside));
        let all_join = join.is_none() || joining.len() == survey.outgoing[fork].len();
        (is_closed && all_join && !members.is_empty()).then_some(ForkBranches { members, join })
    }

    fn fold(
        &mut self,
        fork: StateIndex,
        ForkBranches { members, join }: ForkBranches,
        survey: &mut ArrowIndex,
    ) {
        self.states[fork].kind = Stereotype::Plain;
        for (part, arrow) in std::mem::take(&mut survey.outgoing[fork]).into_iter().enumerate() {
            let arrow = &mut self.arrows[arrow];
            (arrow.from, arrow.region) = (None, DiagramRegion { owner: Some(fork), part });
        }
        for member in members {
            let region = survey.branch_of[member].unwrap_or_default();
            self.states[member].region = region;
            for &arrow in &survey.outgoing[member] {
                let arrow = &mut self.arrows[arrow];
                if join.is_some() && arrow.to == join {
                    (arrow.to, arrow.history, arrow.region) = (None, None, region);
                }
            }
        }
        let Some(join) = join else { return };
        // A join with a labelled arrow, a description or actions stays, as a state after the fork.
        let state = &self.states[join];
        let arrows = &survey.outgoing[join];
        let is_bare = state.descriptions.is_empty()
            && state.entry_actions.is_empty()
            && state.exit_actions.is_empty()
            && matches!(arrows[..], [only] if self.arrows[only].label.is_none());
        if is_bare {
            self.states[join].kind = Stereotype::Folded;
            self.arrows[arrows[0]].from = Some(fork);
            survey.outgoing.swap(fork, join);
        } else {
            let (region, place) = (state.region, state.place);
            self.states[join].kind = Stereotype::Plain;
            let (from, to) = (Some(fork), Some(join));
            survey.outgoing[fork] = vec![self.arrows.len()];
            survey.incoming[join] = vec![self.arrows.len()];
            self.arrows.push(DiagramArrow { from, to, history: None, label: None, region, place });
        }
    }
}
