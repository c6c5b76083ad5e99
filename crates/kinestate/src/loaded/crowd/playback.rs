//! Playing the timelines of one state for all the sleeping instances that are in it.

use std::sync::Arc;

use kinestate_core::tables::{Blend, Id, PropertyId, StateId};
use kinestate_core::time::Micros;
use kinestate_core::{Cycle, Pair, position_at};

use super::bits::Lanes;
use super::plan::Plan;
use super::shard::Shard;
use super::simd::{self, WIDTH};
use super::tracks::{NOT_AT_ALL, Side, Source, Track, Tracks};
use super::values::Packed;

/// A state with timelines, and the properties that follow those alone.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Player {
    pub(super) state: StateId,
    pub(super) properties: Arc<[PropertyId]>,
}

impl Player {
    pub(super) fn new(state: StateId, properties: Vec<PropertyId>) -> Self {
        Self { state, properties: properties.into() }
    }
}

/// What follows from a 1D blend's input in one instance. It is kept while that stays as it is.
#[derive(Clone, Copy, Default)]
pub(super) struct Stance {
    /// The state, and the bits of its input.
    valid_for: Option<(StateId, u32)>,
    entries: [u32; 2],
    weight: f32,
    cycle: Option<Cycle>,
}

impl Stance {
    #[inline(never)]
    fn new(plan: &Plan, state: StateId, input: f32) -> Self {
        let entries = plan.entries(state);
        let pair = Pair::around(entries, input).unwrap_or(Pair::Alone(&entries[0]));
        let (ends, weight) = match pair {
            Pair::Alone(entry) => ([entry; 2], NOT_AT_ALL),
            Pair::Between(lower, upper, weight) => ([lower, upper], weight),
        };
        let entries = ends.map(|entry| entries.element_offset(entry).unwrap_or(0) as u32);
        Self {
            valid_for: Some((state, input.to_bits())),
            entries,
            weight,
            cycle: plan.chart.tables().animation.cycle(pair),
        }
    }
}

/// Up to eight instances that are played together.
#[derive(Default)]
struct Batch {
    lanes: [usize; WIDTH],
    len: usize,
    sides: [Side; 2],
    /// That of the second side, if the state is a blend.
    weights: Option<[f32; WIDTH]>,
}

impl Shard {
    /// Moves every player on by `dt`, to `now`. The engine has done so for the lanes that it `visited`.
    pub(super) fn play(&mut self, plan: &Plan, dt: Micros, now: Micros, visited: &Lanes) {
        for index in 0..self.modes.players.len() {
            let Some((player, (tracks, lanes))) =
                self.modes.players.get_index(index).filter(|(_, (_, lanes))| !lanes.is_empty())
            else {
                continue;
            };
            let (state, tracks, lanes) = (player.state, tracks.clone(), *lanes);
            let (mut lanes, mut batch) =
                (lanes.iter().filter(|&lane| !visited.has(lane)), Batch::default());
            loop {
                batch.len = batch
                    .lanes
                    .iter_mut()
                    .zip(&mut lanes)
                    .map(|(place, lane)| *place = lane)
                    .count();
                match plan.blend(state) {
                    _ if batch.len == 0 => break,
                    Blend::Axis(input) => self.move_phases(
                        plan,
                        (state, plan.chart.tables().inputs[input.index()].cell as usize),
                        dt,
                        &mut batch,
                    ),
                    _ => self.read_times(plan, (state, index), now, &mut batch),
                }
                self.show_batch(plan, &tracks, &mut batch);
            }
        }
    }

    #[inline]
    fn move_phases(
        &mut self,
        plan: &Plan,
        (state, input): (StateId, usize),
        dt: Micros,
        batch: &mut Batch,
    ) {
        let (animation, entries) = (&plan.chart.tables().animation, plan.entries(state));
        let region = plan.chart.tables().state(state).region.index();
        let (stances, inputs, weights) = (
            &mut self.stances[region],
            &self.numbers[input].values,
            batch.weights.get_or_insert_default(),
        );
        stances.resize(self.heads.len(), Stance::default());
        for (at, &lane) in batch.lanes.iter().enumerate().take(batch.len) {
            let (stance, phase) =
                (&mut stances[lane], &mut self.phases[lane * plan.phases + region]);
            if stance.valid_for != Some((state, inputs[lane].to_bits())) {
                *stance = Stance::new(plan, state, inputs[lane]);
            }
            *phase = stance.cycle.map_or(*phase, |cycle| cycle.advance(*phase, dt).0);
            weights[at] = stance.weight;
            for (side, entry) in batch.sides.iter_mut().zip(stance.entries) {
                let duration = entries[entry as usize]
                    .clip
                    .map_or(0, |clip| animation.timelines[clip.timeline.index()].duration);
                (side.entries[at], side.positions[at]) =
                    (entry as usize, position_at((*phase).into(), duration));
            }
        }
    }

    /// For a standard state, which `player` plays no more in an instance whose timeline has ended.
    fn read_times(
        &mut self,
        plan: &Plan,
        (state, player): (StateId, usize),
        now: Micros,
        batch: &mut Batch,
    ) {
        let (tables, until) = (plan.chart.tables(), plan.plays_until(state));
        let Some(clip) = plan.entries(state)[0].clip else { return };
        for (position, &lane) in batch.sides[0].positions.iter_mut().zip(&batch.lanes[..batch.len])
        {
            let time = now
                .wrapping_sub(self.since[lane * plan.regions + tables.state(state).region.index()]);
            *position = tables.animation.position(clip, time);
            if time >= until {
                self.modes.players[player].1.remove(lane);
            }
        }
    }

    #[inline]
    fn show_batch(
        &mut self,
        plan: &Plan,
        tracks: &Tracks,
        Batch { lanes, len, sides, weights }: &mut Batch,
    ) {
        for Track { property, source } in tracks.0.iter() {
            let values = &mut self.values[property.index()];
            let goals = match source {
                Source::Switches(curve) => sides[0].positions.map(|position| {
                    Packed::new(Some(plan.chart.tables().animation.sample(*curve, position)))
                }),
                Source::Numbers(curves) => {
                    if !curves.same_timing {
                        sides
                            .iter_mut()
                            .take(1 + usize::from(weights.is_some()))
                            .for_each(|side| side.locate(curves));
                    }
                    let lower = sides[0].sample(curves);
                    weights
                        .map_or(lower, |weights| simd::mix(lower, sides[1].sample(curves), weights))
                        .map(Packed::from)
                }
            };
            lanes.iter().zip(goals).take(*len).for_each(|(&lane, goal)| values.aim(lane, goal));
        }
    }
}
