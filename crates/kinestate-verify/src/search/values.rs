//! The values of inputs that are worth trying: one from each interval that the tests tell apart.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use indexmap::IndexMap;
use kinestate_compiler::Owned;
use kinestate_compiler::document::Scalar;
use kinestate_core::tables::{Command, Operand, StateIndex, TableIndex, Tables};
use kinestate_core::{Eligibility, TraceEvent};
use kinestate_scenario::CallKind;

use super::budget::Budget;
use super::draws::Draw;
use super::focus::Focus;
use super::simulation::{Simulation, Stimulus};
use crate::analysis::{Analysis, Atom, NumberExpression, Readings, Variable, number_at, rank};

/// If an input has more comparisons than this, only those of the active states are used.
const QUESTIONS: usize = 64;
/// Where arithmetic is sampled, to find between which values its answer changes.
const PROBES: [f32; 11] = [f32::MIN, -1e6, -1e3, -1.0, -1e-3, 0.0, 1e-3, 1.0, 1e3, 1e6, f32::MAX];
/// Extra values for an input that is combined with another, where no interval is exact.
const EXTRAS: [f32; 4] = [1.0, -1.0, 1e3, -1e3];

/// The seeds that are tried for a call whose draws are not aimed at.
const BLIND_SEEDS: u64 = 6;

/// Something that decided a call, and that a game can change.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Decider {
    Operand(Operand),
    Generator,
}

/// A call that has been made, and might go another way.
pub(super) struct TriedCall<'a> {
    pub(super) call: CallKind,
    pub(super) before: &'a Simulation<'a>,
    /// The active states that are in focus.
    pub(super) active: &'a [StateIndex],
    pub(super) trace: &'a [TraceEvent],
}

/// What decided a call, in the order of first use. Each operand has the bits of its last read.
pub(super) fn reads(
    analysis: &Analysis<'_>,
    focus: &Focus,
    &TriedCall { before, trace, .. }: &TriedCall<'_>,
    has_drawn: bool,
) -> Vec<(Decider, u32)> {
    let (tables, mut reads) = (analysis.tables, IndexMap::new());
    for event in trace {
        // A `speed` or an `offset` decides what `exitTime` and `progress` find.
        let timed = match *event {
            TraceEvent::Asked { state, eligibility: Eligibility::Failed(test), .. } => {
                tables.tests[test.index()].exit_time().map(|_| state)
            }
            TraceEvent::Read { operand: Operand::Progress(state), .. } => Some(state),
            _ => None,
        };
        for operand in timed.into_iter().flat_map(|state| timing_inputs(tables, state)) {
            if focus.reads(operand) {
                reads.entry(Decider::Operand(operand)).or_insert(before.number(operand).to_bits());
            }
        }
        match *event {
            TraceEvent::Read { operand, bits } if focus.reads(operand) => {
                _ = reads.insert(Decider::Operand(operand), bits)
            }
            TraceEvent::Drew { .. } => _ = reads.insert(Decider::Generator, 0),
            // A transition uses every trigger that it names, even one that short-circuiting skipped.
            TraceEvent::Asked { transition, .. } => {
                let triggers =
                    analysis.transition(transition).triggers.of(&analysis.tables.trigger_lists);
                let operands = triggers.iter().map(|&trigger| Operand::Flag(trigger));
                for operand in operands.filter(|&operand| focus.reads(operand)) {
                    reads.entry(Decider::Operand(operand)).or_insert(0);
                }
            }
            _ => {}
        }
    }
    reads.extend(has_drawn.then_some((Decider::Generator, 0)));
    reads.into_iter().collect()
}

/// The inputs that decide how `state` plays, if it has a `speed` or an `offset`.
fn timing_inputs(tables: &Tables<Owned>, state: StateIndex) -> Vec<Operand> {
    let (pose, mut inputs) = (tables.animation.pose(state), Vec::new());
    if pose.timing.is_some() {
        tables.playback_reads(pose, &mut |it| inputs.extend(it.operand()));
    }
    inputs.retain(|operand| matches!(operand, Operand::Number(_)));
    inputs
}

pub(super) struct InputCandidates<'m> {
    analysis: &'m Analysis<'m>,
    /// The questions that depend on each input and field.
    questions: HashMap<Operand, Vec<Atom>>,
    /// The numbers that a command reads in order to set another input or a field, or that set a speed.
    feeding: HashSet<Operand>,
    has_random: bool,
}

impl<'m> InputCandidates<'m> {
    pub(super) fn new(analysis: &'m Analysis<'m>) -> Self {
        let (formulas, tables) = (&analysis.formulas, analysis.tables);
        let tested = tables.transitions.iter().flat_map(|transition| formulas.atoms(transition));
        let written = formulas.writes.iter().flatten().flat_map(|formula| formula.atoms());
        let mut questions: HashMap<_, Vec<_>> = HashMap::new();
        for atom in tested.chain(written) {
            for operand in formulas.reads(atom) {
                let known = questions.entry(operand).or_default();
                if known.len() <= QUESTIONS && !known.contains(&atom) {
                    known.push(atom);
                }
            }
        }
        let sources = |command: &Command| match *command {
            Command::SetNumber(target, steps) => {
                let mut reads = NumberExpression::of_steps(steps.of(&tables.steps), tables).reads();
                reads.retain(|&read| read != Operand::Number(target));
                reads
            }
            Command::Send(_, fields) => {
                let fields = fields.of(&tables.steps).iter();
                fields
                    .flat_map(|field| NumberExpression::of_operand(field.operand, tables).reads())
                    .collect()
            }
            Command::SetFlag(..) | Command::Request(_) | Command::Do(_) => Vec::new(),
        };
        let has_random = tables.steps.iter().any(|step| step.operator.draws());
        Self {
            analysis,
            questions,
            feeding: (tables.commands.iter().flat_map(sources))
                .chain(analysis.states().flat_map(|state| timing_inputs(tables, state)))
                .collect(),
            has_random,
        }
    }

    /// Other values for `decider` that could change the result. A call among them replaces the tried one.
    pub(super) fn others(
        &self,
        (decider, bits): (Decider, u32),
        tried: &TriedCall<'_>,
        budget: &mut Budget<'_>,
    ) -> Vec<Stimulus> {
        let Decider::Operand(operand) = decider else {
            return self.other_seeds(tried.trace, budget);
        };
        let mut numbers =
            || self.other_numbers(operand, f32::from_bits(bits), tried, budget).into_iter();
        match (operand, tried.call) {
            (Operand::Guard(guard), _) => vec![Stimulus::Guard(guard, bits == 0)],
            (Operand::Flag(input), _) => {
                vec![Stimulus::Set(input, Scalar::Bool(!tried.before.machine().flag(input)))]
            }
            (Operand::Number(input), _) => numbers()
                .filter_map(|value| Stimulus::set_number(self.analysis.tables, input, value))
                .collect(),
            (Operand::Field(field), CallKind::Send(event, fields))
                if usize::from(field)
                    < self.analysis.compiled.names.fields[event.index()].iter().len() =>
            {
                numbers()
                    .map(|value| {
                        Stimulus::Call(CallKind::Send(event, fields.with(field.into(), value)))
                    })
                    .collect()
            }
            // The search tries times by itself.
            (Operand::Time(_) | Operand::Progress(_) | Operand::Dt, _)
            | (Operand::Constant(_) | Operand::In(_) | Operand::Group(_) | Operand::Field(_), _) => {
                Vec::new()
            }
        }
    }

    fn other_seeds(&self, trace: &[TraceEvent], budget: &mut Budget<'_>) -> Vec<Stimulus> {
        let mut seeds = Vec::new();
        if let Some(draw) = Draw::first_in(trace, self.analysis.tables) {
            seeds.extend(draw.losers().filter_map(|loser| draw.seed_for(loser, budget)));
        }
        if self.has_random
            || trace.iter().filter(|it| matches!(it, TraceEvent::Drew { .. })).count() > 1
        {
            seeds.extend(1..=BLIND_SEEDS);
        }
        seeds.into_iter().map(Stimulus::Seed).collect()
    }

    /// Other values for an input or a field, which was `read` in the call.
    fn other_numbers(
        &self,
        operand: Operand,
        read: f32,
        tried: &TriedCall<'_>,
        budget: &mut Budget<'_>,
    ) -> Vec<f32> {
        let formulas = &self.analysis.formulas;
        let number = |operand| match (operand, tried.call) {
            (Operand::Field(field), CallKind::Send(_, fields)) => fields.get(field.into()),
            _ => tried.before.number(operand),
        };
        let (own, mut cuts, mut entangled) =
            (number(operand), Vec::new(), self.feeding.contains(&operand));
        for atom in self.questions(operand, tried.active, budget) {
            let mut turns = |holds: &dyn Fn(Readings<'_>) -> bool| {
                turning_points(|value| {
                    budget.spend(1);
                    holds(&|other| if other == operand { value } else { number(other) })
                })
            };
            match atom {
                Atom::AtLeast(Variable::Number(_), bound) => cuts.push(bound),
                Atom::AtLeast(variable, bound) => {
                    entangled |= formulas.reads(atom).iter().any(|&other| other != operand);
                    cuts.extend(turns(&|readings| formulas.measure(variable, readings) >= bound));
                }
                Atom::AfterData(index) => {
                    entangled = true;
                    cuts.extend(turns(&|readings| formulas.data_time(index, readings) > 0));
                }
                Atom::Flag(_)
                | Atom::Active(_)
                | Atom::Guard(_)
                | Atom::After(_)
                | Atom::WasBefore(_)
                | Atom::Open(_)
                | Atom::Cooled(_)
                | Atom::Unknown => {}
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
        values.filter(|value| value.is_finite() && *value != own).collect()
    }

    fn questions(
        &self,
        operand: Operand,
        active: &[StateIndex],
        budget: &mut Budget<'_>,
    ) -> Vec<Atom> {
        let (analysis, all) =
            (self.analysis, self.questions.get(&operand).map_or(&[][..], Vec::as_slice));
        if all.len() <= QUESTIONS {
            budget.spend(all.len() / 4);
            return all.to_vec();
        }
        let transitions = active.iter().flat_map(|&state| analysis.transitions_for(state));
        let atoms = transitions
            .flat_map(|transition| analysis.formulas.atoms(analysis.transition(transition)))
            .inspect(|_| budget.spend(1));
        atoms.filter(|&atom| analysis.formulas.reads(atom).contains(&operand)).collect()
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
