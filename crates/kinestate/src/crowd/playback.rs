//! The timelines of a packed instance, in an update that visits it.

use kinestate_core::time::Micros;

use super::modes::Shared;
use super::shard::Shard;
use super::update::FrameTimes;
use crate::Instance;

impl Shard {
    /// Gives the players of `lane` their weights and pace for its inputs now. Returns true if this update
    /// reaches a cue that only the engine can report.
    #[inline(never)]
    pub(super) fn prepare_players(
        &mut self,
        lane: usize,
        (plan, modes): Shared<'_>,
        spare: &mut Instance,
        frame: FrameTimes,
        has_cue_hook: bool,
    ) -> bool {
        let players = &modes.get(self.heads[lane].mode).players;
        if self.reweigh.has(lane) {
            self.reweigh.remove(lane);
            self.copy_logic(lane, (plan, modes), frame.before, spare);
            for &index in players.iter().filter(|&&it| modes.players[it].follows_inputs) {
                let player = &modes.players[index];
                player.store(&mut self.playing[player.column], lane, spare.machine());
                self.players[index].insert(lane);
            }
        }
        players.iter().map(|&it| &modes.players[it]).any(|player| {
            let mut passes_a_cue = false;
            if player.has_cues && (has_cue_hook || player.may_lose_cues) {
                let (columns, update) = (&self.playing[player.column], (plan.tables(), frame.dt));
                player.each_cue(columns, lane, update, |_| passes_a_cue = true);
            }
            passes_a_cue
        })
    }

    /// Advances the players of `lane`, and logs the cues that they pass.
    #[inline(never)]
    pub(super) fn advance_players(&mut self, lane: usize, (plan, modes): Shared<'_>, dt: Micros) {
        let id = self.id(lane);
        for player in modes.get(self.heads[lane].mode).players.iter().map(|&it| &modes.players[it])
        {
            let columns = &mut self.playing[player.column];
            if player.has_cues {
                let log = |cue| self.events.cues.push((id, cue, player.state));
                player.each_cue(columns, lane, (plan.tables(), dt), log);
            }
            player.advance(columns, lane, dt);
        }
    }
}
