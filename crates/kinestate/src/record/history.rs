//! The calls that have been recorded, and the scenario that they make.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::fmt::Write;

use kinestate_compiler::limits;
use kinestate_core::{Order, Report};

use super::given::Still;
use super::tap::Heard;
use super::words::{Words, guard_line};
use crate::inspect::Inspect;

/// How many calls a bounded tape keeps for each frame, should a game make no updates.
const CALLS_PER_FRAME: usize = 64;
/// What a call that did nothing to be seen expects.
const QUIET: &str = "expect log\n";

#[derive(Clone, Default)]
pub(super) struct Tape {
    takes: VecDeque<Take>,
    /// The machine after the last call. `None` during one.
    last: Option<Still>,
    /// The [identity](crate::inspect::Names::identity) of its chart, to notice a reload.
    chart: u64,
    frames: usize,
    most_frames: Option<usize>,
}

/// One call, or several updates that are alike.
#[derive(Clone)]
struct Take {
    /// The machine as it began, where a recording may have to start from.
    before: Option<Still>,
    /// The lines that lead from the call before.
    given: String,
    /// What each guard answered, in turn.
    answers: BTreeMap<String, Vec<bool>>,
    hooks: String,
    order: Order,
    call: String,
    repeats: u32,
    expects: String,
}

impl Take {
    fn is_update(&self) -> bool {
        matches!(self.order, Order::Update(_))
    }

    /// Takes `next` in as one more repeat, if it is one.
    fn absorb(&mut self, next: &Self) -> bool {
        let alike =
            (self.order, &self.hooks, &self.answers) == (next.order, &next.hooks, &next.answers);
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

impl Tape {
    /// A tape that has calls already has kept nothing to start from later on, so it starts afresh.
    pub(super) fn keep_last(&mut self, frames: usize) {
        *self = Self { most_frames: Some(frames), ..Self::default() };
    }

    /// Writes a call down before it is made, so that it is there if a hook panics.
    pub(super) fn begin(&mut self, machine: &impl Inspect, order: Order) {
        if self.chart != machine.__parts().1.identity() {
            *self = Self {
                chart: machine.__parts().1.identity(),
                most_frames: self.most_frames,
                ..Self::default()
            };
        }
        let now = Still::of(machine);
        let given = match self.last.take() {
            _ if self.takes.is_empty() => String::new(),
            last => now.lines_from(last, machine),
        };
        let before = (self.takes.is_empty() || self.most_frames.is_some()).then_some(now);
        let (call, hooks, expects) =
            (Words::of(machine).order(order), String::new(), String::new());
        self.takes.push_back(Take {
            before,
            given,
            answers: BTreeMap::new(),
            hooks,
            order,
            call,
            repeats: 1,
            expects,
        });
    }

    pub(super) fn end(&mut self, machine: &impl Inspect, heard: &Heard, report: Report) {
        let (words, Some(mut take)) = (Words::of(machine), self.takes.pop_back()) else { return };
        take.answers = words.answers(heard);
        (take.hooks, take.expects) =
            (words.hooks(heard), words.expectations(take.order, heard, report));
        self.frames += usize::from(take.is_update());
        self.last = Some(Still::of(machine));
        if self.most_frames.is_some()
            || !self.takes.back_mut().is_some_and(|last| last.absorb(&take))
        {
            self.takes.push_back(take);
        }
        let Some(most) = self.most_frames else { return };
        while self.frames > most || self.takes.len() > most.saturating_mul(CALLS_PER_FRAME) {
            self.frames -= usize::from(self.takes.pop_front().is_some_and(|take| take.is_update()));
        }
    }

    pub(super) fn scenario(&self, machine: &impl Inspect) -> String {
        let (words, now) = (Words::of(machine), Still::of(machine));
        let first = self.takes.front().filter(|_| self.chart == machine.__parts().1.identity());
        let Some((first, before)) = first.and_then(|first| Some((first, first.before.as_ref()?)))
        else {
            return now.load(machine) + &words.everything();
        };
        // A scenario starts its machine itself, which will do if the game had no hand in that.
        let plain_start = first.order == Order::Start
            && first.hooks.is_empty()
            && first.answers.is_empty()
            && before.checksum(words.tables) == Still::new(words.tables).checksum(words.tables);
        let mut takes = vec![if plain_start {
            Take { given: String::new(), call: String::new(), ..first.clone() }
        } else {
            Take { given: before.load(machine), ..first.clone() }
        }];
        for take in self.takes.iter().skip(1) {
            if !takes.last_mut().is_some_and(|last| last.absorb(take)) {
                takes.push(Take { before: None, ..take.clone() });
            }
        }

        let (mut text, mut standing) = (String::new(), HashMap::new());
        for Take { given, answers, hooks, call, repeats, expects, .. } in &takes {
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
            Some(last) => text + &now.lines_from(Some(last.clone()), machine) + &words.everything(),
            None => text + "# That call did not return.\n",
        }
    }
}
