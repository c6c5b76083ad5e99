//! The host for proofs. It decides every test itself, and tries each answer that is possible.
//!
//! The engine still decides which transitions are asked and what taking one does. It runs a copy of the
//! chart in which every test is a guard, and every `set` of a bool or a number is an action.

use std::collections::{BTreeSet, HashMap};

use kinestate_compiler::Owned;
use kinestate_core::tables::{
    ActionIndex, Command, Dependency, ExpressionStep, Features, GuardIndex, InputIndex, InputKind,
    Operand, Operator, RegionIndex, Span, StateIndex, TableIndex, Tables, Test, TestIndex,
    TransitionIndex,
};
use kinestate_core::time::Micros;
use kinestate_core::{ExitWindow, Handle, Hooks, Round, TraceEvent};

use super::zone::{ZERO, Zone};
use crate::analysis::{
    Analysis, Atom, Choices, Formula, NumberExpression, Variable, VariableRanges, rank,
};
use crate::search::Focus;

/// The clock that reads the delta of the update under way.
pub(super) const DELTA: usize = 1;

/// Something that the proof does not track exactly.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Approximation {
    Arithmetic,
    Guard,
    PlayPosition,
    SuspendedTime,
    /// This one is not taken both ways, so it ends the proof.
    TriggerAge,
}

impl Approximation {
    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Arithmetic => "how arithmetic relates to its inputs",
            Self::Guard => "whether a guard gives the same answer twice",
            Self::PlayPosition => "the position in a looping timeline or a blend",
            Self::SuspendedTime => "the time of a state that was suspended",
            Self::TriggerAge => "how long ago a buffered trigger was fired",
        }
    }
}

/// The copy of the chart that the engine runs for a proof.
pub(super) struct AbstractChart<'m> {
    pub(super) analysis: &'m Analysis<'m>,
    pub(super) focus: &'m Focus,
    pub(super) tables: Tables<Owned>,
    /// The transition that each test belongs to.
    transitions: Vec<TransitionIndex>,
    /// The clock of each region in focus whose time is tested.
    pub(super) clocks: HashMap<RegionIndex, usize>,
}

impl<'m> AbstractChart<'m> {
    pub(super) fn new(analysis: &'m Analysis<'m>, focus: &'m Focus) -> Self {
        let mut tables = analysis.compiled.logic();
        tables.features = tables.features.without(Features::TIMELINES);
        let Tables { tests, commands, steps, inputs, .. } = &mut tables;
        // Guards are numbered by test, and then by command. Actions are numbered by command.
        let mut guard = |index| {
            steps.push(ExpressionStep {
                operator: Operator::Load,
                operand: Operand::Guard(GuardIndex::new(index)),
            });
            Span::new(steps.len() as u32 - 1, steps.len() as u32)
        };
        for (index, test) in tests.iter_mut().enumerate() {
            *test = Test::Holds(guard(index));
        }
        for (index, command) in commands.iter_mut().enumerate() {
            *command = match *command {
                Command::SetFlag(input, _)
                    if matches!(inputs[input.index()].kind, InputKind::Trigger(_)) =>
                {
                    Command::SetFlag(input, guard(tests.len() + index))
                }
                Command::Send(_) | Command::Request(_) => continue,
                Command::SetFlag(..) | Command::SetNumber(..) | Command::Do(_) => {
                    Command::Do(ActionIndex::new(index))
                }
            };
        }
        let (mut transitions, mut clocks) = (vec![TransitionIndex(0); tests.len()], HashMap::new());
        for transition in analysis.transitions() {
            let region = analysis.origin(transition).region;
            for test in analysis.transition(transition).tests.ids() {
                transitions[test.index()] = transition;
                if focus.has(region) && analysis.reads_time(test) {
                    let next = DELTA + 1 + clocks.len();
                    clocks.entry(region).or_insert(next);
                }
            }
        }
        Self { analysis, focus, tables, transitions, clocks }
    }

    /// The greatest time that a test of `state` compares with.
    pub(super) fn last_deadline(&self, state: StateIndex) -> Option<Micros> {
        let (analysis, mut last) = (self.analysis, None);
        for transition in analysis.transitions_for(state) {
            analysis.tables.transition_reads(analysis.transition(transition), &mut |dependency| {
                last = last.max(deadline(analysis.tables, dependency, state));
            });
        }
        last
    }
}

/// The time in `state` with which `dependency` compares, if that is fixed.
fn deadline(tables: &Tables<Owned>, dependency: Dependency, state: StateIndex) -> Option<Micros> {
    match dependency {
        Dependency::Deadline(time) => Some(time),
        Dependency::ExitTime(fraction) => match tables.animation.exit_window(state, fraction) {
            ExitWindow::From(point) | ExitWindow::EachLap { point, .. } => Some(point),
            ExitWindow::Always | ExitWindow::Phase(_) => None,
        },
        Dependency::Flag(_)
        | Dependency::Number(_)
        | Dependency::Comparison(_)
        | Dependency::Active(_)
        | Dependency::Guard(_)
        | Dependency::Delta => None,
    }
}

/// The host for one run of one call. `choices` says which way each open test goes.
pub(super) struct ProofHost<'a> {
    chart: &'a AbstractChart<'a>,
    choices: &'a mut Choices,
    ranges: VariableRanges,
    pub(super) zone: Zone,
    /// The triggers that were read, each with the index of the choice of whether the game fired it.
    pub(super) triggers: Vec<(InputIndex, usize)>,
    pub(super) entered: Vec<StateIndex>,
    /// True if the current round comes after an update's pass.
    after_pass: bool,
    /// True once that pass has begun.
    in_update: bool,
    /// The guards that this call has asked.
    guards: Vec<GuardIndex>,
    pub(super) approximations: BTreeSet<Approximation>,
    pub(super) steps: usize,
}

type ProofHandle<'a, 't> = Handle<'a, &'t Tables<Owned>, [u8]>;

impl<'a> ProofHost<'a> {
    pub(super) fn new(chart: &'a AbstractChart<'a>, zone: Zone, choices: &'a mut Choices) -> Self {
        let (triggers, entered, ranges) = (Vec::new(), Vec::new(), VariableRanges::default());
        Self {
            chart,
            choices,
            ranges,
            zone,
            triggers,
            entered,
            after_pass: false,
            in_update: false,
            guards: Vec::new(),
            approximations: BTreeSet::new(),
            steps: 0,
        }
    }

    fn holds(
        &mut self,
        formula: &Formula,
        region: Option<RegionIndex>,
        handle: &ProofHandle<'_, '_>,
    ) -> bool {
        formula.holds(&mut |atom| self.answer(atom, region, handle))
    }

    /// `region` is the one whose time a test reads.
    fn answer(
        &mut self,
        atom: Atom,
        region: Option<RegionIndex>,
        handle: &ProofHandle<'_, '_>,
    ) -> bool {
        self.steps += 1 + (self.ranges.len() + self.guards.len()) / 16;
        let (tables, machine) = (self.chart.analysis.tables, handle.machine());
        let clock =
            region.and_then(|region| self.chart.clocks.get(&region)).copied().unwrap_or(ZERO);
        match atom {
            Atom::Guard(guard) if self.guards.contains(&guard) => self.guess(Approximation::Guard),
            Atom::Guard(guard) => {
                self.guards.push(guard);
                self.choices.choose()
            }
            Atom::Active(state) => machine.is_active(state),
            Atom::AtLeast(variable, bound) => {
                if !matches!(variable, Variable::Number(_)) {
                    self.approximations.insert(Approximation::Arithmetic);
                }
                self.ranges.at_least(variable, bound, self.choices)
            }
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
                match state.map_or(ExitWindow::Always, |state| {
                    tables.animation.exit_window(state, fraction)
                }) {
                    ExitWindow::Always
                    | ExitWindow::EachLap { point: 0, .. }
                    | ExitWindow::Phase(0) => true,
                    ExitWindow::From(point) => self.is_at_least(clock, ZERO, point),
                    ExitWindow::EachLap { point, .. } => {
                        self.is_at_least(clock, ZERO, point)
                            && self.guess(Approximation::PlayPosition)
                    }
                    ExitWindow::Phase(_) => self.guess(Approximation::PlayPosition),
                }
            }
        }
    }

    /// Takes a question that is not tracked both ways.
    fn guess(&mut self, approximation: Approximation) -> bool {
        self.approximations.insert(approximation);
        self.choices.choose()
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

    /// The engine stores triggers itself, so the prover fires this one before a run that chooses true.
    fn decide_trigger(&mut self, trigger: InputIndex, handle: &ProofHandle<'_, '_>) {
        if self.triggers.iter().all(|&(decided, _)| decided != trigger) {
            self.triggers.push((trigger, self.choices.position()));
            self.choices.choose();
        }
        let buffered =
            matches!(self.chart.tables.inputs[trigger.index()].kind, InputKind::Trigger(Some(_)));
        if self.after_pass && buffered && handle.machine().flag(trigger) {
            self.approximations.insert(Approximation::TriggerAge);
        }
    }

    fn clock_of(&self, state: StateIndex) -> Option<usize> {
        self.chart.clocks.get(&self.chart.tables.state(state).region).copied()
    }
}

impl<'t> Hooks<&'t Tables<Owned>, [u8]> for ProofHost<'_> {
    fn enter(&mut self, state: StateIndex, _: ProofHandle<'_, 't>) {
        self.entered.push(state);
        if let Some(clock) = self.clock_of(state) {
            self.zone.reset(clock);
        }
    }

    /// A zone cannot hold a clock that stood still, so the time that the state had is forgotten.
    fn resume(&mut self, state: StateIndex, _: ProofHandle<'_, 't>) {
        if let Some(clock) = self.clock_of(state) {
            self.zone.release(clock);
            self.approximations.insert(Approximation::SuspendedTime);
        }
    }

    fn guard(&mut self, guard: GuardIndex, handle: ProofHandle<'_, 't>) -> bool {
        let analysis = self.chart.analysis;
        let Some(&transition) = self.chart.transitions.get(guard.index()) else {
            let formula = &analysis.formulas.writes[guard.index() - self.chart.transitions.len()];
            return formula.as_ref().is_some_and(|formula| self.holds(formula, None, &handle));
        };
        let region = analysis.origin(transition).region;
        if !self.chart.focus.has(region) {
            return false;
        }
        for &trigger in analysis.transition(transition).triggers.of(&analysis.tables.trigger_lists)
        {
            self.decide_trigger(trigger, &handle);
        }
        self.holds(analysis.formulas.test(TestIndex::new(guard.index())), Some(region), &handle)
    }

    fn action(&mut self, command: ActionIndex, handle: ProofHandle<'_, 't>) {
        let (analysis, tables) = (self.chart.analysis, self.chart.analysis.tables);
        match (tables.commands[command.index()], &analysis.formulas.writes[command.index()]) {
            (Command::SetFlag(input, _), Some(formula)) => {
                let value = self.holds(formula, None, &handle);
                self.ranges.overwrite(Variable::Flag(input), Some(value.into()));
            }
            (Command::SetNumber(input, steps), _) => {
                match NumberExpression::of_steps(steps.of(&tables.steps), tables) {
                    NumberExpression::Constant(bits) if !f32::from_bits(bits).is_finite() => {}
                    NumberExpression::Constant(bits) => self
                        .ranges
                        .overwrite(Variable::Number(input), Some(rank(f32::from_bits(bits)))),
                    NumberExpression::Input(_) | NumberExpression::Chain(..) => {
                        self.approximations.insert(Approximation::Arithmetic);
                        self.ranges.overwrite(Variable::Number(input), None);
                    }
                }
            }
            (Command::SetFlag(..), None)
            | (Command::Send(_) | Command::Request(_) | Command::Do(_), _) => {}
        }
    }

    fn observe(&mut self, event: TraceEvent) {
        self.steps += 1;
        if let TraceEvent::Round(round) = event {
            self.after_pass = self.in_update;
            self.in_update |= round == Round::Update;
        }
    }
}
