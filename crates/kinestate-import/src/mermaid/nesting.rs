//! Deciding which block a state lies in. An id means one state throughout a diagram, and any
//! number of blocks may mention it.

use std::collections::HashMap;

use kinestate_compiler::text::quote;
use kinestate_compiler::{Code, Place, Reporter, limits};

use super::cursor::Lexeme;
use super::diagram::{DiagramRegion, DiagramState, StateDiagram, StateIndex};
use crate::machine::report_limit;

/// How a statement mentions a state.
#[derive(Clone, Copy)]
pub(super) enum MentionKind {
    Note,
    Target,
    Source,
    Declaration,
    /// The statement opens its `{ … }` body, or is a start arrow to it.
    Anchor,
}

/// How strong the evidence is that a state belongs to the block that mentions it. Weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ClaimStrength {
    None,
    TargetInBlock,
    AnchorAtTop,
    SourceInBlock,
    DeclaredInBlock,
}

struct BlockClaim {
    strength: ClaimStrength,
    depth: usize,
    place: Place,
    /// An equally strong mention in another block.
    rival: Option<Place>,
}

/// The ids of a diagram, each with the best claim to it so far.
#[derive(Default)]
pub(super) struct BlockClaims<'t> {
    ids: HashMap<&'t str, StateIndex>,
    best: Vec<BlockClaim>,
}

impl<'t> BlockClaims<'t> {
    /// Records a mention of `id` inside the `open` blocks, outermost first, and returns its state.
    pub(super) fn mention(
        &mut self,
        id: Lexeme<'t>,
        mention: MentionKind,
        open: &[DiagramRegion],
        states: &mut Vec<DiagramState>,
    ) -> StateIndex {
        let (region, depth, place) = (open[open.len() - 1], open.len(), id.place);
        let state = *self.ids.entry(id.value).or_insert_with(|| {
            states.push(DiagramState {
                id: id.value.into(),
                place,
                region,
                ..DiagramState::default()
            });
            self.best.push(BlockClaim { strength: ClaimStrength::None, depth, place, rival: None });
            states.len() - 1
        });
        let strength = match (mention, region.owner) {
            _ if open.iter().any(|block| block.owner == Some(state)) => return state,
            (MentionKind::Anchor, None) => ClaimStrength::AnchorAtTop,
            (MentionKind::Note, _) | (_, None) => return state,
            (MentionKind::Target, _) => ClaimStrength::TargetInBlock,
            (MentionKind::Source, _) => ClaimStrength::SourceInBlock,
            (MentionKind::Declaration | MentionKind::Anchor, _) => ClaimStrength::DeclaredInBlock,
        };
        let best = &mut self.best[state];
        let is_tie = strength == best.strength && region != states[state].region;
        // An outer block may well draw arrows for the states of an inner one.
        let is_doubtful =
            is_tie && (depth == best.depth || strength == ClaimStrength::DeclaredInBlock);
        if strength > best.strength || (is_tie && depth >= best.depth) {
            *best = BlockClaim { strength, depth, place, rival: is_doubtful.then_some(best.place) };
            states[state].region = region;
        } else if is_doubtful {
            best.rival = Some(place);
        }
        state
    }

    pub(super) fn report_rivals(&self, states: &[DiagramState], report: &mut Reporter) {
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

impl StateDiagram {
    /// Moves a state that would lie inside itself to the top level.
    pub(super) fn break_cycles(&mut self, report: &mut Reporter) {
        for id in 0..self.states.len() {
            if self.outwards(id).skip(1).take(limits::STATE_DEPTH).any(|outer| outer == id) {
                let state = &mut self.states[id];
                state.region = DiagramRegion::default();
                let message = format!(
                    "{} would lie inside itself, so it is put at the top level",
                    quote(&state.id)
                );
                report.warning(Code::NotImported, state.place, message);
            }
        }
    }

    /// Later steps recurse into nested states, and rely on this limit.
    pub(super) fn check_depth(&self, report: &mut Reporter) -> Option<()> {
        let is_too_deep = |&id: &StateIndex| self.outwards(id).nth(limits::STATE_DEPTH).is_some();
        match (0..self.states.len()).find(is_too_deep) {
            Some(id) => report_too_deep(self.states[id].place, report),
            None => Some(()),
        }
    }
}

pub(super) fn report_too_deep(place: Place, report: &mut Reporter) -> Option<()> {
    report_limit(&format!("{} levels of nested states", limits::STATE_DEPTH), place, report)
}
