//! Deciding which block a state lies in. An id means one state throughout a diagram, and any
//! number of blocks may mention it.

use std::collections::HashMap;

use kinestate_compiler::text::quote;
use kinestate_compiler::{Code, Place, Reporter, limits};

use super::cursor::Word;
use super::diagram::{Diagram, Region, State, StateId};
use super::report_limit;

/// How a statement mentions a state.
#[derive(Clone, Copy)]
pub(super) enum Mention {
    Note,
    Target,
    Source,
    Declaration,
    /// It has a body there, or the start arrow leads to it.
    Anchor,
}

/// How strongly a mention says that the state lies where the mention stands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    None,
    TargetInBlock,
    AnchorAtTop,
    SourceInBlock,
    DeclaredInBlock,
}

struct Claim {
    strength: Strength,
    depth: usize,
    place: Place,
    /// A mention in another block that has as good a claim.
    rival: Option<Place>,
}

/// The ids of a diagram, each with the best claim to it so far.
#[derive(Default)]
pub(super) struct Claims<'t> {
    ids: HashMap<&'t str, StateId>,
    best: Vec<Claim>,
}

impl<'t> Claims<'t> {
    /// The state called `id`, mentioned inside the `open` blocks, outermost first.
    pub(super) fn mention(
        &mut self,
        id: Word<'t>,
        mention: Mention,
        open: &[Region],
        states: &mut Vec<State>,
    ) -> StateId {
        let (region, depth, place) = (open[open.len() - 1], open.len(), id.place);
        let state = *self.ids.entry(id.value).or_insert_with(|| {
            states.push(State { id: id.value.into(), place, region, ..State::default() });
            self.best.push(Claim { strength: Strength::None, depth, place, rival: None });
            states.len() - 1
        });
        let strength = match (mention, region.owner) {
            _ if open.iter().any(|block| block.owner == Some(state)) => return state,
            (Mention::Anchor, None) => Strength::AnchorAtTop,
            (Mention::Note, _) | (_, None) => return state,
            (Mention::Target, _) => Strength::TargetInBlock,
            (Mention::Source, _) => Strength::SourceInBlock,
            (Mention::Declaration | Mention::Anchor, _) => Strength::DeclaredInBlock,
        };
        let best = &mut self.best[state];
        let is_tie = strength == best.strength && region != states[state].region;
        // An outer block may well draw arrows for the states of an inner one.
        let is_doubtful = is_tie && (depth == best.depth || strength == Strength::DeclaredInBlock);
        if strength > best.strength || (is_tie && depth >= best.depth) {
            *best = Claim { strength, depth, place, rival: is_doubtful.then_some(best.place) };
            states[state].region = region;
        } else if is_doubtful {
            best.rival = Some(place);
        }
        state
    }

    pub(super) fn report_rivals(&self, states: &[State], report: &mut Reporter) {
        for (claim, state) in self.best.iter().zip(states) {
            let Some(rival) = claim.rival else { continue };
            let message = format!("{} is one state, and is put in this block", quote(&state.id));
            report
                .warning(Code::NotImported, claim.place, message)
                .related(rival, "this block uses it too")
                .help("if two states are meant, give each an id of its own");
        }
    }
}

impl Diagram {
    /// Moves a state that would lie inside itself to the top level.
    pub(super) fn break_rings(&mut self, report: &mut Reporter) {
        for id in 0..self.states.len() {
            if self.outwards(id).skip(1).take(limits::STATE_DEPTH).any(|outer| outer == id) {
                let state = &mut self.states[id];
                state.region = Region::default();
                let message = format!(
                    "{} would lie inside itself, so it is put at the top level",
                    quote(&state.id)
                );
                report.warning(Code::NotImported, state.place, message);
            }
        }
    }

    /// What follows recurses, and relies on this for its bound.
    pub(super) fn check_depth(&self, report: &mut Reporter) -> Option<()> {
        let is_too_deep = |&id: &StateId| self.outwards(id).nth(limits::STATE_DEPTH).is_some();
        match (0..self.states.len()).find(is_too_deep) {
            Some(id) => report_too_deep(self.states[id].place, report),
            None => Some(()),
        }
    }
}

pub(super) fn report_too_deep(place: Place, report: &mut Reporter) -> Option<()> {
    report_limit(&format!("{} levels of nested states", limits::STATE_DEPTH), place, report)
}
