//! Proving that a state is never reached, by exploring everything that the machine could do.
//!
//! Times are kept as zones, so every delta is covered and not just some. A test that is not
//! tracked exactly is taken both ways. That can spoil a proof, but never gives a false one.

use std::collections::{BTreeSet, HashMap, VecDeque};

use kinestate::__private::KnownStorage;
use kinestate_core::tables::{InputIndex, StateIndex};
use kinestate_core::{EventFields, RawMachine};
use kinestate_scenario::CallKind;

use super::abstract_chart::{AbstractChart, DELTA};
use super::oracle::{Approximation, ProofHost};
use super::zone::Zone;
use crate::analysis::{Analysis, Choices};
use crate::search::{Budget, Focus};

/// The most regions whose times are followed. A zone grows with the square of that.
const CLOCKS: usize = 64;

/// What has been proved of a state.
pub(super) enum Proof {
    NeverEntered,
    /// It may be entered, but is left again within the same call.
    NeverStays,
}

/// Why there is no proof.
pub(super) enum ProofFailure {
    OutOfSteps,
    /// More steps would not help, for this reason.
    Imprecise(String),
}

/// The active and suspended states, and the history.
type Configuration = (Vec<StateIndex>, Vec<StateIndex>, Vec<Option<StateIndex>>);

struct Prover<'m> {
    chart: &'m AbstractChart<'m>,
    goal: StateIndex,
    goal_entered: bool,
    approximations: BTreeSet<Approximation>,
    /// The clock values with which each configuration has been queued.
    covered: HashMap<Configuration, Vec<Zone>>,
    waiting: VecDeque<(Vec<u8>, Zone, Vec<StateIndex>)>,
}

/// Tries to prove that no call ever ends with `goal` active.
pub(super) fn prove(
    analysis: &Analysis<'_>,
    focus: &Focus,
    goal: StateIndex,
    budget: &mut Budget<'_>,
) -> Result<Proof, ProofFailure> {
    let chart = &AbstractChart::new(analysis, focus);
    if chart.clocks.len() > CLOCKS {
        let reason = format!("the state depends on the times of more than {CLOCKS} regions");
        return Err(ProofFailure::Imprecise(reason));
    }
    let mut prover = Prover {
        chart,
        goal,
        goal_entered: false,
        approximations: BTreeSet::new(),
        covered: HashMap::new(),
        waiting: VecDeque::new(),
    };
    let blank = vec![0; chart.tables.layout.size];
    prover.follow(&blank, &Zone::new(DELTA + 1 + chart.clocks.len()), CallKind::Start, budget)?;
    while let Some((store, mut zone, active)) = prover.waiting.pop_front() {
        for event in analysis.events_heard(&active) {
            prover.follow(&store, &zone, CallKind::Send(event, EventFields::NONE), budget)?;
        }
        zone.reset(DELTA);
        zone.wait();
        prover.follow(&store, &zone, CallKind::Update(0), budget)?;
    }
    Ok(if prover.goal_entered { Proof::NeverStays } else { Proof::NeverEntered })
}

/// The failure of a proof that may have gone wrong because of `approximations`.
fn not_tracked(approximations: &BTreeSet<Approximation>) -> ProofFailure {
    let gaps: Vec<_> = approximations.iter().map(|gap| gap.description()).collect();
    ProofFailure::Imprecise(if gaps.is_empty() {
        "it may be reached with inputs or times that the search does not try".into()
    } else {
        format!("the proof does not track {}", gaps.join(", or "))
    })
}

impl Prover<'_> {
    /// Makes `call` in every way that it can go.
    fn follow(
        &mut self,
        store: &[u8],
        zone: &Zone,
        call: CallKind,
        budget: &mut Budget<'_>,
    ) -> Result<(), ProofFailure> {
        let tables = &self.chart.tables;
        let (mut choices, mut triggers) = (Choices::default(), Vec::<(InputIndex, usize)>::new());
        loop {
            let mut store = store.to_vec();
            let mut machine = RawMachine::new(tables, &mut store[..]);
            for &trigger in tables.triggers.of(&tables.trigger_lists) {
                machine.set_flag(trigger, false);
            }
            for &(trigger, choice) in &triggers {
                machine.set_flag(trigger, choices.foresee(choice));
            }

            let mut oracle = ProofHost::new(self.chart, zone.clone(), &mut choices);
            KnownStorage::call(tables, &mut store[..], &mut oracle, call);
            budget.spend(oracle.steps + zone.cost() + store.len() / 8);
            self.approximations.append(&mut oracle.approximations);
            if self.approximations.contains(&Approximation::TriggerAge) {
                return Err(not_tracked(&[Approximation::TriggerAge].into()));
            }
            if RawMachine::new(tables, &store[..]).is_active(self.goal) {
                return Err(not_tracked(&self.approximations));
            }
            if budget.is_spent() {
                return Err(ProofFailure::OutOfSteps);
            }
            self.goal_entered |= oracle.entered.contains(&self.goal);
            triggers = oracle.triggers;
            self.cover(store, oracle.zone, budget);
            if !choices.advance() {
                return Ok(());
            }
        }
    }

    /// Queues the result of a call, unless a zone that includes it has been queued already.
    fn cover(&mut self, store: Vec<u8>, mut zone: Zone, budget: &mut Budget<'_>) {
        let AbstractChart { tables, focus, clocks, .. } = self.chart;
        let machine = RawMachine::new(tables, &store[..]);
        let mut last_deadlines = vec![0; DELTA + 1 + clocks.len()];
        zone.release(DELTA);
        for (&region, &clock) in clocks {
            match machine.active(region).and_then(|state| self.chart.last_deadline(state)) {
                Some(deadline) => last_deadlines[clock] = deadline,
                None => zone.release(clock),
            }
        }
        zone.widen(&last_deadlines);

        let in_focus = |state: &StateIndex| focus.has(tables.state(*state).region);
        let active: Vec<_> = machine.active_states().filter(in_focus).collect();
        let suspended = focus.regions().flat_map(|region| machine.stack(region)).collect();
        let zones =
            self.covered.entry((active.clone(), suspended, focus.history(&machine))).or_default();
        budget.spend(zone.cost() * (last_deadlines.len() + zones.len()));
        if !zones.iter().any(|covered| covered.includes(&zone)) {
            zones.retain(|covered| !zone.includes(covered));
            zones.push(zone.clone());
            self.waiting.push_back((store, zone, active));
        }
    }
}
