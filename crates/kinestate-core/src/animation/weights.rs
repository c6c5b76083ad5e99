//! From a state and its inputs to the weight of each entry.
//!
//! Only this file knows the kinds of [`Blend`]. Values, cues, exit times and crowds use its results:
//! the weights, how they [mix](Mixing), and whether the timelines share a phase.

use crate::tables::{
    Animation, Blend, InputIndex, ListIndex, Pose, PoseEntry, Span, StateIndex, TableIndex,
    TableStorage,
};

/// How the values of a pose's entries combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mixing {
    /// Into their weighted mean. The weights sum to 1.
    Mean,
    /// Each in turn interpolates from the value beneath towards its own, by its weight.
    Layered,
}

/// The weights of a pose's entries for given input values.
#[derive(Clone, Copy, Debug)]
pub struct Weights {
    /// The entries that may have weight, in order.
    pub entries: Span<ListIndex>,
    rule: WeightRule,
}

#[derive(Clone, Copy, Debug)]
enum WeightRule {
    /// There is one entry at most, which has all the weight.
    Alone,
    /// There are two entries, and this is the second one's weight.
    Pair(f32),
    /// Each entry has its own weight, from an input or a constant.
    PerEntry,
}

impl Pose {
    /// How the values of its entries combine.
    #[inline]
    pub fn mixing(self) -> Mixing {
        match self.blend {
            Blend::Standard | Blend::OneD(_) => Mixing::Mean,
            Blend::Direct => Mixing::Layered,
        }
    }

    /// The most entries that can have weight at once.
    pub fn most_weighted(self) -> usize {
        match self.blend {
            Blend::OneD(_) => self.entries.len().min(2),
            Blend::Standard | Blend::Direct => self.entries.len(),
        }
    }

    /// The input along which its entries lie in threshold order, if it is a 1D blend.
    pub fn axis(self) -> Option<InputIndex> {
        match self.blend {
            Blend::OneD(input) => Some(input),
            Blend::Standard | Blend::Direct => None,
        }
    }

    /// Whether its timelines share one phase. Otherwise each plays at the state's time.
    #[inline]
    pub fn is_synced(self) -> bool {
        match self.blend {
            Blend::OneD(_) => true,
            Blend::Standard | Blend::Direct => false,
        }
    }
}

impl<L: TableStorage> Animation<L> {
    /// The pose of `state`.
    #[inline]
    pub fn pose(&self, state: StateIndex) -> Pose {
        let empty = Pose { blend: Blend::Standard, entries: Span::EMPTY };
        self.poses.get(state.index()).copied().unwrap_or(empty)
    }

    /// Visits each input that the weights of `pose` depend on.
    pub fn pose_reads(&self, pose: Pose, visit: &mut impl FnMut(InputIndex)) {
        match pose.blend {
            Blend::Standard => {}
            Blend::OneD(input) => visit(input),
            Blend::Direct => {
                pose.entries.of(&self.entries).iter().filter_map(|it| it.mix_input).for_each(visit);
            }
        }
    }

    /// The thresholds of `pose`, if it is a 1D blend on `input`.
    pub fn thresholds(&self, pose: Pose, input: InputIndex) -> impl Iterator<Item = f32> {
        let entries = if pose.axis() == Some(input) { pose.entries } else { Span::EMPTY };
        entries.of(&self.entries).iter().map(|entry| entry.amount)
    }

    /// The weights of `pose`. `number` reads an input.
    #[inline(always)]
    pub fn weights(&self, pose: Pose, number: impl Fn(InputIndex) -> f32) -> Weights {
        let entries = pose.entries;
        match pose.blend {
            Blend::Standard => Weights { entries, rule: WeightRule::Alone },
            Blend::OneD(input) => along_axis(entries, &self.entries, number(input)),
            Blend::Direct => Weights { entries, rule: WeightRule::PerEntry },
        }
    }

    /// The weight of `entry`, which is one of `weights.entries`.
    #[inline(always)]
    pub fn weight(
        &self,
        weights: Weights,
        entry: ListIndex,
        number: impl Fn(InputIndex) -> f32,
    ) -> f32 {
        match weights.rule {
            WeightRule::Alone => 1.0,
            WeightRule::Pair(second) if entry.0 == weights.entries.start => 1.0 - second,
            WeightRule::Pair(second) => second,
            WeightRule::PerEntry => {
                let entry = &self.entries[entry.index()];
                entry.mix_input.map_or(entry.amount, number).clamp(0.0, 1.0)
            }
        }
    }

    /// Each entry that may have weight, with that weight.
    #[inline(always)]
    pub fn weighted(
        &self,
        weights: Weights,
        number: impl Fn(InputIndex) -> f32,
    ) -> impl Iterator<Item = (ListIndex, f32)> {
        weights.entries.ids().map(move |entry| (entry, self.weight(weights, entry, &number)))
    }
}

/// The one or two entries of a 1D blend whose thresholds surround `input`.
#[inline]
fn along_axis(span: Span<ListIndex>, table: &[PoseEntry], input: f32) -> Weights {
    let entries = span.of(table);
    let lower = entries.partition_point(|entry| entry.amount <= input).saturating_sub(1);
    let run = |len| {
        let start = span.start + lower as u32;
        Span::new(start, span.end.min(start + len))
    };
    match entries.get(lower..lower + 2) {
        Some([lower, upper]) if lower.amount < input => {
            // The distance between extreme thresholds can overflow an `f32`.
            let scale = if (upper.amount - lower.amount).is_finite() { 1.0 } else { 0.5 };
            let [input, lower, upper] = [input, lower.amount, upper.amount].map(|it| it * scale);
            Weights { entries: run(2), rule: WeightRule::Pair((input - lower) / (upper - lower)) }
        }
        _ => Weights { entries: run(1), rule: WeightRule::Alone },
    }
}
