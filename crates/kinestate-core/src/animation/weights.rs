//! From a state and its inputs to the weight of each entry.
//!
//! Only this file and `tree.rs` know the kinds of [`Blend`]. Values, cues, exit times, clips and crowds
//! use the results: the weights, how they [mix](Mixing), and whether the timelines share a phase.

use core::ops::Deref;

use super::TIE;
use crate::tables::{
    Animation, Blend, BlendMode, Features, InputIndex, ListIndex, MAX_LEAVES, Pose, Span,
    StateIndex, TableIndex, TableSource, TableStorage,
};
use crate::{RawMachine, Store};

/// The most weights of one pose that a crowd keeps for an instance.
pub const MAX_KEPT_WEIGHTS: usize = 16;
/// The most entries that such a pose may have in all.
pub const MAX_KEPT_ENTRIES: usize = 256;

/// How the values of a pose's entries combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mixing {
    /// Into their weighted mean. The weights sum to 1.
    Mean,
    /// Each in turn interpolates from the value beneath towards its own, by its weight.
    Layered,
}

/// The weights of a pose's entries for given input values.
#[derive(Clone, Debug)]
pub struct Weights {
    /// The entries that may have weight, in order.
    pub entries: Span<ListIndex>,
    rule: WeightRule,
}

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "there is no heap, and it is passed by reference")]
enum WeightRule {
    /// There is one entry at most, which has all the weight.
    Alone,
    /// There are two entries, and this is the second one's weight.
    Pair(f32),
    /// Each entry has its own weight, from an input or a constant.
    PerEntry,
    /// The weight of each leaf of a tree.
    Leaves([f32; MAX_LEAVES]),
}

impl Pose {
    /// How the values of its entries combine.
    #[inline]
    pub fn mixing(self) -> Mixing {
        match self.blend {
            Blend::Standard | Blend::OneD(_) | Blend::Tree(_) => Mixing::Mean,
            Blend::Direct => Mixing::Layered,
        }
    }

    /// Whether it has one play position, which `offset`, `exitTime` and a `speed` below zero act on.
    #[inline]
    pub fn is_seekable(self) -> bool {
        match self.mixing() {
            Mixing::Mean => true,
            Mixing::Layered => false,
        }
    }

    /// Whether its timelines share one phase. Otherwise each plays at the state's play position.
    #[inline]
    pub fn is_synced(self) -> bool {
        match self.blend {
            Blend::OneD(_) | Blend::Tree(_) => true,
            Blend::Standard | Blend::Direct => false,
        }
    }

    /// How far below the greatest weight another still ties with it.
    #[inline]
    pub(super) fn tie(self) -> f32 {
        match self.blend {
            Blend::Tree(_) => TIE,
            Blend::Standard | Blend::OneD(_) | Blend::Direct => 0.0,
        }
    }
}

/// The first of the items whose weight is within `tie` of the greatest.
#[inline(always)]
pub(super) fn heaviest<I>(
    mut items: impl Iterator<Item = (I, f32)> + Clone,
    tie: f32,
) -> Option<I> {
    let (item, greatest) =
        items.clone().reduce(|best, next| if next.1 > best.1 { next } else { best })?;
    if tie == 0.0 {
        Some(item)
    } else {
        Some(items.find(|(_, weight)| *weight >= greatest - tie)?.0)
    }
}

impl<L: TableStorage> Animation<L> {
    /// The pose of `state`.
    #[inline]
    pub fn pose(&self, state: StateIndex) -> Pose {
        self.poses.get(state.index()).copied().unwrap_or(Pose::NONE)
    }

    /// Visits each input that the weights of `pose` depend on.
    pub fn pose_reads(&self, pose: Pose, visit: &mut impl FnMut(InputIndex)) {
        match pose.blend {
            Blend::Standard => {}
            Blend::OneD(input) => visit(input),
            Blend::Direct => {
                pose.entries.of(&self.entries).iter().filter_map(|it| it.mix_input).for_each(visit);
            }
            Blend::Tree(top) => self.each_node(top, &mut |node| {
                visit(node.x);
                if let Some(y) = node.y {
                    visit(y);
                }
            }),
        }
    }

    /// The most entries of `pose` that can have weight at once. Those lie within one run of this length.
    pub fn most_weighted(&self, pose: Pose) -> usize {
        match pose.blend {
            Blend::OneD(_) => pose.entries.len().min(2),
            Blend::Tree(_) if !self.interpolates(pose) => 1,
            Blend::Standard | Blend::Direct | Blend::Tree(_) => pose.entries.len(),
        }
    }

    /// Whether `pose` is small enough for a crowd to keep its weights.
    pub fn can_keep_weights(&self, pose: Pose) -> bool {
        pose.entries.len() <= MAX_KEPT_ENTRIES && self.most_weighted(pose) <= MAX_KEPT_WEIGHTS
    }

    /// Whether `pose` can give a number that lies between those of its entries.
    pub fn interpolates(&self, pose: Pose) -> bool {
        match pose.blend {
            Blend::Standard => false,
            Blend::OneD(_) | Blend::Direct => true,
            Blend::Tree(top) => {
                let mut any = false;
                self.each_node(top, &mut |node| match node.mode {
                    BlendMode::Smooth | BlendMode::Directional => any = true,
                    BlendMode::Nearest => {}
                });
                any
            }
        }
    }

    /// Visits each 1D blend of `pose`, as the first leaf and the threshold of each of its entries in order.
    pub fn each_axis(
        &self,
        pose: Pose,
        visit: &mut impl FnMut(&mut dyn Iterator<Item = (ListIndex, f32)>),
    ) {
        match pose.blend {
            Blend::Standard | Blend::Direct => {}
            Blend::OneD(_) => {
                visit(&mut pose.entries.ids().map(|it| (it, self.entries[it.index()].amount)))
            }
            Blend::Tree(top) => self.each_node(top, &mut |node| {
                let leaf = |first_leaf: u16| ListIndex(pose.entries.start + u32::from(first_leaf));
                if node.y.is_none() {
                    visit(
                        &mut node
                            .branches
                            .of(&self.branches)
                            .iter()
                            .map(|it| (leaf(it.first_leaf), it.position.x)),
                    );
                }
            }),
        }
    }

    /// Visits the values of `input` at which an entry of a 1D or 2D blend of `pose` lies.
    pub fn thresholds(&self, pose: Pose, input: InputIndex, visit: &mut impl FnMut(f32)) {
        match pose.blend {
            Blend::OneD(axis) if axis == input => {
                pose.entries.of(&self.entries).iter().map(|entry| entry.amount).for_each(visit);
            }
            Blend::Standard | Blend::OneD(_) | Blend::Direct => {}
            Blend::Tree(top) => self.each_node(top, &mut |node| {
                for branch in node.branches.of(&self.branches) {
                    if node.x == input {
                        visit(branch.position.x);
                    }
                    if node.y == Some(input) {
                        visit(branch.position.y);
                    }
                }
            }),
        }
    }

    /// The weights of `pose`. `number` reads an input.
    #[cfg_attr(not(feature = "_small"), inline(always))]
    pub fn weights(&self, pose: Pose, number: impl Fn(InputIndex) -> f32) -> Weights {
        let entries = pose.entries;
        match pose.blend {
            Blend::Standard => Weights { entries, rule: WeightRule::Alone },
            Blend::OneD(input) => {
                let (lower, second) =
                    between(entries.of(&self.entries), |it| it.amount, number(input));
                let start = entries.start + lower as u32;
                let run = |len| Span::new(start, entries.end.min(start + len));
                match second {
                    Some(second) => Weights { entries: run(2), rule: WeightRule::Pair(second) },
                    None => Weights { entries: run(1), rule: WeightRule::Alone },
                }
            }
            Blend::Direct => Weights { entries, rule: WeightRule::PerEntry },
            Blend::Tree(top) => {
                Weights { entries, rule: WeightRule::Leaves(self.leaves(top, &number)) }
            }
        }
    }

    /// The weight of `entry`, which is one of `weights.entries`.
    #[cfg_attr(not(feature = "_small"), inline(always))]
    pub fn weight(
        &self,
        weights: &Weights,
        entry: ListIndex,
        number: impl Fn(InputIndex) -> f32,
    ) -> f32 {
        match &weights.rule {
            WeightRule::Alone => 1.0,
            WeightRule::Pair(second) if entry.0 == weights.entries.start => 1.0 - second,
            WeightRule::Pair(second) => *second,
            WeightRule::PerEntry => {
                let entry = &self.entries[entry.index()];
                entry.mix_input.map_or(entry.amount, number).clamp(0.0, 1.0)
            }
            WeightRule::Leaves(leaves) => leaves[(entry.0 - weights.entries.start) as usize],
        }
    }

    /// Each entry that takes part in the mix, with its weight.
    #[inline(always)]
    pub fn weighted(
        &self,
        weights: &Weights,
        number: impl Fn(InputIndex) -> f32 + Clone,
    ) -> impl Iterator<Item = (ListIndex, f32)> + Clone {
        let is_tree = matches!(weights.rule, WeightRule::Leaves(_));
        let all =
            weights.entries.ids().map(move |entry| (entry, self.weight(weights, entry, &number)));
        all.filter(move |&(_, weight)| !is_tree || weight > 0.0)
    }
}

/// Finds `input` among entries that are sorted by `threshold`. Returns the index of the lower entry
/// around it and, unless that stands alone, the weight of the next.
#[inline]
pub(super) fn between<E>(
    entries: &[E],
    threshold: impl Fn(&E) -> f32,
    input: f32,
) -> (usize, Option<f32>) {
    let index = entries.partition_point(|entry| threshold(entry) <= input).saturating_sub(1);
    match entries.get(index..index + 2) {
        Some([lower, upper]) if threshold(lower) < input => {
            let (lower, upper) = (threshold(lower), threshold(upper));
            // The distance between extreme thresholds can overflow an `f32`.
            let scale = if (upper - lower).is_finite() { 1.0 } else { 0.5 };
            let [input, lower, upper] = [input, lower, upper].map(|it| it * scale);
            (index, Some((input - lower) / (upper - lower)))
        }
        _ => (index, None),
    }
}

impl<T: TableSource, P: Deref<Target: Store>> RawMachine<T, P> {
    /// The pose of `state`.
    #[cfg_attr(not(feature = "_small"), inline(always))]
    pub fn pose(&self, state: StateIndex) -> Pose {
        let pose = self.tables().animation.pose(state);
        // This tells the optimiser to leave out what a constant chart does not use.
        let is_used = match pose.blend {
            Blend::Standard | Blend::OneD(_) | Blend::Direct => T::FEATURES.has(Features::BLENDS),
            Blend::Tree(_) => T::FEATURES.has(Features::TREES),
        };
        Pose {
            blend: if is_used { pose.blend } else { Blend::Standard },
            timing: pose.timing.filter(|_| T::FEATURES.has(Features::TIMING)),
            ..pose
        }
    }

    /// The weights of `pose` for the current inputs.
    #[cfg_attr(not(feature = "_small"), inline(always))]
    pub fn weights(&self, pose: Pose) -> Weights {
        self.tables().animation.weights(pose, |input| self.smoothed(input))
    }

    /// The weight of `entry`, which is one of `weights.entries`.
    #[cfg_attr(not(feature = "_small"), inline(always))]
    pub(crate) fn weight(&self, weights: &Weights, entry: ListIndex) -> f32 {
        self.tables().animation.weight(weights, entry, |input| self.smoothed(input))
    }

    /// Each entry that takes part in the mix, with its weight.
    #[inline(always)]
    pub fn weighted<'w>(
        &'w self,
        weights: &'w Weights,
    ) -> impl Iterator<Item = (ListIndex, f32)> + Clone + 'w {
        self.tables().animation.weighted(weights, |input| self.smoothed(input))
    }
}
