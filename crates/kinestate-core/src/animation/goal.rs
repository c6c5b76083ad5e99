//! A property's goal: its held value, with the root's and the active states' values applied on top.

use core::ops::Deref;

use super::mix;
use super::playback::Playhead;
use super::weights::Mixing;
use crate::tables::{
    Animation, Curve, Features, Pose, PoseEntry, PropertyIndex, RawValue, Span, StateIndex,
    TableIndex, TableSource, TableStorage,
};
use crate::{RawMachine, Store};

/// How a state treats a property that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// Its value does not depend on the value beneath.
    Sets,
    /// Its value may depend on the value beneath.
    Mixes,
}

impl Mixing {
    /// Applies a state's entries on top of `beneath`. Each of `entries` is a value, or `None` if the
    /// entry does not name the property, and a weight.
    #[inline(always)]
    pub fn fold(
        self,
        beneath: Option<RawValue>,
        entries: impl Iterator<Item = (Option<RawValue>, f32)>,
    ) -> Option<RawValue> {
        match self {
            Self::Mean => mean(entries, beneath).or(beneath),
            Self::Layered => entries.fold(beneath, |beneath, (value, weight)| {
                value.map_or(beneath, |value| pull(beneath, value, weight))
            }),
        }
    }
}

/// The weighted mean of numbers. Bools and strings come from the heaviest, the first at a tie.
#[inline(always)]
fn mean(
    entries: impl Iterator<Item = (Option<RawValue>, f32)>,
    beneath: Option<RawValue>,
) -> Option<RawValue> {
    let (mut mean, mut total, mut heaviest) = (None, 0.0, 0.0_f32);
    for (value, weight) in entries {
        let Some(value) = value.or(beneath) else { continue };
        total += weight;
        if let (Some(RawValue::Number(from)), RawValue::Number(to)) = (mean, value) {
            mean = Some(RawValue::Number(mix(from, to, weight / total)));
        } else if mean.is_none() || weight > heaviest {
            mean = Some(value);
        }
        heaviest = heaviest.max(weight);
    }
    mean
}

/// Interpolates from `beneath` to `value` by `weight`. With no number beneath, a number starts from 0.
fn pull(beneath: Option<RawValue>, value: RawValue, weight: f32) -> Option<RawValue> {
    match (beneath, value) {
        (Some(RawValue::Number(from)), RawValue::Number(to)) => {
            Some(RawValue::Number(mix(from, to, weight)))
        }
        (None, RawValue::Number(to)) => Some(RawValue::Number(mix(0.0, to, weight))),
        _ if weight <= 0.0 => beneath,
        (_, RawValue::Number(to)) => Some(RawValue::Number(mix(0.0, to, weight))),
        (_, RawValue::Bool(_) | RawValue::Text(_)) => Some(value),
    }
}

impl<L: TableStorage> Animation<L> {
    /// Every property that `entry` names. One with both a fixed value and a channel appears twice.
    pub fn named_by(&self, entry: &PoseEntry) -> impl Iterator<Item = PropertyIndex> {
        let channels =
            entry.clip.map_or(Span::EMPTY, |clip| self.timelines[clip.timeline.index()].channels);
        let fixed = entry.settings.of(&self.settings).iter().map(|setting| setting.property);
        fixed.chain(channels.of(&self.channels).iter().map(|channel| channel.property))
    }

    /// The fixed value that `entry` gives `property`.
    #[inline]
    pub fn setting(&self, entry: &PoseEntry, property: PropertyIndex) -> Option<RawValue> {
        let settings = entry.settings.of(&self.settings);
        let found = settings.binary_search_by_key(&property, |setting| setting.property).ok()?;
        Some(settings[found].value)
    }

    /// The curve that the timeline of `entry` has for `property`. It overrides a fixed value.
    #[inline]
    pub fn curve(&self, entry: &PoseEntry, property: PropertyIndex) -> Option<Curve> {
        let channels = self.timelines[entry.clip?.timeline.index()].channels.of(&self.channels);
        let found = channels.binary_search_by_key(&property, |channel| channel.property).ok()?;
        Some(channels[found].curve)
    }

    /// The value that `entry` gives `property`.
    #[inline(always)]
    pub fn value(
        &self,
        entry: &PoseEntry,
        property: PropertyIndex,
        playhead: Playhead,
    ) -> Option<RawValue> {
        match entry.clip.zip(self.curve(entry, property)) {
            Some((clip, curve)) => Some(self.sample(curve, self.position(clip, playhead))),
            None => self.setting(entry, property),
        }
    }

    /// How `pose` treats `property`, if it names it.
    #[inline]
    pub fn claim(&self, pose: Pose, property: PropertyIndex) -> Option<Claim> {
        let entries = pose.entries.of(&self.entries);
        let names = |entry: &&PoseEntry| {
            self.setting(entry, property).is_some() || self.curve(entry, property).is_some()
        };
        match (entries.iter().filter(names).count(), pose.mixing()) {
            (0, _) => None,
            (naming, Mixing::Mean) if naming == entries.len() => Some(Claim::Sets),
            (_, Mixing::Mean | Mixing::Layered) => Some(Claim::Mixes),
        }
    }
}

impl<T: TableSource, P: Deref<Target: Store>> RawMachine<T, P> {
    /// The value of `property` while it is not fading.
    #[inline]
    pub fn goal(&self, property: PropertyIndex) -> Option<RawValue> {
        let root = self.tables().animation.properties[property.index()].root;
        let base = root.or_else(|| self.held(property));
        self.possible_writers(property)
            .fold(base, |beneath, state| self.apply(state, property, beneath))
    }

    /// The active states that name `property`, in entry order, with how each treats it.
    #[inline]
    pub fn writers(&self, property: PropertyIndex) -> impl Iterator<Item = (StateIndex, Claim)> {
        self.possible_writers(property)
            .filter_map(move |state| Some((state, self.claim(state, property)?)))
    }

    /// The active states of the regions in which some state names `property`, in entry order.
    #[inline]
    fn possible_writers(&self, property: PropertyIndex) -> impl Iterator<Item = StateIndex> {
        let animation = &self.tables().animation;
        let regions = animation.properties[property.index()].writers.of(&animation.writers);
        regions.iter().filter_map(|&region| self.active(region))
    }

    #[inline]
    pub(super) fn claim(&self, state: StateIndex, property: PropertyIndex) -> Option<Claim> {
        self.tables().animation.claim(self.pose(state), property)
    }

    /// Applies the active `state` on top of the value `beneath`.
    #[inline]
    pub(super) fn apply(
        &self,
        state: StateIndex,
        property: PropertyIndex,
        beneath: Option<RawValue>,
    ) -> Option<RawValue> {
        let (animation, pose) = (&self.tables().animation, self.pose(state));
        let playhead = self.uses(Features::TIMELINES).then(|| self.playhead(state));
        let weighted = animation.weighted(self.weights(pose), |input| self.number(input));
        let values = weighted.map(
            #[inline(always)]
            |(entry, weight)| {
                let entry = &animation.entries[entry.index()];
                match playhead {
                    Some(playhead) => (animation.value(entry, property, playhead), weight),
                    None => (animation.setting(entry, property), weight),
                }
            },
        );
        pose.mixing().fold(beneath, values)
    }
}
