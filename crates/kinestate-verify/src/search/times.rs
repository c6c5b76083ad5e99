//! Deadlines: the times in a state at which one of its transitions opens or closes.

use kinestate_compiler::Owned;
use kinestate_core::tables::{EventId, Id, RowId, StateId, Tables, Test};
use kinestate_core::time::Micros;
use kinestate_core::{Gate, Machine};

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
    fn of(analysis: &Analysis<'_>, transitions: impl Iterator<Item = RowId>) -> Self {
        let mut waits = Self::default();
        for transition in transitions.map(|transition| analysis.transition(transition)) {
            waits.updates |= transition.event == EventId::UPDATE;
            for &test in transition.tests.of(&analysis.tables.tests) {
                match test {
                    Test::After(time) | Test::Reaches(time) | Test::Before(time) => {
                        waits.times.push(time)
                    }
                    Test::ExitTime(fraction) => waits.exits.push(fraction),
                    Test::Holds(_) => {}
                }
            }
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
                .map(|state| TimeTests::of(analysis, state.rows.ids()))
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
        machine: &Machine<&Tables<Owned>, &[u8]>,
        active: &[StateId],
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
        machine: &Machine<&Tables<Owned>, &[u8]>,
        state: StateId,
        time: Micros,
    ) -> (usize, [Micros; 2]) {
        let tables = machine.tables();
        let (mut passed, mut last, mut lap) = (0, 0, 0);
        for waits in self.of(tables, state) {
            passed += waits.times.partition_point(|&deadline| deadline <= time);
            last = last.max(waits.times.last().copied().unwrap_or_default());
            for &exit in &waits.exits {
                let (position, point) = match tables.animation.gate(state, exit) {
                    Gate::Open => continue,
                    Gate::From(point) => (time.min(point), point),
                    Gate::EachLap { point, duration } => (time % duration, point),
                    Gate::Phase(point) => {
                        (machine.phase(tables.state(state).region).into(), point.into())
                    }
                };
                passed += usize::from(position >= point);
                lap = position;
            }
        }
        (passed, [time.min(last), lap])
    }

    fn of(&self, tables: &Tables<Owned>, state: StateId) -> [&TimeTests; 2] {
        [&self.own[state.index()], &self.wildcards[tables.state(state).region.index()]]
    }
}

/// The delta that opens an `exitTime`, and then any others at which it may open or close.
pub(super) fn until_open(
    tables: &Tables<Owned>,
    state: StateId,
    exit: u64,
    time: Micros,
) -> Vec<Micros> {
    let animation = &tables.animation;
    match animation.gate(state, exit) {
        Gate::Open => Vec::new(),
        Gate::From(point) => vec![point.saturating_sub(time)],
        Gate::EachLap { point, duration } => {
            vec![point.saturating_sub(time % duration), duration - time % duration]
        }
        Gate::Phase(_) => {
            let clips = animation.poses[state.index()]
                .entries
                .of(&animation.entries)
                .iter()
                .filter_map(|entry| entry.clip);
            let laps = clips.map(|clip| animation.timelines[clip.timeline.index()].duration);
            let part = |lap: Micros| {
                (u128::from(lap) * u128::from(exit)).div_ceil(Test::WHOLE.into()) as Micros
            };
            laps.flat_map(|lap| [part(lap), lap]).collect()
        }
    }
}
