//! Cues that come twice, not at all, or when the state is about to end.

use std::collections::BTreeMap;

use kinestate_compiler::Code;
use kinestate_compiler::text::{self, quote};
use kinestate_core::Mixing;
use kinestate_core::tables::{
    Clip, CueDef, EventIndex, ListIndex, Pose, StateIndex, TableIndex, Target, Test, TextIndex,
    TransitionIndex, WrapMode,
};
use kinestate_core::time::Micros;

use super::{Checker, slow_frame_at};

/// Phases that differ by no more than this part of a lap count as equal, as rounded times do.
const PHASE_TOLERANCE: f64 = 0.01;

/// A cue so early in a looping timeline that the frame which ends one lap can reach it in the next.
#[derive(Clone, Copy)]
struct EarlyCue {
    state: StateIndex,
    cue: CueDef,
    /// How much of the timeline a slow frame plays.
    frame: Micros,
    /// The greatest `exitTime` that leaves a slow frame between the exit and the cue.
    latest_safe_exit: f64,
}

impl Checker<'_> {
    pub(super) fn check_cues(&mut self) {
        let (analysis, tables) = (self.analysis, self.analysis.tables);
        let mut earliest_in_region = vec![None; tables.regions.len()];
        for (state, pose) in analysis.states().zip(&tables.animation.poses) {
            self.check_alignment(pose);
            self.check_wrap_modes(pose);
            let early = self.early_cue(state, pose);
            for transition in tables.state(state).transitions.ids() {
                self.check_exit(transition, early);
            }
            let known = &mut earliest_in_region[tables.state(state).region.index()];
            *known = earliest([*known, early].into_iter().flatten());
        }
        for (region, early) in tables.regions.iter().zip(earliest_in_region) {
            for transition in region.wildcards.ids() {
                self.check_exit(transition, early);
            }
        }
    }

    /// A blend reports the cues of its heavier entry, so neighbours must agree on their phases.
    fn check_alignment(&mut self, pose: &Pose) {
        let origins = &self.origins.entries;
        for &[(lower, lower_clip), (upper, upper_clip)] in self.leading_clips(pose).array_windows()
        {
            let (lower_phases, upper_phases) = (self.phases(lower_clip), self.phases(upper_clip));
            let looping = lower_clip.loops() && upper_clip.loops();
            let misaligned = lower_phases.iter().find_map(|(cue, lower)| {
                let upper = upper_phases.get(cue)?;
                (!are_aligned(lower, upper, looping)).then_some((cue.0, lower, upper))
            });
            let Some((name, in_lower, in_upper)) = misaligned else { continue };
            let cause = format!(
                "the cue {} comes at {} of this entry's timeline and at {} of its neighbour's, so it can come twice or not at all while the blend moves",
                self.cue_name(name),
                percentages(in_upper),
                percentages(in_lower)
            );
            let fix =
                "align the cues: put each at the same fraction of the duration in both timelines";
            if let Some(warning) =
                self.warn(Code::MisalignedCues, origins[upper.index()].place, cause, fix)
            {
                warning.related(origins[lower.index()].place, "the neighbour");
            }
        }
    }

    /// A blend wraps as its heaviest entry does, so it would loop or stop as the weights happen to be.
    fn check_wrap_modes(&mut self, pose: &Pose) {
        let clips = self.leading_clips(pose);
        let place = |loops| {
            Some(
                self.origins.entries[clips.iter().find(|it| it.1.loops() == loops)?.0.index()]
                    .place,
            )
        };
        let Some((looping, once)) = place(true).zip(place(false)) else { return };
        let cause = "this entry plays once while another loops, so the whole blend stops at its end whenever this one is the heaviest";
        let fix = r#"give every entry of the blend `"timelineWrapMode": "loop"`, or none of them"#;
        if let Some(warning) = self.warn(Code::MixedWrapModes, once, cause.into(), fix) {
            warning.related(looping, "this one loops");
        }
    }

    /// Cues are reported before the pass, so an exit at the end of a lap comes after the next lap's first.
    fn check_exit(&mut self, id: TransitionIndex, early: Option<EarlyCue>) {
        let (analysis, transition) = (self.analysis, self.analysis.transition(id));
        let Some(EarlyCue { state, cue, frame, latest_safe_exit }) = early else { return };
        if transition.event != EventIndex::UPDATE
            || transition.target == Target::None
            || analysis.dead(id).is_some()
        {
            return;
        }
        for test in transition.tests.ids() {
            let Test::ExitTime(fraction @ 1..) = analysis.tables.tests[test.index()] else {
                continue;
            };
            if fraction as f64 / Test::WHOLE as f64 <= latest_safe_exit {
                continue;
            }
            let cause = format!(
                "{} loops, so the frame that takes this transition can first report the next lap's cue {} at {}",
                self.state(state),
                self.cue_name(cue.name),
                text::time(cue.time)
            );
            let mut fix = format!("move the cue at least {}ms into the lap", frame.div_ceil(1000));
            let safe = (latest_safe_exit * 100.0).floor() / 100.0;
            if safe > 0.0 {
                fix += &format!(", or lower `exitTime` to {safe}");
            }
            fix += r#"; to play one lap only, use `"timelineWrapMode": "once"`"#;
            self.warn(Code::CueBeforeExit, self.origins.tests[test.index()].place, cause, fix);
        }
    }

    fn early_cue(&self, state: StateIndex, pose: &Pose) -> Option<EarlyCue> {
        let animation = &self.analysis.tables.animation;
        let speed = self.constant_speed(pose)?;
        earliest(self.leading_clips(pose).into_iter().filter_map(|(_, clip)| {
            let timeline = animation.timelines[clip.timeline.index()];
            let cues = timeline.cues.of(&animation.cues);
            let (cue, distance) = match speed < 0.0 && clip.wrap != WrapMode::PingPong {
                true => cues.last().map(|&cue| (cue, timeline.duration - cue.time))?,
                false => cues.first().map(|&cue| (cue, cue.time))?,
            };
            let frame = slow_frame_at(speed * clip.speed);
            // A cue at the very end belongs to the lap that it ends.
            let is_early = clip.loops() && distance < frame.min(timeline.duration);
            is_early.then(|| {
                let margin = (frame - distance) as f64 / animation.duration(clip) as f64;
                EarlyCue { state, cue, frame, latest_safe_exit: 1.0 - margin }
            })
        }))
    }

    /// The clips of `pose` that take turns at giving the state its cues and its `exitTime`.
    fn leading_clips(&self, pose: &Pose) -> Vec<(ListIndex, Clip)> {
        let animation = &self.analysis.tables.animation;
        let clip = |entry: ListIndex| {
            let clip = animation.entries[entry.index()].clip?;
            (animation.timelines[clip.timeline.index()].duration > 0).then_some((entry, clip))
        };
        match pose.mixing() {
            Mixing::Mean => pose.entries.ids().filter_map(clip).collect(),
            Mixing::Layered => Vec::new(),
        }
    }

    /// The sorted phases, from 0 to 1, of the cues with each name and child path.
    fn phases(&self, clip: Clip) -> BTreeMap<(TextIndex, TextIndex), Vec<f64>> {
        let animation = &self.analysis.tables.animation;
        let timeline = animation.timelines[clip.timeline.index()];
        let mut phases = BTreeMap::<_, Vec<_>>::new();
        for cue in timeline.cues.of(&animation.cues) {
            let phase = cue.time as f64 / timeline.duration as f64;
            phases.entry((cue.name, cue.child_path)).or_default().push(phase);
        }
        phases
    }

    fn cue_name(&self, name: TextIndex) -> String {
        quote(self.analysis.compiled.names.texts.name(name.index()))
    }
}

fn earliest(cues: impl Iterator<Item = EarlyCue>) -> Option<EarlyCue> {
    cues.min_by(|a, b| a.latest_safe_exit.total_cmp(&b.latest_safe_exit))
}

/// In a loop the end of a lap is also its start, so the last cue of one list may match the other's first.
fn are_aligned(one: &[f64], other: &[f64], looping: bool) -> bool {
    let matches = |one: &[f64], other: &[f64], shift: usize| {
        let next_lap = other.iter().map(|phase| phase + 1.0);
        let other = other.iter().copied().chain(next_lap).skip(shift);
        one.iter().zip(other).all(|(a, b)| (a - b).abs() <= PHASE_TOLERANCE)
    };
    one.len() == other.len()
        && (matches(one, other, 0)
            || (looping && (matches(one, other, 1) || matches(other, one, 1))))
}

fn percentages(phases: &[f64]) -> String {
    const SHOWN: usize = 4;
    let shown: Vec<_> =
        phases.iter().take(SHOWN).map(|phase| format!("{:.0}%", phase * 100.0)).collect();
    shown.join(", ") + if phases.len() > SHOWN { "…" } else { "" }
}
