//! A search of what a machine really does, made by running it.
//!
//! A game can set any input between two calls, so inputs are no part of where the search stands.
//! Each call is made once for every way that the inputs and guards which it reads can decide it.

mod effort;
mod focus;
mod position;
mod route;
mod times;
mod values;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::ControlFlow;

pub(crate) use effort::Effort;
pub(crate) use focus::{Focus, Layers};
use kinestate_compiler::Owned;
use kinestate_core::Note;
use kinestate_core::tables::{EventId, StateId, Tables};
pub(crate) use position::{Line, Position};
pub(crate) use route::Route;
pub(crate) use times::FRAME;
use values::Values;

use crate::analysis::Model;
use kinestate_scenario::Call;

/// The most ways of deciding one call that are tried, those that change fewest inputs first.
const WAYS: usize = 4096;
/// The most bytes that the positions still to be searched from may take.
const MEMORY: usize = 256 << 20;

/// How much is new about a position. The newest are searched from first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum News {
    /// A state is active, or past one of its deadlines, for the first time.
    State,
    /// Each was so before, but not all at once.
    Combination,
    /// Only the exact times are new.
    Times,
}

/// What the searches of one chart share.
pub(crate) struct Ground<'m> {
    pub(crate) model: &'m Model<'m>,
    /// The chart without its properties.
    pub(crate) logic: Tables<Owned>,
    values: Values<'m>,
    deadlines: times::Deadlines,
}

impl<'m> Ground<'m> {
    pub(crate) fn new(model: &'m Model<'m>) -> Self {
        let (values, deadlines) = (Values::new(model), times::Deadlines::new(model));
        Self { model, logic: model.compiled.logic(), values, deadlines }
    }
}

/// How the search got from one position to the next.
struct Leg {
    from: Option<usize>,
    lines: Vec<Line>,
}

/// A call that the search has just made.
pub(crate) struct Arrival<'a> {
    pub(crate) call: Call,
    pub(crate) position: &'a Position,
    pub(crate) notes: &'a [Note],
    last: &'a Leg,
    legs: &'a [Leg],
}

impl Arrival<'_> {
    /// All that led here.
    pub(crate) fn route(&self) -> Route {
        let legs: Vec<_> =
            std::iter::successors(Some(self.last), |leg| Some(&self.legs[leg.from?])).collect();
        Route::from_new_instance(legs.into_iter().rev().flat_map(|leg| leg.lines.iter().copied()))
    }
}

pub(crate) struct Search<'g> {
    ground: &'g Ground<'g>,
    focus: &'g Focus,
    legs: Vec<Leg>,
    /// By leg, until it has been searched from. `None` stands for an instance that has not started.
    positions: Vec<Option<Position>>,
    /// By news, then by the calls that it took, then by leg.
    waiting: BinaryHeap<Reverse<(News, usize, Option<usize>)>>,
    seen: HashSet<u64>,
}

impl<'g> Search<'g> {
    pub(crate) fn new(ground: &'g Ground<'g>, focus: &'g Focus) -> Self {
        let waiting = BinaryHeap::from([Reverse((News::State, 0, None))]);
        Self {
            ground,
            focus,
            legs: Vec::new(),
            positions: Vec::new(),
            waiting,
            seen: HashSet::new(),
        }
    }

    /// Shows `visit` each call, until it has an answer, the effort is spent, or nothing as new as
    /// `stalest` is left. It can be run again, to go on from there.
    pub(crate) fn run<T>(
        &mut self,
        stalest: News,
        effort: &mut Effort<'_>,
        mut visit: impl FnMut(&Arrival<'_>, &mut Effort<'_>) -> ControlFlow<T>,
    ) -> Option<T> {
        while !effort.is_spent() && self.waiting.peek().is_some_and(|next| next.0.0 <= stalest) {
            let Reverse((_, depth, leg)) = self.waiting.pop()?;
            let reached = leg.and_then(|leg| self.positions[leg].take());
            let position = reached.unwrap_or_else(|| Position::new(self.ground));
            let active: Vec<_> =
                self.in_focus(position.machine(self.ground).active_states()).collect();
            let calls =
                if leg.is_some() { self.calls(&position, &active) } else { vec![Call::Start] };
            for call in calls {
                let departure = Departure { position: &position, active: &active, leg, depth };
                if let ControlFlow::Break(answer) =
                    self.try_every_way(&departure, call, effort, &mut visit)
                {
                    return Some(answer);
                }
            }
        }
        None
    }

    fn in_focus(&self, states: impl Iterator<Item = StateId>) -> impl Iterator<Item = StateId> {
        states.filter(|&state| self.focus.has(self.ground.logic.state(state).region))
    }

    fn calls(&self, position: &Position, active: &[StateId]) -> Vec<Call> {
        let model = self.ground.model;
        let mut calls: Vec<_> = model.events_heard(active).map(Call::Send).collect();
        calls.extend(self.ground.deadlines.deltas(self.ground, position, active).map(Call::Update));
        calls
    }

    fn try_every_way<T>(
        &mut self,
        departure: &Departure<'_>,
        call: Call,
        effort: &mut Effort<'_>,
        visit: &mut impl FnMut(&Arrival<'_>, &mut Effort<'_>) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        let ground = self.ground;
        // Each way has what it sets, and how many of its first reads it shares with an earlier one.
        let mut ways = VecDeque::from([(Vec::new(), 0)]);
        let (mut notes, mut queued) = (Vec::new(), 1);
        while let Some((mut lines, decided)) = ways.pop_front().filter(|_| !effort.is_spent()) {
            let mut before = departure.position.clone();
            lines.iter().for_each(|&line| before.play(ground, line, &mut notes));
            let mut position = before.clone();
            position.play(ground, Line::Call(call), &mut notes);
            effort.spend(position.cost() + notes.len());

            let reads = values::reads(ground.model, self.focus, &notes);
            for (index, read) in reads.iter().enumerate().skip(decided) {
                if queued < WAYS {
                    let others =
                        ground.values.others(ground, *read, &before, departure.active, effort);
                    queued += others.len();
                    ways.extend(
                        others.into_iter().map(|line| ([&lines[..], &[line]].concat(), index + 1)),
                    );
                }
            }

            lines.push(Line::Call(call));
            let last = Leg { from: departure.leg, lines };
            visit(
                &Arrival {
                    call,
                    position: &position,
                    notes: &notes,
                    last: &last,
                    legs: &self.legs,
                },
                effort,
            )?;
            self.keep(position, last, departure.depth + 1);
        }
        ControlFlow::Continue(())
    }

    fn keep(&mut self, position: Position, leg: Leg, depth: usize) {
        let Some(news) = self.news(&position) else { return };
        let room = if news == News::Times { MEMORY / 2 } else { MEMORY };
        if self.legs.len() * (position.size() + 4 * size_of::<Leg>()) < room {
            self.waiting.push(Reverse((news, depth, Some(self.legs.len()))));
            self.legs.push(leg);
            self.positions.push(Some(position));
        }
    }

    /// Positions are told apart by hashes. Two that collide only make the search miss something.
    fn news(&mut self, position: &Position) -> Option<News> {
        let (ground, hasher) = (self.ground, BuildHasherDefault::<DefaultHasher>::new());
        let machine = position.machine(ground);
        let occupants = self.in_focus(machine.active_states().chain(machine.suspended_states()));
        let (stages, times): (Vec<_>, Vec<_>) = occupants
            .map(|state| {
                let (stage, time) = ground.deadlines.stage(&machine, state);
                ((state, machine.is_active(state), stage), time)
            })
            .unzip();
        let combination = hasher.hash_one((&stages, self.focus.history(&machine)));
        if !self.seen.insert(hasher.hash_one((combination, times))) {
            return None;
        }
        if !self.seen.insert(combination) {
            return Some(News::Times);
        }
        let new = stages.iter().filter(|stage| self.seen.insert(hasher.hash_one(stage))).count();
        Some(if new > 0 { News::State } else { News::Combination })
    }
}

/// A position that is being searched from.
struct Departure<'a> {
    position: &'a Position,
    /// Its active states that are in focus.
    active: &'a [StateId],
    leg: Option<usize>,
    depth: usize,
}

impl Model<'_> {
    /// The events that a game can send to some effect while these states are active.
    pub(crate) fn events_heard(&self, active: &[StateId]) -> impl Iterator<Item = EventId> + use<> {
        let rows = active.iter().flat_map(|&state| self.rows_for(state));
        let mut events: Vec<_> =
            rows.map(|row| self.row(row).event).filter(|&event| event < EventId::DONE).collect();
        events.sort_unstable();
        events.dedup();
        events.into_iter()
    }
}
