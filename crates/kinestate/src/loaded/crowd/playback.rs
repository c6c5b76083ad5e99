//! Playing the timelines of one state for all the sleeping instances that are in it.

use std::sync::Arc;

use kinestate_core::tables::{Blend, Curve, Entry, Id, Key, PropertyId, StateId, Value};
use kinestate_core::time::Micros;
use kinestate_core::{Pair, Segment, position_at};

use super::bits::Lanes;
use super::plan::Plan;
use super::shard::Shard;
use super::simd::{self, WIDTH};
use super::values::Packed;

/// A state with timelines, and the properties that follow those alone.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Player {
    state: StateId,
    properties: Arc<[PropertyId]>,
}

impl Player {
    pub(super) fn new(state: StateId, properties: Vec<PropertyId>) -> Self {
        Self { state, properties: properties.into() }
    }
}

/// Where one of the two entries of a blend stands in eight instances.
#[derive(Clone, Copy, Default)]
struct Side {
    entries: [usize; WIDTH],
    positions: [Micros; WIDTH],
}

/// Up to eight instances that are played together.
#[derive(Default)]
struct Batch {
    lanes: [usize; WIDTH],
    len: usize,
    sides: [Side; 2],
    /// That of the second side, which counts only in the instances that are `between` two entries.
    weights: [f32; WIDTH],
    between: [bool; WIDTH],
}

/// What each entry of a player's state gives each of its properties, property by property.
#[derive(Clone)]
pub(super) struct Tracks(Arc<[Track]>);

#[derive(Clone, Copy)]
enum Track {
    Fixed(f32),
    Curve(Curve),
}

impl Tracks {
    pub(super) fn of(player: &Player, plan: &Plan) -> Self {
        let animation = &plan.chart.tables().animation;
        let track = |entry: &Entry, property| match (
            animation.curve(entry, property),
            animation.setting(entry, property),
        ) {
            (Some(curve), _) => Track::Curve(curve),
            (_, Some(Value::Number(number))) => Track::Fixed(number),
            _ => Track::Fixed(0.0),
        };
        let entries = plan.entries(player.state);
        Self(
            player
                .properties
                .iter()
                .flat_map(|&property| entries.iter().map(move |entry| track(entry, property)))
                .collect(),
        )
    }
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
            let (player, tracks, lanes) = (player.clone(), tracks.clone(), *lanes);
            let (entries, until) = (plan.entries(player.state), plan.plays_until(player.state));
            let (blend, region) =
                (plan.blend(player.state), plan.chart.tables().state(player.state).region.index());
            let mut batch = Batch::default();
            lanes.iter().filter(|&lane| !visited.has(lane)).for_each(|lane| {
                let at = batch.len;
                (batch.lanes[at], batch.len) = (lane, at + 1);
                if let Blend::Axis(input) = blend {
                    let input = self.numbers
                        [plan.chart.tables().inputs[input.index()].cell as usize]
                        .values[lane];
                    batch.blend(
                        plan,
                        entries,
                        input,
                        &mut self.phases[lane * plan.phases + region],
                        dt,
                    );
                } else if let Some(clip) = entries[0].clip {
                    let time = now.wrapping_sub(self.since[lane * plan.regions + region]);
                    batch.sides[0].positions[at] =
                        plan.chart.tables().animation.position(clip, time);
                    if time >= until {
                        self.modes.players[index].1.remove(lane);
                    }
                }
                if batch.len == WIDTH {
                    self.show_batch(plan, &player, &tracks, &mut batch);
                }
            });
            self.show_batch(plan, &player, &tracks, &mut batch);
        }
    }

    fn show_batch(&mut self, plan: &Plan, player: &Player, tracks: &Tracks, batch: &mut Batch) {
        let animation = &plan.chart.tables().animation;
        let lanes = &batch.lanes[..std::mem::take(&mut batch.len)];
        let any_between = batch.between.contains(&true);
        for (property, tracks) in
            player.properties.iter().zip(tracks.0.chunks(plan.entries(player.state).len()))
        {
            let values = &mut self.values[property.index()];
            if let [Track::Curve(switches @ Curve::Switches(_))] = *tracks {
                for (&lane, position) in lanes.iter().zip(batch.sides[0].positions) {
                    values.aim(lane, Packed::new(Some(animation.sample(switches, position))));
                }
                continue;
            }
            let lower = batch.sides[0].sample(tracks, &animation.keys);
            let mixed = if any_between {
                simd::mix(lower, batch.sides[1].sample(tracks, &animation.keys), batch.weights)
            } else {
                lower
            };
            for (at, &lane) in lanes.iter().enumerate() {
                values.aim(lane, if batch.between[at] { mixed[at] } else { lower[at] }.into());
            }
        }
    }
}

impl Batch {
    /// Moves the phase of its latest instance on, and notes where that leaves the blend.
    #[inline]
    fn blend(&mut self, plan: &Plan, entries: &[Entry], input: f32, phase: &mut u32, dt: Micros) {
        let (animation, at) = (&plan.chart.tables().animation, self.len - 1);
        let Some(pair) = Pair::around(entries, input) else { return };
        if let Some(cycle) = animation.cycle(pair) {
            (*phase, _) = cycle.advance(*phase, dt);
        }
        let (ends, weight) = match pair {
            Pair::Alone(entry) => ([entry; 2], None),
            Pair::Between(lower, upper, weight) => ([lower, upper], Some(weight)),
        };
        (self.between[at], self.weights[at]) = (weight.is_some(), weight.unwrap_or(0.0));
        for (side, entry) in self.sides.iter_mut().zip(ends) {
            let duration =
                entry.clip.map_or(0, |clip| animation.timelines[clip.timeline.index()].duration);
            (side.entries[at], side.positions[at]) = (
                entries.element_offset(entry).unwrap_or(0),
                position_at((*phase).into(), duration),
            );
        }
    }
}

impl Side {
    /// Keys are found one instance at a time, and interpolated eight at a time.
    #[inline]
    fn sample(&self, tracks: &[Track], keys: &[Key]) -> [f32; WIDTH] {
        let (mut from, mut to, mut amount, mut exact) =
            ([0.0; WIDTH], [0.0; WIDTH], [0.0; WIDTH], [false; WIDTH]);
        for at in 0..WIDTH {
            let segment = match tracks[self.entries[at]] {
                Track::Curve(Curve::Keys(span)) => Segment::of(span.of(keys), self.positions[at]),
                Track::Fixed(number) => Segment::Exact(number),
                Track::Curve(Curve::Switches(_)) => continue,
            };
            match segment {
                Segment::Exact(value) => (from[at], exact[at]) = (value, true),
                Segment::Mix(first, second, part) => {
                    (from[at], to[at], amount[at]) = (first, second, part)
                }
            }
        }
        let mixed = simd::mix(from, to, amount);
        std::array::from_fn(|at| if exact[at] { from[at] } else { mixed[at] })
    }
}
