//! What can change the answer of a state's update rows. While none of it does, the state can sleep.

use kinestate_core::Gate;
use kinestate_core::tables::{
    Arithmetic, EventId, Id, InputId, Operand, Operator, Span, StateId, StepId, Test,
};
use kinestate_core::time::Micros;

use super::Compiled;

/// All that an update pass reads for one active state, but for guards and `in(…)`.
#[derive(Debug, Default)]
pub struct Wakers {
    /// Where a comparison of a number input with a constant changes: the least number on its upper side.
    pub cuts: Vec<(InputId, f32)>,
    /// The number inputs that go through arithmetic, so that any change can matter.
    pub computed: Vec<InputId>,
    /// The bools and triggers.
    pub flags: Vec<InputId>,
    /// The times in the state at which a test opens or closes for good.
    pub deadlines: Vec<Micros>,
    /// Whether a test also depends on the delta, or on the position in a loop.
    pub irregular: bool,
}

impl Compiled {
    /// The wakers of the rows of `state` and of its region's `__any__`.
    pub fn wakers(&self, id: StateId) -> Wakers {
        let (tables, mut wakers) = (&self.tables, Wakers::default());
        let state = tables.state(id);
        let rows = state
            .rows
            .ids()
            .chain(tables.region(state.region).wildcards.ids())
            .map(|row| &tables.rows[row.index()]);
        for row in rows.filter(|row| row.event == EventId::UPDATE) {
            wakers.flags.extend(row.triggers.of(&tables.trigger_lists));
            for &test in row.tests.of(&tables.tests) {
                match test {
                    Test::Holds(steps) => self.add_wakers(steps, &mut wakers),
                    Test::After(time) | Test::Before(time) => wakers.deadlines.push(time),
                    Test::Reaches(time) => {
                        wakers.deadlines.push(time);
                        wakers.irregular = true;
                    }
                    Test::ExitTime(fraction) => match tables.animation.gate(id, fraction) {
                        Gate::Open => {}
                        Gate::From(time) => wakers.deadlines.push(time),
                        Gate::EachLap { .. } | Gate::Phase(_) => wakers.irregular = true,
                    },
                }
            }
        }
        wakers
    }

    fn add_wakers(&self, steps: Span<StepId>, wakers: &mut Wakers) {
        let mut steps = steps.of(&self.tables.steps);
        if let [first, second, rest @ ..] = steps
            && let Operator::Number(comparator) = second.operator
            && let Some(cuts) = cuts(first.operand, comparator, second.operand)
        {
            wakers.cuts.extend(cuts);
            steps = rest;
        }
        for step in steps {
            match step.operand {
                Operand::Number(input) => wakers.computed.push(input),
                Operand::Flag(input) => wakers.flags.push(input),
                Operand::Group(inner) => self.add_wakers(inner, wakers),
                Operand::Constant(_) | Operand::In(_) | Operand::Guard(_) => {}
            }
        }
    }
}

/// `None` unless an input is compared with a constant.
fn cuts(
    left: Operand,
    operator: Arithmetic,
    right: Operand,
) -> Option<impl Iterator<Item = (InputId, f32)>> {
    let (input, constant, input_first) = match (left, right) {
        _ if matches!(
            operator,
            Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply | Arithmetic::Divide
        ) =>
        {
            return None;
        }
        (Operand::Number(input), Operand::Constant(bits)) => (input, f32::from_bits(bits), true),
        (Operand::Constant(bits), Operand::Number(input)) => (input, f32::from_bits(bits), false),
        _ => return None,
    };
    let answer = move |value| {
        if input_first { operator.apply(value, constant) } else { operator.apply(constant, value) }
    };
    let cuts = [constant, constant.next_up()]
        .into_iter()
        .filter(move |cut| answer(cut.next_down()) != answer(*cut));
    Some(cuts.map(move |cut| (input, cut)))
}
