//! Mistakes that show only when the machine runs. Each comes with the scenario that found it.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::ControlFlow;

use kinestate_compiler::scenario::spell;
use kinestate_compiler::{Code, Place, text};
use kinestate_core::tables::{EventId, Id, Operand, RegionId, RowId, StateId, Target};
use kinestate_core::{MAX_ROUNDS, MAX_WAITING, Note, Verdict};

use super::Checker;
use crate::search::{Arrival, Effort, FRAME, Ground, Layers, Line, News, Position, Search};
use kinestate_scenario::Call;

/// The steps that the search may take, which is about a second's worth.
const BOUND: u64 = 12_000_000;
/// The least share of those that a layer gets, while any are left.
const LEAST_SHARE: u64 = 200_000;
/// For how many frames on end a layer must move to count as flickering.
const FRAMES: usize = 60;
/// How many of those frames the scenario shows.
const FRAMES_SHOWN: usize = 4;

/// A transition that was taken, and the state that it went to.
#[derive(Clone, Copy)]
struct Move {
    row: RowId,
    target: Option<StateId>,
}

impl Checker<'_> {
    pub(super) fn check_behaviour(&mut self) {
        let model = self.model;
        let layers = Layers::new(model);
        let moves_in_updates = model.rows().filter(|&row| {
            let moves =
                model.row(row).event == EventId::UPDATE && model.row(row).target != Target::None;
            moves && model.dead(row).is_none()
        });
        let mut suspects: BTreeSet<_> =
            moves_in_updates.map(|row| layers.layer(model.origin(row).region)).collect();
        if layers.any_chains() {
            suspects.extend(model.tables.roots.ids());
        }
        let (ground, mut quiet) = (&Ground::new(model), |_| {});
        let (mut effort, mut searched, mut blamed) =
            (Effort::new(&mut quiet), HashSet::new(), HashSet::new());
        for (done, &layer) in suspects.iter().enumerate() {
            let Some(left @ 1..) = BOUND.checked_sub(effort.spent()) else { return };
            let share = (left / (suspects.len() - done) as u64).max(LEAST_SHARE);
            effort.allow_until(effort.spent() + share).spend(model.tables.regions.len());
            let focus = layers.focus_on(layer);
            if searched.insert(focus.layers.clone()) {
                Search::new(ground, &focus).run(
                    News::Combination,
                    &mut effort,
                    |arrival, effort| {
                        self.check_overflow(ground, arrival, effort, &mut blamed);
                        self.check_flicker(ground, arrival, effort, &mut blamed);
                        ControlFlow::<()>::Continue(())
                    },
                );
            }
        }
    }

    /// Whether a finding that involves `places` is neither known nor allowed. It is known from here on.
    fn is_news(&self, code: Code, places: &[Place], blamed: &mut HashSet<(Code, Place)>) -> bool {
        let new = places.iter().filter(|&&place| blamed.insert((code, place))).count();
        new == places.len() && !places.iter().any(|&place| self.origins.allows(code, place))
    }

    fn check_overflow(
        &mut self,
        ground: &Ground<'_>,
        arrival: &Arrival<'_>,
        effort: &mut Effort<'_>,
        blamed: &mut HashSet<(Code, Place)>,
    ) {
        if !arrival.notes.contains(&Note::Overflow) {
            return;
        }
        let mut counts = BTreeMap::<Place, usize>::new();
        for note in arrival.notes {
            let place = match *note {
                Note::Asked { row, verdict: Verdict::Enabled, .. } => self.place(row),
                Note::Moving { row: None, target: Some(state), .. } => {
                    self.origins.states[state.index()]
                }
                _ => continue,
            };
            *counts.entry(place).or_default() += 1;
        }
        // What came round more than once is the loop. Without one, the whole chain is too long.
        let least = counts.values().copied().max().unwrap_or_default().min(2);
        let mut places: Vec<_> = counts
            .into_iter()
            .filter(|&(_, count)| count >= least)
            .map(|(place, _)| place)
            .collect();
        if places.is_empty() {
            places.extend(
                arrival
                    .position
                    .machine(ground)
                    .active_states()
                    .map(|state| self.origins.states[state.index()]),
            );
        }
        if !self.is_news(Code::ChainOverflow, &places, blamed) {
            return;
        }
        let route = arrival.route();
        effort.spend(route.cost(arrival.position));
        let route = route.shortened(ground, |_, notes| notes.contains(&Note::Overflow));
        let overflows = route.replay(ground).0.machine(ground).overflows();
        let cause = format!(
            "a chain through here asks for more than {MAX_ROUNDS} rounds, or than {MAX_WAITING} at once, and the rest is discarded"
        );
        let fix = "end the loop of `send` and `request` with a condition, or let a step wait for the next update";
        if let Some(warning) =
            places.first().and_then(|&place| self.warn(Code::ChainOverflow, place, cause, fix))
        {
            warning.shown_by(format!("{}expect overflows {overflows}\n", route.spelled(ground)));
        }
    }

    fn check_flicker(
        &mut self,
        ground: &Ground<'_>,
        arrival: &Arrival<'_>,
        effort: &mut Effort<'_>,
        blamed: &mut HashSet<(Code, Place)>,
    ) {
        let is_unexplained =
            |(_, moved): (_, Move)| !blamed.contains(&(Code::Flicker, self.place(moved.row)));
        if arrival.call != Call::Update(FRAME) || !self.moves(arrival.notes).any(is_unexplained) {
            return;
        }
        for (layer, moves) in
            self.flickering(ground, arrival.position, &mut |steps| effort.spend(steps))
        {
            let rows: BTreeSet<_> = moves[FRAMES / 2..].iter().map(|moved| moved.row).collect();
            let places: BTreeSet<_> = rows.iter().map(|&row| self.place(row)).collect();
            let places: Vec<_> = places.into_iter().collect();
            if !self.is_news(Code::Flicker, &places, blamed) {
                continue;
            }
            let still_flickers =
                |position: &Position| self.flickering(ground, position, &mut |_| {}).remove(&layer);
            let route = arrival.route();
            effort.spend(route.cost(arrival.position) * 2);
            let route = route.shortened(ground, |position, _| {
                still_flickers(position).is_some_and(|moves| {
                    moves[FRAMES / 2..].iter().all(|moved| rows.contains(&moved.row))
                })
            });
            let mut scenario = route.spelled(ground);
            let mut position = route.replay(ground).0;
            for _ in 0..FRAMES_SHOWN {
                position.play(ground, Line::Call(Call::Update(FRAME)), &mut Vec::new());
                scenario += &self.frame(ground, &position, layer);
            }
            let states: BTreeSet<_> =
                moves[FRAMES / 2..].iter().filter_map(|moved| moved.target).collect();
            let states: Vec<_> =
                states.into_iter().take(6).map(|state| self.state(state)).collect();
            let cause =
                format!("{} can swap on every frame while no input changes", states.join(" and "));
            let fix = "make their conditions exclude each other, or give one of the transitions an `after`";
            if let Some(warning) = self.warn(Code::Flicker, places[0], cause, fix) {
                warning.shown_by(scenario);
                places.get(1).map(|&other| warning.related(other, "this leads back"));
            }
        }
    }

    /// An update, and what it leaves active in `layer`.
    fn frame(&self, ground: &Ground<'_>, position: &Position, layer: RegionId) -> String {
        let active: Vec<_> = position
            .machine(ground)
            .active_states()
            .filter(|&state| self.model.layer(state) == layer)
            .collect();
        let innermost = active.iter().filter(|&&state| {
            !active.iter().any(|&other| self.model.tables.parent(other) == Some(state))
        });
        let expect = |state: &StateId| {
            format!(
                "expect state {}\n",
                spell(self.model.compiled.names.states.name(state.index()), false)
            )
        };
        format!("update {}\n{}", text::time(FRAME), innermost.map(expect).collect::<String>())
    }

    /// The layers that go round in a circle from `position` on, each with a move of every frame.
    fn flickering(
        &self,
        ground: &Ground<'_>,
        position: &Position,
        spend: &mut dyn FnMut(usize),
    ) -> BTreeMap<RegionId, Vec<Move>> {
        let (mut position, mut notes) = (position.clone(), Vec::new());
        let (mut layers, mut guards) = (BTreeMap::<_, Vec<Move>>::new(), HashSet::new());
        for frame in 0..FRAMES {
            position.play(ground, Line::Call(Call::Update(FRAME)), &mut notes);
            spend(position.cost() + notes.len());
            for (layer, moved) in self.moves(&notes) {
                let moves = layers.entry(layer).or_default();
                moves.extend((moves.len() == frame).then_some(moved));
            }
            guards.extend(notes.iter().filter_map(|note| match *note {
                Note::Read { operand: Operand::Guard(guard), bits: 1 } => Some(guard),
                _ => None,
            }));
            layers.retain(|_, moves| moves.len() > frame);
            // Only the game knows whether two of its guards can be true together.
            if layers.is_empty() || guards.len() > 1 {
                return BTreeMap::new();
            }
        }
        layers.retain(|_, moves| {
            let latest = &moves[FRAMES / 2..];
            latest.iter().map(|moved| moved.row).collect::<HashSet<_>>().len() < latest.len()
        });
        layers
    }

    /// The rows that took a region from one state to another, each with its layer.
    fn moves(&self, notes: &[Note]) -> impl Iterator<Item = (RegionId, Move)> {
        notes.iter().filter_map(|note| match *note {
            Note::Moving { row: Some(row), left, target, .. } if left != target => {
                Some((self.model.layer(left.or(target)?), Move { row, target }))
            }
            _ => None,
        })
    }
}
