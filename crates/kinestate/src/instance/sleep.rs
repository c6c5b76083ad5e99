//! Sleep. A pass that takes nothing proves that the next ones will take nothing either, until an input
//! [wakes](crate::chart::wakers) the instance or a test of time changes its result.

#![warn(clippy::wildcard_enum_match_arm)]

use kinestate_core::tables::{
    Bound, Operand, StateIndex, TableIndex, Test, TestIndex, TestSubject, TransitionIndex,
};
use kinestate_core::time::Micros;
use kinestate_core::{Eligibility, ExitWindow, RawMachine, Round, TraceEvent};

use crate::chart::LoadedTables;

/// Works out from the trace of an update how long the instance can sleep.
pub(crate) struct SleepWatch {
    /// Later updates may leave out their pass while their deltas add up to less than this.
    wake_in: Micros,
    /// The last time that an expression gave, or that a cooldown had left.
    last_time: Micros,
}

impl SleepWatch {
    pub(crate) const NEW: Self = Self { wake_in: Micros::MAX, last_time: 0 };

    /// How long `machine`, which has had the update, can sleep.
    #[inline(always)]
    pub(crate) fn finish(&self, machine: RawMachine<&LoadedTables, &[u8]>) -> Micros {
        // A trigger that outlasts a pass has a buffer, and drops at some later time.
        if machine.is_running() && !machine.has_fired_trigger() { self.wake_in } else { 0 }
    }

    #[inline(always)]
    pub(crate) fn observe(&mut self, tables: &LoadedTables, event: TraceEvent) {
        let wake_in = match event {
            TraceEvent::Asked { state, time, eligibility: Eligibility::Failed(test), .. } => {
                self.fails_for(tables, test, state, time)
            }
            // It ends the list of `__any__`, but only while its tests hold.
            TraceEvent::Asked { transition, eligibility: Eligibility::AlreadyActive, .. }
                if may_close(tables, transition) =>
            {
                0
            }
            TraceEvent::DataTime { limit: time, .. } | TraceEvent::Cooling { left: time, .. } => {
                self.last_time = time;
                return;
            }
            TraceEvent::Round(Round::Update) => return,
            TraceEvent::Read {
                operand: Operand::Guard(_) | Operand::Time(_) | Operand::Progress(_) | Operand::Dt,
                ..
            }
            | TraceEvent::Asked { eligibility: Eligibility::Enabled, .. }
            | TraceEvent::Round(_)
            | TraceEvent::TriggerDropped { .. } => 0,
            // These change nothing, or follow from one of the above.
            TraceEvent::Asked { .. }
            | TraceEvent::Read { .. }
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
        &self,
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
                ExitWindow::Always | ExitWindow::Travelled(_) => 0,
            },
        }
    }
}

/// Whether time alone can make a test of `transition` that holds now fail.
fn may_close(tables: &LoadedTables, transition: TransitionIndex) -> bool {
    let tests = tables.transitions[transition.index()].tests.of(&tables.tests);
    tests.iter().any(|test| {
        test.subject() == TestSubject::Time && !matches!(test, Test::Time(Bound::After, _))
    })
}
