//! Sleep. A pass that takes nothing proves that the next ones will take nothing either, until an input
//! [wakes](crate::chart::wakers) the instance or a test of time changes its result.

#![warn(clippy::wildcard_enum_match_arm)]

use kinestate_core::tables::{StateIndex, TableIndex, Test, TestIndex, TransitionIndex};
use kinestate_core::time::Micros;
use kinestate_core::{Eligibility, ExitWindow, RawMachine, Round, TraceEvent};

use crate::chart::LoadedTables;
use crate::chart::wakers::update_transitions;

/// How long an instance can leave out its passes.
#[derive(Clone, Copy)]
pub(crate) struct Sleep {
    /// Updates may leave out their pass while their deltas add up to less than this.
    pub(crate) wake_in: Micros,
    /// Whether that time follows from a pace, which any number may change.
    pub(crate) follows_pace: bool,
}

/// Works out from the trace of an update how long the instance can sleep.
pub(crate) struct SleepWatch {
    wake_in: Micros,
    /// Whether a playhead has an `exitTime` to reach, which its time in state does not tell.
    follows_pace: bool,
    /// The last time that an expression gave, or that a cooldown had left.
    last_time: Micros,
}

impl SleepWatch {
    pub(crate) const NEW: Self = Self { wake_in: Micros::MAX, follows_pace: false, last_time: 0 };

    /// How long `machine`, which has had the update, can sleep.
    #[inline(always)]
    pub(crate) fn finish(&self, machine: RawMachine<&LoadedTables, &[u8]>) -> Sleep {
        // A trigger that outlasts a pass has a buffer, and drops at some later time.
        let is_awake = self.wake_in == 0 || !machine.is_running() || machine.has_fired_trigger();
        let wake_in = match self.follows_pace {
            _ if is_awake => 0,
            true => self.wake_in.min(time_to_an_exit(machine)),
            false => self.wake_in,
        };
        Sleep { wake_in, follows_pace: self.follows_pace }
    }

    #[inline(always)]
    pub(crate) fn observe(&mut self, tables: &LoadedTables, event: TraceEvent) {
        let wake_in = match event {
            TraceEvent::Asked { transition, state, time, eligibility } => match eligibility {
                Eligibility::Enabled => 0,
                Eligibility::Failed(test) => self.fails_for(tables, test, state, time),
                // A wildcard whose target is active bars the later ones, but only while its tests hold.
                Eligibility::AlreadyActive if bars_for_a_time(tables, transition, state) => 0,
                // Only a transition changes the first three, and the winner of a draw is asked again.
                Eligibility::AlreadyActive
                | Eligibility::OnStack
                | Eligibility::NothingToResume
                | Eligibility::InTheDraw => return,
            },
            TraceEvent::DataTime { limit: time, .. } | TraceEvent::Cooling { left: time, .. } => {
                self.last_time = time;
                return;
            }
            TraceEvent::Round(Round::Update) => return,
            TraceEvent::Read { operand, .. } if operand.is_polled() => 0,
            TraceEvent::Round(_) | TraceEvent::TriggerDropped { .. } => 0,
            // These change nothing, or follow from one of the above.
            TraceEvent::Read { .. }
            | TraceEvent::RoundEnded(_)
            | TraceEvent::Fields(_)
            | TraceEvent::Travelled { .. }
            | TraceEvent::Moving { .. }
            | TraceEvent::Drew { .. }
            | TraceEvent::Carried(_)
            | TraceEvent::Dropped(_)
            | TraceEvent::Activated(_)
            | TraceEvent::Deactivated(_)
            | TraceEvent::FadeChanged(..)
            | TraceEvent::Held(_)
            | TraceEvent::NotFinite(_)
            | TraceEvent::Overflow => return,
        };
        self.wake_in = self.wake_in.min(wake_in);
    }

    /// How long a `test` that has just failed at `time` in `state` goes on failing by time alone.
    #[inline(always)]
    fn fails_for(
        &mut self,
        tables: &LoadedTables,
        test: TestIndex,
        state: StateIndex,
        time: Micros,
    ) -> Micros {
        let until = |limit: Micros| if time < limit { limit - time } else { Micros::MAX };
        match tables.tests[test.index()] {
            Test::Holds(_) => Micros::MAX,
            Test::Time(_, limit) => until(limit),
            Test::DataTime(..) => until(self.last_time),
            Test::Cooled(_) => self.last_time,
            Test::ExitTime(fraction) => match tables.animation.exit_window(state, fraction) {
                ExitWindow::From(point) => until(point),
                ExitWindow::EachLap { point, duration } => point - time % duration,
                ExitWindow::Travelled(_) => {
                    self.follows_pace = true;
                    Micros::MAX
                }
                ExitWindow::Always => 0,
            },
        }
    }
}

/// A lower bound on the time until a playhead reaches the `exitTime` of an update transition.
#[inline(never)]
fn time_to_an_exit(machine: RawMachine<&LoadedTables, &[u8]>) -> Micros {
    let (tables, mut time) = (machine.tables(), Micros::MAX);
    for state in machine.active_states() {
        for test in update_transitions(tables, state).flat_map(|it| it.tests.of(&tables.tests)) {
            if let Some(fraction) = test.exit_time()
                && let ExitWindow::Travelled(point) = tables.animation.exit_window(state, fraction)
            {
                time = time.min(machine.time_to_point(state, point));
            }
        }
    }
    time
}

/// Whether `id` belongs to `__any__` and not to `state`, and time alone can make one of its tests fail.
fn bars_for_a_time(tables: &LoadedTables, id: TransitionIndex, state: StateIndex) -> bool {
    let tests = tables.transitions[id.index()].tests.of(&tables.tests);
    tests.iter().any(|test| test.may_close())
        && tables.state(state).transitions.ids().all(|own| own != id)
}
