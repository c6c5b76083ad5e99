//! The values of inputs that are worth trying: one from each interval that the tests tell apart.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use indexmap::IndexMap;
use kinestate_compiler::document::Scalar;
use kinestate_core::TraceEvent;
use kinestate_core::tables::{Command, InputIndex, Operand, StateIndex};

use super::budget::Budget;
use super::focus::Focus;
use super::simulation::{Simulation, Stimulus};
use crate::analysis::{Analysis, Atom, NumberExpression, Variable, number_at, rank};

/// If an input has more comparisons than this, only those of the active states are used.
const QUESTIONS: usize = 64;
/// Where arithmetic is sampled, to find between which values its answer changes.
const PROBES: [f32; 11] = [f32::MIN, -1e6, -1e3, -1.0, -1e-3, 0.0, 1e-3, 1.0, 1e3, 1e6, f32::MAX];
/// Extra values for an input that is combined with another, where no interval is exact.
const EXTRAS: [f32; 4] = [1.0, -1.0, 1e3, -1e3];

/// An operand that a call read, with the bits of its value at the last read.
pub(super) type OperandRead = (Operand, u32);

/// The inputs and guards that decided a call, in the order in which they were first read.
pub(super) fn reads(
    analysis: &Analysis<'_>,
    focus: &Focus,
    trace: &[TraceEvent],
) -> Vec<OperandRead> {
    let mut reads = IndexMap::new();
    for event in trace {
        match *event {
            TraceEvent::Read { operand, bits } if focus.reads(operand) => {
                _ = reads.insert(operand, bits)
            }
            // A transition uses every trigger that it names, even one that short-circuiting skipped.
            TraceEvent::Asked { transition, .. } => {
                let triggers =
                    analysis.transition(transition).triggers.of(&analysis.tables.trigger_lists);
                let operands = triggers.iter().map(|&trigger| Operand::Flag(trigger));
                for operand in operands.filter(|&operand| focus.reads(operand)) {
                    reads.entry(operand).or_insert(0);
                }
            }
            _ => {}
        }
    }
    reads.into_iter().collect()
}

pub(super) struct InputCandidates<'m> {
    analysis: &'m Analysis<'m>,
    /// The comparisons that depend on each input.
    questions: HashMap<InputIndex, Vec<Atom>>,
    /// The number inputs that a command reads in order to set another input.
    feeding: HashSet<InputIndex>,
}

impl<'m> InputCandidates<'m> {
    pub(super) fn new(analysis: &'m Analysis<'m>) -> Self {
        let (formulas, tables) = (&analysis.formulas, analysis.tables);
        let tested = tables.transitions.iter().flat_map(|transition| formulas.atoms(transition));
        let written = formulas.writes.iter().flatten().flat_map(|formula| formula.atoms());
        let mut questions: HashMap<_, Vec<_>> = HashMap::new();
        for atom in tested.chain(written) {
            for input in formulas.inputs(atom) {
                let known = questions.entry(input).or_default();
                if known.len() <= QUESTIONS && !known.contains(&atom) {
                    known.push(atom);
                }
            }
        }
        let sources = |command: &Command| match *command {
            Command::SetNumber(target, steps) => {
                let mut inputs =
                    NumberExpression::of_steps(steps.of(&tables.steps), tables).inputs();
                inputs.retain(|&input| input != target);
                inputs
            }
            Command::SetFlag(..) | Command::Send(_) | Command::Request(_) | Command::Do(_) => {
                Vec::new()
            }
        };
        Self { analysis, questions, feeding: tables.commands.iter().flat_map(sources).collect() }
    }

    /// The stimuli that could make a test of this operand give another answer.
    pub(super) fn others(
        &self,

        (operand, bits): OperandRead,
        simulation: &Simulation<'_>,
        active: &[StateIndex],
        budget: &mut Budget<'_>,
    ) -> Vec<Stimulus> {
        let machine = simulation.machine();
        let input = match operand {
            Operand::Guard(guard) => return vec![Stimulus::Guard(guard, bits == 0)],
            Operand::Flag(input) => {
                return vec![Stimulus::Set(input, Scalar::Bool(!machine.flag(input)))];
            }
            Operand::Number(input) => input,
            Operand::Constant(_) | Operand::In(_) | Operand::Group(_) => return Vec::new(),
        };
        let (own, read) = (machine.number(input), f32::from_bits(bits));
        let (mut cuts, mut entangled) = (Vec::new(), self.feeding.contains(&input));
        for atom in self.questions(input, active, budget) {
            match atom {
                Atom::AtLeast(Variable::Number(_), bound) => cuts.push(bound),
                Atom::AtLeast(variable, bound) => {
                    entangled |=
                        self.analysis.formulas.inputs(atom).iter().any(|&other| other != input);
                    cuts.extend(turning_points(|value| {
                        budget.spend(1);
                        let inputs =
                            |other| if other == input { value } else { machine.number(other) };
                        self.analysis.formulas.measure(variable, &inputs) >= bound
                    }));
                }
                Atom::Flag(_)
                | Atom::Active(_)
                | Atom::Guard(_)
                | Atom::After(_)
                | Atom::WasBefore(_)
                | Atom::Open(_) => {}
            }
        }
        let mut values: Vec<_> = intervals(cuts)
            .map(|interval| (!interval.contains(&rank(own)), plainest(&interval)))
            .collect();
        if read != own {
            // A command changed the input before the read. Assume that it added, and compensate.
            values
                .extend(values.clone().into_iter().map(|(_, value)| (true, value - (read - own))));
        }
        let values = values.into_iter().filter_map(|(differs, value)| differs.then_some(value));
        let values = values.chain(EXTRAS.into_iter().filter(|_| entangled));
        values
            .filter(|value| value.is_finite() && *value != own)
            .map(|value| Stimulus::Set(input, Scalar::Number(value)))
            .collect()
    }

    fn questions(
        &self,
        input: InputIndex,
        active: &[StateIndex],
        budget: &mut Budget<'_>,
    ) -> Vec<Atom> {
        let (analysis, all) =
            (self.analysis, self.questions.get(&input).map_or(&[][..], Vec::as_slice));
        if all.len() <= QUESTIONS {
            budget.spend(all.len() / 4);
            return all.to_vec();
        }
        let transitions = active.iter().flat_map(|&state| analysis.transitions_for(state));
        let atoms = transitions
            .flat_map(|transition| analysis.formulas.atoms(analysis.transition(transition)))
            .inspect(|_| budget.spend(1));
        atoms.filter(|&atom| analysis.formulas.inputs(atom).contains(&input)).collect()
    }
}

/// The ranks at which `answer` changes, found by bisection between the probes.
pub(super) fn turning_points(mut answer: impl FnMut(f32) -> bool) -> Vec<i128> {
    let probes = PROBES.map(|probe| (rank(probe), answer(probe)));
    let turns = probes.array_windows().filter(|[low, high]| low.1 != high.1);
    let bisect = |&[(mut low, at_low), (mut high, _)]: &[(i128, bool); 2]| {
        while high - low > 1 {
            let middle = low.midpoint(high);
            *(if answer(number_at(middle)) == at_low { &mut low } else { &mut high }) = middle;
        }
        high
    };
    turns.map(bisect).collect()
}

/// The finite numbers, as ranks, split before each of `cuts`.
pub(super) fn intervals(mut cuts: Vec<i128>) -> impl Iterator<Item = RangeInclusive<i128>> {
    let (first, end) = (rank(f32::MIN), rank(f32::MAX) + 1);
    cuts.retain(|cut| (first..end).contains(cut));
    cuts.extend([first, end]);
    cuts.sort_unstable();
    cuts.dedup();
    (1..cuts.len()).map(move |index| cuts[index - 1]..=cuts[index] - 1)
}

/// A number within `ranks` that is near zero and has few digits.
pub(super) fn plainest(ranks: &RangeInclusive<i128>) -> f32 {
    let nearest = number_at(0.clamp(*ranks.start(), *ranks.end()));
    let rounded_outwards = |digits| {
        let scale = 10f64.powi(digits);
        // The nearest `f32` to a short decimal may lie just beyond it, so both neighbours are tried.
        let scaled = f64::from(nearest.abs()) * scale;
        [scaled.floor(), scaled.ceil()].map(|whole| ((whole / scale) as f32).copysign(nearest))
    };
    (0..8).flat_map(rounded_outwards).find(|&value| ranks.contains(&rank(value))).unwrap_or(nearest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_interval_gets_a_number_that_a_person_would_write() {
        let cuts = vec![rank(-2.5), rank(0.1), rank(0.3) + 1, rank(0.4), rank(5.0) + 1];
        let values: Vec<_> = intervals(cuts).map(|interval| plainest(&interval)).collect();
        assert_eq!(values, [-3.0, 0.0, 0.1, 0.31, 1.0, 6.0]);
    }

    #[test]
    fn arithmetic_is_cut_where_its_answer_changes() {
        assert_eq!(turning_points(|x| x * x >= 25.0), [rank(-5.0) + 1, rank(5.0)]);
    }
}
