//! Deadlines: the times in a state at which one of its transitions opens or closes.

use kinestate_core::tables::{EventIndex, Operand, StateIndex, TableIndex, Test};
use kinestate_core::time::Micros;
use kinestate_core::{ExitWindow, StackEntry};

use super::simulation::Simulation;
use super::values::turning_points;
use crate::analysis::{Analysis, Atom, number_at};

/// A frame at about 60 Hz.
pub(crate) const FRAME: Micros = 16_000;

/// The tests of the time in one state, or in every state of a region.
#[derive(Clone, Default)]
struct TimeTests {
    /// Each `after`, `before` and threshold of `time`, sorted.
    times: Vec<Micros>,
    /// The index of each [`Atom::AfterData`].
    data_times: Vec<usize>,
    /// Each `exitTime` and threshold of `progress`, sorted.
    exits: Vec<u64>,
    /// Each threshold of `dt`, sorted.
    deltas: Vec<Micros>,
    /// Whether one of the transitions belongs to update passes.
    updates: bool,
}

pub(super) struct Deadlines<'a> {
    analysis: &'a Analysis<'a>,
    /// Those of each state, and then those of each region's `__any__`.
    tests: Vec<TimeTests>,
}

impl<'a> Deadlines<'a> {
    pub(super) fn new(analysis: &'a Analysis<'a>) -> Self {
        let tables = analysis.tables;
        let mut this = Self {
            analysis,
            tests: vec![TimeTests::default(); tables.states.len() + tables.regions.len()],
        };
        for id in analysis.transitions() {
            let (origin, transition) = (analysis.origin(id), analysis.transition(id));
            let source =
                origin.state.map_or(tables.states.len() + origin.region.index(), TableIndex::index);
            this.tests[source].updates |= transition.event == EventIndex::UPDATE;
            analysis.formulas.atoms(transition).for_each(|atom| this.add(atom, source));
        }
        for TimeTests { times, exits, deltas, .. } in &mut this.tests {
            for list in [times, exits, deltas] {
                list.sort_unstable();
                list.dedup();
            }
        }
        this
    }

    fn add(&mut self, atom: Atom, source: usize) {
        let formulas = &self.analysis.formulas;
        match atom {
            Atom::After(time) => self.tests[source].times.push(time),
            Atom::AfterData(index) => self.tests[source].data_times.push(index),
            Atom::Open(fraction) => self.tests[source].exits.push(fraction),
            Atom::AtLeast(variable, bound) => {
                for clock in formulas.reads(atom) {
                    let (list, scale): (_, fn(i128) -> u64) = match clock {
                        Operand::Time(state) => (&mut self.tests[state.index()].times, micros_at),
                        Operand::Progress(state) => {
                            (&mut self.tests[state.index()].exits, fraction_at)
                        }
                        Operand::Dt => (&mut self.tests[source].deltas, micros_at),
                        Operand::Constant(_)
                        | Operand::Flag(_)
                        | Operand::Number(_)
                        | Operand::In(_)
                        | Operand::Guard(_)
                        | Operand::Field(_)
                        | Operand::Group(_) => continue,
                    };
                    let holds = |value| {
                        formulas.measure(variable, &|it| if it == clock { value } else { 0.0 })
                            >= bound
                    };
                    list.extend(turning_points(holds).into_iter().map(scale));
                }
            }
            Atom::Flag(_)
            | Atom::Active(_)
            | Atom::Guard(_)
            | Atom::WasBefore(_)
            | Atom::Cooled(_)
            | Atom::Unknown => {}
        }
    }

    /// The deltas worth trying: a frame, the time to each deadline, zero, and just short of each deadline.
    pub(super) fn deltas(
        &self,
        simulation: &Simulation<'_>,
        active: &[StateIndex],
    ) -> impl Iterator<Item = Micros> + use<> {
        let machine = simulation.machine();
        let mut ahead: Vec<_> = machine.cooldowns().map(|it| machine.cooldown_left(it)).collect();
        let mut updates = false;
        for &state in active {
            let time = machine.time_in(state).unwrap_or_default();
            for waits in self.of(state) {
                updates |= waits.updates;
                let deadlines =
                    waits.times.iter().copied().chain(self.data_times(waits, simulation));
                ahead.extend(deadlines.map(|deadline| deadline.saturating_sub(time)));
                ahead.extend(&waits.deltas);
                ahead.extend(
                    waits.exits.iter().flat_map(|&exit| until_open(simulation, state, exit)),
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

    /// How many deadlines a state has passed. Also its time, capped at the last deadline, and the
    /// position in its timeline: instances that agree on both behave alike.
    pub(super) fn stage(
        &self,
        simulation: &Simulation<'_>,
        entry: StackEntry,
    ) -> (usize, [Micros; 2]) {
        let StackEntry { state, time, .. } = entry;
        let animation = &self.analysis.tables.animation;
        let (mut passed, mut last, mut lap) = (0, 0, 0);
        for waits in self.of(state) {
            passed += waits.times.partition_point(|&deadline| deadline <= time);
            last = last.max(waits.times.last().copied().unwrap_or_default());
            for deadline in self.data_times(waits, simulation) {
                passed += usize::from(deadline <= time);
                last = last.max(deadline);
            }
            for &exit in &waits.exits {
                let (position, point) = match animation.exit_window(state, exit) {
                    ExitWindow::Always => continue,
                    ExitWindow::From(point) => (time.min(point), point),
                    ExitWindow::EachLap { point, duration } => (time % duration, point),
                    ExitWindow::Travelled(point) => (
                        simulation
                            .machine()
                            .travelled(animation.playback_of(entry))
                            .unwrap_or(point),
                        point,
                    ),
                };
                passed += usize::from(position >= point);
                lap = position;
            }
        }
        (passed, [time.min(last), lap])
    }

    /// The times that expressions give, with the inputs as they are.
    fn data_times(
        &self,
        waits: &TimeTests,
        simulation: &Simulation<'_>,
    ) -> impl Iterator<Item = Micros> {
        waits
            .data_times
            .iter()
            .map(|&index| self.analysis.formulas.data_time(index, &|it| simulation.number(it)))
    }

    fn of(&self, state: StateIndex) -> [&TimeTests; 2] {
        let tables = self.analysis.tables;
        [
            &self.tests[state.index()],
            &self.tests[tables.states.len() + tables.state(state).region.index()],
        ]
    }
}

/// A time whose seconds have at least this rank.
pub(super) fn micros_at(rank: i128) -> Micros {
    (f64::from(number_at(rank)) * 1e6).ceil() as Micros
}

/// An `exitTime` at which `progress` has at least this rank.
pub(super) fn fraction_at(rank: i128) -> u64 {
    ((f64::from(number_at(rank)) * Test::WHOLE as f64).ceil() as u64).min(Test::WHOLE)
}

/// The delta that opens an `exitTime`, and then any others at which it may open or close.
pub(super) fn until_open(simulation: &Simulation<'_>, state: StateIndex, exit: u64) -> Vec<Micros> {
    let machine = simulation.machine();
    let (animation, time) =
        (&machine.tables().animation, machine.time_in(state).unwrap_or_default());
    match animation.exit_window(state, exit) {
        ExitWindow::Always => Vec::new(),
        ExitWindow::From(point) => vec![point.saturating_sub(time)],
        ExitWindow::EachLap { point, duration } => {
            vec![point.saturating_sub(time % duration), duration - time % duration]
        }
        ExitWindow::Travelled(_) => {
            let exact = [exit, Test::WHOLE].map(|it| machine.time_to_exit(state, it));
            // These serve if the search goes on to change the speed or the weights.
            let laps = animation.clips(animation.pose(state)).map(|clip| animation.duration(clip));
            let part = |lap: Micros| {
                (u128::from(lap) * u128::from(exit)).div_ceil(Test::WHOLE.into()) as Micros
            };
            exact.into_iter().flatten().chain(laps.flat_map(|lap| [part(lap), lap])).collect()
        }
    }
}
