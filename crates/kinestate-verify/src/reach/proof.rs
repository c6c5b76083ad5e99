//! Proving that a state is never reached, by going through all that the machine could do.
//!
//! Times are kept as zones, so every delta is covered and not just some. Where something is not
//! tracked exactly it is taken both ways, which can spoil a proof but never make a false one.

use std::collections::{HashMap, VecDeque};

use kinestate_core::Machine;
use kinestate_core::tables::{InputId, StateId};

use super::oracle::{DELTA, Oracle, Questioned};
use super::zone::Zone;
use crate::analysis::{Choices, Model};
use crate::search::{Effort, Focus};
use kinestate_scenario::Call;

/// The most regions whose times are followed. A zone grows with the square of that.
const CLOCKS: usize = 64;

/// What has been proved of a state.
pub(super) enum Proof {
    NeverEntered,
    /// It may be entered, but is left again within the same call.
    NeverStays,
}

/// The active and suspended states, and the history.
type Configuration = (Vec<StateId>, Vec<StateId>, Vec<Option<StateId>>);

struct Prover<'m> {
    chart: &'m Questioned<'m>,
    goal: StateId,
    goal_entered: bool,
    covered: HashMap<Configuration, Vec<Zone>>,
    waiting: VecDeque<(Vec<u8>, Zone, Vec<StateId>)>,
}

/// `None` if `goal` may be reached, or the effort ran out.
pub(super) fn prove(
    model: &Model<'_>,
    focus: &Focus,
    goal: StateId,
    effort: &mut Effort<'_>,
) -> Option<Proof> {
    let chart = &Questioned::new(model, focus);
    if chart.clocks.len() > CLOCKS {
        return None;
    }
    let mut prover = Prover {
        chart,
        goal,
        goal_entered: false,
        covered: HashMap::new(),
        waiting: VecDeque::new(),
    };
    let blank = vec![0; chart.tables.layout.size];
    prover.follow(&blank, &Zone::new(DELTA + 1 + chart.clocks.len()), Call::Start, effort)?;
    while let Some((store, mut zone, active)) = prover.waiting.pop_front() {
        for event in model.events_heard(&active) {
            prover.follow(&store, &zone, Call::Send(event), effort)?;
        }
        zone.reset(DELTA);
        zone.wait();
        prover.follow(&store, &zone, Call::Update(0), effort)?;
    }
    Some(if prover.goal_entered { Proof::NeverStays } else { Proof::NeverEntered })
}

impl Prover<'_> {
    /// Makes `call` in every way that it can go. `None` ends the proof.
    fn follow(
        &mut self,
        store: &[u8],
        zone: &Zone,
        call: Call,
        effort: &mut Effort<'_>,
    ) -> Option<()> {
        let tables = &self.chart.tables;
        let (mut choices, mut triggers) = (Choices::default(), Vec::<(InputId, usize)>::new());
        loop {
            let mut store = store.to_vec();
            let mut machine = Machine::new(tables, &mut store[..]);
            tables
                .triggers
                .of(&tables.trigger_lists)
                .iter()
                .for_each(|&trigger| machine.set_flag(trigger, false));
            triggers
                .iter()
                .for_each(|&(trigger, choice)| machine.set_flag(trigger, choices.foresee(choice)));

            let mut oracle = Oracle::new(self.chart, zone.clone(), &mut choices);
            kinestate_core::Call::new(tables, &mut store[..], &mut oracle).make(call);
            effort.spend(oracle.steps + zone.cost() + store.len() / 8);
            if oracle.unsure
                || effort.is_spent()
                || Machine::new(tables, &store[..]).is_active(self.goal)
            {
                return None;
            }
            self.goal_entered |= oracle.entered.contains(&self.goal);
            triggers = oracle.triggers;
            self.cover(store, oracle.zone, effort);
            if !choices.advance() {
                return Some(());
            }
        }
    }

    fn cover(&mut self, store: Vec<u8>, mut zone: Zone, effort: &mut Effort<'_>) {
        let Questioned { tables, focus, clocks, .. } = self.chart;
        let machine = Machine::new(tables, &store[..]);
        let mut last_deadlines = vec![0; DELTA + 1 + clocks.len()];
        zone.release(DELTA);
        for (&region, &clock) in clocks {
            match machine.active(region).and_then(|state| self.chart.last_deadline(state)) {
                Some(deadline) => last_deadlines[clock] = deadline,
                None => zone.release(clock),
            }
        }
        zone.widen(&last_deadlines);

        let in_focus = |state: &StateId| focus.has(tables.state(*state).region);
        let active: Vec<_> = machine.active_states().filter(in_focus).collect();
        let suspended = machine.suspended_states().filter(in_focus).collect();
        let zones =
            self.covered.entry((active.clone(), suspended, focus.history(&machine))).or_default();
        effort.spend(zone.cost() * (last_deadlines.len() + zones.len()));
        if !zones.iter().any(|covered| covered.holds(&zone)) {
            zones.retain(|covered| !zone.holds(covered));
            zones.push(zone.clone());
            self.waiting.push_back((store, zone, active));
        }
    }
}
