//! A property's goal: what the root and the active states make of its held value.

use core::ops::Deref;

use super::mix;
use super::playback::Playhead;
use crate::tables::{
    Animation, Blend, Curve, Entry, Features, Id, Lists, Pose, PropertyId, Source, Span, StateId,
    Value,
};
use crate::{Machine, Store};

/// How a state treats a property that it names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Claim {
    /// Its value does not depend on what is beneath.
    Sets,
    Mixes,
}

/// The entries of a 1D blend around its input.
#[derive(Clone, Copy, Debug)]
pub enum Pair<'t> {
    /// At a threshold, or beyond the ends.
    Alone(&'t Entry),
    /// The lower, the upper, and the upper's weight.
    Between(&'t Entry, &'t Entry, f32),
}

impl<'t> Pair<'t> {
    /// The entries around the input `at`, unless there are none.
    #[inline]
    pub fn around(entries: &'t [Entry], at: f32) -> Option<Self> {
        let reached = entries.partition_point(|entry| entry.amount <= at);
        let Some(lower) = reached.checked_sub(1).map(|index| &entries[index]) else {
            return entries.first().map(Self::Alone);
        };
        let Some(upper) = entries.get(reached).filter(|_| lower.amount != at) else {
            return Some(Self::Alone(lower));
        };
        // Thresholds at opposite ends of the range are further apart than an `f32` can say.
        let scale = if (upper.amount - lower.amount).is_finite() { 1.0 } else { 0.5 };
        let weight =
            (at * scale - lower.amount * scale) / (upper.amount * scale - lower.amount * scale);
        Some(Self::Between(lower, upper, weight))
    }
}

impl<L: Lists> Animation<L> {
    /// Every property that `entry` names. One that it names twice comes twice.
    pub fn named_by(&self, entry: &Entry) -> impl Iterator<Item = PropertyId> {
        let channels =
            entry.clip.map_or(Span::EMPTY, |clip| self.timelines[clip.timeline.index()].channels);
        let fixed = entry.settings.of(&self.settings).iter().map(|setting| setting.property);
        fixed.chain(channels.of(&self.channels).iter().map(|channel| channel.property))
    }

    /// The fixed value that `entry` gives `property`.
    #[inline]
    pub fn setting(&self, entry: &Entry, property: PropertyId) -> Option<Value> {
        let settings = entry.settings.of(&self.settings);
        let found = settings.binary_search_by_key(&property, |setting| setting.property).ok()?;
        Some(settings[found].value)
    }

    /// The curve that the timeline of `entry` has for `property`. It overrules a fixed value.
    #[inline]
    pub fn curve(&self, entry: &Entry, property: PropertyId) -> Option<Curve> {
        let channels = self.timelines[entry.clip?.timeline.index()].channels.of(&self.channels);
        let found = channels.binary_search_by_key(&property, |channel| channel.property).ok()?;
        Some(channels[found].curve)
    }
}

impl<T: Source, P: Deref<Target: Store>> Machine<T, P> {
    /// The value of `property` while it is not fading.
    #[inline]
    pub fn goal(&self, property: PropertyId) -> Option<Value> {
        let root = self.tables().animation.properties[property.index()].root;
        let base = root.or_else(|| self.held(property));
        self.possible_writers(property)
            .fold(base, |beneath, state| self.apply(state, property, beneath))
    }

    /// The active states of the regions in which some state names `property`, in entry order.
    #[inline]
    pub(super) fn possible_writers(&self, property: PropertyId) -> impl Iterator<Item = StateId> {
        let animation = &self.tables().animation;
        let regions = animation.properties[property.index()].writers.of(&animation.writers);
        regions.iter().filter_map(|&region| self.active(region))
    }

    #[inline]
    pub(super) fn claim(&self, state: StateId, property: PropertyId) -> Option<Claim> {
        let animation = &self.tables().animation;
        let names = |entry| {
            animation.setting(entry, property).is_some()
                || animation.curve(entry, property).is_some()
        };
        let entries = self.entries(state);
        if !entries.iter().any(names) {
            return None;
        }
        Some(match self.pose(state).blend {
            Blend::Standard => Claim::Sets,
            Blend::Axis(_) if entries.iter().all(names) => Claim::Sets,
            _ => Claim::Mixes,
        })
    }

    /// What the active `state` makes of the value beneath it.
    #[inline]
    pub(super) fn apply(
        &self,
        state: StateId,
        property: PropertyId,
        beneath: Option<Value>,
    ) -> Option<Value> {
        let entries = self.entries(state);
        let region = self.tables().state(state).region;
        let at_time = Playhead::Time(region);
        match self.pose(state).blend {
            Blend::Axis(input) if self.uses(Features::BLENDS) => {
                let value =
                    |entry| self.value_of(entry, property, Playhead::Phase(region)).or(beneath);
                match Pair::around(entries, self.number(input)) {
                    None => beneath,
                    Some(Pair::Alone(entry)) => value(entry),
                    Some(Pair::Between(lower, upper, weight)) => {
                        between(value(lower), value(upper), weight)
                    }
                }
            }
            Blend::Direct if self.uses(Features::BLENDS) => {
                entries.iter().fold(beneath, |beneath, entry| {
                    let Some(value) = self.value_of(entry, property, at_time) else {
                        return beneath;
                    };
                    pulled(beneath, value, self.weight(entry))
                })
            }
            _ => entries
                .first()
                .and_then(|entry| self.value_of(entry, property, at_time))
                .or(beneath),
        }
    }

    #[inline]
    fn value_of(&self, entry: &Entry, property: PropertyId, playhead: Playhead) -> Option<Value> {
        let animation = &self.tables().animation;
        if self.uses(Features::TIMELINES)
            && let Some((clip, curve)) = entry.clip.zip(animation.curve(entry, property))
        {
            return Some(animation.sample(curve, self.position(clip, playhead)));
        }
        animation.setting(entry, property)
    }

    /// The weight of an entry of a direct blend.
    pub(super) fn weight(&self, entry: &Entry) -> f32 {
        entry.mix_input.map_or(entry.amount, |input| self.number(input)).clamp(0.0, 1.0)
    }

    #[inline]
    pub(crate) fn pose(&self, state: StateId) -> Pose {
        let none = Pose { blend: Blend::Standard, entries: Span::EMPTY };
        self.tables().animation.poses.get(state.index()).copied().unwrap_or(none)
    }

    /// The entries of a state's blend, or the one entry of a plain state.
    #[inline]
    pub fn entries<'t>(&self, state: StateId) -> &'t [Entry]
    where
        T: 't,
    {
        self.pose(state).entries.of(&self.tables().animation.entries)
    }
}

/// Two entries of a 1D blend.
fn between(lower: Option<Value>, upper: Option<Value>, weight: f32) -> Option<Value> {
    match (lower, upper) {
        (Some(Value::Number(lower)), Some(Value::Number(upper))) => {
            Some(Value::Number(mix(lower, upper, weight)))
        }
        _ if weight <= 0.5 => lower.or(upper),
        _ => upper.or(lower),
    }
}

/// One entry of a direct blend on top of `beneath`.
fn pulled(beneath: Option<Value>, value: Value, weight: f32) -> Option<Value> {
    match (beneath, value) {
        (Some(Value::Number(from)), Value::Number(to)) => {
            Some(Value::Number(mix(from, to, weight)))
        }
        (None, Value::Number(to)) => Some(Value::Number(mix(0.0, to, weight))),
        _ if weight <= 0.0 => beneath,
        (_, Value::Number(to)) => Some(Value::Number(mix(0.0, to, weight))),
        _ => Some(value),
    }
}
