//! A host that answers every test itself, each way that it can come out.
//!
//! The engine still decides which rows are asked and what taking one does. It runs a copy of the
//! chart in which every test is a guard, and every `set` of a bool or a number is an action.

use std::collections::HashMap;

use kinestate_compiler::Owned;
use kinestate_core::tables::{
    ActionId, Command, Features, GuardId, Id, InputId, InputKind, Operand, Operator, RegionId,
    RowId, Span, StateId, Step, Tables, Test, TestId,
};
use kinestate_core::time::Micros;
use kinestate_core::{Gate, Handle, Hooks, Note, Round};

use super::zone::{ZERO, Zone};
use crate::analysis::{Amount, Atom, Choices, Formula, Model, Ranges, Variable, rank};
use crate::search::Focus;

/// The clock that reads the delta of the update under way.
pub(super) const DELTA: usize = 1;

/// The chart as the engine gets it, with what leads back to the real one.
pub(super) struct Questioned<'m> {
    pub(super) model: &'m Model<'m>,
    pub(super) focus: &'m Focus,
    pub(super) tables: Tables<Owned>,
    /// By test.
    rows: Vec<RowId>,
    /// The regions in focus whose time is tested.
    pub(super) clocks: HashMap<RegionId, usize>,
}

impl<'m> Questioned<'m> {
    pub(super) fn new(model: &'m Model<'m>, focus: &'m Focus) -> Self {
        let mut tables = model.compiled.logic();
        tables.features = tables.features.without(Features::TIMELINES);
        let Tables { tests, commands, steps, inputs, .. } = &mut tables;
        // Guards are numbered by test, and then by command. Actions are numbered by command.
        let mut guard = |index| {
            steps.push(Step {
                operator: Operator::Load,
                operand: Operand::Guard(GuardId::new(index)),
            });
            Span::new(steps.len() as u32 - 1, steps.len() as u32)
        };
        tests.iter_mut().enumerate().for_each(|(index, test)| *test = Test::Holds(guard(index)));
        for (index, command) in commands.iter_mut().enumerate() {
            *command = match *command {
                Command::SetFlag(input, _)
                    if matches!(inputs[input.index()].kind, InputKind::Trigger(_)) =>
                {
                    Command::SetFlag(input, guard(tests.len() + index))
                }
                Command::Send(_) | Command::Request(_) => continue,
                _ => Command::Do(ActionId::new(index)),
            };
        }
        let (mut rows, mut clocks) = (vec![RowId(0); tests.len()], HashMap::new());
        for row in model.rows() {
            let region = model.origin(row).region;
            for test in model.row(row).tests.ids() {
                rows[test.index()] = row;
                if focus.has(region) && !matches!(model.tables.tests[test.index()], Test::Holds(_))
                {
                    let next = DELTA + 1 + clocks.len();
                    clocks.entry(region).or_insert(next);
                }
            }
        }
        Self { model, focus, tables, rows, clocks }
    }

    /// The last time in `state` at which one of its tests can change its answer for good.
    pub(super) fn last_deadline(&self, state: StateId) -> Option<Micros> {
        let model = self.model;
        let tests =
            model.rows_for(state).flat_map(|row| model.row(row).tests.of(&model.tables.tests));
        let deadline = |test: &Test| match *test {
            Test::After(time) | Test::Reaches(time) | Test::Before(time) => Some(time),
            Test::ExitTime(fraction) => match model.tables.animation.gate(state, fraction) {
                Gate::From(point) | Gate::EachLap { point, .. } => Some(point),
                Gate::Open | Gate::Phase(_) => None,
            },
            Test::Holds(_) => None,
        };
        tests.filter_map(deadline).max()
    }
}

/// One way that one call can go.
pub(super) struct Oracle<'a> {
    chart: &'a Questioned<'a>,
    choices: &'a mut Choices,
    ranges: Ranges,
    pub(super) zone: Zone,
    /// The triggers that the game is taken to have fired or not, each with the choice that says so.
    pub(super) triggers: Vec<(InputId, usize)>,
    pub(super) entered: Vec<StateId>,
    /// Whether the round under way follows an update's pass.
    after_pass: bool,
    /// Whether that pass has begun.
    in_update: bool,
    /// Whether something depended on how long ago a buffered trigger was fired, which is not tracked.
    pub(super) unsure: bool,
    pub(super) steps: usize,
}

type Running<'a, 't> = Handle<'a, &'t Tables<Owned>, [u8]>;

impl<'a> Oracle<'a> {
    pub(super) fn new(chart: &'a Questioned<'a>, zone: Zone, choices: &'a mut Choices) -> Self {
        let (triggers, entered, ranges) = (Vec::new(), Vec::new(), Ranges::default());
        Self {
            chart,
            choices,
            ranges,
            zone,
            triggers,
            entered,
            after_pass: false,
            in_update: false,
            unsure: false,
            steps: 0,
        }
    }

    fn holds(
        &mut self,
        formula: &Formula,
        region: Option<RegionId>,
        handle: &Running<'_, '_>,
    ) -> bool {
        formula.holds(&mut |atom| self.answer(atom, region, handle))
    }

    /// `region` is the one whose time a test reads.
    fn answer(&mut self, atom: Atom, region: Option<RegionId>, handle: &Running<'_, '_>) -> bool {
        self.steps += 1 + self.ranges.len() / 16;
        let (tables, machine) = (self.chart.model.tables, handle.machine());
        let clock =
            region.and_then(|region| self.chart.clocks.get(&region)).copied().unwrap_or(ZERO);
        match atom {
            Atom::Guard => self.choices.choose(),
            Atom::Active(state) => machine.is_active(state),
            Atom::AtLeast(variable, bound) => self.ranges.at_least(variable, bound, self.choices),
            Atom::Flag(input)
                if matches!(tables.inputs[input.index()].kind, InputKind::Trigger(_)) =>
            {
                self.decide_trigger(input, handle);
                machine.flag(input)
            }
            Atom::Flag(input) => self.ranges.at_least(Variable::Flag(input), 1, self.choices),
            Atom::After(time) => self.is_at_least(clock, ZERO, time),
            Atom::WasBefore(time) => !self.is_at_least(clock, DELTA, time),
            Atom::Open(fraction) => {
                let state = region.and_then(|region| machine.active(region));
                match state.map_or(Gate::Open, |state| tables.animation.gate(state, fraction)) {
                    Gate::Open | Gate::EachLap { point: 0, .. } | Gate::Phase(0) => true,
                    Gate::From(point) => self.is_at_least(clock, ZERO, point),
                    Gate::EachLap { point, .. } => {
                        self.is_at_least(clock, ZERO, point) && self.choices.choose()
                    }
                    Gate::Phase(_) => self.choices.choose(),
                }
            }
        }
    }

    /// Whether `clock − since` is at least `time`.
    fn is_at_least(&mut self, clock: usize, since: usize, time: Micros) -> bool {
        let time = i128::from(time);
        let may_be = self.zone.allows(since, clock, -time);
        if !may_be || !self.zone.allows(clock, since, time - 1) {
            return may_be;
        }
        self.steps += self.zone.cost();
        let chosen = self.choices.choose();
        if chosen {
            self.zone.restrict(since, clock, -time)
        } else {
            self.zone.restrict(clock, since, time - 1)
        }
        chosen
    }

    /// The engine keeps triggers itself. The run that makes this choice true has fired it beforehand.
    fn decide_trigger(&mut self, trigger: InputId, handle: &Running<'_, '_>) {
        if self.triggers.iter().all(|&(decided, _)| decided != trigger) {
            self.triggers.push((trigger, self.choices.position()));
            self.choices.choose();
        }
        let buffered =
            matches!(self.chart.tables.inputs[trigger.index()].kind, InputKind::Trigger(Some(_)));
        self.unsure |= self.after_pass && buffered && handle.machine().flag(trigger);
    }

    fn clock_of(&self, state: StateId) -> Option<usize> {
        self.chart.clocks.get(&self.chart.tables.state(state).region).copied()
    }
}

impl<'t> Hooks<&'t Tables<Owned>, [u8]> for Oracle<'_> {
    fn enter(&mut self, state: StateId, _: Running<'_, 't>) {
        self.entered.push(state);
        self.clock_of(state).into_iter().for_each(|clock| self.zone.reset(clock));
    }

    /// A zone cannot hold a clock that stood still, so the time that the state had is forgotten.
    fn resume(&mut self, state: StateId, _: Running<'_, 't>) {
        self.clock_of(state).into_iter().for_each(|clock| self.zone.release(clock));
    }

    fn guard(&mut self, guard: GuardId, handle: Running<'_, 't>) -> bool {
        let model = self.chart.model;
        let Some(&row) = self.chart.rows.get(guard.index()) else {
            let formula = &model.formulas.writes[guard.index() - self.chart.rows.len()];
            return formula.as_ref().is_some_and(|formula| self.holds(formula, None, &handle));
        };
        let region = model.origin(row).region;
        if !self.chart.focus.has(region) {
            return false;
        }
        for &trigger in model.row(row).triggers.of(&model.tables.trigger_lists) {
            self.decide_trigger(trigger, &handle);
        }
        self.holds(model.formulas.test(TestId::new(guard.index())), Some(region), &handle)
    }

    fn action(&mut self, command: ActionId, handle: Running<'_, 't>) {
        let (model, tables) = (self.chart.model, self.chart.model.tables);
        match (tables.commands[command.index()], &model.formulas.writes[command.index()]) {
            (Command::SetFlag(input, _), Some(formula)) => {
                let value = self.holds(formula, None, &handle);
                self.ranges.overwrite(Variable::Flag(input), Some(value.into()));
            }
            (Command::SetNumber(input, steps), _) => {
                match Amount::of_steps(steps.of(&tables.steps), tables) {
                    Amount::Constant(bits) if !f32::from_bits(bits).is_finite() => {}
                    Amount::Constant(bits) => self
                        .ranges
                        .overwrite(Variable::Number(input), Some(rank(f32::from_bits(bits)))),
                    _ => self.ranges.overwrite(Variable::Number(input), None),
                }
            }
            _ => {}
        }
    }

    fn observe(&mut self, note: Note) {
        self.steps += 1;
        if let Note::Round(round) = note {
            self.after_pass = self.in_update;
            self.in_update |= round == Round::Update;
        }
    }
}
