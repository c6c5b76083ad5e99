//! The curves of one state, laid out to be sampled in eight instances at once.

use std::sync::Arc;

use kinestate_core::tables::{Curve, Entry, Interpolation, Key, PropertyId, Value};
use kinestate_core::time::Micros;
use kinestate_core::{Segment, Way};

use super::plan::Plan;
use super::playback::Player;
use super::simd::{self, WIDTH};

/// As an amount, it has a mix of a number with itself give that number, even a negative zero.
pub(super) const NOT_AT_ALL: f32 = -0.0;

/// One for each property of a player.
#[derive(Clone)]
pub(super) struct Tracks(pub(super) Arc<[Track]>);

pub(super) struct Track {
    pub(super) property: PropertyId,
    pub(super) source: Source,
}

pub(super) enum Source {
    /// The bools or strings of a standard state.
    Switches(Curve),
    Numbers(Curves),
}

pub(super) struct Curves {
    /// By entry. A fixed value is one key.
    keys: Box<[Box<[Key]>]>,
    /// Whether every entry has its keys when and as the track before has them, as is usual.
    pub(super) same_timing: bool,
}

impl Tracks {
    pub(super) fn of(player: &Player, plan: &Plan) -> Self {
        let (animation, entries) = (&plan.chart.tables().animation, plan.entries(player.state));
        let mut tracks: Vec<Track> = Vec::new();
        for &property in player.properties.iter() {
            if let Some(switches @ Curve::Switches(_)) = animation.curve(&entries[0], property) {
                tracks.push(Track { property, source: Source::Switches(switches) });
                continue;
            }
            let keys_of = |entry: &Entry| match (
                animation.curve(entry, property),
                animation.setting(entry, property),
            ) {
                (Some(Curve::Keys(keys)), _) => keys.of(&animation.keys).into(),
                (_, fixed) => {
                    let value = if let Some(Value::Number(number)) = fixed { number } else { 0.0 };
                    Box::from([Key {
                        time: 0,
                        value,
                        in_tangent: 0.0,
                        out_tangent: 0.0,
                        interpolation: Interpolation::Step,
                    }])
                }
            };
            let keys: Box<[Box<[Key]>]> = entries.iter().map(keys_of).collect();
            let timing = |keys: &[Box<[Key]>]| -> Vec<Vec<_>> {
                keys.iter()
                    .map(|keys| keys.iter().map(|key| (key.time, key.interpolation)).collect())
                    .collect()
            };
            let same_timing = matches!(tracks.last(), Some(Track { source: Source::Numbers(last), .. }) if timing(&last.keys) == timing(&keys));
            tracks.push(Track { property, source: Source::Numbers(Curves { keys, same_timing }) });
        }
        Self(tracks.into())
    }
}

/// Where one entry of a state stands in each of eight instances.
#[derive(Clone, Copy, Default)]
pub(super) struct Side {
    pub(super) entries: [usize; WIDTH],
    pub(super) positions: [Micros; WIDTH],
    /// The keys to mix, and by how much.
    keys: [[usize; 2]; WIDTH],
    amounts: [f32; WIDTH],
    /// A bit for each instance that is on a Hermite curve, which is no mix.
    curved: u8,
}

impl Side {
    /// Finds the keys around each position.
    #[inline(always)]
    pub(super) fn locate(&mut self, curves: &Curves) {
        self.curved = 0;
        for at in 0..WIDTH {
            let Segment { key, way } =
                Segment::of(&curves.keys[self.entries[at]], self.positions[at]);
            (self.keys[at], self.amounts[at]) = if let Way::Mix(amount) = way {
                ([key, key + 1], amount)
            } else {
                ([key; 2], NOT_AT_ALL)
            };
            self.curved |= u8::from(matches!(way, Way::Hermite(_))) << at;
        }
    }

    /// The values of `curves`, which have the timing of those last located.
    #[inline(always)]
    pub(super) fn sample(&self, curves: &Curves) -> [f32; WIDTH] {
        let (mut from, mut to) = ([0.0; WIDTH], [0.0; WIDTH]);
        for at in 0..WIDTH {
            let keys = &curves.keys[self.entries[at]];
            (from[at], to[at]) = (keys[self.keys[at][0]].value, keys[self.keys[at][1]].value);
        }
        let mut values = simd::mix(from, to, self.amounts);
        for at in super::bits::ones(self.curved.into()) {
            let keys = &curves.keys[self.entries[at]];
            values[at] = Segment::of(keys, self.positions[at]).value(keys);
        }
        values
    }
}
