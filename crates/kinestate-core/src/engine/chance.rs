//! The draw among transitions that have a `chance`.

use super::Engine;
use super::eligibility::TransitionOwner;
use crate::tables::{Span, TableIndex, TableSource, TransitionIndex};
use crate::{Eligibility, Hooks, Store, TraceEvent};

impl<'a, T: TableSource + 'a, S: Store + ?Sized, H: Hooks<T, S> + ?Sized, const PATH: u8>
    Engine<'a, T, S, H, PATH>
{
    /// Draws among the first of `transitions`, which is in the draw, and the later ones that are.
    #[inline(always)]
    pub(super) fn draw(
        &mut self,
        transitions: Span<TransitionIndex>,
        owner: TransitionOwner,
    ) -> TransitionIndex {
        self.out_of_line(|engine| engine.ask_and_draw(transitions, owner))
    }

    #[inline(never)]
    fn ask_and_draw(
        &mut self,
        transitions: Span<TransitionIndex>,
        owner: TransitionOwner,
    ) -> TransitionIndex {
        let tables = self.tables();
        let chances = tables.chances_of(transitions);
        let (mut entrants, mut total) = (0_u64, 0.0);
        for (index, chance) in chances.iter().enumerate() {
            if index == 0
                || (tables.transitions[chance.transition.index()].event == owner.event
                    && self.ask(chance.transition, owner) == Eligibility::InTheDraw)
            {
                entrants |= 1 << index;
                total += chance.weight;
            }
        }
        let (drawn, mut sum) = (self.machine.draw() * total, 0.0);
        let mut winner = TransitionIndex::new(transitions.start as usize);
        for (index, chance) in chances.iter().enumerate() {
            if entrants >> index & 1 != 0 && sum <= drawn {
                winner = chance.transition;
                sum += chance.weight;
            }
        }
        self.hooks.observe(TraceEvent::Drew { winner, total });
        self.report(winner, owner, Eligibility::Enabled);
        winner
    }
}
