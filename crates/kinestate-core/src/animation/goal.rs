//! A property's goal: its held value, with the root's and the active states' values applied on top.

use core::ops::Deref;

use super::lap::Playhead;
use super::weights::Mixing;
use crate::tables::{
    Animation, Curve, Features, Pose, PoseEntry, PropertyIndex, PropertyKind, RawValue,
    RegionIndex, SettingValue, Span, StateIndex, TableIndex, TableSource, TableStorage,
};
use crate::{Playback, RawMachine, Store};

/// How a state treats a property that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// Its value does not depend on the value beneath.
    Sets,
    /// Its value may depend on the value beneath.
    Mixes,
}

/// The item for `property`, in a list that is sorted by property.
#[inline(always)]
fn find<I>(items: &[I], property: PropertyIndex, key: impl Fn(&I) -> PropertyIndex) -> Option<&I> {
    // Properties that are named together are mostly numbered in a row.
    let guess = property.index().checked_sub(key(items.first()?).index())?;
    match items.get(guess) {
        Some(item) if key(item) == property => Some(item),
        _ => items.binary_search_by_key(&property, key).ok().map(|found| &items[found]),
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

    /// The fixed or bound value that `entry` gives `property`.
    #[cfg_attr(not(feature = "_small"), inline(always))]
    pub fn setting(&self, entry: &PoseEntry, property: PropertyIndex) -> Option<SettingValue> {
        let settings = entry.settings.of(&self.settings);
        find(settings, property, |setting| setting.property).map(|setting| setting.value)
    }

    /// The curve that the timeline of `entry` has for `property`. It overrides a fixed value.
    #[inline]
    pub fn curve(&self, entry: &PoseEntry, property: PropertyIndex) -> Option<Curve> {
        let channels = self.timelines[entry.clip?.timeline.index()].channels.of(&self.channels);
        find(channels, property, |channel| channel.property).map(|channel| channel.curve)
    }

    /// The value that `entry` gives `property`.
    #[cfg_attr(not(feature = "_small"), inline(always))]
    pub fn value(
        &self,
        entry: &PoseEntry,
        property: PropertyIndex,
        playhead: Playhead,
    ) -> Option<SettingValue> {
        match entry.clip.zip(self.curve(entry, property)) {
            Some((clip, curve)) => {
                Some(SettingValue::Fixed(self.sample(curve, self.position(clip, playhead))))
            }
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
        let naming = match entries {
            [only] => names(&only).into(),
            _ => entries.iter().filter(names).count(),
        };
        match (naming, pose.mixing()) {
            (0, _) => None,
            (naming, Mixing::Mean) if naming == entries.len() => Some(Claim::Sets),
            (_, Mixing::Mean | Mixing::Layered) => Some(Claim::Mixes),
        }
    }
}

impl<T: TableSource, P: Deref<Target: Store>> RawMachine<T, P> {
    /// The value of `property` while it is not fading. An angle is not yet wrapped.
    #[inline]
    pub fn goal(&self, property: PropertyIndex) -> Option<RawValue> {
        self.writing_regions(property).fold(self.base(property), |beneath, region| {
            match (self.layer_of(region), self.active(region)) {
                (Some(layer), _) => self.apply_layer(layer, property, beneath),
                (None, Some(state)) => self.apply(self.playback(state), property, beneath),
                (None, None) => beneath,
            }
        })
    }

    /// The value beneath those of all states: the root's, or else the held one.
    #[inline(always)]
    pub fn base(&self, property: PropertyIndex) -> Option<RawValue> {
        let root = self.tables().animation.properties[property.index()].root;
        root.map(|root| self.resolve(root)).or_else(|| self.held(property))
    }

    /// The active states that name `property`, in entry order, with how each treats it.
    #[inline]
    pub fn writers(&self, property: PropertyIndex) -> impl Iterator<Item = (StateIndex, Claim)> {
        self.writing_regions(property).filter_map(move |region| {
            let layer = self.layer_of(region);
            let state = layer.map_or(self.active(region), |layer| self.innermost(layer))?;
            let claim = self.claim(state, property)?;
            // The states of a cross-fading layer set nothing.
            Some((state, if layer.is_some() { Claim::Mixes } else { claim }))
        })
    }

    /// The regions in which some state names `property`, in entry order.
    #[inline(always)]
    pub(super) fn writing_regions(
        &self,
        property: PropertyIndex,
    ) -> impl Iterator<Item = RegionIndex> {
        let animation = &self.tables().animation;
        animation.properties[property.index()].writers.of(&animation.writers).iter().copied()
    }

    #[inline]
    pub(super) fn claim(&self, state: StateIndex, property: PropertyIndex) -> Option<Claim> {
        self.tables().animation.claim(self.pose(state), property)
    }

    #[inline(always)]
    pub(super) fn kind(&self, property: PropertyIndex) -> PropertyKind {
        match self.tables().animation.properties[property.index()].kind {
            PropertyKind::Step if T::FEATURES.has(Features::STEPS) => PropertyKind::Step,
            kind if T::FEATURES.has(Features::ANGLES) => kind,
            PropertyKind::Plain
            | PropertyKind::Step
            | PropertyKind::Degrees
            | PropertyKind::Radians => PropertyKind::Plain,
        }
    }

    /// Applies the state of `playback` on top of the value `beneath`.
    #[cfg_attr(not(feature = "_small"), inline(always))]
    pub(super) fn apply(
        &self,
        playback: Playback,
        property: PropertyIndex,
        beneath: Option<RawValue>,
    ) -> Option<RawValue> {
        if self.uses(Features::TIMELINES.and(Features::BLENDS).and(Features::TREES)) {
            return self.apply_moving(playback, property, beneath);
        }
        let animation = &self.tables().animation;
        let entry = self.pose(playback.state).entries.of(&animation.entries).first();
        let setting = entry.and_then(|entry| animation.setting(entry, property));
        setting.map(|value| self.resolve(value)).or(beneath)
    }

    /// The same where the state may have timelines or several entries.
    #[inline]
    fn apply_moving(
        &self,
        playback: Playback,
        property: PropertyIndex,
        beneath: Option<RawValue>,
    ) -> Option<RawValue> {
        let (animation, pose) = (&self.tables().animation, self.pose(playback.state));
        let playhead = self.uses(Features::TIMELINES).then(|| pose.playhead(playback.played));
        let weights = self.weights(pose);
        let values = self.weighted(&weights).map(
            #[inline(always)]
            |(entry, weight)| {
                let entry = &animation.entries[entry.index()];
                let value = match playhead {
                    Some(playhead) => animation.value(entry, property, playhead),
                    None => animation.setting(entry, property),
                };
                (value.map(|value| self.resolve(value)), weight)
            },
        );
        pose.fold(self.kind(property), beneath, values)
    }
}
