//! Polls: updates that ask guards, and do nothing for as long as the answers stay the same.

use kinestate_core::Call;
use kinestate_core::tables::GuardIndex;

use super::effects::InstanceHost;
use super::host::CrowdHost;
use super::modes::Shared;
use super::shard::Shard;
use super::update::{FrameTimes, Scratch};
use crate::instance::host::HostHooks;

/// The guards that the engine asked, in order, with their answers.
pub(super) type Poll = [(GuardIndex, bool)];

impl Shard {
    /// Asks the guards of `poll` for a packed instance. If one has another answer, the engine makes the
    /// update, with the answers so far.
    #[inline(always)]
    pub(super) fn poll<H: CrowdHost + ?Sized>(
        &mut self,
        (lane, poll): (usize, &Poll),
        (plan, modes): Shared<'_>,
        scratch: &mut Scratch,
        frame: FrameTimes,
        game: &mut H,
    ) {
        self.copy_logic(lane, (plan, modes), frame.now, &mut scratch.instance);
        let (chart, store) = scratch.instance.disturb();
        let host = &mut InstanceHost::new(plan, game, self.id(lane), None);
        let hooks = &mut HostHooks::new(chart, host);
        let differs = |&(guard, answer): &_| {
            Call::new(chart.tables(), &mut *store, hooks).ask_guard(guard) != answer
        };
        if let Some(last) = poll.iter().position(differs) {
            scratch.answers.extend(poll[..last].iter().map(|it| it.1).chain([!poll[last].1]));
            self.visit_whole(lane, (plan, modes), scratch, frame, game);
            return scratch.answers.clear();
        }
        self.drop_triggers(lane, plan);
        self.awake.insert(lane);
        self.visited += 1;
    }
}
