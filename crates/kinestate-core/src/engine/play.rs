//! Playing the timelines of states, and reporting their cues.

use super::Engine;
use crate::animation::lap::Fraction;
use crate::store::regions::LAPPED;
use crate::tables::{
    Clip, CueIndex, Features, RegionIndex, Span, StateIndex, TableIndex, TableSource,
    TransitionIndex,
};
use crate::{Hooks, Playback, Store};

impl<'a, T: TableSource + 'a, S: Store + ?Sized, H: Hooks<T, S> + ?Sized, const PATH: u8>
    Engine<'a, T, S, H, PATH>
{
    /// Moves everything that plays, in the order of an instance's clips.
    #[inline(always)]
    pub(super) fn play_all(&mut self) {
        if !self.uses(Features::CROSSFADES) {
            return self.walk_active(self.tables().roots, Self::play);
        }
        for region in self.tables().roots.ids() {
            if let Some(layer) = self.machine.layer_of(region) {
                self.machine.advance_crossfade(layer, self.dt);
            }
            self.walk_active(Span::only(region), Self::play);
        }
    }

    /// Advances the timelines of the active `state`, and reports the cues that they pass.
    pub(super) fn play(&mut self, state: StateIndex) {
        let (pose, region) = (self.machine.pose(state), self.tables().state(state).region);
        if pose.entries.is_empty() {
            return;
        }
        let before = match pose.plays_at_its_time() {
            true => Playback { state, played: self.time_before(region), backwards: false },
            false => self.machine.playback(state),
        };
        let travel = self.machine.travel(before, self.dt);
        self.machine.set_playback(travel.to);
        if self.uses(Features::EXIT_CARRY) {
            self.machine.set_travel(region, travel.from, travel.distance);
            self.marked = true;
        }
        let animation = &self.tables().animation;
        let report = |engine: &mut Self, clip| {
            let sweep = animation.sweep(pose, clip, travel);
            engine.machine.mark_stale();
            if sweep.laps > 0 {
                engine.machine.mark(region, LAPPED);
                engine.marked = true;
            }
            if !animation.timelines[clip.timeline.index()].cues.is_empty() {
                engine.report_cues(state, animation.cues_passed(sweep));
            }
        };
        match travel.leader {
            Some((leader, _)) => report(self, leader),
            None if pose.is_synced() => {}
            None => self.each_weighted_clip(state, report),
        }
    }

    /// Puts a state that has just been entered at its offset, and reports the cues that lie there.
    pub(super) fn start_playing(&mut self, state: StateIndex) {
        let (animation, pose) = (&self.tables().animation, self.machine.pose(state));
        if self.uses(Features::TIMING) {
            self.machine.start_playback(state, self.offset, self.pass_dt());
        }
        let Playback { played, backwards, .. } = self.machine.playback(state);
        let report = |engine: &mut Self, clip| {
            engine.report_cues(state, animation.cues_at(clip, pose.playhead(played), backwards));
        };
        if !pose.is_synced() {
            self.each_weighted_clip(state, report);
        } else if let Some(leader) = self.machine.leader(state) {
            report(self, leader);
        }
    }

    /// The start offset for the timelines that `transition` enters. Call it before `region` is exited.
    pub(super) fn offset_of(
        &self,
        transition: TransitionIndex,
        region: RegionIndex,
    ) -> Option<Fraction> {
        let (machine, offsets) = (&self.machine, &self.tables().animation.offsets);
        let found = offsets.binary_search_by_key(&transition, |offset| offset.transition).ok()?;
        offsets[found].fraction.map(Fraction::new).or_else(|| {
            let next = |last| machine.next_active_in(region, last);
            let leaving = core::iter::successors(next(None), |&last| next(Some(last)));
            leaving.filter_map(|state| machine.exact_progress(state)).last()
        })
    }

    /// Visits each clip with a weight above 0. Weights are read late: a cue's hook may change inputs.
    #[inline(always)]
    fn each_weighted_clip(&mut self, state: StateIndex, visit: impl Fn(&mut Self, Clip)) {
        let animation = &self.tables().animation;
        let weights = self.machine.weights(self.machine.pose(state));
        for entry in weights.entries.ids() {
            if let Some(clip) = animation.entries[entry.index()].clip
                && self.machine.weight(&weights, entry) > 0.0
            {
                visit(self, clip);
            }
        }
    }

    /// Gives `cues` to the host, unless they are lost because their layer has no weight.
    #[inline(always)]
    fn report_cues(&mut self, state: StateIndex, cues: impl Iterator<Item = CueIndex>) {
        let layer = self.machine.layer_of(self.tables().state(state).region);
        if layer.is_some_and(|layer| self.machine.layer_weight(layer) <= 0.0) {
            return;
        }
        for cue in cues {
            let (hooks, handle) = self.host();
            hooks.cue(cue, state, handle);
        }
    }
}
