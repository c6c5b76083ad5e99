//! What a test or a command reads. Sleeping, searches and proofs all start from this, and from
//! [`pose_reads`](super::Animation::pose_reads).

use super::{
    Arithmetic, Bound, Command, CooldownIndex, GuardIndex, InputIndex, Operand, Operator, Pose,
    Span, StateIndex, StepIndex, TableIndex, TableStorage, Tables, Test, Timing, TransitionDef,
};
use crate::time::Micros;

/// Something that can change a result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dependency {
    /// A bool or a trigger.
    Flag(InputIndex),
    /// Any change of a number.
    Number(InputIndex),
    /// How a number compares with a constant.
    Comparison(Comparison),
    /// Whether a state is active.
    Active(StateIndex),
    /// The result of a host guard.
    Guard(GuardIndex),
    /// Whether the time in the source state has reached this value.
    Deadline(Micros),
    /// Whether the time in the source state has reached the value of an expression.
    DataDeadline,
    /// Whether it was this update that reached a deadline.
    Crossing,
    /// Whether this `exitTime` is open. [`Animation::exit_window`](super::Animation::exit_window)
    /// says when that is in each state.
    ExitTime(u64),
    /// Whether a cooldown has run out.
    Cooldown(CooldownIndex),
    /// A field of the round's event.
    Field(u8),
    /// The exact time in a state.
    Time(StateIndex),
    /// The exact play position of a state.
    Progress(StateIndex),
    /// The exact delta of the update.
    Dt,
    /// The random number generator.
    Generator,
}

impl Dependency {
    /// The operand that reads it in an expression, if there is one.
    pub fn operand(self) -> Option<Operand> {
        match self {
            Self::Flag(input) => Some(Operand::Flag(input)),
            Self::Number(input) | Self::Comparison(Comparison { input, .. }) => {
                Some(Operand::Number(input))
            }
            Self::Active(state) => Some(Operand::In(state)),
            Self::Guard(guard) => Some(Operand::Guard(guard)),
            Self::Field(field) => Some(Operand::Field(field)),
            Self::Time(state) => Some(Operand::Time(state)),
            Self::Progress(state) => Some(Operand::Progress(state)),
            Self::Dt => Some(Operand::Dt),
            Self::Deadline(_)
            | Self::DataDeadline
            | Self::Crossing
            | Self::ExitTime(_)
            | Self::Cooldown(_)
            | Self::Generator => None,
        }
    }
}

/// A comparison of a number input with a constant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison {
    /// The input.
    pub input: InputIndex,
    /// The constant.
    pub constant: f32,
    operator: Arithmetic,
    input_is_left: bool,
}

impl Comparison {
    fn of(left: Operand, operator: Arithmetic, right: Operand) -> Option<Self> {
        let (input, bits, input_is_left) = match (left, right) {
            (Operand::Number(input), Operand::Constant(bits)) => (input, bits, true),
            (Operand::Constant(bits), Operand::Number(input)) => (input, bits, false),
            _ => return None,
        };
        let comparison = Self { input, constant: f32::from_bits(bits), operator, input_is_left };
        operator.compares().then_some(comparison)
    }

    /// The input values at which the result flips, compared with the next lower `f32`.
    pub fn thresholds(self) -> impl Iterator<Item = f32> {
        let answer = move |value| match self.input_is_left {
            true => self.operator.apply(value, self.constant),
            false => self.operator.apply(self.constant, value),
        };
        let candidates = [self.constant, self.constant.next_up()];
        candidates.into_iter().filter(move |value| answer(value.next_down()) != answer(*value))
    }
}

fn bound_reads(bound: Bound, visit: &mut impl FnMut(Dependency)) {
    match bound {
        Bound::Reaches => visit(Dependency::Crossing),
        Bound::After | Bound::Before => {}
    }
}

impl<L: TableStorage> Tables<L> {
    /// Visits everything that the tests of `transition` read, and the triggers that it names.
    pub fn transition_reads(&self, transition: &TransitionDef, visit: &mut impl FnMut(Dependency)) {
        // A condition that can never hold is compiled to a constant, yet still names its trigger.
        for &trigger in transition.triggers.of(&self.trigger_lists) {
            visit(Dependency::Flag(trigger));
        }
        for &test in transition.tests.of(&self.tests) {
            self.test_reads(test, visit);
        }
        if transition.has_chance {
            visit(Dependency::Generator);
        }
    }

    /// Visits everything that `test` reads.
    pub fn test_reads(&self, test: Test, visit: &mut impl FnMut(Dependency)) {
        match test {
            Test::Time(bound, time) => {
                visit(Dependency::Deadline(time));
                bound_reads(bound, visit);
            }
            Test::DataTime(bound, time) => {
                self.expression_reads(time.steps, visit);
                visit(Dependency::DataDeadline);
                bound_reads(bound, visit);
            }
            Test::Cooled(cooldown) => {
                visit(Dependency::Active(self.cooldowns[cooldown.index()].state));
                visit(Dependency::Cooldown(cooldown));
            }
            Test::ExitTime(fraction) => visit(Dependency::ExitTime(fraction)),
            Test::Holds(steps) => self.expression_reads(steps, visit),
        }
    }

    /// Visits everything that `command` reads.
    pub fn command_reads(&self, command: Command, visit: &mut impl FnMut(Dependency)) {
        match command {
            Command::SetFlag(_, steps) | Command::SetNumber(_, steps) | Command::Send(_, steps) => {
                self.expression_reads(steps, visit);
            }
            Command::Request(_) | Command::Do(_) => {}
        }
    }

    /// Visits everything that decides where the timelines of `pose` start and how they advance, other
    /// than the delta.
    pub fn playback_reads(&self, pose: Pose, visit: &mut impl FnMut(Dependency)) {
        if pose.is_synced() {
            self.animation.pose_reads(pose, &mut |input| visit(Dependency::Number(input)));
        }
        if let Some(timing) = pose.timing {
            let Timing { speed, offset } = self.animation.timings[timing.index()];
            self.expression_reads(speed, visit);
            self.expression_reads(offset, visit);
        }
    }

    /// Visits everything that the `speed` of `pose` reads.
    pub fn speed_reads(&self, pose: Pose, visit: &mut impl FnMut(Dependency)) {
        if let Some(timing) = pose.timing {
            self.expression_reads(self.animation.timings[timing.index()].speed, visit);
        }
    }

    /// Whether only a change of a number can change the `speed` of `pose`.
    pub fn has_steady_speed(&self, pose: Pose) -> bool {
        let mut is_steady = true;
        self.speed_reads(pose, &mut |it| {
            is_steady &= matches!(it, Dependency::Number(_) | Dependency::Comparison(_));
        });
        is_steady
    }

    /// Visits everything that an expression reads.
    pub fn expression_reads(&self, steps: Span<StepIndex>, visit: &mut impl FnMut(Dependency)) {
        let mut steps = steps.of(&self.steps);
        if let [left, right, rest @ ..] = steps
            && let Operator::Number(operator) = right.operator
            && let Some(comparison) = Comparison::of(left.operand, operator, right.operand)
        {
            visit(Dependency::Comparison(comparison));
            steps = rest;
        }
        for step in steps {
            match step.operand {
                Operand::Constant(_) => {}
                Operand::Flag(input) => visit(Dependency::Flag(input)),
                Operand::Number(input) => visit(Dependency::Number(input)),
                Operand::In(state) => visit(Dependency::Active(state)),
                Operand::Guard(guard) => visit(Dependency::Guard(guard)),
                Operand::Field(field) => visit(Dependency::Field(field)),
                Operand::Time(state) => visit(Dependency::Time(state)),
                Operand::Progress(state) => visit(Dependency::Progress(state)),
                Operand::Dt => visit(Dependency::Dt),
                Operand::Group(inner) => self.expression_reads(inner, visit),
            }
            if step.operator.draws() {
                visit(Dependency::Generator);
            }
        }
    }
}
