//! The host for proofs. It decides every test itself, and tries each answer that is possible.

use std::collections::BTreeSet;

use kinestate_compiler::Owned;
use kinestate_core::tables::{
    ActionIndex, Command, Features, GuardIndex, InputIndex, InputKind, Operand, RegionIndex,
    StateIndex, TableIndex, Tables,
};
use kinestate_core::time::Micros;
use kinestate_core::{Eligibility, ExitWindow, Handle, Hooks, Round, TraceEvent};

use super::abstract_chart::{AbstractChart, DELTA, Question};
use super::zone::{ZERO, Zone};
use crate::analysis::{Atom, Choices, Formula, NumberExpression, Variable, VariableRanges, rank};

/// Something that the proof does not track exactly.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Approximation {
    Arithmetic,
    Guard,
    PlayPosition,
    SuspendedTime,
    CarriedTime,
    DataTime,
    Clock,
    Cooldown,
    Field,
    /// This one is not taken both ways, so it ends the proof.
    TriggerAge,
}

impl Approximation {
    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Arithmetic => "how arithmetic relates to its inputs",
            Self::Guard => "whether a guard gives the same answer twice",
            Self::PlayPosition => {
                "the position in a looping timeline, a blend or a state with a `speed` or an `offset`"
            }
            Self::SuspendedTime => "the time of a state that was suspended",
            Self::CarriedTime => "the time that `carry` keeps",
            Self::DataTime => "a time that an expression gives",
            Self::Clock => "`time`, `progress` or `dt` in an expression",
            Self::Cooldown => "how long a cooldown has left",
            Self::Field => "the fields of an event that an action sends",
            Self::TriggerAge => "how long ago a buffered trigger was fired",
        }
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
    /// True while a transition with `carry` enters its states.
    is_carrying: bool,
    /// How many transitions are in the draw under way.
    entrants: usize,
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
            is_carrying: false,
            entrants: 0,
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
                self.approximations.extend(match variable {
                    Variable::Number(Operand::Number(_)) => None,
                    Variable::Number(Operand::Field(_)) => Some(Approximation::Field),
                    Variable::Number(_) => Some(Approximation::Clock),
                    _ => Some(Approximation::Arithmetic),
                });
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
            Atom::WasBefore(time) => {
                !self.is_at_least(clock, DELTA, time)
                    || (tables.features.has(Features::CARRY)
                        && self.guess(Approximation::CarriedTime))
            }
            Atom::AfterData(_) => self.guess(Approximation::DataTime),
            Atom::Cooled(cooldown) => {
                machine.is_active(tables.cooldowns[cooldown.index()].state)
                    || self.guess(Approximation::Cooldown)
            }
            Atom::Unknown => self.guess(Approximation::Arithmetic),
            Atom::Open(fraction) => {
                let state = region.and_then(|region| machine.active(region));
                match state.map_or(ExitWindow::Always, |state| {
                    tables.animation.exit_window(state, fraction)
                }) {
                    ExitWindow::Always
                    | ExitWindow::EachLap { point: 0, .. }
                    | ExitWindow::Travelled(0) => true,
                    ExitWindow::From(point) => self.is_at_least(clock, ZERO, point),
                    ExitWindow::EachLap { point, .. } => {
                        self.is_at_least(clock, ZERO, point)
                            && self.guess(Approximation::PlayPosition)
                    }
                    ExitWindow::Travelled(_) => self.guess(Approximation::PlayPosition),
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
        match self.clock_of(state) {
            // The time left over is some part of the delta.
            Some(clock) if self.is_carrying => {
                self.zone.release(clock);
                self.zone.restrict(clock, DELTA, 0);
                self.approximations.insert(Approximation::CarriedTime);
            }
            Some(clock) => self.zone.reset(clock),
            None => {}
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
        let (transition, test) = match self.chart.questions[guard.index()] {
            Question::Test(transition, test) => (transition, test),
            Question::Write(command) => {
                let formula = &analysis.formulas.writes[command.index()];
                return formula.as_ref().is_some_and(|formula| self.holds(formula, None, &handle));
            }
            // The first is always in the draw, and at most one other joins it, to win.
            Question::JoinsDraw => {
                return self.entrants == 0 || (self.entrants == 1 && self.choices.choose());
            }
        };
        let region = analysis.origin(transition).region;
        if !self.chart.focus.has(region) {
            return false;
        }
        for &trigger in analysis.transition(transition).triggers.of(&analysis.tables.trigger_lists)
        {
            self.decide_trigger(trigger, &handle);
        }
        self.holds(analysis.formulas.test(test), Some(region), &handle)
    }

    fn action(&mut self, command: ActionIndex, handle: ProofHandle<'_, 't>) {
        let (analysis, tables) = (self.chart.analysis, self.chart.analysis.tables);
        match (tables.commands[command.index()], &analysis.formulas.writes[command.index()]) {
            (Command::SetFlag(input, _), Some(formula)) => {
                let value = self.holds(formula, None, &handle);
                self.ranges.overwrite(Variable::Flag(input), Some(value.into()));
            }
            (Command::SetNumber(input, steps), _) => {
                let variable = Variable::Number(Operand::Number(input));
                match NumberExpression::of_steps(steps.of(&tables.steps), tables) {
                    NumberExpression::Constant(bits) if !f32::from_bits(bits).is_finite() => {}
                    NumberExpression::Constant(bits) => {
                        self.ranges.overwrite(variable, Some(rank(f32::from_bits(bits))))
                    }
                    NumberExpression::Read(_) | NumberExpression::Chain(..) => {
                        self.approximations.insert(Approximation::Arithmetic);
                        self.ranges.overwrite(variable, None);
                    }
                }
            }
            (Command::SetFlag(..), None)
            | (Command::Send(..) | Command::Request(_) | Command::Do(_), _) => {}
        }
    }

    fn observe(&mut self, event: TraceEvent) {
        self.steps += 1;
        match event {
            TraceEvent::Round(round) => {
                self.after_pass = self.in_update;
                self.in_update |= round == Round::Update;
                self.is_carrying = false;
                self.ranges.keep_only_inputs();
            }
            TraceEvent::Activated(_) | TraceEvent::Deactivated(_) => self.ranges.keep_only_inputs(),
            TraceEvent::Moving { transition, .. } => {
                self.is_carrying =
                    transition.is_some_and(|id| self.chart.analysis.transition(id).carries);
            }
            TraceEvent::Asked { eligibility: Eligibility::InTheDraw, .. } => self.entrants += 1,
            TraceEvent::Drew { .. } => self.entrants = 0,
            // None of these can make the proof wrong.
            TraceEvent::Asked { .. }
            | TraceEvent::Read { .. }
            | TraceEvent::RoundEnded(_)
            | TraceEvent::Fields(_)
            | TraceEvent::DataTime { .. }
            | TraceEvent::Cooling { .. }
            | TraceEvent::Travelled { .. }
            | TraceEvent::Carried(_)
            | TraceEvent::Dropped(_)
            | TraceEvent::FadeChanged(..)
            | TraceEvent::Held(_)
            | TraceEvent::NotFinite(_)
            | TraceEvent::TriggerDropped { .. }
            | TraceEvent::Overflow => {}
        }
    }
}
