//! The times at which what a state's rows answer can change.

use kinestate_compiler::Owned;
use kinestate_core::tables::{EventId, Id, RowId, StateId, Tables, Test};
use kinestate_core::time::Micros;
use kinestate_core::{Gate, Machine};

use super::{Ground, Position};
use crate::analysis::Model;

/// A frame at about 60 Hz.
pub(crate) const FRAME: Micros = 16_000;

/// What some rows wait for.
#[derive(Default)]
struct Waits {
    /// Each `after` and `before`, sorted.
    times: Vec<Micros>,
    /// Each `exitTime`, sorted.
    exits: Vec<u64>,
    /// Whether one of the rows belongs to update passes.
    updates: bool,
}

impl Waits {
    fn of(model: &Model<'_>, rows: impl Iterator<Item = RowId>) -> Self {
        let mut waits = Self::default();
        for row in rows.map(|row| model.row(row)) {
            waits.updates |= row.event == EventId::UPDATE;
            for &test in row.tests.of(&model.tables.tests) {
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
    /// By state.
    own: Vec<Waits>,
    /// By region.
    wildcards: Vec<Waits>,
}

impl Deadlines {
    pub(super) fn new(model: &Model<'_>) -> Self {
        let tables = model.tables;
        Self {
            own: tables.states.iter().map(|state| Waits::of(model, state.rows.ids())).collect(),
            wildcards: tables
                .regions
                .iter()
                .map(|region| Waits::of(model, region.wildcards.ids()))
                .collect(),
        }
    }

    /// The deltas worth trying: a frame, the way to each deadline, and then to just short of each.
    pub(super) fn deltas(
        &self,
        ground: &Ground<'_>,
        position: &Position,
        active: &[StateId],
    ) -> impl Iterator<Item = Micros> + use<> {
        let (tables, machine) = (&ground.logic, position.machine(ground));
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

    /// How many of its deadlines `state` has passed, and what of its time can still matter.
    pub(super) fn stage(
        &self,
        machine: &Machine<&Tables<Owned>, &[u8]>,
        state: StateId,
    ) -> (usize, [Micros; 2]) {
        let tables = machine.tables();
        let time = machine.time_in(state).unwrap_or_default();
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

    fn of(&self, tables: &Tables<Owned>, state: StateId) -> [&Waits; 2] {
        [&self.own[state.index()], &self.wildcards[tables.state(state).region.index()]]
    }
}

/// Deltas that open an `exitTime`, or close it again.
fn until_open(tables: &Tables<Owned>, state: StateId, exit: u64, time: Micros) -> Vec<Micros> {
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
