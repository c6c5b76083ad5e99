//! The calls that have been recorded, and the scenario that they make.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::fmt::Write;

use kinestate_compiler::limits;
use kinestate_core::{CallKind, Report};

use super::hooks::CallLog;
use super::snapshot::StoreSnapshot;
use super::writer::{ScenarioWriter, guard_line};
use crate::any::Inspect;

/// Limits the calls that `keep_last` keeps per frame, in case a game makes no updates.
const CALLS_PER_FRAME: usize = 64;
/// The `expect` line of a call that logged nothing.
const QUIET: &str = "expect log\n";

#[derive(Clone, Default)]
pub(super) struct CallHistory {
    calls: VecDeque<RecordedCall>,
    /// The machine after the last call. `None` during one.
    last: Option<StoreSnapshot>,
    /// The [identity](crate::names::ChartNames::identity) of its chart, to detect a reload.
    chart: u64,
    frames: usize,
    most_frames: Option<usize>,
}

/// One call, or a run of identical updates.
#[derive(Clone)]
struct RecordedCall {
    /// The machine before the call, if the recording may have to start here.
    before: Option<StoreSnapshot>,
    /// The lines for what the game changed since the previous call.
    given: String,
    /// What each guard answered, in turn.
    answers: BTreeMap<String, Vec<bool>>,
    hooks: String,
    kind: CallKind,
    call: String,
    repeats: u32,
    expects: String,
}

impl RecordedCall {
    fn is_update(&self) -> bool {
        matches!(self.kind, CallKind::Update(_))
    }

    /// Merges `next` into this call's repeats if it is identical. Returns true if it did.
    fn absorb(&mut self, next: &Self) -> bool {
        let alike =
            (self.kind, &self.hooks, &self.answers) == (next.kind, &next.hooks, &next.answers);
        let steady = self.answers.values().all(|answers| answers.len() == 1);
        let quiet = next.given.is_empty() && self.expects == QUIET && next.expects == QUIET;
        let absorbs = self.is_update()
            && alike
            && steady
            && quiet
            && self.repeats + next.repeats <= limits::REPEATS;
        self.repeats += if absorbs { next.repeats } else { 0 };
        absorbs
    }
}

impl CallHistory {
    /// Discards the calls so far, which have no snapshots to start a shorter recording from.
    pub(super) fn keep_last(&mut self, frames: usize) {
        *self = Self { most_frames: Some(frames), ..Self::default() };
    }

    /// Records a call before it is made, so that it is kept if a hook panics.
    pub(super) fn begin(&mut self, machine: &impl Inspect, kind: CallKind) {
        if self.chart != machine.__parts().1.identity() {
            *self = Self {
                chart: machine.__parts().1.identity(),
                most_frames: self.most_frames,
                ..Self::default()
            };
        }
        let now = StoreSnapshot::of(machine);
        let given = match self.last.take() {
            _ if self.calls.is_empty() => String::new(),
            last => now.lines_from(last, machine),
        };
        let before = (self.calls.is_empty() || self.most_frames.is_some()).then_some(now);
        let (call, hooks, expects) =
            (ScenarioWriter::of(machine).order(kind), String::new(), String::new());
        self.calls.push_back(RecordedCall {
            before,
            given,
            answers: BTreeMap::new(),
            hooks,
            kind,
            call,
            repeats: 1,
            expects,
        });
    }

    pub(super) fn end(&mut self, machine: &impl Inspect, call_log: &CallLog, report: Report) {
        let (writer, Some(mut recorded)) = (ScenarioWriter::of(machine), self.calls.pop_back())
        else {
            return;
        };
        recorded.answers = writer.answers(call_log);
        (recorded.hooks, recorded.expects) =
            (writer.hooks(call_log), writer.expectations(recorded.kind, call_log, report));
        self.frames += usize::from(recorded.is_update());
        self.last = Some(StoreSnapshot::of(machine));
        if self.most_frames.is_some()
            || !self.calls.back_mut().is_some_and(|last| last.absorb(&recorded))
        {
            self.calls.push_back(recorded);
        }
        let Some(most) = self.most_frames else { return };
        while self.frames > most || self.calls.len() > most.saturating_mul(CALLS_PER_FRAME) {
            self.frames -=
                usize::from(self.calls.pop_front().is_some_and(|recorded| recorded.is_update()));
        }
    }

    pub(super) fn scenario(&self, machine: &impl Inspect) -> String {
        let (writer, now) = (ScenarioWriter::of(machine), StoreSnapshot::of(machine));
        let first = self.calls.front().filter(|_| self.chart == machine.__parts().1.identity());
        let Some((first, before)) = first.and_then(|first| Some((first, first.before.as_ref()?)))
        else {
            return now.load(machine) + &writer.everything();
        };
        // A scenario starts its machine itself, which is enough if the game did not affect the start.
        let plain_start = first.kind == CallKind::Start
            && first.hooks.is_empty()
            && first.answers.is_empty()
            && before.checksum(writer.tables)
                == StoreSnapshot::new(writer.tables).checksum(writer.tables);
        let mut calls = vec![if plain_start {
            RecordedCall { given: String::new(), call: String::new(), ..first.clone() }
        } else {
            RecordedCall { given: before.load(machine), ..first.clone() }
        }];
        for recorded in self.calls.iter().skip(1) {
            if !calls.last_mut().is_some_and(|last| last.absorb(recorded)) {
                calls.push(RecordedCall { before: None, ..recorded.clone() });
            }
        }

        let (mut text, mut standing) = (String::new(), HashMap::new());
        for RecordedCall { given, answers, hooks, call, repeats, expects, .. } in &calls {
            text += given;
            for (guard, answers) in answers {
                let was = standing.insert(guard, answers[answers.len() - 1]).unwrap_or(false);
                if answers[..] != [was] {
                    text += &guard_line(guard, answers);
                }
            }
            let repeats = if *repeats > 1 { format!(" x{repeats}") } else { String::new() };
            _ = write!(
                text,
                "{hooks}{call}{repeats}{}{expects}",
                if call.is_empty() { "" } else { "\n" }
            );
        }
        match &self.last {
            Some(last) => {
                text + &now.lines_from(Some(last.clone()), machine) + &writer.everything()
            }
            None => text + "# That call did not return.\n",
        }
    }
}
