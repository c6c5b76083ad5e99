//! Deadlines: the times in a state at which one of its transitions opens or closes.

use kinestate_compiler::Owned;
use kinestate_core::tables::{
    Dependency, EventIndex, StateIndex, TableIndex, Tables, Test, TransitionIndex,
};
use kinestate_core::time::Micros;
use kinestate_core::{ExitWindow, RawMachine};

use crate::analysis::Analysis;

/// A frame at about 60 Hz.
pub(crate) const FRAME: Micros = 16_000;

/// The time tests in one list of transitions.
#[derive(Default)]
struct TimeTests {
    /// Each `after` and `before`, sorted.
    times: Vec<Micros>,
    /// Each `exitTime`, sorted.
    exits: Vec<u64>,
    /// Whether one of the transitions belongs to update passes.
    updates: bool,
}

impl TimeTests {
    fn of(analysis: &Analysis<'_>, transitions: impl Iterator<Item = TransitionIndex>) -> Self {
        let mut waits = Self::default();
        for transition in transitions.map(|transition| analysis.transition(transition)) {
            waits.updates |= transition.event == EventIndex::UPDATE;
            analysis.tables.transition_reads(transition, &mut |dependency| match dependency {
                Dependency::Deadline(time) => waits.times.push(time),
                Dependency::ExitTime(fraction) => waits.exits.push(fraction),
                Dependency::Flag(_)
                | Dependency::Number(_)
                | Dependency::Comparison(_)
                | Dependency::Active(_)
                | Dependency::Guard(_)
                | Dependency::Delta => {}
            });
        }
        for list in [&mut waits.times, &mut waits.exits] {
            list.sort_unstable();
            list.dedup();
        }
        waits
    }
}

pub(super) struct Deadlines {
    /// Those of each state's own transitions.
    own: Vec<TimeTests>,
    /// Those of each region's `__any__`.
    wildcards: Vec<TimeTests>,
}

impl Deadlines {
    pub(super) fn new(analysis: &Analysis<'_>) -> Self {
        let tables = analysis.tables;
        Self {
            own: tables
                .states
                .iter()
                .map(|state| TimeTests::of(analysis, state.transitions.ids()))
                .collect(),
            wildcards: tables
                .regions
                .iter()
                .map(|region| TimeTests::of(analysis, region.wildcards.ids()))
                .collect(),
        }
    }

    /// The deltas worth trying: a frame, the time to each deadline, zero, and just short of each deadline.
    pub(super) fn deltas(
        &self,
        machine: &RawMachine<&Tables<Owned>, &[u8]>,
        active: &[StateIndex],
    ) -> impl Iterator<Item = Micros> + use<> {
        let tables = machine.tables();
        let (mut ahead, mut updates) = (Vec::new(), false);
        for &state in active {
            let time = machine.time_in(state).unwrap_or_default();
            for waits in self.of(tables, state) {
                updates |= waits.updates;
                ahead.extend(waits.times.iter().map(|deadline| deadline.saturating_sub(time)));
                ahead.extend(
                    waits.exits.iter().flat_map(|&exit| until_open(tables, state, exit, time)),
                );
            }
        }
        ahead.retain(|&dt| dt > 0);
        ahead.sort_unstable();
        ahead.dedup();
        let short: Vec<_> = ahead.iter().map(|dt| dt - 1).collect();
        let rest = updates.then_some(0).into_iter().chain(short);
        updates.then_some(FRAME).into_iter().chain(ahead).chain(rest)
    }

    /// How many deadlines `state` has passed at `time`. Also that time, capped at the last deadline,
    /// and the position in its timeline: instances that agree on both behave alike.
    pub(super) fn stage(
        &self,
        machine: &RawMachine<&Tables<Owned>, &[u8]>,
        state: StateIndex,
        time: Micros,
    ) -> (usize, [Micros; 2]) {
        let tables = machine.tables();
        let (mut passed, mut last, mut lap) = (0, 0, 0);
        for waits in self.of(tables, state) {
            passed += waits.times.partition_point(|&deadline| deadline <= time);
            last = last.max(waits.times.last().copied().unwrap_or_default());
            for &exit in &waits.exits {
                let (position, point) = match tables.animation.exit_window(state, exit) {
                    ExitWindow::Always => continue,
                    ExitWindow::From(point) => (time.min(point), point),
                    ExitWindow::EachLap { point, duration } => (time % duration, point),
                    ExitWindow::Phase(point) => {
                        (machine.phase(tables.state(state).region).into(), point.into())
                    }
                };
                passed += usize::from(position >= point);
                lap = position;
            }
        }
        (passed, [time.min(last), lap])
    }

    fn of(&self, tables: &Tables<Owned>, state: StateIndex) -> [&TimeTests; 2] {
        [&self.own[state.index()], &self.wildcards[tables.state(state).region.index()]]
    }
}

/// The delta that opens an `exitTime`, and then any others at which it may open or close.
pub(super) fn until_open(
    tables: &Tables<Owned>,
    state: StateIndex,
    exit: u64,
    time: Micros,
) -> Vec<Micros> {
    let animation = &tables.animation;
    match animation.exit_window(state, exit) {
        ExitWindow::Always => Vec::new(),
        ExitWindow::From(point) => vec![point.saturating_sub(time)],
        ExitWindow::EachLap { point, duration } => {
            vec![point.saturating_sub(time % duration), duration - time % duration]
        }
        ExitWindow::Phase(_) => {
            let laps = animation.clips(animation.pose(state)).map(|clip| animation.duration(clip));
            let part = |lap: Micros| {
                (u128::from(lap) * u128::from(exit)).div_ceil(Test::WHOLE.into()) as Micros
            };
            laps.flat_map(|lap| [part(lap), lap]).collect()
        }
    }
}
