//! The copy of a chart that the engine runs for a proof.
//!
//! The engine still decides which transitions are asked and what taking one does. But in the copy every
//! test is a guard, and every `set` of a bool or a number is an action, so that the host decides those.

use std::collections::HashMap;

use kinestate_compiler::Owned;
use kinestate_core::ExitWindow;
use kinestate_core::tables::{
    ActionIndex, Command, CommandIndex, Dependency, ExpressionStep, Features, GuardIndex,
    InputKind, Operand, Operator, RegionIndex, Span, StateIndex, StepIndex, TableIndex, Tables,
    Test, TestIndex, TransitionIndex,
};
use kinestate_core::time::Micros;

use crate::analysis::Analysis;
use crate::search::Focus;

/// The clock that reads the delta of the update under way.
pub(super) const DELTA: usize = 1;

/// What a guard of the copy stands for.
#[derive(Clone, Copy)]
pub(super) enum Question {
    Test(TransitionIndex, TestIndex),
    /// The value that a command writes to a trigger.
    Write(CommandIndex),
    /// Whether a transition with a `chance`, whose tests hold, is in the draw. The last one in it wins.
    JoinsDraw,
}

pub(super) struct AbstractChart<'m> {
    pub(super) analysis: &'m Analysis<'m>,
    pub(super) focus: &'m Focus,
    pub(super) tables: Tables<Owned>,
    /// By guard.
    pub(super) questions: Vec<Question>,
    /// The clock of each region in focus whose time is tested.
    pub(super) clocks: HashMap<RegionIndex, usize>,
}

impl<'m> AbstractChart<'m> {
    pub(super) fn new(analysis: &'m Analysis<'m>, focus: &'m Focus) -> Self {
        let mut tables = analysis.compiled.logic();
        tables.features = tables.features.without(Features::TIMELINES);
        let mut this =
            Self { analysis, focus, tables, questions: Vec::new(), clocks: HashMap::new() };
        this.tables.tests.clear();
        analysis.transitions().for_each(|transition| this.replace_tests(transition));
        (0..this.tables.commands.len())
            .for_each(|index| this.replace_command(CommandIndex::new(index)));
        // With no weights to pass, a draw runs on to its last transition.
        this.tables.chances.iter_mut().for_each(|chance| chance.weight = 0.0);
        this
    }

    fn replace_tests(&mut self, id: TransitionIndex) {
        let (transition, region) = (self.analysis.transition(id), self.analysis.origin(id).region);
        if self.focus.has(region)
            && transition.tests.ids().any(|test| self.analysis.reads_time(test))
        {
            let next = DELTA + 1 + self.clocks.len();
            self.clocks.entry(region).or_insert(next);
        }
        let start = self.tables.tests.len() as u32;
        let tests = transition.tests.ids().map(|test| Question::Test(id, test));
        for question in tests.chain(transition.has_chance.then_some(Question::JoinsDraw)) {
            let steps = self.ask(question);
            self.tables.tests.push(Test::Holds(steps));
        }
        self.tables.transitions[id.index()].tests =
            Span::new(start, self.tables.tests.len() as u32);
    }

    fn replace_command(&mut self, id: CommandIndex) {
        self.tables.commands[id.index()] = match self.tables.commands[id.index()] {
            Command::SetFlag(input, _)
                if matches!(self.tables.inputs[input.index()].kind, InputKind::Trigger(_)) =>
            {
                Command::SetFlag(input, self.ask(Question::Write(id)))
            }
            Command::Send(..) | Command::Request(_) => return,
            Command::SetFlag(..) | Command::SetNumber(..) | Command::Do(_) => {
                Command::Do(ActionIndex::new(id.index()))
            }
        };
    }

    /// Adds an expression that is one new guard.
    fn ask(&mut self, question: Question) -> Span<StepIndex> {
        let operand = Operand::Guard(GuardIndex::new(self.questions.len()));
        self.questions.push(question);
        self.tables.steps.push(ExpressionStep { operator: Operator::Load, operand });
        Span::only(StepIndex::new(self.tables.steps.len() - 1))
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
            ExitWindow::Always | ExitWindow::Travelled(_) => None,
        },
        Dependency::Flag(_)
        | Dependency::Number(_)
        | Dependency::Comparison(_)
        | Dependency::Active(_)
        | Dependency::Guard(_)
        | Dependency::DataDeadline
        | Dependency::Crossing
        | Dependency::Cooldown(_)
        | Dependency::Field(_)
        | Dependency::Time(_)
        | Dependency::Progress(_)
        | Dependency::Dt
        | Dependency::Generator => None,
    }
}
